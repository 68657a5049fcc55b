"""Which rows train and which test. This depends on no learner and on no order of work."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from bayesbench._random import frozen_stream
from bayesbench.data.dataset import TEST, TRAIN


class Split(NamedTuple):
    """One split of a dataset. `size` is that of the training set, or 0 if the folds decide it."""

    repeat: int
    fold: int = 0
    size: int = 0


@dataclass(frozen=True)
class SplitSettings:
    """A protocol without its repeats and sizes, so that adding some keeps the old splits."""

    kind: Literal["folds", "fixed_test", "curve", "given"]
    seed: int
    folds: int = 1
    stratified: bool = False
    test_size: int = 0


def assign_folds(settings: SplitSettings, repeat: int, y: np.ndarray) -> np.ndarray:
    """Each row's fold: shuffled rows are dealt out in turn, class by class if stratified."""
    order = frozen_stream("split", settings.seed, repeat).permutation(len(y))
    if settings.stratified:
        # Classes go by first appearance, so that their names and declared order play no part.
        _, first_rows, classes = np.unique(y, return_index=True, return_inverse=True)
        order = order[np.argsort(first_rows[classes][order], kind="stable")]
    folds = np.empty(len(y), dtype=np.min_scalar_type(settings.folds))
    folds[order] = np.resize(np.arange(settings.folds), len(y))
    return folds


class Splitter:
    """The splits of one dataset. It remembers the folds of recent repeats."""

    def __init__(
        self, settings: SplitSettings, y: np.ndarray, given: np.ndarray | None = None
    ) -> None:
        self.settings, self.y = settings, y
        self._given = given if settings.kind == "given" else None
        self._folds: dict[int, np.ndarray] = {}

    def test_rows(self, split: Split) -> np.ndarray:
        if self._given is not None:
            return np.flatnonzero(self._given[split.repeat, split.fold] == TEST)
        if self.settings.kind == "folds":
            return np.flatnonzero(self._folds_of(split.repeat) == split.fold)
        return np.sort(self._order(split.repeat)[: self.settings.test_size])

    def training_rows(self, split: Split) -> np.ndarray:
        if self._given is not None:
            return np.flatnonzero(self._given[split.repeat, split.fold] == TRAIN)
        if self.settings.kind == "folds":
            return np.flatnonzero(self._folds_of(split.repeat) != split.fold)
        pool = self._order(split.repeat)[self.settings.test_size :]
        if self.settings.kind == "fixed_test":
            pool = frozen_stream("sample", self.settings.seed, split.repeat).permutation(pool)
        return np.sort(pool[: split.size])

    def _order(self, repeat: int) -> np.ndarray:
        repeat = 0 if self.settings.kind == "fixed_test" else repeat
        return frozen_stream("split", self.settings.seed, repeat).permutation(len(self.y))

    def _folds_of(self, repeat: int) -> np.ndarray:
        if repeat not in self._folds:
            if len(self._folds) * len(self.y) > 50_000_000:
                self._folds.clear()
            self._folds[repeat] = assign_folds(self.settings, repeat, self.y)
        return self._folds[repeat]
