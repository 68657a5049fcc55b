"""The clock that times a learner."""

import sys
import time

import pytest
from numba.core import event

from bayesbench.workers.fitting import Clock


@pytest.mark.parametrize(("platform", "expected"), [("win32", 0.0008), ("linux", 0.0005)])
def test_a_short_fit_is_timed_without_its_compilation(monkeypatch, platform, expected):
    spent = {"elapsed": 100.0, "cpu": 1.0}
    tick = 1 / 64 if platform == "win32" else 1e-9
    clock = Clock()
    event.unregister("numba:compiler_lock", clock)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        patch.setattr(time, "perf_counter", lambda: spent["elapsed"])
        patch.setattr(time, "process_time", lambda: spent["cpu"] // tick * tick)
        before = clock.now()
        clock.on_start(None)
        spent.update(elapsed=103.0, cpu=3.0)
        clock.on_end(None)
        spent.update(elapsed=103.0008, cpu=3.0005)
        taken = clock.now() - before
    assert taken == pytest.approx(expected, abs=1e-6)
