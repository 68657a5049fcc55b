"""A node's cumulative class weights, value by value.

Only the values that the node's construction rows take can end a run. Each is a *segment*, together
with the untaken values before it. Class weights are cumulated over the segments, so that those of
a run are one subtraction. Information is entropy times weight.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint64 as at  # an unsigned index is not checked for counting from the end

from bayesbench.learners.cidim.halves import CONSTRUCTION, CONTROL, Halves
from bayesbench.learners.trees.entropy import n_log_n
from bayesbench.support.kernels import lean


class Search(NamedTuple):
    """Working space. Classes are numbered by their place among those of the construction rows."""

    place: np.ndarray  # per class; those that only control rows have share the place after the last
    counts: np.ndarray  # flat (places, value ids): construction weights
    built: np.ndarray  # flat (segments + 1, places + 1): construction weights before each
    held: np.ndarray  # the same for the control rows
    taken_value: np.ndarray  # per segment: its taken value
    segment_of: np.ndarray  # per value of the column in hand
    run_stop: np.ndarray  # per run, at its first segment: the first segment of the next
    run_cut: np.ndarray  # its best boundary
    run_gain: np.ndarray  # and the information that this removes
    bounds: np.ndarray  # the result: the value id at which each group stops


def make_search(rows: Halves) -> Search:
    n_classes, n_segments = len(rows.class_copies), int(np.diff(rows.first_id).max()) + 1
    return Search(
        place=np.empty(n_classes, dtype=np.uint32),
        counts=np.empty(n_classes * rows.first_id[-1]),
        built=np.empty(n_segments * (n_classes + 1)),
        held=np.empty(n_segments * (n_classes + 1)),
        taken_value=np.empty(n_segments, dtype=np.int64),
        segment_of=np.empty(n_segments, dtype=np.uint32),
        run_stop=np.empty(n_segments, dtype=np.int64),
        run_cut=np.empty(n_segments, dtype=np.int64),
        run_gain=np.empty(n_segments),
        bounds=np.empty(n_segments, dtype=np.int64),
    )


@lean
def count(rows: Halves, search: Search, start: int, stop: int, n_places: int) -> None:
    n_ids = rows.first_id[len(rows.n_values)]
    for i in range(n_places * n_ids):
        search.counts[at(i)] = 0.0
    for i in range(start, stop):
        row = rows.ids[CONSTRUCTION, at(i)]
        base, weight = at(search.place[rows.y[row]] * n_ids), rows.weights[CONSTRUCTION, row]
        for column in range(rows.value_ids.shape[1]):
            search.counts[base + at(rows.value_ids[row, at(column)])] += weight


@lean
def finest(rows: Halves, search: Search, column: int, n_places: int) -> float:
    """The information left if each value is a group."""
    n_ids, information = rows.first_id[len(rows.n_values)], 0.0
    for value_id in range(rows.first_id[column], rows.first_id[column + 1]):
        total = terms = 0.0
        for c in range(n_places):
            weight = search.counts[at(c * n_ids + value_id)]
            total += weight
            terms += n_log_n(weight)
        information += n_log_n(total) - terms
    return information


@lean
def sum_construction(rows: Halves, search: Search, column: int, n_places: int) -> int:
    """Fill `built` and `taken_value`, and return the number of segments."""
    built, step, n_ids = search.built, n_places + 1, rows.first_id[len(rows.n_values)]
    for c in range(step):
        built[at(c)] = 0.0
    n_segments = 0
    for value_id in range(rows.first_id[column], rows.first_id[column + 1]):
        here, total = n_segments * step, 0.0
        for c in range(n_places):
            weight = search.counts[at(c * n_ids + value_id)]
            built[at(here + step + c)] = built[at(here + c)] + weight
            total += weight
        built[at(here + step + n_places)] = built[at(here + n_places)] + total
        search.taken_value[at(n_segments)] = value_id
        n_segments += total > 0
    return n_segments


@lean
def sum_control(
    rows: Halves, search: Search, column: int, n_segments: int, start: int, stop: int, n_places: int
) -> None:
    """Fill `held`. Its last place takes the classes that no group can predict."""
    held, step, first = search.held, n_places + 1, rows.first_id[column]
    segment = 0
    for value_id in range(first, rows.first_id[column + 1]):
        search.segment_of[at(value_id - first)] = segment
        segment += (value_id == search.taken_value[at(segment)]) & (segment < n_segments - 1)
    for i in range((n_segments + 1) * step):
        held[at(i)] = 0.0
    for i in range(start, stop):
        row = rows.ids[CONTROL, at(i)]
        after = search.segment_of[at(rows.value_ids[row, at(column)] - first)] + 1
        held[at(after * step + search.place[rows.y[row]])] += rows.weights[CONTROL, row]
    for i in range(n_segments * step):
        held[at(i + step)] += held[at(i)]
