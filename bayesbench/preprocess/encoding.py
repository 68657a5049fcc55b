"""Turns a user's X into a Table, and later input into a Table with the same schema."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import compress, count
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from bayesbench.data.table import MISSING, Schema, Table, declared_numeric
from bayesbench.errors import BayesbenchError
from bayesbench.preprocess._labels import match_labels, spells_number
from bayesbench.preprocess.columns import (
    MOST_CODES,
    Codes,
    Column,
    are_codes,
    as_matrix,
    as_numbers,
    factorize,
    holds_ids,
    holds_numbers,
    holds_times,
    is_mask,
    nominal_mask,
    split_columns,
    translate,
)
from bayesbench.support.kernels import kernel

# An array of integers from 0 to below this is encoded whole, by a table with an entry for each.
_SMALL = 2**10

Labels = Sequence[Hashable]


@dataclass(frozen=True)
class Encoder:
    """Remembers the columns and values seen in fitting. Any other value is taken as missing."""

    schema: Schema
    named: bool  # the columns had names, all of them strings
    guessed: frozenset[int] = frozenset()  # the columns of numbers that were taken for codes
    ids: tuple[int, ...] = ()  # the columns of ids, which have no labels and are always missing
    matches_integers: bool = True  # 1 in an integer array is the label "1", if there can be one

    @classmethod
    def fit(cls, X: Any, nominal: Any = None, *, finds_ids: bool = True) -> tuple["Encoder", Table]:
        """Learn the schema of X, and encode it.

        Parameters
        ----------
        X : DataFrame, array-like or Table of shape (n_rows, n_features)
            Strings, bools and categoricals are nominal. So is a column of a few whole numbers,
            unless it was declared numeric. The other columns are numeric.
        nominal : bool, "all", or a list of names, positions or flags, default=None
            The nominal columns. With a list of names or positions, any other column is numeric
            if it holds plain numbers; a bool or a list of flags decides for every column.
        finds_ids : bool, default=True
            Whether to look for ids among the text columns that `nominal` does not name.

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
            return cls(X.schema, named=True), X
        is_declared = isinstance(X, Codes) and nominal is None
        X = as_matrix(X)
        _require_content(X.shape)
        names = _names(X)
        may_be_codes = not is_declared and (nominal is None or all(nominal_mask(nominal, names)))
        if may_be_codes and (fitted := cls._fit_small_integers(X, nominal is None)):
            return fitted

        columns = split_columns(X, names)
        if is_declared and all(map(_holds_positions, columns)):
            labels = tuple(range(int(np.fmax.reduce(c, initial=-1)) + 1) for c in columns)
            blank = cls(Schema(names, labels), named=False)
        else:
            blank = cls._choose_kinds(X, columns, nominal, finds_ids)
        return blank._read(columns, _is_integer_array(X), grow=True)

    @classmethod
    def _choose_kinds(
        cls, X: Any, columns: list[Column], nominal: Any, finds_ids: bool
    ) -> "Encoder":
        """Return an encoder that knows the kind of each column, but no labels yet."""
        names = _names(X)
        chosen = nominal_mask(() if nominal is None else nominal, names)
        declared = declared_numeric(X) if isinstance(X, pd.DataFrame) else set()
        guessed, ids = [], []
        for i, (name, column) in enumerate(zip(names, columns, strict=True)):
            if chosen[i] or (nominal is not None and is_mask(nominal)) or holds_times(column):
                continue
            if not holds_numbers(column):
                chosen[i] = True
                if finds_ids and holds_ids(column):
                    ids.append(i)
            elif nominal is None and name not in declared and are_codes(as_numbers(column, name)):
                chosen[i] = True
                guessed.append(i)
        if len(ids) == len(names):
            ids = []  # there is no other column for them to harm, and a learner needs one
        schema = Schema(names, tuple(() if flag else None for flag in chosen))
        return cls(schema, _is_named(X), frozenset(guessed), tuple(ids))

    @classmethod
    def _fit_small_integers(cls, X: Any, is_guess: bool) -> tuple["Encoder", Table] | None:
        """Return what `fit` does, but sooner, if X is an array of small integers, all codes."""
        if not _is_integer_array(X) or X.min() < 0 or (largest := int(X.max())) >= _SMALL:
            return None
        codes = X.astype(np.int16, order="C")
        seen = _find_values(codes, largest + 1)
        sizes = seen.sum(axis=1)
        if is_guess and (sizes.max() > MOST_CODES or len(X) <= MOST_CODES):
            return None
        positions = np.where(seen, seen.cumsum(axis=1, dtype=np.int16) - 1, np.int16(MISSING))
        if np.array_equal(seen, np.arange(largest + 1) < sizes[:, None]):
            schema = _code_schema(tuple(sizes.tolist()))  # each value is its own position
        else:
            labels = tuple(tuple(compress(count(), row)) for row in seen.tolist())
            schema = Schema(_names(X), labels)
            _look_up(codes, positions)
        guessed = frozenset(range(len(sizes)) if is_guess else ())
        encoder = cls(schema, named=False, guessed=guessed)
        vars(encoder)["_positions"] = positions  # which the labels would give again, more slowly
        return encoder, Table(schema, codes, np.empty((len(X), 0)))

    def encode(self, X: Any, owner: str) -> Table:
        """Encode X by the known schema. `owner` names the estimator in messages."""
        if isinstance(X, Table) and (X.schema is self.schema or X.schema == self.schema):
            return X
        X = self._align(as_matrix(X), owner)
        if _is_integer_array(X) and self._positions is not None:
            codes = _narrow(X)
            _look_up(codes, self._positions)
            return Table(self.schema, codes, np.empty((len(X), 0)))
        return self._read(split_columns(X, self.schema.names), _is_integer_array(X), grow=False)[1]

    def grow(self, X: Any, owner: str) -> tuple["Encoder", Table]:
        """Encode X, and add new values to the end of their column's labels."""
        if isinstance(X, Table) and X.schema == self.schema:
            return self, X
        X = self._align(as_matrix(X), owner)
        return self._read(split_columns(X, self.schema.names), _is_integer_array(X), grow=True)

    def without_ids(self, table: Table) -> Table:
        """Return an encoded table without its columns of ids."""
        if not self.ids:
            return table
        kept = [i for i in range(len(self.schema.names)) if i not in self.ids]
        names, labels, columns = self.schema.names, self.schema.labels, table.columns()
        schema = Schema(tuple(names[i] for i in kept), tuple(labels[i] for i in kept))
        return Table.from_columns(schema, [columns[i] for i in kept], len(table))

    def describe(self, estimator: Any) -> None:
        """Set the attributes in which scikit-learn expects an account of the input."""
        estimator.n_features_in_ = len(self.schema.names)
        if self.named:
            estimator.feature_names_in_ = np.array(self.schema.names, dtype=object)
        else:
            vars(estimator).pop("feature_names_in_", None)

    @cached_property
    def _positions(self) -> np.ndarray | None:
        """Return the table that encodes an integer array, if all the labels are small integers."""
        columns: Any = self.schema.labels
        return _positions_by_value(columns) if all(map(_are_small, columns)) else None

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
        for i, column in enumerate(columns):
            name, labels = self.schema.names[i], self.schema.labels[i]
            if labels is None:
                encoded.append(as_numbers(column, name))
            elif i in self.ids:
                encoded.append(np.full(len(column), MISSING))
            elif integers and self._takes_positions(labels):
                known = (column >= 0) & (column < len(labels))
                encoded.append(np.where(known, column.astype(np.int64), MISSING))
            else:
                codes, values = factorize(column, name)
                values = self._match(i, labels, values, grow)
                if grow:
                    labels = tuple(dict.fromkeys([*labels, *values]))
                encoded.append(translate(codes, values, labels))
            all_labels.append(labels)
        encoder = self
        if grow:
            encoder = replace(self, schema=Schema(self.schema.names, tuple(all_labels)))
        return encoder, Table.from_columns(encoder.schema, encoded, len(columns[0]))

    def _takes_positions(self, labels: Labels) -> bool:
        """Return whether integers cannot be these labels, and so are positions among them."""
        if self.matches_integers:
            return bool(labels) and not any(map(spells_number, labels))
        return bool(labels) and not any(isinstance(label, Number) for label in labels)

    def _match(self, i: int, labels: Any, values: list[Any], grow: bool) -> list[Any]:
        """Return the values in the labels' type. Refuse a column that would be all missing."""
        place = f"Column '{self.schema.names[i]}'"
        values = match_labels(values, labels, place)
        if labels and i in self.guessed:
            # A fraction shows that these are measurements after all, so nearness has a meaning.
            known = [label for label in labels if isinstance(label, Number)]
            return [_nearest(v, known) if _is_fraction(v) else v for v in values]
        fraction = next(filter(_is_fraction, values), None)
        if fraction and labels and not grow and all(isinstance(v, int) for v in labels):
            raise BayesbenchError(
                f"{place} held whole numbers as categories in fitting, but now holds {fraction}. "
                "Pass it in the same form, or leave it out of `nominal` if it is numeric."
            )
        return values


