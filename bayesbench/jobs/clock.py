"""CPU time without the time that numba spends compiling or loading kernels."""

import sys
import time
from collections.abc import Callable
from typing import Any

from numba.core import event


def _seconds() -> float:
    """Return CPU time, or elapsed time on Windows.

    There CPU time advances in ticks of 15.6 ms, and most fits on small data would take none.
    """
    return time.perf_counter() if sys.platform == "win32" else time.process_time()


class Clock(event.Listener):
    """Calls `on_compiling(True)` when compilation begins, and with False when it ends."""

    def __init__(self, on_compiling: Callable[[bool], None] = lambda _: None) -> None:
        self._on_compiling = on_compiling
        self._depth = 0
        self._compiling = 0.0
        self.compilations = 0
        event.register("numba:compiler_lock", self)

    def now(self) -> float:
        return _seconds() - self._compiling

    def on_start(self, _: Any) -> None:
        self._depth += 1
        if self._depth == 1:
            self._began = _seconds()
            self._on_compiling(True)

    def on_end(self, _: Any) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._on_compiling(False)
            self._compiling += _seconds() - self._began
            self.compilations += 1
