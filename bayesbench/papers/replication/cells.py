"""Sets each printed cell and column beside ours, and says whether chance can explain the gap."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from bayesbench.data.catalog import catalog, is_altered, unmarked
from bayesbench.metrics.table import DECOMPOSITION, METRICS, TIMES, is_rate
from bayesbench.papers.replication.evidence import Evidence
from bayesbench.papers.replication.paper import Paper
from bayesbench.papers.replication.simulation import DatasetRuns
from bayesbench.stats.prediction import POWER_80, Interval, quantile
from bayesbench.storage.manifest import DatasetFacts

REPRODUCED, DIFFERS, NOT_COMPARABLE = "reproduced", "differs", "not comparable"
UNEXPLAINED = "unexplained"
# Two sound programs for one learner differ in ties and details, so a smaller gap is no finding.
RATE_FLOOR, SIZE_FLOOR = 0.005, 0.1
FEWEST_CELLS = 5
_MOST = 3.0  # deviations that one cell may count for, so that a few odd datasets make no lean


class Cell(NamedTuple):
    table: str
    dataset: str
    learner: str
    metric: str
    published: float
    ours: float = math.nan
    tolerance: float = math.nan
    verdict: str = NOT_COMPARABLE
    reason: str = ""
    detectable: float = math.nan
    repeats_table: str = ""  # that of an earlier copy of the same result, which alone is counted
    deviation: float = math.nan  # of the gap, by chance and rounding; not written


def tolerance(metric: str, published: float, interval: Interval) -> float:
    """Return the gap that chance explains, or the floor for a size or for a score."""
    is_size = metric in METRICS and not METRICS[metric].is_of_predictions and not is_rate(metric)
    floor = SIZE_FLOOR * abs(published) if is_size else RATE_FLOOR * max(1, abs(published))
    return max(floor, interval.reach)


def judge_cell(cell: Cell, interval: Interval) -> Cell:
    allowed = tolerance(cell.metric, cell.published, interval)
    return cell._replace(
        tolerance=allowed,
        verdict=REPRODUCED if abs(cell.ours - cell.published) <= allowed + 1e-12 else DIFFERS,
        detectable=allowed + POWER_80 * interval.deviation,
        deviation=math.hypot(interval.deviation, interval.widening / math.sqrt(3)),
    )


def judge_cells(
    paper: Paper,
    studies: Mapping[str, Evidence],
    is_whole: bool,
    metrics: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """Return a row for each printed cell of these studies; of a partial run, for those it covers.

    `metrics` names the metric in which these studies read a printed one, where that differs.
    """
    by_line: dict[int, Cell] = {}
    groups = paper.cells.groupby(["study", "table", "metric"], sort=False)
    for (study, table, name), printed in groups:
        metric = (metrics or {}).get(name, name)
        if study in studies and metric in studies[study].results.facts.metric_names:
            judge = _Judge(paper, studies[study], table, metric, printed)
            by_line |= judge.rows(is_whole)
    cells = []
    first_tables: dict[object, str] = {}
    for cell in (by_line[line] for line in sorted(by_line)):
        # Tables may name one learner in two ways, so a copy is known by its values.
        result = cell.dataset, cell.metric, cell.published, round(cell.ours, 9)
        first = first_tables.setdefault(result, cell.table)
        cells.append(cell if first == cell.table else cell._replace(repeats_table=first))
    return pd.DataFrame(cells, columns=Cell._fields)


def compared(cells: pd.DataFrame) -> pd.DataFrame:
    """Return the cells that count: those that are comparable, with each result once."""
    return cells[(cells["verdict"] != NOT_COMPARABLE) & (cells["repeats_table"] == "")]


def printed_unit(values: Iterable[float], least_decimals: int = 0) -> float:
    """Return one unit in the last place that any value uses, as tables drop only final zeros."""
    numbers = np.array(list(values))
    fitting = (
        d for d in range(least_decimals, 9) if np.allclose(numbers.round(d), numbers, 0, 1e-11)
    )
    return 10.0 ** -next(fitting, 9)


def why_data_differ(paper: Paper, dataset: DatasetFacts) -> str:
    if dataset.stand_in:
        return "Our data are a generated stand-in."
    if is_altered(dataset.notes):
        return "Our copy of the data is not the catalog's."
    return paper.spec.not_comparable.get(
        dataset.name, paper.spec.not_comparable.get(dataset.group, "")
    )


def names_in(names: Iterable[str], known: Collection[str]) -> dict[str, str]:
    """Map each name to itself or, if not `known`, to the one known version of the same data."""

    def base(name: str) -> str:
        name = unmarked(name)
        return catalog()[name].base().name if name in catalog() else name

    found = {}
    for name in dict.fromkeys(names):
        versions = [] if name in known else [each for each in known if base(each) == base(name)]
        found[name] = versions[0] if len(versions) == 1 else name
    return found


class _Judge:
    """The judge of one metric's cells in one printed table."""

    def __init__(
        self, paper: Paper, evidence: Evidence, table: str, metric: str, printed: pd.DataFrame
    ) -> None:
        self._paper, self._evidence, self._printed = paper, evidence, printed
        self._runs, self._facts = evidence.runs(metric), evidence.results.facts
        self._rounding = printed_unit(printed["value"], 2 if is_rate(metric) else 0) / 2
        self._per_example = paper.spec.table(table).per_example and metric in TIMES
        self._datasets = {facts.name: facts for facts in self._facts.datasets}

    def rows(self, is_whole: bool) -> Iterator[tuple[int, Cell]]:
        """Yield each cell, judged if we have its score, after its line in the paper's file."""
        names = names_in(self._printed["dataset"], self._datasets)
        for row in self._printed.itertuples():
            cell = Cell(row.table, row.dataset, row.learner, row.metric, row.value)
            dataset, runs = names[row.dataset], self._runs_of(names[row.dataset])
            if runs and row.learner in self._runs.learners:
                cell = self._judged(cell, runs)
            elif not is_whole:
                continue
            if math.isnan(cell.ours):
                cell = cell._replace(reason=self._why_missing(dataset, row.learner))
            yield row.Index, cell

    def _runs_of(self, name: str) -> DatasetRuns | None:
        """Return a dataset's runs. A generator's copies count as the repeats of one dataset."""
        runs = self._runs.datasets
        copies = [
            runs[n] for n, facts in self._datasets.items() if facts.group == name and n in runs
        ]
        if name in runs or len(copies) < 2:
            return runs.get(name, copies[0] if copies else None)
        means = np.array([copy.mean for copy in copies])
        return DatasetRuns.of_repeats(copies[0].name, means, len(copies), 0.0)

    def _judged(self, cell: Cell, runs: DatasetRuns) -> Cell:
        facts, column = self._datasets[runs.name], self._runs.position(cell.learner)
        rows = facts.train_rows if cell.metric == "train_time" else facts.test_rows
        cell = cell._replace(ours=runs.mean[column] / (rows if self._per_example else 1))
        interval = runs.interval(column, self._rounding)
        if reason := self._why_not(cell.metric, facts, interval):
            return cell._replace(reason=reason)
        cell = judge_cell(cell, interval)
        if cell.verdict == DIFFERS:
            reasons = (r for r in self._paper.spec.reasons if r.covers(*cell[1:4]))
            cell = cell._replace(reason=next((reason.says for reason in reasons), UNEXPLAINED))
        return cell

    def _why_not(self, metric: str, dataset: DatasetFacts, interval: Interval) -> str:
        if metric in TIMES:
            return "The times are of another machine and program."
        if reason := why_data_differ(self._paper, dataset):
            return reason
        if metric in DECOMPOSITION and not self._evidence.has_printed_repeats:
            return "Bias and variance depend on the number of repeats, which is not the paper's."
        # A close cell is not counted either, or only the close ones would be.
        return "Too few repeats to tell chance." if math.isnan(interval.deviation) else ""

    def _why_missing(self, dataset: str, learner: str) -> str:
        for failure in self._facts.failures:
            if failure.dataset == dataset and failure.learner in (None, learner):
                return f"Missing: {failure.reason}"
        reason = "" if dataset in self._datasets else self._paper.spec.not_comparable.get(dataset)
        return reason or "The study leaves this cell out."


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
    """Return a row for each printed column that has enough of these comparable cells."""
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
    """Test whether a column leans: a t-test at 1% of the gaps, each in its own deviations."""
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
