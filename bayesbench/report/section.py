"""section.tex, which inputs a whole report into a paper, and the references that it cites."""

from bayesbench.report.citations import Citations
from bayesbench.report.latex import FEW_FLOATS, figure_label, figure_to_latex, label_of, room_for
from bayesbench.report.output import ReportOutput
from bayesbench.report.setup_text import setup_text
from bayesbench.report.wording import listing
from bayesbench.storage.results import Results

SIGNATURE = "% Written by bayesbench, which overwrites this file."
_MACROS = [
    r"\begingroup",
    r"\edef\bbfolder{\ifx\CurrentFilePath\empty\else\CurrentFilePath/\fi}",
    r"\def\bbcite{\ifdefined\citep\expandafter\citep\else\expandafter\cite\fi}",
]


def section_and_references(
    results: Results, outputs: list[ReportOutput], tables: dict[str, str]
) -> tuple[str, str]:
    """`tables` has the LaTeX of each, by its output's name."""
    citations, floats, waiting = Citations(), 0, False
    body = []
    for output in outputs:
        if table := tables.get(output.name):
            is_long = r"\begin{longtable}" in table
            # A longtable does not float, and would overtake the floats or overfill their page.
            body += [r"\clearpage"] * (is_long and waiting)
            body.append(rf"\input{{\bbfolder tables/{output.name}.tex}}")
            floats, waiting = floats + table.count(r"\begin{table"), not is_long
        if output.figure_width:
            body.append(figure_to_latex(output, r"\bbfolder ").strip())
            floats, waiting = floats + (output.fit.parts if output.fit else 1), True
    has_longtable = any(r"\begin{longtable}" in table for table in tables.values())
    lines = [SIGNATURE, rf"% Needs \usepackage{{booktabs,graphicx{',longtable' * has_longtable}}}"]
    lines += [*_MACROS, *room_for(floats), r"\sloppy"]
    lines += [*setup_text(results, outputs, citations), *_pointers(outputs), "", *body]
    lines += [r"\clearpage"] * (floats > FEW_FLOATS) + [r"\endgroup"]
    return "\n".join(lines) + "\n", "\n\n".join([SIGNATURE, *citations.entries()]) + "\n"


def _pointers(outputs: list[ReportOutput]) -> list[str]:
    labels = {
        "Table": [label_of(output) for output in outputs if output.table],
        "Figure": [figure_label(output) for output in outputs if output.figure_width],
    }
    places = [
        f"{kind}{'s' * (len(each) > 1)}~" + listing([rf"\ref{{{label}}}" for label in each])
        for kind, each in labels.items()
        if each
    ]
    return [f"The results are in {', and in '.join(places)}."] if places else []
