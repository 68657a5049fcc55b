"""The verdict on each printed cell of the table's metric."""

import math

import pandas as pd

from bayesbench.papers.diagnosis.choices import own
from bayesbench.papers.diagnosis.diagnosis import Diagnosis
from bayesbench.papers.diagnosis.fit import GoodnessOfFit
from bayesbench.papers.replication.cells import DIFFERS, REPRODUCED

NOT_CHECKED = "not checked"
FIELDS = ["row", "column", "dataset", "learner", "published", "ours", "verdict"]
_UNRUN = math.nan, math.nan, NOT_CHECKED


def cells_table(diagnosis: Diagnosis) -> pd.DataFrame:
    """Return the `FIELDS` of each cell, on the printed scale, and the `tolerance` of its gap."""
    subject, best = diagnosis.subject, diagnosis.best
    table, versions = subject.table, _versions(diagnosis)
    printed = table.cells[table.cells["metric"] == table.metric].dropna(subset=["value"])
    rows = []
    for row, cells in printed.groupby("dataset", sort=False):
        name = subject.rows[row].usual if row in subject.rows else None
        judged = _judged(diagnosis, row, name)
        for cell in cells.itertuples():
            mean, tolerance, verdict = judged.get((name, cell.learner, table.metric), _UNRUN)
            if name in diagnosis.rows.samples or diagnosis.is_mirrored:
                verdict = NOT_CHECKED
            names = versions.get(name, name or ""), best.get(own(cell.learner, "learner"), "")
            values = (round(each / table.scale, 6) for each in (cell.value, mean))
            rows.append([row, cell.learner, *names, *values, verdict, tolerance / table.scale])
    return pd.DataFrame(rows, columns=[*FIELDS, "tolerance"])


def _judged(
    diagnosis: Diagnosis, row: str, name: str | None
) -> dict[object, tuple[float, float, str]]:
    """Return our mean, the tolerance and the verdict of a row's cells. Rows may share a dataset."""
    if not name or name not in diagnosis.as_best.index.unique("dataset"):
        return {}
    measured = diagnosis.as_best.loc[[name]]
    fit = GoodnessOfFit(diagnosis.subject.cells_as({row: name}))
    allowed = fit.allowed(measured)
    return {
        cell: (measured["mean"][cell], allowed[cell], REPRODUCED if is_close else DIFFERS)
        for cell, is_close in fit.reproduced(measured).items()
    }


def _versions(diagnosis: Diagnosis) -> dict[str | None, str]:
    return {
        each.dataset: each.reading.best
        for each in diagnosis.rows.readings
        if each.is_identified and each.reading and each.reading.choice == "version"
    }
