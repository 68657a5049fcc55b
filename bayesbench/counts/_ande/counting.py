"""Sparse counts of class and child, for each combination of parent values that occurs."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, combinations, islice
from typing import NamedTuple

import numpy as np

from bayesbench.counts._ande.batch import CountBatch
from bayesbench.counts._ande.group_counts import (
    TrainingRows,
    collect,
    count_group,
    count_level,
    pack,
    training_rows,
)
from bayesbench.counts._ande.groups import Grouping, regroup, start_grouping
from bayesbench.counts._ande.layout import Layout, ListedRows, list_rows
from bayesbench.counts._ande.one_hot import count_one_hot, encode_rows
from bayesbench.counts._ande.packing import FULL_WORDS
from bayesbench.counts._simd import LANES, aligned, load, store
from bayesbench.support.kernels import borrowing_kernel

_BATCH_ENTRIES = 2**20
_SETS_PLANNED_AT_ONCE = 2**14
_MOST_PREFIX_FLOATS = 2**20


class _Workspace(NamedTuple):
    """Child tables. A *prefix* is a set of parents without its last."""

    table: np.ndarray  # one group's, and zeros between groups
    prefix_tables: np.ndarray  # those of the prefix's groups, one after another
    remainders: np.ndarray  # the same, less the groups that this set has counted so far
    found: np.ndarray  # one group's counts, entry by entry


def count_batches(
    codes: np.ndarray, y: np.ndarray, weights: np.ndarray, layout: Layout, n: int, skip: int = 0
) -> Iterator[CountBatch]:
    """Count every set of `n` parents after the first `skip`, a few megabytes at a time.

    The weights must be positive.
    """
    rows = list_rows(codes, layout)
    training = training_rows(rows, y, weights, layout)
    most_words = LANES if weights.sum() < training.small_limit else FULL_WORDS
    grouping = start_grouping(len(codes), n, len(rows.frequencies))
    size = len(layout.owners)
    if encoded := encode_rows(training, layout, n):
        count = partial(count_one_hot, encoded)
    else:
        # Tables larger than the rows' lists would cost more to copy than to count again.
        room = min(len(rows.offsets), _MOST_PREFIX_FLOATS)
        workspace = _Workspace(aligned(size), aligned(room), aligned(room), aligned(size + LANES))
        count = partial(_count, workspace)
    for parent_sets, most_groups, most_entries in _plan_batches(rows, layout, n, skip):
        counts = CountBatch(
            parent_sets=parent_sets,
            set_weights=np.zeros(len(parent_sets)),
            set_starts=np.zeros(len(parent_sets) + 1, dtype=np.int64),
            # One spare, since a group's values are written before it is known to be wanted.
            parent_values=np.empty((most_groups + 1, n), dtype=np.int32),
            group_starts=np.zeros(most_groups + 1, dtype=np.int64),
            # Room for a group that is counted only to be subtracted, and for a write too many.
            offsets=np.empty(most_entries + size // LANES + 1, dtype=np.uint32),
            word_starts=np.zeros(most_groups + 1, dtype=np.int64),
            words=np.empty((most_entries + 1) * most_words, dtype=np.uint16),
        )
        n_groups, n_entries = count(counts, training, layout, grouping)
        counts.parent_values.resize((n_groups, n), refcheck=False)
        counts.group_starts.resize(n_groups + 1, refcheck=False)
        counts.offsets.resize(n_entries, refcheck=False)
        counts.word_starts.resize(n_groups + 1, refcheck=False)
        counts.words.resize(counts.word_starts[-1], refcheck=False)
        yield counts


def _plan_batches(
    rows: ListedRows, layout: Layout, n: int, skip: int
) -> Iterator[tuple[np.ndarray, int, int]]:
    """Parent sets in lexical order, with upper bounds on each batch's groups and entries."""
    n_attributes, n_rows = rows.columns.shape
    n_seen = np.add.reduceat(rows.frequencies > 0, layout.first_ids[:-1], dtype=np.float64)
    table_entries = (1 + (n_seen - 1).sum() + n_attributes) * layout.width // LANES
    remaining = islice(combinations(range(n_attributes), n), skip, None)
    while planned := list(islice(remaining, _SETS_PLANNED_AT_ONCE)):
        sets = np.fromiter(chain.from_iterable(planned), np.int64).reshape(len(planned), n)
        groups = np.minimum(n_seen[sets].prod(axis=1), max(n_rows, 1))
        entries = np.minimum(groups * table_entries, rows.starts[-1] + n_rows)
        batch_numbers = np.cumsum(entries) // _BATCH_ENTRIES
        start = 0
        for stop in (*(np.flatnonzero(np.diff(batch_numbers)) + 1), len(sets)):
            yield sets[start:stop], int(groups[start:stop].sum()), int(entries[start:stop].sum())
            start = stop


@borrowing_kernel
def _count(
    workspace: _Workspace,
    counts: CountBatch,
    training: TrainingRows,
    layout: Layout,
    grouping: Grouping,
) -> tuple[int, int]:
    """Fill `counts`, and return its numbers of groups and entries.

    The groups with the last parent at its mode hold most of the rows, and come last. Where the
    prefix's tables have room, those groups are not counted: they are what the others leave.
    """
    table, prefix_tables, remainders, found = workspace
    n, size = counts.parent_sets.shape[1], len(table)
    members, bounds = grouping.members[n], grouping.bounds[n]
    n_kept = n_entries = 0
    for index in range(len(counts.parent_sets)):
        parents = counts.parent_sets[index]
        new_prefix = n > 0 and grouping.parents[0] < 0
        for level in range(n - 1):
            new_prefix |= parents[level] != grouping.parents[level]
        n_groups = regroup(grouping, parents, training.rows, layout)
        subtracting = n > 0 and grouping.n_groups[n - 1] * size <= len(prefix_tables)
        if subtracting:
            if new_prefix:
                count_level(prefix_tables, size, grouping, n - 1, training, layout.width)
            for offset in range(0, grouping.n_groups[n - 1] * size, LANES):
                store(remainders, offset, load(prefix_tables, offset))

        for group in range(n_groups):
            first, last = np.int64(bounds[group]), np.int64(bounds[group + 1])
            prefix_known, value = True, 0
            for level in range(n):
                prefix_known &= value >= 0
                value = training.rows.columns[parents[level], members[first]]
                counts.parent_values[n_kept, level] = value
            if not prefix_known or (value < 0 and not subtracting):
                continue

            remainder = grouping.previous[first] * size if subtracting else 0
            derived = subtracting and value == layout.modes[parents[n - 1]]
            if derived:
                source, n_listed = remainders[remainder:], size
            else:
                source, n_listed = (
                    table,
                    count_group(table, members, first, last, training, layout.width),
                )
            weight = 0.0
            for label in range(layout.n_classes):
                weight += source[label]

            offsets = counts.offsets[n_entries:]
            n_found = collect(
                source, offsets, found, members[first:last], n_listed, training, layout
            )
            if subtracting and not derived:
                for entry in range(n_found):
                    offset = remainder + offsets[entry]
                    store(remainders, offset, load(remainders, offset) - load(found, entry * LANES))
            if value >= 0:
                start = counts.word_starts[n_kept]
                end = pack(counts.words, start, found, n_found, weight < training.small_limit)
                n_kept, n_entries = n_kept + 1, n_entries + n_found
                counts.group_starts[n_kept], counts.word_starts[n_kept] = n_entries, end
                counts.set_weights[index] += weight
        counts.set_starts[index + 1] = n_kept
    return n_kept, n_entries
