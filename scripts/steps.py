"""Installation steps that are skipped while their inputs stay the same."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def run_if_changed(stamp: Path, inputs: str, step: Callable[[], object]) -> None:
    """As `run_unless_stamped`, and concurrent callers take turns."""
    # One lock for each folder, so that installs into different ones run side by side.
    with taking_turns(stamp.parent.name):
        run_unless_stamped(stamp, inputs, step)


def run_unless_stamped(stamp: Path, inputs: str, step: Callable[[], object]) -> None:
    """Run `step`, unless `stamp` records that it succeeded with these inputs."""
    digest = hashlib.sha256(inputs.encode()).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    stamp.unlink(missing_ok=True)
    step()
    stamp.write_text(digest)


@contextmanager
def taking_turns(name: str) -> Iterator[None]:
    import fcntl  # Windows has none, and setup.py imports this module.

    lock = ROOT / ".tools" / f"{name}.lock"
    lock.parent.mkdir(exist_ok=True)
    with lock.open("w") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        yield
