"""The code that a study's jobs will run, and the digests by which their keys name it."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from bayesbench.usercode.reference import Reference, locate
from bayesbench.usercode.snapshot import Snapshot, take_snapshot

WORKER = Reference("bayesbench.jobs.worker", "Worker")
RELEASED = Path(__file__).with_name("released.json")


def digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:32]


class StudyCode:
    """Takes one snapshot of each file or module, however many entries name it."""

    def __init__(self) -> None:
        self.snapshots: dict[str, Snapshot] = {}
        self._names: dict[str, str] = {}
        self._released = json.loads(RELEASED.read_text())
        self._worker = take_snapshot(WORKER)
        self.worker_digest = self._as_released(WORKER, self._worker.identity["code"])

    def find(self, target: str, folder: Path) -> Reference:
        reference = locate(target, folder)
        home = reference.target if reference.is_ours else reference.module
        if home not in self._names:
            snapshot = take_snapshot(reference)
            name = self._names[home] = digest([home, snapshot.identity])
            self.snapshots[name] = replace(snapshot, own=snapshot.own | self._worker.own)
        return reference._replace(snapshot=self._names[home])

    def identity(self, reference: Reference) -> dict[str, str]:
        identity = self.snapshots[reference.snapshot].identity
        if reference.is_ours:
            return {"code": self._as_released(reference, identity["code"])}
        return identity

    def _as_released(self, reference: Reference, current: str) -> str:
        """Code that `make certify` found to score as a release did keeps that release's digest.

        Jobs stored by the release then keep their keys. Any later edit gives a new digest.
        """
        known = self._released.get(reference.target, {})
        return known["released"] if known.get("same_scores") == current else current
