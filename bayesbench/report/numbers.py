"""numbers.tex: a macro that looks up any reported figure, so that prose follows the tables."""

import re
from collections.abc import Iterator

from bayesbench.report.latex import latex_text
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


def numbers_tex(study: str, outputs: list[ReportOutput]) -> str:
    defined: dict[str, str] = {}
    for output in outputs:
        for parts, text in _numbers(output):
            key = base = "/".join(_key(part) for part in (output.name, *parts) if part)
            copies = 1
            while key in defined:  # names that differ only in what a key cannot hold
                copies += 1
                key = f"{base}-{copies}"
            defined[key] = text
    lines = (rf"\bbdefine{{{key}}}{{{latex_text(text)}}}%" + "\n" for key, text in defined.items())
    return _PREAMBLE.replace("NAME", _key(study)) + "".join(lines)


def _numbers(output: ReportOutput) -> Iterator[tuple[tuple[str, ...], str]]:
    yield from output.numbers.items()
    if table := output.table:
        for row in table.rows + table.footer:
            labels = [entry.value for entry in row[: table.n_labels]]
            for column, entry in list(zip(table.header, row, strict=True))[table.n_labels :]:
                if entry.value not in ("", NO_VALUE):
                    yield (*labels, column), entry.value
                if entry.spread:
                    yield (*labels, column, "spread"), entry.spread


def _key(name: str) -> str:
    plain = re.sub(r"[^\x00-\x7f]", lambda found: f"u{ord(found[0]):x}", name)
    return re.sub(r"[^\w.=()+-]+", "-", plain).strip("-") or "-"
