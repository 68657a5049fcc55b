"""Tables and figures as LaTeX that fits the page, with names that stay text."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bayesbench.report.names import distinct
from bayesbench.report.output import BETTER, WORSE, Entry, FormattedTable, ReportOutput

_ESCAPES = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # at the start of a row, [ and * would belong to the \\ before them
    "*": "{*}",
    "×": r"$\times$",
    "±": r"$\pm$",
    "–": "--",
    "…": r"\dots{}",
    BETTER: r"$\circ$",
    WORSE: r"$\bullet$",
}
# What pdflatex can set in any font encoding.
_PLAIN_ACCENTS = set("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327")
_PLAIN_LETTERS = "ßøØæÆœŒłŁ\u2014\u2018\u2019\u201c\u201d"

_ROWS_ON_A_PAGE = 40
_LINE = 345.0  # points: the text of a plain article, which is as narrow as pages get
_SIZES = [(r"\small", 9.25, 6), (r"\footnotesize", 8.5, 3), (r"\scriptsize", 8.0, 2)]  # em, padding
_WRAP_AT = 16.0  # ems of a label


def latex_text(text: str) -> str:
    if re.fullmatch(r"-[\d.]+", text):
        return f"$-${text[1:]}"
    return "".join(map(_character, unicodedata.normalize("NFC", text)))


def _character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if not character.isprintable():
        return " "
    accents = unicodedata.normalize("NFD", character)[1:]
    is_accented = ord(character) < 0x180 and accents and _PLAIN_ACCENTS.issuperset(accents)
    if character.isascii() or character in _PLAIN_LETTERS or is_accented:
        return character
    # XeTeX and LuaTeX take any character. pdflatex would stop, so it gets the code point.
    return rf"{{\ifdefined\Umathcode {character}\else[U+{ord(character):04X}]\fi}}"


def label(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9.-]", lambda found: _code(found[0]), name)


def labelled(outputs: list[ReportOutput]) -> list[ReportOutput]:
    """With labels that differ, as those of a_b and a-b would not."""
    is_changed = [label(output.name) != output.name for output in outputs]
    labels = distinct([_label_of(output) for output in outputs], is_changed)
    return [replace(output, label=own) for output, own in zip(outputs, labels, strict=True)]


def _label_of(output: ReportOutput) -> str:
    return output.label or f"{'tab' if output.table else 'fig'}:{label(output.name)}"


def _code(character: str) -> str:
    return "-" if character.isascii() else f"u{ord(character):x}"


def figure_to_latex(output: ReportOutput) -> str:
    return (
        "\\begin{figure}[htbp]\n\\centering\n"
        f"\\includegraphics{_width_option(output)}{{figures/{output.name}.pdf}}\n"
        f"\\caption{{{latex_text(output.caption)}}}\\label{{{_label_of(output)}}}\n"
        "\\end{figure}\n"
    )


def _width_option(output: ReportOutput) -> str:
    is_wide = output.figure_width * 72.27 > _LINE
    return r"[width=\linewidth,height=.8\textheight,keepaspectratio]" if is_wide else ""


def to_latex(output: ReportOutput, table: FormattedTable) -> str:
    """In the largest type that needs the fewest tables. Further columns go on in the next."""
    everything = [[*map(Entry, table.header)], *table.rows, *table.footer]
    widths = [_column_ems(column) for column in zip(*everything, strict=True)]
    layouts = []
    for command, em, padding in _SIZES:
        points = [width * em + 2 * padding for width in widths]
        blocks = list(_blocks(points, table.n_labels))
        excess = max(_LINE, *(sum(points[column] for column in block) for block in blocks)) - _LINE
        layouts.append((excess, blocks, rf"{command}\setlength{{\tabcolsep}}{{{padding}pt}}"))
    _, blocks, size = min(layouts, key=lambda layout: (layout[0], len(layout[1])))
    is_long = len(everything) > _ROWS_ON_A_PAGE
    lines = [rf"% Needs \usepackage{{booktabs{',longtable' if is_long else ''}}}"]
    for number, columns in enumerate(blocks):
        caption = rf"\caption{{{latex_text(output.caption)}}}\label{{{_label_of(output)}}}"
        if number:
            caption = rf"\caption{{{latex_text(output.title)}, continued.}}"
        shape = "".join("l" if column < table.n_labels else "r" for column in columns)
        line = partial(_line, columns=columns, widths=widths, n_labels=table.n_labels)
        head = [r"\toprule", line(everything[0]), r"\midrule"]
        body = [line(row) for row in table.rows]
        body += [r"\midrule"] * bool(table.footer) + [line(r) for r in table.footer]
        if is_long:
            lines += [r"\begingroup" + size + r"\setlength{\LTcapwidth}{\linewidth}"]
            lines += [rf"\begin{{longtable}}{{{shape}}}", caption + r" \\", *head, r"\endfirsthead"]
            lines += [*head, r"\endhead", r"\bottomrule", r"\endfoot", *body]
            lines += [r"\end{longtable}", r"\endgroup"]
        else:
            lines += [r"\begin{table}[htbp]", r"\centering", caption, r"\smallskip" + size]
            lines += [rf"\begin{{tabular}}{{{shape}}}", *head, *body, r"\bottomrule"]
            lines += [r"\end{tabular}", r"\end{table}"]
    return "\n".join(lines) + "\n"


def _line(row: list[Entry], columns: list[int], widths: list[float], n_labels: int) -> str:
    cells = []
    for column in columns:
        entry = row[column]
        text = latex_text(entry.value) + (rf"$\pm${entry.spread}" if entry.spread else "")
        text = latex_text(entry.mark) + (rf"\textbf{{{text}}}" if entry.bold else text)
        if _ems(entry) > widths[column]:
            side = "right" if column < n_labels else "left"
            text = re.sub(r"[=(,/_]", r"\g<0>\\allowbreak{}", text)
            text = rf"\parbox[t]{{{widths[column]:.1f}em}}{{\ragged{side}\strut {text}\strut}}"
        cells.append(text)
    return " & ".join(cells) + r" \\"


def _column_ems(column: tuple[Entry, ...]) -> float:
    """Long names wrap, and so does a long heading, but neither within a word."""
    heading, *body = column
    words = (word for entry in column for word in re.split(r"(?<=[ =(,/_-])", entry.value))
    longest_word = max(_ems(Entry(word)) for word in words)
    wanted = max([min(_ems(heading), _WRAP_AT / 2), *(min(_ems(e), _WRAP_AT) for e in body)])
    return max(wanted, longest_word)


def _ems(entry: Entry) -> float:
    """The width in Computer Modern, erring on the wide side."""

    def width(character: str) -> float:
        if r"\else" in _character(character):
            return 4.2
        for group, ems in ((" .,:;ilj!'", 0.3), ("-()ftrsI", 0.4), ("mwMW%±<>=+&#@×", 0.9)):
            if character in group:
                return ems
        return 0.75 if character.isupper() else 0.5 if character in "0123456789/–" else 0.54

    return sum(map(width, entry.text.replace(" ± ", "±"))) * (1.14 if entry.bold else 1)


def _blocks(points: list[float], n_labels: int) -> Iterator[list[int]]:
    """The columns of each table: the labels, and an equal share of the others."""
    labels, others = list(range(n_labels)), list(range(n_labels, len(points)))
    for per_block in range(len(others), 0, -1):
        per_block = -(-len(others) // -(-len(others) // per_block))
        parts = [others[start : start + per_block] for start in range(0, len(others), per_block)]
        if per_block == 1 or all(sum(points[c] for c in labels + p) <= _LINE for p in parts):
            yield from (labels + part for part in parts)
            return
    yield labels
