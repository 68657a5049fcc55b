"""Plants true and flattered papers, and counts how often the verdicts flag each.

A planted paper is one run of a protocol, printed to four decimals. It is judged against other
repeats of the same study, as many as `replicate` would run.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

import bayesbench
from bayesbench.config.draw import DrawRule
from bayesbench.papers.replication.cells import DIFFERS, Cell, judge_cell, judge_column
from bayesbench.papers.replication.evidence import Evidence, repeats_wanted
from bayesbench.papers.replication.reproducibility import expect_record
from bayesbench.papers.replication.simulation import DatasetRuns, Runs
from bayesbench.stats.records import Scores, record
from bayesbench.support.paths import cache_dir
from bayesbench.support.seeds import frozen_stream

DATASETS = [
    "anneal",
    "audiology",
    "autos",
    "balance-scale",
    "breast-cancer",
    "breast-w",
    "car",
    "cmc",
    "colic",
    "credit-a",
    "credit-g",
    "dermatology",
    "diabetes",
    "ecoli",
    "glass",
    "haberman",
    "heart-c",
    "heart-statlog",
    "hepatitis",
    "ionosphere",
    "iris",
    "labor",
    "lymph",
    "primary-tumor",
    "sonar",
    "soybean",
    "tic-tac-toe",
    "vehicle",
    "vote",
    "zoo",
]
LEARNERS = ["NB", "AODE", "TAN", "KDB"]
POOLS = {10: 40, 2: 150}  # folds: the repeats from which papers and their judges are drawn
PAPERS = 60  # of each design
GAIN = 0.01
METRIC = "zero_one_loss"


@dataclass(frozen=True)
class Design:
    repeats: int
    folds: int
    draw: str


DESIGNS = [
    Design(1, 10, "relative:0.05"),
    Design(2, 10, "decimals:3"),
    Design(2, 10, "t_test:0.05:one_tailed"),
    Design(10, 10, "corrected_t_test:0.05"),
    Design(50, 2, "decimals:4"),
]


def pool(folds: int) -> Runs:
    study = {
        "name": f"calibration-{folds}",
        "seed": 100,  # not that of any paper's study
        "datasets": [{"dataset": name, "drop_absent_classes": False} for name in DATASETS],
        "learners": LEARNERS,
        "preprocess": {"discretize": {"method": "equal_width", "bins": 5, "fit_on": "all"}},
        "protocol": {"repeats": POOLS[folds], "folds": folds},
        "metrics": [METRIC],
        "report": [],
    }
    results = bayesbench.run(study, out=cache_dir() / "calibration" / f"{folds}-fold")
    return Evidence(results, 1).runs(METRIC)


def divide(everything: Runs, theirs: int, stream: np.random.RandomState) -> tuple[Runs, Runs]:
    """A paper's repeats and ours, which have none in common."""
    sides: tuple[dict[str, DatasetRuns], ...] = {}, {}
    for name, runs in everything.datasets.items():
        assert runs.repeats is not None and runs.folds is not None
        order = stream.permutation(runs.ours)
        parts = order[:theirs], order[theirs : theirs + repeats_wanted(theirs)]
        for side, part in zip(sides, parts, strict=True):
            own = DatasetRuns.of_repeats(name, runs.repeats[part], theirs, runs.step)
            side[name] = replace(own, folds=runs.folds[part])
    return replace(everything, datasets=sides[0]), replace(everything, datasets=sides[1])


def printed(paper: Runs, flattered: str | None, gain: float = GAIN) -> Scores:
    """Return its table and folds, with one learner's errors cut by `gain`, but not below zero."""
    frames = {
        name: pd.DataFrame(np.reshape(runs.folds, (-1, len(LEARNERS))), columns=LEARNERS)  # type: ignore[arg-type]
        for name, runs in paper.datasets.items()
    }
    values, folds = paper.values.copy(), pd.concat(frames)
    if flattered:
        cut = values[flattered].clip(upper=gain)
        values[flattered] -= cut
        folds[flattered] = folds[flattered].sub(cut, level=0)
    return Scores(values.round(4), True, folds, paper.test_train_ratios)


def flags(
    paper: Runs, ours: Runs, rule: DrawRule, flattered: str
) -> Iterator[tuple[str, bool, bool]]:
    """What was judged, whether it was flattered, and whether it was flagged."""
    tables = {False: printed(paper, None), True: printed(paper, flattered)}
    for pair in combinations(LEARNERS, 2):
        interval = expect_record(ours, pair, rule).interval
        for is_flattered in (False, True) if flattered in pair else (False,):
            found = record(tables[is_flattered], *pair, rule)
            yield "records", is_flattered, not interval.holds(found.win - found.loss)
    for learner, is_flattered in (*((name, False) for name in LEARNERS), (flattered, True)):
        cells = []
        for name, runs in ours.datasets.items():
            interval = runs.interval(ours.position(learner), 0.00005)
            value = tables[is_flattered].values.at[name, learner]
            cells.append(
                judge_cell(Cell("", name, learner, METRIC, value, interval.centre), interval)
            )
            yield "cells", is_flattered, cells[-1].verdict == DIFFERS
        gaps, deviations = np.array([(c.published - c.ours, c.deviation) for c in cells]).T
        yield "columns", is_flattered, bool(judge_column(("", "", ""), gaps, deviations).leans)


def error_rates() -> list[list[str]]:
    pools = {folds: pool(folds) for folds in POOLS}
    parts = [(what, side) for what in ("records", "cells", "columns") for side in (False, True)]
    rows = [["Protocol", "Draw rule"]]
    rows[0] += [f"{'Flattered' if side else 'True'} {what}" for what, side in parts]
    overall: Counter[tuple[str, bool, bool]] = Counter()

    def shares(counts: Counter[tuple[str, bool, bool]]) -> list[str]:
        return [f"{counts[*p, True] / (counts[*p, True] + counts[*p, False]):.1%}" for p in parts]

    for design in DESIGNS:
        counts: Counter[tuple[str, bool, bool]] = Counter()
        for number in range(PAPERS):
            stream = frozen_stream("paper", design.draw, number)
            paper, ours = divide(pools[design.folds], design.repeats, stream)
            flattered = LEARNERS[number % len(LEARNERS)]
            counts.update(flags(paper, ours, DrawRule.parse(design.draw), flattered))
        rows.append(
            [f"{design.repeats} × {design.folds}-fold", f"`{design.draw}`", *shares(counts)]
        )
        overall += counts
    return [*rows, ["All", "", *shares(overall)]]
