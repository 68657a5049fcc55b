"""Training rows, laid out for the leave-one-out kernel."""

from typing import NamedTuple

import numpy as np

from bayesbench.counts._naive import value_offsets
from bayesbench.counts._rows import TIE, collapse
from bayesbench.counts._simd import LANES

# Log scores this close are tied. It is far above the rounding of a sum of thousands of logarithms.
SCORE_TIE = 1e-9


class LeaveOneOutRows(NamedTuple):
    """Attribute `i` owns the ids from `offsets[i]`: one per value, and a last for missing."""

    value_ids: np.ndarray  # (rows, attributes)
    offsets: np.ndarray
    y: np.ndarray
    weights: np.ndarray
    units: np.ndarray  # the weight that leaves the counts when a row is left out
    pseudo: np.ndarray  # per attribute, what smoothing adds to the count of a value
    pseudo_total: np.ndarray  # and to the total
    pseudo_prior: float  # and to the count of a class
    handicaps: np.ndarray  # (classes, width): see `_handicaps`
    slack: float  # sums of weights this close are equal


class Tables(NamedTuple):
    """The kernel's working space. An entry is at `value_id * width + class`."""

    counts: np.ndarray
    logs: np.ndarray  # log P(x_i | y), and 0 for a missing value
    own_logs: np.ndarray  # the same without one unit of weight
    known: np.ndarray  # per attribute, the weight of each class where it is not missing
    seen: np.ndarray  # per value, a flag that is False between uses
    listed: np.ndarray  # the ids that have counts, attribute by attribute; last, how many
    classes: np.ndarray  # the weight of each class
    priors: np.ndarray  # log P(y), up to a constant


def merge_duplicates(
    codes: np.ndarray, y: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`(codes, y, weights, units)`. A weight counts copies, of which one is left out at a time.

    A row that weighs less than 1 is left out whole, so it cannot merge with others.
    """
    light = weights < 1
    if light.any():
        merged = collapse(codes[~light], y[~light], weights[~light])
        parts = zip(merged, (codes, y, weights), strict=True)
        codes, y, weights = (np.concatenate([heavy, part[light]]) for heavy, part in parts)
    else:
        # Copied, so that a fitted model does not change with the caller's arrays.
        codes, y, weights = (part.copy() for part in collapse(codes, y, weights))
    return codes, y, weights, np.minimum(weights, 1.0)


def value_ids_of(codes: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The value id of each code."""
    bounds = offsets.astype(np.int32)
    value_ids = np.where(codes < 0, bounds[1:] - 1, codes + bounds[:-1])
    return np.ascontiguousarray(value_ids, dtype=np.int32).view(np.uint32)


def make_rows(
    rows: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray],
    n_codes: np.ndarray,
    n_values: np.ndarray,
    n_classes: int,
    terms: tuple[float, float],
    prior_terms: tuple[float, float],
) -> LeaveOneOutRows:
    """`rows` is as from `merge_duplicates`. A join has codes for only some of its `n_values`."""
    codes, y, weights, units = rows
    offsets = value_offsets(n_codes + 1)
    pseudocount, mass = terms
    outcomes = np.maximum(n_values, 1.0)
    return LeaveOneOutRows(
        value_ids=value_ids_of(codes, offsets),
        offsets=offsets,
        y=y,
        weights=weights,
        units=units,
        pseudo=pseudocount + mass / outcomes,
        pseudo_total=pseudocount * outcomes + mass,
        pseudo_prior=prior_terms[0] + prior_terms[1] / n_classes,
        handicaps=_handicaps(n_classes),
        slack=TIE * float(weights.sum()),
    )


def make_tables(data: LeaveOneOutRows, n_ids: int | None = None) -> Tables:
    """Empty tables for the rows' values, or for so many."""
    width = data.handicaps.shape[1]
    n_ids = data.offsets[-1] if n_ids is None else n_ids
    return Tables(
        counts=np.zeros(n_ids * width),
        logs=np.zeros(n_ids * width),
        own_logs=np.zeros(n_ids * width),
        known=np.zeros(len(data.offsets) * width),
        seen=np.zeros(n_ids, dtype=np.bool_),
        listed=np.zeros(n_ids + 1, dtype=np.int64),
        classes=np.zeros(width),
        priors=np.zeros(width),
    )


def _handicaps(n_classes: int) -> np.ndarray:
    """Added to the scores of a row of class y, these leave above its own just those that beat it.

    An earlier class wins a tie and a later one loses it. Class y and the padding never win.
    """
    rivals = np.arange(-(-n_classes // LANES) * LANES)
    own = np.arange(n_classes)[:, None]
    edges = np.where(rivals < own, SCORE_TIE, -SCORE_TIE)
    return np.where((rivals == own) | (rivals >= n_classes), -np.inf, edges)
