"""Turns a table of any form into a grid of texts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from bayesbench.comparison.cells import is_blank, is_fraction, is_score
from bayesbench.comparison.text_rows import (
    aligned_rows,
    is_aligned,
    is_latex,
    is_markdown,
    latex_rows,
    markdown_rows,
)
from bayesbench.data.readers.archives import unpack
from bayesbench.data.readers.files import read_file
from bayesbench.data.readers.header import Line
from bayesbench.data.readers.untyped import AllText
from bayesbench.data.scores import texts_of
from bayesbench.errors import BayesbenchError
from bayesbench.support.text import decode, normalised, without_fence, without_invisibles

_BINARY = (b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Grid:
    cells: pd.DataFrame  # texts, under distinct names
    source: str
    notes: list[str] = field(default_factory=list)
    row_word: str = "line"  # what the index counts
    is_turned: bool = False

    def place(self, row: object, column: str = "") -> str:
        if self.is_turned:
            return f"{self.source}, column '{row}'" + (f", row '{column}'" if column else "")
        return f"{self.source}, {self.row_word} {row}" + (f", column '{column}'" if column else "")

    def turned(self, names: pd.Series, columns: list[str]) -> "Grid":
        """Return the grid transposed: a column for each row, and a row for each of `columns`."""
        if (again := names.duplicated()).any():
            raise BayesbenchError(
                f"{self.place(names.index[again][0])}: a second row for {names[again].iloc[0]}. "
                "Keep one, or name the columns that make up a learner with --learner-column."
            )
        cells = self.cells[columns].set_axis(_distinct(["dataset", *names])[1:]).T
        cells.insert(0, "dataset", columns)
        return replace(self, cells=cells, is_turned=True)


def frame_grid(frame: pd.DataFrame) -> Grid:
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(names=[name or "" for name in frame.index.names])
    names = [" ".join(map(str, n)).strip() if isinstance(n, tuple) else str(n) for n in frame]
    rows = [["" if pd.isna(c) else str(c).strip() for c in row] for row in frame.to_numpy(object)]
    cells = pd.DataFrame(rows, range(1, len(rows) + 1), _distinct(names), dtype=object)
    return Grid(cells, "the table", row_word="row")


def read_grid(path: Path) -> Grid:
    source = str(path)
    try:
        content = unpack(path.read_bytes(), source)
    except OSError as error:
        raise BayesbenchError(f"{path}: {error.strerror}.") from None
    if not content.startswith(_BINARY):
        text, notes = decode(content, source, "If names look wrong, save it as UTF-8.")
        text = normalised(without_invisibles(without_fence(text)))
        if is_latex(text):
            return _from_rows(latex_rows(text, source), source, notes)
        if is_markdown(text):
            return _from_rows(markdown_rows(text), source, notes)
        if not re.search(r"(?im)^\s*@attribute\s", text[:100_000]) and is_aligned(text):
            return _from_rows(aligned_rows(text, source, notes), source, notes)
    return _as_data_file(path)


def _as_data_file(path: Path) -> Grid:
    source = str(path)
    try:
        raw = read_file(path, AllText(path=source))
        return Grid(texts_of(raw), source, [_without_keys(note) for note in raw.notes])
    except BayesbenchError as error:
        refusal = BayesbenchError(
            f"{_without_keys(str(error))} Save the table alone as CSV, with a first line of names "
            "and a cell for each name in every row."
        )
    try:  # unlike a data file's, the names of scores may be numbers, or repeat
        raw = read_file(path, AllText(path=source, header=False))
    except BayesbenchError:
        raise refusal from None
    rows = [Line(row[0], list(row[1:])) for row in texts_of(raw).itertuples()]
    return _from_rows(rows, source, [_without_keys(note) for note in raw.notes])


def _without_keys(message: str) -> str:
    """Remove the advice to set a dataset's keys, which a table of scores does not have."""
    parts = re.split(r"(?<=[.;])\s+", message)
    return " ".join(part for part in parts if "`" not in part).rstrip(".;") + "."


def _from_rows(rows: list[Line], source: str, notes: list[str]) -> Grid:
    if len(rows) < 2:
        raise BayesbenchError(f"{source}: there are no scores. Add some.")
    for number, fields in rows:
        if len(fields) != len(rows[0].fields):
            raise BayesbenchError(
                f"{source}, line {number}: {len(fields)} cells, but there are "
                f"{len(rows[0].fields)} columns. Write - in each empty cell."
            )
    _refuse_second_table(rows, source)
    names, body = rows[0].fields, [row for row in rows[1:] if row.fields != rows[0].fields]
    below = body[0].fields[1:] if len(body) > 1 else []
    are_names = any(below) and not any(is_score(c) or (c and is_blank(c)) for c in below)
    if are_names and len(set(names[1:])) < len(below):  # a header of two lines
        spans_all = len(set(filter(None, names[1:]))) == 1
        upper = [names[0], *("" if spans_all else name for name in names[1:])]
        names = [f"{a} {b}".strip() for a, b in zip(upper, body.pop(0).fields, strict=True)]
    texts, numbers = [row.fields for row in body], [row.number for row in body]
    return Grid(pd.DataFrame(texts, numbers, _distinct(names), dtype=object), source, notes)


def _refuse_second_table(rows: list[Line], source: str) -> None:
    """Refuse a row that comes again under a repeated header. A new page repeats only the header."""
    earlier: set[tuple[str, ...]] = set()
    page: set[tuple[str, ...]] = set()
    for number, fields in rows[1:]:
        key = tuple(text for text in fields if not is_fraction(text))
        if fields == rows[0].fields:
            earlier |= page
        elif key in earlier:
            raise BayesbenchError(
                f"{source}, line {number}: '{fields[0]}' comes again under a second header, so "
                "this looks like another table. Keep one table in the file."
            )
        elif key:
            page.add(key)


def _distinct(names: Sequence[str]) -> list[str]:
    found: list[str] = []
    for position, name in enumerate(names, 1):
        found.append(f"{name} ({position})" if name in found else name or f"V{position}")
    return found
