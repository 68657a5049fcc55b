"""A table as the matrix of numbers that other libraries take."""

import numpy as np

from bayesbench.data.table import MISSING, Table


def one_hot(table: Table) -> np.ndarray:
    """Return the columns in order, with an indicator for each label. A missing label sets none."""
    schema = table.schema
    widths = np.array([1 if labels is None else len(labels) for labels in schema.labels], dtype=int)
    starts = np.cumsum(widths) - widths
    matrix = np.zeros((len(table), widths.sum()))
    matrix[:, starts[schema.numeric]] = table.numbers
    for start, codes in zip(starts[schema.nominal], table.codes.T, strict=True):
        rows = np.flatnonzero(codes != MISSING)
        matrix[rows, start + codes[rows]] = 1.0
    return matrix


def as_codes(table: Table) -> np.ndarray:
    """Return the columns in order, with each label as its position, and NaN for a missing one."""
    matrix = np.empty((len(table), len(table.schema.names)))
    matrix[:, table.schema.numeric] = table.numbers
    matrix[:, table.schema.nominal] = np.where(table.codes == MISSING, np.nan, table.codes)
    return matrix


def finite_range(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each column's least and greatest finite value, or zeros if it has none."""
    is_finite = np.isfinite(numbers)
    has_some = is_finite.any(axis=0)
    least = numbers.min(axis=0, where=is_finite, initial=np.inf)
    greatest = numbers.max(axis=0, where=is_finite, initial=-np.inf)
    return np.where(has_some, least, 0), np.where(has_some, greatest, 0)


def without_infinities(table: Table, least: np.ndarray, greatest: np.ndarray) -> Table:
    """Return the table with each infinite value replaced by its column's bound."""
    numbers = np.where(np.isinf(table.numbers), table.numbers.clip(least, greatest), table.numbers)
    return Table(table.schema, table.codes, numbers)
