"""Splits a table whose cells are marked off into lines: LaTeX, bars and Weka's tester."""

import re

from bayesbench.data.readers.header import Line
from bayesbench.errors import BayesbenchError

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
_GREEK = "alpha beta gamma delta epsilon eta theta kappa lambda mu rho sigma tau phi chi omega"
_SYMBOLS |= {letter: letter for letter in _GREEK.split()} | {"Delta": "Δ"}
_RULE = r"(?=.*[|+])(?=.*(--|==))[-=:|+ \t]+"


def marked_lines(text: str, source: str) -> list[Line]:
    """Return the lines of the table, or none if the text is in none of these forms."""
    if re.search(_BEGIN, text) or re.search(r"(?m)&.*\\\\\s*(\\hline\s*)?$", text):
        return _latex(text, source)
    lines = list(enumerate(text.split("\n"), 1))
    if re.search(r"(?m)^Analysing: ", text):
        return [Line(number, cells) for number, line in lines if (cells := _weka(line))]
    if not any(re.fullmatch(_RULE, line) for _, line in lines[:200]):
        return []
    rows = [(n, line) for n, line in lines if "|" in line and not re.fullmatch(_RULE, line)]
    inside = lines[rows[0][0] : rows[-1][0]] if rows else []
    for number, line in inside:
        if not re.search(r"[|+]", line) and any(
            re.fullmatch(_RULE, ln) for _, ln in lines[number:]
        ):
            raise BayesbenchError(f"{source}, line {number}: a table ends. Keep one in the file.")
    return [Line(number, _markdown(line)) for number, line in rows]


def _latex(text: str, source: str) -> list[Line]:
    text = re.sub(_UNPRINTED, lambda found: "\n" * found[0].count("\n"), text)
    starts = [found.end() for found in re.finditer(_BEGIN, text)] or [0]
    if len(starts) > 1:
        raise BayesbenchError(f"{source} holds {len(starts)} tables. Keep one in the file.")
    body = re.split(rf"\\end\{{{_TABULAR}\}}", text[starts[0] :])[0]
    number, rows = text.count("\n", 0, starts[0]) + 1, []
    for row in re.split(r"\\\\|\\tabularnewline", body):
        cells = []
        for cell in re.split(r"(?<!\\)&", row):
            span = re.search(rf"\\multicolumn\{{(\d{{1,3}})\}}{_GROUP}", cell)
            cells += (
                [printed(cell.replace(span[0], ""))] * int(span[1]) if span else [printed(cell)]
            )
        rows.append(Line(number + row.count("\n", 0, row.find("&")), cells))
        number += row.count("\n")
    return rows


def printed(cell: str) -> str:
    """Return the text that LaTeX prints for a cell. Digits that are set apart stay apart."""
    cell = re.sub(r"\s*\\(?:times|cdot)\s*10\^\{?(-?\d+)\}?", r"e\1", re.sub(_UNPRINTED, "", cell))
    cell = re.sub(r"(?<=\d)([$}]*)\^(\{[^{}]*\}|\w)", r"\1*", cell)
    cell = re.sub(r"(?<=[\d*])([$}]*)_(?:\{([\d.]+)\}|(\d))", r"\1(\2\3)", cell)
    cell = re.sub(r"\\([a-zA-Z]+)", lambda name: _SYMBOLS.get(name[1], "{}"), cell)
    cell = re.sub(r"(?<=\d)[${}^_]+(?=\d)|~|\\[,; ]", " ", cell.replace("{,}", ","))
    cell = re.sub(r"(?<!\\)(_(?=\{|\w\$)|[${}^])|\\!", "", cell)
    return " ".join(re.sub(r"\\(.)", r"\1", cell).split())


def _markdown(line: str) -> list[str]:
    line = re.sub(r"\[([^\[\]]*)\]\([^()\s]*[/#][^()\s]*\)", r"\1", line)  # a link prints its text
    line = re.sub(r"(?<=[\d*])<sup>.*?</sup>", "†", re.sub(r"^\||\|$", "", line.strip()))
    line = re.sub(r"(?<=[\d*])<sub>([\d.]+)</sub>", r"(\1)", line)
    line = re.sub(r"(?<=\d)(\*\*|</?\w+ ?/?>)+(?=\d)|<br ?/?>", " ", line)
    cells = (cell.strip() for cell in re.split(r"(?<!\\)\|", line))
    cells = (re.sub(r"\*\*|`|</?\w+>|^_+|_+$", "", cell) for cell in cells)
    return [printed(c) if "$" in c else re.sub(r"\\(\W|_)", r"\1", c).strip() for c in cells]


def _weka(line: str) -> list[str]:
    if line.startswith("Analysing: "):
        return line.split()[1:]
    if re.match(r"Dataset +\(1\)", line):
        return [title.strip(" |'") for title in re.split(r"(?=\(\d+\))", line)]
    row = re.fullmatch(r"(\S.*?) *\(\d+\)( .*\|.*)", line)
    return [row[1], *re.findall(r"[^\s|]+(?: [v*])?", row[2])] if row else []
