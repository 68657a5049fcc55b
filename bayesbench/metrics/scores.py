"""The built-in metrics of one fold. Classes are positions in their declared order."""

import numpy as np

from bayesbench.support.kernels import kernel

_SMALLEST = 2.0**-52  # keeps the logarithm of a probability of 0 finite, as scikit-learn does
AUCS = ("auc", "auc_declared_pairs")


def label_scores(y: np.ndarray, predicted: np.ndarray, n_classes: int) -> dict[str, float]:
    n_right, recalls, f1s = _tally(y, predicted, n_classes)
    return {
        "zero_one_loss": (len(y) - n_right) / len(y),
        "accuracy": n_right / len(y),
        "balanced_accuracy": _mean(recalls),
        "macro_f1": _mean(f1s),
    }


def fault_of(proba: np.ndarray) -> str:
    """Return why these are no probabilities, or "" if they are."""
    if (row := _first_invalid(proba)) < 0:
        return ""
    return (
        f"predict_proba gave {np.array2string(proba[row], threshold=8)} for a row, but "
        "probabilities must lie between 0 and 1 and add up to 1"
    )


def probability_scores(y: np.ndarray, proba: np.ndarray) -> dict[str, float]:
    squares, log_likelihood = _accumulate(y, proba)
    return {
        "rmse": np.sqrt(squares / proba.size),
        "log_loss": 0.0 - log_likelihood / len(y),
        "cll": log_likelihood,
    }


def auc_scores(y: np.ndarray, proba: np.ndarray) -> dict[str, float | None]:
    """Hand and Till's AUC over the classes present, and its form over all declared pairs.

    The latter takes A(i|j) alone for i < j, with 1 if one class is absent and 0.5 if both are.
    """
    right = _pairs_ranked_right(y, proba, proba.T.argsort())
    present, declared = _shares_of_pairs(right, np.bincount(y, minlength=proba.shape[1]))
    return {
        "auc": _mean(present) if len(present) else None,
        "auc_declared_pairs": _mean(declared) if len(declared) else None,
    }


def _mean(values: np.ndarray) -> float:
    """numpy's own `mean` gives the same, but its overhead shows in a small job."""
    return float(np.add.reduce(values)) / len(values)


@kernel
def _tally(
    y: np.ndarray, predicted: np.ndarray, n_classes: int
) -> tuple[int, np.ndarray, np.ndarray]:
    """The rows that are right, the recall of each class present, and the F1 of each involved."""
    counts = np.zeros((3, n_classes))
    actual, named, hits = counts[0], counts[1], counts[2]
    for row in range(len(y)):
        actual[y[row]] += 1
        named[predicted[row]] += 1
        hits[y[row]] += y[row] == predicted[row]
    recalls, f1s = np.zeros(n_classes), np.zeros(n_classes)
    n_right = n_present = n_involved = 0
    for c in range(n_classes):
        n_right += int(hits[c])
        if actual[c]:
            recalls[n_present] = hits[c] / actual[c]
            n_present += 1
        if actual[c] + named[c]:
            f1s[n_involved] = 2 * hits[c] / (actual[c] + named[c])
            n_involved += 1
    return n_right, recalls[:n_present], f1s[:n_involved]


@kernel
def _shares_of_pairs(right: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A(i|j) for each ordered pair of classes present, and for each declared pair i < j."""
    present, declared = np.zeros(right.size), np.zeros(right.size)
    n_present = n_declared = 0
    for i in range(len(counts)):
        for j in range(len(counts)):
            share = 1.0 if counts[i] + counts[j] else 0.5
            if i != j and counts[i] and counts[j]:
                share = present[n_present] = right[i, j] / (counts[i] * counts[j])
                n_present += 1
            if i < j:
                declared[n_declared] = share
                n_declared += 1
    return present[:n_present], declared[:n_declared]


@kernel
def _first_invalid(proba: np.ndarray) -> int:
    """Return the first row that holds no probabilities, or -1."""
    for row in range(len(proba)):
        total = lowest = 0.0
        for label in range(proba.shape[1]):
            total += proba[row, label]
            lowest = min(lowest, proba[row, label])
        if not (abs(total - 1.0) <= 1e-4 and lowest >= -1e-9):  # also catches NaN
            return row
    return -1


@kernel
def _accumulate(y: np.ndarray, proba: np.ndarray) -> tuple[float, float]:
    """Return the sums of squared errors and of log-likelihoods."""
    squares = log_likelihood = 0.0
    for row in range(len(y)):
        row_squares = 0.0
        for label in range(proba.shape[1]):
            row_squares += (proba[row, label] - (label == y[row])) ** 2
        squares += row_squares
        log_likelihood += np.log(min(max(proba[row, y[row]], _SMALLEST), 1.0))
    return squares, log_likelihood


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
