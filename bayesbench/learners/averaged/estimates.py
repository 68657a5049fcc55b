"""From one group's counts to its probabilities.

The joint of a row that has every child at its mode is worked out once. Any other row's is that
times one ratio for each cell that it lists. A product that could leave the range of floats is
held as a mantissa and a power of two, class by class, so no logarithm is needed.
"""

from typing import NamedTuple

import numpy as np

from bayesbench._jit import borrowing_kernel, kernel
from bayesbench.counts._simd import (
    LANES,
    Lanes,
    aligned,
    exponent_of,
    larger,
    load,
    power_of_two,
    spread,
    store,
)
from bayesbench.errors import BayesbenchError
from bayesbench.learners.averaged.cells import STEP, Layout, Rows
from bayesbench.learners.averaged.counts import Counts
from bayesbench.learners.averaged.packing import FULL_WORDS, load_full, load_small

_SAFE_EXPONENT = 1000
# Plain joints start this many powers of two up, which nearly doubles how far they can fall.
_PLAIN_LIFT = 960.0
_PLAIN_RANGE = 1850  # leaves room for a model's share


class Estimates(NamedTuple):
    """How counts become probabilities."""

    pseudo_counts: np.ndarray  # per attribute, what each of its values gains as a child
    shares: np.ndarray  # per attribute, a factor for the joints of the sets that have it
    joint_per_cell: float  # the smoothing terms of P(y, parents)
    joint_mass: float
    min_count: float  # the least weight of a usable group
    left_out: float  # the weight taken from every count but a set's total
    run: int  # how many factors can be multiplied before rescaling
    plain: bool  # no joint can underflow, so none needs an exponent


class Tables(NamedTuple):
    """One group's probabilities. Each cell or owner has `width` slots."""

    ratios: np.ndarray  # by cell: P(cell | y, parents) / P(mode | y, parents)
    modal_joint: np.ndarray  # the mantissas by class, then the exponents
    listed: np.ndarray  # by owner: the weight of its entries, and zeros between groups
    floors: np.ndarray  # by owner: the ratio of a cell with a count of 0
    slopes: np.ndarray  # by owner: what each unit of count adds to that
    wanted: np.ndarray  # the slots of all the cells that the test rows list, a lane at a time
    real: np.ndarray  # by class 1, and 0 for the padding
    joints: np.ndarray  # scratch for one row, laid out like the modal joint


def plan_estimates(
    layout: Layout,
    total_weight: float,
    child_terms: tuple[float, float],
    joint_terms: tuple[float, float],
    min_count: float,
) -> Estimates:
    """Settle the estimates, from the ``(per_cell, mass)`` smoothing terms of each kind."""
    pseudo_counts = child_terms[0] + child_terms[1] / layout.n_values
    rarest = pseudo_counts / (total_weight + pseudo_counts * layout.n_values)
    least = rarest.min(initial=0.5)
    if not least > 2.0 ** (-_SAFE_EXPONENT / STEP):
        raise BayesbenchError(
            f"The smoothing is too slight for a total weight of {total_weight:g}: "
            "raise m, or scale the sample weights down."
        )
    gain = joint_terms[0] + joint_terms[1] / layout.n_classes
    fall = np.log2(total_weight / gain + layout.n_classes) - np.log2(rarest).sum()
    return Estimates(
        pseudo_counts=pseudo_counts,
        shares=np.ones(len(pseudo_counts)),
        joint_per_cell=float(joint_terms[0]),
        joint_mass=float(joint_terms[1]),
        min_count=float(min_count),
        left_out=0.0,
        run=int(_SAFE_EXPONENT / -np.log2(least)) // STEP * STEP,
        plain=bool(fall < _PLAIN_RANGE),
    )


