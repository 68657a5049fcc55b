"""How a table is set on a page: its type, its wrapped names, and the parts that it is cut into."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from bayesbench.config.page import Font
from bayesbench.report.latex_text import caption_height, em, ems, wrapped
from bayesbench.report.output import Entry, FormattedTable, ReportOutput

Cell = list[Entry]  # its lines
Row = list[Cell]


class Type(NamedTuple):
    """The type size, leading and padding of a table, in points."""

    size: int
    leading: float
    padding: int  # to each side of a column


_TYPES = [Type(9, 11, 6), Type(8, 9.5, 5), Type(8, 9.5, 3), Type(7, 8, 2)]
NOTE_TYPE = Type(7, 8, 0)
_WRAPS = [16.0, 11.0, 6.0]  # ems of a name, from the most to the least; a heading gets half
_RULES = 28.0  # points that the rules take, with their space
NOTE_LINE = 240  # points: the least width of a note, if the line has them
_ROWS_IN_A_FLOAT = 40  # where a longtable can take over


@dataclass(frozen=True)
class Part:
    columns: list[int]
    rows: list[Row]
    footer: list[Row]
    width: float = 0  # in points


@dataclass(frozen=True)
class TableLayout:
    type: Type
    header: Row
    parts: list[Part]
    spans: bool  # both columns of the page
    is_longtable: bool
    flaws: tuple[float, int, bool]  # points past the margin, splits across, whether it is cut down


def lay_out(output: ReportOutput, table: FormattedTable) -> TableLayout:
    """Choose a layout: in one column if it fits, with the fewest flaws, then the largest type."""
    page = output.page
    if page.columns == 2 and output.width == "column":
        return _best(_layouts(output, table, _WRAPS, spans=False))
    if page.columns == 2 and output.width != "page":
        layout = _best(_layouts(output, table, _WRAPS[:-1], spans=False))
        if layout.flaws[:2] == (0, 0):
            return layout
    return _best(_layouts(output, table, _WRAPS, spans=page.columns == 2))


def _best(layouts: Iterator[TableLayout]) -> TableLayout:
    tried = []
    for layout in layouts:
        if not any(layout.flaws):
            return layout
        tried.append(layout)
    return min(tried, key=lambda layout: layout.flaws)


def _layouts(
    output: ReportOutput, table: FormattedTable, wraps: list[float], spans: bool
) -> Iterator[TableLayout]:
    page = output.page
    line = page.text_width if spans else page.column_width
    room = page.text_height - caption_height(output.caption, page, line) - _RULES
    if output.small_print:
        length = ems(output.small_print, page.font) * em(page.font, NOTE_TYPE.size)
        room -= (length // (0.85 * min(line, NOTE_LINE)) + 2) * NOTE_TYPE.leading
    room = max(room, page.text_height / 3)
    kept = [
        column
        for column, heading in enumerate(table.header)
        if column < table.n_labels or heading in output.highlighted
    ]
    for wrap in wraps:
        header, body, widths = _wrapped(table, page.font, wrap)
        for kind in (each for each in _TYPES if each.size <= page.largest_type):
            points = [width * em(page.font, kind.size) + 2 * kind.padding for width in widths]
            blocks = _blocks(points, kept, line)
            excess = max(0, *(sum(points[column] for column in block) - line for block in blocks))
            runs = _runs(body, int(room / kind.leading) - _lines(header))
            is_long = len(runs) > 1 or len(body) >= _ROWS_IN_A_FLOAT
            is_long &= page.has_longtable and not excess  # a longtable cannot be shrunk
            runs = [range(len(body))] if is_long else runs
            first_of_footer = len(table.rows)
            parts = [
                Part(
                    block,
                    [body[place] for place in run if place < first_of_footer],
                    [body[place] for place in run if place >= first_of_footer],
                    sum(points[column] for column in block),
                )
                for block in blocks
                for run in runs
            ]
            flaws = excess, len(blocks) - 1, len(runs) > 1
            yield TableLayout(kind, header, parts, spans, is_long, flaws)


def _wrapped(table: FormattedTable, font: Font, wrap: float) -> tuple[Row, list[Row], list[float]]:
    """Wrap long names, and return the header, the other rows and each column's width in ems."""

    def widest(cells: list[Cell]) -> float:
        return max((_ems(line, font) for cell in cells for line in cell), default=0)

    body = [[_wrap(entry, font, wrap) for entry in row] for row in table.rows + table.footer]
    header, widths = [], []
    for column, heading in enumerate(table.header):
        cells = [row[column] for row in body]
        width = widest(cells)
        if column >= table.n_labels and (marks := {cell[-1].mark for cell in cells} - {""}):
            width = widest([[line._replace(mark=max(marks)) for line in cell] for cell in cells])
        header.append(_wrap(Entry(heading), font, max(width, wrap / 2)))
        widths.append(max(width, widest(header[-1:])))
    return header, body, widths


def _wrap(entry: Entry, font: Font, limit: float) -> Cell:
    if _ems(entry, font) <= limit or not any(map(str.isalpha, entry.value)) or entry.spread:
        return [entry]
    lines = wrapped(entry.value, lambda line: ems(line, font, entry.bold) <= limit)
    *others, last = (Entry(line, entry.bold) for line in lines)
    return [*others, last._replace(mark=entry.mark)]


def _ems(entry: Entry, font: Font) -> float:
    return ems(entry.value + (entry.spread and f"±{entry.spread}"), font, entry.bold) + ems(
        entry.mark, font
    )


def _lines(row: Row) -> int:
    return max(map(len, row))


def _blocks(points: list[float], kept: list[int], line: float) -> list[list[int]]:
    """Split columns into blocks that fit the line, each with `kept` and a share of the rest."""
    others = [column for column in range(len(points)) if column not in kept]
    blocks = [kept]
    for number in range(1, len(others) + 1):
        blocks = [
            sorted(kept + others[share.start : share.stop]) for share in shares(len(others), number)
        ]
        if all(sum(points[column] for column in block) <= line for block in blocks):
            break
    return blocks


def _runs(body: list[Row], room: int) -> list[range]:
    """Split the rows into equal runs of at most `room` lines each."""
    lines = [*map(_lines, body)]
    runs = [range(len(body))]
    for number in range(max(1, sum(lines) // max(room, 1)), len(body) + 1):
        runs = shares(len(body), number)
        if all(sum(lines[run.start : run.stop]) <= room for run in runs):
            break
    return runs


def shares(total: int, number: int) -> list[range]:
    """Split `range(total)` into `number` runs of nearly equal length.

    >>> shares(7, 3)
    [range(0, 3), range(3, 5), range(5, 7)]
    """
    ends = [-(-total * share // number) for share in range(number + 1)]
    return [*map(range, ends, ends[1:])]
