"""Chooses a learner's parameters by cross-validation within the training rows."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from bayesbench.jobs.clock import Clock
from bayesbench.jobs.fitting import Predictions, fit_and_predict
from bayesbench.jobs.fold import Fold, FoldMaker
from bayesbench.jobs.job import Task, Tuning
from bayesbench.metrics import scores as metrics
from bayesbench.metrics.table import METRICS
from bayesbench.protocols.splits import Split


def choose(
    factory: Callable[..., Any], task: Task, inner: FoldMaker, seed: int, clock: Clock
) -> tuple[int, float]:
    """The best candidate's position (the first, on a tie), and the learner's time in all."""
    tuning = task.tuning
    assert tuning
    losses, seconds = np.zeros(len(tuning.candidates)), 0.0
    for number in range(inner.n_folds):
        fold = inner.fold(Split(0, number))
        for position, params in enumerate(tuning.candidates):
            trial = replace(task, params=task.params | params)
            predictions = fit_and_predict(factory, trial, fold, seed, clock)
            losses[position] += _loss(tuning, fold, predictions) * len(fold.y_test)
            seconds += predictions.train_time + predictions.test_time
    return int(np.argmax(losses <= losses.min() + 1e-9)), seconds


def _loss(tuning: Tuning, fold: Fold, predictions: Predictions) -> float:
    y, name = fold.y_test, tuning.metric
    scores: dict[str, Any] = metrics.label_scores(y, predictions.predicted, len(fold.classes))
    if name not in scores:
        if predictions.proba is None:
            raise ValueError(f"`tune_on: {name}` needs predict_proba")
        scores = metrics.probability_scores(y, predictions.proba)
        if name in metrics.AUCS:
            scores = metrics.auc_scores(y, predictions.proba)
    value = scores[name] or 0.0  # a fold of one class has no AUC, whatever the candidate
    value = value**2 if METRICS[name].pooling == "root" else value
    return value if METRICS[name].lower_is_better else -value
