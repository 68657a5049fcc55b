"""Weka's ARFF: dense or sparse, with nominal, numeric, string and date attributes.

KEEL's .dat is ARFF with the lines @inputs and @outputs, and with <null> for a missing value.

The ARFF libraries reject many of the field's files (ranges after `integer`, padded labels), and
cannot tell the label '?' from a missing value.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bayesbench.data.raw_table import (
    DATES,
    Column,
    RawTable,
    declared_target,
    find_column,
    label_order,
)
from bayesbench.data.readers.text_column import (
    NUMBER,
    TextColumn,
    from_rows,
    parse_dates,
    split_lines,
)
from bayesbench.errors import BayesbenchError, suggest

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_FIELD = re.compile(rf"""\s*({_QUOTED}|[^,'"\s%][^,%]*|)\s*(,|%.*|$)""")
_WHOLE_FIELD = rf"""{_QUOTED}|[^'"%{{][^%]*"""
_SPACED = re.compile(rf"{_QUOTED}|\S+")
_ATTRIBUTE = re.compile(rf"""@attribute\s*({_QUOTED}|[^\s{{'"][^\s{{]*)\s*(.+)""", re.IGNORECASE)
_LABEL_LIST = re.compile(rf"\{{((?:{_QUOTED}|[^}}])*+)\}}\s*(%.*)?")
_SPARSE_ITEM = re.compile(rf"""\s*(\d{{1,9}})\s+({_QUOTED}|[^,'"\s][^,]*?)\s*(?:,|$)""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_JAVA_DATE = {"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "dd": "%d"}
_JAVA_DATE |= {"HH": "%H", "hh": "%I", "mm": "%M", "ss": "%S", "SSS": "%f", "Z": "%z", "a": "%p"}
_JAVA_DATE |= {"M": "%m", "d": "%d", "H": "%H"}


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: str  # nominal, numeric, string or date
    labels: tuple[str, ...] = ()
    date_format: str = "ISO8601"


class _LineError(Exception):
    """An error in the line being read."""


def read_arff(text: str, file: str, target: str | None = None) -> RawTable:
    numbered = ((number, line.strip()) for number, line in enumerate(text.split("\n"), 1))
    content = ((number, line) for number, line in numbered if line and line[0] != "%")
    attributes, roles = _read_header(content, file)
    numbers, lines = [], []
    for number, line in content:
        numbers.append(number)
        lines.append(line)
    columns = split_lines(lines, ",", len(attributes))
    if columns is None or not all(column.matching(_WHOLE_FIELD).all() for column in columns):
        columns = from_rows(_rows(numbers, lines, attributes, file), len(attributes))
    raw = RawTable(file, [], np.array(numbers, dtype=np.int64))
    for attribute, column in zip(attributes, columns, strict=True):
        raw.columns.append(typed_column(attribute, column, raw))
    outputs = roles.get("output", [])
    raw.target = None if target else declared_target(outputs, file)
    if inputs := roles.get("input"):
        raw.ids = [name for name in raw.names if name not in inputs + outputs]
        if not (outputs or target) and len(raw.ids) == 1:
            raw.target = raw.ids.pop()
    return raw


def _read_header(
    content: Iterator[tuple[int, str]], file: str
) -> tuple[list[Attribute], dict[str, list[str]]]:
    """Return the attributes, and the names that KEEL lists as `input` and as `output`."""
    attributes: dict[str, Attribute] = {}
    roles: dict[str, list[str]] = {}
    number = 1
    for number, line in content:
        keyword = line.lower()
        try:
            if keyword.startswith("@attribute"):
                while "{" in line and "}" not in line and (more := next(content, None)):
                    if more[1].lower().startswith(("@attribute", "@data")):
                        break
                    line += " " + more[1]
                attribute = _read_attribute(line)
                if attributes.setdefault(attribute.name, attribute) is not attribute:
                    raise _LineError(f"'{attribute.name}' is declared twice. Rename one of them.")
            elif re.fullmatch(r"@data\s*(%.*)?", keyword):
                if not attributes:
                    raise _LineError("no @attribute line comes before @data. Declare the columns.")
                return list(attributes.values()), roles
            elif role := re.fullmatch(r"(?i)@(input|output)s?\s+(.*)", line):
                names, place = list(attributes), f"{file}, line {number}"
                roles.setdefault(role[1].lower(), []).extend(
                    names[find_column(_unquote(name), names, place, f"@{role[1]}s")]
                    for name in filter(None, _split(role[2]))
                )
            elif not keyword.startswith("@relation"):
                raise _LineError(
                    f"expected @relation, @attribute or @data, not {line[:40]!r}. "
                    "Start a comment with %."
                )
        except _LineError as error:
            raise BayesbenchError(f"{file}, line {number}: {error}") from None
    raise BayesbenchError(f"{file}, line {number}: the file ends before @data. Is it complete?")


def _read_attribute(line: str) -> Attribute:
    parts = _ATTRIBUTE.fullmatch(line)
    if not parts:
        raise _LineError("expected `@attribute NAME TYPE`.")
    name, kind = _unquote(parts[1]), parts[2]
    if listed := _LABEL_LIST.fullmatch(kind):
        fields = _split(listed[1]) if "," in listed[1] else _SPACED.findall(listed[1])
        return Attribute(name, "nominal", tuple(dict.fromkeys(_unquote(f) for f in fields if f)))
    if re.fullmatch(r"(numeric|real|integer)\s*([\[(].*)?(%.*)?", kind, re.IGNORECASE):
        return Attribute(name, "numeric")
    if re.fullmatch(r"string\s*(%.*)?", kind, re.IGNORECASE):
        return Attribute(name, "string")
    if dated := re.fullmatch(rf"date(?:\s+({_QUOTED}|[^%]+?))?\s*(%.*)?", kind, re.IGNORECASE):
        return Attribute(name, "date", date_format=_strptime_format(dated[1]))
    raise _LineError(
        f"the type {kind[:40]!r} of '{name}' is not supported. Use numeric, string, date or "
        "{a,b,...}, and quote a name that has blanks."
    )


def _strptime_format(java: str | None) -> str:
    if not java:
        return "ISO8601"
    pieces = re.finditer(r"'([^']*)'|([A-Za-z])\2*|.", _unquote(java))
    return "".join(piece[1] or _JAVA_DATE.get(piece[0], piece[0]) for piece in pieces)


def _unquote(field: str) -> str:
    if len(field) < 2 or field[0] not in "'\"" or field[-1] != field[0]:
        return field
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), field[1:-1])


def _split(line: str) -> list[str]:
    fields, position = [], 0
    while found := _FIELD.match(line, position):
        fields.append(found[1].strip())
        if found[2] != ",":
            return fields
        position = found.end()
    raise _LineError(f"a quote is not closed, or text follows it, in value {len(fields) + 1}.")


def _rows(
    numbers: list[int], lines: list[str], attributes: list[Attribute], file: str
) -> Iterator[list[str]]:
    width = len(attributes)
    # What a sparse row leaves out is 0, which for a nominal attribute means its first label.
    zeros = [
        "'" + re.sub(r"(['\\])", r"\\\1", a.labels[0]) + "'" if a.labels else "0"
        for a in attributes
    ]
    for number, line in zip(numbers, lines, strict=True):
        try:
            if re.search(r"[,}]\s*\{[\d.]+\}$", line):
                raise _LineError("row weights are not supported. Remove the {weight} at the end.")
            fields = _sparse(line, zeros) if line[0] == "{" else _split(line)
            if len(fields) == 1 < width:
                fields = _SPACED.findall(line)
            if len(fields) == width + 1 and not fields[-1]:
                fields.pop()
            if len(fields) != width:
                raise _LineError(
                    f"{len(fields)} values, but the header declares {width} attributes. "
                    "Write ? for a missing value, and quote a value that has a comma."
                )
        except _LineError as error:
            raise BayesbenchError(f"{file}, line {number}: {error}") from None
        yield fields


def _sparse(line: str, zeros: list[str]) -> list[str]:
    listed = _LABEL_LIST.fullmatch(line)
    if not listed:
        raise _LineError("a sparse row must end in }.")
    fields, position, body = list(zeros), 0, listed[1].strip()
    while position < len(body):
        item = _SPARSE_ITEM.match(body, position)
        if not item or int(item[1]) >= len(fields):
            raise _LineError(f"expected `INDEX VALUE`, with an index from 0 to {len(fields) - 1}.")
        fields[int(item[1])], position = item[2], item.end()
    return fields


def typed_column(attribute: Attribute, column: TextColumn, raw: RawTable) -> Column:
    def refuse(invalid: np.ndarray, why: str) -> BayesbenchError:
        row = column.first_row(invalid)
        place = f"{raw.locate(row)}, column '{attribute.name}'"
        return BayesbenchError(f"{place}: {_unquote(column.text_at(row))!r} {why}")

    if attribute.kind in ("numeric", "date"):
        bare = column.map(_unquote) if column.matching("['\"].*").any() else column
        column, missing = bare, bare.among(["?", "", "NaN", "nan", "<null>"])
        if attribute.kind == "date":
            days = parse_dates(column.texts(), attribute.date_format)
            if (invalid := np.isnan(days) & ~missing).any():
                raise refuse(invalid, "does not fit the declared date format. Correct it.")
            return Column(attribute.name, days[column.index], reading=DATES)
        is_number = column.matching(NUMBER)
        if (invalid := ~is_number & ~missing).any():
            raise refuse(invalid, "is not a number. Correct it, or write ? for a missing value.")
        values = column.as_numbers(is_number)
        is_long = 2**53 <= np.abs(values).max(initial=0) < np.inf
        return Column(attribute.name, values, rest=column.rest_of_numbers() if is_long else None)
    names = [None if text in ("?", "") else _unquote(text) for text in column.texts()]
    if attribute.kind == "string":
        labels = label_order({name for name in names if name is not None})
        return column.as_labels(attribute.name, names, labels)
    declared = {None, *attribute.labels}
    names = [None if name in ("?", "<null>") and name not in declared else name for name in names]
    if (invalid := np.array([name not in declared for name in names], dtype=bool)).any():
        label = names[column.index[column.first_row(invalid)]]
        raise refuse(invalid, f"is not declared in the header. {suggest(label, attribute.labels)}")
    return column.as_labels(attribute.name, names, attribute.labels)
