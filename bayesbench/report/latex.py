"""Writes tables and figures as LaTeX floats, and their numbers as a macro for prose."""

import math
import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import replace
from typing import NamedTuple

from bayesbench.config.page import INCH
from bayesbench.report.latex_text import caption_height, latex_prose, latex_text
from bayesbench.report.output import (
    NO_VALUE,
    Entry,
    FigureFit,
    FormattedTable,
    ReportOutput,
    distinct,
)
from bayesbench.report.table_layout import (
    NOTE_LINE,
    NOTE_TYPE,
    Cell,
    Part,
    Row,
    TableLayout,
    lay_out,
)

__all__ = ["figure_to_latex", "labelled", "latex_text", "to_latex"]

_FEW_FLOATS = 6  # LaTeX has room for some dozens that wait for a page, and a paper has its own
_PREAMBLE = r"""% Written by bayesbench. Input this file, then write \bbresult{KEY}.
% With several studies, \bbresult[STUDY]{KEY} says which; DEFAULT.
\providecommand{\bbresult}[2][]{%
  \ifcsname bb@\detokenize{#1@#2}\endcsname\csname bb@\detokenize{#1@#2}\endcsname
  \else\PackageError{bayesbench}{No result is called \detokenize{#2}}{See numbers.tex.}\fi}
"""
_DEFINE = r"""\def\bbdefine#1#2{%
  \expandafter\gdef\csname bb@\detokenize{@#1}\endcsname{#2}%
  \expandafter\gdef\csname bb@\detokenize{NAME@#1}\endcsname{#2}}
"""
_DEFINE_WITHIN = r"""\def\bbdefinewithin#1#2#3{%
  \expandafter\gdef\csname bb@\detokenize{#1@#2}\endcsname{#3}}
"""


def labelled(outputs: list[ReportOutput]) -> list[ReportOutput]:
    """Give the outputs distinct labels, as a_b and a-b would clash. An item's own has priority."""
    precedence = [(not _given_label(o), _plain(o.name) != o.name) for o in outputs]
    labels = distinct([label_of(output) for output in outputs], precedence)
    return [replace(output, label=own) for output, own in zip(outputs, labels, strict=True)]


def label_of(output: ReportOutput) -> str:
    usual = f"{'tab' if output.table else 'fig'}:{_plain(output.name)}"
    return output.label or _plain(_given_label(output), " :_/+=()") or usual


def _given_label(output: ReportOutput) -> str:
    return (output.item and output.item.label) or ""


def _plain(name: str, allowed: str = "") -> str:
    def code(found: re.Match[str]) -> str:
        return "-" if found[0].isascii() else f"u{ord(found[0]):x}"

    return re.sub(f"[^A-Za-z0-9.{allowed}-]", code, name)


def room_for(floats: int) -> list[str]:
    """Return the commands that let LaTeX take so many floats in a row without stopping."""
    if floats <= _FEW_FLOATS:
        return []
    return [rf"\extrafloats{{{floats}}}\advance\maxdeadcycles by {3 * floats}\relax"]


def figure_to_latex(output: ReportOutput, folder: str = "") -> str:
    """Return a figure's floats, at its own size. Only a user's that was not redrawn may shrink."""
    page = output.page
    fit = output.fit or FigureFit(min(output.figure_width * INCH, page.text_width), 0)
    spans = fit.width > page.column_width + 0.01
    line = page.text_width if spans else page.column_width
    tallest = math.ceil(page.text_height - caption_height(output.caption, page, line))
    size = f"width={fit.width:.2f}pt,height={max(tallest, page.text_height // 3):.0f}pt"
    lines = []
    for part in range(fit.parts):
        options = f"{size},keepaspectratio" + f",page={part + 1}" * bool(part)
        picture = rf"\includegraphics[{options}]{{{folder}figures/{output.name}.pdf}}"
        caption = _caption(output, label_of(output), part)
        lines += _float("figure", spans, [*_same_number("figure", part), picture, caption])
    return "\n".join(lines) + "\n"


