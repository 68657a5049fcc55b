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
OF_PROBABILITIES = [name for name, metric in METRICS.items() if metric.needs == "probabilities"]


def built_in_scores(
    y: np.ndarray,
    predicted: np.ndarray,
    proba: np.ndarray | None,
    n_classes: int,
    wanted: Collection[str],
    positive: int | None = None,
    decision: np.ndarray | None = None,
) -> dict[str, float | None]:
    """Return the cheap ones, and those that are `wanted`, with None where one is undefined.

    Without `proba`, a learner's `decision` ranks the rows.
    """
    scores: dict[str, Any] = {}
    ranks = decision if proba is None else proba
    if proba is None:
        lacking = (n for n in OF_PROBABILITIES if ranks is None or not METRICS[n].ranks_rows)
        scores |= dict.fromkeys(lacking)
    else:
        scores |= probability_scores(y, proba)
        # As in scikit-learn, two classes count once, and more are summed.
        scores["brier"] = scores["rmse"] ** 2 * (1 if n_classes == 2 else n_classes)
        if "ece" in wanted:
            scores["ece"] = calibration_error(y, predicted, proba)
    if ranks is not None:
        if ranks.size <= _CHEAP_AUC or any(name in wanted for name in AUCS):
            scores |= auc_scores(y, ranks)
        if "average_precision" in wanted:
            scores["average_precision"] = average_precision(y, ranks, positive)
    scores |= label_scores(y, predicted, n_classes) | agreement_scores(y, predicted, n_classes)
    return {name: finite(value) for name, value in scores.items()}


def finite(value: Any) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None
