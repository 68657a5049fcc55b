"""The compiled searches behind the equal-frequency and MDL cuts."""

import numpy as np

from bayesbench.support.kernels import kernel

_TIE = 1e-12


@kernel
def find_frequency_cuts(
    values: np.ndarray, weights: np.ndarray, unbinned: float, bins: int, is_cut: np.ndarray
) -> None:
    filled = 0.0  # the weight of the open bin
    passed, filled_then = -1, 0.0  # the last boundary that was not cut
    slack = _TIE * unbinned  # rounding in fractional weights must not decide a tie
    for row in range(len(values) - 1):
        filled += weights[row]
        if bins == 1 or values[row] == values[row + 1]:
            continue
        target = unbinned / bins
        if filled >= target - slack:
            bins -= 1
            if passed < 0 or target - filled_then >= filled - target - slack:
                is_cut[row] = True
                unbinned -= filled
                filled, passed = 0.0, -1
                continue
            is_cut[passed] = True
            unbinned -= filled_then
            filled -= filled_then
        passed, filled_then = row, filled
    if bins > 1 and passed >= 0:
        is_cut[passed] = True


@kernel
def mdl_cuts(
    values: np.ndarray, y: np.ndarray, weights: np.ndarray, scratch: np.ndarray
) -> np.ndarray:
    """Find the MDL cuts of sorted rows, cutting the lowest stretch first until no cut pays."""
    is_cut = np.zeros(len(values), dtype=np.bool_)
    start = 0
    while start < len(values):
        stop = start + 1
        while stop < len(values) and not is_cut[stop - 1]:
            stop += 1
        split = _best_mdl_cut(values[start:stop], y[start:stop], weights[start:stop], scratch)
        if split > 0:
            is_cut[start + split - 1] = True
        else:
            start = stop
    return midpoints(values, is_cut)


@kernel
def midpoints(values: np.ndarray, is_cut: np.ndarray) -> np.ndarray:
    """Return the cuts that follow those of the sorted values that are flagged."""
    n_cuts = 0
    for flag in is_cut:
        n_cuts += flag
    cuts = np.zeros(n_cuts)
    for row in range(len(values) - 2, -1, -1):
        if is_cut[row]:
            below, above = values[row], values[row + 1]
            middle = below / 2 + above / 2  # the sum could overflow
            n_cuts -= 1
            # Between adjacent floats the midpoint can round up, and would then separate nothing.
            cuts[n_cuts] = middle if middle < above else below
    return cuts


@kernel
def _x_log_x(x: float) -> float:
    return x * np.log2(x) if x > 0 else 0.0


@kernel
def _entropy(counts: np.ndarray) -> tuple[float, float, int]:
    """Return the total weight, the entropy in bits, and the number of classes present."""
    total, terms, present = 0.0, 0.0, 0
    for count in counts:
        total += count
        terms += _x_log_x(count)
        present += count > 0
    return total, (_x_log_x(total) - terms) / total, present


@kernel
def _best_mdl_cut(
    values: np.ndarray, y: np.ndarray, weights: np.ndarray, scratch: np.ndarray
) -> int:
    """Return how many sorted rows lie below the best cut, or 0 if it does not pay its way."""
    n_rows, n_classes = len(values), scratch.shape[1]
    whole, left, terms, left_then = scratch[0], scratch[1], scratch[2], scratch[3]
    for c in range(n_classes):
        whole[c], left[c], left_then[c] = 0.0, 0.0, -1.0
    if n_rows < 2:
        return 0
    for row in range(n_rows):
        whole[y[row]] += weights[row]
    n, entropy, k = _entropy(whole)
    if k < 2 or n < 2:
        return 0

    best, lowest, n_left = 0, n * entropy, 0.0
    for row in range(n_rows - 1):
        left[y[row]] += weights[row]
        n_left += weights[row]
        if values[row] == values[row + 1]:
            continue
        # The best cut never falls inside a run of one class.
        inside_run = y[row] == y[row + 1] and 0 < row < n_rows - 2
        if inside_run and values[row - 1] < values[row] and values[row + 1] < values[row + 2]:
            continue
        cost = _x_log_x(n_left) + _x_log_x(n - n_left)
        for c in range(n_classes):
            if left[c] != left_then[c]:
                left_then[c] = left[c]
                terms[c] = _x_log_x(left[c]) + _x_log_x(whole[c] - left[c])
            cost -= terms[c]
        if cost < lowest - _TIE * n:
            best, lowest = row + 1, cost
    if best == 0:
        return 0

    for c in range(n_classes):
        whole[c], left[c] = 0.0, 0.0
    right = whole
    for row in range(n_rows):
        if row < best:
            left[y[row]] += weights[row]
        else:
            right[y[row]] += weights[row]
    _, left_entropy, k_left = _entropy(left)
    _, right_entropy, k_right = _entropy(right)
    # log2(3**k - 2), in a form that cannot overflow.
    partitions = k * np.log2(3.0) + np.log2(1 - 2 * 3.0 ** -float(k))
    price = np.log2(n - 1) + partitions - k * entropy
    price += k_left * left_entropy + k_right * right_entropy
    return best if n * entropy - lowest > price else 0
