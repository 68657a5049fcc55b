"""Finds a learner whose printed cells lean one way, even if each alone could be chance."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from bayesbench.stats.prediction import POWER_80, quantile

FEWEST_CELLS = 5
_MOST = 3.0  # deviations that one cell may count for, so that a few odd datasets make no lean


class Column(NamedTuple):
    table: str
    learner: str
    metric: str
    cells: int
    above: int  # printed cells that are higher than ours
    below: int
    median_gap: float  # printed less ours
    leans: str  # "high", "low", or empty
    detectable: float


def judge_columns(cells: pd.DataFrame) -> pd.DataFrame:
    """From comparable cells."""
    groups = cells.groupby(["table", "learner", "metric"], sort=False)
    columns = [
        judge_column(
            names, (own["published"] - own["ours"]).to_numpy(), own["deviation"].to_numpy()
        )
        for names, own in groups
        if len(own) >= FEWEST_CELLS
    ]
    return pd.DataFrame(columns, columns=Column._fields)


def judge_column(names: tuple[str, str, str], gaps: np.ndarray, deviations: np.ndarray) -> Column:
    """A t-test at 1% over the datasets, of each gap in units of its own deviation."""
    scores = np.clip(gaps / deviations, -_MOST, _MOST)
    # Gaps cannot scatter less than chance alone makes them.
    error = max(scores.std(ddof=1), 1.0) / math.sqrt(len(scores))
    reach = quantile(len(scores) - 1) * error
    leans = "high" if scores.mean() > reach else "low" if scores.mean() < -reach else ""
    tried = np.geomspace(deviations.min() / 10, deviations.max() * _MOST, 200)
    found = np.minimum(tried[:, None] / deviations, _MOST).mean(axis=1) > reach + POWER_80 * error
    counts = len(gaps), int((gaps > 1e-12).sum()), int((gaps < -1e-12).sum())
    least = tried[found][0] if found.any() else math.nan
    return Column(*names, *counts, float(np.median(gaps)), leans, least)
