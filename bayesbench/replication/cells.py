"""Sets each printed cell beside ours, and says whether chance can explain the gap."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from bayesbench.config.report import MetricItem
from bayesbench.metrics.table import DECOMPOSITION, TIMES, is_rate
from bayesbench.replication.paper import Paper
from bayesbench.report.view import View, seed_variants
from bayesbench.storage.results import Results

REPRODUCED, DIFFERS, NOT_COMPARABLE = "reproduced", "differs", "not comparable"
COLUMNS = ["table", "dataset", "learner", "metric", "published", "ours", "tolerance", "verdict"]
SLACK = 1e-12
_RATE_FLOOR, _SIZE_FLOOR = 0.005, 0.1


def tolerance(metric: str, published: float, error: float) -> float:
    """Three standard errors of the difference between two runs, or the floor if that is more."""
    floor = _RATE_FLOOR if is_rate(metric) else _SIZE_FLOOR * abs(published)
    return float(np.fmax(floor, 3 * math.sqrt(2) * error))


def judge_cells(paper: Paper, studies: Mapping[str, Results], is_whole: bool) -> pd.DataFrame:
    """A row for each printed cell; of a partial run, for those that it covers."""
    rows: list[tuple[Any, ...]] = []
    groups = paper.cells.groupby(["study", "table", "metric"], sort=False)
    for (study, table, metric), printed in groups:
        if study in studies:
            judge = _Judge(paper, study, table, View(studies[study], MetricItem(metric=metric)))
            rows += judge.rows(printed, is_whole)
    rows.sort()
    return pd.DataFrame([row[1:] for row in rows], columns=[*COLUMNS, "reason"])


def seed_errors(view: View, printed_repeats: int) -> pd.DataFrame:
    """The standard deviation over seeds of a run with the paper's repeats."""
    if others := seed_variants(view.results).values():
        runs = [view.values(), *(View(other, view.item).values() for other in others)]
        spread = pd.concat(runs).groupby("dataset").std().reindex(list(view.datasets))
    elif view.metric.name in DECOMPOSITION:
        spread = view.values("sd")
    else:
        return view.spread("sd_repeats") / math.sqrt(printed_repeats)
    return spread * math.sqrt(view.repeats / printed_repeats)


class _Judge:
    """Of one metric in one printed table."""

    def __init__(self, paper: Paper, study: str, table: str, view: View) -> None:
        self._paper, self._view, self._metric = paper, view, view.metric.name
        usual = paper.configs[study].study.protocol.repeats
        self._printed_repeats = paper.spec.printed_repeats.get(study, usual)
        self._values = view.values()
        if paper.spec.table(table).per_example:
            self._values = view.per_example(self._values)
        self._errors = self._values * np.nan
        if self._metric not in TIMES:
            self._errors = seed_errors(view, self._printed_repeats)
        # A generator's name stands for the mean of its copies, which vary as samples do.
        families = pd.Series({name: facts.group for name, facts in view.datasets.items()})
        for family, copies in self._values.groupby(families):
            if family not in view.datasets:
                self._values.loc[family] = copies.mean(skipna=False)
                several = len(copies) > 1
                self._errors.loc[family] = (
                    copies.sem() if several else self._errors.loc[copies.index[0]]
                )

    def rows(self, printed: pd.DataFrame, is_whole: bool) -> Iterator[tuple[Any, ...]]:
        for cell in printed.itertuples():
            was_run = cell.dataset in self._values.index and cell.learner in self._values
            if not (was_run or is_whole):
                continue
            names = cell.Index, cell.table, cell.dataset, cell.learner, cell.metric, cell.value
            ours = self._values.at[cell.dataset, cell.learner] if was_run else math.nan
            if reason := self._why_not(cell.dataset, cell.learner, ours):
                yield *names, ours, math.nan, NOT_COMPARABLE, reason
                continue
            error = self._errors.at[cell.dataset, cell.learner]
            allowed = tolerance(self._metric, cell.value, error)
            if abs(ours - cell.value) <= allowed + SLACK:
                yield *names, ours, allowed, REPRODUCED, ""
            elif math.isnan(error):
                yield *names, ours, math.nan, NOT_COMPARABLE, "Too few repeats to tell chance."
            else:
                yield *names, ours, allowed, DIFFERS, ""

    def _why_not(self, dataset: str, learner: str, ours: float) -> str:
        if math.isnan(ours):
            for failure in self._view.results.facts.failures:
                if failure.dataset == dataset and failure.learner in (None, learner):
                    return f"Missing: {failure.reason}"
            return "The study leaves this cell out."
        if self._metric in TIMES:
            return "The times are of another machine and program."
        if dataset in self._view.stand_ins:
            return "Our data are a generated stand-in."
        if self._metric in DECOMPOSITION and self._view.repeats != self._printed_repeats:
            return "Bias and variance depend on the number of repeats, which is not the paper's."
        return self._paper.spec.not_comparable.get(dataset, "")
