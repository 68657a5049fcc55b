"""Sets the printed scores beside sound ones: what a leak gave, and whether a baseline was weak."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations, product

import pandas as pd

from bayesbench.config.draw import DEFAULT_DRAW, DrawRule
from bayesbench.metrics.table import METRICS
from bayesbench.papers.diagnosis.choices import SPLITS, Candidate, own
from bayesbench.papers.diagnosis.columns import Entry
from bayesbench.papers.diagnosis.fit import only
from bayesbench.papers.diagnosis.scope import GLANCE, Scope
from bayesbench.papers.replication.conclusions import Gap, sign_of_record
from bayesbench.stats.records import Record, Scores, record

_LEAST_LEAD = 0.01  # in a mean of scores; programs for one learner differ by nearly that
_FEWEST = 3  # datasets


@dataclass(frozen=True)
class Leak:
    gains: dict[str, Gap]  # for each learner, in the mean over the datasets
    largest: tuple[str, str, float]  # the dataset, the learner and the gain
    changed: list[tuple[str, str, Record, Record]]  # two learners; their record with it and without
    n_pairs: int


@dataclass(frozen=True)
class Means:
    """A column's printed mean and ours, over the same datasets."""

    printed: float
    ours: float
    datasets: int
    lead: Gap  # of the printed scores

    @property
    def sign(self) -> int:
        """1 if the printed scores are clearly better, -1 if clearly worse, and otherwise 0."""
        is_large = abs(self.lead.mean) >= _LEAST_LEAD and self.datasets >= _FEWEST
        return self.lead.sign("two") if is_large else 0


@dataclass(frozen=True)
class Excess:
    """How a column stands to the best sound reading, and to a grid chosen on the test rows."""

    sound: Means
    grid: Mapping[str, list[object]]
    on_test_rows: Means | None


def leak_of(leaky: pd.DataFrame, sound: pd.DataFrame, metric: str) -> Leak:
    """Compare two runs of one protocol, in their scores and in the verdicts of sign tests."""
    lower = METRICS[metric].lower_is_better
    before, after = (run["mean"].xs(metric, level="metric").unstack() for run in (leaky, sound))
    gains = (after - before) if lower else (before - after)
    by_cell = gains.stack().dropna()
    pairs = list(combinations(before.columns, 2))

    rule, changed = DrawRule.parse(DEFAULT_DRAW), []
    for a, b in pairs:
        first, second = (record(Scores(run, lower), a, b, rule) for run in (before, after))
        if sign_of_record(first, "two") != sign_of_record(second, "two"):
            changed.append((a, b, first, second))
    means = {str(n): Gap.of(each.dropna().to_numpy()) for n, each in gains.items() if each.count()}
    return Leak(means, (*by_cell.idxmax(), by_cell.max()), changed, len(pairs))


def means_of(scope: Scope, measured: pd.DataFrame) -> Means | None:
    """Return the means of one column in the table's metric, or None if it has no such cell."""
    leads = scope.fit.leads(measured)
    leads = leads[leads.index.isin([scope.subject.table.metric], level="metric")]
    if leads.empty:
        return None
    printed, ours = (each[leads.index].mean() for each in (scope.fit.printed, measured["mean"]))
    return Means(printed, ours, len(leads), Gap.of(leads.to_numpy()))


def excess_of(
    scope: Scope,
    column: str,
    best: Candidate,
    tried: Mapping[Candidate, pd.DataFrame],
    datasets: list[str],
    entries: Mapping[str, Entry],
) -> Excess | None:
    """Return by how much a column beats the sound readings, or None if it does not beat all."""
    sound = scope.space.changed(best, {"fit_on": "train"})
    # Each reading is moved to the table's splits, since more training rows would favour it.
    splits = {choice: best[choice] for choice in SPLITS if choice in best}
    leads = {
        scope.space.changed(each, splits): means.lead.mean
        for each, cells in tried.items()
        if not each.is_leaky and (means := means_of(scope, only(cells, "learner", [column])))
    }
    readings = [sound, scope.space.sound(best, best), *sorted(leads, key=leads.__getitem__)[:1]]
    runs = scope.run(
        f"{column}. Running its best sound readings.", readings, {column: datasets}, GLANCE, entries
    )
    found = {each: means for each, cells in runs.items() if (means := means_of(scope, cells))}
    strongest = min(found, key=lambda each: found[each].lead.mean, default=None)
    if strongest is None or found[strongest].sign <= 0:
        return None
    grid = scope.space.columns[column].grid(strongest[own(column, "learner")])
    on_test_rows = _best_of_grid(scope, column, strongest, datasets, entries) if grid else None
    return Excess(found[strongest], grid, on_test_rows)


def _best_of_grid(
    scope: Scope, column: str, reading: Candidate, datasets: list[str], entries: Mapping[str, Entry]
) -> Means | None:
    """Return the mean if each dataset takes the point of the grid that scores best on its tests."""
    grid = scope.space.columns[column].grid(reading[own(column, "learner")])
    tuned = scope.space.changed(reading, {own(column, "tune"): True})
    plain = {**tuned, own(column, "tune"): False}
    points = [
        Candidate(plain | {own(column, name): v for name, v in zip(grid, values, strict=True)})
        for values in product(*grid.values())
    ]
    names = [n for n in scope.affordable(points[0], [column], len(points))[column] if n in datasets]
    runs = scope.run(f"{column}. Running a grid.", points, {column: names}, GLANCE, entries)
    means = pd.concat([each["mean"] for each in runs.values()], axis=1)
    is_lower = METRICS[scope.subject.table.metric].lower_is_better
    return means_of(scope, (means.min(axis=1) if is_lower else means.max(axis=1)).to_frame("mean"))
