"""Counting by vector addition, for tables of few values and rows of whole weights.

A row is one-hot encoded: its weight in the column of the totals and in that of each value that it
lists, and else 0. A group's counts in one class are the sum of its rows' vectors, which takes as
many instructions for sixteen values as `group_counts` takes for one.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types

from bayesbench.counts._ande.batch import CountBatch
from bayesbench.counts._ande.group_counts import TrainingRows
from bayesbench.counts._ande.groups import Grouping, regroup
from bayesbench.counts._ande.layout import Layout
from bayesbench.counts._ande.packing import FULL_WORDS, SMALL_LIMIT, store_full
from bayesbench.counts._simd import LANES, address, aligned, any_nonzero, define, load
from bayesbench.support.kernels import borrowing_kernel, lean

_BLOCK = 16  # columns that are added at a time
_FEWEST_ROWS = 1024  # lists count fewer as fast, and a small study then compiles less
_MOST_ELEMENTS = 2**23
_MOST_SUMS = 2**21
# Past these, lists are cheaper: the elements for each value that a row lists, and likewise the
# sums of a set's groups.
_ELEMENTS_PER_LISTED = 16
_SUMS_PER_LISTED = 2


class OneHotRows(NamedTuple):
    """The encoded rows. A table holds one group's sums: for each class, one per column."""

    vectors: np.ndarray  # per row, `length` columns
    length: int
    offsets: np.ndarray  # per column, the offset of its value
    rare_rows: np.ndarray  # for one attribute after another, the rows that are not at its mode
    rare_starts: np.ndarray
    prefixes: np.ndarray  # per row, its group by all the parents but the last
    prefix_tables: np.ndarray  # per such group
    tables: np.ndarray  # per value id of the last parent and such group; zeros between sets
    quads: np.ndarray  # scratch: per column, the small sums of four classes
    four: np.ndarray  # scratch: the same for one column, as floats


