"""The small descriptions that pass between the parent and its workers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

from bayesbench.metrics.pooling import Pooling
from bayesbench.preprocess.preparation import Preparation
from bayesbench.protocols.splits import Split, SplitSettings
from bayesbench.usercode.reference import Reference

LIBRARIES = ("numpy", "scipy", "numba", "pandas")  # in no key: an upgrade would rerun all
LABELS, PROBABILITIES = "labels", "probabilities"  # the extras that keep a job's predictions
KEPT = frozenset({LABELS, PROBABILITIES})
POOLED = "pooled "  # starts the name of an extra that is scored later, on a whole repeat
CHOICE = "tuned to"  # among a job's scores: the position of the candidate that was chosen


class Scoring(NamedTuple):
    """What a job must know to take one metric on one dataset."""

    name: str
    function: Reference | None = None  # if it is a user's
    takes: str = "labels"
    positive: int | None = None  # the position of the positive class, if it depends on that
    ranks_rows: bool = False  # so that a decision_function serves in place of probabilities
    is_distorted_by_absent_class: bool = False
    takes_positions: bool = False  # it uses the classes as indices


class Tuning(NamedTuple):
    candidates: list[dict[str, Any]]
    folds: int
    scoring: Scoring
    lower_is_better: bool
    pooling: Pooling
    is_pooled: bool  # over the rows of all inner folds, whatever their classes


@dataclass(frozen=True, eq=False)
class Task:
    """What the jobs of one learner on one dataset share."""

    data: str  # the dataset's fingerprint
    settings: SplitSettings
    preparation: Preparation
    learner: Reference
    params: dict[str, Any]
    input: str | None
    key: str = ""  # a digest of all that affects their results
    # What to store besides the cheap metrics. A user's metric has its function beside its name.
    extras: dict[str, Reference | None] = field(default_factory=dict)
    scorings: dict[str, Scoring] = field(default_factory=dict)  # of the extras that are metrics
    tuning: Tuning | None = None
    discretizer: Reference | None = None  # if the preparation's method is a user's

    def references(self) -> dict[str, Reference]:
        """All the code that it names, by the part that each plays."""
        parts = {"learner": self.learner, "discretizer": self.discretizer} | self.extras
        return {part: reference for part, reference in parts.items() if reference}


class Job(NamedTuple):
    task: Task
    split: Split


class About(NamedTuple):
    """How a job ran. Release 0.1.0 recorded none of this."""

    versions: Mapping[str, str] = {}  # of the LIBRARIES
    # The stamp of each user's file that ran although no import statement led to it: by the part
    # that its code plays, then by its path from that code's folder.
    files: Mapping[str, Mapping[str, str]] = {}
    warnings: Sequence[str] = ()


class Outcome(NamedTuple):
    n_test: int
    scores: dict[str, float | None]  # None where the learner or the fold cannot have the metric
    labels: bytes | None  # the predicted classes, compressed
    about: About = About()
    errors: Mapping[str, tuple[str, str]] = {}  # the reason and traceback of each failed metric
    probabilities: bytes | None = None  # if they are to be kept; empty if the learner has none


@cache
def library_versions() -> dict[str, str]:
    return {name: metadata.version(name) for name in LIBRARIES}


def listing_file(folder: Path, settings: SplitSettings) -> Path | None:
    """Where a worker finds the rows of splits that were listed in planning."""
    return folder / "splits" / f"{settings.listing}.npy" if settings.listing else None
