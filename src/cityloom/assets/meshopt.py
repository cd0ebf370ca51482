"""EXT_meshopt_compression's attribute codec and its exponential filter, as whole-array steps.

Elements are cut into blocks of 256. A *plane* is one byte of each element of a block, less that of the element before.
It is stored as a header, then groups of 16 bytes at 0, 2, 4 or 8 bits each, which the header gives as modes 0 to 3.
A byte that does not fit is stored as all ones, and follows its group whole.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cityloom.geometry.indices import expand

EXTENSION = "EXT_meshopt_compression"
#: Shape (words, elements): a row for each four bytes of an element. Up to 8 rows, beyond which blocks are shorter.
Words = NDArray[np.uint32]
Bytes = NDArray[np.uint8]
Flags = NDArray[np.bool_]
_VERSION, _BLOCK, _GROUP, _TAIL = b"\xa0", 256, 16, 32
_GROUPS_A_PLANE = _BLOCK // _GROUP
_AT_ONCE = 512 * _BLOCK  # elements, which bounds the memory
_EVERY_BYTE = 0x0101010101010101
#: By mode: 1 for each of 8 bytes that the packed numbers take.
_PACKED = np.array([0, 0x01010101, _EVERY_BYTE, 0], np.uint64)
#: Factors that shift the two-bit numbers in a word's four bytes into its highest byte, in either order.
_FIRST_LOWEST, _FIRST_HIGHEST = 0x01041040, 0x40100401


class _Groups(NamedTuple):
    """The groups that are not all zeros. The others have mode 0, and take no room."""

    #: Each one's place among all the groups.
    numbers: NDArray[np.intp]
    modes: Bytes
    #: Shape (groups, 16), all three: the bytes, and which do not fit in two bits and in four.
    values: Bytes
    past_two: Flags
    past_four: Flags


def encode(words: Words) -> bytes:
    first = words[:, 0].tobytes()
    chunks = (_pack(*_planes(words, at)) for at in range(0, words.shape[1], _AT_ONCE))
    return b"".join([_VERSION, *chunks, first.rjust(_TAIL, b"\0")])


def exponential(multiples: NDArray[np.int32], step: float) -> Words:
    """Whole multiples of a power of two, each less than 2**23 in size, as the exponential filter takes them."""
    return multiples.view(np.uint32) & np.uint32(0xFFFFFF) | np.uint32((math.frexp(step)[1] - 1) % 256 << 24)


def _planes(words: Words, first: int) -> tuple[Bytes, int]:
    """Shape (blocks, bytes, 256): some elements' differences in zigzag form. Also how many are in the last block."""
    some = words[:, first : first + _AT_ONCE]
    count = some.shape[1]
    # The element before them comes first, and copies of the last fill its block.
    padded = np.empty((len(words), 1 + count + -count % _BLOCK), np.uint32)
    padded[:, 0], padded[:, 1 : 1 + count], padded[:, 1 + count :] = words[:, max(first - 1, 0)], some, some[:, -1:]
    by_byte = np.empty((len(words), 4, padded.shape[1]), np.uint8)
    for byte in range(4):
        by_byte[:, byte] = padded >> 8 * byte
    change = (by_byte[..., 1:] - by_byte[..., :-1]).view(np.int8)
    zigzag = ((change + change) ^ (change >> 7)).view(np.uint8)  # 0, −1, 1, −2 become 0, 1, 2, 3
    return np.ascontiguousarray(zigzag.reshape(4 * len(words), -1, _BLOCK).swapaxes(0, 1)), (count - 1) % _BLOCK + 1


def _groups(planes: Bytes) -> _Groups:
    """Each in the mode that stores it in the fewest bytes."""
    halves = planes.view(np.uint64).reshape(-1, 2)
    numbers = np.flatnonzero((halves[:, 0] | halves[:, 1]) != 0)
    values = halves.take(numbers, axis=0, mode="clip").view(np.uint8)
    past_two, past_four = values >= 3, values >= 15
    size_at_two, size_at_four = 4 + _count(past_two), 8 + _count(past_four)
    is_plain = (size_at_two >= _GROUP) & (size_at_four >= _GROUP)
    is_two = (size_at_two <= size_at_four) & ~is_plain
    return _Groups(numbers, 2 + is_plain.view(np.uint8) - is_two.view(np.uint8), values, past_two, past_four)


def _pack(planes: Bytes, in_last_block: int) -> bytes:
    """Give each header and each group a row of 8 packed bytes and 16 whole ones, and keep those that it needs."""
    groups, plane_count = _groups(planes), planes.size // _BLOCK
    plane_of_group = groups.numbers // _GROUPS_A_PLANE
    group_rows = np.arange(len(plane_of_group)) + plane_of_group + 1
    header_rows = np.arange(plane_count) + np.searchsorted(plane_of_group, np.arange(plane_count))
    # A row is three columns of eight bytes. `kept` has a 1 in place of each byte that is stored.
    rows, kept = np.zeros((2, len(group_rows) + plane_count, 3), np.uint64)

    all_modes = np.zeros(plane_count * _GROUPS_A_PLANE, np.uint8)
    all_modes[groups.numbers] = groups.modes
    rows[header_rows, 0], kept[header_rows, 0] = _four_to_a_byte(all_modes, _FIRST_LOWEST).view(np.uint32), _PACKED[1]
    spare_header_bytes = 4 - _header_length(in_last_block)
    kept[header_rows[-planes.shape[1] :], 0] = _PACKED[1] >> np.uint64(8 * spare_header_bytes)

    # Masks choose between the modes, as branches are several times slower.
    if_two, if_plain = -(groups.modes == 1).astype(np.uint64), (groups.modes == 3) * np.uint64(_EVERY_BYTE)
    rows[:, 0][group_rows] = (_at_two_bits(groups) & if_two) | (_at_four_bits(groups) & ~if_two)
    kept[:, 0][group_rows] = _PACKED.take(groups.modes)
    for half in (0, 1):
        past_two, past_four = groups.past_two.view(np.uint64)[:, half], groups.past_four.view(np.uint64)[:, half]
        rows[:, 1 + half][group_rows] = groups.values.view(np.uint64)[:, half]
        kept[:, 1 + half][group_rows] = (past_two & if_two) | past_four | if_plain
    return rows.view(np.uint8).take(np.flatnonzero(kept.view(np.bool_)), mode="clip").tobytes()


