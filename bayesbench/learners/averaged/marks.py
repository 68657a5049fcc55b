"""Counting by vector addition, for tables of few cells and rows of whole weights.

A row is a vector of *marks*: its weight for the totals and each cell that it lists, and else 0.
A group's counts in one class are the sum of its rows' vectors, which takes as many instructions
for sixteen cells as `tallies` takes for one.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types

from bayesbench._jit import borrowing_kernel, lean
from bayesbench.counts._simd import LANES, address, aligned, any_nonzero, define, load
from bayesbench.learners.averaged.cells import Layout
from bayesbench.learners.averaged.counts import Counts
from bayesbench.learners.averaged.groups import Grouping, regroup
from bayesbench.learners.averaged.packing import FULL_WORDS, SMALL_LIMIT, store_full
from bayesbench.learners.averaged.tallies import Sample

_BLOCK = 16  # marks that are added at a time
_MOST_MARKS = 2**23
_MOST_SUMS = 2**21
# Past these, lists are cheaper: the marks for each cell that a row lists, and likewise the sums
# of a set's groups.
_MARKS_PER_LISTED = 16
_SUMS_PER_LISTED = 2


class Marks(NamedTuple):
    """The marked rows. A *sheet* holds one group's sums: for each class, one per mark."""

    vectors: np.ndarray  # per row, `length` marks
    length: int
    slots: np.ndarray  # per mark, the first slot of its cell
    rare_rows: np.ndarray  # for one attribute after another, the rows that are not at its mode
    rare_starts: np.ndarray
    prefixes: np.ndarray  # per row, its group by all the parents but the last
    prefix_sheets: np.ndarray  # per such group
    sheets: np.ndarray  # per cell of the last parent and such group; zeros between sets
    quads: np.ndarray  # scratch: per mark, the small sums of four classes
    four: np.ndarray  # scratch: the same for one mark, as floats


