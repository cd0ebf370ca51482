"""The benchmark of interiors runs in miniature, counts what it claims to, and cleans up."""

import os
import re
import subprocess
import sys

from tests.tools import ROOT


def test_a_miniature_run_prints_its_counts_and_leaves_no_file(tmp_path):
    sizes = ["--city-side", "1", "--towers-side", "1", "--tile-size", "34", "--repeats", "1"]
    command = [sys.executable, "-m", "benchmarks.interiors", *sizes]
    run = subprocess.run(command, cwd=ROOT, env=os.environ | {"TMPDIR": str(tmp_path)}, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    rows = re.findall(r"^  (\S.*?)  +([0-9,]+) ", run.stdout, re.MULTILINE)
    leaves = {label: int(count.replace(",", "")) for label, count in rows}
    assert leaves["interiors"] == leaves["exterior and interiors"] - leaves["exterior"] > 0
    assert leaves["one shard, 1 towers"] > leaves["exterior"]
    assert "× the exterior's rate" in run.stdout
    assert list(tmp_path.iterdir()) == []
