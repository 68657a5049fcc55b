"""Runs studies through the store, and keeps the mean and the spread of each cell."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from bayesbench.config.study import config_from
from bayesbench.errors import BayesbenchError
from bayesbench.experiment.runner import Runner, Scored
from bayesbench.metrics.table import TIMES
from bayesbench.papers.diagnosis.subject import CELL
from bayesbench.planning.plan import Plan
from bayesbench.planning.planner import Planner
from bayesbench.planning.selection import Selection, requests_of
from bayesbench.support.documents import Origin
from bayesbench.workers.executor import Failed

Key = TypeVar("Key", bound=Hashable)
Study = dict[str, Any]
Cell = tuple[str, str, str]
Cells = dict[Cell, list[float]]  # the `_FIELDS` of each
_FIELDS = ["mean", "sd", "spread", "repeats", "rows"]


class Trials:
    """Scores studies with a runner whose store is open. They share their datasets and workers."""

    def __init__(self, runner: Runner, origin: Origin, rerun: Sequence[str] = ()) -> None:
        self.runner, self._origin, self._rerun = runner, origin, rerun
        self._planner = Planner(Selection(), runner.downloader)
        self._cells: dict[str, Cells] = {}
        self.refusals: dict[str, str] = {}  # why a learner's last study could not be planned
        self._failures: dict[str, list[Failed]] = {}

    def plan(self, study: Study) -> Plan:
        config = config_from(study, self._origin)
        return self._planner.plan("", config, requests_of(config, self.runner.downloader))

    def measure(self, what: str, studies: Mapping[Key, list[Study]]) -> dict[Key, pd.DataFrame]:
        """Return the cells of each group of studies.

        A cell has its `mean`, its `sd` between splits, its `spread` between repeats, the number of
        `repeats`, and the `rows` of its dataset.
        """
        new = {
            repr(s): s for group in studies.values() for s in group if repr(s) not in self._cells
        }
        if new:
            self.runner.console.print(what)
            self._cells |= zip(new, self.score([*new.values()]), strict=True)
        return {
            key: _frame([cell for study in group for cell in self._cells[repr(study)].items()])
            for key, group in studies.items()
        }

    def seconds(self, studies: list[Study]) -> float:
        """Return the CPU time that one job of each result of these measured studies took."""
        cells = (cell for study in studies for cell in self._cells[repr(study)].items())
        return sum(values[0] for (_, _, metric), values in cells if metric in TIMES)

    def score(self, studies: list[Study]) -> list[Cells]:
        """Run the jobs that the store lacks, and return the cells of each study."""
        plans = [self.possible(study) for study in studies]
        flat = [plan for group in plans for plan in group]
        scored = iter(self.runner.score(flat, self._rerun) if flat else ())
        cells = []
        for study, group in zip(studies, plans, strict=True):
            found = [(plan, next(scored)) for plan in group]
            self._failures[repr(study)] = [f for _, each in found for f in each.failures]
            cells.append(dict(cell for each in found for cell in _by_cell(*each)))
        return cells

    def failures(self, studies: list[Study]) -> list[Failed]:
        return [failure for study in studies for failure in self._failures.get(repr(study), ())]

    def possible(self, study: Study) -> list[Plan]:
        """Plan the study without the datasets that refuse it, as when no row is complete."""
        try:
            return [self.plan(study)]
        except BayesbenchError as error:
            self.refusals[study["learners"][0]["name"]] = str(error)
            if len(datasets := study["datasets"]) == 1:
                return []
        halves = datasets[: len(datasets) // 2], datasets[len(datasets) // 2 :]
        return [plan for half in halves for plan in self.possible(study | {"datasets": half})]


def _frame(cells: list[tuple[Cell, list[float]]]) -> pd.DataFrame:
    scores = dict(sorted(cell for cell in cells if cell[0][2] not in TIMES))
    index = pd.MultiIndex.from_tuples(scores, names=CELL)
    return pd.DataFrame([*scores.values()], index, _FIELDS, dtype=float)


def _by_cell(plan: Plan, scored: Scored) -> Iterator[tuple[Cell, list[float]]]:
    # A search makes hundreds of these small tables, on which pandas' groups are slow.
    values: dict[Cell, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for dataset, learner, metric, repeat, value in scored.folds[
        [*CELL, "repeat", "value"]
    ].to_numpy():
        values[dataset, learner, metric][repeat].append(value)
    rows = {each.dataset.name: len(each.dataset) for each in plan.datasets}
    for dataset, learner, metric, mean, sd in scored.summary[[*CELL, "value", "sd"]].to_numpy():
        means = [fmean(each) for each in values[dataset, learner, metric].values()]
        spread = float(np.std(means, ddof=1)) if len(means) > 1 else np.nan
        yield (dataset, learner, metric), [mean, sd, spread, len(means), rows[dataset]]