def mark_rows(sample: Sample, layout: Layout, n: int) -> Marks | None:
    """The marks for counting sets of `n` parents, unless that cannot be done or would not pay."""
    rows, weight = sample.rows, sample.weights.sum()
    if not (n and sample.small_limit and weight < 2**32) or len(sample.sparse):
        return None
    slots = sample.scanned[:: layout.width // LANES].copy()
    n_rows, length = len(rows.origins), -(-len(slots) // _BLOCK) * _BLOCK
    sheet, sizes = layout.width * length, np.sort(layout.n_values)[::-1] + 1.0
    if (
        sizes[:n].prod() * sheet > _MOST_SUMS
        or n_rows * length > min(_MARKS_PER_LISTED * len(rows.slots), _MOST_MARKS)
        or (sizes.mean() - 1) ** n * sheet > _SUMS_PER_LISTED * len(rows.slots)
    ):
        return None
    whole = np.uint16 if weight < SMALL_LIMIT else np.uint32
    marks = Marks(
        vectors=_zeros(n_rows * length, whole),
        length=length,
        slots=slots,
        rare_rows=np.empty(len(rows.slots), dtype=np.uint32),
        rare_starts=np.zeros(len(sizes) + 1, dtype=np.int64),
        prefixes=np.empty(n_rows, dtype=np.uint32),
        prefix_sheets=_zeros(int(sizes[: n - 1].prod()) * sheet, whole),
        sheets=_zeros(int(sizes[:n].prod()) * sheet, whole),
        quads=np.empty(LANES * length, dtype=np.uint16),
        four=np.empty(LANES),
    )
    places = np.zeros(len(layout.owners), dtype=np.uint32)  # so that padding marks the totals
    places[slots] = np.arange(len(slots))
    _mark(marks, places, sample, layout)
    return marks


def _zeros(size: int, whole: type) -> np.ndarray:
    return aligned(size * np.dtype(whole).itemsize // 8).view(whole)


@borrowing_kernel
def _mark(marks: Marks, places: np.ndarray, sample: Sample, layout: Layout) -> None:
    _, starts, slots, columns, _ = sample.rows
    for row in range(len(sample.weights)):
        vector, weight = marks.vectors[row * marks.length :], int(sample.weights[row])
        vector[0] = weight
        for item in range(starts[row], starts[row + 1]):
            vector[places[slots[np.uint64(item)]]] = weight
    n_rare = 0
    for attribute in range(len(columns)):
        column, mode = columns[attribute], layout.modes[attribute]
        for row in range(len(column)):
            marks.rare_rows[np.uint64(n_rare)] = row
            n_rare += column[row] != mode
        marks.rare_starts[attribute + 1] = n_rare


@borrowing_kernel
def count_marks(
    marks: Marks, counts: Counts, sample: Sample, layout: Layout, grouping: Grouping
) -> tuple[int, int]:
    """Fill `counts`, and return its numbers of groups and entries.

    The groups with the last parent at its mode are what the others leave of their prefix.
    """
    n, size = counts.parent_sets.shape[1], layout.width * marks.length
    columns, members, bounds = sample.rows.columns, grouping.members[n - 1], grouping.bounds[n - 1]
    n_kept = 0
    for index in range(len(counts.parent_sets)):
        parents = counts.parent_sets[index]
        new_prefix = index == 0
        for level in range(n - 1):
            new_prefix |= parents[level] != grouping.parents[level]
        if new_prefix:
            regroup(grouping, parents[:-1], sample.rows, layout)
            _add_prefixes(marks, members, bounds[: grouping.n_groups[n - 1] + 1], sample, size)
        last, n_prefixes = parents[n - 1], grouping.n_groups[n - 1]
        column, mode, stride = columns[last], layout.modes[last], n_prefixes * size
        for item in range(marks.rare_starts[last], marks.rare_starts[last + 1]):
            row = marks.rare_rows[np.uint64(item)]
            start = (column[row] + 1) * stride + marks.prefixes[row] * size
            _add_row(marks.sheets, start + sample.classes[row] * marks.length, marks, row)

        modal = marks.sheets[(mode + 1) * stride :]
        for place in range(stride):
            modal[place] = marks.prefix_sheets[place]
        for turn in range(-1, layout.n_values[last]):
            value = mode if turn == layout.n_values[last] - 1 else turn + (turn >= mode)
            for prefix in range(n_prefixes):
                sheet = marks.sheets[(value + 1) * stride + prefix * size :]
                weight = 0
                for label in range(layout.n_classes):
                    weight += sheet[label * marks.length]
                if weight == 0:
                    continue
                if value != mode:
                    remainder = modal[prefix * size :]
                    for place in range(size):
                        remainder[place] -= sheet[place]
                known = value >= 0
                for level in range(n - 1):
                    code = columns[parents[level], members[bounds[prefix]]]
                    counts.parent_values[n_kept, level] = code
                    known &= code >= 0
                if known:
                    counts.parent_values[n_kept, n - 1] = value
                    counts.set_weights[index] += weight
                    _write_group(counts, n_kept, sheet, marks, layout.width, weight < SMALL_LIMIT)
                    n_kept += 1
                for place in range(size):
                    sheet[place] = 0
        counts.set_starts[index + 1] = n_kept
    return n_kept, counts.group_starts[n_kept]


@borrowing_kernel
def _add_prefixes(
    marks: Marks, members: np.ndarray, bounds: np.ndarray, sample: Sample, size: int
) -> None:
    for place in range((len(bounds) - 1) * size):
        marks.prefix_sheets[place] = 0
    for prefix in range(len(bounds) - 1):
        for member in range(np.int64(bounds[prefix]), np.int64(bounds[prefix + 1])):
            row = members[np.uint64(member)]
            marks.prefixes[row] = prefix
            start = prefix * size + sample.classes[row] * marks.length
            _add_row(marks.prefix_sheets, start, marks, row)


@borrowing_kernel
def _write_group(
    counts: Counts, group: int, sheet: np.ndarray, marks: Marks, width: int, small: bool
) -> None:
    """Lanes that are all 0 are written and then overwritten, which beats a branch."""
    slots, words = counts.slots[counts.group_starts[group] :], counts.words
    start, length, four, n_found = counts.word_starts[group], marks.length, marks.four, 0
    quads, packed = marks.quads, marks.quads.view(np.uint64)
    for lane in range(0, width, LANES):
        a, b = sheet[lane * length :], sheet[(lane + 1) * length :]
        c, d = sheet[(lane + 2) * length :], sheet[(lane + 3) * length :]
        if small:
            for mark in range(length):
                quads[4 * mark], quads[4 * mark + 1] = a[mark], b[mark]
                quads[4 * mark + 2], quads[4 * mark + 3] = c[mark], d[mark]
            entries = words[start:].view(np.uint64)
            for mark in range(len(marks.slots)):
                quad = packed[mark]
                slots[np.uint64(n_found)] = marks.slots[mark] + lane
                entries[np.uint64(n_found)] = quad
                n_found += quad != np.uint64(0)
        else:
            for mark in range(len(marks.slots)):
                four[0], four[1], four[2], four[3] = a[mark], b[mark], c[mark], d[mark]
                slots[np.uint64(n_found)] = marks.slots[mark] + lane
                store_full(words, start + n_found * FULL_WORDS, load(four, 0))
                n_found += any_nonzero(load(four, 0))
    counts.group_starts[group + 1] = counts.group_starts[group] + n_found
    counts.word_starts[group + 1] = start + n_found * (LANES if small else FULL_WORDS)


@lean
def _add_row(sums: np.ndarray, start: int, marks: Marks, row: int) -> None:
    first, place = row * marks.length, 0
    while place < marks.length:
        _add_block(sums, start + place, marks.vectors, first + place)
        place += _BLOCK


def _add_block(sums: np.ndarray, start: int, vectors: np.ndarray, first: int) -> None:
    sums[start : start + _BLOCK] += vectors[first : first + _BLOCK]


def _emit_add_block(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    block = ir.VectorType(context.get_data_type(signature.args[0].dtype), _BLOCK)
    sums, marks = (address(context, builder, signature, args, block, at) for at in (0, 2))
    total = builder.add(builder.load(sums, align=2), builder.load(marks, align=2))
    builder.store(total, sums, align=2)
    return context.get_dummy_value()


for _whole in (types.uint16, types.uint32):
    define(_add_block, _emit_add_block, types.void, *(_whole[::1], types.intp) * 2)
