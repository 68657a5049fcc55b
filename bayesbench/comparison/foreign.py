"""Turns the reading of a table of scores into Results."""

from pathlib import Path

import pandas as pd

from bayesbench.comparison.ratios import Ratio, ratio_notes, ratios_taken
from bayesbench.comparison.reading import Reading
from bayesbench.comparison.vocabulary import UNNAMED
from bayesbench.errors import BayesbenchError
from bayesbench.metrics.directions import lower_is_better
from bayesbench.metrics.table import METRICS
from bayesbench.storage.manifest import (
    FORMAT_VERSION,
    DatasetFacts,
    LearnerFacts,
    Manifest,
    MetricFacts,
)
from bayesbench.storage.results import Results


def as_results(
    reading: Reading, folds: int | None = None, test_share: float | None = None
) -> tuple[Results, list[str]]:
    """Return the scores as Results, with notes on the ratios taken and on unusable scores."""
    table = reading.scores.drop(columns="deviation")
    has_folds = reading.is_paired and ("repeat" in table or "fold" in table)
    for key in ("repeat", "fold"):
        table[key] = pd.factorize(table[key])[0] if key in table else 0
    metrics = _metrics(reading)
    ratios = ratios_taken(table if has_folds else table[:0], reading.ratios, folds, test_share)
    results = Results(Path(), _manifest(table, metrics, ratios))
    scored = table.dropna(subset="value")
    summary, notes = _summary(scored if reading.is_paired else scored.assign(repeat=0))
    vars(results).update(summary=summary, folds=scored if has_folds else scored[:0])
    return results, ratio_notes(ratios, table["dataset"].nunique()) + notes


def _metrics(reading: Reading) -> list[MetricFacts]:
    facts = []
    for name, metric in reading.metrics.items():
        if metric.lower_is_better is None:
            raise _no_direction(reading, name)
        title = METRICS[name].title if name in METRICS else name
        facts.append(MetricFacts(name=name, title=title, lower_is_better=metric.lower_is_better))
    return facts


def _no_direction(reading: Reading, metric: str) -> BayesbenchError:
    why = ", since the sign of its scores belies its name" * (lower_is_better(metric) is not None)
    cure = "Pass --higher-is-better or --lower-is-better"
    if len(reading.metrics) > 1:
        cure += ", or compare one metric at a time with --metric"
    elif metric == UNNAMED:
        cure += ", or say what the scores are with --metric"
    return BayesbenchError(
        f"{reading.source}: it is not known whether a higher or a lower '{metric}' is better{why}. "
        f"{cure}.\n{reading.sentence}"
    )


def _manifest(
    table: pd.DataFrame, metrics: list[MetricFacts], ratios: dict[str, Ratio]
) -> Manifest:
    """Make a manifest for outside scores. Of the data it knows at most the test-to-train ratio."""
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
            test_train_ratio=ratios[name].value if name in ratios else float("nan"),
        )
        for name in table["dataset"].unique()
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
    """Return mean scores and notes. A learner that lacks some of a dataset's folds gets none."""
    folds = folds.assign(split=folds.groupby(["repeat", "fold"]).ngroup())
    expected = folds.groupby(["dataset", "metric"])["split"].nunique().rename("all")
    scores = folds.groupby(["dataset", "learner", "metric"], sort=False)
    summary = scores["value"].agg(value="mean", sd="std", n="size").reset_index()
    needed = summary.join(expected, on=["dataset", "metric"])["all"]
    is_whole = needed == scores["split"].nunique().to_numpy()
    note = f"Left out, for lack of some folds: {(~is_whole).sum()} of {len(summary)} scores."
    return summary[is_whole], [] if is_whole.all() else [note]
