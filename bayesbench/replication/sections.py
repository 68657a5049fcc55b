"""The parts of a verdict's page, before they take the form of HTML or Markdown."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from bayesbench.metrics.table import METRICS
from bayesbench.replication.cells import DIFFERS, NOT_COMPARABLE, REPRODUCED, SLACK
from bayesbench.replication.claims import HOLDS, Ruling, table_title
from bayesbench.replication.verdict import Verdict
from bayesbench.report.contents import build_output, file_name
from bayesbench.report.item_list import items_of
from bayesbench.report.output import Entry, FormattedTable
from bayesbench.report.wording import count, fixed

_MOST_GAPS = 15


class Link(NamedTuple):
    text: str
    page: str  # for a browser
    file: str  # for a code-hosting site


@dataclass
class Section:
    title: str
    text: str = ""
    table: FormattedTable | None = None
    points: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)


def conclusions(verdict: Verdict) -> Section | None:
    text = (
        "A claim holds, is weaker (the same direction, but no longer significant, or true only in "
        "part), or is reversed. Records are wins, draws and losses, with "
        f"{verdict.paper.spec.tails}-tailed sign tests for whichever learner is ahead. "
        "Times are those of our implementations."
    )
    if stated := verdict.paper.spec.as_stated:
        text += f" 'As stated' follows the paper's words, in the study {stated.study}."
    table = _claims_table(verdict.claims, "conclusion")
    return Section("Conclusions", text, table) if table else None


def details(verdict: Verdict, folder: Path) -> Iterator[Section]:
    yield from _firmness(verdict)
    if verdict.paper.spec.notes:
        yield Section("What the paper did", points=verdict.paper.spec.notes)
    records = verdict.claims[verdict.claims["kind"] == "record"]
    misprints = [row for row in records.itertuples() if row.ruling.misprint]
    if points := [f"{row.where}, {row.claim}. {row.note}" for row in misprints]:
        yield Section("Misprints", "Each is judged as corrected.", points=points)
    yield from _cells(verdict)
    yield from _times(verdict)
    if table := _claims_table(verdict.claims, "record"):
        yield Section("Printed records", table=table)
    yield _outputs(verdict, folder)


def _table(header: list[str], rows: list[list[Any]], n_labels: int) -> FormattedTable:
    entries = [[cell if isinstance(cell, Entry) else Entry(str(cell)) for cell in r] for r in rows]
    return FormattedTable(header, entries, pd.DataFrame(), n_labels)


def _claims_table(claims: pd.DataFrame, kind: str) -> FormattedTable | None:
    claims = claims[claims["kind"] == kind]
    if claims.empty:
        return None
    has_stated = bool(claims["verdict_as_stated"].any())
    rows = []
    for row in claims.itertuples():
        ruling = Entry(_qualified(row.ruling), row.verdict != HOLDS)
        record = row.ruling_as_stated.our_record
        stated = _qualified(row.ruling_as_stated) + (f" ({record})" if record else "")
        rows.append([row.claim, row.where, ruling, row.published, row.ours, *[stated] * has_stated])
    header = ["Claim", "Where", "Verdict", "Printed", "Ours", *["As stated"] * has_stated]
    return _table(header, rows, len(header))


def _qualified(ruling: Ruling) -> str:
    return ruling.verdict + ", not significantly" * ruling.may_be_chance


def _firmness(verdict: Verdict) -> Iterator[Section]:
    for results in verdict.studies.values() if verdict.is_complete else []:
        for item in items_of(results):
            if item.shown_in_verdict and (shown := build_output(results, item)):
                yield Section(shown.question, shown.finding, shown.table)


def _cells(verdict: Verdict) -> Iterator[Section]:
    cells = verdict.cells.assign(gap=(verdict.cells["ours"] - verdict.cells["published"]).abs())
    if cells.empty:
        return
    compared = cells[cells["verdict"] != NOT_COMPARABLE]
    gaps = compared.pivot_table("gap", "learner", "metric", "median", sort=False)
    rows = [
        [
            learner,
            *(int((own["verdict"] == each).sum()) for each in (REPRODUCED, DIFFERS)),
            *(fixed(gap, 2 if gap >= 1 else 4) for gap in gaps.loc[learner]),
        ]
        for learner, own in compared.groupby("learner", sort=False)
    ]
    header = ["Learner", "Reproduced", "Differ", *map(_title, gaps.columns)]
    text = (
        "A cell is reproduced when its gap is within 3 × √2 standard errors of the paper's "
        "protocol over seeds, or within 0.005 for a rate and 10% for a size. Under each metric "
        "stands the median gap. cells.csv has every cell."
    )
    points = [
        f"{count(len(own), 'cell')} not compared. {reason}"
        for reason, own in cells[cells["verdict"] == NOT_COMPARABLE].groupby("reason")
    ]
    if (both := verdict.cells_as_stated) is not None:
        as_run, as_stated = (
            ((both[key] - both["published"]).abs() <= both["tolerance"] + SLACK).sum()
            for key in ("ours", "stated")
        )
        points.append(
            f"Of {count(len(both), 'cell')} that both have, the study as it was run reproduces "
            f"{as_run:,}, and the study as it is stated {as_stated:,}."
        )
    yield Section("Cells", text, _table(header, rows, 1) if rows else None, points)

    differing = cells[cells["verdict"] == DIFFERS]
    if len(differing):
        worst = differing.loc[
            (differing["gap"] / differing["tolerance"]).nlargest(_MOST_GAPS).index
        ]
        rows = [
            [table_title(r.table), r.dataset, r.learner, _title(r.metric)]
            + [fixed(v, 2 if r.published > 1 else 4) for v in (r.published, r.ours, r.tolerance)]
            for r in worst.itertuples()
        ]
        header = ["Where", "Dataset", "Learner", "Metric", "Printed", "Ours", "Tolerance"]
        most = differing["dataset"].value_counts().head(5)
        text = f"The {len(worst)} that pass their tolerance furthest. The datasets with the most: "
        text += ", ".join(f"{name} ({n})" for name, n in most.items()) + "."
        yield Section("Cells that differ", text, _table(header, rows, 4))


def _times(verdict: Verdict) -> Iterator[Section]:
    rows = [
        [table_title(table), _title(metric), ", ".join(printed), ", ".join(ours), f"{n} of {pairs}"]
        for table, metric, printed, ours, n, pairs in verdict.time_orders()
    ]
    if rows:
        header = ["Where", "Metric", "Printed order", "Our order", "Pairs in the same order"]
        text = "Only the order of the learners' mean times can be compared. The fastest is first."
        yield Section("Times", text, _table(header, rows, 4))


def _outputs(verdict: Verdict, folder: Path) -> Section:
    numbered, reports = [], []
    for study, results in verdict.studies.items():
        home = Path(os.path.relpath(results.folder, folder)).as_posix()
        reports.append(Link(f"The study {study}", f"{home}/report.html", home))
        for item in items_of(results):
            name = file_name(item, "")
            files = [f"tables/{name}.md", f"figures/{name}.png"]
            made = [file for file in files if file in results.facts.report_files]
            if item.number and made:
                kind, _, number = item.number.rpartition(" ")
                link = Link(item.number, f"{home}/report.html#{name}", f"{home}/{made[0]}")
                numbered.append((kind != "Table", not number.isdigit(), len(number), number, link))
    left_out = [f"{what}: left out. {why}" for what, why in verdict.paper.spec.left_out.items()]
    links = [each[-1] for each in sorted(numbered)] + reports
    return Section("Tables and figures, under the paper's numbers", points=left_out, links=links)


def _title(metric: str) -> str:
    return METRICS[metric].title.removesuffix(" (s)") if metric in METRICS else metric
