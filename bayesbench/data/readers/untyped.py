"""Turns text columns into a raw table, without the rows that are no data."""

import math
import re
from dataclasses import replace

import numpy as np

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.raw_table import (
    RawTable,
    declared_target,
    default_target,
    find_column,
    folded,
    is_number,
    to_number,
)
from bayesbench.data.readers.header import Header, left_out
from bayesbench.data.readers.inference import ColumnReader
from bayesbench.data.readers.text_column import TextColumn
from bayesbench.errors import BayesbenchError, check_each
from bayesbench.support.text import normalised, without_invisibles

_TOTAL = r"(?i)(grand )?(totals?|sum|summe|gesamt):?"


class AllText(DatasetEntry):
    """An entry that asks for every value as it is written, and for an unnamed first column too."""


class LikeTraining(DatasetEntry):
    """An entry that asks for a test file's columns in the types of the training file."""

    numbers: set[str]  # the folded names of the numeric columns
    likely_decimal: str | None  # for a file that does not settle its own


def table_from_texts(
    header: Header, columns: list[TextColumn], lines: np.ndarray, file: str, entry: DatasetEntry
) -> RawTable:
    columns = [c if c.matching("[ -~]*").all() else c.map(_clean) for c in columns]
    keep, notes = data_rows(
        header, columns, lines, _class_column(header, columns, entry), entry.keep_lines
    )
    raw = RawTable(file, [], lines, notes=header.notes + notes)
    if not keep.any():
        raise BayesbenchError(f"{file}, line {header.first_line}: there are no rows of data.")
    if not keep.all():
        columns, raw.lines = [column.take(keep) for column in columns], lines[keep]
    named = _name_columns(header, columns, raw, keep_index=isinstance(entry, AllText))
    names = list(named)
    if isinstance(entry, AllText):
        raw.columns = [c.as_labels(n, c.texts(), sorted(set(c.texts()))) for n, c in named.items()]
        return raw
    if isinstance(entry, LikeTraining):
        numbers = {name: column for name, column in named.items() if folded(name) in entry.numbers}
        reader = ColumnReader(raw, entry, list(numbers.values()))
        reader.decimal = reader.decimal or entry.likely_decimal
        raw.columns = [
            reader.infer(name, column, True) if name in numbers else reader.labels(name, column)
            for name, column in named.items()
        ]
        return raw

    def chosen(key: str) -> set[str]:
        wanted = [name for name in getattr(entry, key) if name not in raw.left_out]
        if key == "drop" and entry.test:  # it may name a column of the test file alone
            wanted = [name for name in wanted if folded(name) in map(folded, names)]
        return set(check_each(lambda name: names[find_column(name, names, file, key)], wanted))

    def declared(positions: list[int]) -> list[str]:
        return [name for name in names if any(named[name] is columns[p] for p in positions)]

    nominal, numeric, dropped = chosen("nominal"), chosen("numeric"), chosen("drop")
    nominal |= set(declared(header.declared.nominal)) - numeric
    numeric |= set(declared(header.declared.numeric))
    raw.ids = declared(header.declared.unused)
    arranging = {n for n in names if folded(n) in map(folded, entry.arranging_columns)}
    if entry.target:
        raw.target = names[find_column(entry.target, names, file, "target")]
    elif classes := [name for name in declared(header.declared.classes) if name not in dropped]:
        raw.target = declared_target(classes, file)
    elif left := [name for name in names if name not in {*dropped, *arranging, *raw.ids}]:
        raw.target = default_target(left)
        if folded(raw.target) != "class":
            raw.notes.append(f"the last column, '{raw.target}', is the class; `target` sets it.")
    labelled = nominal | dropped | chosen("labels") | {raw.target}
    labelled |= {name for name in arranging if folded(name) != folded(entry.order_by or "")}
    reader = ColumnReader(raw, entry, [named[name] for name in names if name not in labelled])
    for name, column in named.items():
        if name in labelled:
            raw.columns.append(reader.labels(name, column))
        else:
            raw.columns.append(reader.infer(name, column, must_be_numeric=name in numeric))
    if raw.target and entry.missing_values is None:
        raw.class_markers = [t for t in named[raw.target].texts() if t and t in reader.markers]
    return replace(raw, notes=list(dict.fromkeys(raw.notes)))


