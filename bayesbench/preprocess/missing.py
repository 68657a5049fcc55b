"""What can be done about missing values, besides keeping them."""

import numpy as np

from bayesbench.data.table import MISSING, Schema, Table


def fit_fills(table: Table, weights: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Return the nominal columns' modes (the first declared, on a tie) and the others' means.

    A column with no value at all gets its first label, or 0.
    """
    modes = np.zeros(table.codes.shape[1], dtype=table.codes.dtype)
    for column, codes in enumerate(table.codes.T):
        counts = np.bincount(codes + 1, weights, minlength=2)[1:]
        modes[column] = counts.argmax() if table.schema.n_values[column] else MISSING
    return modes, fit_means(table, weights)


def fit_means(table: Table, weights: np.ndarray | None = None) -> np.ndarray:
    """Return each numeric column's mean, or 0 if it has no value."""
    means = np.zeros(table.numbers.shape[1])
    for column, values in enumerate(table.numbers.T):
        known = ~np.isnan(values)
        known_weights = None if weights is None else weights[known]
        if known.any() and (known_weights is None or known_weights.any()):
            means[column] = np.average(values[known], weights=known_weights)
    return means


def fill(table: Table, modes: np.ndarray, means: np.ndarray) -> Table:
    codes = np.where(table.codes == MISSING, modes, table.codes)
    return Table(table.schema, codes, np.where(np.isnan(table.numbers), means, table.numbers))


def columns_with_missing(table: Table) -> np.ndarray:
    """Return, for each column, whether a value is missing."""
    has_missing = np.zeros(len(table.schema.names), dtype=bool)
    has_missing[table.schema.nominal] = (table.codes == MISSING).any(axis=0)
    has_missing[table.schema.numeric] = np.isnan(table.numbers).any(axis=0)
    return has_missing


def categorise(table: Table, has_missing: np.ndarray) -> Table:
    """Give each flagged nominal column one more label, last, for its missing values."""
    labels = list(table.schema.labels)
    for position in np.flatnonzero(has_missing):
        if (declared := labels[position]) is not None:
            marker = "?"
            while marker in declared:
                marker += "?"
            labels[position] = (*declared, marker)
    schema = Schema(table.schema.names, tuple(labels))
    extra = np.where(has_missing[schema.nominal], table.schema.n_values, MISSING).astype(
        schema.code_type
    )
    return Table(schema, np.where(table.codes == MISSING, extra, table.codes), table.numbers)
