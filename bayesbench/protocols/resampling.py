"""Applies a protocol to a dataset of a given size."""

from dataclasses import dataclass

import numpy as np

from bayesbench.config.protocol import BiasVariance, LearningCurve, Protocol
from bayesbench.data.dataset import TEST, TRAIN, Dataset
from bayesbench.errors import BayesbenchError
from bayesbench.protocols.splits import Split, SplitSettings


@dataclass(frozen=True)
class Resampling:
    settings: SplitSettings
    splits: list[Split]
    n_rows: int
    notes: tuple[str, ...] = ()
    given_ratio: float = 0.0

    def sizes(self, split: Split) -> tuple[int, int]:
        """About how many rows train, and how many test."""
        n_test = self.settings.test_size or self.n_rows // self.settings.folds
        return split.size or self.n_rows - n_test, n_test

    @property
    def mean_sizes(self) -> tuple[float, float]:
        """The training and test rows of a split; of the largest size, for a learning curve."""
        n_test = self.settings.test_size or self.n_rows / self.settings.folds
        return round(n_test / self.test_train_ratio, 3), round(n_test, 3)

    @property
    def test_train_ratio(self) -> float:
        """What the corrected t-test needs; of the largest size, for a learning curve."""
        if self.given_ratio:
            return self.given_ratio
        if self.settings.test_size:
            return self.settings.test_size / self.splits[-1].size
        return 1 / (self.settings.folds - 1)


def resample(protocol: Protocol, seed: int, dataset: Dataset) -> Resampling:
    n_rows, repeats = len(dataset), range(protocol.repeats)

    def too_small(need: str) -> BayesbenchError:
        return BayesbenchError(
            f"{dataset.name} has {n_rows:,} rows, too few for {need}. "
            "Lower that, or leave the dataset out."
        )

    if dataset._splits is not None:
        if protocol.kind != "cross_validation":
            raise BayesbenchError(
                f"{dataset.name} is an OpenML task, whose own splits do not suit {protocol.kind}. "
                "Name its data as {openml: ID}."
            )
        return _given_design(dataset._splits, seed)

    if isinstance(protocol, LearningCurve):
        n_test = protocol.test_size or max(1, n_rows // 3)
        sizes = [size for size in protocol.sizes if size + n_test <= n_rows]
        if not sizes:
            raise too_small(f"{protocol.sizes[0]:,} training and {n_test:,} test rows")
        notes = []
        if sizes != protocol.sizes:
            notes.append(
                f"there are too few rows for sizes above {sizes[-1]:,}; those are left out."
            )
        splits = [Split(repeat, 0, size) for size in sizes for repeat in repeats]
        return Resampling(
            SplitSettings("curve", seed, test_size=n_test), splits, n_rows, tuple(notes)
        )

    if isinstance(protocol, BiasVariance) and (size := protocol.train_size):
        n_test = protocol.test_size or max(1, min(n_rows // 3, (n_rows - size) // 2))
        if size + n_test >= n_rows:  # else every sample would be the same, and the variance 0
            raise too_small(f"different samples of {size:,} rows beside {n_test:,} test rows")
        splits = [Split(repeat, 0, size) for repeat in repeats]
        return Resampling(SplitSettings("fixed_test", seed, test_size=n_test), splits, n_rows)

    folds = protocol.folds or 2
    if folds > n_rows:
        raise too_small(f"{folds:,} folds")
    splits = [Split(repeat, fold) for repeat in repeats for fold in range(folds)]
    settings = SplitSettings("folds", seed, folds, protocol.stratified)
    return Resampling(settings, splits, n_rows, _rare_classes(dataset, folds))


def _given_design(roles: np.ndarray, seed: int) -> Resampling:
    repeats, folds, n_rows = roles.shape
    splits = [Split(repeat, fold) for repeat in range(repeats) for fold in range(folds)]
    n_test, n_train = (np.count_nonzero(roles == role) for role in (TEST, TRAIN))
    note = f"the task's own {repeats} × {folds} splits are used, not the study's protocol."
    settings = SplitSettings("given", seed, folds, test_size=int(n_test // len(splits)))
    return Resampling(settings, splits, n_rows, (note,), float(n_test / n_train))


def _rare_classes(dataset: Dataset, folds: int) -> tuple[str, ...]:
    counts = zip(dataset.classes, np.bincount(dataset._y), strict=False)
    rare = [f"'{label}' ({count})" for label, count in counts if 0 < count < folds]
    if not rare:
        return ()
    listed = ", ".join(rare[:5]) + (f" and {len(rare) - 5} more" if len(rare) > 5 else "")
    return (f"some folds lack a class that has fewer rows than the {folds} folds: {listed}.",)
