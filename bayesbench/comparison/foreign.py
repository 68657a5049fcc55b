"""Turns the reading of a table of scores into Results."""

from pathlib import Path

import pandas as pd

from bayesbench.comparison.reading import Reading
from bayesbench.metrics.table import METRICS
from bayesbench.storage.manifest import (
    FORMAT_VERSION,
    DatasetFacts,
    LearnerFacts,
    Manifest,
    MetricFacts,
)
from bayesbench.storage.results import Results


def as_results(reading: Reading) -> tuple[Results, list[str]]:
    """The scores, and notes on those that could not be used."""
    table = reading.scores.drop(columns="deviation")
    has_folds = reading.is_paired and ("repeat" in table or "fold" in table)
    for key in ("repeat", "fold"):
        table[key] = pd.factorize(table[key])[0] if key in table else 0
    metrics = [
        MetricFacts(
            name=name,
            title=METRICS[name].title if name in METRICS else name,
            lower_is_better=metric.lower_is_better,
        )
        for name, metric in reading.metrics.items()
    ]
    results = Results(Path(), _manifest(table, metrics))
    folds = table.dropna(subset="value")
    summary, notes = _summary(folds if reading.is_paired else folds.assign(repeat=0))
    vars(results).update(summary=summary, folds=folds if has_folds else folds[:0])
    return results, notes


def _manifest(table: pd.DataFrame, metrics: list[MetricFacts]) -> Manifest:
    """Scores tell nothing of the data but the share of test rows, by their number of folds."""
    n_folds = table.groupby("dataset", sort=False)["fold"].nunique()
    datasets = [
        DatasetFacts(
            name=name,
            group=name,
            rows=0,
            attributes=0,
            numeric=0,
            classes=0,
            missing=False,
            fingerprint="",
            train_rows=0,
            test_rows=0,
            test_train_ratio=1 / (k - 1) if k > 1 else float("nan"),
        )
        for name, k in n_folds.items()
    ]
    return Manifest(
        format_version=FORMAT_VERSION,
        config={"protocol": {"repeats": table["repeat"].nunique()}},
        preprocess={},
        datasets=datasets,
        learners=[LearnerFacts(name=n, group=n, learner=n) for n in table["learner"].unique()],
        metrics=metrics,
        failures=[],
    )


def _summary(folds: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """A learner that lacks some of a dataset's folds has no score there."""
    folds = folds.assign(split=folds.groupby(["repeat", "fold"]).ngroup())
    expected = folds.groupby(["dataset", "metric"])["split"].nunique().rename("all")
    scores = folds.groupby(["dataset", "learner", "metric"], sort=False)
    summary = scores["value"].agg(value="mean", sd="std", n="size").reset_index()
    needed = summary.join(expected, on=["dataset", "metric"])["all"]
    is_whole = needed == scores["split"].nunique().to_numpy()
    note = f"Left out, for lack of some folds: {(~is_whole).sum()} of {len(summary)} scores."
    return summary[is_whole], [] if is_whole.all() else [note]
