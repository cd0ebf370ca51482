"""Reads the attributes that a tree file's nodes set, which it stores in runs of neighbouring rows."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cityloom.engine.hierarchy import Mask
from cityloom.geometry.indices import Rows


class Attributes:
    """Each node's own, without those that it inherits."""

    def __init__(self, runs: list[dict[str, Any]], nodes: int) -> None:
        self._runs, self._nodes = runs, nodes
        self._firsts = [run["first"] for run in runs]

    def of(self, row: int) -> dict[str, Any]:
        place = bisect_right(self._firsts, row) - 1
        run = self._runs[place] if place >= 0 else None
        if run is None or row >= run["first"] + run["count"]:
            return {}
        return {name: _entry(value, row - run["first"]) for name, value in run["values"].items()}

    def compare(self, key: str, wanted: object) -> tuple[Mask, Mask]:
        """Which nodes set an attribute, and which set it to a value."""
        return self._where(key, partial(_equals, wanted))

    def texts(self, key: str, passes: Callable[[str], bool]) -> Mask:
        """Which nodes set an attribute to a text that passes a test."""
        return self._where(key, lambda value: isinstance(value.get("same"), str) and passes(value["same"]))[1]

    def numbers(self, key: str, rows: Rows, item: int | None = None) -> NDArray[np.float64]:
        """An attribute, or an item of its list, at some ascending rows. It is NaN where that is no number."""
        return self._column(key, rows, item, np.full(len(rows), np.nan))

    def words(self, key: str, rows: Rows, item: int | None = None) -> NDArray[np.object_]:
        """Like `numbers`, and "" where it is no string."""
        return self._column(key, rows, item, np.full(len(rows), "", object))

    def _column(self, key: str, rows: Rows, item: int | None, found: NDArray[Any]) -> NDArray[Any]:
        for run in self._runs:
            if key in run["values"]:
                places = np.arange(*np.searchsorted(rows, (run["first"], run["first"] + run["count"])))
                _read_into(found, places, run["values"][key], rows[places] - run["first"], item)
        return found

    def names(self) -> set[str]:
        return {name for run in self._runs for name in run["values"]}

    def _where(self, key: str, test: Callable[[Mapping[str, Any]], Any]) -> tuple[Mask, Mask]:
        is_set, matches = np.zeros((2, self._nodes), bool)
        for run in self._runs:
            if key in run["values"]:
                rows = slice(run["first"], run["first"] + run["count"])
                is_set[rows], matches[rows] = True, _passing(run["values"][key], test)
        return is_set, matches


def _passing(value: Mapping[str, Any], test: Callable[[Mapping[str, Any]], Any]) -> Any:
    """Where an attribute's values pass a test, as a flag or a column of flags. Each row has one of the `cases`."""
    if "cases" not in value:
        return test(value)
    each = (_passing(case, test) for case in value["cases"])
    found = (matches & (value["codes"] == code) for code, matches in enumerate(each) if np.any(matches))
    return reduce(np.logical_or, found, False)


def _read_into(found: NDArray[Any], places: Rows, value: Mapping[str, Any], rows: Rows, item: int | None) -> None:
    """Copy the entries at some rows of an attribute's values, where they are of the kind that `found` holds."""
    if "cases" in value:
        codes = value["codes"][rows]
        for code in np.unique(codes).tolist():
            _read_into(found, places[codes == code], value["cases"][code], rows[codes == code], item)
    elif item is not None:
        if item < len(value.get("items", ())):
            _read_into(found, places, value["items"][item], rows, None)
    elif type(value.get("same")) in ((str,) if found.dtype == object else (int, float)):
        found[places] = value["same"]
    elif "numbers" in value and found.dtype != object:
        found[places] = value["numbers"][rows]


def _equals(wanted: object, value: Mapping[str, Any]) -> Any:
    if "items" in value:
        if not isinstance(wanted, list | tuple) or len(wanted) != len(value["items"]):
            return False
        each = (_passing(item, partial(_equals, one)) for item, one in zip(value["items"], wanted, strict=True))
        return reduce(np.logical_and, each, True)
    (entries,) = value.values()
    return entries == wanted if "same" in value or isinstance(wanted, int | float) else False


def _entry(value: Mapping[str, Any], row: int) -> Any:
    """One node's entry in an attribute's values."""
    if "cases" in value:
        return _entry(value["cases"][value["codes"][row]], row)
    if "items" in value:
        return [_entry(item, row) for item in value["items"]]
    if "flags" in value:
        return bool(value["flags"][row])
    entry = float(value["numbers"][row]) if "numbers" in value else value["same"]
    return int(entry) if type(entry) is float and entry.is_integer() and abs(entry) <= 2**53 else entry
