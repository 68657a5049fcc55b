"""Turns a user's X into a Table, and later input into a Table with the same schema."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from bayesbench._jit import kernel
from bayesbench.data.table import MISSING, Schema, Table
from bayesbench.errors import BayesbenchError
from bayesbench.preprocess._advice import advise
from bayesbench.preprocess._labels import match_labels, misread_as_position
from bayesbench.preprocess.columns import (
    Column,
    as_matrix,
    as_numbers,
    factorize,
    holds_numbers,
    is_mask,
    nominal_mask,
    split_columns,
    translate,
)

# A code below this implies all the smaller ones. A larger one is a value only if it is seen.
_DENSE_CODES = 2**15 - 1
# Up to this many codes in a column are never suspected of being measurements.
_FEW_CODES = 32

Labels = Sequence[Hashable]


@dataclass(frozen=True)
class Encoder:
    """Remembers the columns and values seen in fitting. Any other value is taken as missing."""

    schema: Schema
    named: bool  # the columns had names, all of them strings
    coded: bool  # the nominal columns came as an integer array's codes

    @classmethod
    def fit(
        cls, X: Any, nominal: Any = None, *, integer_codes: bool = True
    ) -> tuple["Encoder", Table]:
        """Learn the schema of X, and encode it.

        Parameters
        ----------
        X : DataFrame, array-like or Table of shape (n_rows, n_features)
            Strings, bools and categoricals are nominal; the other columns are numeric.
        nominal : bool, "all", or a list of names, positions or flags, default=None
            The nominal columns. With a list of names or positions, any other column is numeric
            if it holds plain numbers; a bool or a list of flags decides for every column.
        integer_codes : bool, default=True
            Whether an integer array holds nominal codes, when `nominal` is None.

        Examples
        --------
        >>> encoder, table = Encoder.fit([["b", 1.5], ["a", None]])
        >>> table.schema.labels
        (('a', 'b'), None)
        >>> encoder.encode([["b", 0], ["new", 0]], "model").codes.tolist()
        [[1], [-1]]
        """
        if isinstance(X, Table) and nominal is None:
            _require_content((len(X), len(X.schema.names)))
            return cls(X.schema, named=True, coded=False), X
        X = as_matrix(X)
        _require_content(X.shape)
        names, coded = _names(X), _is_integer_array(X)
        chosen = None if nominal is None else nominal_mask(nominal, names)
        if coded and (integer_codes if chosen is None else all(chosen)):
            codes = _narrow(X)
            sizes = _count_values(codes).tolist()
            if max(sizes) <= _DENSE_CODES:
                schema = _code_schema(tuple(sizes))
                return cls(schema, False, True), Table(schema, codes, np.empty((len(X), 0)))

        columns = split_columns(X, names)
        if chosen is None:
            chosen = [coded and integer_codes] * len(names)
        if nominal is None or not is_mask(nominal):
            chosen = [flag or not holds_numbers(c) for flag, c in zip(chosen, columns, strict=True)]
        blank = Schema(names, tuple(range(0) if flag else None for flag in chosen))
        return cls(blank, _is_named(X), coded)._read(columns, coded, grow=True)

    def encode(self, X: Any, owner: str) -> Table:
        """Encode X by the known schema. `owner` names the estimator in messages."""
        if isinstance(X, Table) and (X.schema is self.schema or X.schema == self.schema):
            return X
        X = self._align(as_matrix(X), owner)
        if _is_integer_array(X) and self._codes_are_labels:
            codes = _narrow(X)
            _blank_unknown(codes, self.schema.n_values)
            return Table(self.schema, codes, np.empty((len(X), 0)))
        return self._read(split_columns(X, self.schema.names), _is_integer_array(X), grow=False)[1]

    def grow(self, X: Any, owner: str) -> tuple["Encoder", Table]:
        """Like `encode`, but new values join the end of their column's labels."""
        if isinstance(X, Table) and X.schema == self.schema:
            return self, X
        X = self._align(as_matrix(X), owner)
        return self._read(split_columns(X, self.schema.names), _is_integer_array(X), grow=True)

    def describe(self, estimator: Any) -> None:
        """Set the attributes in which scikit-learn expects an account of the input."""
        estimator.n_features_in_ = len(self.schema.names)
        if self.named:
            estimator.feature_names_in_ = np.array(self.schema.names, dtype=object)
        else:
            vars(estimator).pop("feature_names_in_", None)

    @cached_property
    def _codes_are_labels(self) -> bool:
        return self.coded and all(type(labels) is range for labels in self.schema.labels)

    def _align(self, X: Any, owner: str) -> Any:
        """Put the columns in the fitted order: by name if both sides have names."""
        expected = self.schema.names
        if isinstance(X, pd.DataFrame) and (given := _names(X)) != expected:
            places = {name: place for place, name in enumerate(given)}
            if places.keys() == set(expected):
                return X.iloc[:, [places[name] for name in expected]]
            if self.named and any(isinstance(name, str) for name in X.columns):
                lacking = [name for name in expected if name not in places]
                extra = [name for name in given if name not in expected]
                raise BayesbenchError(
                    f"The feature names of X differ from those that {owner} was fitted on."
                    + (f" Missing columns: {lacking}." if lacking else "")
                    + (f" Unexpected columns: {extra}." if extra else "")
                )
        if X.shape[1] != len(expected):
            raise BayesbenchError(
                f"X has {X.shape[1]} features, but {owner} is expecting {len(expected)} features "
                "as input."
            )
        return X

    def _read(self, columns: list[Column], integers: bool, grow: bool) -> tuple["Encoder", Table]:
        all_labels, encoded = [], []
        for name, labels, column in zip(
            self.schema.names, self.schema.labels, columns, strict=True
        ):
            if labels is None:
                encoded.append(as_numbers(column, name))
            elif integers and labels and not any(isinstance(v, Number) for v in labels):
                # These integers cannot be labels, so they are positions among them.
                _advise_on_positions(name, labels)
                known = (column >= 0) & (column < len(labels))
                encoded.append(np.where(known, column.astype(np.int64), MISSING))
            else:
                codes, values = factorize(column, name)
                values = self._match(f"Column '{name}'", labels, values, grow)
                if grow:
                    labels = _grow_codes(labels, values) if self.coded else _grow(labels, values)
                encoded.append(translate(codes, values, labels))
            all_labels.append(labels)
        encoder = self
        if grow:
            encoder = replace(self, schema=Schema(self.schema.names, tuple(all_labels)))
        return encoder, Table.from_columns(encoder.schema, encoded, len(columns[0]))

    def _match(self, place: str, labels: Labels, values: list[Any], grow: bool) -> list[Any]:
        """The values in the type of the labels. A column is refused rather than read as missing."""
        if self.coded and not labels and values and isinstance(values[0], str):
            labels = range(1)  # no code has come yet, but only codes can
        values = match_labels(values, labels, place)
        fraction = next((v for v in values if isinstance(v, float) and v % 1 > 0), None)
        may_join = grow and not self.coded
        if fraction and labels and not may_join and all(isinstance(v, int) for v in labels):
            raise BayesbenchError(
                f"{place} held whole numbers as categories in fitting, but now holds {fraction}. "
                "Pass it in the same form, or fit on floats if it is numeric."
            )
        return values


