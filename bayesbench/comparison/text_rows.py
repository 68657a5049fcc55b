"""Splits a table that is text into rows: LaTeX, Markdown, or cells with only blanks between."""

import re
from collections import Counter
from dataclasses import dataclass

from bayesbench.comparison.cells import RECORD, SCORE, is_blank, is_fraction, is_score
from bayesbench.data.readers.header import Line
from bayesbench.errors import BayesbenchError, some

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_TABULAR = r"(?:tabular[x*y]?|longtable)"
_BEGIN = rf"\\begin\{{{_TABULAR}\}}(?:\[\w*\]|{_GROUP})*"
_UNPRINTED = (
    r"(?<!\\)%.*|(?<=\\\\)\[[^\]\n]*\]|\\(?:[a-z]+rule|addlinespace)\[[^\]]*\]"
    r"|\\(?:c(?:midrule|line)|(?:cell|row|text)?color|cite[pt]?|label|caption|footnote|tnote"
    rf"|[hv]space|[hv]?phantom|rotatebox)\*?(?:\[[^\]]*\]|\(\w*\))*{_GROUP}"
    rf"|\\multirow(?:\[\w\])?{_GROUP}(?:{_GROUP}|\*)"
)
_SYMBOLS = {"pm": "±", "bullet": "•", "circ": "◦", "dagger": "†", "dag": "†", "ddagger": "‡"}
_SYMBOLS |= {"ast": "*", "star": "*", "uparrow": "↑", "downarrow": "↓", "times": "×"}
_TOKEN = re.compile(rf"(?:{RECORD}|{SCORE})(?!\S)|\S+")
_CURE = "Write - in each empty cell, or put commas between the cells."
_GREEK = r"alpha|beta|gamma|delta|epsilon|eta|theta|kappa|lambda|mu|rho|sigma|tau|phi|chi|omega"
_RULE = r"(?=.*\|)(?=.*--)[-:|+ \t]+"


def is_latex(text: str) -> bool:
    return bool(re.search(_BEGIN, text) or re.search(r"(?m)&.*\\\\\s*(\\hline\s*)?$", text))


def latex_rows(text: str, source: str) -> list[Line]:
    text = re.sub(_UNPRINTED, lambda found: "\n" * found[0].count("\n"), text)
    starts = [found.end() for found in re.finditer(_BEGIN, text)] or [0]
    if len(starts) > 1:
        raise BayesbenchError(f"{source} holds {len(starts)} tables. Keep one in the file.")
    body = re.split(rf"\\end\{{{_TABULAR}\}}", text[starts[0] :])[0]
    number, rows = text.count("\n", 0, starts[0]) + 1, []
    for row in re.split(r"\\\\|\\tabularnewline", body):
        cells = []
        for cell in re.split(r"(?<!\\)&", row):
            if span := re.search(rf"\\multicolumn\{{(\d{{1,3}})\}}{_GROUP}", cell):
                cell = cell.replace(span[0], "")
            cells += [_printed(cell)] * (int(span[1]) if span else 1)
        # One text across the whole table is a heading.
        if any(cells) and re.search(r"(?<!\\)&", row):
            rows.append(Line(number + row.count("\n", 0, row.find("&")), cells))
        number += row.count("\n")
    return rows


def _printed(cell: str) -> str:
    def command(found: re.Match[str]) -> str:
        return _SYMBOLS.get(found[1], found[1] if re.fullmatch(_GREEK, found[1]) else "")

    cell = re.sub(r"(?<=\d)([$}]*)\^(\{[^{}]*\}|\w)", r"\1*", cell)  # a raised mark is no digit
    cell = re.sub(r"\\([a-zA-Z]+)", command, cell).replace("{,}", ",")
    cell = re.sub(r"(?<!\\)[${}^_]|\\!", "", re.sub(r"~|\\[,; ]", " ", cell))
    return " ".join(re.sub(r"\\(.)", r"\1", cell).split())


def is_markdown(text: str) -> bool:
    return any(re.fullmatch(_RULE, line) for line in text.split("\n", 200)[:200])


def markdown_rows(text: str) -> list[Line]:
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        if "|" in line and not re.fullmatch(_RULE, line):
            cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
            plain = (re.sub(r"\*\*|`|</?\w+>|^_+|_+$", "", cell.strip()) for cell in cells)
            rows.append(Line(number, [re.sub(r"\\(\W|_)", r"\1", cell).strip() for cell in plain]))
    return rows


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
    """Return whether the columns need more than a split at a separator, or at each blank."""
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
        shown = [f"{line.number} ('{' '.join(line.words)[:30]}')" for line in skipped]
        notes.append(f"Lines left out as no part of the table: {some(shown)}.")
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
