"""LBR's search, made for many test rows at once."""

from collections.abc import Iterator

import numpy as np
from scipy.special import betainc

from bayesbench.learners.lazy.leave_one_out import leave_one_out, sort_by_value
from bayesbench.learners.lazy.rows import LeaveOneOutRows, Tables, make_tables, value_ids_of
from bayesbench.support.kernels import kernel

_P_TIE = 1 - 1e-9  # a p-value that equals the level is not below it, however it was rounded


def grow_rules(
    data: LeaveOneOutRows, codes: np.ndarray, significance: float
) -> Iterator[tuple[list[int], np.ndarray, np.ndarray]]:
    """Yield each finished rule: its attributes in order, its training rows, its rows of `codes`.

    What a further condition gains depends only on the conditions so far. So the test rows that
    have the same ones share the trials, and each takes the best condition that it meets. No set
    of conditions comes up twice: rows that meet them all would choose them in the same order.
    """
    value_ids, tables = value_ids_of(codes, data.offsets), make_tables(data)
    level = significance * _P_TIE
    fewest = -np.log2(level)  # with no row broken, p is 2 ** -fixed
    pending: list[tuple[list[int], np.ndarray, np.ndarray]] = [
        ([], np.arange(len(data.y)), np.arange(len(codes)))
    ]
    while pending:
        used, rows, tests = pending.pop()
        free = np.array([i for i in range(value_ids.shape[1]) if i not in used], dtype=np.int64)
        offered = value_ids[tests]
        fixed, broken = _try_conditions(data, rows, free, offered, fewest, tables)
        better = np.flatnonzero(fixed > broken)
        # P(Binomial(fixed + broken, 1/2) <= broken), in a form that takes fractional weights.
        passed = better[betainc(fixed[better], broken[better] + 1, 0.5) < level]
        if len(passed):
            gains = np.zeros(len(fixed))
            gains[passed] = fixed[passed] - broken[passed]
            chosen, picked = _choose(offered, gains, data.slack)
            for value_id in set(picked.tolist()) - {-1}:
                takers = np.flatnonzero(picked == value_id)
                i = int(chosen[takers[0]])
                pending.append(
                    ([*used, i], rows[data.value_ids[rows, i] == value_id], tests[takers])
                )
            tests = tests[chosen < 0]
        if len(tests):
            yield used, rows, tests


@kernel
def _try_conditions(
    data: LeaveOneOutRows,
    rows: np.ndarray,
    free: np.ndarray,
    offered: np.ndarray,
    fewest: float,
    tables: Tables,
) -> tuple[np.ndarray, np.ndarray]:
    """Per offered value, the weight that its condition puts right, and the weight that it breaks.

    Both stay 0 where it cannot pass the sign test, which takes more than `fewest` rows put right.
    """
    n_ids, n_rows = data.offsets[-1], len(rows)
    fixed, broken = np.zeros(n_ids), np.zeros(n_ids)
    shares, margins = np.ones(n_rows), np.zeros(len(tables.classes))
    was_wrong, wrong = np.empty(n_rows, dtype=np.bool_), np.empty(n_rows, dtype=np.bool_)
    if leave_one_out(data, rows, shares, free, np.inf, tables, was_wrong, margins) < fewest:
        return fixed, broken

    errors = np.zeros(n_ids)
    for j in range(n_rows):
        if was_wrong[j]:
            for i in free:
                errors[data.value_ids[rows[j], i]] += data.weights[rows[j]]
    promising = np.zeros(n_ids, dtype=np.bool_)
    for test in range(len(offered)):
        for i in free:
            promising[offered[test, i]] = errors[offered[test, i]] >= fewest

    order, subset = np.empty(n_rows, dtype=np.int64), np.empty(n_rows, dtype=np.int64)
    others = np.empty(max(len(free) - 1, 0), dtype=np.int64)
    for k in range(len(free)):
        i = free[k]
        for other in range(len(others)):
            others[other] = free[other + (other >= k)]
        starts = sort_by_value(data, rows, i, order)
        for v in range(len(starts) - 2):
            value_id, start, size = data.offsets[i] + v, starts[v], starts[v + 1] - starts[v]
            if not promising[value_id] or size == n_rows:
                continue
            for j in range(size):
                subset[j] = rows[order[start + j]]
            limit = errors[value_id]
            part = subset[:size]
            if leave_one_out(data, part, shares, others, limit, tables, wrong, margins) < limit:
                for j in range(size):
                    before, weight = was_wrong[order[start + j]], data.weights[part[j]]
                    fixed[value_id] += weight * (before > wrong[j])
                    broken[value_id] += weight * (before < wrong[j])
    return fixed, broken


@kernel
def _choose(offered: np.ndarray, gains: np.ndarray, slack: float) -> tuple[np.ndarray, np.ndarray]:
    """Per test row, the first attribute with the highest gain and its value id, or -1 for both."""
    chosen, picked = np.empty(len(offered), dtype=np.int64), np.empty(len(offered), dtype=np.int64)
    for test in range(len(offered)):
        chosen[test], picked[test], best = -1, -1, 0.0
        for i in range(offered.shape[1]):
            value_id = offered[test, i]
            if gains[value_id] > best + slack:
                chosen[test], picked[test], best = i, value_id, gains[value_id]
    return chosen, picked
