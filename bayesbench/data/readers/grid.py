"""Turns untyped cells, from a text file or a workbook, into a Sheet."""

import re
import unicodedata
from dataclasses import replace

import numpy as np

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.readers.cells import Cells
from bayesbench.data.readers.inference import ColumnReader
from bayesbench.data.readers.layout import Header
from bayesbench.data.sheet import Sheet, default_target, find_column, folded
from bayesbench.errors import BayesbenchError

_TOTAL = r"(?i)(grand )?(totals?|sum|summe|gesamt):?"


class AllText(DatasetEntry):
    """Asks for every cell as it is written, and for an unnamed first column too."""


def sheet_from_grid(
    layout: Header, columns: list[Cells], lines: np.ndarray, file: str, entry: DatasetEntry
) -> Sheet:
    sheet = Sheet(file, [], lines, notes=list(layout.notes))
    columns = [c if c.matching("[ -~]*").all() else c.map(_clean) for c in columns]
    keep = _data_rows(layout, columns, sheet, lines)
    if not keep.any():
        raise BayesbenchError(f"{file}, line {layout.first_line}: there are no rows of data.")
    if not keep.all():
        columns, sheet.lines = [cells.take(keep) for cells in columns], lines[keep]
    named = _name_columns(layout, columns, sheet, keep_index=isinstance(entry, AllText))
    names = list(named)
    if isinstance(entry, AllText):
        sheet.columns = [
            c.as_labels(n, c.texts(), sorted(set(c.texts()))) for n, c in named.items()
        ]
        return sheet

    def chosen(key: str) -> set[str]:
        wanted = [name for name in getattr(entry, key) if name not in sheet.left_out]
        return {names[find_column(name, names, file, key)] for name in wanted}

    nominal, numeric, dropped = chosen("nominal"), chosen("numeric"), chosen("drop")
    if entry.target:
        sheet.target = names[find_column(entry.target, names, file, "target")]
    elif left := [name for name in names if name not in dropped]:
        sheet.target = default_target(left)
        if folded(sheet.target) != "class":
            sheet.notes.append(
                f"the last column, '{sheet.target}', is the class; `target` sets it."
            )
    labelled = nominal | dropped | chosen("labels") | {sheet.target}
    reader = ColumnReader(sheet, entry, [named[name] for name in names if name not in labelled])
    for name, cells in named.items():
        if name in labelled:
            sheet.columns.append(reader.labels(name, cells))
        else:
            sheet.columns.append(reader.infer(name, cells, must_be_numeric=name in numeric))
    return replace(sheet, notes=list(dict.fromkeys(sheet.notes)))


def _clean(text: str) -> str:
    """Without what cannot be seen: colour codes, zero-width marks and separate accents."""
    text = re.sub(r"\x1b\[[\d;]*m|[\u200b\ufeff]", "", text)
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").strip()


def _data_rows(layout: Header, columns: list[Cells], sheet: Sheet, lines: np.ndarray) -> np.ndarray:
    """All but the empty rows, repeats of the header, and a last row of totals."""
    empty = np.ones(len(lines), dtype=bool)
    repeats = empty.copy()
    for name, cells in zip(layout.names, columns, strict=True):
        empty &= cells.among([""])[cells.index]
        repeats &= cells.among([name])[cells.index]
    keep = ~empty
    # With names that are numbers, an equal row is data.
    if repeats.any() and not any(name.isdigit() for name in layout.names):
        sheet.notes.append(f"line {lines[repeats][0]} repeats the header, and is left out.")
        keep &= ~repeats
    if keep.sum() > 2:
        last = int(np.flatnonzero(keep)[-1])
        first = next(cells for cells in columns if cells.text_at(last))
        is_total = re.fullmatch(_TOTAL, first.text_at(last))
        if is_total and np.count_nonzero(first.index == first.index[last]) == 1:
            sheet.notes.append(f"line {lines[last]} holds totals, and is left out.")
            keep[last] = False
    return keep


def _name_columns(
    layout: Header, columns: list[Cells], sheet: Sheet, keep_index: bool
) -> dict[str, Cells]:
    named: dict[str, Cells] = {}
    for position, (name, cells) in enumerate(zip(layout.names, columns, strict=True)):
        name = " ".join(_clean(name).split())
        if not name or re.fullmatch(r"Unnamed: \d+(\.\d+)?", name):
            name = name or f"V{position + 1}"
            if cells.among([""]).all():
                continue
            if not (named or keep_index) and len(cells.distinct) == len(cells.index):
                sheet.left_out[name] = "an unnamed index"
                continue
        if name in named:
            raise BayesbenchError(
                f"{sheet.source}, line {layout.first_line - 1}: two columns are called '{name}'. "
                "Rename one, or set `header` to the line that holds the names."
            )
        named[name] = cells
    if not named:
        raise BayesbenchError(f"{sheet.source}, line 1: no column has a name. Set `header`.")
    return named
