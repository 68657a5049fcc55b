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

from bayesbench.support.source import read_source
from bayesbench.usercode import inputs
from bayesbench.usercode.given import ObjectTarget
from bayesbench.usercode.in_memory import check_as_on_disk
from bayesbench.usercode.loading import Module, load
from bayesbench.usercode.objects import snapshot_of
from bayesbench.usercode.reference import OBJECT, Reference, locate
from bayesbench.usercode.snapshot import DOUBT, Snapshot, stamp, take_snapshot
from bayesbench.workers.job import Provenance, Task

WORKER = Reference("bayesbench.workers.worker", "Worker")


def digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:32]


class StudyCode:
    """Takes one snapshot of each file or module, however many entries name it."""

    def __init__(self) -> None:
        self.snapshots: dict[str, Snapshot] = {}
        self._names: dict[str, str] = {}
        self._modules: dict[str, Module] = {}
        self._run = uuid.uuid4().hex
        self._environment = dict(os.environ)
        self._stamps: dict[tuple[str, str, bool], str] = {}
        self._worker = take_snapshot(WORKER)
        self.worker_digest = self._worker.identity["code"]

    def find(self, target: str, folder: Path) -> Reference:
        if isinstance(target, ObjectTarget):
            return self._find_object(target)
        reference = locate(target, folder)
        home = reference.target if reference.is_ours else reference.module
        if home not in self._names:
            snapshot = take_snapshot(reference)
            if not reference.file:
                check_as_on_disk([reference.module], snapshot.sources)
            name = self._names[home] = digest([home, snapshot.identity])
            self._keep(name, snapshot)
        return reference._replace(snapshot=self._names[home])

    def identity(self, reference: Reference) -> dict[str, str]:
        return self.snapshots[reference.snapshot].identity

    def doubts(self, reference: Reference) -> list[str]:
        """Return a sentence if no stored job can stand for this code."""
        why = self.identity(reference).get(DOUBT)
        return [f"{reference.attribute} runs again each time, since {why}."] if why else []

    @contextmanager
    def loaded(self, reference: Reference) -> Iterator[Any]:
        """Import the code here, once. Whatever else that runs joins its snapshot."""
        snapshot = self.snapshots[reference.snapshot]
        if reference.snapshot not in self._modules:
            self._modules[reference.snapshot] = Module(
                reference, snapshot.sources, snapshot.pickled
            )
            self._modules[reference.snapshot].keep_apart()
        module = self._modules[reference.snapshot]
        with load(reference, module) as found:
            yield found
        snapshot.found.update({f: s for f, s in module.ran.items() if f not in snapshot.sources})

    def changed_file(self, task: Task, about: Provenance) -> str:
        """Return a changed input that the job's key lacks, worded to go before "changed"."""
        references = task.references() if about.files else {}
        for part in references.keys() & about.files.keys():
            for path, known in about.files[part].items():
                if path.startswith(inputs.UNSEEN):
                    if known != self._run:
                        return f"{path[1:]}, which is not tracked, and so an input may have"
                elif self._stamp(references[part], path, known.startswith(inputs.CONTENT)) != known:
                    return path.removeprefix("./")
        return ""

    def _find_object(self, given: ObjectTarget) -> Reference:
        attribute = given.partition(":")[2]
        snapshot = snapshot_of(given.factory, attribute)
        if DOUBT in snapshot.identity:  # so it gets a key that no other run has
            snapshot.identity["code"] = digest([snapshot.identity["code"], self._run, id(given)])
        name = digest([OBJECT, snapshot.identity])
        self._keep(name, snapshot)
        return Reference(OBJECT, attribute, name)

    def _keep(self, name: str, snapshot: Snapshot) -> None:
        self.snapshots[name] = replace(snapshot, own=snapshot.own | self._worker.own, run=self._run)

    def _stamp(self, reference: Reference, name: str, is_data: bool) -> str:
        """Return an input's stamp as it was when first asked for, so a run has one version."""
        if name.startswith(inputs.VARIABLE) and is_data:
            return inputs.stamp_of_variable(name[1:], self._environment)
        if (key := (reference.snapshot, name, is_data)) not in self._stamps:
            snapshot = self.snapshots[reference.snapshot]
            file = inputs.path_of(name, snapshot.folder(reference))
            if is_data:
                self._stamps[key] = inputs.stamp_of_path(file, is_listed=name.endswith("/"))
            elif file in snapshot.found or file.is_file():
                self._stamps[key] = stamp(file, snapshot.found.get(file) or read_source(file))
            else:
                self._stamps[key] = ""
        return self._stamps[key]
