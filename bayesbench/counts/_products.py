"""The logarithms that probability tables give to rows."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from bayesbench.counts._counts import Shape, checked_attributes
from bayesbench.counts._entropy_sums import by_column
from bayesbench.counts._naive import add_logs, posterior, weigh_logs
from bayesbench.counts._networks import log_joint
from bayesbench.counts._rows import distinct_rows
from bayesbench.counts._tables import AttributeTables, ProbabilityTable
from bayesbench.counts._training import checked_codes, require
from bayesbench.errors import BayesbenchError

AnyTable = ProbabilityTable | AttributeTables
OwnTable = tuple[Sequence[int], np.ndarray]
_WANTED = "A table must be what conditional or joint gives"


def log_factor(table: AnyTable, codes: Any) -> np.ndarray:
    """One table's natural logarithm for each row and class. It is 0 if the row misses a value.

    Parameters
    ----------
    table : ProbabilityTable or AttributeTables
        From `conditional` or `joint`.
    codes : array-like of int, of shape (n_rows, n_attributes)
        Whole rows, with -1 for a missing value.

    Returns
    -------
    ndarray of shape (n_rows, n_classes)

    Examples
    --------
    >>> from bayesbench.counts import Rows, Smoothing, conditional, count
    >>> table = conditional(count(Rows([[0], [0]], [2], [0, 0], 2), [0]), Smoothing("laplace"))
    >>> np.exp(log_factor(table, [[1], [-1]])).round(9).tolist()
    [[0.25, 0.5], [1.0, 1.0]]
    """
    return log_product([table], codes)


def log_product(
    tables: Iterable[AnyTable | OwnTable], codes: Any, weights: Sequence[Any] | None = None
) -> np.ndarray:
    """The sum of `log_factor` over the tables, each times its weight.

    Parameters
    ----------
    tables : list of ProbabilityTable or AttributeTables
        At least one. They must come from rows with the same attributes, values and classes.
        A later one may be a pair: some attributes, and logarithms with an axis for each and one
        for the class. An attribute's axis has one more place, which a missing value reads.
    codes : array-like of int, of shape (n_rows, n_attributes)
        Whole rows, with -1 for a missing value.
    weights : list, default=None
        A number for each table. For `AttributeTables` it may be an array, of one per attribute.

    Returns
    -------
    ndarray of shape (n_rows, n_classes)

    Examples
    --------
    P(y) is 3/4 and 1/4, and P(x | y), which is squared, is 3/4 and 1/2.

    >>> from bayesbench.counts import Rows, Smoothing, conditional, count
    >>> rows = Rows([[0], [0]], [2], [0, 0], 2)
    >>> tables = [conditional(count(rows, family), Smoothing("laplace")) for family in ([], [0])]
    >>> (np.exp(log_product(tables, [[0]], weights=[1, 2])) * 64).round(9).tolist()
    [[27.0, 4.0]]
    """
    tables, shape = _checked_tables(tables)
    n_values, n_classes = np.array(shape[:-1], dtype=np.int64), shape[-1]
    codes, has_missing = checked_codes(codes, n_values)
    powers = [1.0] * len(tables) if weights is None else _checked_powers(weights, tables)

    constant, families, naive, own = np.zeros(n_classes), [], [], []
    for table, power in zip(tables, powers, strict=True):
        if isinstance(table, tuple):
            own.append((list(table[0]), power * np.asarray(table[1], dtype=np.float64)))
        elif isinstance(table, AttributeTables):
            by_value = np.broadcast_to(power, n_values.shape).repeat(n_values)
            naive.append((table._offsets, table._logs * by_value[:, None]))
        elif table.attributes:
            families.append((table, power))
        else:
            constant += power * np.asarray(table._logs)[0]

    if naive and not families:
        offsets, logs = naive.pop()
        scores = add_logs(codes, offsets, constant, logs)
    else:
        scores = log_joint(families, constant, codes, n_values, has_missing)
    for offsets, logs in naive:
        scores += add_logs(codes, offsets, np.zeros(n_classes), logs)
    return _with_own_tables(scores, own, codes) if own else scores


def _with_own_tables(
    scores: np.ndarray, tables: list[tuple[list[int], np.ndarray]], codes: np.ndarray
) -> np.ndarray:
    """Add these logarithms. numpy reads them more slowly than a kernel, so equal rows go once."""
    first, inverse = distinct_rows(codes)
    columns, distinct = by_column(codes.take(first, axis=0)), scores.take(first, axis=0)
    for family, logs in tables:
        places = np.ravel_multi_index(tuple(columns[family]), logs.shape[:-1], mode="wrap")
        distinct += logs.reshape(-1, logs.shape[-1]).take(places, axis=0)
    return distinct.take(inverse, axis=0)


def weight_gradient(tables: AttributeTables, codes: Any, slopes: Any) -> np.ndarray:
    """The gradient of a loss in the attributes' weights, from its gradient in `log_product`.

    For attribute i that is the sum over rows and classes of `slopes` times ln P(x_i | y).

    Parameters
    ----------
    tables : AttributeTables
        From `conditional(count_each(rows), smoothing)`.
    codes : array-like of int, of shape (n_rows, n_attributes)
        Whole rows, with -1 for a missing value.
    slopes : array-like of shape (n_rows, n_classes)
        The derivative of the loss in each number that `log_product` gave.

    Returns
    -------
    ndarray of shape (n_attributes,)

    Examples
    --------
    >>> from bayesbench.counts import Rows, Smoothing, conditional, count_each
    >>> tables = conditional(count_each(Rows([[0], [0]], [2], [0, 0], 2)), Smoothing("laplace"))
    >>> np.exp(weight_gradient(tables, [[0]], [[1, -1]])).round(9).tolist()  # 3/4 over 1/2
    [1.5]
    """
    require(tables, AttributeTables, "weight_gradient takes the conditional of count_each")
    codes, _ = checked_codes(codes, np.diff(tables._offsets))
    slopes, shape = np.require(slopes, np.float64, ("C", "W")), (len(codes), tables._shape[-1])
    if slopes.shape != shape:
        raise BayesbenchError(
            f"slopes must have the shape (rows, classes), here {shape}, not {slopes.shape}."
        )
    return weigh_logs(codes, tables._offsets, tables._logs, slopes)


def naive_posterior(prior: ProbabilityTable, tables: AttributeTables, codes: Any) -> np.ndarray:
    """The normalised `exp(log_product([prior, tables], codes))`, multiplied out with no `exp`."""
    codes, _ = checked_codes(codes, np.diff(tables._offsets))
    return posterior(codes, tables._offsets, prior.to_numpy(), tables._values)


def _checked_tables(tables: Iterable[Any]) -> tuple[list[AnyTable | OwnTable], Shape]:
    require(tables, Iterable, "log_product takes a list of tables")
    listed = list(tables)
    if not listed:
        raise BayesbenchError("log_product needs at least one table.")
    require(listed[0], AnyTable, _WANTED)
    shape = listed[0]._shape
    for table in listed:
        if isinstance(table, tuple) and len(table) == 2:
            _check_own_table(*table, shape)
            continue
        require(table, AnyTable, _WANTED)
        if table._shape is not shape and table._shape != shape:
            raise BayesbenchError(
                "The tables must come from rows with the same attributes, values and classes."
            )
    return listed, shape


def _check_own_table(attributes: Any, logs: Any, shape: Shape) -> None:
    family = checked_attributes(attributes, len(shape) - 1)
    wanted = (*(shape[i] + 1 for i in family), shape[-1])
    if np.shape(logs) != wanted:
        raise BayesbenchError(
            f"The logarithms of the attributes {family} must have the shape {wanted}, with a last "
            f"place for each one's missing value, not {np.shape(logs)}."
        )


def _checked_powers(weights: Sequence[Any], tables: list[AnyTable | OwnTable]) -> list[Any]:
    require(weights, Iterable, "weights must be a list with an item for each table")
    powers = [np.asarray(weight, dtype=np.float64) for weight in weights]
    if len(powers) != len(tables):
        raise BayesbenchError(f"There are {len(tables)} tables, but {len(powers)} weights.")
    for table, power in zip(tables, powers, strict=True):
        one_each = isinstance(table, AttributeTables) and power.shape == (len(table._shape) - 1,)
        if (power.ndim and not one_each) or not np.isfinite(power).all():
            raise BayesbenchError(
                "A table's weight must be a finite number, or for AttributeTables one for each "
                f"attribute, not {power.tolist()!r}."
            )
    return powers
