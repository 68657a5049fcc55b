"""The accuracies of NB and AODE, without the cost of a job for each.

The planted tables ask for millions of jobs, and on small data a job is nearly all overhead. Here
the product splits and prepares the rows, and one kernel scores both learners with both estimates.
`QuickTrials.check` holds the result to that of real jobs.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numba
import numpy as np
import pandas as pd

from bayesbench.config.preprocess import Preprocess, preparation_of
from bayesbench.counts._rows import first_best
from bayesbench.data.dataset import Dataset
from bayesbench.experiment.runner import Runner
from bayesbench.papers.diagnosis.trials import CELL, Key, Trials
from bayesbench.preprocess.missing import columns_with_missing
from bayesbench.protocols.table import read_protocol
from bayesbench.support.documents import Origin
from bayesbench.workers.fold import Fold, FoldMaker

LEARNERS, SMOOTHINGS, METRIC = ["NB", "AODE"], ["m", "laplace"], "accuracy"


@numba.njit(cache=True, error_model="numpy")
def _joints(
    train: np.ndarray, y: np.ndarray, test: np.ndarray, n_values: np.ndarray, n_classes: int
) -> np.ndarray:
    """By smoothing, learner, test row and class."""
    # Each attribute has a slot for a missing value, and then one for each value.
    gap = (np.cumsum(n_values + 1) - n_values - 1).astype(np.uint32)
    n_slots, n_rows, attributes = (n_values + 1).sum(), len(y), range(len(n_values))
    counts = np.zeros((n_classes, n_slots, n_slots), np.int16)
    of_class, of_slot, slots = np.zeros(n_classes), np.zeros(n_slots), np.empty_like(gap)
    for row in range(n_rows):
        of_class[y[row]] += 1
        for i in attributes:
            slots[i] = gap[i] + 1 + train[row, i]
        for i in attributes:
            of_slot[slots[i]] += 1
            for j in attributes:
                counts[y[row], slots[i], slots[j]] += 1
    joints = np.zeros((2, 2, len(test), n_classes))
    for smoothing in range(2):
        # Laplace adds 1 to each of k outcomes, and the m-estimate adds 1 / k.
        each = np.ones(len(n_values)) if smoothing else 1 / n_values
        whole, share = each * n_values, 1.0 if smoothing else 1 / n_classes
        for row in range(len(test)):
            for i in attributes:
                slots[i] = gap[i] + 1 + test[row, i]
            for c in range(n_classes):
                nb, aode = (of_class[c] + share) / (n_rows + share * n_classes), 0.0
                for i in attributes:
                    if slots[i] == gap[i]:
                        continue
                    count = counts[c, slots[i], slots[i]]
                    nb *= (count + each[i]) / (of_class[c] - counts[c, gap[i], gap[i]] + whole[i])
                    above = count + each[i] * share
                    below = n_rows - of_slot[gap[i]] + whole[i] * share * n_classes
                    for j in attributes:
                        if j != i and slots[j] != gap[j]:
                            above *= counts[c, slots[i], slots[j]] + each[j]
                            below *= count - counts[c, slots[i], gap[j]] + whole[j]
                    aode += above / below if of_slot[slots[i]] else 0.0
                joints[smoothing, 0, row, c] = nb
                joints[smoothing, 1, row, c] = aode or nb  # if no parent occurred in training
    return joints


def _hits(fold: Fold) -> np.ndarray:
    """By smoothing and learner."""
    n_values, n_classes = fold.train.schema.n_values, len(fold.classes)
    joints = _joints(fold.train.codes, fold.y_train, fold.test.codes, n_values, n_classes)
    proba = joints / joints.sum(axis=3, keepdims=True)
    return (first_best(proba.reshape(-1, n_classes)).reshape(2, 2, -1) == fold.y_test).sum(axis=2)


class QuickTrials(Trials):
    """For studies of NB and AODE, in accuracy, on these datasets."""

    def __init__(self, runner: Runner, datasets: list[Dataset]) -> None:
        super().__init__(runner, Origin("diagnose"))
        self._datasets = {dataset.name: dataset for dataset in datasets}
        self._folds: dict[tuple[Any, ...], list[tuple[np.ndarray, int]]] = {}
        self._measured: dict[str, pd.DataFrame] = {}

    def measure(self, what: str, studies: Mapping[Key, dict[str, Any]]) -> dict[Key, pd.DataFrame]:
        for study in studies.values():
            if repr(study) not in self._measured:
                datasets = [self._datasets[entry["dataset"]] for entry in study["datasets"]]
                self._measured[repr(study)] = self.cells(study, datasets)
        return {key: self._measured[repr(study)] for key, study in studies.items()}

    def check(self, study: dict[str, Any]) -> None:
        quick, real = self.measure("", {0: study})[0], super().measure("", {0: study})[0]
        pd.testing.assert_frame_equal(quick, real.loc[quick.index, quick.columns], atol=1e-12)

    def cells(self, study: dict[str, Any], datasets: list[Dataset]) -> pd.DataFrame:
        """As `measure` gives them, but on the given datasets, and without `sd`."""
        rows, repeats = {}, study["protocol"]["repeats"]
        for dataset in datasets:
            hits, sizes = map(np.array, zip(*self._scored_folds(study, dataset), strict=True))
            for entry in study["learners"]:
                smoothing = SMOOTHINGS.index(entry.get("params", {}).get("smoothing", "m"))
                own = hits[:, smoothing, LEARNERS.index(entry["learner"])]
                means = (own / sizes).reshape(repeats, -1).mean(axis=1)
                spread = means.std(ddof=1) if repeats > 1 else np.nan
                rows[dataset.name, entry["name"], METRIC] = own.sum() / sizes.sum(), spread, repeats
        index = pd.MultiIndex.from_tuples(rows, names=CELL)
        return pd.DataFrame([*rows.values()], index, ["mean", "spread", "repeats"], dtype=float)

    def _scored_folds(
        self, study: dict[str, Any], dataset: Dataset
    ) -> list[tuple[np.ndarray, int]]:
        """The hits and the test rows of each split."""
        table = dataset.table
        steps = preparation_of(Preprocess(**study["preprocess"])).effective(
            len(table.schema.numeric) > 0, bool(columns_with_missing(table).any())
        )
        plan = read_protocol(study["protocol"]).resample(dataset, study.get("seed", 1), Path())
        done = self._folds.setdefault((dataset.fingerprint, steps, plan.settings), [])
        if waiting := plan.splits[len(done) :]:
            folds = map(FoldMaker(dataset, plan.settings, steps).fold, waiting)
            done += [(_hits(fold), len(fold.y_test)) for fold in folds]
        return done[: len(plan.splits)]
