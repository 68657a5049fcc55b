"""The accuracies of NB and AODE, without the cost of a job for each.

The planted tables ask for millions of jobs, and on small data a job is nearly all overhead. Here
the product splits and prepares the rows, and one kernel scores both learners with both estimates.
`QuickTrials.check` holds the result to that of real jobs.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from bayesbench.counts._rows import first_best
from bayesbench.data.dataset import Dataset
from bayesbench.experiment.runner import Runner
from bayesbench.papers.diagnosis.trials import Cells, Study, Trials
from bayesbench.planning.plan import PlannedResult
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
    """Scores studies of NB and AODE with the kernel, and any other with real jobs."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner, Origin("diagnose"))
        self._folds: dict[tuple[Any, ...], list[tuple[np.ndarray, int]]] = {}

    def score(self, studies: list[Study]) -> list[Cells]:
        others = iter(super().score([study for study in studies if not _is_quick(study)]))
        return [self.cells(study) if _is_quick(study) else next(others) for study in studies]

    def check(self, study: Study) -> None:
        """Refuse the kernel if real jobs give other scores."""
        quick, [real] = self.cells(study), super().score([study])
        np.testing.assert_allclose([*quick.values()], [real[cell] for cell in quick], atol=1e-12)

    def cells(self, study: Study, alter: Callable[[Dataset], Dataset] | None = None) -> Cells:
        """Return the study's cells, on its datasets as `alter` changes them."""
        rows = {}
        for result in (result for plan in self.possible(study) for result in plan.results):
            dataset = alter(result.planned.dataset) if alter else result.planned.dataset
            hits, sizes = map(np.array, zip(*self._scored_folds(result, dataset), strict=True))
            smoothing = SMOOTHINGS.index(result.learner.params.get("smoothing", "m"))
            own = hits[:, smoothing, LEARNERS.index(result.learner.entry.learner)]
            rates, repeats = own / sizes, study["protocol"]["repeats"]
            spread = rates.reshape(repeats, -1).mean(axis=1).std(ddof=1) if repeats > 1 else np.nan
            values = own.sum() / sizes.sum(), rates.std(ddof=1), spread, repeats, len(dataset)
            rows[*result.names, METRIC] = list(values)
        return rows

    def _scored_folds(
        self, result: PlannedResult, dataset: Dataset
    ) -> list[tuple[np.ndarray, int]]:
        """Return the hits and the number of test rows of each split."""
        plan, steps = result.planned.resampling, result.task.preparation
        done = self._folds.setdefault((dataset.fingerprint, steps, plan.settings), [])
        if waiting := plan.splits[len(done) :]:
            folds = map(FoldMaker(dataset, plan.settings, steps, plan.given).fold, waiting)
            done += [(_hits(fold), len(fold.y_test)) for fold in folds]
        return done[: len(plan.splits)]


def _is_quick(study: Study) -> bool:
    return "discretize" in study["preprocess"] and all(
        entry["learner"] in LEARNERS
        and "tune" not in entry
        and entry.get("params", {}).keys() <= {"smoothing"}
        for entry in study["learners"]
    )
