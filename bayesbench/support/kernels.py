"""The one decorator that compiles kernels, and the disk cache behind it."""

import gc
import hashlib
import pickle
import sys
import uuid
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
import numpy as np
from filelock import FileLock
from numba.core import caching, compiler, config, serialize, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from bayesbench.support.paths import PACKAGE, cache_dir
from bayesbench.support.source import own_digest

_PATIENCE = 120  # seconds, after which the process that is compiling may be suspended
_module_digest = cache(own_digest)

on_compiling: list[Callable[[], None]] = []  # each is called when a kernel is not in the cache


def kernel(func: Callable[..., Any] | None = None, *, inline: bool = False) -> Any:
    """Compile a function on first use: `@kernel`, or `@kernel(inline=True)` for a small helper."""
    if func is None:
        return partial(kernel, inline=inline)
    return _compiled(func, inline="always" if inline else "never")


def borrowing_kernel(func: Callable[..., Any]) -> Any:
    """`kernel`, for a function that neither makes nor returns an array.

    numba otherwise takes and drops a reference, atomically, to each array that a call is handed.
    For a function that is called once per node or group of rows, that can cost more than its work.
    """
    return _compiled(func, _nrt=False)


def lean(func: Callable[..., Any]) -> Any:
    """`borrowing_kernel`, for a helper that is best merged into the kernels that call it."""
    return _compiled(func, _nrt=False, forceinline=True)


def _compiled(func: Callable[..., Any], **options: Any) -> Any:
    if getattr(config, "DISABLE_JIT"):  # noqa: B009  # numba makes its settings at run time
        return func
    # There is no fastmath, because a reordered sum can flip a near-tie.
    options |= {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    return _Kernel(func, options, _Kernel(func, options | {"no_cpython_wrapper": True}))


class _Kernel(CPUDispatcher):
    """Other kernels call its `bare` twin, which lacks the slow-to-compile wrapper for Python."""

    def __init__(
        self, func: Callable[..., Any], options: dict[str, Any], bare: "_Kernel | None" = None
    ) -> None:
        self._bare = bare
        super().__init__(func, targetoptions=options)
        # The digest covers neither files outside the package nor what a closure has captured.
        if func.__module__.startswith(f"{PACKAGE.name}.") and func.__closure__ is None:
            self._cache = _KernelCache(func, is_bare=bare is None)

    @property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self._bare or self)

    def compile(self, sig: Any) -> Any:
        sig = tuple(map(types.unliteral, sig))  # else each constant argument compiles anew
        with global_compiler_lock, ExitStack() as turn:
            if isinstance(self._cache, _KernelCache) and sig not in self.overloads:
                self._cache.wait_for_turn(sig, self.targetctx, turn)
            if gc.isenabled():  # it would spend a tenth of the time on numba's small objects
                gc.disable()
                turn.callback(gc.enable)
            return super().compile(sig)


class _KernelCache(caching.NullCache):
    """A file per kernel and signature, named by all that shapes the machine code.

    numba's own cache misses an edit to an imported kernel. It also numbers its files through an
    index, so that two workers compiling different signatures can claim the same number.
    """

    def __init__(self, func: Callable[..., Any], is_bare: bool) -> None:
        self._name = f"{func.__module__}.{func.__name__}{'-bare' * is_bare}"
        # Read at import: an edit made while this process runs must not label the old code.
        self._source = _module_digest(func.__module__), func.__code__.co_firstlineno

    def _file(self, signature: Any, codegen: Any) -> Path:
        versions = sys.version, numba.__version__, np.__version__
        switches = [getattr(config, name) for name in ("BOUNDSCHECK", "OPT")]
        key = repr((self._source, str(signature), codegen.magic_tuple(), versions, switches))
        digest = hashlib.sha256(key.encode()).hexdigest()[:32]
        return cache_dir() / "kernels" / f"{self._name}-{digest}.bin"

    def wait_for_turn(self, sig: Any, target_context: Any, turn: ExitStack) -> None:
        """Of the processes that lack a kernel, one compiles it and the others then load it."""
        if not (file := self._file(sig, target_context.codegen())).is_file():
            for listener in on_compiling:
                listener()
            with suppress(OSError):  # a time-out too: without the lock, it only compiles twice
                (locks := cache_dir() / "locks").mkdir(parents=True, exist_ok=True)
                turn.enter_context(FileLock(locks / file.stem, timeout=_PATIENCE))

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        try:
            stored = self._file(sig, target_context.codegen()).read_bytes()
        except OSError:
            return None
        checksum, payload = stored[:32], stored[32:]
        if hashlib.sha256(payload).digest() != checksum:
            return None
        return compiler.CompileResult._rebuild(target_context, *pickle.loads(payload))

    def save_overload(self, sig: Any, cres: Any) -> None:
        if cres.library.has_dynamic_globals or cres.lifted:
            return  # it holds addresses that mean nothing to another process
        payload = serialize.dumps(cres._reduce())
        file = self._file(sig, cres.codegen)
        draft = file.with_name(f"{uuid.uuid4().hex}.tmp")
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(hashlib.sha256(payload).digest() + payload)
            draft.replace(file)
        except OSError:  # an unwritable cache only costs time
            with suppress(OSError):
                draft.unlink()
