"""A verdict's CSV files, and the words for a ruling that they share with its page."""

import math

import pandas as pd

from bayesbench.papers.replication.rulings import Ruling
from bayesbench.papers.replication.verdict import Verdict
from bayesbench.report.style import plain_number

_CLAIMS = ["claim", "where", "kind", "published", "ours", "verdict"]
_CLAIMS += ["ours_as_stated", "verdict_as_stated", "note", "note_as_stated"]
_CLAIMS += ["reproduced", "expected", "share", "detectable"]
_CLAIMS += ["reproduced_as_stated", "expected_as_stated"]
_CLAIMS += ["depends_on", "survived", "depends_on_as_stated", "survived_as_stated"]


def csv_tables(verdict: Verdict) -> dict[str, pd.DataFrame]:
    claims = []
    for judged in verdict.claims:
        ruling, stated = judged.ruling, judged.as_stated
        row = [judged.claim.says, judged.claim.where, judged.kind, ruling.printed, ruling.ours]
        row += [ruling.verdict, stated.ours, stated.verdict]
        row += [" ".join(ruling.notes), " ".join(stated.notes), yes_or_no(ruling), expected(ruling)]
        row += ["" if math.isnan(ruling.share) else f"{ruling.share:.2f}", shift(ruling.detectable)]
        row += [yes_or_no(stated), expected(stated)]
        lists = ruling.depends_on, ruling.survived, stated.depends_on, stated.survived
        claims.append([*row, *map("; ".join, lists)])
    cells = verdict.cells.drop(columns="deviation")
    return {
        "cells.csv": _rounded(cells, ours=9, tolerance=4, detectable=2),
        "columns.csv": _rounded(verdict.columns, median_gap=3, detectable=2),
        "claims.csv": pd.DataFrame(claims, columns=_CLAIMS),
    }


def yes_or_no(ruling: Ruling) -> str:
    return {True: "yes", False: "no", None: ""}[ruling.reproduced]


def expected(ruling: Ruling) -> str:
    return ruling.expectation.text() if ruling.expectation else ""


def grounds(ruling: Ruling) -> str:
    """Say what an undecided verdict depends on, or what an adverse one survived."""
    if ruling.depends_on:
        return f"The verdict depends on {'; and on '.join(ruling.depends_on)}."
    return f"The verdict survives {'; '.join(ruling.survived)}." if ruling.survived else ""


def shift(value: float) -> str:
    return "" if math.isnan(value) else plain_number(value, digits=2).replace(",", "")


def _rounded(table: pd.DataFrame, **digits: int) -> pd.DataFrame:
    return table.assign(
        **{name: [float(f"{value:.{n}g}") for value in table[name]] for name, n in digits.items()}
    )
