"""The joints that each single parent gives a training row, once that row is left out."""

import numpy as np

from bayesbench.counts._ande.estimates import Models, plan_estimates, start_tables
from bayesbench.counts._ande.frequencies import Frequencies
from bayesbench.counts._ande.groups import start_grouping
from bayesbench.counts._ande.layout import list_rows
from bayesbench.counts._ande.mixture import BLOCK
from bayesbench.counts._ande.pooling import JOINTS, start_sums
from bayesbench.counts._ande.scoring import score
from bayesbench.counts._scaled import NO_EXPONENT, drop_exponents
from bayesbench.counts._simd import LANES, aligned, larger, load, power_of_two, store
from bayesbench.support.kernels import kernel


def held_out_joints(frequencies: Frequencies, models: Models) -> tuple[np.ndarray, ...]:
    """P(y, x) for the true class, P(x), and the rows' weights, laid out for `fit_shares`.

    Each row of either kind has a scale of its own. An unusable parent has joints of 0.
    """
    (codes, y, weights), layout = frequencies.rows, frequencies.layout
    estimates = plan_estimates(frequencies, models)
    n_rows, n_parents = codes.shape
    rows = list_rows(codes, layout)
    tables = start_tables(layout, rows)
    grouping = start_grouping(n_rows, 1, len(rows.frequencies))
    classes = y[rows.origins].astype(np.uint32)
    shape = (2, -(-n_rows // BLOCK), n_parents, BLOCK)
    size = int(np.prod(shape))
    joints = aligned(size).reshape(shape)
    exponents = np.full(0 if estimates.plain else size, NO_EXPONENT).reshape(2, -1, *shape[2:])
    # Only the counts of a row's own class lose it. One pass takes it from every class, and
    # another from none.
    passes = [
        (
            start_sums(n_rows, layout.width, [JOINTS], estimates.plain),
            estimates._replace(left_out=taken),
        )
        for taken in (1.0, 0.0)
    ]
    without, within = (sums.floats for sums, _ in passes)
    for counts in frequencies.batches(1):
        set_weights = np.maximum(counts.set_weights - 1, 0)
        for index, [parent] in enumerate(counts.parent_sets):
            single = counts._replace(
                parent_sets=counts.parent_sets[index : index + 1],
                set_weights=set_weights[index:],
                set_starts=counts.set_starts[index:],
            )
            for sums, terms in passes:
                score(sums, rows, single, layout, terms, grouping, tables)
            _gather(joints, exponents, parent, without, within, classes, layout.width)
    if not estimates.plain:
        _share_exponents(joints.reshape(-1), exponents.reshape(-1), n_parents)
    row_weights = np.zeros(shape[1] * BLOCK)
    row_weights[:n_rows] = weights[rows.origins]
    return joints[0], joints[1], row_weights


@kernel
def _gather(
    joints: np.ndarray,
    exponents: np.ndarray,
    parent: int,
    without: np.ndarray,
    within: np.ndarray,
    classes: np.ndarray,
    width: int,
) -> None:
    """Record one parent's joints from the sums of the two passes, and empty those again."""
    scaled = exponents.size > 0
    stride = width * (1 + scaled)
    for row in range(len(classes)):
        start, block, column = row * stride, row // BLOCK, row % BLOCK
        own = np.uint64(start + classes[row])
        if without[own] > 0:
            joints[0, block, parent, column] = within[own] = without[own]
            if scaled:
                own += np.uint64(width)
                exponents[0, block, parent, column] = within[own] = without[own]
                exponents[1, block, parent, column] = drop_exponents(within, start, width)
            total = 0.0
            for place in range(start, start + width):
                total += within[np.uint64(place)]
            joints[1, block, parent, column] = total
        for place in range(stride):
            empty = 0.0 if place < width else NO_EXPONENT
            without[np.uint64(start + place)] = within[np.uint64(start + place)] = empty


@kernel
def _share_exponents(joints: np.ndarray, exponents: np.ndarray, n_parents: int) -> None:
    """Bring each row's joints to the highest exponent among its parents."""
    for start in range(0, len(joints), n_parents * BLOCK):
        for first in range(start, start + BLOCK, LANES):
            top = load(exponents, first)
            for place in range(first, start + n_parents * BLOCK, BLOCK):
                top = larger(top, load(exponents, place))
            for place in range(first, start + n_parents * BLOCK, BLOCK):
                scale = power_of_two(load(exponents, place) - top)
                store(joints, place, load(joints, place) * scale)
