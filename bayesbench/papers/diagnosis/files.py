"""Writes a diagnosis: its page, its table of findings and its studies."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bayesbench.metrics.table import METRICS
from bayesbench.papers.diagnosis.cells import FIELDS
from bayesbench.papers.diagnosis.diagnosis import Diagnosis
from bayesbench.papers.diagnosis.finding import (
    column_lines,
    finding,
    findings_table,
    not_tried,
    size_notes,
)
from bayesbench.papers.diagnosis.fit import only
from bayesbench.papers.diagnosis.studies import best_study, paper_files
from bayesbench.papers.diagnosis.table import check_arithmetic
from bayesbench.papers.replication.cells import printed_unit
from bayesbench.report import style
from bayesbench.report.formats import templates
from bayesbench.report.output import Entry, FormattedTable
from bayesbench.report.wording import in_sentence
from bayesbench.storage.folder import Say, keep_aside
from bayesbench.support.files import write_atomically
from bayesbench.support.spreadsheet import to_csv

PAGE, FINDINGS, CELLS = "diagnosis.html", "findings.csv", "cells.csv"
BEST, PAPER = "best.yaml", "paper"


def write_diagnosis(diagnosis: Diagnosis, cells: pd.DataFrame, folder: Path, say: Say) -> None:
    """Write the files, and keep aside each earlier study that differs, as it may be edited."""
    findings = findings_table(diagnosis)
    files = {
        FINDINGS: to_csv(findings),
        CELLS: to_csv(cells[FIELDS]),
        PAGE: _page(diagnosis, findings, cells),
        BEST: best_study(diagnosis, folder),
    }
    files |= {
        f"{PAPER}/{name}": text for name, text in paper_files(diagnosis, folder / PAPER).items()
    }
    for name, text in files.items():
        path, content = folder / name, text.encode()
        if name not in (FINDINGS, CELLS, PAGE) and path.is_file() and path.read_bytes() != content:
            keep_aside(path, say, "differs from the new one")
        write_atomically(path, content)


def _page(diagnosis: Diagnosis, findings: pd.DataFrame, cells: pd.DataFrame) -> str:
    subject = diagnosis.subject
    with style.house_style():
        picture = style.to_bytes(_gaps(diagnosis), "png")
    lines = column_lines(diagnosis)
    grid: dict[tuple[str, str], dict[str, dict[str, str]]] = {}
    decimals = round(-math.log10(printed_unit(cells["published"])))
    for cell in cells.itertuples():
        ours, allowed = (f"{each:.{max(decimals, 1)}f}" for each in (cell.ours, cell.tolerance))
        grid.setdefault((cell.row, cell.dataset), {})[cell.column] = {
            "verdict": cell.verdict,
            "published": f"{cell.published:.{decimals}f}",
            "ours": "" if math.isnan(cell.ours) else ours,
            "allowed": "" if math.isnan(cell.tolerance) else allowed,
        }
    return (
        templates(Path(__file__).parent / "templates")
        .get_template(f"{PAGE}.j2")
        .render(
            title=subject.table.title,
            lines=lines,
            grid=grid,
            finding=finding(diagnosis),
            picture=picture,
            choices=_table(["Choice", "Stated", "Best", "Status"], findings.to_numpy().tolist()),
            lists={
                "The table against itself": check_arithmetic(subject.table),
                "How the table was read": [*subject.notes, *size_notes(diagnosis)],
                "What was not tried": not_tried(diagnosis),
            },
        )
    )


def _titles(diagnosis: Diagnosis) -> list[str]:
    return ["As stated" if diagnosis.subject.stated else "Our defaults", "Best reading"]


def _table(header: list[str], rows: list[list[str]]) -> FormattedTable:
    entries = [[Entry(cell, bold=cell == "identified") for cell in row] for row in rows]
    return FormattedTable(header, entries, pd.DataFrame(), len(header))


def _gaps(diagnosis: Diagnosis) -> Figure:
    """Plot printed less ours, with a row per dataset and a mark per learner, by protocol."""
    fit, metric = diagnosis.scope.fit, diagnosis.subject.table.metric
    scale = diagnosis.subject.table.scale
    # Rows that have another's scores would flatten all the other gaps.
    names = [name for name in diagnosis.scope.loaded if name not in diagnosis.rows.misplaced]
    figure = style.new_figure(style.PAGE, 0.9 + 0.115 * len(names))
    panels = figure.subplots(1, 2, sharex=True, sharey=True)
    runs, marks = (diagnosis.as_stated, diagnosis.as_best), {}
    for axes, title, whole in zip(panels, _titles(diagnosis), runs, strict=True):
        run = only(whole, "metric", [metric])
        gaps = fit.gaps(run).droplevel("metric").unstack().reindex(names) / scale
        chance = fit.allowed(run).groupby("dataset").median().reindex(names) / scale
        rows = np.arange(len(names))
        marks["within chance"] = axes.barh(
            rows, 2 * chance.fillna(0), 0.9, -chance.fillna(0), color="#dcebf5"
        )
        for series, learner in enumerate(n for n in diagnosis.columns if n in gaps):
            look = style.look(series) | {"linestyle": "", "markersize": 2.6}
            [marks[learner]] = axes.plot(gaps[learner], rows, **look)
        axes.axvline(0, color="#999999", linewidth=0.6)
        axes.set(title=title, xlabel=f"Printed {in_sentence(METRICS[metric].title)} less ours")
    panels[0].set_yticks(range(len(names)), names)
    panels[0].set_ylim(len(names) - 0.4, -0.6)
    style.add_legend(figure, list(marks.values()), list(marks))
    return figure
