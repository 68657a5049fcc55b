"""Excel's xlsx. Its values become text, and then go the way of a CSV file's."""

import io
import re
import warnings
from typing import Any

import numpy as np

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.raw_table import RawTable, folded, number_label
from bayesbench.data.readers.header import HEAD_ROWS, Line, find_header, fit_lines
from bayesbench.data.readers.text_column import from_rows
from bayesbench.data.readers.untyped import table_from_texts
from bayesbench.errors import BayesbenchError, suggest


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def read_workbook(content: bytes, file: str, entry: DatasetEntry) -> RawTable:
    tables = _read_tables(content, file)
    title = _choose(tables, file, entry)
    rows = tables[title]
    texts = (cell.strip() for row in rows for cell in row if isinstance(cell, str))
    # Numbers typed as text may have a decimal comma; true numbers are then written with one too.
    typed_with_comma = any(re.fullmatch(r"-?\d+,(\d\d?|\d{4,})", text) for text in texts)
    mark = entry.decimal or ("," if typed_with_comma else ".")
    width = max(map(len, rows))
    lines = []
    for number, row in enumerate(rows, 1):
        fields = [_as_text(cell, mark) for cell in row] + [""] * (width - len(row))
        if any(fields) and number not in entry.skip_lines:
            lines.append(Line(number, fields))
    source = file if len(tables) == 1 else f"{file}, sheet '{title}'"
    header = find_header(lines[: HEAD_ROWS + (entry.header or 0)], source, entry)
    numbers: list[int] = []
    body = (line for line in lines if line.number >= header.first_line)
    columns = from_rows(fit_lines(body, header, source, entry, numbers), width)
    entry = entry.model_copy(update={"decimal": mark})
    return table_from_texts(header, columns, np.array(numbers, dtype=np.int64), source, entry)


def _read_tables(content: bytes, file: str) -> dict[str, list[tuple[Any, ...]]]:
    """Return the sheets that are not empty. openpyxl reads them, as pandas would blank errors."""
    import openpyxl

    tables = {}
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some programs state them wrongly
                tables[sheet.title] = list(sheet.iter_rows(values_only=True))
    except Exception as error:  # the library lets its XML parser's and zipfile's through
        raise BayesbenchError(
            f"{file} is no workbook, or damaged ({error}). Save it again."
        ) from None
    return {
        title: rows
        for title, rows in tables.items()
        if any(cell is not None for row in rows for cell in row)
    }


def _choose(tables: dict[str, list[tuple[Any, ...]]], file: str, entry: DatasetEntry) -> str:
    if not tables:
        raise BayesbenchError(f"{file} is empty. Save or export it again.")
    if entry.sheet:
        fitting = [title for title in tables if folded(title) == folded(entry.sheet)]
        if not fitting:
            raise BayesbenchError(
                f"{file} has no sheet '{entry.sheet}'. {suggest(entry.sheet, tables)}"
            )
        return fitting[0]
    # A cover sheet or one of notes has no two rows of two cells.
    fitting = [
        title
        for title, rows in tables.items()
        if sum(sum(cell is not None for cell in row) > 1 for row in rows) > 1
    ]
    if len(fitting) > 1:
        raise BayesbenchError(
            f"{file} has several tables. Set `sheet` to one of: {', '.join(fitting)}."
        )
    return (fitting or list(tables))[0]


def _as_text(cell: Any, mark: str) -> str:
    if isinstance(cell, float):
        return number_label(cell).replace(".", mark)
    return "" if cell is None else str(cell).strip()
