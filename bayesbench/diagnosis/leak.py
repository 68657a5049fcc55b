"""What it cost to let the test rows into preprocessing."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import pandas as pd

from bayesbench.config.draw import DEFAULT_DRAW, DrawRule
from bayesbench.metrics.table import METRICS
from bayesbench.replication.truth import ALPHA, Gap
from bayesbench.stats.records import Record, Scores, record


@dataclass(frozen=True)
class Leak:
    gains: dict[str, Gap]  # for each learner, in the mean over the datasets
    largest: tuple[str, str, float]  # the dataset, the learner and the gain
    changed: list[tuple[str, str, Record, Record]]  # two learners; their record with it and without
    n_pairs: int


def leak_of(leaky: pd.DataFrame, sound: pd.DataFrame, metric: str) -> Leak:
    """From two runs on the same folds. A conclusion is a significant sign test, or its absence."""
    lower = METRICS[metric].lower_is_better
    before, after = (run["mean"].xs(metric, level="metric").unstack() for run in (leaky, sound))
    gains = (after - before) if lower else (before - after)
    by_cell = gains.stack().dropna()
    pairs = list(combinations(before.columns, 2))

    def changed() -> Iterator[tuple[str, str, Record, Record]]:
        rule = DrawRule.parse(DEFAULT_DRAW)
        for a, b in pairs:
            first, second = (record(Scores(run, lower), a, b, rule) for run in (before, after))
            if _conclusion(first) != _conclusion(second):
                yield a, b, first, second

    means = {
        str(name): Gap.of(own.dropna().to_numpy()) for name, own in gains.items() if own.count()
    }
    return Leak(means, (*by_cell.idxmax(), by_cell.max()), list(changed()), len(pairs))


def _conclusion(found: Record) -> int:
    return found.lead if found.p_value() <= ALPHA else 0
