"""The forms in which an outside classifier gets its rows."""

from typing import Any, NamedTuple

import numpy as np

from bayesbench.data.table import MISSING, Table
from bayesbench.data.typed_frame import typed_frame
from bayesbench.preprocess.binning import apply_cuts, fit_cuts
from bayesbench.preprocess.missing import columns_with_missing, fit_means


class Presented(NamedTuple):
    train: Any
    test: Any
    n_values: np.ndarray | None = None  # of each column of codes


def present(form: str, train: Table, y: np.ndarray, n_classes: int, test: Table) -> Presented:
    """The training and test rows as `one_hot`, `codes` or `frame`. Only `train` is fitted on."""
    if form == "frame":
        return Presented(typed_frame(train), typed_frame(test))
    if form == "one_hot":
        means = fit_means(train)
        return Presented(_one_hot(train, means), _one_hot(test, means))
    if len(train.schema.numeric):
        cuts = fit_cuts(train, y, n_classes, "mdl", 10)
        train, test = apply_cuts(train, cuts), apply_cuts(test, cuts)
    # Not -1 for missing: as an index, that would silently mean the last value.
    extra = train.schema.n_values
    coded = [np.where(part.codes == MISSING, extra, part.codes) for part in (train, test)]
    # Like the declared labels, this tells nothing of the test rows' classes.
    n_values = extra + (columns_with_missing(train) | columns_with_missing(test))
    return Presented(coded[0], coded[1], n_values)


def _one_hot(table: Table, means: np.ndarray) -> np.ndarray:
    """A missing label sets none of its column's indicators; a missing number becomes the mean."""
    schema = table.schema
    widths = np.array([1 if labels is None else len(labels) for labels in schema.labels])
    starts = np.cumsum(widths) - widths
    matrix = np.zeros((len(table), widths.sum()))
    matrix[:, starts[schema.numeric]] = np.where(np.isnan(table.numbers), means, table.numbers)
    for start, codes in zip(starts[schema.nominal], table.codes.T, strict=True):
        rows = np.flatnonzero(codes != MISSING)
        matrix[rows, start + codes[rows]] = 1.0
    return matrix
