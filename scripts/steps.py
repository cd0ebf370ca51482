"""Installation steps that are skipped while their inputs stay the same."""

import fcntl
import hashlib
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def run_if_changed(stamp: Path, inputs: str, step: Callable[[], object]) -> None:
    """Run `step`, unless `stamp` records that it succeeded with these inputs. Concurrent callers take turns."""
    digest = hashlib.sha256(inputs.encode()).hexdigest()
    # One lock for each folder, so that installs into different ones run side by side.
    lock = ROOT / ".tools" / f"{stamp.parent.name}.lock"
    lock.parent.mkdir(exist_ok=True)
    with lock.open("w") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        if stamp.exists() and stamp.read_text() == digest:
            return
        stamp.unlink(missing_ok=True)
        step()
        stamp.write_text(digest)
