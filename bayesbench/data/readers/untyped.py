"""Turns text columns, from a text file or a workbook, into a raw table."""

import re
from dataclasses import replace

import numpy as np

from bayesbench._pasted import normalised, without_invisibles
from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.raw_table import RawTable, default_target, find_column, folded
from bayesbench.data.readers.header import Header
from bayesbench.data.readers.inference import ColumnReader
from bayesbench.data.readers.text_column import TextColumn
from bayesbench.errors import BayesbenchError

_TOTAL = r"(?i)(grand )?(totals?|sum|summe|gesamt):?"


class AllText(DatasetEntry):
    """Asks for every value as it is written, and for an unnamed first column too."""


def table_from_texts(
    header: Header, columns: list[TextColumn], lines: np.ndarray, file: str, entry: DatasetEntry
) -> RawTable:
    raw = RawTable(file, [], lines, notes=list(header.notes))
    columns = [c if c.matching("[ -~]*").all() else c.map(_clean) for c in columns]
    keep = _data_rows(header, columns, raw, lines)
    if not keep.any():
        raise BayesbenchError(f"{file}, line {header.first_line}: there are no rows of data.")
    if not keep.all():
        columns, raw.lines = [column.take(keep) for column in columns], lines[keep]
    named = _name_columns(header, columns, raw, keep_index=isinstance(entry, AllText))
    names = list(named)
    if isinstance(entry, AllText):
        raw.columns = [c.as_labels(n, c.texts(), sorted(set(c.texts()))) for n, c in named.items()]
        return raw

    def chosen(key: str) -> set[str]:
        wanted = [name for name in getattr(entry, key) if name not in raw.left_out]
        return {names[find_column(name, names, file, key)] for name in wanted}

    nominal, numeric, dropped = chosen("nominal"), chosen("numeric"), chosen("drop")
    if entry.target:
        raw.target = names[find_column(entry.target, names, file, "target")]
    elif left := [name for name in names if name not in dropped]:
        raw.target = default_target(left)
        if folded(raw.target) != "class":
            raw.notes.append(f"the last column, '{raw.target}', is the class; `target` sets it.")
    labelled = nominal | dropped | chosen("labels") | {raw.target}
    reader = ColumnReader(raw, entry, [named[name] for name in names if name not in labelled])
    for name, column in named.items():
        if name in labelled:
            raw.columns.append(reader.labels(name, column))
        else:
            raw.columns.append(reader.infer(name, column, must_be_numeric=name in numeric))
    return replace(raw, notes=list(dict.fromkeys(raw.notes)))


def _clean(text: str) -> str:
    return normalised(without_invisibles(text)).strip()


def _data_rows(
    header: Header, columns: list[TextColumn], raw: RawTable, lines: np.ndarray
) -> np.ndarray:
    """All but the empty rows, repeats of the header, and a last row of totals."""
    empty = np.ones(len(lines), dtype=bool)
    repeats = empty.copy()
    for name, column in zip(header.names, columns, strict=True):
        empty &= column.among([""])[column.index]
        repeats &= column.among([name])[column.index]
    keep = ~empty
    # With names that are numbers, an equal row is data.
    if repeats.any() and not any(name.isdigit() for name in header.names):
        raw.notes.append(f"line {lines[repeats][0]} repeats the header, and is left out.")
        keep &= ~repeats
    if keep.sum() > 2:
        last = int(np.flatnonzero(keep)[-1])
        first = next(column for column in columns if column.text_at(last))
        is_total = re.fullmatch(_TOTAL, first.text_at(last))
        if is_total and np.count_nonzero(first.index == first.index[last]) == 1:
            raw.notes.append(f"line {lines[last]} holds totals, and is left out.")
            keep[last] = False
    return keep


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
