"""Kohavi and Wolpert's (1996) bias and variance, without a small-sample correction."""

import numpy as np


def bias_and_variance(
    predicted: np.ndarray, y: np.ndarray, n_classes: int
) -> dict[str, tuple[float, float]]:
    """Split the zero-one loss into its two parts, each with its jackknife error over repeats.

    `predicted[r, i]` is the class that repeat r gives row i. With q the shares of a row's
    predictions, the variance is the mean of (1 - sum q^2) / 2.
    """
    n_repeats, n_rows = predicted.shape
    starts = np.arange(n_rows) * n_classes
    votes = np.zeros(n_rows * n_classes, dtype=np.int32)
    for labels in predicted:
        votes[starts + labels] += 1
    agreeing = np.array([votes[starts + labels].sum(dtype=np.int64) for labels in predicted])
    errors = np.array([np.count_nonzero(labels != y) for labels in predicted])
    squares = agreeing.sum()  # of all the vote counts

    variance = (1 - squares / (n_rows * n_repeats**2)) / 2
    bias = errors.sum() / (n_rows * n_repeats) - variance
    # Leaving out a repeat turns one count c of each row into c - 1.
    rest = n_repeats - 1
    variances = (1 - (squares - 2 * agreeing + n_rows) / (n_rows * rest**2)) / 2
    biases = (errors.sum() - errors) / (n_rows * rest) - variances

    def jackknife(values: np.ndarray) -> float:
        # One repeat alone has no variance, so two repeats cannot show how sure it is.
        return float(np.sqrt(rest * values.var())) if n_repeats > 2 else np.nan

    return {"bias": (bias, jackknife(biases)), "variance": (variance, jackknife(variances))}
