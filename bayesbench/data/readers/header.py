"""Finds the header of a table, which may have titles above it or Orange's types below."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.raw_table import folded, is_number, to_number
from bayesbench.errors import BayesbenchError

_TYPE = r"c|continuous|d|discrete|s|string|text|t|time|"
_FLAG = r"c|class|m|meta|i|ignore|w|weight|\S+=.*"
HEAD_ROWS = 200


@dataclass(frozen=True)
class Declared:
    """The positions of the columns that a file declares to be of each kind."""

    nominal: list[int] = field(default_factory=list)
    numeric: list[int] = field(default_factory=list)
    classes: list[int] = field(default_factory=list)
    unused: list[int] = field(default_factory=list)


def read_declarations(types: list[str], flags: list[str], rows: list[list[str]]) -> Declared | None:
    """Read Orange's lines of types and flags, or return None if they may be data like `rows`."""
    roles = [set(re.split(r"(?<!\\) +", cell)) - {""} for cell in flags]
    is_type = [bool(re.fullmatch(_TYPE, cell)) for cell in types]
    lists_labels = [" " in cell for cell in types]
    if not all(map(max, is_type, lists_labels)):
        return None
    if not all(re.fullmatch(_FLAG, flag) for role in roles for flag in role):
        return None
    recurs = any(row[i : i + 1] == [cell] for row in rows for i, cell in enumerate(types) if cell)
    is_spelled_out = "continuous" in types or any(role & {"class", "meta"} for role in roles)
    is_bare = all(types) and all(is_type) and sum(map(bool, roles)) < len(types)
    if not ((is_spelled_out and (not recurs or "class" in flags)) or (is_bare and not recurs)):
        return None
    declared = Declared()
    for position, kind in enumerate(types):
        role = roles[position] if position < len(roles) else set()
        is_text = kind in ("s", "string", "text")
        if kind in ("c", "continuous"):
            declared.numeric.append(position)
        elif is_text or kind in ("d", "discrete") or lists_labels[position]:
            declared.nominal.append(position)
        if role & {"c", "class"}:
            declared.classes.append(position)
        elif is_text or role & {"m", "meta", "i", "ignore", "w", "weight"}:
            declared.unused.append(position)
    return declared


class Line(NamedTuple):
    number: int
    fields: list[str]


@dataclass(frozen=True)
class Header:
    names: list[str]  # empty where a column has none
    first_line: int  # of the data
    notes: list[str]
    declared: Declared = field(default_factory=Declared)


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
    notes = []
    if entry.header is None:
        is_doubtful = not _names_target(top, below, entry) and (
            _counts_columns(top, entry) or _resembles_data(top, below, file)
        )
        if position:
            notes.append(
                f"line {top.number} is taken as the header, and what is above it is left out; "
                "`header` sets another, or none."
            )
        elif is_doubtful:
            notes.append(
                f"line {top.number} is taken as the header; `header: false` makes it data."
            )
    if found := _declarations(top, below, entry):
        declared, lines = found
        notes.append(left_out(lines, "Orange's declaration of the columns"))
        return Header(names, lines[-1] + 1, notes, declared)
    if below and all(len(line.fields) == len(names) + 1 for line in below) and _counts_rows(below):
        names = ["", *names]  # R leaves its row names out of the header
    return Header(names, below[0].number if below else head[-1].number + 1, notes)


def _declarations(
    top: Line, below: list[Line], entry: DatasetEntry
) -> tuple[Declared, list[int]] | None:
    """Return what Orange's lines under the names declare, and their numbers, or else None."""
    if len(below) < 2 or below[0].number in entry.keep_lines:
        return None
    types, flags, *rows = (line.fields for line in below)
    if len(types) > len(top.fields):
        return None
    if declared := read_declarations(types, flags, rows):
        return declared, [below[0].number, below[1].number]
    has_no_flags = below[1].number - below[0].number > below[0].number - top.number
    if has_no_flags or "continuous" in types:
        declared = read_declarations(types, [], [flags, *rows])
    return (declared, [below[0].number]) if declared else None


def _names_target(line: Line, below: list[Line], entry: DatasetEntry) -> bool:
    """Return whether the line holds the target as a column's name, and not as a value."""
    names = [folded(name) for name in line.fields]
    if entry.target is None or (name := folded(entry.target)) not in names:
        return False
    at = names.index(name)
    rows = (other.fields for other in below if other.fields != line.fields)
    values = [folded(row[at]) for row in rows if at < len(row)]
    if not is_number(name):
        return name not in values
    numbers = [to_number(value) for value in values if is_number(value)]
    return to_number(name) > 10 * max(numbers, default=0) + len(names)  # no value, no position


def _counts_columns(line: Line, entry: DatasetEntry) -> bool:
    """Return whether the names are 0, 1, 2 as from pandas, or count up and include the target."""
    texts = [name for name in line.fields if is_number(name)]
    if len(texts) > 1 and texts == [str(count) for count in range(len(texts))]:
        return True
    steps = {b - a for a, b in itertools.pairwise(map(to_number, texts))}
    return entry.target in texts and len(texts) > 2 and steps == {1}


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
        others = head[:position] + head[position + 1 :]
        if filled[position] >= max(2, usual - 1) and _names_target(line, others, entry):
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


def _resembles_data(top: Line, below: list[Line], file: str) -> bool:
    """Return whether some of the names could be values, and refuse the line if most could."""
    numbers = [name for name in top.fields if is_number(name)]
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
    return any(like_data)


def left_out(lines: list[int], taken_for: str) -> str:
    """Return the note on rows that are left out on a guess."""
    more = f", like {len(lines) - 1:,} more" if len(lines) > 1 else ""
    listed = ", ".join(map(str, lines[:5])) + (", ..." if len(lines) > 5 else "")
    return (
        f"line {lines[0]} is taken for {taken_for}{more}, and is left out; "
        f"`keep_lines: [{listed}]` reads {'them' if more else 'it'} as data."
    )


def fit_lines(
    lines: Iterable[Line], header: Header, file: str, entry: DatasetEntry, numbers: list[int]
) -> Iterator[list[str]]:
    """Yield each line's fields, checked against the header, and add its number to `numbers`."""
    width = len(header.names)
    named = max((position + 1 for position, name in enumerate(header.names) if name), default=0)
    comments = []
    for number, fields in lines:
        is_short = len(fields) < named and number not in entry.keep_lines
        if is_short and fields[0].startswith("#"):
            comments.append(number)
            continue
        if is_short or any(fields[width:]):
            raise BayesbenchError(
                f"{file}, line {number}: {len(fields)} values, but there are {named} columns. "
                "Quote a value that holds the separator, set `separator` or `header`, or leave "
                f"the line out with `skip_lines: [{number}]`."
            )
        numbers.append(number)
        yield (fields + [""] * (width - len(fields)))[:width]
    if comments:
        header.notes.append(left_out(comments, "a comment"))
