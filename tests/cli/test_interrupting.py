"""Stopping `cityloom generate` midway."""

import os
import signal
import time
from contextlib import contextmanager

import pytest

import cityloom
from tests.cli.process import started
from tests.pipeline.cities import BOXES, city, generated, snapshot

# Far more shards than a test waits for.
ENDLESS = city(300, 300, BOXES, region_size=60)
# Ctrl-C while numpy compares structured arrays comes out as a TypeError.
AS_NUMPY_DOES = """
import signal
import numpy

def unique(*arguments, **options):
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        raise TypeError("cannot compare") from None

numpy.unique = unique
"""


@pytest.fixture
def out(tmp_path):
    """A folder that holds an earlier result."""
    return generated(city(2, 1, BOXES, seed=1, region_size=60), tmp_path / "out")


@contextmanager
def midway(spec, out, workers):
    with started("generate", spec, "-o", out, "--workers", workers) as process:
        while not (out / "shards" / "8_0").exists():
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.01)
        yield process


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_leaves_the_earlier_result(spec_file, out, workers):
    before = snapshot(out)
    with midway(spec_file(ENDLESS), out, workers) as process:
        os.killpg(process.pid, signal.SIGINT)
        printed = "".join(process.communicate())
    assert process.returncode == 130
    assert "Traceback" not in printed
    assert before.items() <= snapshot(out).items()


def test_ctrl_c_ends_quietly_where_a_library_turns_it_into_another_error(spec_file, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(AS_NUMPY_DOES)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    with started("generate", spec_file(city(1, 1, BOXES)), "-o", tmp_path / "city", env=environment) as process:
        _, errors = process.communicate()
    assert (process.returncode, errors) == (130, "")


def test_sigterm_leaves_the_earlier_result(spec_file, out):
    before = snapshot(out)
    with midway(spec_file(ENDLESS), out, 2) as process:
        process.terminate()
        printed = "".join(process.communicate())
    assert process.returncode != 0
    assert "Traceback" not in printed
    assert before.items() <= snapshot(out).items()


def test_the_workers_end_with_a_command_that_is_killed_and_the_earlier_result_is_whole(spec_file, out):
    before = snapshot(out)
    with midway(spec_file(ENDLESS), out, 2) as process:
        process.kill()
        process.communicate()  # returns only when the workers, which share its pipes, are gone
    assert before.items() <= snapshot(out).items()


def test_after_a_kill_the_next_run_goes_on_and_clears_what_was_half_written(spec_file, out, tmp_path):
    with midway(spec_file(ENDLESS), out, 1) as process:
        process.kill()
        process.communicate()
    (out / "shards" / "0_0" / ".cityloom-0123456789abcdef.tmp").write_text("half")
    smaller = city(12, 2, BOXES, region_size=60)
    assert cityloom.generate(smaller, out, workers=1).totals.reused >= 8
    assert snapshot(out) == snapshot(generated(smaller, tmp_path / "fresh"))
