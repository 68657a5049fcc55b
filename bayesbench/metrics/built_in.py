"""Computes every built-in metric of predictions, for a fold or for a whole repeat."""

import math
from collections.abc import Collection
from typing import Any

import numpy as np

from bayesbench.metrics.scores import AUCS, auc_scores, label_scores, probability_scores
from bayesbench.metrics.table import METRICS, OF_CLASSES

_CHEAP_AUC = 20_000  # probabilities that can be sorted without slowing a job much
OF_PROBABILITIES = [name for name, metric in METRICS.items() if metric.needs == "probabilities"]
_EDGES = np.arange(1, 15) / 15


def built_in_scores(
    y: np.ndarray,
    predicted: np.ndarray,
    proba: np.ndarray | None,
    n_classes: int,
    wanted: Collection[str],
    positive: int | None = None,
    decision: np.ndarray | None = None,
) -> dict[str, float | None]:
    """Return the cheap metrics and those `wanted`, with None where one is undefined.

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
    if any(name in wanted for name in OF_CLASSES):
        scores |= class_scores(y, predicted, n_classes, positive)
    return {name: finite(value) for name, value in scores.items()}


def finite(value: Any) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def agreement_scores(
    y: np.ndarray, predicted: np.ndarray, n_classes: int
) -> dict[str, float | None]:
    """Return Matthews' correlation (Gorodkin's form, for any classes) and Cohen's kappa."""
    actual, named = (np.bincount(labels, minlength=n_classes) for labels in (y, predicted))
    # Python's integers, since the product below passes 64 bits from 55,000 rows.
    pairs, by_chance = len(y) ** 2, int(actual @ named)
    excess = int(np.count_nonzero(y == predicted)) * len(y) - by_chance
    variances = (pairs - int(actual @ actual)) * (pairs - int(named @ named))
    return {
        "mcc": excess / math.sqrt(variances) if variances else 0.0,
        "kappa": excess / (pairs - by_chance) if pairs > by_chance else None,
    }


def class_scores(
    y: np.ndarray, predicted: np.ndarray, n_classes: int, positive: int | None
) -> dict[str, float | None]:
    """Return the positive class's recall, precision and F1, or else their means; and the G-mean.

    As in scikit-learn, a mean is over the classes present or predicted, and 0 / 0 counts as 0.
    """
    actual, named, hits = (
        np.bincount(labels, minlength=n_classes) for labels in (y, predicted, y[y == predicted])
    )
    involved = np.flatnonzero(actual + named)
    counted = involved if positive is None else [positive]
    recalls = hits / np.maximum(actual, 1)
    g_mean = np.exp(np.log(recalls[involved]).mean()) if recalls[involved].all() else 0.0
    f1s = 2 * hits / np.maximum(actual + named, 1)
    return {
        "recall": recalls[counted].mean() if actual[counted].any() else None,
        "precision": (hits / np.maximum(named, 1))[counted].mean(),
        "f1": f1s[counted].mean() if (actual + named)[counted].any() else None,
        "g_mean": g_mean if np.count_nonzero(actual) > 1 else None,
    }


def average_precision(y: np.ndarray, proba: np.ndarray, positive: int | None) -> float | None:
    """Return the positive class's average precision, or else the mean of each against the rest."""
    present = np.flatnonzero(np.bincount(y))
    positives = present if positive is None else present[present == positive]
    areas = [_of_one_class(y == label, proba[:, label]) for label in positives]
    return sum(areas) / len(areas) if areas else None


def _of_one_class(is_positive: np.ndarray, scores: np.ndarray) -> float:
    """Return the mean, over positive rows, of the precision among rows that score as high."""
    positive = np.sort(scores[is_positive])
    hits = len(positive) - np.searchsorted(positive, positive)
    called = len(scores) - np.searchsorted(np.sort(scores), positive)
    return float((hits / called).mean())


def calibration_error(y: np.ndarray, predicted: np.ndarray, proba: np.ndarray) -> float:
    """Return the mean gap of confidence from accuracy, in 15 equal bins closed at the top."""
    confidence = proba[np.arange(len(y)), predicted]
    gaps = np.bincount(np.searchsorted(_EDGES, confidence), (y == predicted) - confidence)
    return float(np.abs(gaps).sum() / len(y))
