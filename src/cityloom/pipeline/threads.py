"""Reads from a store side by side, where that helps."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from time import perf_counter
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_THREADS = 8
#: Work that takes this many seconds mostly waits for a remote store, or hashes large files.
_SLOW = 0.002
#: After so many slow items in a row, which is no chance, the next so many go to threads.
_IN_A_ROW, _THREADED = 3, 256


def in_order(work: Callable[[_Item], _Result], items: Iterable[_Item], most_held: int) -> Iterator[_Result]:
    """`map`, on threads while the work is slow. Quick work would spend longer passing Python's lock than working."""
    left, slow = iter(items), 0
    with ThreadPoolExecutor(_THREADS) as pool:
        for item in left:
            began = perf_counter()
            result = work(item)
            slow = slow + 1 if perf_counter() - began > _SLOW else 0
            threaded = islice(left, _THREADED if slow >= _IN_A_ROW else 0)
            yield result
            while some := list(islice(threaded, most_held)):
                yield from pool.map(work, some)
