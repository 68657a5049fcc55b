"""A worker's access to the code that its jobs name."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bayesbench.usercode.loading import Module
from bayesbench.usercode.reference import Reference
from bayesbench.usercode.snapshot import Snapshot, snapshot_file


class WorkerCode:
    """Runs each file once, from the snapshot that the parent left in `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._modules: dict[str, Module] = {}

    @contextmanager
    def using(self, reference: Reference) -> Iterator[Any]:
        module = self._module(reference)
        with module.scope:
            yield module.find(reference.attribute)

    def function(self, reference: Reference) -> Callable[..., Any]:
        """One that may be called from anywhere, since it brings its own imports."""

        def call(*arguments: Any, **keywords: Any) -> Any:
            with self.using(reference) as function:
                return function(*arguments, **keywords)

        with self.using(reference) as function:
            call.__wrapped__ = function  # type: ignore[attr-defined]
        return call

    def _module(self, reference: Reference) -> Module:
        if reference.snapshot not in self._modules:
            snapshot = Snapshot.read(snapshot_file(self._folder, reference.snapshot))
            if part := snapshot.mismatch():
                raise RuntimeError(f"{part} has changed since the run began. Run again")
            self._modules[reference.snapshot] = Module(reference, snapshot.sources)
        return self._modules[reference.snapshot]
