"""Random draws for ensembles, from streams that no release of numpy changes."""

from collections.abc import Iterator

import numpy as np

from bayesbench.support.kernels import lean
from bayesbench.support.seeds import derive_seed, frozen_stream, seed_of

# SplitMix64: Steele, Lea and Flood (2014), Fast splittable pseudorandom number generators.
_STEP = np.uint64(0x9E3779B97F4A7C15)
_MIXERS = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)

_MOST_DRAWS = 2**31 - 1
_DRAWS_PER_BINOMIAL = 32  # about what one costs


def bootstraps(
    weights: np.ndarray, n_trees: int, random_state: int | None
) -> Iterator[tuple[np.ndarray, int]]:
    """For each tree, how often it draws each row, and a seed for whatever else it draws.

    There are as many draws as the weights add up to, each picking a row in proportion to its
    weight. Merging equal rows therefore leaves the distribution of the samples as it was.
    """
    seed = seed_of(random_state)
    total = float(weights.sum())
    n_draws = max(round(total), 1)
    one_by_one = n_draws <= _DRAWS_PER_BINOMIAL * len(weights) and not (weights % 1).any()
    if one_by_one:
        owners = np.arange(len(weights), dtype=np.uint32).repeat(weights.astype(np.int64))
    else:
        stream = frozen_stream("bootstrap", seed)
        made = min(n_draws, _MOST_DRAWS)
    for tree in range(n_trees):
        if one_by_one:
            counts: np.ndarray = np.zeros(len(weights))
            with np.errstate(over="ignore"):  # uncompiled, numpy would warn of the wrapping
                _draw_rows(owners, derive_seed("bootstrap", seed, tree), counts)
        else:
            counts = stream.multinomial(made, weights / total) * (n_draws / made)
        yield counts, derive_seed("tree", seed, tree)


@lean
def draw_below(seed: int, turn: int, limit: int) -> int:
    """Draw number `turn` of a seed's stream, from 0 to `limit` - 1."""
    bits = np.uint64(seed) + np.uint64(turn + 1) * _STEP
    bits = (bits ^ (bits >> np.uint64(30))) * _MIXERS[0]
    bits = (bits ^ (bits >> np.uint64(27))) * _MIXERS[1]
    bits ^= bits >> np.uint64(31)
    return int(np.int64(bits >> np.uint64(11)) * 2.0**-53 * limit)


@lean
def _draw_rows(owners: np.ndarray, seed: int, counts: np.ndarray) -> None:
    for turn in range(len(owners)):
        counts[owners[np.uint64(draw_below(seed, turn, len(owners)))]] += 1.0
