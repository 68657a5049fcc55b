"""Puts a dataset's own test rows after its training rows, in the same columns."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bayesbench.config.datasets import DatasetEntry, Held, OwnTestFile
from bayesbench.data.raw_table import (
    DATES,
    Column,
    RawTable,
    default_target,
    folded,
    is_number,
    to_number,
)
from bayesbench.data.readers.files import read_file
from bayesbench.data.readers.objects import read_object
from bayesbench.data.readers.untyped import LikeTraining
from bayesbench.errors import BayesbenchError, some
from bayesbench.protocols.splits import TEST, TRAIN


def with_test_rows(train: RawTable, entry: DatasetEntry, folder: Path) -> RawTable:
    """Append the test rows. The training rows alone decide the class and each column's type."""
    _settle(train, entry)
    test = _read_test(train, entry, folder)
    for part in (train, test):
        if part.splits is not None or part.groups or part.order:
            raise BayesbenchError(
                f"{part.source} has its own splits, groups or order already. Give it as a "
                "DataFrame, or remove `test`."
            )
    for name in entry.drop:  # which may name a column of the test rows alone
        if folded(name) in map(folded, [*test.names, *test.left_out]):
            is_known = folded(name) in map(folded, [*train.names, *train.left_out])
            train.left_out |= {} if is_known else {name: "named by `drop`"}
    if train.is_sparse and test.is_sparse:
        _add_zeros(train, test)
        _add_zeros(test, train)
    pairs = zip(train.columns, _matching(train, test), strict=True)
    columns = [_joined(first, second, train, test) for first, second in pairs]
    roles = np.repeat(np.array([TRAIN, TEST], np.int8), [train.n_rows, test.n_rows])
    for part in (train, test):
        part.number_rows()
    return replace(
        train,
        columns=columns,
        lines=np.concatenate([np.asarray(train.lines), np.asarray(test.lines)]),
        notes=train.notes + [f"{test.source}: {n}" for n in test.notes if n not in train.notes],
        splits=roles[None, None],
        test_place=f"{test.source}, {test.unit}",
    )


def check_sides(raw: RawTable) -> None:
    """Refuse training and test rows that share no class after the recipe, and note new labels."""
    is_test, source = raw.in_test_set, raw.test_place.rpartition(", ")[0]
    if is_test.all() or not is_test.any():
        raise BayesbenchError(
            f"{raw.source if is_test.any() else source}: no row has a value of '{raw.target}'. "
            "Training and test rows both need their classes."
        )
    new_values = []
    for column in raw.columns:
        if column.labels is None:
            continue
        seen, tested = (_labels_of(column, rows) for rows in (~is_test, is_test))
        new = [f"'{label}'" for label in tested if label not in seen]
        if column.name != raw.target:
            new_values += [f"{label} in '{column.name}'" for label in new]
        elif len(new) == len(tested):
            raise BayesbenchError(
                f"{source}: none of its classes, {some(new)}, is among those of {raw.source}, "
                f"{some([repr(label) for label in seen])}. Pair them with `merge_classes`."
            )
        elif new:
            raw.notes.append(
                f"only the test rows have the class {some(new)}, so none can learn it."
            )
    if new_values:
        raw.notes.append(
            f"only the test rows have {some(new_values)}. Each is declared, with a count of 0."
        )


def check_overlap(raw: RawTable, is_allowed: bool) -> None:
    """Refuse test rows that repeat training rows far more often than those repeat each other."""
    is_test = raw.in_test_set
    frame = pd.DataFrame({place: column.values + 0.0 for place, column in enumerate(raw.columns)})
    rows = pd.util.hash_pandas_object(frame.fillna(np.inf), index=False)
    train, test = rows[~is_test], rows[is_test]
    n_copied, n_repeated = int(test.isin(train).sum()), int(train.duplicated(keep=False).sum())
    is_same = np.array_equal(np.sort(train), np.sort(test))
    if not (is_same or _is_far_more(n_copied, len(test), n_repeated, len(train))):
        return
    overlap = f"{n_copied:,} of the {len(test):,} test rows are training rows too"
    if not is_allowed:
        raise BayesbenchError(
            f"{raw.test_place.rpartition(', ')[0]}: {overlap}, which flatters every score. Take "
            f"them out of {raw.source}, or set `allow_overlap: true`."
        )
    raw.notes.append(f"{overlap}, as `allow_overlap` lets them be.")


def _is_far_more(count: int, total: int, usual: int, usual_total: int) -> bool:
    """Return whether the first share has over twice the odds of the second, beyond chance."""
    if count * (usual_total - usual) <= 2 * usual * (total - count):
        return False
    from scipy.stats import fisher_exact  # slow to import

    table = [[count, total - count], [usual, usual_total - usual]]
    return bool(fisher_exact(table, alternative="greater").pvalue < 0.001)


def _labels_of(column: Column, rows: np.ndarray) -> dict[str, None]:
    codes = np.unique(column.values[rows & ~column.is_missing])
    return dict.fromkeys((column.labels or ())[code] for code in codes)


