"""The small descriptions that pass between the parent and its workers."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from bayesbench.config.preprocess import Preparation
from bayesbench.protocols.splits import Split, SplitSettings
from bayesbench.usercode.reference import Reference

LABELS = "labels"  # the extra that bias and variance need
CHOICE = "tuned to"  # among a job's scores: the position of the candidate that was chosen


class Tuning(NamedTuple):
    candidates: list[dict[str, Any]]
    folds: int
    metric: str


@dataclass(frozen=True, eq=False)
class Task:
    """What the jobs of one learner on one dataset share."""

    key: str  # a digest of all that affects their results
    data: str  # the dataset's fingerprint
    settings: SplitSettings
    preparation: Preparation
    learner: Reference
    params: dict[str, Any]
    input: str | None
    # What to store besides the cheap metrics. A user's metric has its function beside its name.
    extras: dict[str, Reference | None]
    tuning: Tuning | None = None


class Job(NamedTuple):
    task: Task
    split: Split


class Outcome(NamedTuple):
    n_test: int
    scores: dict[str, float | None]  # None where the learner or the fold cannot have the metric
    labels: bytes | None  # the predicted classes, compressed
