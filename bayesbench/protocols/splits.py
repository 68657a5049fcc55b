"""Which rows train and which test. This depends on no learner and on no order of work."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from bayesbench._random import frozen_stream
from bayesbench.data.dataset import TEST, TRAIN


class Slot(NamedTuple):
    """One split of a scheme. `size` is that of the training set, or 0 if the folds decide it."""

    repeat: int
    fold: int = 0
    size: int = 0


@dataclass(frozen=True)
class Scheme:
    """A protocol without its repeats and sizes, so that adding some keeps the old splits."""

    kind: Literal["folds", "fixed_test", "curve", "given"]
    seed: int
    folds: int = 1
    stratified: bool = False
    test_size: int = 0


def assign_folds(scheme: Scheme, repeat: int, y: np.ndarray) -> np.ndarray:
    """Each row's fold: shuffled rows are dealt out in turn, class by class if stratified."""
    order = frozen_stream("split", scheme.seed, repeat).permutation(len(y))
    if scheme.stratified:
        # Classes go by first appearance, so that their names and declared order play no part.
        _, first_rows, classes = np.unique(y, return_index=True, return_inverse=True)
        order = order[np.argsort(first_rows[classes][order], kind="stable")]
    folds = np.empty(len(y), dtype=np.min_scalar_type(scheme.folds))
    folds[order] = np.resize(np.arange(scheme.folds), len(y))
    return folds


class Splitter:
    """The splits of one dataset. It remembers the folds of recent repeats."""

    def __init__(self, scheme: Scheme, y: np.ndarray, given: np.ndarray | None = None) -> None:
        self.scheme, self.y = scheme, y
        self._given = given if scheme.kind == "given" else None
        self._folds: dict[int, np.ndarray] = {}

    def test_rows(self, slot: Slot) -> np.ndarray:
        if self._given is not None:
            return np.flatnonzero(self._given[slot.repeat, slot.fold] == TEST)
        if self.scheme.kind == "folds":
            return np.flatnonzero(self._folds_of(slot.repeat) == slot.fold)
        return np.sort(self._order(slot.repeat)[: self.scheme.test_size])

    def training_rows(self, slot: Slot) -> np.ndarray:
        if self._given is not None:
            return np.flatnonzero(self._given[slot.repeat, slot.fold] == TRAIN)
        if self.scheme.kind == "folds":
            return np.flatnonzero(self._folds_of(slot.repeat) != slot.fold)
        pool = self._order(slot.repeat)[self.scheme.test_size :]
        if self.scheme.kind == "fixed_test":
            pool = frozen_stream("sample", self.scheme.seed, slot.repeat).permutation(pool)
        return np.sort(pool[: slot.size])

    def _order(self, repeat: int) -> np.ndarray:
        repeat = 0 if self.scheme.kind == "fixed_test" else repeat
        return frozen_stream("split", self.scheme.seed, repeat).permutation(len(self.y))

    def _folds_of(self, repeat: int) -> np.ndarray:
        if repeat not in self._folds:
            if len(self._folds) * len(self.y) > 50_000_000:
                self._folds.clear()
            self._folds[repeat] = assign_folds(self.scheme, repeat, self.y)
        return self._folds[repeat]
