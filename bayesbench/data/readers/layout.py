"""Finds the header of a table that may have titles above it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.sheet import folded, is_number
from bayesbench.errors import BayesbenchError

HEAD_ROWS = 200


class Line(NamedTuple):
    line: int
    fields: list[str]


@dataclass(frozen=True)
class Header:
    names: list[str]  # empty where a column has none
    first_line: int  # of the data
    notes: list[str]


def find_layout(head: list[Line], file: str, entry: DatasetEntry) -> Header:
    if not head:
        raise BayesbenchError(f"{file}, line 1: the file is empty. Save or export it again.")
    lengths = Counter(len(record.fields) for record in head if len(record.fields) > 1)
    if not lengths:
        raise BayesbenchError(
            f"{file}, line {head[0].line}: there is only one column, but a class and an "
            "attribute are needed. If there are more, set `separator`."
        )
    width = max(lengths, key=lambda length: (lengths[length], length))
    if entry.header == 0:
        return Header([f"V{position + 1}" for position in range(width)], 1, [])
    position = _header_position(head, width, file, entry)
    header, below = head[position], head[position + 1 :]
    names = header.fields
    if entry.header is None and not _names_target(header, entry):
        _refuse_data_as_header(header, below, file)
    if below and all(len(r.fields) == len(names) + 1 for r in below) and _counts_rows(below):
        names = ["", *names]  # R leaves its row names out of the header
    notes = []
    if position and entry.header is None:
        notes.append(f"line {header.line} is taken as the header; `header` sets another.")
    return Header(names, below[0].line if below else head[-1].line + 1, notes)


def _names_target(record: Line, entry: DatasetEntry) -> bool:
    return entry.target is not None and folded(entry.target) in map(folded, record.fields)


def _counts_rows(records: list[Line]) -> bool:
    firsts = [record.fields[0] for record in records]
    return all(first.isdigit() for first in firsts) and len(set(firsts)) == len(firsts)


def _header_position(head: list[Line], width: int, file: str, entry: DatasetEntry) -> int:
    if entry.header:
        lines = [record.line for record in head]
        if entry.header not in lines:
            raise BayesbenchError(f"{file}, line {entry.header}: `header` names an empty line.")
        return lines.index(entry.header)
    filled = [sum(map(bool, record.fields)) for record in head]
    usual = sorted(filled)[len(filled) // 2]
    for position, record in enumerate(head):
        if _names_target(record, entry) and filled[position] >= max(2, usual - 1):
            return position
    # A header names every column that has values, except perhaps an index at the left.
    uses = Counter(i for record in head for i, field in enumerate(record.fields) if field)
    used = sorted(i for i, count in uses.items() if count > len(head) / 2 and i < width)
    for position, record in enumerate(head):
        named = {i for i, field in enumerate(record.fields) if field}
        is_comment = record.fields[0].startswith("#") and len(record.fields) != width
        if len(named) > 1 and not is_comment and named >= set(used[1:]):
            return position
        if position == 0 and len(named) == len(record.fields) == width - 1 > 1 and not is_comment:
            return position
    return 0


def _refuse_data_as_header(header: Line, below: list[Line], file: str) -> None:
    numbers = [name for name in header.fields if is_number(name)]
    if len(numbers) > 1 and numbers == [str(count) for count in range(len(numbers))]:
        return  # the names that pandas gives by default
    named = [(position, name) for position, name in enumerate(header.fields) if name]
    like_data = [
        is_number(name) or any(record.fields[position : position + 1] == [name] for record in below)
        for position, name in named
    ]
    repeated = any(record.fields == header.fields for record in below)
    if sum(like_data) > len(named) / 2 and not (repeated and not numbers):
        raise BayesbenchError(
            f"{file}, line {header.line}: this looks like data, not column names. Set "
            "`header: false` if there are none (they become V1, V2, ...), or give their line, "
            f"as in `header: {header.line}`."
        )


def fit_records(
    records: Iterable[Line], layout: Header, file: str, lines: list[int]
) -> Iterator[list[str]]:
    """The fields of each record, checked against the header. Their lines go to `lines`."""
    width = len(layout.names)
    named = max((position + 1 for position, name in enumerate(layout.names) if name), default=0)
    for line, fields in records:
        if len(fields) < named or any(fields[width:]):
            if len(fields) < named and fields[0].startswith("#"):
                continue
            raise BayesbenchError(
                f"{file}, line {line}: {len(fields)} values, but there are {named} columns. "
                "Quote a value that holds the separator, set `separator` or `header`, or leave "
                f"the line out with `skip_lines: [{line}]`."
            )
        lines.append(line)
        yield (fields + [""] * (width - len(fields)))[:width]