def to_latex(output: ReportOutput, table: FormattedTable) -> str:
    layout = lay_out(output, table)
    size, leading, padding = layout.type
    font = rf"\fontsize{{{size}}}{{{leading}}}\selectfont\setlength{{\tabcolsep}}{{{padding}pt}}"
    is_shrunk = layout.flaws[0] > 0  # its names alone are wider than the line
    packages = "booktabs" + ",longtable" * layout.is_longtable + ",graphicx" * is_shrunk
    lines = [rf"% Needs \usepackage{{{packages}}}"]
    lines += room_for(0 if layout.is_longtable else len(layout.parts))
    for number, part in enumerate(layout.parts):
        caption, numbering = (
            _caption(output, label_of(output), number),
            _same_number("table", number),
        )
        note = _note(output, layout, part) if part is layout.parts[-1] else []
        if layout.is_longtable:
            lines += [r"\begingroup" + font + r"\setlength{\LTcapwidth}{\linewidth}", *numbering]
            lines += [*_longtable(layout, part, table.n_labels, caption), *note, r"\endgroup"]
        else:
            tabular = _tabular(layout.header, part, table.n_labels)
            if is_shrunk:
                tabular = [r"\resizebox{\linewidth}{!}{%", *tabular[:-1], tabular[-1] + "}"]
            content = [*numbering, caption, r"\smallskip" + font, *tabular, *note]
            lines += _float("table", layout.spans, content)
    return "\n".join(lines) + "\n"


def _note(output: ReportOutput, layout: TableLayout, part: Part) -> list[str]:
    """Return the note under a table: as wide as the table, unless that would make it a ribbon."""
    if not output.small_print:
        return []
    line = output.page.text_width if layout.spans else output.page.column_width
    wanted = max(part.width, NOTE_LINE)
    width = r"\linewidth" if wanted > line - 1 or layout.is_longtable else f"{wanted:.0f}pt"
    size = rf"\fontsize{{{NOTE_TYPE.size}}}{{{NOTE_TYPE.leading}}}\selectfont"
    text = size + r"\raggedright\hyphenpenalty=10000 " + latex_prose(output.small_print)
    return [rf"\par\smallskip\noindent\parbox{{{width}}}{{{text}\par}}\par"]


def to_bare_latex(table: FormattedTable) -> str:
    """Return the whole table as one tabular, in the type of the text around it."""
    header, *rows = ([[e] for e in row] for row in [[*map(Entry, table.header)], *table.rows])
    footer = [[[entry] for entry in row] for row in table.footer]
    whole = Part([*range(len(header))], rows, footer)
    return "\n".join(_tabular(header, whole, table.n_labels)) + "%\n"


def _float(kind: str, spans: bool, content: list[str]) -> list[str]:
    name, places = (f"{kind}*", "!tp") if spans else (kind, "!htp")
    start = [rf"\begin{{{name}}}[{places}]", r"\centering\hyphenpenalty=10000"]  # names stay whole
    return [*start, *content, rf"\end{{{name}}}"]


def _caption(output: ReportOutput, label: str, part: int) -> str:
    if part:
        return rf"\caption{{{latex_prose(output.title)}, continued.}}"
    return rf"\caption{{{latex_prose(output.caption)}}}\label{{{label}}}"


def _same_number(kind: str, part: int) -> list[str]:
    """Return commands that give a further part the first's number, but its own hyperref anchor."""
    anchor = rf"\def\theH{kind}{{\the{kind}.{part}}}"
    return [rf"\addtocounter{{{kind}}}{{-1}}{anchor}"] * bool(part)


def _tabular(header: Row, part: Part, n_labels: int) -> list[str]:
    shape, head, body = _contents(header, part, n_labels)
    return [rf"\begin{{tabular}}{{{shape}}}", *head, *body, r"\bottomrule", r"\end{tabular}"]


def _longtable(layout: TableLayout, part: Part, n_labels: int, caption: str) -> list[str]:
    shape, head, body = _contents(layout.header, part, n_labels)
    lines = [rf"\begin{{longtable}}{{{shape}}}", caption + r" \\", *head, r"\endfirsthead"]
    return [*lines, *head, r"\endhead", r"\bottomrule", r"\endfoot", *body, r"\end{longtable}"]


