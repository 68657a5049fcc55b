"""Turns text columns, from a text file or a workbook, into a raw table."""

import re
from dataclasses import replace

import numpy as np

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.raw_table import RawTable, declared_target, default_target, find_column, folded
from bayesbench.data.readers.header import Header
from bayesbench.data.readers.inference import ColumnReader
from bayesbench.data.readers.stray_rows import data_rows
from bayesbench.data.readers.text_column import TextColumn
from bayesbench.errors import BayesbenchError
from bayesbench.support.text import normalised, without_invisibles


class AllText(DatasetEntry):
    """Asks for every value as it is written, and for an unnamed first column too."""


class LikeTraining(DatasetEntry):
    """Asks for a test file's columns in the types that the training file gave them."""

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
        return {names[find_column(name, names, file, key)] for name in wanted}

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
    """The column that is likely to be the class, before the rows and the names are settled."""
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
