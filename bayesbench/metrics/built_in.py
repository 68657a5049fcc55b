"""Every built-in metric that follows from predictions, for a fold or for a whole repeat."""

import math
from collections.abc import Collection
from typing import Any

import numpy as np

from bayesbench.metrics.agreement import agreement_scores
from bayesbench.metrics.calibration import calibration_error
from bayesbench.metrics.precision import average_precision
from bayesbench.metrics.scores import AUCS, auc_scores, label_scores, probability_scores
from bayesbench.metrics.table import METRICS

_CHEAP_AUC = 20_000  # probabilities that can be sorted without slowing a job much
_OF_PROBABILITIES = [name for name, metric in METRICS.items() if metric.needs == "probabilities"]


def built_in_scores(
    y: np.ndarray,
    predicted: np.ndarray,
    proba: np.ndarray | None,
    n_classes: int,
    wanted: Collection[str],
) -> dict[str, float | None]:
    """The cheap ones, and those that are `wanted`. None where one is undefined."""
    scores: dict[str, Any] = {}
    if proba is None:
        scores |= dict.fromkeys(_OF_PROBABILITIES)
    else:
        scores |= probability_scores(y, proba)
        # As in scikit-learn, two classes count once, and more are summed.
        scores["brier"] = scores["rmse"] ** 2 * (1 if n_classes == 2 else n_classes)
        if proba.size <= _CHEAP_AUC or any(name in wanted for name in AUCS):
            scores |= auc_scores(y, proba)
        if "average_precision" in wanted:
            scores["average_precision"] = average_precision(y, proba)
        if "ece" in wanted:
            scores["ece"] = calibration_error(y, predicted, proba)
    scores |= label_scores(y, predicted, n_classes) | agreement_scores(y, predicted, n_classes)
    return {name: finite(value) for name, value in scores.items()}


def finite(value: Any) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None
