"""The training rows, and their random division into a construction half and a control half."""

from typing import NamedTuple

import numpy as np
from numpy import uint64 as at  # an unsigned index is not checked for counting from the end

from bayesbench.data.table import Table
from bayesbench.learners.trees.bootstrap import draw_below
from bayesbench.learners.trees.rows import make_tree_rows
from bayesbench.support.kernels import lean

CONSTRUCTION, CONTROL = 0, 1

_MOST_COPIES = 2**22  # bounds the draws, and so the time, that huge weights cost


class Halves(NamedTuple):
    """Distinct rows, sorted by class and then by value, so that the input's order has no effect.

    A value id numbers the values of all the columns. Missing is the last of a column with it.
    """

    value_ids: np.ndarray  # (rows, columns)
    first_id: np.ndarray  # per column, and one more
    n_values: np.ndarray  # per column, without the missing value
    y: np.ndarray
    copies: np.ndarray  # per row: how many times it is dealt
    copy_weight: np.ndarray
    class_copies: np.ndarray
    ids: np.ndarray  # (halves, rows + 1): the rows in each half, grouped by node as a tree grows
    weights: np.ndarray  # (halves, rows): each row's weight in each half


def make_halves(table: Table, y: np.ndarray, weights: np.ndarray, n_classes: int) -> Halves:
    data, weights, first = make_tree_rows(table, y, weights, n_classes, sort=True)
    order = y[first].argsort(kind="stable")
    values, weights = data.values[:, :-1].take(order, axis=0), weights[order]
    y = y[first[order]].astype(np.uint32)
    n_values = table.schema.n_values
    missing = values == 0
    first_id = np.append(0, (n_values + missing.any(axis=0)).cumsum())
    value_ids = np.where(missing, n_values.astype(np.uint32), values - np.uint32(1))
    value_ids += first_id[:-1].astype(np.uint32)
    copies = np.ceil(weights / max(1.0, weights.sum() / _MOST_COPIES)).clip(min=1)
    return Halves(
        value_ids=np.ascontiguousarray(value_ids),
        first_id=first_id,
        n_values=n_values,
        y=y,
        copies=copies.astype(np.int64),
        copy_weight=weights / copies,
        class_copies=np.bincount(y, copies, n_classes).astype(np.int64),
        ids=np.empty((2, len(y) + 1), dtype=np.uint32),
        weights=np.empty((2, len(y))),
    )


@lean
def deal(rows: Halves, seed: int) -> tuple[int, int]:
    """Fill `ids` and `weights`, and return the number of rows in each half.

    Each class gives a random half of its copies to construction; the halves take the odd copies
    in turn. Drawing each copy with the chance wanted / left (Knuth's selection sampling) needs no
    shuffle, and keeps the rows in order.
    """
    row = turn = n_construction = n_control = 0
    for c in range(len(rows.class_copies)):
        left = rows.class_copies[c]
        wanted = (left + 1 - turn % 2) // 2
        while left:
            copies, before = rows.copies[at(row)], wanted
            for _ in range(copies):
                wanted -= draw_below(seed, turn, left) < wanted
                left -= 1
                turn += 1
            taken = before - wanted
            rows.weights[CONSTRUCTION, at(row)] = taken * rows.copy_weight[at(row)]
            rows.weights[CONTROL, at(row)] = (copies - taken) * rows.copy_weight[at(row)]
            rows.ids[CONSTRUCTION, at(n_construction)] = rows.ids[CONTROL, at(n_control)] = row
            n_construction += taken > 0
            n_control += taken < copies
            row += 1
    return n_construction, n_control
