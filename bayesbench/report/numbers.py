"""numbers.tex: a macro that looks up any reported figure, so that prose follows the tables."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bayesbench.report.latex import latex_text
from bayesbench.report.names import distinct
from bayesbench.report.output import NO_VALUE, ReportOutput

_PREAMBLE = r"""% Written by bayesbench. Input this file, then write \bbresult{KEY}.
% With several studies, \bbresult[STUDY]{KEY} says which; by default, the last one input.
\providecommand{\bbresult}[2][]{%
  \ifcsname bb@\detokenize{#1@#2}\endcsname\csname bb@\detokenize{#1@#2}\endcsname
  \else\PackageError{bayesbench}{No result is called \detokenize{#2}}{See numbers.tex.}\fi}
\def\bbdefine#1#2{%
  \expandafter\gdef\csname bb@\detokenize{@#1}\endcsname{#2}%
  \expandafter\gdef\csname bb@\detokenize{NAME@#1}\endcsname{#2}}
"""


class _Number(NamedTuple):
    parts: tuple[str, ...]  # of its key
    text: str
    in_body: bool = False  # of a table, where a user's name may equal a word of ours, as Mean

    @property
    def precedence(self) -> tuple[bool, int]:
        return self.in_body, sum(_key(part) != part for part in self.parts if part)


def numbers_tex(study: str, outputs: list[ReportOutput]) -> str:
    numbers = [number for output in outputs for number in _numbers(output)]
    wanted = ["/".join(_key(part) for part in number.parts if part) for number in numbers]
    keys = distinct(wanted, [number.precedence for number in numbers])
    lines = []
    for number, usual, key in zip(numbers, wanted, keys, strict=True):
        if number.text not in ("", NO_VALUE):
            if key != usual:
                lines.append(f"% {latex_text(', '.join(filter(None, number.parts)))}:\n")
            lines.append(rf"\bbdefine{{{key}}}{{{latex_text(number.text)}}}%" + "\n")
    return _PREAMBLE.replace("NAME", _key(study)) + "".join(lines)


def _numbers(output: ReportOutput) -> Iterator[_Number]:
    """With the missing ones, so that no other number answers to their keys."""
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
