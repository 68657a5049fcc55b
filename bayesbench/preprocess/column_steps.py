"""The steps that change a table's columns, in the training and the test rows alike."""

import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field

from bayesbench.data.table import MISSING, Schema, Table
from bayesbench.preprocess.cuts import METHODS, Column, Method
from bayesbench.preprocess.missing import categorise, fill, fit_fills
from bayesbench.preprocess.step import Context, Step

NO_CUTS = "none"


@dataclass(frozen=True)
class Impute(Step):
    """Replaces missing values by modes and means."""

    name, methods, off = "missing", ("impute",), "keep"
    method: str = "impute"

    def effective(self, has_numeric: bool, has_missing: bool) -> Self | None:
        return self if has_missing else None

    def key(self) -> dict[str, Any]:
        return {"missing": self.method, "fit_on": self.fit_on}

    def wording(self) -> str:
        return "missing values imputed"

    def fit(self, table: Table, y: np.ndarray, context: Context) -> Any:
        return fit_fills(table)

    def transform_test(self, fitted: Any, table: Table) -> Table:
        return fill(table, *fitted)


@dataclass(frozen=True)
class Scale(Step):
    """Scales numeric columns. Missing and infinite values play no part, and stay as they are."""

    name, methods = "scale", ("standard", "minmax")
    method: str = "standard"

    def effective(self, has_numeric: bool, has_missing: bool) -> Self | None:
        return self if has_numeric else None

    def wording(self) -> str:
        return "standard scaling" if self.method == "standard" else "min-max scaling"

    def fit(self, table: Table, y: np.ndarray, context: Context) -> Any:
        from sklearn.preprocessing import MinMaxScaler, StandardScaler

        if not table.numbers.size:
            return None
        known = np.isfinite(table.numbers)
        # Zeros in a column with no value leave it unscaled, where NaN would erase its test values.
        values = np.where(known, table.numbers, np.where(known.any(axis=0), np.nan, 0))
        return (StandardScaler() if self.method == "standard" else MinMaxScaler()).fit(values)

    def transform_test(self, fitted: Any, table: Table) -> Table:
        if fitted is None:
            return table
        known = np.isfinite(table.numbers)
        scaled = fitted.transform(np.where(known, table.numbers, np.nan))
        return replace(table, numbers=np.where(known, scaled, table.numbers))


@dataclass(frozen=True)
class Select(Step):
    """Keeps the `k` attributes of highest information gain, in their order. The first wins ties."""

    name = "select"
    k: Annotated[int, Field(ge=1)] | Literal["all"] = "all"

    def effective(self, has_numeric: bool, has_missing: bool) -> Self | None:
        return None if self.k == "all" else self

    def wording(self) -> str:
        best = "attribute" if self.k == 1 else f"{self.k} attributes"
        return f"the best {best} by information gain"

    def fit(self, table: Table, y: np.ndarray, context: Context) -> Any:
        # Rounded, so that the order of a sum breaks no tie.
        gains = information_gains(table, y, context.n_classes).round(12)
        return np.sort(np.argsort(-gains, kind="stable")[: int(self.k)])

    def transform_test(self, fitted: Any, table: Table) -> Table:
        old, columns = table.schema, table.columns()
        schema = Schema(tuple(old.names[i] for i in fitted), tuple(old.labels[i] for i in fitted))
        return Table.from_columns(schema, [columns[i] for i in fitted], len(table))


def information_gains(table: Table, y: np.ndarray, n_classes: int) -> np.ndarray:
    """Return each attribute's gain in bits, as Weka's InfoGainAttributeEval gives it.

    A numeric attribute is cut by MDL, and a row that misses a value is shared among the values.
    """
    from scipy.special import entr

    from bayesbench.preprocess.binning import apply_cuts, fit_cuts

    table = apply_cuts(table, fit_cuts(table, y, n_classes, "mdl", Cut.bins))
    gains = np.zeros(table.codes.shape[1])
    for i, (codes, n_values) in enumerate(zip(table.codes.T, table.schema.n_values, strict=True)):
        cells = (codes.astype(np.int64) - MISSING) * n_classes + y
        counts = np.bincount(cells, minlength=(n_values + 1) * n_classes).reshape(-1, n_classes)
        missing, known = counts[0], counts[1:]
        if known.any():
            joint = (known + np.outer(known.sum(axis=1) / known.sum(), missing)) / len(y)
            margins = entr(joint.sum(axis=0)).sum() + entr(joint.sum(axis=1)).sum()
            gains[i] = (margins - entr(joint).sum()) / np.log(2)
    return gains


