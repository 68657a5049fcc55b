"""From one group's counts to its probabilities.

The joint of a row that has every child at its mode is worked out once. Any other row's is that
times one ratio for each value that it lists. A product that could leave the range of floats is
held as a mantissa and a power of two, class by class, so no logarithm is needed.
"""

from typing import NamedTuple

import numpy as np

from bayesbench.counts._ande.batch import CountBatch
from bayesbench.counts._ande.frequencies import Frequencies
from bayesbench.counts._ande.layout import STEP, Layout, ListedRows
from bayesbench.counts._ande.packing import FULL_WORDS, load_full, load_small
from bayesbench.counts._scaled import rescaled
from bayesbench.counts._simd import (
    LANES,
    Vector,
    aligned,
    larger,
    load,
    power_of_two,
    spread,
    store,
)
from bayesbench.errors import BayesbenchError
from bayesbench.support.kernels import borrowing_kernel, kernel

_SAFE_EXPONENT = 1000
# Plain joints start this many powers of two up, which nearly doubles how far they can fall.
_PLAIN_LIFT = 960.0
_PLAIN_RANGE = 1850  # leaves room for a model's share
_SWAMPING = 2.0**60  # a count vanishes when it is added to this many times itself


class Models(NamedTuple):
    """Which n-dependence models are summed, one per set s of parents, and how each is estimated."""

    n: int  # the size of a set
    child_smoothing: tuple[float, float]  # of P(x_i | y, x_s)
    joint_smoothing: tuple[float, float]  # of P(y, x_s)
    min_count: float = 0.0  # the least F(x_s) of a usable set, which must also be above 0
    weights: np.ndarray | None = None  # per attribute, a factor for the sets that have it
    parents: np.ndarray | None = None  # per attribute, whether it may be a parent; by default all
    children: np.ndarray | None = None  # likewise


class Estimates(NamedTuple):
    """How counts become probabilities."""

    pseudo_counts: np.ndarray  # per attribute, what each of its values gains as a child
    shares: np.ndarray  # per attribute, a factor for the joints of the sets that have it
    joint_per_outcome: float  # the smoothing terms of P(y, parents)
    joint_mass: float
    min_count: float  # the least weight of a usable group
    left_out: float  # the weight taken from every count but a set's total
    run: int  # how many factors can be multiplied before rescaling
    plain: bool  # no joint can underflow, so none needs an exponent


class Tables(NamedTuple):
    """One group's probabilities. Each value id or owner has `width` floats."""

    ratios: np.ndarray  # by value id: P(value | y, parents) / P(mode | y, parents)
    modal_joint: np.ndarray  # the mantissas by class, then the exponents
    listed: np.ndarray  # by owner: the weight of its entries, and zeros between groups
    floors: np.ndarray  # by owner: the ratio of a value with a count of 0
    slopes: np.ndarray  # by owner: what each unit of count adds to that
    wanted: np.ndarray  # the offsets of all the values that the test rows list, a vector at a time
    real: np.ndarray  # by class 1, and 0 for the padding
    joints: np.ndarray  # scratch for one row, laid out like the modal joint


def plan_estimates(frequencies: Frequencies, models: Models) -> Estimates:
    """Settle the smoothing, and whether the joints need exponents."""
    layout, total_weight = frequencies.layout, frequencies.total_weight
    child_terms, joint_terms = models.child_smoothing, models.joint_smoothing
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
    shares = np.ones(len(pseudo_counts)) if models.weights is None else models.weights.copy()
    if models.children is not None:
        # A parent that is no child is smoothed until its factor is 1 / v. The sets that have it as
        # a parent take that factor as their share, so that it cancels.
        pseudo_counts[~models.children] = total_weight * _SWAMPING
        shares[~models.children] /= layout.n_values[~models.children]
    return Estimates(
        pseudo_counts=pseudo_counts,
        shares=shares,
        joint_per_outcome=float(joint_terms[0]),
        joint_mass=float(joint_terms[1]),
        min_count=float(models.min_count),
        left_out=0.0,
        run=int(_SAFE_EXPONENT / -np.log2(least)) // STEP * STEP,
        plain=bool(fall < _PLAIN_RANGE),
    )


def start_tables(layout: Layout, rows: ListedRows) -> Tables:
    """Room for the probabilities that these rows need."""
    width, size = layout.width, (2 * len(layout.n_values) + 1) * layout.width
    listed = rows.frequencies > 0
    listed[layout.first_ids[:-1] + 1 + layout.modes] = False
    needed = np.bincount(layout.unseen_index[listed], minlength=len(listed))
    wanted = needed.repeat(width // LANES).nonzero()[0] * LANES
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
    counts: CountBatch,
    index: int,
    group: int,
    layout: Layout,
    estimates: Estimates,
    rows: ListedRows,
    tested: np.ndarray,
) -> bool:
    """Set the modal joint and the ratios that `tested` rows need; say if the group is usable."""
    ratios, modal_joint, listed, floors, slopes, wanted, real, _ = tables
    n_classes, width, n_values, _, _, owners, _ = layout
    parents = counts.parent_sets[index]
    first, last = counts.group_starts[group], counts.group_starts[group + 1]
    words = counts.words[counts.word_starts[group] : counts.word_starts[group + 1]]
    offsets = counts.offsets[first:last]
    small = len(words) == LANES * len(offsets)
    for entry in range(len(offsets)):
        own = owners[offsets[entry]]
        store(listed, own, load(listed, own) + _unpack(words, entry, small))
    spare = 2 * len(n_values) * width  # it has gathered the class totals
    weight = -estimates.left_out
    for label in range(n_classes):
        weight += listed[spare + label]

    n_outcomes, share = float(n_classes), 1.0
    for level in range(len(parents)):
        n_outcomes *= n_values[parents[level]]
        share *= estimates.shares[parents[level]]
    gain = estimates.joint_per_outcome + estimates.joint_mass / n_outcomes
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

    # Fill every value that some row lists, or only those of these rows where they are fewer.
    if len(tested) * len(rows.offsets) * width >= len(rows.origins) * len(wanted) * LANES // 2:
        for item in range(len(wanted)):
            offset = wanted[item]
            store(ratios, offset, load(floors, owners[offset]))
    else:
        for member in range(len(tested)):
            row = tested[member]
            for lane in range(0, width, LANES):
                for item in range(rows.starts[row], rows.starts[row + 1]):
                    offset = rows.offsets[np.uint64(item)]
                    store(ratios, offset + lane, load(floors, owners[offset] + lane))
    for entry in range(len(offsets)):
        offset = offsets[entry]
        count, own = larger(_unpack(words, entry, small) - left_out, zero), owners[offset]
        store(ratios, offset, load(floors, own) + count * load(slopes, own))
    return len(parents) == 0 or (weight > 0 and weight >= estimates.min_count)


@kernel(inline=True)
def _unpack(words: np.ndarray, entry: int, small: bool) -> Vector:
    return load_small(words, entry * LANES) if small else load_full(words, entry * FULL_WORDS)
