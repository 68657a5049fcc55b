"""Reads CSV and its kin: finds the separator and the quotes, and splits the text into columns."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.raw_table import RawTable
from bayesbench.data.readers.header import HEAD_ROWS, Line, find_header, fit_lines
from bayesbench.data.readers.text_column import TextColumn, from_rows, split_lines
from bayesbench.data.readers.untyped import table_from_texts
from bayesbench.errors import BayesbenchError

_WHOLE_FIELD = r'"(?:[^"]|"")*"|[^"].*|'
_QUOTED = r""""[^"]*"|(?<![^\s,;|])'[^'\n]*'(?![^\s,;|])"""
_IN_DOUBLE_QUOTES = r'"(?:[^"]|"")*+"'


def read_delimited(text: str, file: str, entry: DatasetEntry) -> RawTable:
    lines = text.replace("\0", "").split("\n")
    separator = entry.separator
    if hint := re.fullmatch(r'"?sep=([\t -~])"?\W*', lines[0], re.IGNORECASE):
        separator, lines[0] = separator or hint[1], ""
    for number in entry.skip_lines:
        if number <= len(lines):
            lines[number - 1] = ""
    separator = separator or _guess_separator(lines)
    if separator == " ":
        lines = [line.strip().replace("\t", " ") for line in lines]
    notes: list[str] = []
    if "'" in text and separator != "'":
        text, notes = with_double_quotes("\n".join(lines), separator, entry.single_quotes)
        lines = text.split("\n")
    limit = HEAD_ROWS + (entry.header or 0)
    header = find_header(
        list(itertools.islice(_parse_lines(lines, separator, file), limit)), file, entry
    )
    header.notes.extend(notes)

    numbers = [n for n in range(header.first_line, len(lines) + 1) if lines[n - 1].strip()]
    columns = _split_fast([lines[number - 1] for number in numbers], separator, len(header.names))
    if columns is None:
        numbers = []
        body = (
            line
            for line in _parse_lines(lines, separator, file)
            if line.number >= header.first_line
        )
        columns = from_rows(fit_lines(body, header, file, entry, numbers), len(header.names))
    return table_from_texts(header, columns, np.array(numbers, dtype=np.int64), file, entry)


def _split_fast(lines: list[str], separator: str, width: int) -> list[TextColumn] | None:
    """Split lines into columns, or return None if quotes may hold a separator or a line break."""
    columns = None if separator == " " else split_lines(lines, separator, width)
    if columns is None or not all(column.matching(_WHOLE_FIELD).all() for column in columns):
        return None
    return [column.map(_unquote) if column.matching('".*').any() else column for column in columns]


def _unquote(field: str) -> str:
    return field[1:-1].replace('""', '"').strip() if field.startswith('"') else field


def _parse_lines(lines: list[str], separator: str, file: str) -> Iterator[Line]:
    """Yield the rows that are not empty, each with its line number."""
    # Blanks after a closing quote are padding, which the strict reader would refuse.
    padding = re.compile(rf'(?<=[^"{re.escape(separator)}]") +(?=$|{re.escape(separator)})')
    source = ((padding.sub("", line) if '" ' in line else line) + "\n" for line in lines)
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for fields in reader:
            if any(stripped := [field.strip() for field in fields]):
                yield Line(number, stripped)
            number = reader.line_num + 1
    except csv.Error:
        raise BayesbenchError(
            f'{file}, line {number}: a quote is not closed, or text follows it. Write "" for a '
            "quote within quotes, or leave the line out with `skip_lines`."
        ) from None


def _guess_separator(lines: list[str]) -> str:
    """Return the separator that splits most lines alike. Commas, maybe decimal, lose ties."""
    filled = (line for line in lines if line.strip())
    head = re.sub(_QUOTED, "q", "\n".join(itertools.islice(filled, 200))).split("\n")

    def agreement(separator: str) -> int:
        counts = Counter(line.count(separator) for line in head if separator in line)
        return max(counts.values(), default=0)

    best = max("\t;|,", key=agreement)
    with_blanks = Counter(len(line.split()) for line in head if len(line.split()) > 1)
    if 2 * agreement(best) < len(head) and max(with_blanks.values(), default=0) > len(head) / 2:
        return " "
    return best


def with_double_quotes(text: str, separator: str, wanted: bool | None) -> tuple[str, list[str]]:
    """Return the text with double quotes in place of single ones, and notes on any guess."""
    if wanted is False:
        return text, []
    mark = re.escape(separator)
    end = rf"(?= *(?:{mark}|$))"
    inside = rf"(?:\\.|''|[^'\\\n]|'(?!{end}))*+"
    field = rf"(?m)(?<![^{mark}\n]) *(?:{_IN_DOUBLE_QUOTES}|'({inside})'{end}|('))"
    closed = unclosed = 0

    def requote(found: re.Match[str]) -> str:
        nonlocal closed, unclosed
        if found[1] is None:
            unclosed += bool(found[2])
            return found[0]
        closed += 1
        value = re.sub(r"""[\\'](')|\\([\\"%])""", r"\1\2", found[1])
        return '"' + value.replace('"', '""') + '"'

    changed = re.sub(field, requote, text)
    if wanted or not closed:
        return changed, []
    # Apostrophes, as in '90s and 5', may pair up by chance.
    if unclosed or (_is_even(text, separator) and not _is_even(changed, separator)):
        return text, ["single quotes are kept as text; `single_quotes: true` takes them off."]
    return changed, ["single quotes are taken off the values; `single_quotes: false` keeps them."]


def _is_even(text: str, separator: str) -> bool:
    """Return whether the first lines all have the same number of values."""
    lines = re.sub(_IN_DOUBLE_QUOTES, "q", "\n".join(text.split("\n", 200)[:200])).split("\n")
    return len({line.count(separator) for line in lines if separator in line}) == 1
