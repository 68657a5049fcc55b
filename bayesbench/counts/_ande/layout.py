"""Rows as short lists: only the values that differ from their attribute's mode.

A *value id* numbers the values of all the attributes, each attribute's missing value among them.
A child table is a flat array with `width` floats for each id, one per class and padded to whole
SIMD vectors. An *offset* is a position in it. The first ids belong to no attribute: id 0 holds the
class totals, and the next few pad lists to whole steps.
"""

from typing import NamedTuple

import numpy as np

from bayesbench.counts._simd import LANES
from bayesbench.support.kernels import kernel

STEP = 4  # values that the inner loops take at a time


class Layout(NamedTuple):
    """Where each count lies in a child table."""

    n_classes: int
    width: int
    n_values: np.ndarray  # per attribute
    modes: np.ndarray  # per attribute, its most common known value
    first_ids: np.ndarray  # per attribute, the id for missing, which its values follow; and the end
    # Per offset, owner * width + class. Attribute i has two owners: 2i for its missing value, and
    # 2i + 1 for its known values. One more owner has the first ids.
    owners: np.ndarray
    # Per value id, the one listed in its place. An attribute's unseen values all share their first.
    unseen_index: np.ndarray


class ListedRows(NamedTuple):
    """Rows in the two forms that the kernels read, shortest list first.

    That order gives neighbours loops of equal length, which the processor then predicts.
    """

    origins: np.ndarray  # per row, its position in the input
    starts: np.ndarray  # row r lists offsets[starts[r]:starts[r + 1]]
    offsets: np.ndarray  # the offset of each value listed
    columns: np.ndarray  # the codes, one attribute after another
    frequencies: np.ndarray  # per value id, how many rows have it


def plan_layout(codes: np.ndarray, n_values: np.ndarray, n_classes: int) -> Layout:
    """The layout for these training rows."""
    width = -(-n_classes // LANES) * LANES
    # An attribute that is always missing declares no value, but needs a mode like any other.
    n_values = np.maximum(n_values, 1)
    sizes = np.concatenate(([STEP], n_values + 1))
    first_ids = np.cumsum(sizes)
    by_id = np.arange(-1, 2 * len(n_values), 2).repeat(sizes)
    by_id[:STEP] = 2 * len(n_values)
    by_id[first_ids[:-1]] -= 1
    owners = (by_id[:, None] * width + np.arange(width)).astype(np.uint32).ravel()
    modes, unseen_index = np.zeros(len(n_values), dtype=np.int64), np.arange(len(by_id))
    _survey(modes, unseen_index, codes, first_ids)
    return Layout(n_classes, width, n_values, modes, first_ids, owners, unseen_index)


def list_rows(codes: np.ndarray, layout: Layout) -> ListedRows:
    """List each row's values, padded to whole steps."""
    lengths = _lengths(codes, layout.modes)
    # Sixteen bits get a radix sort; past them the order matters little.
    origins = np.argsort(lengths.astype(np.uint16), kind="stable")
    starts = np.zeros(len(codes) + 1, dtype=np.int64)
    np.cumsum(lengths[origins], out=starts[1:])
    offsets = np.empty(starts[-1] + 1, dtype=np.uint32)
    columns = np.empty(codes.shape[::-1], dtype=codes.dtype)
    frequencies = np.zeros(layout.first_ids[-1], dtype=np.int64)
    rows = ListedRows(origins, starts, offsets, columns, frequencies)
    _fill(rows, codes, layout)
    return rows


@kernel
def read_four(array: np.ndarray, start: int) -> tuple[int, int, int, int]:
    """Four items from `start` on, without the test for a negative index."""
    return (
        array[np.uint64(start)],
        array[np.uint64(start + 1)],
        array[np.uint64(start + 2)],
        array[np.uint64(start + 3)],
    )


@kernel
def _survey(
    modes: np.ndarray, unseen_index: np.ndarray, codes: np.ndarray, first_ids: np.ndarray
) -> None:
    frequencies = np.zeros(first_ids[-1], dtype=np.int64)
    for row in range(len(codes)):
        for attribute in range(codes.shape[1]):
            frequencies[np.uint64(first_ids[attribute] + 1 + codes[row, attribute])] += 1
    for attribute in range(codes.shape[1]):
        first, unseen = first_ids[attribute] + 1, 0
        for value in range(first_ids[attribute + 1] - first):
            if frequencies[first + value] > frequencies[first + modes[attribute]]:
                modes[attribute] = value
            if frequencies[first + value] == 0:
                unseen = unseen_index[first + value] = unseen or first + value


@kernel
def _lengths(codes: np.ndarray, modes: np.ndarray) -> np.ndarray:
    lengths = np.zeros(len(codes), dtype=np.int64)
    for row in range(len(codes)):
        length = STEP - 1
        for attribute in range(codes.shape[1]):
            length += codes[row, attribute] != modes[attribute]
        lengths[row] = length - length % STEP
    return lengths


@kernel
def _fill(rows: ListedRows, codes: np.ndarray, layout: Layout) -> None:
    origins, starts, offsets, columns, frequencies = rows
    for row in range(len(codes)):
        origin, end = np.uint64(origins[row]), starts[row]
        for attribute in range(codes.shape[1]):
            code = codes[origin, attribute]
            value_id = layout.first_ids[attribute] + 1 + code
            columns[attribute, row] = code
            frequencies[np.uint64(value_id)] += 1
            # A mode is written and then overwritten, which beats an unpredictable branch.
            offsets[np.uint64(end)] = layout.unseen_index[np.uint64(value_id)] * layout.width
            end += code != layout.modes[attribute]
        for spare in range(end, starts[row + 1]):
            offsets[spare] = spare % STEP * layout.width