def _contents(header: Row, part: Part, n_labels: int) -> tuple[str, list[str], list[str]]:
    """Return a tabular's column specification, its head and its body."""
    sides = {column: "l" if column < n_labels else "r" for column in part.columns}

    marks = {c: row[c][-1].mark for row in part.rows for c in part.columns if row[c][-1].mark}

    def cell(row: Row, column: int, anchor: str) -> str:
        # A number without a mark leaves room for one, so that the column's digits stay in line.
        lacks_mark = column >= n_labels and column in marks and not row[column][-1].mark
        room = rf"\phantom{{{latex_text(marks[column])}}}" if lacks_mark and anchor == "t" else ""
        return _cell(row[column], sides[column], anchor) + room

    def line(row: Row, anchor: str = "t") -> str:
        return " & ".join(cell(row, column, anchor) for column in sides) + r" \\"

    rule = [r"\midrule"] * bool(part.rows and part.footer)
    body = [*map(line, part.rows), *rule, *map(line, part.footer)]
    return "".join(sides.values()), [r"\toprule", line(header, "b"), r"\midrule"], body


def _cell(cell: Cell, side: str, anchor: str) -> str:
    text = r"\\".join(map(_entry, cell))
    if len(cell) == 1:
        return text
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}"


def _entry(entry: Entry) -> str:
    text = latex_text(entry.value) + (rf"$\pm${entry.spread}" if entry.spread else "")
    return (rf"\textbf{{{text}}}" if entry.bold else text) + latex_text(entry.mark)


class _Number(NamedTuple):
    parts: tuple[str, ...]  # of its key
    text: str
    in_body: bool = False  # of a table, where a user's name may equal a word of ours, as Mean

    @property
    def key(self) -> str:
        return "/".join(_key(part) for part in self.parts if part)

    @property
    def precedence(self) -> tuple[bool, int]:
        return self.in_body, sum(_key(part) != part for part in self.parts if part)


def numbers_tex(study: str, outputs: list[ReportOutput]) -> str:
    preamble = _PREAMBLE.replace("DEFAULT", "by default, the last one input")
    return preamble + _definitions(study_key(study), _keyed(outputs), ())


def joint_numbers_tex(studies: dict[str, list[ReportOutput]]) -> str:
    """Return the numbers of several studies. A key that two of them have needs its study."""
    keyed = {study_key(study): _keyed(outputs) for study, outputs in studies.items()}
    uses = Counter(key for numbers in keyed.values() for key in numbers)
    shared = {key for key, times in uses.items() if times > 1}
    preamble = _PREAMBLE.replace("DEFAULT", "a key that several have needs that") + _DEFINE_WITHIN
    return preamble + "".join(
        f"% STUDY is {study}:\n" + _definitions(study, numbers, shared)
        for study, numbers in keyed.items()
    )


def study_key(name: str) -> str:
    """Return the name by which numbers.tex knows a study."""
    return _key(name)


def _keyed(outputs: list[ReportOutput]) -> dict[str, _Number]:
    numbers = [number for output in outputs for number in _numbers(output)]
    keys = distinct([number.key for number in numbers], [number.precedence for number in numbers])
    return dict(zip(keys, numbers, strict=True))


def _definitions(study: str, numbers: dict[str, _Number], shared: Container[str]) -> str:
    lines = [_DEFINE.replace("NAME", study)]
    for key, number in numbers.items():
        if number.text not in ("", NO_VALUE):
            if key != number.key:
                lines.append(f"% {latex_text(', '.join(filter(None, number.parts)))}:\n")
            command = rf"\bbdefinewithin{{{study}}}" if key in shared else r"\bbdefine"
            lines.append(rf"{command}{{{key}}}{{{latex_text(number.text)}}}%" + "\n")
    return "".join(lines)


def _numbers(output: ReportOutput) -> Iterator[_Number]:
    """Yield an output's numbers, the missing ones too, so that no other answers to their keys."""
    for parts, text in output.numbers.items():
        yield _Number((output.name, *parts), text)
    if table := output.table:
        has_spreads = any(entry.spread for row in table.rows for entry in row)
        for place, row in enumerate(table.rows + table.footer):
            labels = [entry.value for entry in row[: table.n_labels]]
            for column, entry in list(zip(table.header, row, strict=True))[table.n_labels :]:
                parts, in_body = (output.name, *labels, column), place < len(table.rows)
                if entry.value:
                    yield _Number(parts, entry.value, in_body)
                if has_spreads:
                    yield _Number((*parts, "spread"), entry.spread, in_body)


def _key(name: str) -> str:
    plain = re.sub(r"[^\x00-\x7f]", lambda found: f"u{ord(found[0]):x}", name)
    return re.sub(r"[^\w.=()+-]+", "-", plain).strip("-") or "-"
