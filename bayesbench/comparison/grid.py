"""Turns a table of any form into one plain grid: a title for each column, a text in each cell."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import pandas as pd

from bayesbench.comparison.cells import is_blank, is_score
from bayesbench.comparison.markup import marked_lines, printed
from bayesbench.comparison.pasted import CAPTION, is_pasted, pasted_lines
from bayesbench.data.readers.archives import unpack
from bayesbench.data.readers.files import read_file
from bayesbench.data.readers.header import Line
from bayesbench.data.readers.untyped import AllText
from bayesbench.data.scores import texts_of
from bayesbench.errors import BayesbenchError, some
from bayesbench.support.text import decode, normalised, without_fence, without_invisibles

SECTION = "section"  # the column that holds the headings between rows
_BINARY = (b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass
class Grid:
    source: str
    lines: list[Line] = field(default_factory=list)  # as they were split, the header's too
    notes: list[str] = field(default_factory=list)
    faults: dict[int, str] = field(default_factory=dict)  # of lines that could not be split
    cells: pd.DataFrame = field(default_factory=pd.DataFrame)  # under distinct titles
    parts: dict[str, list[str]] = field(default_factory=dict)  # of a title, by line of the header
    heading: str = ""  # what stands over all columns
    row_word: str = "line"
    is_pasted: bool = False  # so each line of words above the scores belongs to the header

    def error(self, problem: str, row: object = None, column: str = "") -> BayesbenchError:
        place = f", {self.row_word} {row}" * (row is not None)
        place += f", column '{column}'" * bool(column)
        return BayesbenchError(f"{self.source}{place}: {problem}.")


def split_frame(frame: pd.DataFrame) -> Grid:
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(names=[name or "" for name in frame.index.names])
    head = [Line(0, list(map(str, level))) for level in frame.columns.to_frame().to_numpy().T]
    rows = [["" if pd.isna(c) else str(c).strip() for c in row] for row in frame.to_numpy(object)]
    return Grid("the table", head + [Line(*row) for row in enumerate(rows, 1)], row_word="row")


def split_file(path: Path) -> Grid:
    grid = Grid(str(path))
    try:
        content = unpack(path.read_bytes(), grid.source)
    except OSError as error:
        raise grid.error(str(error.strerror)) from None
    if not content.startswith(_BINARY):
        text, grid.notes = decode(content, grid.source, "If names look wrong, save it as UTF-8.")
        text = normalised(without_invisibles(without_fence(text)))
        grid.lines = marked_lines(text, grid.source)
        if not (grid.lines or re.search(r"(?im)^\s*@attribute\s", text)) and is_pasted(text):
            grid.lines, grid.is_pasted = pasted_lines(text, grid.faults), True
    if not grid.lines:
        grid.lines, grid.notes = _data_file(path)
    return grid


def _data_file(path: Path) -> tuple[list[Line], list[str]]:
    raw = None
    with suppress(BayesbenchError):  # unlike a data file's, titles may be numbers, or repeat
        raw = read_file(path, AllText(path=str(path), header=False))
    try:
        raw = raw or read_file(path, AllText(path=str(path)))
    except BayesbenchError as error:
        cure = "Save the table alone as CSV, with a cell for each title in every row."
        raise BayesbenchError(f"{_without_keys(str(error))} {cure}") from None
    texts = texts_of(raw).map(lambda t: printed(t) if re.search(r"\\\w+\{|\$\\", t) else t)
    head = [] if all(re.fullmatch(r"V\d+", name) for name in texts) else [Line(0, list(texts))]
    rows = [Line(row[0], list(row[1:])) for row in texts.itertuples()]
    return head + rows, [_without_keys(note) for note in raw.notes]


def _without_keys(message: str) -> str:
    """Remove the advice to set a dataset's keys, which a table of scores does not have."""
    parts = re.split(r"(?<=[.;])\s+", message)
    return " ".join(part for part in parts if "`" not in part).rstrip(".;") + "."


