"""Sums of tables' logarithms for one network, or for many that share tables."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from bayesbench.counts import _dense
from bayesbench.counts._entropy_sums import by_column
from bayesbench.counts._naive import value_offsets
from bayesbench.counts._tables import ProbabilityTable
from bayesbench.counts._training import checked_codes

# How many floats to work on at a time: the sparse tables' logs, and the networks' scores.
_SPARSE_BLOCK = 2**23
_SCORE_BLOCK = 2**16
_LEAST_ROWS = 32

Blocks = Iterator[tuple[slice, np.ndarray]]


def log_products(networks: Sequence[Sequence[ProbabilityTable]], codes: np.ndarray) -> Blocks:
    """`log_product` of each network: blocks of rows, with scores of (networks, rows, classes).

    Each network lists the same P(y) first. A table that several list is read once.
    """
    prior = networks[0][0]
    n_values = np.array(prior._shape[:-1], dtype=np.int64)
    codes, has_missing = checked_codes(codes, n_values)
    distinct = dict.fromkeys(chain.from_iterable(tables[1:] for tables in networks))
    places = {table: place for place, table in enumerate(distinct)}
    used = np.zeros((len(places), len(networks)), dtype=bool)
    for member, tables in enumerate(networks):
        used[[places[table] for table in tables[1:]], member] = True
    factors, log_prior = [(table, 1.0) for table in places], np.array(prior._logs)[0]
    return log_joints(factors, used, log_prior, codes, n_values, has_missing)


def log_joint(
    factors: Sequence[tuple[ProbabilityTable, float]],
    constant: np.ndarray,
    codes: np.ndarray,
    n_values: np.ndarray,
    has_missing: bool,
) -> np.ndarray:
    """`log_joints` of a single network. If its tables are all dense, one call adds them up."""
    scores = np.empty((len(codes), len(constant)))
    if all(isinstance(table._logs, np.ndarray) for table, _ in factors):
        ordered = sorted(factors, key=lambda factor: len(factor[0]._logs))
        families, starts, logs = _join(ordered, len(constant))
        nowhere = starts[-1] * len(constant) if has_missing else -1
        tables = families, np.maximum(n_values, 1), starts, logs, nowhere
        _dense.sum_logs(by_column(codes), 0, *tables, constant, scores)
        return scores
    used = np.ones((len(factors), 1), dtype=bool)
    for rows, block in log_joints(factors, used, constant, codes, n_values, has_missing):
        scores[rows] = block[0]
    return scores


def log_joints(
    factors: Sequence[tuple[ProbabilityTable, float]],
    used: np.ndarray,
    constant: np.ndarray,
    codes: np.ndarray,
    n_values: np.ndarray,
    has_missing: bool,
) -> Blocks:
    """`factors` are tables with their weights, and `used[f, n]` tells if network n has factor f."""
    n_classes, n_networks = len(constant), used.shape[1]
    # Dense tables come first, from the smallest. The order fixes how the sum is rounded.
    sizes = [len(t._logs) if isinstance(t._logs, np.ndarray) else np.inf for t, _ in factors]
    order, n_dense = np.argsort(sizes, kind="stable"), len(sizes) - sizes.count(np.inf)
    ordered = [factors[place] for place in order.tolist()]
    sparse = ordered[n_dense:]
    families, starts, logs = _join(ordered[:n_dense], n_classes)
    common, users, user_starts = _list_users(used[order], n_dense)
    n_values, nowhere = np.maximum(n_values, 1), starts[-1] * n_classes if has_missing else -1
    of_all = families[common], n_values, starts[common], logs, nowhere
    of_some = families, n_values, starts, logs, nowhere

    step = max(_SCORE_BLOCK // ((n_networks + 3) * n_classes), _LEAST_ROWS)
    stride = max(_SPARSE_BLOCK // (max(len(sparse), 1) * n_classes), _LEAST_ROWS)
    for start in range(0, len(codes), stride):
        columns = by_column(codes[start : start + stride])
        n_rows = columns.shape[1]
        ready = np.empty((len(sparse), n_rows * n_classes))
        for (table, weight), out in zip(sparse, ready, strict=True):
            table._write_logs(columns, table.attributes, out.reshape(n_rows, -1))
            out *= weight
        for first in range(0, n_rows, step):
            length = min(step, n_rows - first)
            flat = np.zeros((n_networks + 1, length * n_classes))
            scores = flat.reshape(n_networks + 1, length, n_classes)
            _dense.sum_logs(columns, first, *of_all, constant, scores[-1])
            _dense.add_logs(columns, first, *of_some, ready, users, user_starts, flat)
            scores[:-1] += scores[-1]
            yield slice(start + first, start + first + length), scores[:-1]


def _join(
    factors: Sequence[tuple[ProbabilityTable, float]], n_classes: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Dense tables as the kernels take them: padded families, their starts, and one table."""
    width = max([len(table.attributes) for table, _ in factors], default=1)
    padded = [((-1,) * width + table.attributes)[-width:] for table, _ in factors]
    parts = [np.asarray(t._logs) if w == 1 else np.asarray(t._logs) * w for t, w in factors]
    starts = value_offsets(np.array([len(part) for part in parts], dtype=np.int64))
    logs = np.concatenate([*parts, np.zeros((_dense.SPARE_ROWS, n_classes))])
    return np.array(padded, dtype=np.int32).reshape(-1, width), starts, logs


def _list_users(used: np.ndarray, n_dense: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A table of every network is added once, to one more row of scores that all then add.

    The dense ones among them start that row off, and so have no users. Returns those, the users
    of one table after another, and where each table's users start.
    """
    shared = np.asarray(used.all(axis=1, keepdims=True))
    common = np.flatnonzero(shared[:n_dense])
    used = np.concatenate([used & ~shared, shared], axis=1)
    used[common] = False
    return common, np.flatnonzero(used) % used.shape[1], value_offsets(used.sum(axis=1))
