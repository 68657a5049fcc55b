"""The parts of a verdict's page, before they take the form of HTML or Markdown."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from bayesbench.config.paper import RatioClaim, RecordClaim, ZerosClaim
from bayesbench.metrics.table import METRICS
from bayesbench.papers.replication.cells import (
    DIFFERS,
    NOT_COMPARABLE,
    RATE_FLOOR,
    REPRODUCED,
    SIZE_FLOOR,
    compared,
)
from bayesbench.papers.replication.claims import CONCLUSION, RECORD, JudgedClaim, table_title
from bayesbench.papers.replication.conclusions import ADVERSE, UNDECIDED
from bayesbench.papers.replication.pictures import Strip, strip_of
from bayesbench.papers.replication.tables import grounds, shift, yes_or_no
from bayesbench.papers.replication.verdict import Verdict
from bayesbench.report.contents import file_name, item_outputs
from bayesbench.report.item_list import items_of
from bayesbench.report.output import Entry, FormattedTable
from bayesbench.report.wording import count, fixed, in_sentence, listing
from bayesbench.support.files import relative_path

_MOST_GAPS = 15


class Link(NamedTuple):
    text: str
    page: str  # for a browser
    file: str  # for a code-hosting site


class ClaimRow(NamedTuple):
    says: str
    details: str
    grounds: str  # what its verdict depends on, or survived
    verdict: str
    share: str
    strip: Strip | None
    statistic: str
    reproduced: str
    power: str
    verdict_as_stated: str
    reproduced_as_stated: str


@dataclass
class Section:
    title: str
    text: str = ""
    table: FormattedTable | None = None
    points: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    claims: list[ClaimRow] = field(default_factory=list)  # a page shows these in place of the table


def conclusions(verdict: Verdict) -> Section | None:
    return _claims(verdict, CONCLUSION, "Conclusions", "")


def glossary(verdict: Verdict) -> Section | None:
    """Explain the words and figures of the tables of claims."""
    points = [
        "A record such as 25/12/3 counts the datasets on which the first method wins, ties and "
        "loses. The p beside it says how often two equal methods would give so uneven a record. A "
        "lead is significant if p is at most 0.05.",
        "Holds: we find the claimed lead too, and it is significant. Agrees: the paper finds no "
        "significant difference, and neither do we. Undecided: our results neither confirm the "
        "claim nor count against it.",
        "Weaker: we can rule out a lead as large as the paper's. Reversed: we find the opposite. "
        "Either is said only if it survives every check that is listed with it.",
        "A rerun is the paper's experiment on other random splits of the data. A printed figure is "
        "reproduced if it lies in the range of 99% of our reruns.",
    ]
    return Section("How to read the tables", points=points) if verdict.claims else None


def details(verdict: Verdict, folder: Path) -> Iterator[Section]:
    spec = verdict.paper.spec
    if spec.fitted:
        text = "We chose these by looking at the printed numbers, which flatters the fit."
        if spec.as_stated:
            text += (
                f" 'As stated' follows the paper: {listing([*spec.as_stated.studies.values()])}."
            )
        yield Section("Fitted readings", text, points=spec.fitted)
    if spec.notes:
        yield Section("What the paper did", points=spec.notes)
    if points := [f"{name}: {why}" for name, why in spec.unsure.items()]:
        text = "A verdict of weaker or reversed cannot rest on these."
        yield Section("Datasets that we may have in another version", text, points=points)
    yield from _firmness(verdict)
    misprints = [each for each in verdict.claims if each.kind == RECORD and each.ruling.misprint]
    if points := [f"{j.claim.where}, {j.claim.says}. {j.ruling.notes[0]}" for j in misprints]:
        yield Section("Misprints", "Each is judged as corrected.", points=points)
    yield from _cells(verdict)
    yield from _columns(verdict)
    yield from _differing(verdict)
    yield from _times(verdict)
    text = "The verdict is on whether the method that the record favours is the better one."
    if not verdict.is_complete:
        text = "Each record is counted from the paper's cells, on the datasets of this run."
    if records := _claims(verdict, RECORD, "Printed records", text):
        yield records
    yield _outputs(verdict, folder)


def doubts(verdict: Verdict) -> Iterator[str]:
    """Yield a terminal line for each unconfirmed conclusion, and for the columns that lean."""
    for judged in verdict.claims:
        if judged.kind == CONCLUSION and judged.ruling.verdict in (UNDECIDED, *ADVERSE):
            ruling = judged.ruling
            line = f"{ruling.verdict}: {judged.claim.says} Ours: {ruling.ours}. {grounds(ruling)}"
            yield line.strip()
    leaning = verdict.columns[verdict.columns["leans"] != ""]
    for (metric, side), own in leaning.groupby(["metric", "leans"], sort=False):
        learners = listing(list(dict.fromkeys(own["learner"])))
        yield f"leans {side}: the printed {in_sentence(_title(metric))} of {learners}"


def _table(header: list[str], rows: list[list[Any]], n_labels: int) -> FormattedTable:
    entries = [[cell if isinstance(cell, Entry) else Entry(str(cell)) for cell in r] for r in rows]
    return FormattedTable(header, entries, pd.DataFrame(), n_labels)


def _claims(verdict: Verdict, kind: str, title: str, text: str) -> Section | None:
    claims = [judged for judged in verdict.claims if judged.kind == kind]
    if not claims:
        return None
    shown = [_claim_row(judged) for judged in claims]
    has_stated = any(row.verdict_as_stated for row in shown)
    header = ["Claim", "Where", "Verdict", *["As stated"] * has_stated, "The paper", "Ours"]
    header += ["Reproduced", "Reruns with this conclusion"]
    rows, points = [], []
    for judged, row in zip(claims, shown, strict=True):
        ruling, is_adverse = judged.ruling, judged.ruling.verdict in ADVERSE
        stated = row.verdict_as_stated + "; not reproduced" * (row.reproduced_as_stated == "no")
        cells = [row.says, judged.claim.where, Entry(row.verdict, is_adverse)]
        cells += [*[stated] * has_stated, ruling.printed, ruling.ours]
        rows.append([*cells, Entry(row.reproduced, row.reproduced == "no"), row.share])
        if row.grounds or getattr(judged.claim, "margin", None):
            sentences = [f"{row.says.removesuffix('.')}.", *ruling.notes, row.grounds]
            points.append(" ".join(filter(None, sentences)))
    return Section(title, text, _table(header, rows, len(header)), points, claims=shown)


def _claim_row(judged: JudgedClaim) -> ClaimRow:
    ruling, stated = judged.ruling, judged.as_stated
    is_record = isinstance(judged.claim, RecordClaim | RatioClaim | ZerosClaim)
    ours = "Ours: " if is_record else f"Our mean {in_sentence(_title(judged.metric))}: "
    facts = {"": judged.claim.where, "The paper: ": ruling.printed, ours: ruling.ours}
    details = [f"{label}{fact}." for label, fact in facts.items() if fact] + list(ruling.notes)
    statistic = ""
    if expectation := ruling.expectation:
        statistic = f"{expectation.label}: {expectation.text('{} to {}')} in 99% of reruns"
    reasons = [grounds(ruling), grounds(stated) and f"As stated: {grounds(stated)}"]
    return ClaimRow(
        judged.claim.says,
        " ".join(details),
        " ".join(filter(None, reasons[: 1 if grounds(ruling) == grounds(stated) else 2])),
        ruling.verdict,
        "" if math.isnan(ruling.share) else f"{ruling.share:.0%}",
        strip_of(ruling),
        statistic,
        yes_or_no(ruling),
        _power(judged),
        stated.verdict,
        yes_or_no(stated),
    )


def _power(judged: JudgedClaim) -> str:
    """Say how large an error the check of this claim would notice."""
    ruling, metric = judged.ruling, in_sentence(_title(judged.metric))
    least = shift(ruling.detectable)
    if not ruling.expectation:
        return ""
    if ruling.reproduced is None:
        return "The paper has no figure to compare."
    if not least:
        return "This check is weak: even much better scores would give about the same figure."
    return f"We would usually notice if the winner's {metric} had been printed {least} too well."


def _firmness(verdict: Verdict) -> Iterator[Section]:
    for results in verdict.studies.values() if verdict.is_complete else []:
        for item in items_of(results):
            for shown in item_outputs(results, item)[:1] if item.shown_in_verdict else []:
                yield Section(shown.question, shown.finding, shown.table)


def _cells(verdict: Verdict) -> Iterator[Section]:
    cells = verdict.cells.assign(gap=(verdict.cells["ours"] - verdict.cells["published"]).abs())
    if cells.empty:
        return
    counted = compared(cells)
    rows = [
        [learner, _title(metric)]
        + [int((own["verdict"] == each).sum()) for each in (REPRODUCED, DIFFERS)]
        + [shift(own["gap"].median()), shift(own["detectable"].median())]
        for (metric, learner), own in counted.groupby(["metric", "learner"], sort=False)
    ]
    header = [
        "Learner",
        "Metric",
        "Reproduced",
        "Differ",
        "Median gap",
        "Error that we would notice",
    ]
    text = (
        "A cell is one score in the paper's tables. It is reproduced if it lies in the range of "
        f"99% of our reruns, or within {RATE_FLOOR} of our mean ({SIZE_FLOOR:.0%} for the size of "
        "a model). The last column is the error in a typical cell that we would notice four times "
        "in five. cells.csv has every cell."
    )
    points = [
        f"{count(len(own), 'cell')} not compared. {reason}"
        for reason, own in cells[cells["verdict"] == NOT_COMPARABLE].groupby("reason")
    ]
    if copies := (cells["verdict"] != NOT_COMPARABLE).sum() - len(counted):
        points.append(f"{count(copies, 'cell')} not counted, as copies of others.")
    yield Section("Cells", text, _table(header, rows, 2) if rows else None, points)


def _columns(verdict: Verdict) -> Iterator[Section]:
    columns = verdict.columns
    if columns.empty:
        return
    rows = [
        [
            table_title(c.table),
            c.learner,
            _title(c.metric),
            c.leans,
            c.above,
            c.below,
            *map(shift, (c.median_gap, c.detectable)),
        ]
        for c in columns[columns["leans"] != ""].itertuples()
    ]
    header = ["Where", "Learner", "Metric", "Leans", "Above ours", "Below", "Median gap"]
    text = (
        f"In {len(rows)} of {count(len(columns), 'column')} of the paper's tables, the scores are "
        "mostly above ours or mostly below. Chance does that to about one column in a hundred, and "
        "so can a detail of either program. columns.csv has every column."
    )
    yield Section(
        "Columns", text, _table([*header, "Lean that we would notice"], rows, 4) if rows else None
    )


def _differing(verdict: Verdict) -> Iterator[Section]:
    cells = compared(verdict.cells)
    cells = cells[cells["verdict"] == DIFFERS]
    if cells.empty:
        return
    excess = (cells["ours"] - cells["published"]).abs() / cells["tolerance"]
    rows = [
        [table_title(r.table), r.dataset, r.learner, _title(r.metric)]
        + [fixed(v, 2 if r.published > 1 else 4) for v in (r.published, r.ours, r.tolerance)]
        for r in cells.loc[excess.nlargest(_MOST_GAPS).index].itertuples()
    ]
    header = ["Where", "Dataset", "Learner", "Metric", "Printed", "Ours", "Tolerance"]
    text = f"The {len(rows)} that pass their tolerance furthest, then the reasons for all."
    points = [
        f"{count(n, 'cell')}: {reason}" for reason, n in cells["reason"].value_counts().items()
    ]
    yield Section("Cells that differ", text, _table(header, rows, 4), points)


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
        home = relative_path(results.folder, folder)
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
