"""The ROC and precision-recall curves of one model's scores for one class.

Each is given at the same points, so that the curves of several models can be averaged.
"""

from typing import NamedTuple

import numpy as np

POINTS = (np.arange(500) + 0.5) / 500  # the middles of equal steps from 0 to 1


class Curve(NamedTuple):
    heights: np.ndarray  # at POINTS
    area: float  # exact, and not taken from the heights


def roc_curve(is_positive: np.ndarray, scores: np.ndarray) -> Curve:
    """Return the true positive rate by the false one. Rows of equal score make a slope."""
    true, false = (np.append(0, n / n[-1]) for n in _counts(is_positive, scores))
    area = np.diff(false) @ (true[1:] + true[:-1]) / 2
    return Curve(np.interp(POINTS, false, true), float(area))


def precision_recall_curve(is_positive: np.ndarray, scores: np.ndarray) -> Curve:
    """Return precision by recall, in steps, since a line between two points is not attainable."""
    true, false = _counts(is_positive, scores)
    recall, precision = true / true[-1], true / (true + false)
    area = np.diff(recall, prepend=0) @ precision
    return Curve(precision[np.searchsorted(recall, POINTS)], float(area))


def mean_curve(curves: list[Curve]) -> Curve:
    heights, areas = zip(*curves, strict=True)
    return Curve(np.mean(heights, axis=0), float(np.mean(areas)))


def _counts(is_positive: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the true and the false positives at each distinct score, from the highest."""
    _, places = np.unique(-scores, return_inverse=True)
    return np.bincount(places, is_positive).cumsum(), np.bincount(places, ~is_positive).cumsum()
