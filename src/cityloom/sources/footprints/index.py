"""What reading a file of footprints found: its regions, and what users should know of it."""

from dataclasses import replace
from typing import Any, NamedTuple

from pydantic import BaseModel, model_validator

from cityloom.base.diagnostics import Diagnostic, Severity, first_few, merge

FORMAT = 3
REPAIRED = "an invalid outline was repaired"
WITHOUT_HEIGHT = "a building has no height, so the grammar chooses one"
WITHOUT_ELEVATION = "a building has no elevation, and stands at the origin's"
_LONGEST_NAME = 100


def skipped_because(reason: str) -> str:
    return f"a feature was skipped because it {reason}"


class Share(NamedTuple):
    """A region that has buildings or ground, and where they lie in the file of shares."""

    region: tuple[int, int]
    buildings: int
    offset: int
    length: int
    digest: str
    cells: int = 0


class Index(BaseModel, defer_build=True):
    format: int = FORMAT
    origin: tuple[float, float, float]
    crs: str
    built: int
    #: How many features had each reason.
    skipped: dict[str, int]
    without_height: int
    remarks: list[Diagnostic]
    #: Row by row, from the south-west.
    shares: list[Share]
    #: How many files hold its streets.
    street_files: int = 0
    zone_samples: list[tuple[str, bool | float | str]] = []

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, stored: dict[str, Any]) -> dict[str, Any]:
        """That had a count for each message."""
        if "remarks" in stored:
            return stored
        warnings = {skipped_because(reason): count for reason, count in stored["skipped"].items()}
        if example := stored["unusable_example"]:
            warnings["a height cannot be used, such as {1!r} of {0!r}".format(*example)] = stored["unusable_heights"]
        notes = {REPAIRED: "repaired", WITHOUT_HEIGHT: "without_height", WITHOUT_ELEVATION: "without_elevation"}
        remarks = [Diagnostic("warning", text, key="footprints", count=count) for text, count in warnings.items()]
        remarks += [Diagnostic("note", text, key="footprints", count=stored[name]) for text, name in notes.items()]
        return stored | {"remarks": [remark for remark in remarks if remark.count]}


class Remarks:
    """What users should know of their features, counted, with the first few that each message concerns."""

    def __init__(self) -> None:
        self._found: dict[Diagnostic, tuple[int, tuple[str, ...]]] = {}

    def add(self, severity: Severity, message: str, example: str, key: str = "", hint: str = "") -> None:
        """`key` is the one of `[footprints]` that can mend it."""
        remark = Diagnostic(severity, message, key=f"footprints.{key}".rstrip("."), hint=hint)
        count, examples = self._found.get(remark, (0, ()))
        self._found[remark] = count + 1, first_few([*examples, example[:_LONGEST_NAME]])

    def diagnostics(self) -> list[Diagnostic]:
        return merge(replace(one, count=count, examples=few) for one, (count, few) in self._found.items())
