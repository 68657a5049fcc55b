"""Adding the joints of some parent sets to the running sums of rows that are left out in turn.

A row has a sum for each number of children and each class. The children come in *blocks*, short
enough that a product within one cannot underflow, and a block's sums of one class share a power of
two. A *value id* numbers the values of all the children, and the last is for missing. A table has
`width` floats for each id, and an *offset* is a position in it.
"""

from typing import NamedTuple

import numpy as np

from bayesbench.counts._held_out import ALONE
from bayesbench.counts._scaled import NO_EXPONENT, rescaled
from bayesbench.counts._simd import (
    LANES,
    any_nonzero,
    larger,
    load,
    one_hot,
    power_of_two,
    spread,
    store,
)
from bayesbench.support.kernels import borrowing_kernel


class NestedRows(NamedTuple):
    """The training rows."""

    columns: np.ndarray  # the codes of the possible parents, one attribute after another
    offsets: np.ndarray  # by row and child, the offset of its value
    y: np.ndarray
    weights: np.ndarray
    owners: np.ndarray  # per value id but the last, its child
    children: np.ndarray  # per child, its row of `columns`
    pseudo_counts: np.ndarray  # per child, what each of its values gains
    masses: np.ndarray  # per child, what its total gains
    n_classes: int
    width: int
    block: int  # children per block


class Sums(NamedTuple):
    """The sums of the rows from `first` on."""

    first: int
    levels: np.ndarray  # per row, how many parents the sets in its sums have; -1 before any
    mantissas: np.ndarray  # by row, vector, child and lane
    exponents: np.ndarray  # by row, block and class


class Scratch(NamedTuple):
    """One group's tables. A group is the rows that share the values of a parent set."""

    counts: np.ndarray  # by offset, and zeros between groups
    totals: np.ndarray  # by child and class; zeros between groups
    classes: np.ndarray  # by class, the group's weight
    factors: np.ndarray  # by offset, P(x_i | y, parents)
    held_factors: np.ndarray  # the same, with 1 taken from the count and from the total
    listed: np.ndarray  # the group's values
    is_listed: np.ndarray  # per value id, whether it is listed; false between groups
    heads: np.ndarray  # per value of a parent, the first row of its chain; -1 between groups
    links: np.ndarray  # per row, the next of its chain
    members: np.ndarray  # the group's rows


@borrowing_kernel
def add_sets(
    sums: Sums,
    training: NestedRows,
    scratch: Scratch,
    rows: np.ndarray,
    parent: int,
    partners: np.ndarray,
    gains: np.ndarray,
    totals: np.ndarray,
    level: int,
) -> None:
    """Add the sets of `parent` and each partner, in which P(y, parents) is (f + gain) / total.

    `rows` are sorted by the parent. Finishing one of its values before the next keeps the sums of
    those rows in the cache from partner to partner.
    """
    columns, heads, links, members = training.columns, scratch.heads, scratch.links, scratch.members
    first = 0
    while first < len(rows):
        stop = first
        while stop < len(rows) and columns[parent, rows[stop]] == columns[parent, rows[first]]:
            stop += 1
        for place in range(len(partners)):
            partner = partners[place]
            for at in range(stop - 1, first - 1, -1):
                value = columns[partner, rows[at]]
                if value >= 0:
                    links[rows[at]], heads[value] = heads[value], rows[at]
            for at in range(first, stop):
                value = columns[partner, rows[at]]
                if value < 0 or heads[value] < 0:
                    continue
                row, size, weight, wanted = heads[value], np.int64(0), 0.0, False
                heads[value] = -1
                while row >= 0:
                    members[size] = row
                    if 0 <= row - sums.first < len(sums.levels):
                        wanted |= sums.levels[row - sums.first] <= level
                    row, size, weight = links[row], size + 1, weight + training.weights[row]
                if wanted and (weight > ALONE or level == 0):
                    _estimate(training, scratch, size, parent, partner)
                    _add_group(sums, training, scratch, size, gains[place], totals[place], level)
        first = stop


