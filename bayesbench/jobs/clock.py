"""CPU time without the time that numba spends compiling or loading kernels."""

import time
from collections.abc import Callable
from typing import Any

from numba.core import event


class Clock(event.Listener):
    """Calls `on_compiling(True)` when compilation begins, and with False when it ends."""

    def __init__(self, on_compiling: Callable[[bool], None] = lambda _: None) -> None:
        self._on_compiling = on_compiling
        self._depth = 0
        self._compiling = 0.0
        self.compilations = 0
        event.register("numba:compiler_lock", self)

    def now(self) -> float:
        return time.process_time() - self._compiling

    def on_start(self, _: Any) -> None:
        self._depth += 1
        if self._depth == 1:
            self._began = time.process_time()
            self._on_compiling(True)

    def on_end(self, _: Any) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._on_compiling(False)
            self._compiling += time.process_time() - self._began
            self.compilations += 1
