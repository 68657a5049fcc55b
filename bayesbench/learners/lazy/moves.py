"""The best deletion or join of attributes, by leave-one-out errors.

A move changes two or three terms of each row's scores, so it is scored as a change to the current
margins. The rows come closest call first: most moves then pass the errors to beat within a few.
"""

import numpy as np

from bayesbench.counts._simd import LANES, any_nonzero, larger, load, spread, store
from bayesbench.learners.lazy.leave_one_out import leave_one_out, sort_by_value, tabulate
from bayesbench.learners.lazy.rows import LeaveOneOutRows, Tables, make_tables
from bayesbench.support.kernels import kernel


def best_move(
    data: LeaveOneOutRows, n_values: np.ndarray, terms: tuple[float, float], joins: bool
) -> tuple[int, int] | None:
    """The first pair of attributes whose join makes the fewest errors, if fewer than now.

    The last attribute must be always missing: a join with it is a deletion.
    """
    n_rows, n_columns = data.value_ids.shape
    tables = make_tables(data)
    margins = np.empty((n_rows, len(tables.classes)))
    errors = leave_one_out(
        data,
        np.arange(n_rows),
        np.ones(n_rows),
        np.arange(n_columns),
        np.inf,
        tables,
        np.empty(n_rows, dtype=np.bool_),
        margins.reshape(-1),
    )
    blank = n_columns - 1
    pairs = np.stack([np.arange(blank), np.full(blank, blank)], axis=1)
    if joins:
        pairs = np.concatenate([pairs, np.stack(np.triu_indices(blank, 1), axis=1)])
    if not len(pairs) or errors <= data.slack:
        return None

    order = np.argsort(-margins.max(axis=1))
    value_ids = data.value_ids[order]
    data = data._replace(
        value_ids=value_ids, y=data.y[order], weights=data.weights[order], units=data.units[order]
    )
    outcomes = np.maximum(n_values[pairs].prod(axis=1), 1.0)
    pseudocount, mass = terms
    best = _best_pair(
        data,
        np.ascontiguousarray(value_ids.T),
        margins[order].reshape(-1),
        tables,
        np.ascontiguousarray(pairs),
        pseudocount + mass / outcomes,
        pseudocount * outcomes + mass,
        errors,
        make_tables(data, min(n_rows, int(np.diff(data.offsets).max()) ** 2) + 1),
    )
    return None if best < 0 else (int(pairs[best, 0]), int(pairs[best, 1]))


@kernel
def _best_pair(
    data: LeaveOneOutRows,
    columns: np.ndarray,
    margins: np.ndarray,
    tables: Tables,
    pairs: np.ndarray,
    pseudo: np.ndarray,
    pseudo_total: np.ndarray,
    current: float,
    joint: Tables,
) -> int:
    """The position of the best of `pairs`, or -1. `joint` is working space for one join."""
    n_rows, width = columns.shape[1], len(tables.classes)
    y, weights, offsets = data.y, data.weights, data.offsets
    logs, own_logs, joint_counts = tables.logs, tables.own_logs, joint.counts
    value_ids = np.empty(n_rows, dtype=np.uint32)
    best, limit = -1, current - data.slack
    for k in range(len(pairs)):
        g, h = pairs[k, 0], pairs[k, 1]
        n_ids = _number_pairs(data, columns, g, h, value_ids)
        # Id 0 is for missing values, and its logarithms stay 0.
        for value_id in range(n_ids):
            joint.listed[value_id] = value_id
            for block in range(0, width, LANES):
                store(joint_counts, value_id * width + block, spread(0.0))
        if n_ids > 1:
            for row in range(n_rows):
                joint_counts[np.uint64(int(value_ids[row]) * width + y[row])] += weights[row]
            tabulate(joint, np.int64(0), np.int64(1), n_ids, pseudo[k], pseudo_total[k])

        errors = 0.0
        for row in range(n_rows):
            c, unit = y[row], data.units[row]
            p, q = int(columns[g, row]) * width, int(columns[h, row]) * width
            r = int(value_ids[row]) * width
            if unit == 1.0:
                own = joint.own_logs[np.uint64(r + c)]
                own -= own_logs[np.uint64(p + c)] + own_logs[np.uint64(q + c)]
            else:
                own = 0.0
                if r:
                    count, known = joint_counts[r + c], joint.known[c]
                    own = _own_log(count, known, unit, pseudo[k], pseudo_total[k])
                for i, place in ((g, p), (h, q)):
                    if place != (offsets[i + 1] - 1) * width:
                        count, known = tables.counts[place + c], tables.known[i * width + c]
                        own -= _own_log(count, known, unit, data.pseudo[i], data.pseudo_total[i])
            top = spread(own)
            for block in range(0, width, LANES):
                gained = load(margins, row * width + block) + load(joint.logs, r + block)
                top = larger(top, gained - (load(logs, p + block) + load(logs, q + block)))
            errors += weights[row] * any_nonzero(top - spread(own))
            if errors >= limit:
                break
        if errors < limit:
            best, limit = k, errors - data.slack
    return best


@kernel
def _own_log(count: float, known: float, unit: float, pseudo: float, pseudo_total: float) -> float:
    return np.log((max(count - unit, 0.0) + pseudo) / (max(known - unit, 0.0) + pseudo_total))


@kernel
def _number_pairs(
    data: LeaveOneOutRows, columns: np.ndarray, g: int, h: int, value_ids: np.ndarray
) -> int:
    """Give each row its value id in the join, 0 if missing. Returns how many ids there are."""
    n_rows = len(value_ids)
    first_g, first_h = data.offsets[g], data.offsets[h]
    n_g, n_h = data.offsets[g + 1] - 1 - first_g, data.offsets[h + 1] - 1 - first_h
    if n_g * n_h <= n_rows:
        for row in range(n_rows):
            u, v = columns[g, row] - first_g, columns[h, row] - first_h
            value_ids[row] = (1 + u * n_h + v) * ((u < n_g) & (v < n_h))
        return 1 + n_g * n_h

    # Too many combinations for a table of them all, so number those that occur.
    order = np.empty(n_rows, dtype=np.int64)
    for row in range(n_rows):
        order[row], value_ids[row] = row, 0
    grouped = np.empty(n_rows, dtype=np.int64)
    starts = sort_by_value(data, order, g, grouped)
    latest = np.zeros(n_h, dtype=np.int64)
    n_ids = 1
    for u in range(n_g):
        first_of_group = n_ids
        for row in grouped[starts[u] : starts[u + 1]]:
            v = columns[h, row] - first_h
            if v < n_h:
                if latest[v] < first_of_group:
                    latest[v] = n_ids
                    n_ids += 1
                value_ids[row] = latest[v]
    return n_ids
