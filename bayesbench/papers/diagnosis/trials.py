"""Runs candidate protocols through the store, and keeps the mean and spread of each cell."""

import math
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, TypeVar

import pandas as pd

from bayesbench.config.study import config_from
from bayesbench.experiment.runner import Runner, Scored
from bayesbench.planning.plan import Plan
from bayesbench.planning.planner import Planner
from bayesbench.planning.selection import Selection, requests_of
from bayesbench.support.documents import Origin
from bayesbench.workers.executor import Failed

CELL = ["dataset", "learner", "metric"]
Key = TypeVar("Key", bound=Hashable)


class Trials:
    """Scores studies with a runner whose store is open. They share their datasets and workers."""

    def __init__(self, runner: Runner, origin: Origin, rerun: Sequence[str] = ()) -> None:
        self._runner, self._origin, self._rerun = runner, origin, rerun
        self._planner = Planner(Selection(), runner.downloader)
        self.failures: list[Failed] = []

    def plan(self, study: dict[str, Any]) -> Plan:
        config = config_from(study, self._origin)
        return self._planner.plan("", config, requests_of(config, self._runner.downloader))

    def measure(self, what: str, studies: Mapping[Key, dict[str, Any]]) -> dict[Key, pd.DataFrame]:
        """Return each cell's `mean`, `spread` between repeats, `sd` between folds and `repeats`."""
        if not studies:
            return {}
        plans = [self.plan(study) for study in studies.values()]
        self._runner.console.print(what)
        scored = self._runner.score(plans, self._rerun)
        self.failures += [failure for each in scored for failure in each.failures]
        return dict(zip(studies, map(_by_cell, scored), strict=True))


def repeats_for(splits: int, folds: int) -> int:
    """Return enough repeats for about so many splits, and for a spread."""
    return max(2, math.ceil(splits / folds))


def _by_cell(scored: Scored) -> pd.DataFrame:
    cells = scored.summary.set_index(CELL).rename(columns={"value": "mean"})
    repeats = scored.folds.groupby([*CELL, "repeat"])["value"].mean().groupby(CELL)
    return cells.assign(spread=repeats.std(), repeats=repeats.size()).astype(float)
