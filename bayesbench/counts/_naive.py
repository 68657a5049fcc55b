"""Counting and scoring for naive Bayes.

A table has a row per attribute value and a column per class, so that the work on one value is
contiguous. Value `v` of attribute `i` is row `offsets[i] + v`. Indices are cast to unsigned in
the hot loops, which spares the compiled code its check for negative ones.
"""

import numpy as np

from bayesbench.counts._rows import normalise_logs
from bayesbench.counts._smoothing import estimate
from bayesbench.support.kernels import kernel

_LOG_FLOOR = -690.0  # a product above exp(this) keeps its full precision


def value_offsets(n_values: np.ndarray) -> np.ndarray:
    """The first row of each attribute, followed by the number of rows."""
    offsets = np.zeros(len(n_values) + 1, dtype=np.int64)
    n_values.cumsum(out=offsets[1:])
    return offsets


def table_rows(codes: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Each code as its row of a table. All missing values share one more row, the last."""
    return np.where(codes < 0, offsets[-1], codes + offsets[:-1]).astype(np.uint32)


def widen(counts: np.ndarray, offsets: np.ndarray, wider: np.ndarray) -> np.ndarray:
    """The counts laid out by the offsets `wider`, with zeros for the new values."""
    grown = np.zeros((wider[-1], counts.shape[1]))
    shifts = np.repeat(wider[:-1] - offsets[:-1], np.diff(offsets))
    grown[np.arange(len(counts)) + shifts] = counts
    return grown


def count_values(
    codes: np.ndarray, y: np.ndarray, weights: np.ndarray, offsets: np.ndarray, n_classes: int
) -> tuple[np.ndarray, np.ndarray]:
    """F(y) and F(x_i, y)."""
    class_counts, counts = np.zeros(n_classes), np.zeros((offsets[-1], n_classes))
    add_counts(codes, y, weights, offsets, class_counts, counts)
    return class_counts, counts


@kernel
def add_counts(
    codes: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    offsets: np.ndarray,
    class_counts: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Add the rows to F(y) and F(x_i, y). A missing value is left out of its attribute."""
    for row in range(codes.shape[0]):
        c, weight = np.uint64(y[row]), weights[row]
        class_counts[c] += weight
        for i in range(codes.shape[1]):
            if codes[row, i] >= 0:
                counts[np.uint64(offsets[i] + codes[row, i]), c] += weight


@kernel
def class_prior(class_counts: np.ndarray, pseudocount: float, mass: float) -> np.ndarray:
    """P(y)."""
    n_classes = len(class_counts)
    total = 0.0
    for count in class_counts:
        total += count
    prior = np.empty(n_classes)
    for c in range(n_classes):
        prior[c] = estimate(class_counts[c], total, n_classes, pseudocount, mass)
    return prior


@kernel
def conditionals(
    counts: np.ndarray, offsets: np.ndarray, pseudocount: float, mass: float
) -> np.ndarray:
    """P(x_i | y), out of the rows of the class in which attribute i is known."""
    factors = np.empty(counts.shape)
    for i in range(len(offsets) - 1):
        first, stop = offsets[i], offsets[i + 1]
        for c in range(counts.shape[1]):
            known = 0.0
            for value in range(first, stop):
                known += counts[value, c]
            for value in range(first, stop):
                factors[value, c] = estimate(
                    counts[value, c], known, stop - first, pseudocount, mass
                )
    return factors


def posterior(
    codes: np.ndarray, offsets: np.ndarray, prior: np.ndarray, factors: np.ndarray
) -> np.ndarray:
    """The prior times the factors (each at most 1) of a row's known values, normalised."""
    if _safe_run(prior, factors) < codes.shape[1]:
        return normalise_logs(log_joint(codes, offsets, prior, factors))
    scores = np.empty((len(codes), len(prior)))
    _multiply(codes, 0, codes.shape[1], offsets, prior, factors, scores)
    _normalise(scores)
    return scores


def log_joint(
    codes: np.ndarray, offsets: np.ndarray, prior: np.ndarray, factors: np.ndarray
) -> np.ndarray:
    """The logarithm of that product before it is normalised, of shape (rows, classes).

    Each class takes a logarithm per run of attributes. A scale shared by the classes would be
    cheaper, but would lose one that falls far behind and then catches up.
    """
    n_attributes = codes.shape[1]
    run = max(_safe_run(prior, factors), 1)
    scores = np.tile(np.log(prior), (len(codes), 1))
    products, ones = np.empty_like(scores), np.ones_like(prior)
    for first in range(0, n_attributes, run):
        _multiply(codes, first, min(first + run, n_attributes), offsets, ones, factors, products)
        scores += np.log(products, out=products)
    return scores


@kernel
def _safe_run(prior: np.ndarray, factors: np.ndarray) -> int:
    """How many factors can be multiplied into the prior with no risk of underflow."""
    least_prior, least = 1.0, 0.999
    for c in range(len(prior)):
        least_prior = min(least_prior, prior[c])
    for value in range(len(factors)):
        for c in range(len(prior)):
            least = min(least, factors[value, c])
    room = _LOG_FLOOR - np.log(least_prior)
    return int(room / np.log(least)) if room < 0 else 0


@kernel
def _multiply(
    codes: np.ndarray,
    first: int,
    stop: int,
    offsets: np.ndarray,
    initial: np.ndarray,
    factors: np.ndarray,
    out: np.ndarray,
) -> None:
    """Set `out` to `initial` times the factors of the attributes from `first` up to `stop`."""
    n_classes = len(initial)
    values = np.empty(stop - first, dtype=np.uint64)
    for row in range(len(codes)):
        n_known = 0
        for i in range(first, stop):
            code = codes[row, np.uint64(i)]
            if code >= 0:
                values[np.uint64(n_known)] = offsets[np.uint64(i)] + code
                n_known += 1
        for c in range(n_classes):
            out[row, c] = initial[c]
        # Four factors at a time: a quarter of the stores, and a shorter chain of products.
        for j in range(0, n_known - 3, 4):
            p, q, r, s = values[j], values[j + 1], values[j + 2], values[j + 3]
            for c in range(n_classes):
                out[row, c] *= (factors[p, c] * factors[q, c]) * (factors[r, c] * factors[s, c])
        for j in range(n_known - n_known % 4, n_known):
            p = values[j]
            for c in range(n_classes):
                out[row, c] *= factors[p, c]


@kernel
def _normalise(scores: np.ndarray) -> None:
    for row in range(scores.shape[0]):
        total = 0.0
        for c in range(scores.shape[1]):
            total += scores[row, c]
        for c in range(scores.shape[1]):
            scores[row, c] /= total


@kernel
def add_logs(
    codes: np.ndarray, offsets: np.ndarray, log_prior: np.ndarray, logs: np.ndarray
) -> np.ndarray:
    """The log prior plus the `logs` of a row's known values, of shape (rows, classes)."""
    n_classes = len(log_prior)
    scores = np.empty((len(codes), n_classes))
    values = np.empty(codes.shape[1], dtype=np.uint64)
    for row in range(len(codes)):
        n_known = 0
        for i in range(codes.shape[1]):
            values[np.uint64(n_known)] = offsets[i] + codes[row, i]
            n_known += codes[row, i] >= 0
        for c in range(n_classes):
            scores[row, c] = log_prior[c]
        # Four values at a time: a quarter of the stores, and a shorter chain of sums.
        for j in range(0, n_known - 3, 4):
            p, q, r, s = values[j], values[j + 1], values[j + 2], values[j + 3]
            for c in range(n_classes):
                scores[row, c] += (logs[p, c] + logs[q, c]) + (logs[r, c] + logs[s, c])
        for j in range(n_known - n_known % 4, n_known):
            p = values[j]
            for c in range(n_classes):
                scores[row, c] += logs[p, c]
    return scores


@kernel
def weigh_logs(
    codes: np.ndarray, offsets: np.ndarray, logs: np.ndarray, amounts: np.ndarray
) -> np.ndarray:
    """For each attribute, the sum over rows and classes of `amounts` times its logs."""
    n_classes = logs.shape[1]
    by_value = np.zeros((len(logs), n_classes))
    for row in range(len(codes)):
        for i in range(codes.shape[1]):
            if codes[row, i] >= 0:
                value = np.uint64(offsets[i] + codes[row, i])
                for c in range(n_classes):
                    by_value[value, c] += amounts[row, c]
    sums = np.zeros(codes.shape[1])
    for i in range(codes.shape[1]):
        for place in range(offsets[i], offsets[i + 1]):
            for c in range(n_classes):
                sums[i] += by_value[place, c] * logs[place, c]
    return sums


@kernel
def code_range(codes: np.ndarray, n_values: np.ndarray) -> tuple[bool, bool]:
    """Whether some code is negative, and whether some is too high for its column."""
    limits = np.empty(len(n_values), dtype=codes.dtype)
    for i in range(len(limits)):
        limits[i] = n_values[i]
    missing = too_high = False
    for row in range(len(codes)):
        for i in range(len(limits)):
            missing |= codes[row, i] < 0
            too_high |= codes[row, i] >= limits[i]
    return missing, too_high
