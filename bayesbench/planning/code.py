"""The code that a study's jobs will run, and the digests by which their keys name it."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from bayesbench._source import read_source
from bayesbench.jobs.job import About, Task
from bayesbench.usercode.given import Given
from bayesbench.usercode.loading import Module, load
from bayesbench.usercode.reference import OBJECT, Reference, locate
from bayesbench.usercode.snapshot import DOUBT, Snapshot, stamp, take_snapshot

WORKER = Reference("bayesbench.jobs.worker", "Worker")


def digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:32]


class StudyCode:
    """Takes one snapshot of each file or module, however many entries name it."""

    def __init__(self) -> None:
        self.snapshots: dict[str, Snapshot] = {}
        self._names: dict[str, str] = {}
        self._modules: dict[str, Module] = {}
        self._objects: dict[str, Any] = {}  # by the names of their snapshots
        self._run = uuid.uuid4().hex
        self._stamps: dict[Path, str] = {}
        self._worker = take_snapshot(WORKER)
        self.worker_digest = self._worker.identity["code"]

    def find(self, target: str, folder: Path) -> Reference:
        if isinstance(target, Given):
            return self._find_object(target)
        reference = locate(target, folder)
        home = reference.target if reference.is_ours else reference.module
        if home not in self._names:
            snapshot = take_snapshot(reference)
            name = self._names[home] = digest([home, snapshot.identity])
            self.snapshots[name] = replace(snapshot, own=snapshot.own | self._worker.own)
        return reference._replace(snapshot=self._names[home])

    def identity(self, reference: Reference) -> dict[str, str]:
        return self.snapshots[reference.snapshot].identity

    def doubts(self, reference: Reference) -> list[str]:
        """A sentence if no stored job can stand for it."""
        why = self.identity(reference).get(DOUBT)
        return [f"{reference.attribute} runs again each time, since {why}."] if why else []

    @contextmanager
    def loaded(self, reference: Reference) -> Iterator[Any]:
        """Imports it here, once. Whatever else that runs joins its snapshot."""
        if reference.module == OBJECT:  # to unpickle a class here would overwrite the user's own
            yield self._objects[reference.snapshot]
            return
        snapshot = self.snapshots[reference.snapshot]
        if reference.snapshot not in self._modules:
            self._modules[reference.snapshot] = Module(reference, snapshot.sources)
        module = self._modules[reference.snapshot]
        with load(reference, module) as found:
            yield found
        snapshot.found.update({f: s for f, s in module.ran.items() if f not in snapshot.sources})

    def changed_file(self, task: Task, about: About) -> str:
        """A file that a job ran beyond its key, and that is not what it was then."""
        references = task.references() if about.files else {}
        for part in references.keys() & about.files.keys():
            for path, known in about.files[part].items():
                if self._stamp(references[part], path) != known:
                    return path
        return ""

    def _find_object(self, given: Given) -> Reference:
        from bayesbench.usercode.objects import snapshot_of  # imports cloudpickle

        attribute = given.partition(":")[2]
        snapshot = snapshot_of(given.factory, attribute)
        if DOUBT in snapshot.identity:  # so it gets a key that no other run has
            snapshot.identity["code"] = digest([snapshot.identity["code"], self._run, id(given)])
        name = digest([OBJECT, snapshot.identity])
        self.snapshots[name] = replace(snapshot, own=snapshot.own | self._worker.own)
        self._objects[name] = given.factory
        return Reference(OBJECT, attribute, name)

    def _stamp(self, reference: Reference, path: str) -> str:
        """As it is when first asked for, so that one run never mixes two versions."""
        file = Path(os.path.normpath(reference.folder / path))
        if file not in self._stamps:
            source = self.snapshots[reference.snapshot].found.get(file)
            if source is None and file.is_file():
                source = read_source(file)
            self._stamps[file] = "" if source is None else stamp(file, source)
        return self._stamps[file]