def encode_rows(training: TrainingRows, layout: Layout, n: int) -> OneHotRows | None:
    """The rows encoded for sets of `n` parents, unless that cannot be done or would not pay."""
    rows, weight = training.rows, training.weights.sum()
    if len(rows.origins) < _FEWEST_ROWS or len(training.sparse):
        return None
    if not (n and training.small_limit and weight < 2**32):
        return None
    offsets = training.scanned[:: layout.width // LANES].copy()
    n_rows, length = len(rows.origins), -(-len(offsets) // _BLOCK) * _BLOCK
    table, sizes = layout.width * length, np.sort(layout.n_values)[::-1] + 1.0
    if (
        sizes[:n].prod() * table > _MOST_SUMS
        or n_rows * length > min(_ELEMENTS_PER_LISTED * len(rows.offsets), _MOST_ELEMENTS)
        or (sizes.mean() - 1) ** n * table > _SUMS_PER_LISTED * len(rows.offsets)
    ):
        return None
    whole = np.uint16 if weight < SMALL_LIMIT else np.uint32
    encoded = OneHotRows(
        vectors=_zeros(n_rows * length, whole),
        length=length,
        offsets=offsets,
        rare_rows=np.empty(len(rows.offsets), dtype=np.uint32),
        rare_starts=np.zeros(len(sizes) + 1, dtype=np.int64),
        prefixes=np.empty(n_rows, dtype=np.uint32),
        prefix_tables=_zeros(int(sizes[: n - 1].prod()) * table, whole),
        tables=_zeros(int(sizes[:n].prod()) * table, whole),
        quads=np.empty(LANES * length, dtype=np.uint16),
        four=np.empty(LANES),
    )
    places = np.zeros(len(layout.owners), dtype=np.uint32)  # so that padding falls on the totals
    places[offsets] = np.arange(len(offsets))
    _encode(encoded, places, training, layout)
    return encoded


def _zeros(size: int, whole: type) -> np.ndarray:
    return aligned(size * np.dtype(whole).itemsize // 8).view(whole)


@borrowing_kernel
def _encode(
    encoded: OneHotRows, places: np.ndarray, training: TrainingRows, layout: Layout
) -> None:
    _, starts, offsets, columns, _ = training.rows
    for row in range(len(training.weights)):
        vector, weight = encoded.vectors[row * encoded.length :], int(training.weights[row])
        vector[0] = weight
        for item in range(starts[row], starts[row + 1]):
            vector[places[offsets[np.uint64(item)]]] = weight
    n_rare = 0
    for attribute in range(len(columns)):
        column, mode = columns[attribute], layout.modes[attribute]
        for row in range(len(column)):
            encoded.rare_rows[np.uint64(n_rare)] = row
            n_rare += column[row] != mode
        encoded.rare_starts[attribute + 1] = n_rare


@borrowing_kernel
def count_one_hot(
    encoded: OneHotRows,
    counts: CountBatch,
    training: TrainingRows,
    layout: Layout,
    grouping: Grouping,
) -> tuple[int, int]:
    """Fill `counts`, and return its numbers of groups and entries.

    The groups with the last parent at its mode are what the others leave of their prefix.
    """
    n, size = counts.parent_sets.shape[1], layout.width * encoded.length
    columns, members, bounds = (
        training.rows.columns,
        grouping.members[n - 1],
        grouping.bounds[n - 1],
    )
    n_kept = 0
    for index in range(len(counts.parent_sets)):
        parents = counts.parent_sets[index]
        new_prefix = index == 0
        for level in range(n - 1):
            new_prefix |= parents[level] != grouping.parents[level]
        if new_prefix:
            regroup(grouping, parents[:-1], training.rows, layout)
            _add_prefixes(encoded, members, bounds[: grouping.n_groups[n - 1] + 1], training, size)
        last, n_prefixes = parents[n - 1], grouping.n_groups[n - 1]
        codes, mode, stride = columns[last], layout.modes[last], n_prefixes * size
        for item in range(encoded.rare_starts[last], encoded.rare_starts[last + 1]):
            row = encoded.rare_rows[np.uint64(item)]
            start = (codes[row] + 1) * stride + encoded.prefixes[row] * size
            _add_row(encoded.tables, start + training.classes[row] * encoded.length, encoded, row)

        modal = encoded.tables[(mode + 1) * stride :]
        for place in range(stride):
            modal[place] = encoded.prefix_tables[place]
        for turn in range(-1, layout.n_values[last]):
            value = mode if turn == layout.n_values[last] - 1 else turn + (turn >= mode)
            for prefix in range(n_prefixes):
                table = encoded.tables[(value + 1) * stride + prefix * size :]
                weight = 0
                for label in range(layout.n_classes):
                    weight += table[label * encoded.length]
                if weight == 0:
                    continue
                if value != mode:
                    remainder = modal[prefix * size :]
                    for place in range(size):
                        remainder[place] -= table[place]
                known = value >= 0
                for level in range(n - 1):
                    code = columns[parents[level], members[bounds[prefix]]]
                    counts.parent_values[n_kept, level] = code
                    known &= code >= 0
                if known:
                    counts.parent_values[n_kept, n - 1] = value
                    counts.set_weights[index] += weight
                    _write_group(counts, n_kept, table, encoded, layout.width, weight < SMALL_LIMIT)
                    n_kept += 1
                for place in range(size):
                    table[place] = 0
        counts.set_starts[index + 1] = n_kept
    return n_kept, counts.group_starts[n_kept]


@borrowing_kernel
def _add_prefixes(
    encoded: OneHotRows, members: np.ndarray, bounds: np.ndarray, training: TrainingRows, size: int
) -> None:
    for place in range((len(bounds) - 1) * size):
        encoded.prefix_tables[place] = 0
    for prefix in range(len(bounds) - 1):
        for member in range(np.int64(bounds[prefix]), np.int64(bounds[prefix + 1])):
            row = members[np.uint64(member)]
            encoded.prefixes[row] = prefix
            start = prefix * size + training.classes[row] * encoded.length
            _add_row(encoded.prefix_tables, start, encoded, row)


@borrowing_kernel
def _write_group(
    counts: CountBatch, group: int, table: np.ndarray, encoded: OneHotRows, width: int, small: bool
) -> None:
    """Vectors that are all 0 are written and then overwritten, which beats a branch."""
    offsets, words = counts.offsets[counts.group_starts[group] :], counts.words
    start, length, four, n_found = counts.word_starts[group], encoded.length, encoded.four, 0
    quads, packed = encoded.quads, encoded.quads.view(np.uint64)
    for lane in range(0, width, LANES):
        a, b = table[lane * length :], table[(lane + 1) * length :]
        c, d = table[(lane + 2) * length :], table[(lane + 3) * length :]
        if small:
            for column in range(length):
                quads[4 * column], quads[4 * column + 1] = a[column], b[column]
                quads[4 * column + 2], quads[4 * column + 3] = c[column], d[column]
            entries = words[start:].view(np.uint64)
            for column in range(len(encoded.offsets)):
                quad = packed[column]
                offsets[np.uint64(n_found)] = encoded.offsets[column] + lane
                entries[np.uint64(n_found)] = quad
                n_found += quad != np.uint64(0)
        else:
            for column in range(len(encoded.offsets)):
                four[0], four[1], four[2], four[3] = a[column], b[column], c[column], d[column]
                offsets[np.uint64(n_found)] = encoded.offsets[column] + lane
                store_full(words, start + n_found * FULL_WORDS, load(four, 0))
                n_found += any_nonzero(load(four, 0))
    counts.group_starts[group + 1] = counts.group_starts[group] + n_found
    counts.word_starts[group + 1] = start + n_found * (LANES if small else FULL_WORDS)


@lean
def _add_row(sums: np.ndarray, start: int, encoded: OneHotRows, row: int) -> None:
    first, place = row * encoded.length, 0
    while place < encoded.length:
        _add_block(sums, start + place, encoded.vectors, first + place)
        place += _BLOCK


def _add_block(sums: np.ndarray, start: int, vectors: np.ndarray, first: int) -> None:
    sums[start : start + _BLOCK] += vectors[first : first + _BLOCK]


def _emit_add_block(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    block = ir.VectorType(context.get_data_type(signature.args[0].dtype), _BLOCK)
    sums, row = (address(context, builder, signature, args, block, at) for at in (0, 2))
    total = builder.add(builder.load(sums, align=2), builder.load(row, align=2))
    builder.store(total, sums, align=2)
    return context.get_dummy_value()


for _whole in (types.uint16, types.uint32):
    define(_add_block, _emit_add_block, types.void, *(_whole[::1], types.intp) * 2)
