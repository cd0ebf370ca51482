"""What a service and a local `cityloom` both do."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from .errors import Diagnostic, PlainError
from .order import Estimate, Form, Order, Table
from .task import Progress

#: Each becomes an object, and Blender slows with many more.
MOST_ATTACHED = 20_000


@dataclass(frozen=True)
class Result:
    """Where a result is: a job's `id` at a service's `address`, or with no address a folder's name on this machine."""

    address: str
    id: str


class Backend(Protocol):
    def estimate(self, order: Order, progress: Progress) -> Estimate: ...

    def generate(self, order: Order, progress: Progress) -> tuple[Result, list[Diagnostic]]: ...

    def export(self, result: Result, form: Form, glb: Path, progress: Progress) -> None: ...

    def nodes(self, result: Result, filters: Mapping[str, str], most: int, progress: Progress) -> list[Table]:
        """`filters` are the API's `ontology`, `parent` or `at`."""

    def language(self, progress: Progress) -> Table:
        """The library's `goals` and `params`."""


def is_large(estimate: Estimate, most_megabytes: int, most_energy: int) -> bool:
    return estimate.bytes > most_megabytes * 1e6 or estimate.energy > most_energy


def matching_nodes(
    backend: Backend, result: Result, paths: Iterable[str], progress: Progress
) -> dict[str, list[Table]]:
    """All the nodes of each name or ontology path."""
    found = {}
    for path in dict.fromkeys(paths):
        progress.show(f"Finding {path}")
        found[path] = backend.nodes(result, {"ontology": path}, MOST_ATTACHED + 1, progress)
        if len(found[path]) > MOST_ATTACHED:
            raise PlainError(f"More than {MOST_ATTACHED:,} nodes match {path!r}. Attach to a narrower path.")
    return found
