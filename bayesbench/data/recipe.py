"""Applies a dataset's keys to its raw table. The catalog's variants use the same keys."""

import warnings
from dataclasses import replace

import numpy as np

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.ids import leave_out_ids
from bayesbench.data.raw_table import Column, RawTable, default_target, folded, is_number, to_number
from bayesbench.errors import BayesbenchError, check_each, check_known
from bayesbench.support.seeds import frozen_stream


def apply_recipe(raw: RawTable, entry: DatasetEntry, *, finds_ids: bool) -> None:
    """Change the table in place: column types, the class, dropped columns, classes, then rows."""
    if entry.missing_values:
        raw.columns = [_without(column, entry.missing_values) for column in raw.columns]
    _retype(raw, entry)
    if entry.target:
        raw.target = raw.names[raw.find(entry.target, "target")]
    set_aside(raw, entry)
    _drop_columns(raw, entry)
    candidates = [name for name in raw.names if not (raw.order and name == raw.order.name)]
    raw.target = raw.target or default_target(candidates)
    if finds_ids and not entry.keep_ids:
        leave_out_ids(raw, entry)
    position = raw.find(raw.target, "target")
    raw.columns[position] = raw.columns[position].as_nominal()
    _drop_unlabelled_rows(raw, raw.columns[position])
    if entry.merge_classes:
        raw.columns[position] = _merged(raw.columns[position], entry.merge_classes, raw.source)
    if entry.sample:
        is_test = raw.in_test_set  # a test set stays whole
        others = np.flatnonzero(~is_test)
        sampled = others[_sampled_rows(len(others), entry, raw.source)]
        raw.keep_rows(np.union1d(sampled, np.flatnonzero(is_test)))
    arrange(raw)
    if entry.drop_absent_classes:
        target = raw.columns[position]
        labels = target.labels or ()
        present = [labels[code] for code in np.unique(target.values)]
        kept = set(present)
        names = [label if label in kept else None for label in labels]
        raw.columns[position] = target.relabel(names, present)
    if entry.positive is not None:
        raw.positive = _positive_class(raw.columns[position], entry.positive, raw.source)


def _positive_class(target: Column, named: str, source: str) -> str:
    """Return the label that `positive` names, in any letter case or spelling of a number."""
    present = [(target.labels or ())[code] for code in np.unique(target.values)]
    if len(present) != 2:
        raise BayesbenchError(
            f"{source}: `positive` needs two classes, but '{target.name}' has {len(present):,}. "
            "Remove the key, or make two with `merge_classes`."
        )
    if named in present:
        return named
    spellings = [to_number(t) if is_number(t) else folded(t) for t in (*present, named)]
    if spellings[:2].count(spellings[2]) != 1:
        raise BayesbenchError(
            f"{source}: `positive` names no class '{named}'. Give '{present[0]}' or '{present[1]}'."
        )
    return present[spellings.index(spellings[2])]


def _without(column: Column, markers: list[str]) -> Column:
    if column.labels is None:
        numbers = [to_number(marker) for marker in markers if is_number(marker)]
        values = np.where(np.isin(column.values, numbers), np.nan, column.values)
        return replace(column, values=values)
    names = [None if label in markers else label for label in column.labels]
    return column.relabel(names, [name for name in names if name is not None])


