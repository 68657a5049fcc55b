"""Which rows train and which test. This depends on no learner and on no order of work."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from bayesbench.support.seeds import frozen_stream

TRAIN, TEST = 1, 2  # the roles of a row in a dataset's own splits


class Split(NamedTuple):
    """One split of a dataset. `size` is that of the training set, or 0 if the folds decide it."""

    repeat: int
    fold: int = 0
    size: int = 0


@dataclass(frozen=True)
class SplitSettings:
    """A protocol without its repeats and sizes, so that adding some keeps the old splits."""

    kind: str  # a name in _SPLITTERS
    seed: int
    folds: int = 1
    stratified: bool = False
    test_size: int = 0
    listing: str = ""  # the digest of the rows, where a splitter has listed them

    def key(self) -> dict[str, Any]:
        """Return what stored keys hash. A new field may enter only when it is set."""
        key = {"kind": self.kind, "seed": self.seed, "folds": self.folds}
        key |= {"stratified": self.stratified, "test_size": self.test_size}
        return key | ({"listing": self.listing} if self.listing else {})


def assign_folds(settings: SplitSettings, repeat: int, y: np.ndarray) -> np.ndarray:
    """Deal shuffled rows out to the folds in turn, class by class if stratified."""
    order = _shuffled(settings, repeat, y)
    folds = np.empty(len(y), dtype=np.min_scalar_type(settings.folds))
    folds[order] = np.resize(np.arange(settings.folds), len(y))
    return folds


def _shuffled(settings: SplitSettings, repeat: int, y: np.ndarray) -> np.ndarray:
    order = frozen_stream("split", settings.seed, repeat).permutation(len(y))
    if settings.stratified:
        # Classes go by first appearance, so that their names and declared order play no part.
        _, first_rows, classes = np.unique(y, return_index=True, return_inverse=True)
        order = order[np.argsort(first_rows[classes][order], kind="stable")]
    return order


def pack_listing(parts: list[np.ndarray]) -> np.ndarray:
    """Pack each split's training rows, then its test rows, into one array that bounds precede."""
    bounds = np.cumsum([len(parts) + 1, *map(len, parts)])
    return np.concatenate([bounds, *parts], dtype="<i4")


class Splitter:
    """The splits of one dataset. `given` has their rows, where the seed does not decide them."""

    def __init__(self, settings: SplitSettings, y: np.ndarray, given: Any) -> None:
        self.settings, self.y, self._given = settings, y, given

    def training_rows(self, split: Split) -> np.ndarray:
        raise NotImplementedError

    def test_rows(self, split: Split) -> np.ndarray:
        raise NotImplementedError


class _Masked(Splitter):
    """A splitter that trains on every row that it does not test."""

    def training_rows(self, split: Split) -> np.ndarray:
        return np.flatnonzero(~self._is_tested(split))

    def test_rows(self, split: Split) -> np.ndarray:
        return np.flatnonzero(self._is_tested(split))

    def _is_tested(self, split: Split) -> np.ndarray:
        raise NotImplementedError


class _Folds(_Masked):
    def __init__(self, settings: SplitSettings, y: np.ndarray, given: Any) -> None:
        super().__init__(settings, y, given)
        self._recent: dict[int, np.ndarray] = {}

    def _is_tested(self, split: Split) -> np.ndarray:
        if split.repeat not in self._recent:
            if len(self._recent) * len(self.y) > 50_000_000:
                self._recent.clear()
            self._recent[split.repeat] = assign_folds(self.settings, split.repeat, self.y)
        return self._recent[split.repeat] == split.fold


class _Holdout(_Masked):
    """A holdout of shuffled rows at even steps, so a stratum gets its share to within one row."""

    def _is_tested(self, split: Split) -> np.ndarray:
        settings, n_rows = self.settings, len(self.y)
        # A random start gives a row of a rare class the same chance as any other.
        start = frozen_stream("holdout", settings.seed, split.repeat).randint(n_rows)
        n_taken = (np.arange(n_rows + 1) * settings.test_size + start) // n_rows
        is_tested = np.empty(n_rows, dtype=bool)
        is_tested[_shuffled(settings, split.repeat, self.y)] = np.diff(n_taken)
        return is_tested


class _OneOut(_Masked):
    """A splitter whose fold i tests row i or, if `given` has each row's group, group i."""

    def _is_tested(self, split: Split) -> np.ndarray:
        return (np.arange(len(self.y)) if self._given is None else self._given) == split.fold


class _Curve(Splitter):
    """A splitter that gives each repeat its own test set, and nested training sets."""

    def training_rows(self, split: Split) -> np.ndarray:
        return np.sort(self._order(split.repeat)[self.settings.test_size :][: split.size])

    def test_rows(self, split: Split) -> np.ndarray:
        return np.sort(self._order(split.repeat)[: self.settings.test_size])

    def _order(self, repeat: int) -> np.ndarray:
        return frozen_stream("split", self.settings.seed, repeat).permutation(len(self.y))


class _FixedTest(_Curve):
    """A splitter with one test set, and a sample of the other rows for each repeat."""

    def training_rows(self, split: Split) -> np.ndarray:
        pool = self._order(0)[self.settings.test_size :]
        stream = frozen_stream("sample", self.settings.seed, split.repeat)
        return np.sort(stream.permutation(pool)[: split.size])

    def test_rows(self, split: Split) -> np.ndarray:
        return super().test_rows(Split(0))


class _Roles(Splitter):
    """A dataset's own splits, where `given[repeat, fold, row]` is TRAIN, TEST or neither."""

    def training_rows(self, split: Split) -> np.ndarray:
        return np.flatnonzero(self._given[split.repeat, split.fold] == TRAIN)

    def test_rows(self, split: Split) -> np.ndarray:
        return np.flatnonzero(self._given[split.repeat, split.fold] == TEST)


class _Listed(Splitter):
    """The splits that `pack_listing` packed. A row may occur twice, as in a bootstrap sample."""

    def training_rows(self, split: Split) -> np.ndarray:
        return self._part(split, 0)

    def test_rows(self, split: Split) -> np.ndarray:
        return self._part(split, 1)

    def _part(self, split: Split, offset: int) -> np.ndarray:
        part = 2 * (split.repeat * self.settings.folds + split.fold) + offset
        return np.asarray(self._given[self._given[part] : self._given[part + 1]])


_SPLITTERS: dict[str, type[Splitter]] = {
    "folds": _Folds,
    "holdout": _Holdout,
    "one_out": _OneOut,
    "curve": _Curve,
    "fixed_test": _FixedTest,
    "given": _Roles,
    "listed": _Listed,
}


def splitter_for(
    settings: SplitSettings, y: np.ndarray, given: np.ndarray | None = None
) -> Splitter:
    return _SPLITTERS[settings.kind](settings, y, given)
