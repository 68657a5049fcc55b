"""The counting behind the information measures.

An entropy follows from the sum of `f log2 f` over the entries of a table of counts, so the kernels
return such sums and keep no table of pairs. Indices are cast to unsigned in the hot loops, which
spares the compiled code its check for negative ones.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import lower_builtin, type_callable

from bayesbench.support.kernels import kernel

_WHOLE = np.arange(4096.0)
TERMS = _WHOLE * np.log2(np.maximum(_WHOLE, 1))  # f log2 f of the small whole counts


def _popcount(word: int) -> int:
    return int(word).bit_count()


@type_callable(_popcount)
def _type_popcount(context: Any) -> Any:
    return lambda word: types.int64


@lower_builtin(_popcount, types.uint64)
def _emit_popcount(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ctpop(args[0])


def by_column(codes: np.ndarray) -> np.ndarray:
    """The transpose, with each column contiguous."""
    columns = np.empty(codes.shape[::-1], dtype=codes.dtype)
    _transpose(codes, columns)
    return columns


@kernel
def _transpose(codes: np.ndarray, columns: np.ndarray) -> None:
    for start in range(0, len(codes), 128):  # blocks keep the strided reads within the cache
        block = codes[start : start + 128]
        for i in range(len(columns)):
            column = columns[i, start:]
            for row in range(len(block)):
                column[row] = block[row, i]


@kernel
def sort_rows(rows: np.ndarray, column: np.ndarray, n_values: int) -> np.ndarray:
    """`rows` in the order of their codes in `column`, missing first. The sort is stable."""
    places = np.zeros(n_values + 2, dtype=np.int64)
    for row in rows:
        places[np.uint64(np.int64(column[np.uint64(row)]) + 2)] += 1
    for value in range(n_values):
        places[value + 1] += places[value]
    ordered = np.empty(len(rows), dtype=np.int64)
    for row in rows:
        bucket = np.uint64(np.int64(column[np.uint64(row)]) + 1)
        ordered[np.uint64(places[bucket])] = row
        places[bucket] += 1
    return ordered


@kernel
def _term(count: float, terms: np.ndarray) -> float:
    if count < len(terms) and int(count) == count:
        return terms[np.uint64(count)]
    return count * np.log2(count)


@kernel
def single_sums(counts: np.ndarray, offsets: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """For each attribute: the sums over (x, y), over x, over y and over the total; the total."""
    sums = np.zeros((5, len(offsets) - 1))
    for i in range(len(offsets) - 1):
        for value in range(offsets[i], offsets[i + 1]):
            of_value = 0.0
            for c in range(counts.shape[1]):
                of_value += counts[value, c]
                sums[0, i] += _term(counts[value, c], terms)
            sums[1, i] += _term(of_value, terms)
        for c in range(counts.shape[1]):
            of_class = 0.0
            for value in range(offsets[i], offsets[i + 1]):
                of_class += counts[value, c]
            sums[2, i] += _term(of_class, terms)
            sums[4, i] += of_class
        sums[3, i] = _term(sums[4, i], terms)
    return sums


@kernel
def set_bits(
    codes: np.ndarray,
    y: np.ndarray,
    places: np.ndarray,
    starts: np.ndarray,
    offsets: np.ndarray,
    bits: np.ndarray,
) -> None:
    """Mark the rows that take value `v` of attribute `i` in `bits[:, starts[i] + v]`.

    The rows of class `c` take the bits from `places[c]` on. A value with no bitset goes to the
    attribute's spare one, after all the others, which is cheaper than a branch.
    """
    n_attributes = codes.shape[1]
    zeros = np.empty(n_attributes, dtype=np.int64)  # where each attribute's code 0 is in `targets`
    targets = np.empty(offsets[-1] + n_attributes, dtype=np.uint32)
    for i in range(n_attributes):
        zeros[i] = offsets[i] + i + 1
        for code in range(-1, offsets[i + 1] - offsets[i]):
            has_set = 0 <= code < starts[i + 1] - starts[i]
            targets[zeros[i] + code] = starts[i] + code if has_set else starts[-1] + i
    for row in range(len(codes)):
        place = places[y[row]]
        places[y[row]] += 1
        word, bit = bits[np.uint64(place >> 6)], np.uint64(1) << np.uint64(place & 63)
        for i in range(n_attributes):
            word[targets[np.uint64(zeros[i] + codes[row, i])]] |= bit


@kernel
def _intersect(bits: np.ndarray, first: int, stop: int, joint: np.ndarray) -> None:
    """Count the rows that each bitset from `first` up to `stop` shares with each earlier one."""
    for word in range(len(bits)):
        for u in range(stop - first):
            mask = bits[word, first + u]
            if mask:
                for v in range(first):
                    joint[u, v] += _popcount(mask & bits[word, v])


@kernel
def bitset_sums(
    bits: np.ndarray,
    words: np.ndarray,
    starts: np.ndarray,
    narrow: np.ndarray,
    counts: np.ndarray,
    offsets: np.ndarray,
    terms: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add the sums over (x_i, x_j, y) and over (x_i, x_j) to `sums[:, i, j]`, for `j < i`.

    Only the attributes listed in `narrow` take part. Class `c` has the words from `words[c]`.
    The last value of an attribute that is never missing has no bitset: its counts are what is left
    of `counts`, which has a row per class and a last one for all classes.
    """
    n_classes = len(words) - 1
    for place in range(1, len(narrow)):
        i = narrow[place]
        first, n_sets, n_values = starts[i], starts[i + 1] - starts[i], offsets[i + 1] - offsets[i]
        pooled = np.zeros((n_values, first), dtype=np.int64)
        for c in range(n_classes + 1):
            joint, layer = pooled, 1
            if c < n_classes:
                joint, layer = np.zeros((n_values, first), dtype=np.int64), 0
                _intersect(bits[words[c] : words[c + 1]], first, first + n_sets, joint)
                for u in range(n_sets):
                    for v in range(first):
                        pooled[u, v] += joint[u, v]
            for earlier in range(place):
                j = narrow[earlier]
                shift = offsets[j] - starts[j]
                total = 0.0
                for u in range(n_values):
                    rest = counts[c, offsets[i] + u]
                    for v in range(starts[j], starts[j + 1]):
                        if u < n_sets:
                            count = joint[u, np.uint64(v)]
                        else:
                            count = counts[c, np.uint64(shift + v)]
                            for other in range(n_sets):
                                count -= joint[other, np.uint64(v)]
                        rest -= count
                        total += terms[count] if count < len(terms) else count * np.log2(count)
                    if shift + starts[j + 1] < offsets[j + 1]:
                        total += terms[rest] if rest < len(terms) else rest * np.log2(rest)
                sums[layer, i, j] += total


