"""Reading side by side."""

import threading

import pytest

from cityloom.pipeline import threads
from cityloom.pipeline.threads import in_order


@pytest.mark.parametrize(("seconds", "inline"), [(0, list(range(600))), (1, [0, 1, 2, 259, 516])])
def test_only_slow_work_goes_to_threads_and_the_order_is_kept(monkeypatch, seconds, inline):
    ticks = iter(range(10_000))
    monkeypatch.setattr(threads, "perf_counter", lambda: seconds * next(ticks))
    results = list(in_order(lambda item: (item, threading.current_thread()), range(600), 10))
    assert [item for item, _ in results] == list(range(600))
    assert [item for item, thread in results if thread is threading.current_thread()] == inline