def _settle(train: RawTable, entry: DatasetEntry) -> None:
    """Settle the target and nominal columns, and drop the columns that test rows need not have."""
    if entry.target:
        train.target = train.names[train.find(entry.target, "target")]
    arranging = set(map(folded, entry.arranging_columns))
    unused = set(map(folded, [*entry.drop, *(() if entry.keep_ids else train.ids)])) - arranging
    for column in list(train.columns):
        if folded(column.name) in unused and column.name != train.target:
            train.columns.remove(column)
            train.left_out[column.name] = "an id" if column.name in train.ids else "named by `drop`"
    if not (left := [name for name in train.names if folded(name) not in arranging]):
        raise BayesbenchError(f"{train.source}: a class and an attribute are needed. Keep both.")
    train.target = train.target or default_target(left)
    named = [*entry.nominal, *entry.labels, train.target]
    nominal = set(map(folded, named + ([entry.groups] if isinstance(entry.groups, str) else [])))
    train.columns = [c.as_nominal() if folded(c.name) in nominal else c for c in train.columns]


def _read_test(train: RawTable, entry: DatasetEntry, folder: Path) -> RawTable:
    if isinstance(entry.test, Held):
        like = entry.model_copy(update={"target": train.target})
        return read_object(entry.test.value, f"{train.source} (test)", like)
    assert isinstance(entry.test, OwnTestFile)
    # The training file's line numbers do not apply to the test file.
    keys: dict[str, Any] = dict(entry, skip_lines=[], keep_lines=[], target=train.target)
    keys |= entry.test.model_dump(exclude_unset=True)
    has_commas = any(column.reading == "decimal comma" for column in train.columns)
    has_points = any(column.reading == "digits in groups" for column in train.columns)
    like = LikeTraining.model_construct(
        **keys,
        numbers={folded(column.name) for column in train.columns if column.labels is None},
        likely_decimal="," if has_commas else "." if has_points else None,
    )
    return read_file(folder / Path(entry.test.path).expanduser(), like)


def _add_zeros(part: RawTable, other: RawTable) -> None:
    """Add as zeros the columns that only `other` has, since a sparse file omits such columns."""
    known = {*part.names, *part.left_out}
    part.columns += [Column(n, np.zeros(part.n_rows)) for n in other.names if n not in known]


def _matching(train: RawTable, test: RawTable) -> list[Column]:
    """Return the test columns in the training order, matched by name in any letter case."""
    uses = Counter(map(folded, train.names)) | Counter(map(folded, test.names))

    def key(name: str) -> str:
        return name if uses[folded(name)] > 1 else folded(name)

    by_name = {key(column.name): column for column in test.columns}
    known = set(map(key, [*train.names, *train.left_out, *test.ids]))
    lacking = [f"'{name}'" for name in train.names if key(name) not in by_name]
    extra = [f"'{name}'" for name in test.names if key(name) not in known]
    if lacking == [f"'{train.target}'"] and not extra:
        raise BayesbenchError(
            f"{test.source} lacks the class, '{train.target}'. Test rows need their true classes."
        )
    if lacking or extra:
        faults = [f"lacks {some(lacking)}"] * bool(lacking) + [f"adds {some(extra)}"] * bool(extra)
        raise BayesbenchError(
            f"{test.source} must have the columns of {train.source}, but it "
            f"{' and '.join(faults)}. Give them the same names, or list them under `drop`."
        )
    return [by_name[key(name)] for name in train.names]


def _joined(first: Column, second: Column, train: RawTable, test: RawTable) -> Column:
    if first.labels is None and not (second.labels and first.is_missing.all()):
        second = _as_numbers(second, test, train.source)
        is_dated = [c.reading == DATES for c in (first, second) if not c.is_missing.all()]
        if len(set(is_dated)) > 1:
            raise BayesbenchError(
                f"column '{first.name}' holds dates in only one of {train.source} and "
                f"{test.source}. Write it alike in both, or list it under `drop`."
            )
    else:
        first, second = first.as_nominal(), second.as_nominal()
        known = first.labels or ()
        names = _as_spelled(second.labels or (), known)
        labels = list(dict.fromkeys([*known, *names]))
        first, second = first.relabel(known, labels), second.relabel(names, labels)
    rest = None
    if first.rest is not None and second.rest is not None:
        rest = np.concatenate([first.rest, second.rest])
    return replace(first, values=np.concatenate([first.values, second.values]), rest=rest)


def _as_numbers(column: Column, test: RawTable, training_source: str) -> Column:
    try:
        return column.as_numeric()
    except ValueError as label:
        raise BayesbenchError(
            f"{test.source}, column '{column.name}': '{label}' is not a number, as the values in "
            f"{training_source} are. Correct it, or list the column under `nominal`."
        ) from None


def _as_spelled(labels: tuple[str, ...], known: tuple[str, ...]) -> list[str]:
    """Respell numeric labels as in `known` (1.0 as 1), but not long ids, which floats merge."""
    numbers = [label for label in known if is_number(label) and len(label) < 16]
    by_value, exact = {to_number(label): label for label in numbers}, set(known)
    if len(by_value) < len(numbers):  # the training rows keep such spellings apart
        return list(labels)
    return [
        by_value.get(to_number(label), label) if is_number(label) and label not in exact else label
        for label in labels
    ]
