"""The rows of a table that has only blanks between its cells, as text copied from a PDF has."""

import re
from collections import Counter
from dataclasses import dataclass

from bayesbench.comparison.cells import RECORD, SCORE, is_blank, is_fraction, is_score
from bayesbench.data.readers.header import Line
from bayesbench.errors import BayesbenchError

_TOKEN = re.compile(rf"(?:{RECORD}|{SCORE})(?!\S)|\S+")
_CURE = "Write - in each empty cell, or put commas between the cells."


@dataclass
class _TextLine:
    number: int
    text: str

    def __post_init__(self) -> None:
        self.tokens = list(_TOKEN.finditer(self.text))
        self.words = [token[0] for token in self.tokens]
        self.is_spaced = "  " in self.text.strip()
        self.figures: list[re.Match[str]] = []  # those that end the line
        for token in reversed(self.tokens[1:]):
            if not (is_score(token[0]) or is_blank(token[0]) or re.fullmatch(RECORD, token[0])):
                break
            self.figures.insert(0, token)
        start = self.figures[0].start() - 2 if self.figures else len(self.text)
        if self.is_spaced and re.match(r"\S [1-9]\d*( |$)", self.text[start:]):
            del self.figures[0]  # part of a name, as in "Monks 1"

    @property
    def is_row(self) -> bool:
        if re.match(r"(?i)\s*(table|tab\.) +\w?\d", self.text) or not self.tokens:
            return False
        return len(self.figures) > 1 or any(map(is_fraction, self.words[1:]))


def is_aligned(text: str) -> bool:
    """Whether it takes more than a split at a separator, or at each blank."""
    lines = [line for line in text.split("\n") if line.strip()]
    if '"' in text or len({len(line.split()) for line in lines}) == 1:
        return False
    plain = [line for line in lines[:200] if not re.search(r"[\t;|]|(?<!\d),|,(?!\d)", line)]
    return sum(_TextLine(0, line).is_row for line in plain) > max(1, len(lines[:200]) - len(plain))


def aligned_rows(text: str, source: str, notes: list[str]) -> list[Line]:
    lines = [_TextLine(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    counts = Counter(len(line.figures) for line in lines if line.is_row)
    spaced = [len(line.figures) for line in lines if line.is_row and line.is_spaced]
    # With single blanks a name may end in a number, so the usual count is safer than the largest.
    width = max([*spaced, max(counts, key=lambda count: (counts[count], count))])
    first = next(line for line in lines if line.is_row and len(line.figures) == width)
    above = [line for line in lines if line.number < first.number and not line.is_row]
    if not above:
        raise BayesbenchError(f"{source}, line {first.number}: add a line of column names above.")
    header, last = above[-1], max(line.number for line in lines if line.is_row)
    pages: list[list[_TextLine]] = [[]]  # each may have its columns elsewhere
    skipped = [line for line in lines if line.number < header.number]
    for line in lines[len(skipped) + 1 :]:
        if line.is_row:
            pages[-1].append(line)
            continue
        pages.append([])
        if line.words != header.words:
            skipped.append(line)
            if line.number < last and len(line.words) in (width, width + 1, len(header.words)):
                raise BayesbenchError(
                    f"{source}, line {line.number}: this is no row of scores, and may open "
                    "another table. Keep one table in the file, or delete the line."
                )
    if skipped:
        shown = ", ".join(f"{line.number} ('{' '.join(line.words)[:30]}')" for line in skipped[:5])
        more = f", and {len(skipped) - 5} more" if len(skipped) > 5 else ""
        notes.append(f"Lines left out as no part of the table: {shown}{more}.")
    body = [line for page in pages for line in page]
    headers = [line.number for line in lines if line.words == header.words]
    if all(len(line.words) == len(header.words) and not line.is_spaced for line in body):
        names, rows = header.words, [Line(line.number, line.words) for line in body]
    else:
        rows = [Line(r.number, _cells(r, page, width, source)) for page in pages for r in page]
        names = _names(header, len(rows[0].fields), source)
    return sorted([*rows, *(Line(number, names) for number in headers)])


def _names(header: _TextLine, count: int, source: str) -> list[str]:
    joined = re.sub(r"(?i)\b(data) (sets?)\b", r"\1\2", header.text).strip()
    for lacking in (0, 1):  # the first column may have no name
        for names in (re.split(r" {2,}", joined), joined.split()):
            if len(names) + lacking == count:
                return [""] * lacking + names
    raise BayesbenchError(
        f"{source}, line {header.number}: these names do not fit the {count} columns below. Put "
        f"two blanks between names. {_CURE}"
    )


def _cells(row: _TextLine, page: list[_TextLine], width: int, source: str) -> list[str]:
    figures = row.figures[-width:]
    start = figures[0].start() if figures else len(row.text)
    if any(map(is_fraction, row.words[1 : len(row.words) - len(figures)])):
        raise BayesbenchError(
            f"{source}, line {row.number}: this is not a name and {width} scores. {_CURE}"
        )
    names = re.split(r" {2,}", row.text[:start].strip())
    if len(figures) == width:
        return names + [figure[0] for figure in figures]
    full = [line for line in page if len(line.figures) == width]
    columns = zip(*(line.figures for line in full), strict=True)
    spans = [(min(f.start() for f in column), max(f.end() for f in column)) for column in columns]
    under = [
        [i for i, (left, right) in enumerate(spans) if f.start() < right and left < f.end()]
        for f in figures
    ]
    placed = {found[0]: f[0] for found, f in zip(under, figures, strict=True) if len(found) == 1}
    if len(placed) < len(figures) or not all(line.is_spaced for line in (row, *full)):
        raise BayesbenchError(
            f"{source}, line {row.number}: {len(figures)} scores for {width} columns, and their "
            f"positions do not show which is missing. {_CURE}"
        )
    return names + [placed.get(column, "") for column in range(width)]