def resolve(grid: Grid) -> None:
    """Give each line its part: in the header, as a heading, or as a row of cells."""
    for number, fault in sorted(grid.faults.items()):
        raise grid.error(fault, number)
    head: list[list[str]] = []
    rows: list[Line] = []
    sections, headings, section = [], [], ""
    for number, fields in (line for line in grid.lines if any(line.fields)):
        is_text = not any(is_score(text) or (text and is_blank(text)) for text in fields)
        if len(fields) == 1 or (is_text and fields[0] and set(fields) <= {fields[0], ""}):
            if head and not rows and not head[-1][0] and len(head) > 1:
                head[-1][0] = fields[0]  # pandas gives the name of the index a line
                continue
            headings.append(f"{number} ('{fields[0][:30]}')")
            section = fields[0]
            grid.heading += f", {section}" * (not rows)
        elif head and len(fields) != len(head[0]):
            count = f"{len(fields)} cells, but there are {len(head[0])} columns"
            raise grid.error(f"{count}. Write - in each empty cell", number)
        elif not head or (
            is_text and not rows and (grid.is_pasted or not fields[0] or _is_open(head))
        ):
            head.append(list(fields))
        elif fields not in head and not (is_text and fields[1:] == head[-1][1:]):
            rows.append(Line(number, list(fields)))
            sections.append(section)
        elif fields not in head:  # the same titles again, and each corner names its part
            sections, section = [own or head[-1][0] for own in sections], fields[0]
        elif sections and section == sections[-1]:
            section = f"from line {number}"
    if not rows:
        raise grid.error("there are no scores. Give the columns dataset, learner and value")
    captions = {found[0]: n for n, texts in grid.lines if (found := CAPTION.match("".join(texts)))}
    for number in (n for n in captions.values() if rows[0].number < n < rows[-1].number):
        if len(captions) > 1:
            raise grid.error("this caption parts two tables. Keep one in the file", number)
    if len(head) == len(set(sections)) == 1:
        rows = _side_by_side(head[0], rows)
    for row in (row for row in rows if len(row.fields) < len(head[0])):
        raise grid.error("the parts of the table have different rows. Make them alike", row.number)
    _join_deviations(head, rows)
    _name_columns(grid, head)
    numbers, texts = zip(*rows, strict=True)
    grid.cells = pd.DataFrame(list(texts), list(numbers), list(grid.parts), dtype=object)
    if len(set(sections)) > 1 and SECTION not in grid.cells:
        grid.cells[SECTION], grid.parts[SECTION], grid.heading = sections, [SECTION], ""
    grid.notes += [f"Lines that hold no scores: {some(headings)}."] * bool(headings)


def _side_by_side(titles: list[str], rows: list[Line]) -> list[Line]:
    """Join the parts of a table that was too wide, each with the same rows under other titles."""
    names = [row.fields[0] for row in rows]
    if titles[0] not in names[1:] or any(map(is_score, rows[names.index(titles[0])].fields)):
        return rows
    count = names.index(titles[0])
    first, second = rows[:count], rows[count + 1 : 2 * count + 1]
    if [row.fields[0] for row in second] != names[:count]:
        return rows
    titles += rows[count].fields[1:]
    joined = [Line(a.number, a.fields + b.fields[1:]) for a, b in zip(first, second, strict=True)]
    return _side_by_side(titles, joined + rows[2 * count + 1 :])


def _join_deviations(head: list[list[str]], rows: list[Line]) -> None:
    """Make one column of each three that hold a score, ± and a deviation."""
    for i in range(len(head[0]) - 2, 1, -1):
        if {row.fields[i] for row in rows} - {""} == {"±"}:
            for titles in head:
                titles[i - 1 : i + 2] = [next(filter(None, titles[i - 1 : i + 2]), "")]
            for _, fields in rows:
                fields[i - 1 : i + 2] = [" ".join(fields[i - 1 : i + 2]).strip()]


def _is_open(head: list[list[str]]) -> bool:
    """Return whether some column still lacks a title of its own."""
    titles = list(zip(*head, strict=True))[1:]
    return len(set(titles)) < len(titles) or not all(map(any, titles))


def _name_columns(grid: Grid, head: list[list[str]]) -> None:
    if _is_open(head) and not grid.is_pasted:  # of merged cells, only the first has the text
        for line, i in product(head[:-1], range(2, len(head[0]))):
            line[i] = line[i] or line[i - 1]
    for line in head[:-1]:
        if len(set(line[1:])) == 1:
            grid.heading += f", {line[1]}"
            line[1:] = [""] * len(line[1:])
    for position, parts in enumerate(zip(*head, strict=True), 1):
        title = re.sub(r"(?<=\w-) ", "", " ".join(dict.fromkeys(filter(None, parts))))
        title = f"{title} ({position})" if title in grid.parts else title or f"V{position}"
        grid.parts[title] = list(parts)
