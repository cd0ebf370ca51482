"""`cityloom worker`, with a pipeline that keeps a journal, and misbehaves for specs with certain seeds."""

import json
import os
import signal
import time
from dataclasses import replace
from enum import IntEnum
from pathlib import Path


class Fault(IntEnum):
    """Seeds. All but the last strike a job's shard 1."""

    SLOW = 9001  # takes more than three leases
    HELD = 9002  # waits until the test opens its gate
    DEADLY = 9003  # kills the process that builds it
    BUGGY = 9004  # raises what no caller expects
    UNDERESTIMATED = 9005  # every estimate is 1


def main():
    from cityloom import cli, pipeline

    folder = Path(os.environ["JOURNAL_FOLDER"])
    true_build, true_estimate = pipeline.build, pipeline.estimate

    def build(plan, index, store, budget=None):
        entry = {"pool": store.location, "index": index, "budget": budget, "worker": os.getppid()}
        with (folder / "journal").open("a") as journal:
            journal.write(json.dumps(entry) + "\n")
        fault = plan.spec.seed if index == 1 else None
        if fault == Fault.SLOW:
            time.sleep(3.2 * float(os.environ["CITYLOOM_LEASE_SECONDS"]))
        while fault == Fault.HELD and not (folder / "gate").exists():
            time.sleep(0.02)
        if fault == Fault.DEADLY:
            os.kill(os.getpid(), signal.SIGKILL)
        if fault == Fault.BUGGY:
            raise ZeroDivisionError("a secret of the operator's")
        return true_build(plan, index, store, budget)

    def estimate(plan, reused):
        found = true_estimate(plan, reused)
        return replace(found, by_shard=[1] * plan.shards) if plan.spec.seed == Fault.UNDERESTIMATED else found

    pipeline.build, pipeline.estimate = build, estimate
    cli.main()


if __name__ == "__main__":
    main()
