"""The steps that damage, drop or add rows."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import Field

from bayesbench.data.table import MISSING, Table
from bayesbench.errors import BayesbenchError
from bayesbench.preprocess.missing import fit_means
from bayesbench.preprocess.step import Context, Step

Share = Annotated[float, Field(ge=0, lt=1)]
_NEIGHBOURS = 5


@dataclass(frozen=True)
class _RowStep(Step):
    """A step that reaches test rows only by running on the whole dataset, before the split."""

    @property
    def changes_test_rows(self) -> bool:
        return self.fit_on == "all" or not self.learns

    def transform_test(self, fitted: Any, table: Table) -> Table:
        return table


@dataclass(frozen=True)
class RemoveValues(_RowStep):
    """Makes a share of the known values missing. A larger share removes those values and more."""

    name, learns = "missing_rate", False
    share: Share = 0.0

    def effective(self, has_numeric: bool, has_missing: bool) -> Self | None:
        return self if self.share else None

    def wording(self) -> str:
        return f"{100 * self.share:g}% of all values removed"

    def fit(self, table: Table, y: np.ndarray, context: Context) -> Any:
        is_known = np.hstack([table.codes != MISSING, ~np.isnan(table.numbers)])
        cells = np.random.RandomState(context.seed).permutation(np.flatnonzero(is_known))
        is_removed = np.zeros(is_known.shape, dtype=bool)
        is_removed.flat[cells[: round(self.share * len(cells))]] = True
        return np.hsplit(is_removed, [table.codes.shape[1]])

    def transform_train(self, fitted: Any, table: Table, y: np.ndarray) -> tuple[Table, np.ndarray]:
        codes, numbers = table.codes.copy(), table.numbers.copy()
        codes[fitted[0]], numbers[fitted[1]] = MISSING, np.nan
        return Table(table.schema, codes, numbers), y


@dataclass(frozen=True)
class DropIncomplete(_RowStep):
    """Drops each row that misses a value."""

    name, methods, off, learns = "missing", ("drop",), "keep", False
    method: str = "drop"

    def effective(self, has_numeric: bool, has_missing: bool) -> Self | None:
        return replace(self, fit_on="train") if has_missing else None

    def key(self) -> dict[str, Any]:
        return {"missing": self.method}

    def wording(self) -> str:
        return "incomplete rows dropped"

    def fit(self, table: Table, y: np.ndarray, context: Context) -> Any:
        has_gap = (table.codes == MISSING).any(axis=1) | np.isnan(table.numbers).any(axis=1)
        return np.flatnonzero(~has_gap)

    def transform_train(self, fitted: Any, table: Table, y: np.ndarray) -> tuple[Table, np.ndarray]:
        return table.take(fitted), y[fitted]

    def rows_taken(self, fitted: Any) -> np.ndarray | None:
        return fitted


@dataclass(frozen=True)
class FlipClasses(_RowStep):
    """Gives a share of the rows another class. A larger share makes those flips and more."""

    name = "label_noise"
    share: Share = 0.0

    def effective(self, has_numeric: bool, has_missing: bool) -> Self | None:
        return self if self.share else None

    def wording(self) -> str:
        rows = "training and test" if self.fit_on == "all" else "training"
        return f"{100 * self.share:g}% of the {rows} classes flipped"

    def fit(self, table: Table, y: np.ndarray, context: Context) -> Any:
        classes = np.unique(y)
        if len(classes) < 2:
            classes = np.arange(context.n_classes)
        stream = np.random.RandomState(context.seed)
        rows = stream.permutation(len(y))[: round(self.share * len(y))]
        places = np.searchsorted(classes, y) + stream.randint(1, len(classes), len(y))
        noisy = y.copy()
        noisy[rows] = classes[places[rows] % len(classes)]
        return noisy

    def transform_train(self, fitted: Any, table: Table, y: np.ndarray) -> tuple[Table, np.ndarray]:
        return table, fitted


class _Sample(NamedTuple):
    rows: np.ndarray  # of the real ones, with any copies
    made: list[tuple[Table, np.ndarray]]  # synthetic rows, and their classes


@dataclass(frozen=True)
class Resample(_RowStep):
    """Gives every class as many rows as the largest or the smallest, by imbalanced-learn."""

    name, methods = "resample", ("smote", "over", "under")
    method: str = "smote"

    def wording(self) -> str:
        how = "SMOTE" if self.method == "smote" else f"random {self.method}sampling"
        return (
            f"{'training and test rows' if self.fit_on == 'all' else 'classes'} balanced by {how}"
        )

    def fit(self, table: Table, y: np.ndarray, context: Context) -> Any:
        from imblearn.over_sampling import RandomOverSampler
        from imblearn.under_sampling import RandomUnderSampler

        rows = np.arange(len(y))
        if len(np.unique(y)) < 2:
            return _Sample(rows, [])
        if self.method == "smote":
            return _smote(table, y, context.seed)
        kind = RandomOverSampler if self.method == "over" else RandomUnderSampler
        return _Sample(kind(random_state=context.seed).fit_resample(rows[:, None], y)[0][:, 0], [])

    def transform_train(self, fitted: Any, table: Table, y: np.ndarray) -> tuple[Table, np.ndarray]:
        tables, classes = zip((table.take(fitted.rows), y[fitted.rows]), *fitted.made, strict=True)
        codes = np.concatenate([each.codes for each in tables])
        numbers = np.concatenate([each.numbers for each in tables])
        return Table(table.schema, codes, numbers), np.concatenate(classes, dtype=y.dtype)

    def rows_taken(self, fitted: Any) -> np.ndarray | None:
        return fitted.rows


def _smote(table: Table, y: np.ndarray, seed: int) -> _Sample:
    """Return the real rows untouched, and synthetic ones for each class but the largest.

    To the library, a missing label is one more label, and a missing number is its column's mean.
    """
    from imblearn.over_sampling import SMOTE, SMOTEN, SMOTENC

    schema, sizes = table.schema, np.bincount(y)
    if (infinite := np.isinf(table.numbers).any(axis=0)).any():
        raise BayesbenchError(
            f"SMOTE cannot interpolate the infinite values of "
            f"'{schema.names[schema.numeric[infinite.argmax()]]}'. Use `resample: over`."
        )
    X = np.empty((len(y), len(schema.names)))
    X[:, schema.nominal] = table.codes
    X[:, schema.numeric] = np.where(np.isnan(table.numbers), fit_means(table), table.numbers)
    neighbours = np.minimum(sizes - 1, _NEIGHBOURS)
    is_short = (sizes > 0) & (sizes < sizes.max())
    made = []
    for k in np.unique(neighbours[is_short & (sizes > 1)]).tolist():
        wanted = dict.fromkeys(np.flatnonzero(is_short & (neighbours == k)).tolist(), sizes.max())
        settings = {"sampling_strategy": wanted, "k_neighbors": k, "random_state": seed}
        if len(schema.nominal) and len(schema.numeric):
            sampler = SMOTENC(schema.nominal.tolist(), **settings)
        else:
            sampler = (SMOTEN if len(schema.nominal) else SMOTE)(**settings)
        new, classes = (part[len(y) :] for part in sampler.fit_resample(X, y))
        made.append((Table.from_columns(schema, list(new.T), len(new)), classes))
    # A row that is alone in its class has no neighbour but itself.
    copies = np.repeat(np.flatnonzero(sizes[y] == 1), sizes.max() - 1)
    return _Sample(np.concatenate([np.arange(len(y)), copies]), made)
