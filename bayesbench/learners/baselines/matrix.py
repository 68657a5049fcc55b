"""A table as the matrix of numbers that other libraries take."""

import numpy as np

from bayesbench.data.table import MISSING, Schema, Table


def one_hot(table: Table) -> np.ndarray:
    """Return the columns in order, with an indicator for each label. A missing label sets none."""
    schema = table.schema
    starts = one_hot_starts(schema)
    matrix = np.zeros((len(table), starts[-1]))
    matrix[:, starts[schema.numeric]] = table.numbers
    for start, codes in zip(starts[schema.nominal], table.codes.T, strict=True):
        rows = np.flatnonzero(codes != MISSING)
        matrix[rows, start + codes[rows]] = 1.0
    return matrix


def one_hot_starts(schema: Schema) -> np.ndarray:
    """Return where each column starts in `one_hot`, and last the matrix's width."""
    return np.cumsum([0, *(1 if labels is None else len(labels) for labels in schema.labels)])


def as_codes(table: Table) -> np.ndarray:
    """Return the columns in order, with each label as its position, and NaN for a missing one."""
    matrix = np.empty((len(table), len(table.schema.names)))
    matrix[:, table.schema.numeric] = table.numbers
    matrix[:, table.schema.nominal] = np.where(table.codes == MISSING, np.nan, table.codes)
    return matrix