def _is_fraction(value: Any) -> bool:
    return isinstance(value, float) and value % 1 > 0


def _nearest(value: float, known: list[Any]) -> Any:
    return min(known, key=lambda label: (abs(label - value), label))


def _holds_positions(column: Column) -> bool:
    known = column[~pd.isna(column)]
    return column.dtype.kind in "iuf" and bool((known >= 0).all() and not (known % 1).any())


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


def _are_small(labels: Labels | None) -> bool:
    return labels is not None and all(type(v) is int and 0 <= v < _SMALL for v in labels)


def _positions_by_value(columns: Sequence[Sequence[int]]) -> np.ndarray:
    """Return, for each column and integer, its position among the labels, or MISSING."""
    width = 1 + max(max(labels, default=0) for labels in columns)
    positions = np.full((len(columns), width), MISSING, dtype=np.int16)
    for row, labels in zip(positions, columns, strict=True):
        row[list(labels)] = range(len(labels))
    return positions


def _narrow(X: np.ndarray) -> np.ndarray:
    """Return a copy as int16, in which an integer that is not small stays so."""
    if X.dtype.itemsize > 1 and X.size and (X.min() < -1 or X.max() > _SMALL):
        X = X.clip(-1 if X.dtype.kind == "i" else 0, _SMALL)
    return X.astype(np.int16, order="C")


@kernel
def _find_values(codes: np.ndarray, width: int) -> np.ndarray:
    seen = np.zeros((codes.shape[1], width), dtype=np.bool_)
    for row in range(codes.shape[0]):
        for i in range(codes.shape[1]):
            seen[i, np.uint16(codes[row, i])] = True
    return seen


@kernel
def _look_up(codes: np.ndarray, positions: np.ndarray) -> None:
    for row in range(codes.shape[0]):
        for i in range(codes.shape[1]):
            value = np.uint16(codes[row, i])  # a negative one wraps to beyond the table
            codes[row, i] = positions[i, value] if value < positions.shape[1] else MISSING
