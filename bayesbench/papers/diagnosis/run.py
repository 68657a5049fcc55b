"""Takes a printed table to the folder of its diagnosis."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from bayesbench.experiment.runner import Runner
from bayesbench.papers.diagnosis.diagnosis import diagnose
from bayesbench.papers.diagnosis.files import write_diagnosis
from bayesbench.papers.diagnosis.finding import finding, findings_table, not_tried
from bayesbench.papers.diagnosis.scope import scope_of
from bayesbench.papers.diagnosis.subject import MatchedTable
from bayesbench.papers.diagnosis.table import check_arithmetic
from bayesbench.papers.diagnosis.trials import Trials
from bayesbench.planning.selection import Selection
from bayesbench.support.files import safe_name


@dataclass(frozen=True, eq=False)
class Diagnosed:
    """What a diagnosis found, and the folder with its page and its best study."""

    folder: Path
    fits: bool  # whether any protocol does
    findings: pd.DataFrame  # a row for each choice
    paragraphs: list[str]
    failures: list[str]  # the reason of each job that failed


def run_diagnosis(
    subject: MatchedTable, table: str, out: Path | None, selection: Selection, runner: Runner
) -> Diagnosed:
    out = out or Path("results", f"diagnosis-{safe_name(Path(table).resolve().stem)}")
    arithmetic = check_arithmetic(subject.table)
    with runner.storing_in(out):
        trials = Trials(runner, subject.origin, selection.rerun)
        found = diagnose(subject, scope_of(subject, trials, selection.max_rows), trials)
    write_diagnosis(found, out, runner.console.print)
    text = *finding(found), " ".join([*arithmetic, *found.scope.notes]), " ".join(not_tried(found))
    reasons = [failure.reason for failure in dict.fromkeys(trials.failures)]
    return Diagnosed(out, found.fits, findings_table(found), [*filter(None, text)], reasons)


def match_notes(subject: MatchedTable) -> list[str]:
    """Return how the table was read, and which of its names were matched to ours."""
    lines = list(subject.notes)
    for what, matches in subject.matches.items():
        found = [t if t == ours else f"{t} = {ours}" for t, ours in matches.items() if ours]
        lines.append(f"Matched {len(found)} {what}: {', '.join(found)}.")
        if skipped := [theirs for theirs, ours in matches.items() if not ours]:
            lines.append(f"Skipped {what}: {', '.join(skipped)}. `--map THEIRS=OURS` settles one.")
    return lines