@dataclass(frozen=True)
class Cut(Step):
    """Replaces numeric columns by their bins."""

    name = "discretize"
    method: str = NO_CUTS  # or a name in METHODS, or a user's file.py:function
    bins: int = 10
    params: str = "{}"  # of a user's function, as JSON, so that this can be hashed

    @property
    def is_users(self) -> bool:
        return ":" in self.method

    def effective(self, has_numeric: bool, has_missing: bool) -> Self | None:
        if self.method == NO_CUTS or not has_numeric:
            return None
        return self if takes_bins(self.method) else replace(self, bins=Cut.bins)

    def key(self) -> dict[str, Any]:
        key = {"method": self.method, "bins": self.bins, "fit_on": self.fit_on}
        return key | ({"params": params} if (params := json.loads(self.params)) else {})

    def wording(self) -> str:
        return describe_method(self.method, self.bins)

    def fit(self, table: Table, y: np.ndarray, context: Context) -> Any:
        from bayesbench.preprocess.binning import fit_cuts

        method = self._users_method(context.functions[self.name]) if self.is_users else self.method
        return fit_cuts(table, y, context.n_classes, method, self.bins)

    def transform_test(self, fitted: Any, table: Table) -> Table:
        from bayesbench.preprocess.binning import apply_cuts

        return apply_cuts(table, fitted)

    def _users_method(self, function: Callable[..., Any]) -> Method:
        """Wrap `function(values)`, which gives cuts and gets `y` and `bins` if it names them."""
        arguments = inspect.signature(function).parameters

        def cut(column: Column, bins: int) -> np.ndarray:
            if not len(column.values):
                return np.empty(0)
            offered = {"y": column.y.copy(), "bins": bins}
            keywords = {name: offered[name] for name in offered if name in arguments}
            keywords |= json.loads(self.params)
            cuts = np.asarray(function(column.values.copy(), **keywords), dtype=np.float64)
            if cuts.ndim > 1 or not np.isfinite(cuts).all():
                shown = np.array2string(cuts, threshold=6)
                raise ValueError(
                    f"the discretizer gave {shown}, but cuts are a list of finite numbers"
                )
            return np.unique(cuts)

        return Method(cut)


@dataclass(frozen=True)
class MarkMissing(Step):
    """Gives the missing values of a nominal or discretized column a label of their own."""

    name, methods, off, learns = "missing", ("category",), "keep", False
    method: str = "category"

    def effective(self, has_numeric: bool, has_missing: bool) -> Self | None:
        return replace(self, fit_on="train") if has_missing else None

    def key(self) -> dict[str, Any]:
        return {"missing": self.method}

    def wording(self) -> str:
        return "missing values made a category"

    def fit(self, table: Table, y: np.ndarray, context: Context) -> Any:
        return context.has_missing

    def transform_test(self, fitted: Any, table: Table) -> Table:
        return categorise(table, fitted)


@dataclass(frozen=True)
class Encode(Step):
    """Replaces nominal columns by numeric ones, going by their declared labels."""

    name, methods, learns = "encode", ("one_hot", "codes"), False
    method: str = "one_hot"

    def wording(self) -> str:
        return "one-hot encoding" if self.method == "one_hot" else "labels encoded as numbers"

    def fit(self, table: Table, y: np.ndarray, context: Context) -> Any:
        return None

    def transform_test(self, fitted: Any, table: Table) -> Table:
        return encoded(table, self.method)


def encoded(table: Table, method: str) -> Table:
    """Return the table with every column numeric. A missing label sets no indicator, or is NaN."""
    old = table.schema
    if not len(old.nominal):
        return table
    columns: dict[str, np.ndarray] = {}
    for name, labels, column in zip(old.names, old.labels, table.columns(), strict=True):
        if labels is None:
            made = [(name, column)]
        elif method == "codes":
            made = [(name, np.where(column == MISSING, np.nan, column))]
        else:
            made = [(f"{name}={label}", column == code) for code, label in enumerate(labels)]
        for title, values in made:
            while title in columns:
                title += "'"
            columns[title] = values
    schema = Schema(tuple(columns), (None,) * len(columns))
    return Table.from_columns(schema, list(columns.values()), len(table))


def takes_bins(method: str) -> bool:
    """Return whether a method may take bins. A user's may, for all that is known of it here."""
    return METHODS[method].takes_bins if method in METHODS else method != NO_CUTS


def describe_method(method: str, bins: int) -> str:
    if method in METHODS:
        return METHODS[method].wording.format(bins=bins)
    return "numeric columns left to each learner" if method == NO_CUTS else f"cuts by {method}"
