"""What attributes tell of the class and of each other, and the trees built on that."""

from numbers import Integral
from typing import Any

import numpy as np

from bayesbench.counts._information import Information
from bayesbench.counts._search import NONE, choose_parents, ranking, spanning_tree
from bayesbench.counts._training import Rows, require
from bayesbench.errors import BayesbenchError


class Parents(list[tuple[int, ...]]):
    """A list with, for each attribute, a tuple of its parents besides the class.

    Attributes
    ----------
    order : tuple of int
        The attributes as they were added, each after its parents.
    """

    order: tuple[int, ...]


def as_parents(order: np.ndarray, padded: np.ndarray) -> Parents:
    """From the two arrays that the searches give."""
    parents = Parents(
        [tuple(row[: row.index(NONE)] if NONE in row else row) for row in padded.tolist()]
    )
    parents.order = tuple(order.tolist())
    return parents


def information_of(rows: Rows) -> Information:
    """All the measures of the rows, each computed once."""
    return rows._information


def strongest_parents(rows: Rows, order: np.ndarray, k: int, rule: str = "any") -> Parents:
    """For each attribute, the `k` before it in `order` with the highest I(X_i; X_j | Y)."""
    strengths = rows._information.between_given_class if k else np.empty((0, 0))
    return as_parents(order, choose_parents(strengths, order, k, rule))


def mutual_information(rows: Rows) -> np.ndarray:
    """I(X_i; Y) in bits, from the unsmoothed frequencies of the rows in which X_i is known.

    Parameters
    ----------
    rows : Rows
        The rows to measure.

    Returns
    -------
    ndarray of shape (n_attributes,)

    Examples
    --------
    >>> mutual_information(Rows([[0, 0], [1, 0]], [2, 2], [0, 1], 2)).tolist()
    [1.0, 0.0]
    """
    require(rows, Rows, "mutual_information takes Rows")
    return rows._information.with_class.copy()


def conditional_mutual_information(rows: Rows) -> np.ndarray:
    """I(X_i; X_j | Y) in bits, from the unsmoothed frequencies of the rows that know both.

    Parameters
    ----------
    rows : Rows
        The rows to measure.

    Returns
    -------
    ndarray of shape (n_attributes, n_attributes)
        A symmetric matrix. Its diagonal is H(X_i | Y).

    Examples
    --------
    Given their exclusive or, either of two attributes tells the other.

    >>> rows = Rows([[0, 0], [0, 1], [1, 0], [1, 1]], [2, 2], [0, 1, 1, 0], 2)
    >>> conditional_mutual_information(rows).tolist()
    [[1.0, 1.0], [1.0, 1.0]]
    """
    require(rows, Rows, "conditional_mutual_information takes Rows")
    return rows._information.between_given_class.copy()


def kdb_parents(rows: Rows, k: int) -> Parents:
    """KDB's structure: the attributes by I(X_i; Y), each with up to `k` earlier ones as parents.

    The parents are those with the highest I(X_i; X_j | Y), the strongest first. Ties go to the
    earlier attribute.

    Parameters
    ----------
    rows : Rows
        The rows to measure.
    k : int
        The most parents of an attribute, besides the class.

    Returns
    -------
    Parents
        For each attribute, a tuple of its parents.

    Examples
    --------
    >>> parents = kdb_parents(Rows([[0, 0], [0, 1]], [2, 2], [0, 1], 2), k=1)
    >>> parents, parents.order
    ([(1,), ()], (1, 0))
    """
    require(rows, Rows, "kdb_parents takes Rows")
    if not isinstance(k, Integral) or k < 0:
        raise BayesbenchError(f"k must be a whole number of at least 0, not {k!r}.")
    return strongest_parents(rows, ranking(mutual_information(rows)), int(k))


def maximum_spanning_tree(weights: Any, root: int = 0) -> Parents:
    """The tree of the greatest total weight, by Prim's method, with its arcs away from `root`.

    Weights within 1e-12 tie. A tie keeps the parent that joined first, and takes the child of the
    lowest position. Arcs of weight 0 stay.

    Parameters
    ----------
    weights : array-like of shape (n_attributes, n_attributes)
        Finite and symmetric. The diagonal is ignored.
    root : int, default=0
        The attribute that has no parent.

    Returns
    -------
    Parents
        For each attribute, a tuple of its one parent; for the root, an empty one.

    Examples
    --------
    >>> parents = maximum_spanning_tree([[0, 1, 3], [1, 0, 2], [3, 2, 0]], root=0)
    >>> parents, parents.order
    ([(), (2,), (0,)], (0, 2, 1))
    """
    matrix = np.array(weights, dtype=np.float64, order="C")
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise BayesbenchError(f"weights must be a square matrix, not of the shape {matrix.shape}.")
    np.fill_diagonal(matrix, 0)
    is_finite = np.isfinite(matrix).all()
    if not is_finite or not (np.array_equal(matrix, matrix.T) or np.allclose(matrix, matrix.T)):
        raise BayesbenchError("weights must be finite and symmetric.")
    if not isinstance(root, Integral) or not 0 <= root < len(matrix):
        raise BayesbenchError(f"root must be a position from 0 to {len(matrix) - 1}, not {root!r}.")
    return as_parents(*spanning_tree(matrix, int(root)))
