"""Takes a printed table to the folder of its diagnosis."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from bayesbench.experiment.runner import Runner
from bayesbench.papers.diagnosis.cells import FIELDS, cells_table
from bayesbench.papers.diagnosis.diagnosis import diagnose
from bayesbench.papers.diagnosis.files import write_diagnosis
from bayesbench.papers.diagnosis.finding import (
    column_lines,
    finding,
    findings_table,
    not_tried,
    size_notes,
)
from bayesbench.papers.diagnosis.subject import MatchedTable
from bayesbench.papers.diagnosis.table import check_arithmetic
from bayesbench.papers.diagnosis.trials import Trials
from bayesbench.planning.selection import Selection
from bayesbench.support.files import safe_name


@dataclass(frozen=True, eq=False)
class Diagnosed:
    """What a diagnosis found, and the folder with its page and its best study."""

    folder: Path
    fits: bool  # whether any column does
    columns: dict[str, str]  # the verdict on each: "fits", "nothing fits" or "not checked"
    cells: pd.DataFrame
    findings: pd.DataFrame  # a row for each choice
    paragraphs: list[str]
    failures: list[str]  # the reason of each job that failed


def run_diagnosis(
    subject: MatchedTable, table: str, out: Path | None, selection: Selection, runner: Runner
) -> Diagnosed:
    out = out or Path("results", f"diagnosis-{safe_name(Path(table).resolve().stem)}")
    with runner.storing_in(out):
        found = diagnose(subject, Trials(runner, subject.origin, selection.rerun), selection)
    cells, lines = cells_table(found), column_lines(found)
    write_diagnosis(found, cells, out, runner.console.print)
    by_line: dict[str, list[str]] = {}
    for title, (_, line) in lines.items():
        by_line.setdefault(line, []).append(title)
    text = [f"{', '.join(titles)}: {line}" for line, titles in by_line.items()]
    text = finding(found) if found.is_mirrored else [*text, *finding(found)]
    text += [" ".join([*check_arithmetic(subject.table), *size_notes(found)])]
    text += [" ".join(not_tried(found))]
    return Diagnosed(
        out,
        bool(found.fitting),
        {title: verdict for title, (verdict, _) in lines.items()},
        cells[FIELDS],
        findings_table(found),
        [*filter(None, text)],
        found.failures,
    )


def match_notes(subject: MatchedTable) -> list[str]:
    """Return how the table was read, and which of its names were matched to ours."""
    lines = list(subject.notes)
    rows = {
        row: each.usual or ""
        for row, each in subject.rows.items()
        if not each.candidates or each.usual
    }
    columns = {title: " or ".join(each.learners) for title, each in subject.space.columns.items()}
    for what, matches in (
        ("datasets", rows),
        ("learners", columns | dict.fromkeys(subject.unchecked, "")),
    ):
        found = [t if t == ours else f"{t} = {ours}" for t, ours in matches.items() if ours]
        lines.append(f"Matched {len(found)} {what}: {', '.join(found)}.")
        if skipped := [theirs for theirs, ours in matches.items() if not ours]:
            lines.append(f"Skipped {what}: {', '.join(skipped)}. `--map THEIRS=OURS` settles one.")
    return lines