@kernel
def sorted_sums(
    columns: np.ndarray,
    partners: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    ends: np.ndarray,
    closes: np.ndarray,
    most_values: int,
    terms: np.ndarray,
) -> np.ndarray:
    """The same two sums for one attribute and each of its `partners`, in time linear in the rows.

    `rows` and their `weights` come in runs of one value of that attribute and one class. A run
    stops at its item of `ends`, and `closes` tells whether it is the last of its value.
    """
    sums = np.zeros((2, len(partners)))
    joint, pooled = np.zeros(most_values), np.zeros(most_values)
    in_run, in_value = np.empty(len(rows), np.int64), np.empty(len(rows), np.int64)
    for place in range(len(partners)):
        column = columns[partners[place]]
        start = n_pooled = 0
        for run in range(len(ends)):
            n_seen = 0
            for at in range(start, ends[run]):
                code = column[np.uint64(rows[np.uint64(at)])]
                if code >= 0:
                    if joint[np.uint64(code)] == 0:
                        in_run[n_seen] = code
                        n_seen += 1
                    joint[np.uint64(code)] += weights[np.uint64(at)]
            start = ends[run]
            for seen in range(n_seen):
                value = in_run[seen]
                if pooled[value] == 0:
                    in_value[n_pooled] = value
                    n_pooled += 1
                pooled[value] += joint[value]
                sums[0, place] += _term(joint[value], terms)
                joint[value] = 0
            if closes[run]:
                for seen in range(n_pooled):
                    sums[1, place] += _term(pooled[in_value[seen]], terms)
                    pooled[in_value[seen]] = 0
                n_pooled = 0
    return sums
