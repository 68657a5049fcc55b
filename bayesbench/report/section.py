"""Writes section.tex, appendix.tex and their references, for one study or several."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bayesbench.config.report import ScoreTable
from bayesbench.report.citations import Citations
from bayesbench.report.finding import finding
from bayesbench.report.latex import figure_to_latex, label_of, room_for
from bayesbench.report.latex_text import latex_prose
from bayesbench.report.methods import Study, methods, run_in_heading
from bayesbench.report.output import ReportOutput
from bayesbench.report.wording import listing, sentence_case, within_sentence
from bayesbench.storage.results import Results

SIGNATURE = "% Written by bayesbench, which overwrites this file."
_MACROS = [
    r"\edef\bbfolder{\ifx\CurrentFilePath\empty\else\CurrentFilePath/\fi}",
    r"\def\bbcite{\ifdefined\citep\expandafter\citep\else\expandafter\cite\fi}",
    # On a page of floats alone, they stand together at the top.
    r"\csname @fptop\endcsname=0pt \csname @fpsep\endcsname=16pt\relax",
    r"\csname @dblfptop\endcsname=0pt \csname @dblfpsep\endcsname=16pt\relax",
]
# A float that still waits for a place would come after the references. Ending columns lets the
# paper go on below the last one, and ending the page takes any that no column would.
_IF_WAITING = r"\def\bbifwaiting#1{\expandafter\ifx\csname @deferlist\endcsname\empty\else#1\fi}"
_BARRIER = [_IF_WAITING, r"\par" + r"\bbifwaiting{\null\newpage}" * 3 + r"\bbifwaiting\clearpage"]
_COMPARISONS = {
    "table",
    "win_draw_loss",
    "friedman",
    "critical_difference",
    "wilcoxon",
    "leaderboard",
}


def section_and_references(
    results: Results,
    outputs: list[ReportOutput],
    tables: dict[str, str],
    others: Sequence[Study] = (),
) -> tuple[str, str]:
    """Return a paper's section and its references. `tables` has LaTeX, by the output's name.

    `others` are further studies, which are described by how they differ from the first.
    """
    studies, citations = [Study(results, outputs), *others], Citations()
    lines = [_unhyphenated(studies), *methods(studies, citations), ""]
    shown = [output for study in studies for output in study.outputs if output.place == "section"]
    shown = _in_order(_in_the_tables_unit(shown), tables)
    for study in studies:
        names = {output.name for output in study.outputs}
        own = [output for output in shown if output.name in names]
        text = [*_pointers(own, "The results are in"), *_finding(study), *_discussions(own)]
        text += _pointer_to_appendix(study.outputs, bool(own))
        if others and own:
            text.insert(0, run_in_heading(sentence_case(study.name)))
        lines += [*text, ""]
    section = _framed(lines, shown, tables)
    return section, "\n\n".join([SIGNATURE, *citations.entries()]) + "\n"


def appendix(outputs: list[ReportOutput], tables: dict[str, str]) -> str:
    """Return the floats that are kept out of the section. Without any, it prints nothing."""
    shown = [output for output in _in_the_tables_unit(outputs) if output.place == "appendix"]
    if not shown:
        return f"{SIGNATURE}\n% This report has nothing for an appendix.\n"
    return _framed([*_discussions(shown), ""], shown, tables)


def _in_the_tables_unit(outputs: list[ReportOutput]) -> list[ReportOutput]:
    """Have the text give rates in percent if a table does."""
    if not any(isinstance(each.item, ScoreTable) and each.item.percent for each in outputs):
        return outputs
    return [replace(each, outcome=each.outcome_in_percent or each.outcome) for each in outputs]


def _in_order(outputs: list[ReportOutput], tables: dict[str, str]) -> list[ReportOutput]:
    """Move each float that spans both columns up to the first such one.

    LaTeX places these only at the start of a page, so one that comes late would get its own.
    """

    def spans(output: ReportOutput) -> bool:
        latex = figure_to_latex(output) if output.figure_width else tables.get(output.name, "")
        return r"\begin{table*}" in latex or r"\begin{figure*}" in latex

    ahead = set()
    for is_table in (True, False):
        alike = [output for output in outputs if bool(output.table) == is_table]
        if wide := [output.name for output in alike if spans(output)]:
            names = [output.name for output in alike]
            ahead |= {*names[: names.index(wide[0])], *wide}
    return sorted(outputs, key=lambda output: output.name not in ahead)


def _framed(text: list[str], outputs: list[ReportOutput], tables: dict[str, str]) -> str:
    """Return a file of the text and then the floats, which can be input from any folder."""
    body, floats, waiting, has_longtable = [], 0, False, False
    for output in outputs:
        if table := tables.get(output.name):
            is_long = r"\begin{longtable}" in table
            # A longtable does not float, and would overtake the floats or overfill their page.
            body += [r"\clearpage"] * (is_long and waiting)
            body.append(rf"\input{{\bbfolder tables/{output.name}.tex}}")
            floats, waiting = floats + table.count(r"\begin{table"), not is_long
            has_longtable |= is_long
        elif output.figure_width:
            body.append(figure_to_latex(output, r"\bbfolder ").strip())
            floats, waiting = floats + (output.fit.parts if output.fit else 1), True
    lines = [SIGNATURE, rf"% Needs \usepackage{{booktabs,graphicx{',longtable' * has_longtable}}}"]
    lines += [r"\begingroup", *_MACROS, *room_for(floats), r"\sloppy"]
    return "\n".join([*lines, *text, *body, *_BARRIER, r"\endgroup"]) + "\n"


def _unhyphenated(studies: list[Study]) -> str:
    """Return the command that keeps TeX from breaking a word of a learner's or a dataset's name."""
    manifests = [study.results.facts for study in studies]
    names = " ".join(name for each in manifests for name in each.learner_names + each.dataset_names)
    words = sorted(set(re.findall("[a-z]{5,63}", names.lower())))
    return rf"\hyphenation{{{' '.join(words)}}}"


def _references(outputs: list[ReportOutput]) -> list[str]:
    labels = {
        "Table": [label_of(output) for output in outputs if output.table],
        "Figure": [label_of(output) for output in outputs if output.figure_width],
    }
    return [
        f"{kind}{'s' * (len(each) > 1)}~" + listing([rf"\ref{{{label}}}" for label in each])
        for kind, each in labels.items()
        if each
    ]


def _pointers(outputs: list[ReportOutput], opening: str) -> list[str]:
    places = _references(outputs)
    return [f"{opening} {', and in '.join(places)}."] if places else []


def _pointer_to_appendix(outputs: list[ReportOutput], is_further: bool) -> list[str]:
    """Return a sentence that is printed only in a paper that inputs the appendix."""
    there = [o for o in outputs if o.place == "appendix" and (o.table or o.figure_width)]
    return [
        rf"\ifcsname r@{label_of(there[0])}\endcsname {sentence}\fi"
        for sentence in _pointers(there, f"{'Further' if is_further else 'The'} results are in")
    ]


def _finding(study: Study) -> list[str]:
    """Return the study's finding, if the section compares its learners over the datasets."""
    items = {id(output.item): output.item for output in study.outputs if output.item}
    shown = {o.item.kind for o in study.outputs if o.item and o.place == "section"}
    if shown.isdisjoint(_COMPARISONS):
        return []
    return [latex_prose(finding(study.results, list(items.values())))]


def _discussions(outputs: list[ReportOutput]) -> Iterator[str]:
    """Yield what the floats' notes leave to the text, once for the parts of one figure."""
    by_text: dict[str, list[ReportOutput]] = {}
    for output in outputs:
        if output.discussion and (output.table or output.figure_width):
            by_text.setdefault(output.discussion, []).append(output)
    for text, floats in by_text.items():
        if len(floats) == len(outputs) and floats[0].place == "section":  # it was just pointed to
            yield latex_prose(text)
        else:
            yield f"In {listing(_references(floats))}, {latex_prose(within_sentence(text))}"
