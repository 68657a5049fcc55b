"""Loads a table's datasets, and runs each column on as many of them as a few minutes allow."""

import math
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import NamedTuple

import pandas as pd

from bayesbench.data.catalog import catalog
from bayesbench.data.dataset import Dataset
from bayesbench.errors import BayesbenchError
from bayesbench.learners.registry import SPECS
from bayesbench.papers.diagnosis.choices import HOLDOUT, Candidate, own
from bayesbench.papers.diagnosis.columns import TUNE_FOLDS, Entry, takes
from bayesbench.papers.diagnosis.fit import GoodnessOfFit, with_moderated_spread
from bayesbench.papers.diagnosis.holdouts import single_holdout
from bayesbench.papers.diagnosis.subject import MatchedTable
from bayesbench.papers.diagnosis.trials import Key, Study, Trials
from bayesbench.planning.selection import Selection

MAX_ROWS = 25_000  # of a dataset that is run at all, unless --max-rows says otherwise
FEWEST_DATASETS = 2  # one to choose on, and one to confirm on
_SEVERAL_HOLDOUTS = 5
_MOST_SEARCHED, _FEWEST_SEARCHED = 24, 6  # datasets
_SMALL = 2_500  # rows; a table with enough such datasets is searched on those alone
# Estimated CPU seconds. They depend on no clock, so a diagnosis is the same on every machine.
_SEARCH_SECONDS, _COLUMN_SECONDS = 60.0, 45.0
_QUICK_JOB, _SLOW_JOB = 0.004, 0.05
_SLOWEST_FIRST, _SLOWEST_OTHER = 0.5, 0.15
_SLOW_SPLITS = 10

Rows = Mapping[str, list[str]]  # the datasets of each column


class Effort(NamedTuple):
    """How many splits of a dataset are run."""

    counting: int  # for a quick learner that counts, whose many discretizers lie close together
    other: int


GLANCE, CLIMB, CONFIRM, FINAL = Effort(10, 10), Effort(20, 10), Effort(40, 10), Effort(40, 20)


