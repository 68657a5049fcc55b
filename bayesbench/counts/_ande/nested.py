"""The leave-one-out loss of every AnDE over the first r parents and the first s children."""

import numpy as np

from bayesbench.counts._ande.estimates import Estimates, Models, plan_estimates
from bayesbench.counts._ande.frequencies import Frequencies
from bayesbench.counts._ande.nested_sums import NestedRows, Scratch, Sums, add_sets
from bayesbench.counts._entropy_sums import sort_rows
from bayesbench.counts._naive import table_rows, value_offsets
from bayesbench.counts._scaled import NO_EXPONENT
from bayesbench.counts._simd import (
    LANES,
    aligned,
    larger,
    largest,
    load,
    one_hot,
    power_of_two,
    spread,
    store,
    summed,
)
from bayesbench.support.kernels import borrowing_kernel

_FLOATS_PER_PASS = 2**25  # rows times children times classes; each pass counts all rows again


def ande_losses(
    frequencies: Frequencies, models: Models, prior_terms: tuple[float, float]
) -> np.ndarray:
    """The mean of (1 - P(y | x))^2 at `[r - 1, s - 1]`, for sets of 1 or 2 parents.

    It counts as it goes, so `frequencies` need store nothing.
    """
    (codes, y, weights), layout = frequencies.rows, frequencies.layout
    n_values, n_classes = layout.n_values, layout.n_classes
    estimates = plan_estimates(frequencies, models)
    n_rows, n_attributes = codes.shape
    # A child of one value changes no loss, so it shares the sums of the child before it.
    matters = n_values > 1
    matters[0] = True
    training = _lay_out(codes, y, weights, n_values, n_classes, matters, estimates)
    scratch, n_children = _start_scratch(training, int(n_values.max())), len(training.children)
    # One more column is a constant. It fills the places that a smaller set leaves in a pair.
    constant, sizes = n_attributes, np.append(n_values, 1)
    known, everyone = training.columns >= 0, np.arange(n_rows)
    has_missing = training.columns.min(axis=1) < 0

    def add(sums: Sums, parent: int, partners: np.ndarray, level: int) -> None:
        rows = sort_rows(everyone, training.columns[parent], sizes[parent])
        rows = rows[n_rows - np.count_nonzero(known[parent]) :]
        pseudocount, mass = models.joint_smoothing if level else prior_terms
        outcomes = float(n_classes * sizes[parent]) * sizes[partners]
        gains = pseudocount + mass / outcomes
        present = weights * known[parent]
        totals = np.full(len(partners), present.sum())
        totals[has_missing[partners]] = (known[partners[has_missing[partners]]] * present).sum(
            axis=1
        )
        totals = np.maximum(totals - 1, 0) + gains * outcomes
        add_sets(sums, training, scratch, rows, parent, partners, gains, totals, level)

    losses, scales = aligned(n_attributes * n_children * LANES), aligned(training.width)
    step = max(_FLOATS_PER_PASS // (n_children * training.width), 1)
    n_blocks = -(-n_children // training.block)
    for first in range(0, n_rows, step):
        size = min(step, n_rows - first)
        sums = Sums(
            first=first,
            levels=np.full(size, -1),
            mantissas=aligned(size * n_children * training.width),
            exponents=aligned(size * n_blocks * training.width),
        )
        add(sums, constant, np.array([constant]), 0)
        for parent, out in enumerate(losses.reshape(n_attributes, -1)):
            if models.n == 2:
                add(sums, parent, np.arange(parent), 2)
            if sums.levels.min() < 2:
                add(sums, parent, np.array([constant]), 1)
            _add_losses(out, sums, training, scales)
    return losses[::LANES].reshape(n_attributes, -1)[:, matters.cumsum() - 1] / weights.sum()


def _lay_out(
    codes: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    n_values: np.ndarray,
    n_classes: int,
    matters: np.ndarray,
    estimates: Estimates,
) -> NestedRows:
    width, children = -(-n_classes // LANES) * LANES, np.flatnonzero(matters)
    columns = np.zeros((codes.shape[1] + 1, len(codes)), dtype=np.int32)
    columns[:-1] = codes.T
    value_ids = table_rows(codes.take(children, axis=1), value_offsets(n_values[children]))
    return NestedRows(
        columns=columns,
        offsets=value_ids * np.uint32(width),
        y=y,
        weights=weights,
        owners=np.arange(len(children)).repeat(n_values[children]),
        children=children,
        pseudo_counts=estimates.pseudo_counts[children],
        masses=(estimates.pseudo_counts * n_values)[children],
        n_classes=n_classes,
        width=width,
        # Short of a whole run, so that whatever underflows is far too small to matter.
        block=estimates.run * 7 // 8,
    )


def _start_scratch(training: NestedRows, most_values: int) -> Scratch:
    n_ids, width = len(training.owners) + 1, training.width
    return Scratch(
        counts=aligned(n_ids * width),
        totals=aligned(len(training.children) * width),
        classes=aligned(width),
        factors=aligned(n_ids * width, 1.0),
        held_factors=aligned(n_ids * width, 1.0),
        listed=np.empty(n_ids, dtype=np.int64),
        is_listed=np.arange(n_ids) == n_ids - 1,  # missing is never listed, so its factors stay 1
        heads=np.full(most_values, -1),
        links=np.empty(len(training.y), dtype=np.int64),
        members=np.empty(len(training.y), dtype=np.int64),
    )


@borrowing_kernel
def _add_losses(out: np.ndarray, sums: Sums, training: NestedRows, scales: np.ndarray) -> None:
    """Add the rows' weighted losses to `out`, in every lane of each child's vector."""
    width, block, n_children = training.width, training.block, len(training.children)
    n_blocks = (n_children + block - 1) // block
    for place in range(len(sums.levels)):
        own, weight = training.y[sums.first + place], spread(training.weights[sums.first + place])
        own_lane, own_start = one_hot(own % LANES), own - own % LANES
        for number in range(n_blocks):
            at, top = (place * n_blocks + number) * width, spread(NO_EXPONENT)
            for c in range(width):
                scales[c] = sums.exponents[at + c] if c < training.n_classes else NO_EXPONENT
            for lane in range(0, width, LANES):
                top = larger(top, load(scales, lane))
            for lane in range(0, width, LANES):
                store(scales, lane, power_of_two(load(scales, lane) - largest(top)))
            for child in range(number * block, min((number + 1) * block, n_children)):
                start, total = place * width * n_children + child * LANES, spread(0.0)
                for lane in range(0, width, LANES):
                    joint = load(sums.mantissas, start + lane * n_children)
                    total = total + joint * load(scales, lane)
                joint = load(sums.mantissas, start + own_start * n_children)
                right = summed(joint * load(scales, own_start) * own_lane)
                miss = spread(1.0) - right / summed(total)
                store(out, child * LANES, load(out, child * LANES) + weight * miss * miss)
