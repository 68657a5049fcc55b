"""Finds the header of a table that may have titles above it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.raw_table import folded, is_number
from bayesbench.errors import BayesbenchError

HEAD_ROWS = 200


class Line(NamedTuple):
    number: int
    fields: list[str]


@dataclass(frozen=True)
class Header:
    names: list[str]  # empty where a column has none
    first_line: int  # of the data
    notes: list[str]


def find_header(head: list[Line], file: str, entry: DatasetEntry) -> Header:
    if not head:
        raise BayesbenchError(f"{file}, line 1: the file is empty. Save or export it again.")
    lengths = Counter(len(line.fields) for line in head if len(line.fields) > 1)
    if not lengths:
        raise BayesbenchError(
            f"{file}, line {head[0].number}: there is only one column, but a class and an "
            "attribute are needed. If there are more, set `separator`."
        )
    width = max(lengths, key=lambda length: (lengths[length], length))
    if entry.header == 0:
        return Header([f"V{position + 1}" for position in range(width)], 1, [])
    position = _header_position(head, width, file, entry)
    top, below = head[position], head[position + 1 :]
    names = top.fields
    if entry.header is None and not _names_target(top, entry):
        _refuse_data_as_header(top, below, file)
    if below and all(len(line.fields) == len(names) + 1 for line in below) and _counts_rows(below):
        names = ["", *names]  # R leaves its row names out of the header
    notes = []
    if position and entry.header is None:
        notes.append(f"line {top.number} is taken as the header; `header` sets another.")
    return Header(names, below[0].number if below else head[-1].number + 1, notes)


def _names_target(line: Line, entry: DatasetEntry) -> bool:
    return entry.target is not None and folded(entry.target) in map(folded, line.fields)


def _counts_rows(lines: list[Line]) -> bool:
    firsts = [line.fields[0] for line in lines]
    return all(first.isdigit() for first in firsts) and len(set(firsts)) == len(firsts)


def _header_position(head: list[Line], width: int, file: str, entry: DatasetEntry) -> int:
    if entry.header:
        numbers = [line.number for line in head]
        if entry.header not in numbers:
            raise BayesbenchError(f"{file}, line {entry.header}: `header` names an empty line.")
        return numbers.index(entry.header)
    filled = [sum(map(bool, line.fields)) for line in head]
    usual = sorted(filled)[len(filled) // 2]
    for position, line in enumerate(head):
        if _names_target(line, entry) and filled[position] >= max(2, usual - 1):
            return position
    # A header names every column that has values, except perhaps an index at the left.
    uses = Counter(i for line in head for i, field in enumerate(line.fields) if field)
    used = sorted(i for i, count in uses.items() if count > len(head) / 2 and i < width)
    for position, line in enumerate(head):
        named = {i for i, field in enumerate(line.fields) if field}
        is_comment = line.fields[0].startswith("#") and len(line.fields) != width
        if len(named) > 1 and not is_comment and named >= set(used[1:]):
            return position
        if position == 0 and len(named) == len(line.fields) == width - 1 > 1 and not is_comment:
            return position
    return 0


def _refuse_data_as_header(top: Line, below: list[Line], file: str) -> None:
    numbers = [name for name in top.fields if is_number(name)]
    if len(numbers) > 1 and numbers == [str(count) for count in range(len(numbers))]:
        return  # the names that pandas gives by default
    named = [(position, name) for position, name in enumerate(top.fields) if name]
    like_data = [
        is_number(name) or any(line.fields[position : position + 1] == [name] for line in below)
        for position, name in named
    ]
    repeated = any(line.fields == top.fields for line in below)
    if sum(like_data) > len(named) / 2 and not (repeated and not numbers):
        raise BayesbenchError(
            f"{file}, line {top.number}: this looks like data, not column names. Set "
            "`header: false` if there are none (they become V1, V2, ...), or give their line, "
            f"as in `header: {top.number}`."
        )


def fit_lines(
    lines: Iterable[Line], header: Header, file: str, numbers: list[int]
) -> Iterator[list[str]]:
    """The fields of each line, checked against the header. Their numbers go to `numbers`."""
    width = len(header.names)
    named = max((position + 1 for position, name in enumerate(header.names) if name), default=0)
    for number, fields in lines:
        if len(fields) < named or any(fields[width:]):
            if len(fields) < named and fields[0].startswith("#"):
                continue
            raise BayesbenchError(
                f"{file}, line {number}: {len(fields)} values, but there are {named} columns. "
                "Quote a value that holds the separator, set `separator` or `header`, or leave "
                f"the line out with `skip_lines: [{number}]`."
            )
        numbers.append(number)
        yield (fields + [""] * (width - len(fields)))[:width]