def advise_on_codes(table: Table) -> None:
    """Warn if a column of an integer array looks like measurements, though it is read as codes.

    Codes start near zero, leave few gaps, and recur.
    """
    schema = table.schema
    for i in np.flatnonzero(schema.n_values > _FEW_CODES):
        labels: Any = schema.labels[i]
        seen = [
            labels[code] for code in np.bincount(table.codes[:, i] + np.intp(1))[1:].nonzero()[0]
        ]
        if len(seen) < 8:
            continue
        if min(seen) >= 10 or max(seen) > 4 * len(seen) or 2 * len(seen) > len(table):
            advise(
                f"Column {i} of X has {len(seen)} distinct integers in {len(table)} rows, from "
                f"{min(seen)} to {max(seen)}. They are taken as categories, since X is an integer "
                "array. If they are measurements, pass floats or set nominal=False. If they are "
                "codes, set nominal=True.",
                topic=("codes", i, len(schema.names)),
            )
            return


def _advise_on_positions(name: str, labels: Labels) -> None:
    if (label := misread_as_position(labels)) is not None:
        advise(
            f"Column '{name}' held text in fitting, so an integer array gives positions among its "
            f"labels: {labels.index(label)} stands for {label!r}. To give the labels themselves, "
            "pass a DataFrame."
        )


def _require_content(shape: tuple[int, ...]) -> None:
    for size, unit in zip(shape, ("sample", "feature"), strict=True):
        if not size:
            raise BayesbenchError(
                f"X has 0 {unit}(s) (shape={shape}) while a minimum of 1 is required."
            )


def _is_integer_array(X: Any) -> bool:
    return isinstance(X, np.ndarray) and X.dtype.kind in "iu"


def _is_named(X: Any) -> bool:
    return isinstance(X, pd.DataFrame) and all(isinstance(name, str) for name in X.columns)


def _names(X: Any) -> tuple[str, ...]:
    if isinstance(X, pd.DataFrame):
        return tuple(map(str, X.columns.tolist()))
    return _default_names(X.shape[1])


@lru_cache(maxsize=16)
def _default_names(n_columns: int) -> tuple[str, ...]:
    return tuple(f"x{i}" for i in range(n_columns))


@lru_cache(maxsize=16)
def _code_schema(sizes: tuple[int, ...]) -> Schema:
    return Schema(_default_names(len(sizes)), tuple(map(range, sizes)))


def _grow(labels: Labels, values: Labels) -> Labels:
    return tuple(dict.fromkeys([*labels, *values]))


def _grow_codes(labels: Labels, values: list[Any]) -> Labels:
    """The set of labels comes out the same however the rows are split into batches."""
    codes = [int(v) for v in values if isinstance(v, int | float) and v >= 0 and v % 1 == 0]
    dense = range(max((code + 1 for code in codes if code < _DENSE_CODES), default=0))
    sparse = [code for code in codes if code >= _DENSE_CODES]
    if type(labels) is range and not sparse:
        return max(labels, dense, key=len)
    return _grow(labels, [*dense, *sparse])


def _narrow(X: np.ndarray) -> np.ndarray:
    """A copy as int16, with negative codes as MISSING and huge ones as _DENSE_CODES."""
    low = MISSING if X.dtype.kind == "i" else 0
    if X.dtype != np.uint8 and X.size and (X.min() < low or X.max() > _DENSE_CODES):
        X = X.clip(low, min(_DENSE_CODES, np.iinfo(X.dtype).max))
    return X.astype(np.int16, order="C")


@kernel
def _count_values(codes: np.ndarray) -> np.ndarray:
    sizes = np.zeros(codes.shape[1], dtype=np.int32)
    for row in range(codes.shape[0]):
        for i in range(codes.shape[1]):
            sizes[i] = max(sizes[i], np.int32(codes[row, i]) + 1)
    return sizes


@kernel
def _blank_unknown(codes: np.ndarray, n_values: np.ndarray) -> None:
    for row in range(codes.shape[0]):
        for i in range(codes.shape[1]):
            if codes[row, i] >= n_values[i]:
                codes[row, i] = MISSING
