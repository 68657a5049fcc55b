"""The shares w of a mixture of joints that best predict the classes.

They maximise the sum over rows of ln(w . A / w . B), plus `pull` times the sum of ln w, where A
holds each model's P(y, x) and B its P(x). Both come in the shape (blocks, models, BLOCK).
"""

import numpy as np

from bayesbench.counts._simd import LANES, aligned, load, spread, store, summed
from bayesbench.support.kernels import kernel

BLOCK = 32  # rows that are stored together

_MOST_STEPS = 500
_MOST_SHRINKAGE = 0.9  # of a share, in one step
_TRUSTED = 1e-4  # a relative step so small that rounding may hide what it gains
_CONVERGED = 1e-7  # the error left after such a step is about its square


def fit_shares(own: np.ndarray, every: np.ndarray, weights: np.ndarray, pull: float) -> np.ndarray:
    """Climb from equal shares by Newton's method, damped where the objective is not concave.

    A row whose joints are all 0 plays no part.
    """
    n_models = own.shape[1]
    padded = -(-n_models // LANES) * LANES
    parts, gram = aligned(2 * padded * BLOCK), np.empty((padded, padded))
    gradient, step = np.empty(n_models), np.empty(n_models)
    mixed = np.empty((2, len(weights)))
    own, every = own.reshape(-1), every.reshape(-1)

    def objective(shares: np.ndarray) -> float:
        return _likelihood(own, every, weights, shares, mixed) + pull * np.log(shares).sum()

    shares = np.full(n_models, 1 / n_models)
    best, damping = objective(shares), 0.0
    for _ in range(_MOST_STEPS):
        _derivatives(own, every, weights, shares, mixed, parts, gradient, gram)
        gradient += pull * (1 - n_models * shares)
        # Steps are relative. The last term makes one exact for a share that only the prior holds
        # above 0, and it vanishes at the maximum.
        diagonal = pull + np.maximum(-gradient, 0)
        while True:
            if _solve(gram, diagonal + damping, gradient, step):
                size = np.abs(step).max()
                trial = shares * (1 + np.maximum(step, -_MOST_SHRINKAGE))
                trial /= trial.sum()
                if size < _CONVERGED:
                    return trial
                reached = objective(trial)
                if reached > best or size < _TRUSTED:
                    break
            damping = max(4 * damping, pull / 4)
            if not np.isfinite(damping):
                return shares
        shares, best = trial, reached
        damping = damping / 8 if damping > pull / 4 else 0.0
    return shares


@kernel
def _likelihood(
    own: np.ndarray, every: np.ndarray, weights: np.ndarray, shares: np.ndarray, mixed: np.ndarray
) -> float:
    """The sum over rows. It leaves w . A and w . B in `mixed`, or 1 for a row of zeros."""
    tops, bottoms = mixed[0], mixed[1]
    for start in range(0, len(weights), BLOCK):
        for column in range(0, BLOCK, LANES):
            top = bottom = spread(0.0)
            for model in range(len(shares)):
                place, share = start * len(shares) + model * BLOCK + column, spread(shares[model])
                top, bottom = top + share * load(own, place), bottom + share * load(every, place)
            store(tops, start + column, top)
            store(bottoms, start + column, bottom)
    total = 0.0
    for row in range(len(weights)):
        if tops[row] > 0:
            total += weights[row] * (np.log(tops[row]) - np.log(bottoms[row]))
        else:
            tops[row] = bottoms[row] = 1.0
    return total


@kernel
def _derivatives(
    own: np.ndarray,
    every: np.ndarray,
    weights: np.ndarray,
    shares: np.ndarray,
    mixed: np.ndarray,
    parts: np.ndarray,
    gradient: np.ndarray,
    gram: np.ndarray,
) -> None:
    """Set the likelihood's gradient and the lower half of minus its Hessian, for relative steps.

    With p and q each model's part of w . A and w . B, they are the sums of p - q and pp' - qq'.
    """
    n_models, tops, bottoms = len(shares), mixed[0], mixed[1]
    half, four = len(parts) // 2, np.empty(LANES)
    for model in range(n_models):
        gradient[model] = 0.0
        for other in range(len(gram)):
            gram[model, other] = 0.0
    for start in range(0, len(weights), BLOCK):
        for model in range(n_models):
            share, slope = spread(shares[model]), spread(0.0)
            for column in range(0, BLOCK, LANES):
                place = model * BLOCK + column
                p = share * load(own, start * n_models + place) / load(tops, start + column)
                q = share * load(every, start * n_models + place) / load(bottoms, start + column)
                store(parts, place, p)
                store(parts, half + place, q)
                slope = slope + (p - q) * load(weights, start + column)
            store(four, 0, summed(slope))
            gradient[model] += four[0]
        for model in range(n_models):
            for other in range(0, model + 1, LANES):
                a = b = c = d = spread(0.0)
                for column in range(0, BLOCK, LANES):
                    weight = load(weights, start + column)
                    p = load(parts, model * BLOCK + column) * weight
                    q = load(parts, half + model * BLOCK + column) * weight
                    place = other * BLOCK + column
                    a = a + (p * load(parts, place) - q * load(parts, half + place))
                    place += BLOCK
                    b = b + (p * load(parts, place) - q * load(parts, half + place))
                    place += BLOCK
                    c = c + (p * load(parts, place) - q * load(parts, half + place))
                    place += BLOCK
                    d = d + (p * load(parts, place) - q * load(parts, half + place))
                for turn, total in enumerate((a, b, c, d)):
                    store(four, 0, summed(total))
                    gram[np.uint64(model), np.uint64(other + turn)] += four[0]


@kernel
def _solve(gram: np.ndarray, diagonal: np.ndarray, right: np.ndarray, out: np.ndarray) -> bool:
    """Solve (gram + diagonal) out = right by Cholesky's method, if that matrix is positive."""
    size = len(right)
    lower = np.empty((size, size))
    for i in range(size):
        for j in range(i + 1):
            rest = gram[i, j] + (diagonal[i] if i == j else 0.0)
            for k in range(j):
                rest -= lower[i, k] * lower[j, k]
            if i == j and not rest > 0:
                return False
            lower[i, j] = np.sqrt(rest) if i == j else rest / lower[j, j]
        rest = right[i]
        for k in range(i):
            rest -= lower[i, k] * out[k]
        out[i] = rest / lower[i, i]
    for i in range(size - 1, -1, -1):
        for k in range(i + 1, size):
            out[i] -= lower[k, i] * out[k]
        out[i] /= lower[i, i]
    return True
