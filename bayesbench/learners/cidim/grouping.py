"""The search for a node's split: a column, and a division of its values into runs."""

import numpy as np
from numpy import uint64 as at  # an unsigned index is not checked for counting from the end

from bayesbench.counts._rows import TIE
from bayesbench.learners.cidim.cumulative import (
    Search,
    count,
    finest,
    sum_construction,
    sum_control,
)
from bayesbench.learners.cidim.halves import Halves
from bayesbench.learners.trees.entropy import n_log_n
from bayesbench.learners.trees.tree import LEAF
from bayesbench.support.kernels import lean

_INDEX_SLACK = 1e-9


@lean
def find_split(
    rows: Halves,
    search: Search,
    span: tuple[int, int, int, int],
    n_places: int,
    whole: float,
    weight: float,
    control_weight: float,
    controlled: bool,
) -> tuple[int, int]:
    """(column, number of groups), with the groups in `bounds`; or LEAF if the node stays a leaf.

    `span` is the node's range in the construction half, then that in the control half. `whole`
    and `weight` are the information and the weight of its construction rows.
    """
    count(rows, search, span[0], span[1], n_places)
    tie, slack = TIE * weight, _INDEX_SLACK * control_weight
    zero = int(np.int64(0))  # a literal would have each helper compiled a second time
    best, n_groups, best_gain, first, last = zero + LEAF, zero, 0.0, 0, len(rows.n_values)
    if not controlled:
        # Unchecked, division goes on until the values of each run share one class distribution.
        # That gains just what a branch per value does, so only the winner need be divided.
        first, last, most = 0, 0, 0.0
        for column in range(len(rows.n_values)):
            gain = whole - finest(rows, search, column, n_places)
            if gain > most + tie:
                first, last, most = column, column + 1, gain
                if whole - gain <= tie / 2:
                    break
    for column in range(first, last):
        if controlled and whole - finest(rows, search, column, n_places) <= best_gain + tie / 2:
            continue  # even a branch per value would lose
        n_segments = sum_construction(rows, search, column, n_places)
        search.run_stop[0] = n_segments
        _best_cut(search, zero, n_places, tie)
        gain, n_runs, start = 0.0, 1, zero
        while True:
            if controlled:
                start = _best_run(search, n_segments, tie)
            else:  # every cut will be made, so their order does not matter
                start = _next_run(search, start, n_segments)
            if start < 0:
                break
            cut, stop = search.run_cut[start], search.run_stop[start]
            if controlled and n_runs > 1:
                if n_runs == 2:
                    sum_control(rows, search, column, n_segments, span[2], span[3], n_places)
                if not _cut_improves(search, start, cut, stop, n_places, slack):
                    break
            gain += search.run_gain[start]
            n_runs += 1
            search.run_stop[start], search.run_stop[cut] = cut, stop
            _best_cut(search, start, n_places, tie)
            _best_cut(search, cut, n_places, tie)
        if gain > best_gain + tie:
            best, n_groups, best_gain = column, n_runs, gain
            segment = 0
            for group in range(n_runs):
                segment = search.bounds[group] = search.run_stop[segment]
    if best == LEAF:
        return LEAF, 0

    n_segments = sum_construction(rows, search, best, n_places)
    sum_control(rows, search, best, n_segments, span[2], span[3], n_places)
    hits, mass = _indexes(search, zero, n_segments, n_places)
    more_hits, more_mass, start = -hits, -mass, zero
    for group in range(n_groups):
        stop = search.bounds[group]
        hits, mass = _indexes(search, start, stop, n_places)
        more_hits, more_mass, start = more_hits + hits, more_mass + mass, stop
        search.bounds[group] = search.taken_value[stop - 1] + 1
    search.bounds[n_groups - 1] = rows.first_id[best + 1]
    return best if _improves(more_hits, more_mass, slack) else LEAF, n_groups


@lean
def _information(built: np.ndarray, start: int, stop: int, n_places: int) -> float:
    low, high = start * (n_places + 1), stop * (n_places + 1)
    information = n_log_n(built[at(high + n_places)] - built[at(low + n_places)])
    for c in range(n_places):
        information -= n_log_n(built[at(high + c)] - built[at(low + c)])
    return information


@lean
def _best_cut(search: Search, start: int, n_places: int, tie: float) -> None:
    """Fill in a run's `run_cut` and `run_gain`, which is 0 if no boundary lowers the entropy."""
    stop, best, best_gain = search.run_stop[at(start)], 0, 0.0
    if stop - start > 1:
        whole = _information(search.built, start, stop, n_places)
        if whole > tie:
            for cut in range(start + 1, stop):
                gain = whole - _information(search.built, start, cut, n_places)
                gain -= _information(search.built, cut, stop, n_places)
                if gain > best_gain + tie:
                    best, best_gain = cut, gain
    search.run_cut[at(start)], search.run_gain[at(start)] = best, best_gain


@lean
def _best_run(search: Search, n_segments: int, tie: float) -> int:
    """The first segment of the run whose boundary gains most, or -1 if none gains."""
    best, best_gain, segment = -1, 0.0, 0
    while segment < n_segments:
        if search.run_gain[at(segment)] > best_gain + tie:
            best, best_gain = segment, search.run_gain[at(segment)]
        segment = search.run_stop[at(segment)]
    return best


@lean
def _next_run(search: Search, segment: int, n_segments: int) -> int:
    """The first segment of the first run from `segment` on that can be cut, or -1."""
    while segment < n_segments and search.run_gain[at(segment)] == 0:
        segment = search.run_stop[at(segment)]
    return segment if segment < n_segments else -1


@lean
def _cut_improves(
    search: Search, start: int, cut: int, stop: int, n_places: int, slack: float
) -> bool:
    hits, mass = _indexes(search, start, stop, n_places)
    left_hits, left_mass = _indexes(search, start, cut, n_places)
    right_hits, right_mass = _indexes(search, cut, stop, n_places)
    return _improves(left_hits + right_hits - hits, left_mass + right_mass - mass, slack)


@lean
def _indexes(search: Search, start: int, stop: int, n_places: int) -> tuple[float, float]:
    """A run's terms of the absolute and the relative index, before division by the weight."""
    built, low, high = search.built, start * (n_places + 1), stop * (n_places + 1)
    total = built[at(high + n_places)] - built[at(low + n_places)]
    largest = hits = mass = 0.0
    for c in range(n_places):
        weight = built[at(high + c)] - built[at(low + c)]
        control = search.held[at(high + c)] - search.held[at(low + c)]
        mass += weight * control
        if weight > largest + TIE * total:
            largest, hits = weight, control
    return hits, mass / total


@lean
def _improves(more_hits: float, more_mass: float, slack: float) -> bool:
    return min(more_hits, more_mass) >= -slack and max(more_hits, more_mass) > slack