def _retype(raw: RawTable, entry: DatasetEntry) -> None:
    named = [
        (name, key) for key in ("nominal", "numeric", "labels") for name in getattr(entry, key)
    ]
    check_each(lambda each: raw.find(*each), named)  # so that one error names all that are unknown
    for name in entry.nominal:
        position = raw.find(name, "nominal")
        raw.columns[position] = raw.columns[position].as_nominal()
    for name in entry.numeric:
        position = raw.find(name, "numeric")
        try:
            raw.columns[position] = raw.columns[position].as_numeric()
        except ValueError as text:
            raise BayesbenchError(
                f"{raw.source}, column '{name}': the label '{text}' is not a number. "
                "List it under `missing_values`, or take the column out of `numeric`."
            ) from None
    for name, declared in entry.labels.items():
        position = raw.find(name, "labels")
        column = raw.columns[position].as_nominal()
        names = [label if label in declared else None for label in column.labels or ()]
        changed = column.relabel(names, list(dict.fromkeys(declared)))
        if (lost := changed.is_missing & ~column.is_missing).any():
            row = int(lost.argmax())
            label = (column.labels or ())[column.values[row]]
            raise BayesbenchError(f"{raw.locate(row)}, column '{name}': add '{label}' to `labels`.")
        raw.columns[position] = changed


def _drop_columns(raw: RawTable, entry: DatasetEntry) -> None:
    to_drop = [name for name in entry.drop if folded(name) not in map(folded, raw.left_out)]
    check_each(lambda name: raw.find(name, "drop"), to_drop)
    ids = [] if entry.keep_ids else [name for name in raw.ids if name != raw.target]
    for names, why in ((ids, "an id; `keep_ids` keeps it"), (entry.drop, "named by `drop`")):
        for name in names:
            if name in raw.names or folded(name) not in map(folded, raw.left_out):
                dropped = raw.columns.pop(raw.find(name, "drop")).name
                if dropped == raw.target:
                    raise BayesbenchError(
                        f"{raw.source}: `drop` names the class, '{name}'. Set another `target`."
                    )
                raw.left_out[dropped] = why
    if len(raw.columns) < 2:
        raise BayesbenchError(f"{raw.source}: a class and an attribute are needed. Keep both.")


def _drop_unlabelled_rows(raw: RawTable, target: Column) -> None:
    unlabelled, cause = target.is_missing, ""
    if raw.class_markers:
        cause = (
            f" {' or '.join(map(repr, raw.class_markers))} is read as a missing value; with "
            "`missing_values: []` it is a class."
        )
    if unlabelled.all():
        raise BayesbenchError(
            f"{raw.source}: no row has a value of '{target.name}'. Check `target` and the file."
            + cause
        )
    if unlabelled.any():
        first = raw.locate(int(unlabelled.argmax()))
        first = first if raw.test_place else first.rpartition(", ")[2]
        raw.notes.append(
            f"{unlabelled.sum():,} of {len(unlabelled):,} rows have no class and are left out "
            f"(the first is {first}).{cause}"
        )
        raw.keep_rows(~unlabelled)


def _merged(target: Column, groups: dict[str, list[str]], source: str) -> Column:
    """Return the class column with each group as one class. Classes in no group come last."""
    labels = target.labels or ()
    new_names: dict[str, str] = {}
    for new, olds in groups.items():
        check_known(olds, labels, f"{source}: `merge_classes` names no class")
        for old in olds:
            if new_names.setdefault(old, new) != new:
                raise BayesbenchError(f"{source}: `merge_classes` names '{old}' twice. Keep one.")
    names = [new_names.get(label, label) for label in labels]
    return target.relabel(names, list(dict.fromkeys([*groups, *names])))


def _sampled_rows(n_rows: int, entry: DatasetEntry, source: str) -> np.ndarray:
    """Draw rows without replacement, ignoring the study's seed so that a name fixes the data."""
    share = entry.sample or 1
    size = round(share * n_rows if share < 1 else share)
    if not 2 <= size <= n_rows:
        raise BayesbenchError(
            f"{source}: `sample` asks for {size:,} of {n_rows:,} rows. Change it."
        )
    stream = frozen_stream("subset", 1 if entry.seed is None else entry.seed)
    return np.sort(stream.permutation(n_rows)[:size])


