"""ReliefF on distinct rows, whose codes are packed so that one operation compares many.

Distances are whole numbers, so that ties are exact and the search for neighbours vectorises.
"""

import math

import numpy as np
from numpy import uint64 as at  # an unsigned index is not checked for counting from the end

from bayesbench.counts import Rows, count
from bayesbench.counts._entropy_sums import _popcount
from bayesbench.counts._naive import value_offsets
from bayesbench.support.kernels import kernel, lean

_FAR = 2**31 - 1  # beyond every distance
_SLACK = 1e-9  # places left for neighbours that are only rounding
_LEAST_TAKEN = 1e-100


def relief_scores(rows: Rows, n_neighbors: int, share_ties: bool) -> np.ndarray:
    """The score of each attribute."""
    merged, class_counts = rows.merged(), count(rows, []).to_numpy()
    codes, y, copies = merged.codes, merged.y, merged.weights
    order = y.argsort(kind="stable")
    codes, copies = codes.take(order, axis=0).astype(np.int32), copies[order]
    starts = value_offsets(np.bincount(y, minlength=rows.n_classes))

    n_values = np.maximum(rows.n_values, 1)
    incomplete = np.flatnonzero(codes.min(axis=0) < 0)
    # The unit makes every 1 / v whole, or else is so large that rounding one hardly matters.
    unit = min(math.lcm(*n_values[incomplete].tolist()), (_FAR - 1) // len(n_values))
    missing_difference = 1 - 1 / n_values
    missing_distance = np.rint(unit * missing_difference[incomplete]).astype(np.int32)
    missing_distances = np.ascontiguousarray(
        (codes[:, incomplete] < 0).T * missing_distance[:, None]
    )

    total = class_counts.sum()
    others = total - class_counts
    factors = class_counts / np.where(others > 0, others, np.inf)[:, None]
    np.fill_diagonal(factors, -1)
    packed = _pack(codes, n_values)
    measure = (*packed, unit, incomplete, missing_distance, missing_distances)
    search = starts, copies, float(n_neighbors), share_ties
    return _relief(codes, *measure, *search, factors, missing_difference) / total


def _pack(codes: np.ndarray, n_values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give each attribute a field of bits in some word.

    Returns the codes and the top bits of the known fields, as (words, rows), and all other bits.
    """
    places, lows, used = [], [0], 0
    for size in n_values.tolist():
        width = max((size - 1).bit_length(), 1)
        if used + width > 64:
            lows.append(0)
            used = 0
        places.append((len(lows) - 1, used, used + width - 1))
        lows[-1] |= (1 << width - 1) - 1 << used
        used += width
    words, known = np.zeros((2, len(lows), len(codes)), dtype=np.uint64)
    _fill(codes, np.array(places, dtype=np.uint64), words, known)
    return words, known, np.array(lows, dtype=np.uint64)


@kernel
def _fill(codes: np.ndarray, places: np.ndarray, words: np.ndarray, known: np.ndarray) -> None:
    for row in range(len(codes)):
        for i in range(codes.shape[1]):
            if codes[row, i] >= 0:
                words[places[i, 0], row] |= np.uint64(codes[row, i]) << places[i, 1]
                known[places[i, 0], row] |= np.uint64(1) << places[i, 2]


@lean
def _count_differences(
    row: int, words: np.ndarray, known: np.ndarray, lows: np.ndarray, unit: int, out: np.ndarray
) -> None:
    for other in range(len(out)):
        out[other] = 0
    for word in range(len(words)):
        own, own_known, low = words[word, row], known[word, row], lows[word]
        for other in range(len(out)):
            bits = own ^ words[word, other]
            # The sum carries into a field's top bit if any lower bit is set.
            differing = (((bits & low) + low) | bits) & own_known & known[word, other]
            out[other] += np.int32(_popcount(differing) * unit)


@lean
def _shortlist(distances: np.ndarray, first: int, stop: int, wanted: int, out: np.ndarray) -> int:
    """List the `wanted` nearest rows of a range, and all that tie with them. Returns how many."""
    limit, n_within = np.int32(-1), 0
    while n_within < min(wanted, stop - first):
        # Seen as unsigned, the distances up to the limit wrap round to the far end.
        step, floor = np.uint32(_FAR), np.int32(limit + 1)
        for other in range(at(first), at(stop)):
            step = min(step, np.uint32(distances[other] - floor))
        limit, count = np.int32(floor + step), np.int32(0)
        for other in range(at(first), at(stop)):
            count = np.int32(count + (distances[other] <= limit))
        n_within = int(count)
    n_listed = 0
    for other in range(at(first), at(stop)):
        out[at(n_listed)] = other
        n_listed += distances[other] <= limit
    return n_listed


@lean
def _allot(
    distances: np.ndarray,
    listed: np.ndarray,
    n_listed: int,
    copies: np.ndarray,
    places: float,
    share_ties: bool,
    parts: np.ndarray,
) -> float:
    """Hand out the places among the listed rows, nearest first. Returns how many were taken."""
    # Step back from the farthest distance for as long as the nearer rows fill the places.
    limit, nearer, tied = _FAR, places, 0.0
    while nearer >= places - _SLACK:
        farthest = -1
        for n in range(n_listed):
            distance = distances[listed[n]]
            farthest = max(farthest, distance if distance < limit else -1)
        limit, nearer, tied = farthest, 0.0, 0.0
        for n in range(n_listed):
            nearer += copies[listed[n]] * (distances[listed[n]] < limit)
            tied += copies[listed[n]] * (distances[listed[n]] == limit)
    left = min(places - nearer, tied)
    taken, share = nearer + left, left / tied if tied > 0 else 0.0
    for n in range(n_listed):
        weight, distance = copies[listed[n]], distances[listed[n]]
        part = (weight * share if share_ties else min(weight, left)) * (distance == limit)
        left -= part
        parts[n] = part + weight * (distance < limit)
    return taken


@kernel
def _relief(
    codes: np.ndarray,
    words: np.ndarray,
    known: np.ndarray,
    lows: np.ndarray,
    unit: int,
    incomplete: np.ndarray,
    missing_distance: np.ndarray,
    missing_distances: np.ndarray,
    starts: np.ndarray,
    copies: np.ndarray,
    places: float,
    share_ties: bool,
    factors: np.ndarray,
    missing_difference: np.ndarray,
) -> np.ndarray:
    """The scores times the number of rows. Class `c` has the rows from `starts[c]`."""
    n_rows, n_attributes = codes.shape
    scores, parts = np.zeros(n_attributes), np.zeros(n_rows)
    distances, listed = np.empty(n_rows, np.int32), np.empty(n_rows + 1, np.uint32)
    own = 0
    for row in range(n_rows):
        while row >= starts[own + 1]:
            own += 1
        _count_differences(row, words, known, lows, unit, distances)
        for place in range(len(incomplete)):
            least = missing_distance[place] if codes[row, incomplete[place]] < 0 else np.int32(0)
            for other in range(n_rows):
                distances[other] += max(least, missing_distances[place, other])

        weight = copies[row]
        copies[row] = max(weight - 1, 0.0)  # a row is not its own neighbour, but its copies are
        for c in range(len(factors)):
            first, stop = starts[c], starts[c + 1]
            wanted, n_listed, taken = int(min(places, n_rows)) + (c == own), 0, 0.0
            while taken < places - _SLACK and n_listed < stop - first:
                n_listed = _shortlist(distances, first, stop, wanted, listed)
                taken = _allot(distances, listed, n_listed, copies, places, share_ties, parts)
                wanted = 2 * n_listed  # rows that weigh under 1 leave places open
            n_kept = 0
            for n in range(n_listed):
                listed[at(n_kept)], parts[at(n_kept)] = listed[n], parts[n]
                n_kept += parts[n] > 0
            if taken < _LEAST_TAKEN:  # or the division below would overflow
                for n in range(n_kept):
                    parts[n] /= taken
                taken = 1.0
            for n in range(n_kept):
                neighbour, amount = listed[n], parts[n] * (weight * factors[own, c] / taken)
                for i in range(n_attributes):
                    ours, theirs, if_missing = (
                        codes[row, i],
                        codes[neighbour, i],
                        missing_difference[i],
                    )
                    difference = 1.0 if ours != theirs else 0.0
                    scores[i] += amount * (if_missing if ours | theirs < 0 else difference)
        copies[row] = weight
    return scores