def start_tables(layout: Layout, rows: Rows) -> Tables:
    """Room for the probabilities that these rows need."""
    width, size = layout.width, (2 * len(layout.n_values) + 1) * layout.width
    listed = rows.frequencies > 0
    listed[layout.first_cells[:-1] + 1 + layout.modes] = False
    standing = np.bincount(layout.stand_ins[listed], minlength=len(listed))
    wanted = standing.repeat(width // LANES).nonzero()[0] * LANES
    return Tables(
        ratios=aligned(len(layout.owners), 1.0),
        modal_joint=aligned(2 * width),
        listed=aligned(size),
        floors=aligned(size, 1.0),
        slopes=aligned(size),
        wanted=wanted.astype(np.uint32),
        real=(np.arange(width) < layout.n_classes).astype(np.float64),
        joints=aligned(2 * width),
    )


@borrowing_kernel
def estimate_group(
    tables: Tables,
    counts: Counts,
    index: int,
    group: int,
    layout: Layout,
    estimates: Estimates,
    rows: Rows,
    tested: np.ndarray,
) -> bool:
    """Set the modal joint and the ratios that `tested` rows need; say if the group is usable."""
    ratios, modal_joint, listed, floors, slopes, wanted, real, _ = tables
    n_classes, width, n_values, _, _, owners, _ = layout
    parents = counts.parent_sets[index]
    first, last = counts.group_starts[group], counts.group_starts[group + 1]
    words = counts.words[counts.word_starts[group] : counts.word_starts[group + 1]]
    slots = counts.slots[first:last]
    small = len(words) == LANES * len(slots)
    for entry in range(len(slots)):
        own = owners[slots[entry]]
        store(listed, own, load(listed, own) + _unpack(words, entry, small))
    spare = 2 * len(n_values) * width  # it has gathered the class totals
    weight = -estimates.left_out
    for label in range(n_classes):
        weight += listed[spare + label]

    n_outcomes, share = float(n_classes), 1.0
    for level in range(len(parents)):
        n_outcomes *= n_values[parents[level]]
        share *= estimates.shares[parents[level]]
    gain = estimates.joint_per_cell + estimates.joint_mass / n_outcomes
    scale = spread(share / (counts.set_weights[index] + gain * n_outcomes))
    zero, one, left_out = spread(0.0), spread(1.0), spread(estimates.left_out)
    for lane in range(0, width, LANES):
        totals = load(listed, spare + lane) - left_out
        store(listed, spare + lane, zero)
        joint = (larger(totals, zero) + spread(gain)) * scale
        level, exponent, until_rescale = 0, zero, 0
        for attribute in range(len(n_values)):
            missing = 2 * attribute * width + lane
            own = missing + width
            known = totals - load(listed, missing)
            modal = known - load(listed, own)
            store(listed, missing, zero)
            store(listed, own, zero)
            if level < len(parents) and parents[level] == attribute:
                level += 1
                store(floors, own, one)
                store(slopes, own, zero)
                continue
            if until_rescale == 0:
                joint, exponent = rescaled(joint, exponent)
                until_rescale = estimates.run
            until_rescale -= 1
            pseudo = spread(estimates.pseudo_counts[np.uint64(attribute)])
            modal = larger(modal, zero) + pseudo
            known = larger(known, zero) + pseudo * spread(n_values[np.uint64(attribute)])
            inverse = one / modal
            joint = joint * (modal / known)
            store(floors, own, pseudo * inverse)
            store(slopes, own, inverse)
            # A missing child has no factor, as if its value had all the weight.
            store(floors, missing, known * inverse)
        joint, exponent = rescaled(joint, exponent)
        if estimates.plain:
            joint = joint * power_of_two(exponent + spread(_PLAIN_LIFT))
        store(modal_joint, lane, joint * load(real, lane))
        store(modal_joint, width + lane, exponent)

    # Fill every cell that some row lists, or only those of these rows where they are fewer.
    if len(tested) * len(rows.slots) * width >= len(rows.origins) * len(wanted) * LANES // 2:
        for item in range(len(wanted)):
            slot = wanted[item]
            store(ratios, slot, load(floors, owners[slot]))
    else:
        for member in range(len(tested)):
            row = tested[member]
            for lane in range(0, width, LANES):
                for item in range(rows.starts[row], rows.starts[row + 1]):
                    slot = rows.slots[np.uint64(item)]
                    store(ratios, slot + lane, load(floors, owners[slot] + lane))
    for entry in range(len(slots)):
        slot = slots[entry]
        count, own = larger(_unpack(words, entry, small) - left_out, zero), owners[slot]
        store(ratios, slot, load(floors, own) + count * load(slopes, own))
    return len(parents) == 0 or (weight > 0 and weight >= estimates.min_count)


@kernel(inline=True)
def _unpack(words: np.ndarray, entry: int, small: bool) -> Lanes:
    return load_small(words, entry * LANES) if small else load_full(words, entry * FULL_WORDS)


@kernel(inline=True)
def rescaled(mantissa: Lanes, exponent: Lanes) -> tuple[Lanes, Lanes]:
    """The same numbers, exactly, with the mantissas in [1, 2). A mantissa of 0 stays 0."""
    shift = exponent_of(mantissa)
    return mantissa * power_of_two(spread(0.0) - shift), exponent + shift
