"""The steps that prepare a dataset for a learner, and their table.

Configs read the table, so a step imports numba or scikit-learn only inside its methods.
"""

import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from bayesbench.data.table import Table
from bayesbench.preprocess.cuts import METHODS, Column, Method
from bayesbench.preprocess.missing import categorise, fill, fit_fills

NO_CUTS = "none"
# Every stored key starts with these entries, in this order.
PLAIN_KEY = {"missing": "keep", "method": NO_CUTS, "bins": 10, "fit_on": "train"}


class Context(NamedTuple):
    """What a step may know besides the rows that it is fitted on."""

    n_classes: int
    seed: int
    # By column, over the whole dataset. Like the declared labels, it tells nothing of the classes.
    has_missing: np.ndarray
    functions: Mapping[str, Callable[..., Any]]  # a user's, by the name of the step


@dataclass(frozen=True)
class Step:
    """One stage of preprocessing. Its fields are its keys in a config.

    A bare value in a config sets the first field after `fit_on`.
    """

    name: ClassVar[str]  # its key under `preprocess`, which steps with other methods may share
    methods: ClassVar[tuple[str, ...]] = ()  # the values of its field `method` that ask for it
    off: ClassVar[str] = "none"  # the method that asks for no step
    learns: ClassVar[bool] = True  # if not, it ignores `fit_on` and runs with the step before it
    changes_test_rows: ClassVar[bool] = False  # so a learner with it would face another test

    fit_on: str = field(default="train", kw_only=True)

    def effective(self, has_numeric: bool, has_missing: bool) -> Self | None:
        """Return the step without idle settings, or None if it does nothing to such a dataset."""
        return self

    def key(self) -> dict[str, Any]:
        """Return its entries in the keys of results and in the manifest."""
        return {self.name: asdict(self)}

    def wording(self) -> str:
        """Return a phrase for a report."""
        raise NotImplementedError

    def fit(self, table: Table, y: np.ndarray, context: Context) -> Any:
        """Return what the step learns from these rows. The other methods get it as `fitted`."""
        raise NotImplementedError

    def transform_test(self, fitted: Any, table: Table) -> Table:
        """Return the same rows, each transformed on its own."""
        raise NotImplementedError

    def transform_train(self, fitted: Any, table: Table, y: np.ndarray) -> tuple[Table, np.ndarray]:
        """Return the rows and classes to learn from. A step may add, drop or relabel rows here."""
        return self.transform_test(fitted, table), y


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


# In the order in which they run.
STEPS: tuple[type[Step], ...] = (
    Impute,
    Scale,
    Cut,
    MarkMissing,
)


@dataclass(frozen=True)
class Preparation:
    """The steps for one dataset and one learner, in the order of their table."""

    steps: tuple[Step, ...] = ()

    @classmethod
    def of(cls, settings: Mapping[str, Mapping[str, Any]]) -> Self:
        """Return the steps that these keys of `preprocess` ask for."""
        steps = []
        for step in STEPS:
            keys = settings.get(step.name)
            if keys is not None and (not step.methods or keys.get("method") in step.methods):
                steps.append(step(**keys))
        return cls(tuple(steps))

    @classmethod
    def from_key(cls, key: Mapping[str, Any]) -> Self:
        """Return the steps that a manifest records."""
        cut = {name: key[name] for name in ("method", "bins", "fit_on")}
        cut["params"] = json.dumps(key.get("params", {}))
        missing = {"method": key["missing"], "fit_on": key.get("missing_fit_on", key["fit_on"])}
        return cls.of({**key, "missing": missing, Cut.name: cut})

    @property
    def cut(self) -> Cut:
        return next((step for step in self.steps if isinstance(step, Cut)), Cut())

    def key(self) -> dict[str, Any]:
        """Return what the keys of results hash. Only a step that is asked for adds to it."""
        key = PLAIN_KEY | {name: v for step in self.steps for name, v in step.key().items()}
        for step in self.steps:
            if isinstance(step, Impute) and step.fit_on != key["fit_on"]:
                key["missing_fit_on"] = step.fit_on
        return key

    def effective(self, has_numeric: bool = True, has_missing: bool = True) -> Self:
        """Drop what does nothing to a dataset, so that variants share its jobs."""
        steps = (step.effective(has_numeric, has_missing) for step in self.steps)
        return replace(self, steps=tuple(filter(None, steps)))

    def fitted_on(self, rows: str) -> tuple[Step, ...]:
        """Return the steps that run before the split ("all"), or within it ("train")."""
        chosen, fit_on = [], "train"
        for step in self.effective().steps:
            fit_on = step.fit_on if step.learns else fit_on
            if fit_on == rows:
                chosen.append(step)
        return tuple(chosen)


def takes_bins(method: str) -> bool:
    """Return whether a method may take bins. A user's may, for all that is known of it here."""
    return METHODS[method].takes_bins if method in METHODS else method != NO_CUTS


def describe_method(method: str, bins: int) -> str:
    if method in METHODS:
        return METHODS[method].wording.format(bins=bins)
    return "numeric columns left to each learner" if method == NO_CUTS else f"cuts by {method}"
