"""The leave-one-out errors of naive Bayes on some of the rows and attributes.

Leaving a row out changes only the counts of its own class. So the rival classes are scored from
one table of logarithms, four at a time, and the row's own class from a second table.
Indices are unsigned in the hot loops, which spares the compiled code its check for negative ones.
"""

import numpy as np

from bayesbench.counts._logarithm import vector_log
from bayesbench.counts._simd import LANES, any_nonzero, larger, load, spread, store
from bayesbench.learners.lazy.rows import LeaveOneOutRows, Tables
from bayesbench.support.kernels import kernel


@kernel
def leave_one_out(
    data: LeaveOneOutRows,
    rows: np.ndarray,
    shares: np.ndarray,
    attributes: np.ndarray,
    limit: float,
    tables: Tables,
    wrong: np.ndarray,
    margins: np.ndarray,
) -> float:
    """The weight of the `rows` that are misclassified when left out, each present by its share.

    It stops as soon as that reaches `limit`. Until then, `wrong` gets a flag per entry of `rows`.
    `margins` gets each class's lead over the row's own, unless it has room for one row only.
    """
    _count(data, rows, shares, attributes, tables)
    value_ids, logs, own_logs, priors = data.value_ids, tables.logs, tables.own_logs, tables.priors
    handicaps = data.handicaps.reshape(-1)
    width = len(priors)
    stride = width if len(margins) > width else 0
    n_used = len(attributes)
    places = np.empty(n_used, dtype=np.int64)
    errors = 0.0
    for j in range(len(rows)):
        row = np.uint64(rows[j])
        y, unit = int(data.y[row]), data.units[row] * shares[j]
        own = np.log(max(tables.classes[y] - unit, 0.0) + data.pseudo_prior)
        whole, first = 0.0, load(priors, 0) + load(handicaps, y * width)
        for k in range(n_used):
            place = int(value_ids[row, np.uint64(attributes[k])]) * width
            places[k] = place
            whole += own_logs[np.uint64(place + y)]
            first = first + load(logs, place)
        if unit == 1.0:
            own += whole
        else:
            product = 1.0
            for k in range(n_used):
                i = attributes[k]
                if places[k] != (data.offsets[i + 1] - 1) * width:
                    count = max(tables.counts[places[k] + y] - unit, 0.0) + data.pseudo[i]
                    total = max(tables.known[i * width + y] - unit, 0.0) + data.pseudo_total[i]
                    product *= count / total
                    if product < 1e-50:
                        own, product = own + np.log(product), 1.0
            own += np.log(product)

        lead = first - spread(own)
        store(margins, j * stride, lead)
        for block in range(LANES, width, LANES):
            scores = load(priors, block) + load(handicaps, y * width + block) - spread(own)
            for k in range(n_used):
                scores = scores + load(logs, places[k] + block)
            store(margins, j * stride + block, scores)
            lead = larger(lead, scores)
        wrong[j] = any_nonzero(larger(lead, spread(0.0)))
        errors += wrong[j] * data.weights[row] * shares[j]
        if errors >= limit:
            break
    return errors


@kernel
def _count(
    data: LeaveOneOutRows,
    rows: np.ndarray,
    shares: np.ndarray,
    attributes: np.ndarray,
    tables: Tables,
) -> None:
    """Fill the tables afresh, but only at the values that these rows have."""
    value_ids, counts, seen, classes = data.value_ids, tables.counts, tables.seen, tables.classes
    listed, width = tables.listed, len(classes)
    for k in range(listed[-1]):
        for block in range(0, width, LANES):
            store(counts, listed[np.uint64(k)] * width + block, spread(0.0))
    for c in range(width):
        classes[c] = 0.0
    for j in range(len(rows)):
        row = np.uint64(rows[j])
        y, weight = np.uint64(data.y[row]), data.weights[row] * shares[j]
        classes[y] += weight
        for k in range(len(attributes)):
            value = np.uint64(value_ids[row, np.uint64(attributes[k])])
            counts[value * np.uint64(width) + y] += weight
            seen[value] = True
    for c in range(width):
        tables.priors[c] = np.log(classes[c] + data.pseudo_prior)
    n_listed = np.int64(0)
    for i in attributes:
        start, first, missing = n_listed, data.offsets[i], data.offsets[i + 1] - 1
        seen[missing] = False
        # Through the values or the rows, whichever are fewer: an id column has a value per row.
        by_value = missing - first <= len(rows)
        for k in range(missing - first if by_value else len(rows)):
            value = np.uint64(first + k if by_value else value_ids[rows[k], i])
            listed[np.uint64(n_listed)] = value
            n_listed += seen[value]
            seen[value] = False
        tabulate(tables, i, start, n_listed, data.pseudo[i], data.pseudo_total[i])
        listed[n_listed] = missing
        n_listed += 1
    listed[-1] = n_listed


@kernel
def tabulate(
    tables: Tables, i: int, first: int, stop: int, pseudo: float, pseudo_total: float
) -> None:
    """Turn the counts of attribute `i`, whose value ids are `listed[first:stop]`, into logs."""
    counts, listed, width = tables.counts, tables.listed, len(tables.classes)
    zero, one, extra = spread(0.0), spread(1.0), spread(pseudo)
    for block in range(0, width, LANES):
        known = zero
        for k in range(first, stop):
            known = known + load(counts, listed[np.uint64(k)] * width + block)
        store(tables.known, i * width + block, known)
        scale = one / (known + spread(pseudo_total))
        own_scale = one / (larger(known - one, zero) + spread(pseudo_total))
        for k in range(first, stop):
            place = listed[np.uint64(k)] * width + block
            count = load(counts, place)
            store(tables.logs, place, vector_log((count + extra) * scale))
            others = larger(count - one, zero)
            store(tables.own_logs, place, vector_log((others + extra) * own_scale))


@kernel
def sort_by_value(data: LeaveOneOutRows, rows: np.ndarray, i: int, order: np.ndarray) -> np.ndarray:
    """Fill `order` with the positions in `rows`, grouped by attribute `i`, the missing last.

    Returns where each group starts, and then where the last one ends.
    """
    first = data.offsets[i]
    starts = np.zeros(data.offsets[i + 1] - first + 2, dtype=np.int64)
    for row in rows:
        starts[data.value_ids[row, i] - first + 2] += 1
    for v in range(2, len(starts)):
        starts[v] += starts[v - 1]
    for j in range(len(rows)):
        group = data.value_ids[rows[j], i] - first + 1
        order[starts[group]] = j
        starts[group] += 1
    return starts[:-1]
