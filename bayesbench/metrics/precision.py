"""Average precision: the area under the steps of the precision-recall curve."""

import numpy as np


def average_precision(y: np.ndarray, proba: np.ndarray, positive: int | None) -> float | None:
    """Return that of the positive class, or else the mean of each class against the rest."""
    present = np.flatnonzero(np.bincount(y))
    positives = present if positive is None else present[present == positive]
    areas = [_of_one_class(y == label, proba[:, label]) for label in positives]
    return sum(areas) / len(areas) if areas else None


def _of_one_class(is_positive: np.ndarray, scores: np.ndarray) -> float:
    """The mean, over the positive rows, of the precision among rows that score at least as high."""
    positive = np.sort(scores[is_positive])
    hits = len(positive) - np.searchsorted(positive, positive)
    called = len(scores) - np.searchsorted(np.sort(scores), positive)
    return float((hits / called).mean())
