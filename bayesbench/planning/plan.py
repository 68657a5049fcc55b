"""A study as keyed tasks."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bayesbench.config.learners import ConfiguredLearner
from bayesbench.config.metrics import MetricEntry
from bayesbench.config.ranges import Space
from bayesbench.config.study import Config
from bayesbench.data.dataset import Dataset
from bayesbench.data.load import Request
from bayesbench.planning.code import StudyCode
from bayesbench.planning.metrics import PlannedMetric
from bayesbench.planning.reuse import Reused
from bayesbench.protocols.base import Protocol
from bayesbench.protocols.resampling import Resampling
from bayesbench.workers.job import Task


@dataclass(frozen=True, eq=False)
class PlannedDataset:
    """A loaded dataset, and how the protocol splits it."""

    request: Request
    dataset: Dataset
    resampling: Resampling
    has_missing: bool
    # Where steps dropped or added rows: each row's position in the loaded dataset, or beyond it.
    row_numbers: np.ndarray | None = None
    metrics: dict[str, PlannedMetric] = field(default_factory=dict)  # by their names


@dataclass(frozen=True, eq=False)
class PlannedResult:
    """The work of one learner on one dataset, and the key of its result."""

    planned: PlannedDataset
    learner: ConfiguredLearner
    task: Task
    key: str  # another study's result under the same key may stand for it

    @property
    def names(self) -> tuple[str, str]:
        return self.planned.dataset.name, self.learner.name


@dataclass(frozen=True)
class Search:
    """The combinations of parameters that a tuned learner tries."""

    space: Space
    trials: list[dict[str, Any]]
    is_random: bool  # the trials are a sample of the space, and not all of it
    starts_at_defaults: bool


@dataclass(eq=False)
class Plan:
    """One study, or one of its variants."""

    variant: str  # empty for the study itself
    config: Config
    protocol: Protocol
    learners: list[ConfiguredLearner]
    code: StudyCode
    datasets: list[PlannedDataset] = field(default_factory=list)
    results: list[PlannedResult] = field(default_factory=list)
    # By metric, its name in the store, to which a dataset may add: see PlannedDataset.metrics.
    stored_as: dict[str, str] = field(default_factory=dict)
    tuned_on: dict[str, MetricEntry] = field(default_factory=dict)  # by learner
    searches: dict[str, Search] = field(default_factory=dict)  # by learner
    identities: dict[str, dict[str, str]] = field(default_factory=dict)  # of each learner's code
    unavailable: dict[str, str] = field(default_factory=dict)  # dataset name: why
    reused: dict[PlannedResult, Reused] = field(default_factory=dict)
    notes: dict[str, None] = field(default_factory=dict)  # to be said before the run
    is_further: bool = False  # its jobs run with the study's, but it gets no results folder
    is_partial: bool = False  # a flag leaves some of the study out