@borrowing_kernel
def _estimate(training: NestedRows, scratch: Scratch, size: int, parent: int, partner: int) -> None:
    """Set the factors of every value that the group's rows take."""
    counts, totals, classes, factors, held_factors, listed, is_listed, _, _, members = scratch
    offsets, owners, width = training.offsets, training.owners, training.width
    n_children, n_ids = offsets.shape[1], len(owners)
    for c in range(width):
        classes[c] = 0
    for member in range(size):
        row = np.uint64(members[member])
        own, weight = np.uint64(training.y[row]), training.weights[row]
        classes[own] += weight
        for child in range(n_children):
            counts[offsets[row, child] + own] += weight

    n_listed = 0
    if size * n_children >= 4 * n_ids:
        n_listed = n_ids
        for value_id in range(n_ids):
            listed[value_id] = value_id
    else:
        for member in range(size):
            for child in range(n_children):
                value_id = offsets[members[member], child] // np.uint32(width)
                listed[np.uint64(n_listed)] = value_id
                n_listed += not is_listed[value_id]
                is_listed[value_id] = True

    zero, one = spread(0.0), spread(1.0)
    for item in range(n_listed):
        offset, place = listed[item] * width, owners[listed[item]] * width
        for lane in range(0, width, LANES):
            store(totals, place + lane, load(totals, place + lane) + load(counts, offset + lane))
    for item in range(n_listed):
        value_id = listed[item]
        child, offset = owners[value_id], value_id * width
        is_listed[value_id] = False
        is_parent = training.children[child] == parent or training.children[child] == partner
        pseudo, mass = spread(training.pseudo_counts[child]), spread(training.masses[child])
        for lane in range(0, width, LANES):
            count, total = load(counts, offset + lane), load(totals, child * width + lane)
            held = (larger(count - one, zero) + pseudo) / (larger(total - one, zero) + mass)
            store(factors, offset + lane, one if is_parent else (count + pseudo) / (total + mass))
            store(held_factors, offset + lane, one if is_parent else held)
            store(counts, offset + lane, zero)
    for place in range(0, len(totals), LANES):
        store(totals, place, zero)


@borrowing_kernel
def _add_group(
    sums: Sums,
    training: NestedRows,
    scratch: Scratch,
    size: int,
    gain: float,
    total: float,
    level: int,
) -> None:
    _, levels, mantissas, exponents = sums
    offsets, width, block = training.offsets, training.width, training.block
    factors, held_factors = scratch.factors, scratch.held_factors
    n_children = offsets.shape[1]
    n_blocks = (n_children + block - 1) // block
    zero, one = spread(0.0), spread(1.0)
    for member in range(size):
        row = np.uint64(scratch.members[member])
        place = scratch.members[member] - sums.first
        if not 0 <= place < len(levels) or levels[place] > level:
            continue
        if levels[place] < level:  # the row no longer backs off, so its sums start again
            levels[place] = level
            for at in range(place * n_blocks * width, (place + 1) * n_blocks * width):
                exponents[at] = NO_EXPONENT
        for lane in range(0, width, LANES):
            own = one_hot(training.y[row] - lane)
            others = one - own
            joint = (larger(load(scratch.classes, lane) - own, zero) + spread(gain)) / spread(total)
            exponent, start = zero, (place * width + lane) * n_children
            for number in range(n_blocks):
                first, stop = number * block, min((number + 1) * block, n_children)
                joint, exponent = rescaled(joint, exponent)
                at = (place * n_blocks + number) * width + lane
                so_far = load(exponents, at)
                top = larger(so_far, exponent)
                if any_nonzero(top - so_far):
                    store(exponents, at, top)
                    drop = power_of_two(so_far - top)
                    for item in range(start + first * LANES, start + stop * LANES, LANES):
                        store(mantissas, item, load(mantissas, item) * drop)
                scale, item = power_of_two(exponent - top), start + first * LANES
                if any_nonzero(own):
                    for child in range(first, stop):
                        offset = offsets[row, np.uint64(child)] + lane
                        factor = load(factors, offset) * others + load(held_factors, offset) * own
                        joint = joint * factor
                        store(mantissas, item, load(mantissas, item) + joint * scale)
                        item += LANES
                else:
                    for child in range(first, stop):
                        joint = joint * load(factors, offsets[row, np.uint64(child)] + lane)
                        store(mantissas, item, load(mantissas, item) + joint * scale)
                        item += LANES
