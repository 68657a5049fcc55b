"""The built-in metrics of one fold. Classes are positions in their declared order."""

import numpy as np

from bayesbench._jit import kernel

_SMALLEST = 2.0**-52  # keeps the logarithm of a probability of 0 finite, as scikit-learn does
AUCS = ("auc", "auc_declared_pairs")


def label_scores(y: np.ndarray, predicted: np.ndarray, n_classes: int) -> dict[str, float]:
    actual, named, hits = _tally(y, predicted, n_classes)
    present, involved = actual > 0, actual + named > 0
    return {
        "zero_one_loss": (len(y) - hits.sum()) / len(y),
        "accuracy": hits.sum() / len(y),
        "balanced_accuracy": (hits[present] / actual[present]).mean(),
        "macro_f1": (2 * hits[involved] / (actual + named)[involved]).mean(),
    }


def probability_scores(y: np.ndarray, proba: np.ndarray) -> dict[str, float]:
    squares, log_likelihood, faulty = _accumulate(y, proba)
    if faulty >= 0:
        raise ValueError(
            f"predict_proba gave {np.array2string(proba[faulty], threshold=8)} for a row, but "
            "probabilities must lie between 0 and 1 and add up to 1"
        )
    return {
        "rmse": np.sqrt(squares / proba.size),
        "log_loss": 0.0 - log_likelihood / len(y),
        "cll": log_likelihood,
    }


def auc_scores(y: np.ndarray, proba: np.ndarray) -> dict[str, float | None]:
    """Hand and Till's AUC over the classes present, and its form over all declared pairs.

    The latter takes A(i|j) alone for i < j, with 1 if one class is absent and 0.5 if both are.
    """
    n_classes = proba.shape[1]
    counts = np.bincount(y, minlength=n_classes)
    pairs = np.outer(counts, counts)
    ranked = _pairs_ranked_right(y, proba, np.argsort(proba.T, axis=1)) / np.maximum(pairs, 1)
    both = (pairs > 0) & ~np.eye(n_classes, dtype=bool)
    filled = np.where(both, ranked, np.where(np.add.outer(counts, counts) > 0, 1.0, 0.5))
    declared = filled[np.triu_indices(n_classes, 1)]
    return {
        "auc": ranked[both].mean() if both.any() else None,
        "auc_declared_pairs": declared.mean() if len(declared) else None,
    }


@kernel
def _tally(y: np.ndarray, predicted: np.ndarray, n_classes: int) -> np.ndarray:
    counts = np.zeros((3, n_classes), dtype=np.int64)
    for row in range(len(y)):
        counts[0, y[row]] += 1
        counts[1, predicted[row]] += 1
        counts[2, y[row]] += y[row] == predicted[row]
    return counts


@kernel
def _accumulate(y: np.ndarray, proba: np.ndarray) -> tuple[float, float, int]:
    """Sums of squared errors and of log-likelihoods, and the first invalid row or -1."""
    squares = log_likelihood = 0.0
    for row in range(len(y)):
        total = lowest = row_squares = 0.0
        for label in range(proba.shape[1]):
            total += proba[row, label]
            lowest = min(lowest, proba[row, label])
            row_squares += (proba[row, label] - (label == y[row])) ** 2
        if not (abs(total - 1.0) <= 1e-4 and lowest >= -1e-9):  # also catches NaN
            return 0.0, 0.0, row
        squares += row_squares
        log_likelihood += np.log(min(max(proba[row, y[row]], _SMALLEST), 1.0))
    return squares, log_likelihood, -1


@kernel
def _pairs_ranked_right(y: np.ndarray, proba: np.ndarray, orders: np.ndarray) -> np.ndarray:
    """[i, j]: the pairs of a class-i and a class-j row in which the first has the higher P(i)."""
    n_rows, n_classes = proba.shape
    right = np.zeros((n_classes, n_classes))
    for label in range(n_classes):
        order = orders[label]
        below = np.zeros(n_classes)
        start = 0
        while start < n_rows:
            limit = proba[order[start], label]
            end, own = start, 0
            while end < n_rows and proba[order[end], label] <= limit:
                below[y[order[end]]] += 0.5  # a tie counts half
                own += y[order[end]] == label
                end += 1
            if own:
                for other in range(n_classes):
                    right[label, other] += own * below[other]
            for position in range(start, end):
                below[y[order[position]]] += 0.5
            start = end
    return right