class Scope:
    """The datasets that are run, what each job costs, and the cells that candidates give."""

    def __init__(self, subject: MatchedTable, trials: Trials, selection: Selection) -> None:
        self.subject, self.space, self.trials = subject, subject.space, trials
        self.fit, self.selection = GoodnessOfFit(subject.cells, subject.table.metric), selection
        self.limit = selection.max_rows or MAX_ROWS
        self.unavailable: dict[str, str] = {}
        self._known: dict[str, Dataset] = {}
        self.loaded = self.load({name: subject.entry(name) for name in subject.datasets})
        if len(self.loaded) < FEWEST_DATASETS:
            reasons = (f" {name} could not be had: {why}" for name, why in self.unavailable.items())
            raise BayesbenchError(
                f"{subject.table.title}: a diagnosis needs {FEWEST_DATASETS} datasets of up to "
                f"{self.limit:,} rows, and has {len(self.loaded)}. Use --map or --max-rows."
                + "".join(reasons)
            )
        start = self.space.start
        costs = {t: sum(self.cost(start, t, n) for n in self.loaded) for t in self.space.columns}
        # The first columns choose the protocol, of which the majority class tells next to nothing.
        self.columns = sorted(
            costs, key=lambda t: (start[own(t, "learner")] == "Majority", costs[t])
        )
        self.single_holdout = self._single_holdout()
        # The halves are alike in size and in numbers to cut, and blind to the scores.
        dealt = sorted(
            self.loaded, key=lambda name: not len(self.loaded[name].table.schema.numeric)
        )
        self.choosing = set(dealt[::2])

    @property
    def holdouts(self) -> int:
        """How many holdouts the paper is taken to have run, if it does not say."""
        return 1 if self.single_holdout else _SEVERAL_HOLDOUTS

    def of(self, subject: MatchedTable) -> "Scope":
        """Return the scope once the scores have chosen, or refused, the datasets of some rows."""
        scope = Scope(subject, self.trials, self.selection)
        scope.single_holdout = scope.single_holdout or self.single_holdout
        return scope

    def load(self, entries: Mapping[str, Entry]) -> dict[str, Dataset]:
        """Return those of the datasets that can be had and are within the limit, smallest first."""
        wanted = [
            entry | {"name": name}
            for name, entry in entries.items()
            if "sample" in entry or not self.is_too_large(entry)
        ]
        if not wanted:
            return {}
        study = {"datasets": wanted, "learners": ["Majority"], "protocol": {"folds": 2}}
        plan = self.trials.plan(study)
        self.unavailable |= plan.unavailable
        found = sorted(plan.datasets, key=lambda each: len(each.dataset))
        loaded = {p.request.name: p.dataset for p in found if len(p.dataset) <= self.limit}
        self._known |= loaded
        return loaded

    def is_too_large(self, entry: Entry) -> bool:
        """Return whether the catalog says so, which spares the download."""
        return entry.get("dataset") in catalog() and catalog()[entry["dataset"]].rows > self.limit

    def cost(self, candidate: Candidate, column: str, name: str) -> float:
        """Estimate the CPU seconds of one job."""
        dataset, learner = self._known[name], candidate[own(column, "learner")]
        schema, n_test = dataset.table.schema, len(dataset) // 10
        n_train, entry = len(dataset) - n_test, self.space.columns[column].entry(learner)
        seconds = 0.05 + 1e-6 * n_train * len(schema.names)  # a user's is taken to be slow
        if spec := SPECS.get(learner):
            sizes = n_train, n_test, len(schema.names), len(dataset.classes)
            seconds = spec.cost(*sizes, entry.get("params", {}))
            if len(schema.numeric) and spec.target.startswith("bayesbench.learners.trees."):
                seconds *= 4  # the specs' costs are for bins, and a tree must try each threshold
        seconds += 5e-4 + 1e-7 * n_train * len(schema.numeric)  # preparing the fold
        if candidate["resample"] == "smote" and len(schema.numeric) < len(schema.names):
            # The neighbours of nominal rows are found from all pairs, once or in each split.
            seconds += 1e-7 * n_train**2 * (0.1 if candidate.get("fit_on") == "all" else 1)
        grid = (
            self.space.columns[column].grid(learner) if candidate.get(own(column, "tune")) else {}
        )
        return seconds * (1 + bool(grid) * TUNE_FOLDS * math.prod(map(len, grid.values())))

    def quick_columns(
        self, candidate: Candidate, columns: list[str], names: list[str]
    ) -> list[str]:
        """Return the columns that can try other forms of these datasets. The first may be slow."""
        return [
            column
            for column in columns
            if max(self.cost(candidate, column, name) for name in names)
            <= (_SLOWEST_FIRST if column == columns[0] else _SLOWEST_OTHER)
        ]

    def seconds(self, candidate: Candidate, column: str, name: str, effort: Effort) -> float:
        return self.cost(candidate, column, name) * self._splits(candidate, column, name, effort)

    def affordable(
        self, candidate: Candidate, columns: Iterable[str] | None = None, runs: int = 1
    ) -> dict[str, list[str]]:
        """Return the datasets on which each column is judged. `--learners` lifts the budget."""
        budget = math.inf if self.selection.learners else _COLUMN_SECONDS / runs
        effort, rows = FINAL if runs == 1 else GLANCE, {}
        for column in self.columns if columns is None else columns:
            costs = {
                n: self.seconds(candidate, column, n, effort) for n in self.datasets_of(column)
            }
            rows[column] = _within(costs, budget)
        return rows

    def searchable(
        self, readings: list[Candidate], column: str, n_moves: int, left_out: Iterable[str] = ()
    ) -> list[str]:
        """Return the datasets on which a column can try so many moves, as its dearest reading."""
        costs = {
            name: n_moves * max(self.seconds(each, column, name, CLIMB) for each in readings)
            for name in self.datasets_of(column)
            if name not in set(left_out)
        }
        small = {name: cost for name, cost in costs.items() if len(self.loaded[name]) <= _SMALL}
        costs = small if len(small) >= 2 * _FEWEST_SEARCHED else costs
        names = _within(costs, _SEARCH_SECONDS)[:_MOST_SEARCHED]
        if len(names) < _FEWEST_SEARCHED:
            names = _within(costs, 2 * _SEARCH_SECONDS)[:_FEWEST_SEARCHED]
        return names if len(names) >= FEWEST_DATASETS else []

    def studies(
        self,
        candidate: Candidate,
        rows: Rows,
        effort: Effort,
        entries: Mapping[str, Entry] | None = None,
    ) -> list[Study]:
        """Return a study for each column and number of splits. `entries` replace the table's."""
        groups: dict[tuple[str, int], list[Entry]] = {}
        for column, names in rows.items():
            for name in names:
                splits = self._splits(candidate, column, name, effort)
                entry = (entries or {}).get(name) or self.subject.entry(name)
                repeats = math.ceil(splits / candidate.get("folds", 1))
                groups.setdefault((column, repeats), []).append(entry)
        return [
            self.space.study(candidate, datasets, [column], repeats)
            for (column, repeats), datasets in groups.items()
        ]

    def measure(
        self, what: str, studies: Mapping[Key, tuple[Candidate, list[Study]]]
    ) -> dict[Key, pd.DataFrame]:
        """Return the cells of each candidate's studies, ready for the `fit`."""
        found = self.trials.measure(what, {key: group for key, (_, group) in studies.items()})
        return {
            key: with_moderated_spread(found[key]).assign(papers_repeats=self.repeats(candidate))
            for key, (candidate, _) in studies.items()
        }

    def run(
        self,
        what: str,
        candidates: Iterable[Candidate],
        rows: Rows,
        effort: Effort,
        entries: Mapping[str, Entry] | None = None,
    ) -> dict[Candidate, pd.DataFrame]:
        """Return the cells of each candidate, on the same datasets."""
        return self.measure(
            what, {c: (c, self.studies(c, rows, effort, entries)) for c in candidates}
        )

    def repeats(self, candidate: Candidate) -> int:
        """Return the paper's number of repeats, if this candidate is its protocol."""
        if not candidate.get("shuffle", True):
            return 1
        is_holdout = candidate["kind"] == HOLDOUT
        if self.subject.stated and is_holdout != (self.space.start["kind"] == HOLDOUT):
            return self.holdouts if is_holdout else 1  # the stated ones are of another kind
        return self.subject.repeats or (self.holdouts if is_holdout else 1)

    def datasets_of(self, column: str) -> list[str]:
        cells = self.subject.cells.index
        printed = set(cells[cells.isin([column], level="learner")].unique("dataset"))
        return [name for name in self.loaded if name in printed]

    def _single_holdout(self) -> float | None:
        """Return the test share of the one holdout whose whole rows the printed scores count."""
        # Two holdouts of a fifth count as many test rows as one of two fifths.
        if self.space.start["kind"] == HOLDOUT and self.subject.repeats != 1:
            return None
        rows = {name: {len(each), len(each.X.dropna())} for name, each in self.loaded.items()}
        return single_holdout(self.subject.cells, rows)

    def _splits(self, candidate: Candidate, column: str, name: str, effort: Effort) -> int:
        cost = self.cost(candidate, column, name)
        if cost <= _QUICK_JOB and takes(candidate[own(column, "learner")], "discretize"):
            return effort.counting
        return effort.other if cost <= _SLOW_JOB else _SLOW_SPLITS


def _within(costs: Mapping[str, float], budget: float) -> list[str]:
    """Return the cheapest names whose costs add up to no more than the budget."""
    names = sorted(costs, key=costs.__getitem__)
    spent = accumulate(costs[name] for name in names)
    return [name for name, total in zip(names, spent, strict=True) if total <= budget]
