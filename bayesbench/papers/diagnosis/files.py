"""Writes a diagnosis: its page, its table of findings and its studies."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bayesbench.metrics.table import METRICS
from bayesbench.papers.diagnosis.diagnosis import Diagnosis
from bayesbench.papers.diagnosis.finding import cells_text, finding, findings_table, not_tried
from bayesbench.papers.diagnosis.studies import best_study, paper_files
from bayesbench.papers.diagnosis.table import check_arithmetic
from bayesbench.report import style
from bayesbench.report.formats import templates
from bayesbench.report.output import Entry, FormattedTable
from bayesbench.report.wording import in_sentence
from bayesbench.storage.folder import Say, keep_aside
from bayesbench.support.files import write_atomically
from bayesbench.support.spreadsheet import to_csv

PAGE, FINDINGS, BEST, PAPER = "diagnosis.html", "findings.csv", "best.yaml", "paper"


def write_diagnosis(diagnosis: Diagnosis, folder: Path, say: Say) -> None:
    """Write the files, and keep aside each earlier study that differs, as it may be edited."""
    findings = findings_table(diagnosis)
    files = {
        FINDINGS: to_csv(findings),
        PAGE: _page(diagnosis, findings),
        BEST: best_study(diagnosis, folder),
    }
    files |= {
        f"{PAPER}/{name}": text for name, text in paper_files(diagnosis, folder / PAPER).items()
    }
    for name, text in files.items():
        path, content = folder / name, text.encode()
        if name not in (FINDINGS, PAGE) and path.is_file() and path.read_bytes() != content:
            keep_aside(path, say, "differs from the new one")
        write_atomically(path, content)


def _page(diagnosis: Diagnosis, findings: pd.DataFrame) -> str:
    subject = diagnosis.subject
    with style.house_style():
        picture = style.to_bytes(_gaps(diagnosis), "png")
    runs = diagnosis.as_stated, diagnosis.as_best
    by_learner = [
        [
            name,
            *(cells_text(diagnosis, run[run.index.isin([name], level="learner")]) for run in runs),
        ]
        for name in diagnosis.scope.learners
    ]
    matches = [
        [theirs, ours or "not matched"]
        for names in (subject.matches["learners"], subject.matches["datasets"])
        for theirs, ours in names.items()
    ]
    return (
        templates(Path(__file__).parent / "templates")
        .get_template(f"{PAGE}.j2")
        .render(
            title=subject.table.title,
            finding=finding(diagnosis),
            picture=picture,
            choices=_table(["Choice", "Stated", "Best", "Status"], findings.to_numpy().tolist()),
            learners=_table(["Learner", *_titles(diagnosis)], by_learner),
            matches=_table(["In the table", "Ours"], matches),
            lists={
                "The table against itself": check_arithmetic(subject.table),
                "How the table was read": [*subject.notes, *diagnosis.scope.notes],
                "What was not tried": not_tried(diagnosis),
            },
        )
    )


def _titles(diagnosis: Diagnosis) -> list[str]:
    return ["As stated" if diagnosis.subject.config else "Our defaults", "Best protocol"]


def _table(header: list[str], rows: list[list[str]]) -> FormattedTable:
    entries = [[Entry(cell, bold=cell == "identified") for cell in row] for row in rows]
    return FormattedTable(header, entries, pd.DataFrame(), len(header))


def _gaps(diagnosis: Diagnosis) -> Figure:
    """Plot printed less ours, with a row per dataset and a mark per learner, by protocol."""
    fit, metric, names = diagnosis.fit, diagnosis.subject.table.metric, list(diagnosis.scope.loaded)
    figure = style.new_figure(style.PAGE, 0.9 + 0.115 * len(names))
    panels = figure.subplots(1, 2, sharex=True, sharey=True)
    runs, marks = (diagnosis.as_stated, diagnosis.as_best), {}
    for axes, title, run in zip(panels, _titles(diagnosis), runs, strict=True):
        gaps = fit.gaps(run).xs(metric, level="metric").unstack().reindex(names)
        chance = (
            fit.allowed(run).xs(metric, level="metric").groupby("dataset").median().reindex(names)
        )
        rows = np.arange(len(names))
        marks["within chance"] = axes.barh(
            rows, 2 * chance.fillna(0), 0.9, -chance.fillna(0), color="#dcebf5"
        )
        for series, learner in enumerate(n for n in diagnosis.scope.learners if n in gaps):
            look = style.look(series) | {"linestyle": "", "markersize": 2.6}
            [marks[learner]] = axes.plot(gaps[learner], rows, **look)
        axes.axvline(0, color="#999999", linewidth=0.6)
        axes.set(title=title, xlabel=f"Printed {in_sentence(METRICS[metric].title)} less ours")
    panels[0].set_yticks(range(len(names)), [style.shorten(name, 24) for name in names])
    panels[0].set_ylim(len(names) - 0.4, -0.6)
    style.add_legend(figure, list(marks.values()), list(marks))
    return figure
