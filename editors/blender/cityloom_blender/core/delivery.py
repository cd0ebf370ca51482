"""One press of Generate, from the order to a .blend file that is ready to append."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .backend import Backend, Result, matching_nodes
from .errors import Diagnostic, PlainError
from .order import Order, Table
from .programs import run_program
from .task import Progress

SCRIPT = Path(__file__).parents[1] / "convert.py"


@dataclass(frozen=True)
class Delivery:
    """A result on its way into the scene. Its file lasts as long as it does."""

    result: Result
    diagnostics: list[Diagnostic]
    #: The nodes of each path that something is attached to.
    matches: dict[str, list[Table]]
    scratch: tempfile.TemporaryDirectory[str]

    @property
    def blend(self) -> Path:
        return Path(self.scratch.name, "result.blend")


def deliver(backend: Backend, order: Order, paths: Sequence[str], blender: list[str], progress: Progress) -> Delivery:
    """`blender` is the command that runs SCRIPT."""
    result, diagnostics = backend.generate(order, progress)
    matches = matching_nodes(backend, result, paths, progress)
    delivery = Delivery(result, diagnostics, matches, tempfile.TemporaryDirectory(prefix="cityloom-"))
    glb = delivery.blend.with_suffix(".glb")
    backend.export(result, order.form, glb, progress)
    progress.show("Importing", 1)
    run = run_program([*blender, str(glb), str(delivery.blend)], progress)
    if run.returncode or not delivery.blend.exists():
        last = run.stderr.strip().rpartition("\n")[2]
        raise PlainError(f"Blender could not import the result. {last}".strip())
    return delivery
