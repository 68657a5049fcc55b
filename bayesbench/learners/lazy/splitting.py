"""The choice of a Bayesian tree's split."""

import numpy as np

from bayesbench.learners.lazy.leave_one_out import leave_one_out, sort_by_value
from bayesbench.learners.lazy.rows import LeaveOneOutRows, Tables
from bayesbench.support.kernels import kernel


@kernel
def best_split(
    data: LeaveOneOutRows,
    rows: np.ndarray,
    shares: np.ndarray,
    free: np.ndarray,
    min_reduction: float,
    tables: Tables,
) -> int:
    """The first attribute whose branches make the fewest errors, or -1 if none saves enough."""
    n_rows, slack = len(rows), data.slack
    wrong, margins = np.empty(n_rows, dtype=np.bool_), np.zeros(len(tables.classes))
    unsplit = leave_one_out(data, rows, shares, free, np.inf, tables, wrong, margins)
    best, limit = -1, min(unsplit * (1 - min_reduction) + slack, unsplit - slack)

    order, part = np.empty(n_rows, dtype=np.int64), np.empty(n_rows, dtype=np.int64)
    part_shares = np.empty(n_rows)
    others = np.empty(max(len(free) - 1, 0), dtype=np.int64)
    for k in range(len(free)):
        if limit <= 0:
            break
        for other in range(len(others)):
            others[other] = free[other + (other >= k)]
        starts = sort_by_value(data, rows, free[k], order)
        n_known, known = starts[-2], 0.0
        for j in order[:n_known]:
            known += data.weights[rows[j]] * shares[j]
        errors = 0.0 if n_known else np.inf
        for v in range(len(starts) - 2):
            size, weight = 0, 0.0
            for j in order[starts[v] : starts[v + 1]]:
                part[size], part_shares[size] = rows[j], shares[j]
                weight += data.weights[rows[j]] * shares[j]
                size += 1
            if size == 0:
                continue
            if size == n_known:  # one branch is no split
                errors = np.inf
                break
            for j in order[n_known:]:
                part[size], part_shares[size] = rows[j], shares[j] * (weight / known)
                size += 1
            errors += leave_one_out(
                data, part[:size], part_shares, others, limit - errors, tables, wrong, margins
            )
            if errors >= limit:
                break
        if errors < limit:
            best, limit = free[k], errors - slack
    return best
