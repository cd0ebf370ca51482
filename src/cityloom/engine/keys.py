"""Keyed randomness: every random value is a hash of where in the tree and the code it is drawn.

A lane's key is its node's key, plus each enclosing loop's turn times an odd number. A *salt* stands for the chain of
calls and loops that leads to a place in the code, and gives those odd numbers. Nothing depends on a lane's
neighbours in the batch, so a city is the same however it is cut up.
"""

import hashlib
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]
WRAP = 2**64
RULE_BODY = 1
RULE_CHOICE = 2
# As arrays, which numpy need not convert for each call.
_11, _27, _30, _31, _FIRST, _SECOND = (
    np.array(number, np.uint64) for number in (11, 27, 30, 31, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
)


@lru_cache(maxsize=16_384)
def salted(salt: int, site: str) -> int:
    """The salt one step further down a chain. It is odd, so multiplying by it loses nothing."""
    return int.from_bytes(hashlib.blake2b(f"{salt}/{site}".encode(), digest_size=8).digest()) | 1


def mix(keys: Keys, salt: int) -> Keys:
    """New keys, through splitmix64's finaliser."""
    mixed = keys + np.uint64(salt % WRAP)
    mixed ^= mixed >> _30
    mixed *= _FIRST
    mixed ^= mixed >> _27
    mixed *= _SECOND
    mixed ^= mixed >> _31
    return mixed


def of_rows(table: NDArray[np.float64]) -> Keys:
    """A hash of each row of numbers, which are rounded to seven places."""
    weights = mix(np.arange(table.shape[1], dtype=np.uint64), 1) | np.uint64(1)
    return mix((np.rint(table * 1e7).astype(np.int64).view(np.uint64) * weights).sum(axis=1), 2)


def unit(keys: Keys) -> NDArray[np.float64]:
    """Mixed keys as numbers in [0, 1)."""
    return np.asarray((keys >> _11).view(np.int64) * 2.0**-53)


def start_keys(seed: int, ids: list[str]) -> Keys:
    """The keys of start shapes, from their ids."""
    return np.array([salted.__wrapped__(seed, name) for name in ids], np.uint64)
