"""Quinlan's C4.5 format: a .names file that declares the columns, and a file of rows."""

import re
from collections.abc import Iterator

import numpy as np

from bayesbench.data.raw_table import RawTable
from bayesbench.data.readers.arff import Attribute, typed_column
from bayesbench.data.readers.text_column import from_rows
from bayesbench.errors import BayesbenchError

_FIELD = re.compile(r"((?:\\.?|[^,\\])*)(,|$)")
_KINDS = {"continuous": "numeric", "ignore": "ignore", "label": "ignore"}


def read_c45(names: str, names_file: str, data: str, data_file: str) -> RawTable | None:
    """Return the table of a .names file and its data, or None if the .names file is prose."""
    entries = _entries(names)
    if len(entries) < 2 or not re.search(r"(?im):\s*(continuous|\S+,.*)\.?\s*$", names):
        return None
    declarations = [re.fullmatch(r"((?:\\.|[^:\\])+):\s*(.+)", text) for _, text in entries[1:]]
    if sum(map(bool, declarations)) <= 0.8 * len(declarations) - 1 or re.search(
        r"(?<!\\):", entries[0][1]
    ):
        return None
    attributes: dict[str, Attribute] = {}
    for (line, _), parts in zip(entries[1:], declarations, strict=True):
        if not parts or _unescape(parts[1]) in attributes:
            raise BayesbenchError(
                f"{names_file}, line {line}: expected a new `name: continuous.` or "
                "`name: a, b.` Start a comment with |."
            )
        attributes[_unescape(parts[1])] = _attribute(_unescape(parts[1]), parts[2])
    target = _unescape(entries[0][1])
    if target not in attributes:  # C5.0 may name one of the attributes in place of the classes
        target = "class"
        while target in attributes:
            target += "_"
        attributes[target] = _attribute(target, entries[0][1])

    lines: list[int] = []
    columns = from_rows(_rows(data, data_file, len(attributes), lines), len(attributes))
    raw = RawTable(data_file, [], np.array(lines, dtype=np.int64), target)
    for attribute, column in zip(attributes.values(), columns, strict=True):
        if attribute.kind == "ignore":
            raw.left_out[attribute.name] = "ignored by the .names file"
        else:
            raw.columns.append(typed_column(attribute, column, raw))
    return raw


def _content(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        if line := re.split(r"(?<!\\)\|", line, maxsplit=1)[0].strip():
            yield number, line


def _entries(text: str) -> list[tuple[int, str]]:
    """Return (line, entry) pairs. Each ends at a period, or at a line end not after `,` or `:`."""
    entries: list[tuple[int, str]] = []
    for number, line in _content(text):
        for part in filter(None, re.split(r"(?<!\\)\.(?:\s+|$)", line)):
            if entries and re.search(r"(?<!\\)[,:]$", entries[-1][1]):
                entries[-1] = entries[-1][0], f"{entries[-1][1]} {part}"
            else:
                entries.append((number, part))
    return entries


def _attribute(name: str, declared: str) -> Attribute:
    if kind := _KINDS.get(declared.strip().lower()):
        return Attribute(name, kind)
    if re.fullmatch(r"(?i)discrete\s+\d+", declared.strip()):
        return Attribute(name, "string")
    return Attribute(name, "nominal", tuple(dict.fromkeys(map(_unescape, _split(declared)))))


def _split(text: str) -> list[str]:
    fields = []
    for found in _FIELD.finditer(text):
        fields.append(found[1].strip())
        if not found[2]:
            break
    return fields


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text.strip())


def _rows(data: str, file: str, width: int, lines: list[int]) -> Iterator[list[str]]:
    for number, line in _content(data):
        fields = _split(re.sub(r"(?<!\\)\.$", "", line))
        if len(fields) != width:
            raise BayesbenchError(
                f"{file}, line {number}: {len(fields)} values, but the .names file declares "
                f"{width}. Write ? for a missing value, and \\, for a comma."
            )
        lines.append(number)
        # ARFF's quotes take the same escapes, and keep an escaped ? from meaning "missing".
        yield [field if field in ("?", "") else f"'{field}'" for field in fields]
