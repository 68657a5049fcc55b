"""A step that runs a transformer or a sampler from a library or from the user."""

import inspect
import json
import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from bayesbench.data.table import Schema, Table, typed_frame
from bayesbench.preprocess.column_steps import encoded
from bayesbench.preprocess.step import Context, Step
from bayesbench.usercode.reference import Reference


class _Fitted(NamedTuple):
    train: Table
    y: np.ndarray
    transform: Callable[[Table], Table]  # of test rows


@dataclass(frozen=True)
class OutsideStep(Step):
    """One entry of `steps`. Its function in a Context is a context manager of its factory."""

    name = "steps"
    target: str = ""
    params: str = "{}"  # as JSON, so that this can be hashed
    input: str = "one_hot"
    position: int = 0
    code: Reference | None = None  # once planning has found it

    @classmethod
    def of(cls, position: int, keys: Mapping[str, Any]) -> Self:
        params = json.dumps(dict(sorted(keys["params"].items())))
        # `str` leaves behind any object that the name carries, which a job must not hold.
        return cls(str(keys["step"]), params, keys["input"], position, fit_on=keys["fit_on"])

    @property
    def seed_name(self) -> str:
        return f"step {self.position + 1}"

    @property
    def title(self) -> str:
        return self.target.rpartition(":")[2]

    def key(self) -> dict[str, Any]:
        keys = {"step": self.target, "params": json.loads(self.params), "input": self.input}
        return {self.name: keys | {"fit_on": self.fit_on}}

    def wording(self) -> str:
        settings = ", ".join(f"{key}={value}" for key, value in json.loads(self.params).items())
        return f"{self.title}({settings})" if settings else self.title

    def build(self, factory: Callable[..., Any], seed: int) -> Any:
        """Return a new transformer or sampler, with the seed as each unset `random_state`."""
        params = json.loads(self.params)
        own = inspect.signature(factory).parameters.get("random_state")
        if own and own.default in (None, own.empty) and params.get("random_state") is None:
            params["random_state"] = seed
        model = factory(**params)
        if hasattr(model, "get_params") and hasattr(model, "set_params"):
            held = model.get_params(deep=True).items()
            model.set_params(
                **{k: seed for k, v in held if k.endswith("random_state") and v is None}
            )
        return model

    def fit(self, table: Table, y: np.ndarray, context: Context) -> Any:
        using = context.functions[self.seed_name]
        with using() as factory:
            np.random.seed(context.seed)  # for code that draws from the global streams
            random.seed(context.seed)
            model, X = self.build(factory, context.seed), self._argument(table)
            if hasattr(model, "fit_resample"):
                return self._sampled(model, table, y)
            # These differ where a transformer keeps a row's own class from it, as TargetEncoder.
            if hasattr(model, "fit_transform"):
                output = model.fit_transform(X, y.copy())
            else:
                model.fit(X, y.copy())
                output = model.transform(self._argument(table))
            train = self._table_of(output, len(y))

        def transform(test: Table) -> Table:
            with using():
                return self._table_of(
                    model.transform(self._argument(test)), len(test), train.schema
                )

        return _Fitted(train, y, transform)

    def transform_train(self, fitted: Any, table: Table, y: np.ndarray) -> tuple[Table, np.ndarray]:
        return fitted.train, fitted.y

    def transform_test(self, fitted: Any, table: Table) -> Table:
        return fitted.transform(table)

    def _shown(self, table: Table) -> Table:
        return table if self.input == "frame" else encoded(table, self.input)

    def _argument(self, table: Table) -> Any:
        """Return a copy of the rows, in the form that `input` names."""
        return typed_frame(table) if self.input == "frame" else self._shown(table).numbers.copy()

    def _sampled(self, sampler: Any, table: Table, y: np.ndarray) -> _Fitted:
        output, classes = sampler.fit_resample(self._argument(table), y.copy())
        if not len(classes) or not np.isin(classes, y).all():
            raise ValueError(f"{self.title} must give some rows, of the classes that it was given")
        shown, classes = self._shown(table), np.asarray(classes, dtype=y.dtype)
        train = self._table_of(output, len(classes), shown.schema)
        # Where it only chose among the rows, their nominal columns can stay nominal.
        rows: Any = getattr(sampler, "sample_indices_", None)
        may_pick = rows is not None and self.input != "frame"
        if may_pick and np.array_equal(shown.numbers[rows], train.numbers, equal_nan=True):
            return _Fitted(table.take(rows), classes, lambda test: test)
        return _Fitted(train, classes, self._shown)

    def _table_of(self, output: Any, n_rows: int, schema: Schema | None = None) -> Table:
        """Return an array or a DataFrame as a table, under any schema that it must have."""
        import pandas as pd

        if not isinstance(output, pd.DataFrame):
            output = output.toarray() if hasattr(output, "toarray") else np.asarray(output)
        shape = n_rows, len(schema.names) if schema else output.shape[-1] if output.ndim else 0
        if output.shape != shape or not shape[1]:
            raise ValueError(
                f"{self.title} gave an array of shape {output.shape}, where {n_rows:,} rows were "
                "due, with at least one column and the same columns each time"
            )
        frame = pd.DataFrame(output).infer_objects()
        columns = [column for _, column in frame.items()]
        if schema is None:
            names = tuple(map(str, frame.columns))
            schema = Schema(
                names if len(set(names)) == len(names) else tuple(map(str, range(len(names)))),
                tuple(
                    None
                    if pd.api.types.is_numeric_dtype(c)
                    else tuple(pd.Categorical(c).categories)
                    for c in columns
                ),
            )
        values = [
            column.to_numpy(np.float64, na_value=np.nan)
            if labels is None
            else pd.Index(list(labels), dtype=object).get_indexer(column.astype(object))
            for column, labels in zip(columns, schema.labels, strict=True)
        ]
        return Table.from_columns(schema, values, n_rows)
