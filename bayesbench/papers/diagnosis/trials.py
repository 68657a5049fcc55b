"""Runs candidate protocols through the store, and keeps the mean and spread of each cell."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import pandas as pd
from rich.console import Console

from bayesbench.config.study import config_from
from bayesbench.data.remote.network import Downloader
from bayesbench.experiment.runner import Scored, score
from bayesbench.planning.plan import Plan
from bayesbench.planning.planner import Planner
from bayesbench.planning.selection import Selection, requests_of
from bayesbench.storage.store import Store
from bayesbench.support.documents import Origin
from bayesbench.workers.executor import Executor, Failed

CELL = ["dataset", "learner", "metric"]
Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Bench:
    """Where jobs run."""

    store: Store
    executor: Executor
    workers: int
    console: Console
    rerun: tuple[str, ...] = ()


class Trials:
    def __init__(self, bench: Bench, downloader: Downloader, origin: Origin) -> None:
        self._bench, self._downloader, self._origin = bench, downloader, origin
        self._planner = Planner(Selection(), downloader)
        self.failures: list[Failed] = []

    def plan(self, study: dict[str, Any]) -> Plan:
        config = config_from(study, self._origin)
        return self._planner.plan("", config, requests_of(config, self._downloader))

    def measure(self, what: str, studies: Mapping[Key, dict[str, Any]]) -> dict[Key, pd.DataFrame]:
        """By cell: `mean`, `spread` between repeats, `sd` between folds, and `repeats`."""
        if not studies:
            return {}
        bench, plans = self._bench, [self.plan(study) for study in studies.values()]
        bench.console.print(what)
        scored = score(
            plans, bench.store, bench.executor, bench.workers, bench.console, bench.rerun
        )
        self.failures += [failure for each in scored for failure in each.failures]
        return dict(zip(studies, map(_by_cell, scored), strict=True))


def repeats_for(splits: int, folds: int) -> int:
    """Enough for about so many splits, and for a spread."""
    return max(2, math.ceil(splits / folds))


def _by_cell(scored: Scored) -> pd.DataFrame:
    cells = scored.summary.set_index(CELL).rename(columns={"value": "mean"})
    repeats = scored.folds.groupby([*CELL, "repeat"])["value"].mean().groupby(CELL)
    return cells.assign(spread=repeats.std(), repeats=repeats.size()).astype(float)