def set_aside(raw: RawTable, entry: DatasetEntry) -> None:
    """Take the `order_by` and `groups` columns before `drop` can. The latter is no attribute."""
    if entry.order_by:
        position = _find(raw, entry.order_by, "order_by")
        raw.order = _as_moments(raw.columns[position], raw, entry)
        if folded(entry.order_by) not in map(folded, [*entry.nominal, *entry.labels]):
            raw.columns[position] = raw.order
    if isinstance(entry.groups, str):
        raw.groups = raw.columns.pop(_find(raw, entry.groups, "groups"))
        raw.left_out[raw.groups.name] = "named by `groups`"


def arrange(raw: RawTable) -> None:
    """Sort the rows by time, keeping the order of ties. A test set stays at the end."""
    for column, key in ((raw.groups, "groups"), (raw.order, "order_by")):
        if column and (missing := column.is_missing).any():
            raise BayesbenchError(
                f"{raw.locate(int(missing.argmax()))}, column '{column.name}': `{key}` needs a "
                f"value in every row, and {missing.sum():,} of {raw.n_rows:,} have none. Fill "
                "them in, or leave those rows out."
            )
    if order := raw.order:
        raw.keep_rows(np.lexsort((moments_of(order), raw.in_test_set)))
        if order.name in raw.names:
            raw.notes.append(
                f"the rows are sorted by '{order.name}', which is still an attribute; `drop` "
                "leaves it out."
            )


def moments_of(order: Column) -> np.ndarray:
    """Return each row's rank in time, from 0. Rows of exactly the same time share one."""
    exact = np.column_stack([order.values] if order.rest is None else [order.values, order.rest])
    rows = np.lexsort(exact.T[::-1])
    is_later = (exact[rows[1:]] != exact[rows[:-1]]).any(axis=1)
    moments = np.zeros(len(rows), dtype=np.int32)
    moments[rows[1:]] = np.cumsum(is_later)
    return moments


def _find(raw: RawTable, name: str, key: str) -> int:
    position = raw.find(name, key)
    if raw.names[position] == raw.target:
        raise BayesbenchError(
            f"{raw.source}: `{key}` names the class, '{name}'. Name another, or set `target`."
        )
    return position


def _as_moments(column: Column, raw: RawTable, entry: DatasetEntry) -> Column:
    """Read labels as numbers or dates, since their alphabetical order is not that of time."""
    if column.labels is None:
        return column
    import pyarrow as pa  # slow to import

    from bayesbench.data.readers.inference import ColumnReader
    from bayesbench.data.readers.text_column import NUMBER, TextColumn, parse_dates

    codes = np.where(column.is_missing, len(column.labels), column.values.astype(np.int32))
    texts = TextColumn.of(pa.array([*column.labels, ""], pa.string()).take(codes))
    reader = ColumnReader(raw, entry, [texts])
    if reader.holds_numbers(texts):
        return reader.infer(column.name, texts, must_be_numeric=True)
    formats = _likely_formats(texts.texts())
    if dates := reader.dates(column.name, texts, formats):
        return dates
    tried = [entry.date_format] if entry.date_format else formats
    fits = [~np.isnan(parse_dates(texts.texts(), each)) for each in tried]
    best = max([*fits, texts.matching(NUMBER)], key=np.sum)
    row = texts.first_row(~best & ~texts.among(reader.markers))
    raise BayesbenchError(
        f"{raw.locate(row)}, column '{column.name}': `order_by` needs numbers, or dates in one "
        f"format, and cannot place {texts.text_at(row)[:60]!r}. Correct it, or set `date_format`, "
        'such as "%d/%m/%y %H:%M".'
    )


def _likely_formats(texts: list[str]) -> list[str]:
    from pandas.tseries.api import guess_datetime_format

    with warnings.catch_warnings(action="ignore"):  # pandas warns if a day cannot come first
        guesses = [
            guess_datetime_format(text, dayfirst=day_first and not text[:4].isdigit())
            for text in texts[:20]
            for day_first in (True, False)
        ]
    return [guess for guess in dict.fromkeys(guesses) if guess and "%Y" in guess]
