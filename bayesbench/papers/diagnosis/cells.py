"""The verdict on each printed cell of the table's metric."""

import math

import pandas as pd

from bayesbench.papers.diagnosis.choices import own
from bayesbench.papers.diagnosis.diagnosis import Diagnosis
from bayesbench.papers.diagnosis.fit import GoodnessOfFit
from bayesbench.papers.replication.cells import DIFFERS, REPRODUCED

NOT_CHECKED = "not checked"
FIELDS = ["row", "column", "dataset", "learner", "published", "ours", "verdict"]


def cells_table(diagnosis: Diagnosis) -> pd.DataFrame:
    """Return the `FIELDS` of each cell, on the printed scale, and the `tolerance` of its gap."""
    subject, best = diagnosis.subject, diagnosis.best
    table, versions = subject.table, _versions(diagnosis)
    printed = table.cells[table.cells["metric"] == table.metric].dropna(subset=["value"])
    rows = []
    for row, cells in printed.groupby("dataset", sort=False):
        name = subject.rows[row].usual if row in subject.rows else None
        allowed, ours = _judged(diagnosis, row, name)
        for cell in cells.itertuples():
            key = name, cell.learner, table.metric
            mean, tolerance = ours.get(key, math.nan), allowed.get(key, math.nan)
            verdict = REPRODUCED if abs(cell.value - mean) <= tolerance + 1e-12 else DIFFERS
            if math.isnan(tolerance) or name in diagnosis.rows.samples or diagnosis.is_mirrored:
                verdict = NOT_CHECKED
            names = versions.get(name, name or ""), best.get(own(cell.learner, "learner"), "")
            values = (round(each / table.scale, 6) for each in (cell.value, mean))
            rows.append([row, cell.learner, *names, *values, verdict, tolerance / table.scale])
    return pd.DataFrame(rows, columns=[*FIELDS, "tolerance"])


def _judged(diagnosis: Diagnosis, row: str, name: str | None) -> tuple[pd.Series, pd.Series]:
    """Return the tolerances and our means. Two rows may share a dataset, so each is taken alone."""
    measured = diagnosis.as_best
    if not name or name not in measured.index.unique("dataset"):
        return pd.Series(dtype=float), pd.Series(dtype=float)
    fit = GoodnessOfFit(diagnosis.subject.cells_as({row: name}))
    return fit.allowed(measured.loc[[name]]), measured["mean"]


def _versions(diagnosis: Diagnosis) -> dict[str | None, str]:
    return {
        each.dataset: each.reading.best
        for each in diagnosis.rows.readings
        if each.is_identified and each.reading and each.reading.choice == "version"
    }
