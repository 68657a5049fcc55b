"""A worker's access to the code that its jobs name."""

import os
import random
from base64 import b64decode
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache, partial, update_wrapper
from pathlib import Path
from typing import Any

import numpy as np

from bayesbench.usercode.inputs import UNSEEN, unseen_reader
from bayesbench.usercode.loading import Module
from bayesbench.usercode.reads import Reads
from bayesbench.usercode.reference import Reference
from bayesbench.usercode.scope import watch_executions
from bayesbench.usercode.snapshot import Snapshot, snapshot_file, stamp


class WorkerCode:
    """The user's code, run from the snapshots that the parent left in `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._environment = folder, dict(os.environ)
        self._loaded: dict[str, tuple[Snapshot, Module, Reads]] = {}
        self._stamp = cache(stamp)

    @contextmanager
    def using(self, reference: Reference) -> Iterator[Any]:
        """Yield the class or the function. Each call of outside code starts from fresh state."""
        _, module, reads = self._load(reference)
        with module.scope, nullcontext() if reference.is_ours else reads.watching():
            found = _find(module, reference)
            yield found if reference.is_ours else _afresh(found, reference, module, reads)

    def function(self, reference: Reference) -> Callable[..., Any]:
        """Return a wrapper that may be called from anywhere, since it brings its own imports."""

        def call(*arguments: Any, **keywords: Any) -> Any:
            with self.using(reference) as function:
                return function(*arguments, **keywords)

        with self.using(reference) as function:
            return update_wrapper(call, function)

    def unkeyed_files(self, reference: Reference) -> dict[str, str]:
        """Return a stamp for each file that the code has run or read and its key does not cover."""
        snapshot, module, reads = self._load(reference)
        stamps = reads.stamps(snapshot.run)
        keyed = {(f.name, s) for f, s in snapshot.sources.items()}  # a cluster has other paths
        for file, source in module.ran.items():
            if (file.name, source) not in keyed:
                name = Path(os.path.relpath(file, snapshot.folder(reference))).as_posix()
                stamps[name] = self._stamp(file, source)
            if reader := unseen_reader(source):
                stamps[f"{UNSEEN}{file.name} uses `{reader}`"] = snapshot.run
        return stamps

    def _load(self, reference: Reference) -> tuple[Snapshot, Module, Reads]:
        if reference.snapshot not in self._loaded:
            snapshot = Snapshot.read(snapshot_file(self._folder, reference.snapshot))
            if part := snapshot.mismatch():
                raise RuntimeError(f"{part} has changed since the run began. Run again")
            if snapshot.sources:
                watch_executions()
            module = Module(reference, snapshot.sources | snapshot.found, snapshot.pickled)
            module.keep_apart()  # kept predictions are scored in the user's own process
            reads = Reads(snapshot.folder(reference), self._folder, self._environment)
            reads.texts |= {text.decode(errors="replace") for text in snapshot.sources.values()}
            reads.texts.add(b64decode(snapshot.pickled).decode(errors="replace"))
            self._loaded[reference.snapshot] = snapshot, module, reads
        return self._loaded[reference.snapshot]


def _afresh(found: Any, reference: Reference, module: Module, reads: Reads) -> Callable[..., Any]:
    """Return a stand-in for `found`, none of whose calls sees what an earlier one left behind."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        reads.texts |= {str(v) for v in keywords.values() if isinstance(v, str | list | dict)}
        module.refresh()
        return _find(module, reference)(*arguments, **keywords)

    if not isinstance(found, partial):
        return update_wrapper(call, found, updated=())

    # Callers look inside a partial, so it stays one. The fresh copy brings what it has bound.
    def call_unbound(*arguments: Any, **keywords: Any) -> Any:
        bound = found.keywords
        own = {k: v for k, v in keywords.items() if k not in bound or bound[k] is not v}
        return call(*arguments[len(found.args) :], **own)

    inner = update_wrapper(call_unbound, found.func, updated=())
    return partial(inner, *found.args, **found.keywords)


def _find(module: Module, reference: Reference) -> Any:
    """Load the referenced object, undoing any draws or seeds of an import, which few fits have."""
    if module.is_imported:
        return module.find(reference.attribute)
    numpys, pythons = np.random.get_state(), random.getstate()
    found = module.find(reference.attribute)
    np.random.set_state(numpys)
    random.setstate(pythons)
    return found
