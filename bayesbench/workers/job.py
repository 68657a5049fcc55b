"""The jobs that a worker is sent, and the outcomes that it sends back."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bayesbench.metrics.table import Pooling
from bayesbench.preprocess.preparation import Preparation
from bayesbench.protocols.splits import Split, SplitSettings
from bayesbench.usercode.reference import Reference

LIBRARIES = ("numpy", "scipy", "numba", "pandas")  # in no key: an upgrade would rerun all
LABELS, PROBABILITIES = "labels", "probabilities"  # the extras that keep a job's predictions
KEPT = frozenset({LABELS, PROBABILITIES})
POOLED = "pooled "  # starts the name of an extra that is scored later, on a whole repeat
CHOICE = "tuned to"  # among a job's scores: the position of the candidate that was chosen
DEFAULT = "(default)"  # in a candidate: the parameter is left as the learner has it
# A last byte after the doubles, where they are no probabilities.
_DECISION, _FAULT = b"d", b"!"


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

    def params(self, position: int) -> dict[str, Any]:
        """Return the parameters that a candidate sets."""
        return {key: value for key, value in self.candidates[position].items() if value != DEFAULT}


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
        """Return all the code that it names, by the part that each plays."""
        parts = {"learner": self.learner, "discretizer": self.discretizer} | self.extras
        parts |= self.preparation.references()
        return {part: reference for part, reference in parts.items() if reference}


class Job(NamedTuple):
    task: Task
    split: Split


def with_later(batch: Sequence[Job]) -> Iterator[tuple[Job, Sequence[Job]]]:
    """Yield each job of a batch, with those that follow it on the same split."""
    for _, group in groupby(batch, lambda job: job.split):
        jobs = list(group)
        yield from ((job, jobs[place + 1 :]) for place, job in enumerate(jobs))


class Provenance(NamedTuple):
    """How a job ran."""

    versions: Mapping[str, str] = {}  # of the LIBRARIES
    # The stamp of each user's file that ran although no import statement led to it: by the part
    # that its code plays, then by its path from that code's folder.
    files: Mapping[str, Mapping[str, str]] = {}
    warnings: Sequence[str] = ()


class Outcome(NamedTuple):
    n_test: int
    scores: dict[str, float | None]  # None where the learner or the fold cannot have the metric
    labels: bytes | None  # the predicted classes, compressed
    about: Provenance = Provenance()
    errors: Mapping[str, tuple[str, str]] = {}  # the reason and traceback of each failed metric
    probabilities: bytes | None = None  # if they are to be kept; empty if the learner has none


@cache
def library_versions() -> dict[str, str]:
    return {name: metadata.version(name) for name in LIBRARIES}


def listing_file(folder: Path, settings: SplitSettings) -> Path | None:
    """Return where a worker finds the rows of splits that were listed in planning."""
    return folder / "splits" / f"{settings.listing}.npy" if settings.listing else None


class Answer(NamedTuple):
    """What a learner says of some test rows. Classes are positions in their declared order."""

    predicted: np.ndarray
    proba: np.ndarray | None = None
    decision: np.ndarray | None = None  # in place of `proba`: it ranks the rows, but no more
    fault: str = ""  # why the probabilities that it gave are left out


def joined(answers: Sequence[Answer]) -> Answer:
    """Return one answer for the rows of all. It has only what each of them has."""

    def stacked(parts: list[np.ndarray | None]) -> np.ndarray | None:
        known = [part for part in parts if part is not None]
        return np.concatenate(known) if len(known) == len(parts) else None

    return Answer(
        np.concatenate([each.predicted for each in answers], dtype=np.int32),
        stacked([each.proba for each in answers]),
        stacked([each.decision for each in answers]),
        next((each.fault for each in answers if each.fault), ""),
    )


def label_type(n_classes: int) -> np.dtype:
    return np.min_scalar_type(n_classes).newbyteorder("<")


def pack_labels(predicted: np.ndarray, n_classes: int) -> bytes:
    return zlib.compress(predicted.astype(label_type(n_classes)).tobytes(), 1)


def unpack_labels(packed: bytes, n_classes: int) -> np.ndarray:
    return np.frombuffer(zlib.decompress(packed), label_type(n_classes))


def pack_probabilities(answer: Answer) -> bytes:
    """Return whole doubles, so that a later metric gets the bits that the job had, or else b""."""
    if answer.decision is not None:
        return answer.decision.astype("<f8", copy=False).tobytes() + _DECISION
    if answer.proba is None:
        return _FAULT if answer.fault else b""
    return answer.proba.astype("<f8", copy=False).tobytes()


def unpack_answer(labels: bytes, packed: bytes | None, n_classes: int) -> Answer:
    predicted = unpack_labels(labels, n_classes)
    if not packed:
        return Answer(predicted)
    if packed == _FAULT:
        return Answer(predicted, fault="predict_proba gave values that are no probabilities")
    doubles = np.frombuffer(packed, "<f8", len(packed) // 8).reshape(-1, n_classes)
    return Answer(predicted, decision=doubles) if len(packed) % 8 else Answer(predicted, doubles)
