"""A worker's access to the code that its jobs name."""

import os
import pickle
from base64 import b64decode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, update_wrapper
from pathlib import Path
from typing import Any

from bayesbench.usercode.loading import Module
from bayesbench.usercode.reference import Reference
from bayesbench.usercode.scope import watch_executions
from bayesbench.usercode.snapshot import Snapshot, snapshot_file, stamp


class WorkerCode:
    """Runs each file once, from the snapshot that the parent left in `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._modules: dict[str, Module] = {}
        self._keyed: dict[str, set[tuple[str, bytes]]] = {}  # a cluster has other paths
        self._pickles: dict[str, bytes] = {}
        self._stamp = cache(stamp)

    @contextmanager
    def using(self, reference: Reference) -> Iterator[Any]:
        module = self._module(reference)
        with module.scope:
            # Afresh each time, so that no job sees what another did to a notebook's globals.
            pickled = self._pickles[reference.snapshot]
            yield pickle.loads(pickled) if pickled else module.find(reference.attribute)

    def function(self, reference: Reference) -> Callable[..., Any]:
        """One that may be called from anywhere, since it brings its own imports."""

        def call(*arguments: Any, **keywords: Any) -> Any:
            with self.using(reference) as function:
                return function(*arguments, **keywords)

        with self.using(reference) as function:
            return update_wrapper(call, function)

    def unkeyed_files(self, reference: Reference) -> dict[str, str]:
        """The stamp of each file that it has run, but that its key does not cover."""
        ran = self._module(reference).ran.items()
        return {
            Path(os.path.relpath(file, reference.folder)).as_posix(): self._stamp(file, source)
            for file, source in ran
            if (file.name, source) not in self._keyed[reference.snapshot]
        }

    def _module(self, reference: Reference) -> Module:
        if reference.snapshot not in self._modules:
            snapshot = Snapshot.read(snapshot_file(self._folder, reference.snapshot))
            if part := snapshot.mismatch():
                raise RuntimeError(f"{part} has changed since the run began. Run again")
            if snapshot.sources:
                watch_executions()
            self._pickles[reference.snapshot] = b64decode(snapshot.pickled)
            self._keyed[reference.snapshot] = {(f.name, s) for f, s in snapshot.sources.items()}
            self._modules[reference.snapshot] = Module(reference, snapshot.sources | snapshot.found)
        return self._modules[reference.snapshot]
