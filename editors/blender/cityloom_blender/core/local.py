"""Generating with the `cityloom` command of this machine."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from .backend import Result
from .errors import Diagnostic, PlainError, diagnostics_in
from .order import OUTLINES, Estimate, Form, GrammarText, Order, Table
from .programs import run_program
from .task import Progress

#: Earlier results are kept up to this size, since Undo and saved files still ask for their nodes.
KEPT_BYTES = 2 * 10**9
_RESULT_NAME = re.compile("[0-9a-f]{32}")
_ONLY_ON_A_SERVICE = "{} is on a service. Choose Service in the cityloom panel{}."


class Local:
    """Each run gets a folder of its own in `results`, which begins as a copy of `earlier` so that shards are reused."""

    def __init__(self, command: str, results: Path, earlier: Result | None = None) -> None:
        self._command, self._results = command, results
        self._earlier = self._find(earlier) if earlier else None
        self._shards_to_build = 0

    def estimate(self, order: Order, progress: Progress) -> Estimate:
        progress.show("Estimating")
        with _spec_file(order) as spec:
            reuse = ["--output", str(self._earlier)] if self._earlier else []
            found = Estimate.from_json(json.loads(self._run(["estimate", str(spec), "--json", *reuse], progress)))
        self._shards_to_build = found.shards - found.reused
        return found

    def generate(self, order: Order, progress: Progress) -> tuple[Result, list[Diagnostic]]:
        progress.show("Generating")
        folder = self._results / uuid.uuid4().hex
        try:
            if self._earlier:
                shutil.copytree(self._earlier, folder)
            before = _receipts(folder)

            def count_shards() -> None:
                if total := self._shards_to_build:
                    done = min(len(_receipts(folder) - before), total)
                    progress.show(f"Generating: {done:,} of {total:,} shards", done / total)

            with _spec_file(order) as spec:
                printed = self._run(["generate", str(spec), "--json", "--output", str(folder)], progress, count_shards)
        except Exception:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        forget_old_results(self._results, KEPT_BYTES)
        return Result("", folder.name), diagnostics_in(json.loads(printed))

    def export(self, result: Result, form: Form, glb: Path, progress: Progress) -> None:
        progress.show("Exporting", 1)
        words = ["export", self._folder(result), "--output", str(glb), "--lod", str(form.lod)]
        words += [f"--by={form.by}"] if form.by else []
        words += [f"--without={name}" for name in form.without]
        words += ["--lightmap-uvs"] if form.lightmap_uvs else []
        self._run(words, progress)

    def nodes(self, result: Result, filters: Mapping[str, str], most: int, progress: Progress) -> list[Table]:
        words = ["nodes", self._folder(result)]
        for name, value in filters.items():
            words += ["--at", *value.split(",")] if name == "at" else [f"--{name}={value}"]
        return [json.loads(line) for line in self._run(words, progress, most_lines=most).splitlines()]

    def language(self, progress: Progress) -> Table:
        return dict(json.loads(self._run(["goals", "--json"], progress)))

    def _find(self, result: Result) -> Path | None:
        folder = self._results / result.id
        return folder if _RESULT_NAME.fullmatch(result.id) and not result.address and folder.is_dir() else None

    def _folder(self, result: Result) -> str:
        if not (folder := self._find(result)):
            raise PlainError("This result's parse tree is not on this machine. Generate it again.")
        os.utime(folder)  # the least recently used go first
        return str(folder)

    def _run(
        self,
        words: list[str],
        progress: Progress,
        meanwhile: Callable[[], None] = lambda: None,
        most_lines: int | None = None,
    ) -> str:
        if not (program := shutil.which(os.path.expanduser(self._command))):
            raise PlainError(f"The command {self._command!r} was not found. Give its path in the add-on's preferences.")
        # These may describe Blender's Python, which is not cityloom's.
        env = {name: value for name, value in os.environ.items() if name not in ("PYTHONHOME", "PYTHONPATH")}
        env["PYTHONIOENCODING"] = "utf-8"
        run = run_program([program, *words], progress, env=env, meanwhile=meanwhile, most_lines=most_lines)
        if run.returncode:
            raise _failure(run)
        return run.stdout


def forget_old_results(results: Path, most_bytes: int) -> None:
    """Delete the least recently used that do not fit. The two newest always stay."""
    total = 0
    with suppress(FileNotFoundError):  # another run is doing the same
        whole = [path.parent for path in results.glob("*/manifest.json") if _RESULT_NAME.fullmatch(path.parent.name)]
        for rank, folder in enumerate(sorted(whole, key=lambda path: -path.stat().st_mtime)):
            total += sum(file.stat().st_size for file in folder.rglob("*"))
            if rank >= 2 and total > most_bytes:
                shutil.rmtree(folder)


def _receipts(folder: Path) -> set[Path]:
    """A shard gets one when it is built."""
    return set(folder.glob("shards/receipts/*/*.json"))


@contextmanager
def _spec_file(order: Order) -> Iterator[Path]:
    if order.job:
        raise PlainError(_ONLY_ON_A_SERVICE.format("A job", ""))
    if order.spec_file:
        yield order.spec_file
        return
    with tempfile.TemporaryDirectory(prefix="cityloom-") as scratch:
        spec = Path(scratch, "settings.json")
        spec.write_text(json.dumps(order.table | {"grammars": list(map(_inline, order.grammars))}), "utf-8")
        if order.outlines:
            Path(scratch, OUTLINES).write_text(order.outlines, "utf-8")
        try:
            yield spec
        except PlainError as error:
            raise _without_file(error, scratch) from None


def _inline(grammar: GrammarText | str) -> Table:
    if isinstance(grammar, str):
        raise PlainError(_ONLY_ON_A_SERVICE.format(f"The grammar {grammar}", ", or download it"))
    # A grammar's models are sought beside its name.
    return {"name": (grammar.folder / grammar.name).as_posix() if grammar.folder else grammar.name} | {
        "source": grammar.source
    }


def _without_file(error: PlainError, scratch: str) -> PlainError:
    """The user never saw the temporary spec, so messages do not name it."""
    found = [
        Diagnostic(one.severity, one.message) if one.file.startswith(scratch) else one for one in error.diagnostics
    ]
    return PlainError.of(found, str(error))


def _failure(run: subprocess.CompletedProcess[str]) -> PlainError:
    """Only `generate` gives its diagnostics as JSON. The other commands print them."""
    if run.stdout.startswith('{"diagnostics"'):
        found = diagnostics_in(json.loads(run.stdout))
    else:
        line = r"^(?:(\S.*?)(?::(\d+))?(?::(\d+))?: )?(error|warning): (.*)$"
        found = [
            Diagnostic(severity, message, file, int(row or 0), int(column or 0))
            for file, row, column, severity, message in re.findall(line, run.stderr, re.MULTILINE)
        ]
    last = run.stderr.strip().rpartition("\n")[2]
    return PlainError.of(found, f"cityloom ended with code {run.returncode}. {last}".strip())
