"""The rows of a LaTeX or a Markdown table."""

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