def _clean(text: str) -> str:
    return normalised(without_invisibles(text)).strip()


def _class_column(
    header: Header, columns: list[TextColumn], entry: DatasetEntry
) -> TextColumn | None:
    """Guess which column is the class, before the rows and the names are settled."""
    names = [folded(name) for name in header.names]
    unfit = [*entry.drop, *entry.arranging_columns]
    left = [name for name in names if name and name not in map(folded, unfit)]
    if isinstance(entry, AllText) or not left:
        return None
    if header.declared.classes and not entry.target:
        return columns[header.declared.classes[0]]
    name = folded(entry.target or default_target(left))
    return columns[names.index(name)] if name in names else None


def _name_columns(
    header: Header, columns: list[TextColumn], raw: RawTable, keep_index: bool
) -> dict[str, TextColumn]:
    named: dict[str, TextColumn] = {}
    for position, (name, column) in enumerate(zip(header.names, columns, strict=True)):
        name = " ".join(_clean(name).split())
        if not name or re.fullmatch(r"Unnamed: \d+(\.\d+)?", name):
            name = name or f"V{position + 1}"
            if column.among([""]).all():
                continue
            if not (named or keep_index) and len(column.distinct) == len(column.index):
                raw.left_out[name] = "an unnamed index"
                continue
        if name in named:
            raise BayesbenchError(
                f"{raw.source}, line {header.first_line - 1}: two columns are called '{name}'. "
                "Rename one, or set `header` to the line that holds the names."
            )
        named[name] = column
    if not named:
        raise BayesbenchError(f"{raw.source}, line 1: no column has a name. Set `header`.")
    return named


def data_rows(
    header: Header,
    columns: list[TextColumn],
    lines: np.ndarray,
    target: TextColumn | None,
    keep_lines: list[int],
) -> tuple[np.ndarray, list[str]]:
    """Return a mask without empty rows, repeated headers and a last row of totals, and notes."""
    doubtful = ~np.isin(lines, keep_lines)
    empty, repeats = np.ones(len(lines), dtype=bool), doubtful.copy()
    for name, column in zip(header.names, columns, strict=True):
        empty &= column.among([""])[column.index]
        repeats &= column.among([name])[column.index]
    keep, notes = ~empty, []
    # With names that are numbers, an equal row is data.
    if repeats.any() and not any(name.isdigit() for name in header.names):
        notes.append(left_out(lines[repeats].tolist(), "a repeat of the header"))
        keep &= ~repeats
    rows = np.flatnonzero(keep)
    if len(rows) > 2 and doubtful[rows[-1]] and _holds_totals(columns, target, rows):
        notes.append(left_out([int(lines[rows[-1]])], "a row of totals"))
        keep[rows[-1]] = False
    return keep, notes


def _holds_totals(columns: list[TextColumn], target: TextColumn | None, rows: np.ndarray) -> bool:
    """Return whether the last row is called a total, and adds up or has none of the classes."""
    last, above = int(rows[-1]), rows[:-1]
    first = next(column for column in columns if column.text_at(last))
    if not re.fullmatch(_TOTAL, first.text_at(last)) or first.index[last] in first.index[above]:
        return False
    if target is None or not target.text_at(last) or target.index[last] not in target.index[above]:
        return True
    sums = []
    for column in columns:
        values = np.array([to_number(t) if is_number(t) else 0 for t in column.texts()])
        if stated := values[column.index[last]]:
            sums.append(math.isclose(stated, values[column.index[above]].sum(), rel_tol=0.005))
    return any(sums) and sum(sums) >= len(sums) / 2
