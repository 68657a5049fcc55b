"""The AUC of a batch of probabilities, without sorting them all.

A class's own rows are spread over buckets by a rough log-odds. Most other rows then fall in a
bucket with none of them, and need no search.
"""

import numpy as np
from numpy import uint64 as at  # an unsigned index is not checked for counting from the end

from bayesbench.support.kernels import kernel, lean

_BUCKETS_PER_ROW = 4
_HALF = int(np.float64(0.5).view(np.int64))


@lean
def _rough_log_odds(p: float) -> int:
    """Never falls as p rises. The bits of a float are nearly linear in its logarithm."""
    rising = np.float64(min(p, 0.5)).view(np.int64)
    falling = np.float64(max(min(1 - p, 0.5), 2.0**-54)).view(np.int64)
    return int(rising + (_HALF - falling))


@lean
def _sort_range(values: np.ndarray, shares: np.ndarray, first: int, stop: int) -> None:
    """Shell's sort, which is insertion for the few rows that a bucket usually has."""
    gap = stop - first
    while gap > 1:
        gap = gap // 3 + 1 if gap > 8 else 1
        for n in range(first + gap, stop):
            value, share, place = values[at(n)], shares[at(n)], n
            while place - gap >= first and values[at(place - gap)] > value:
                values[at(place)] = values[at(place - gap)]
                shares[at(place)] = shares[at(place - gap)]
                place -= gap
            values[at(place)], shares[at(place)] = value, share


@lean
def _first_reaching(values: np.ndarray, low: int, high: int, bound: float) -> int:
    while low < high:
        middle = (low + high) >> 1
        below = values[at(middle)] < bound
        low, high = middle + 1 if below else low, high if below else middle
    return low


@kernel
def pairs_ranked_right(
    proba: np.ndarray, n_members: int, starts: np.ndarray, shares: np.ndarray
) -> np.ndarray:
    """For each member, the sum of A(i|j) over ordered pairs of classes. A tie counts half.

    `proba` is (classes, rows, members). Class `c` has the rows from `starts[c]`, and `shares` is
    each row's part of its class.
    """
    n_rows = len(shares)
    right, column = np.zeros(n_members), np.zeros(n_rows)
    ranked, above = np.zeros(n_rows + 1), np.zeros(n_rows + 1)
    buckets, edges = np.zeros(n_rows, np.int64), np.zeros(_BUCKETS_PER_ROW * n_rows + 3, np.int64)
    crowded = np.zeros(n_rows + 1, np.int64)
    for c in range(len(starts) - 1):
        first, n_own = starts[c], starts[c + 1] - starts[c]
        for member in range(n_members if n_own else 0):
            for row in range(n_rows):
                column[row] = proba[c, row, member]
            least, most = 1.0, 0.0
            for n in range(n_own):
                least, most = min(least, column[at(first + n)]), max(most, column[at(first + n)])
            base, shift = _rough_log_odds(least), 0
            span = _rough_log_odds(most) - base
            while span >> shift >= _BUCKETS_PER_ROW * n_own:
                shift += 1
            last = (span >> shift) + 2  # the first and last buckets lie outside the class's range
            for row in range(n_rows):
                buckets[row] = min(max((_rough_log_odds(column[row]) - base >> shift) + 1, 0), last)

            # A counting sort, after which bucket b has the ranks from edges[b] to edges[b + 1].
            for b in range(last + 2):
                edges[b] = 0
            n_crowded = 0
            for n in range(n_own):
                bucket = at(buckets[at(first + n)])
                edges[bucket] += 1
                crowded[at(n_crowded)] = bucket
                n_crowded += edges[bucket] == 2
            n_ranked = 0
            for b in range(last + 2):
                n_ranked += edges[b]
                edges[b] = n_ranked
            for n in range(n_own):
                bucket = at(buckets[at(first + n)])
                edges[bucket] -= 1
                ranked[at(edges[bucket])] = column[at(first + n)]
                above[at(edges[bucket])] = shares[at(first + n)]
            for n in range(n_crowded):
                _sort_range(ranked, above, edges[crowded[n]], edges[crowded[n] + 1])
            above[n_own] = higher = 0.0
            for n in range(n_own - 1, -1, -1):
                higher += above[at(n)]
                above[at(n)] = higher

            # The rows that need a search are set aside, since a branch would be mispredicted.
            total, n_crowded = 0.0, 0
            for n in range(n_rows - n_own):
                other = at(n if n < first else n + n_own)
                low, high = edges[at(buckets[other])], edges[at(buckets[other] + 1)]
                total += shares[other] * above[at(high)]
                crowded[at(n_crowded)] = other
                n_crowded += low < high
            for n in range(n_crowded):
                other = at(crowded[n])
                p, stop = column[other], edges[at(buckets[other] + 1)]
                low = high = _first_reaching(ranked, edges[at(buckets[other])], stop, p)
                if ranked[at(low)] == p:
                    high = _first_reaching(ranked, low, stop, np.nextafter(p, 2.0))
                total += shares[other] * ((above[at(low)] + above[at(high)]) / 2 - above[at(stop)])
            right[member] += total
    return right
