"""Agreement between true and predicted classes, beyond what chance would give."""

import math

import numpy as np


def agreement_scores(
    y: np.ndarray, predicted: np.ndarray, n_classes: int
) -> dict[str, float | None]:
    """Matthews' correlation, in Gorodkin's form for any number of classes, and Cohen's kappa."""
    actual, named = (np.bincount(labels, minlength=n_classes) for labels in (y, predicted))
    # Python's integers, since the product below passes 64 bits from 55,000 rows.
    pairs, by_chance = len(y) ** 2, int(actual @ named)
    excess = int(np.count_nonzero(y == predicted)) * len(y) - by_chance
    variances = (pairs - int(actual @ actual)) * (pairs - int(named @ named))
    return {
        "mcc": excess / math.sqrt(variances) if variances else 0.0,
        "kappa": excess / (pairs - by_chance) if pairs > by_chance else None,
    }