def _at_two_bits(groups: _Groups) -> NDArray[np.uint32]:
    capped = (groups.values | -groups.past_two.view(np.uint8)) & np.uint8(3)  # −1 is all ones
    return _four_to_a_byte(capped, _FIRST_HIGHEST).view(np.uint32).ravel()


def _at_four_bits(groups: _Groups) -> NDArray[np.uint64]:
    capped_pairs = ((groups.values | -groups.past_four.view(np.uint8)) & 15).view(np.uint16)
    return (capped_pairs << 4 | capped_pairs >> 8).astype(np.uint8).view(np.uint64).ravel()


def _four_to_a_byte(two_bit_numbers: Bytes, order: int) -> Bytes:
    return (two_bit_numbers.view(np.uint32) * np.uint32(order) >> 24).astype(np.uint8)


def _count(flags: Flags) -> Bytes:
    """How many of each 16 are set."""
    halves = flags.view(np.uint64)
    return np.asarray(np.bitwise_count(halves[:, 0] | halves[:, 1] << 1))


def _header_length(elements: int) -> int:
    return math.ceil(min(elements, _BLOCK) / (4 * _GROUP))


def decode(data: bytes | memoryview, count: int, stride: int) -> Bytes:
    """Shape (count, stride): the elements' bytes."""
    stream = np.frombuffer(data, np.uint8)
    modes, starts = _find_groups(stream, count, stride)
    zigzag = np.zeros((len(modes), _GROUP), np.uint8)
    for mode, bits in ((1, 2), (2, 4), (3, 8)):
        groups, length = np.flatnonzero(modes == mode), 2 * bits
        packed = np.lib.stride_tricks.sliding_window_view(stream, length)[starts[groups]]
        values = _unpacked(bits).take(packed, axis=0).reshape(-1, _GROUP)
        if bits < 8:
            follows_whole = values == 2**bits - 1
            _, places = expand(_count(follows_whole).astype(np.intp), starts[groups] + length)
            values[follows_whole] = stream[places]
        zigzag[groups] = values
    changes = (zigzag >> 1) ^ -(zigzag & 1)
    by_byte = changes.reshape(-1, stride, _BLOCK).swapaxes(0, 1).reshape(stride, -1)[:, :count]
    first_element = stream[-stride:, None]
    return np.ascontiguousarray((first_element + np.cumsum(by_byte, axis=1, dtype=np.uint8)).T)


def can_decode(view: dict[str, Any]) -> bool:
    """Whether the extension's table in a buffer view asks for no more than the web profile uses."""
    is_plain = view["mode"] == "ATTRIBUTES" and view.get("filter", "NONE") in ("NONE", "EXPONENTIAL")
    return is_plain and view["byteStride"] in range(4, _TAIL + 1, 4)


def decode_view(data: bytes | memoryview, view: dict[str, Any]) -> Bytes:
    """The bytes of a buffer view, from its compressed ones and the extension's table."""
    elements = decode(data, view["count"], view["byteStride"])
    if view.get("filter") != "EXPONENTIAL":
        return elements.ravel()
    words = elements.view(np.int32).ravel()
    multiples, exponents = words << 8 >> 8, words >> 24
    return np.asarray(np.ldexp(multiples.astype(np.float32), exponents)).view(np.uint8)


def _unpacked(bits: int) -> Bytes:
    """For each byte, the numbers of so many bits in it, from the highest."""
    return np.asarray(np.arange(256)[:, None] >> np.arange(8 - bits, -1, -bits) & 2**bits - 1, np.uint8)


def _sizes(stream: Bytes, bits: int) -> bytes:
    """For each byte, the size of a group of so many bits if one began there."""
    length = 2 * bits
    escapes = (_unpacked(bits) == 2**bits - 1).sum(axis=1, dtype=np.uint8).take(stream)
    return np.asarray(length + sum(escapes[at : at - length] for at in range(length))).tobytes()


def _find_groups(stream: Bytes, count: int, stride: int) -> tuple[Bytes, NDArray[np.intp]]:
    """The mode of each group, 16 to a plane, and where it starts. Only this step must go a group at a time."""
    sizes_by_mode = [b"", _sizes(stream, 2), _sizes(stream, 4), bytes([_GROUP]) * len(stream)]
    modes_by_byte = _unpacked(2)[:, ::-1]
    sizes_by_byte = [[sizes_by_mode[mode] for mode in four if mode] for four in modes_by_byte.tolist()]
    data, at, headers, found = stream.tobytes(), len(_VERSION), [], []
    for first in range(0, count, _BLOCK):
        length = _header_length(count - first)
        for _ in range(stride):
            header, at = data[at : at + length], at + length
            headers.append(header.ljust(4, b"\0"))
            for byte in header:
                for sizes in sizes_by_byte[byte]:
                    found.append(at)
                    at += sizes[at]
    modes = modes_by_byte[np.frombuffer(b"".join(headers), np.uint8)].ravel()
    starts = np.zeros(len(modes), np.intp)
    starts[modes > 0] = found
    return modes, starts
