"""Decides how each of a study's metrics is scored on each dataset, and what it is stored under."""

import inspect
import math
import warnings
from collections.abc import Callable
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from bayesbench.config.metrics import POOLED_RANKS, MetricEntry
from bayesbench.config.report_check import no_fold_values
from bayesbench.data.dataset import Dataset
from bayesbench.errors import BayesbenchError
from bayesbench.metrics.table import OF_CLASSES
from bayesbench.planning.code import StudyCode, digest
from bayesbench.protocols.resampling import Resampling
from bayesbench.protocols.splits import splitter_for
from bayesbench.usercode.reference import Reference
from bayesbench.workers.classes import class_values
from bayesbench.workers.job import POOLED, Answer, Scoring
from bayesbench.workers.users_metric import users_metric, uses_positive, what_it_takes

_MOST_TRIED = 200  # classes of the made-up predictions, whose size is their square


class PlannedMetric(NamedTuple):
    """A metric on one dataset."""

    scoring: Scoring
    stored_as: str
    is_pooled: bool  # as the config asks, or because a test fold lacks a class


def stored_name(entry: MetricEntry, function: Reference | None, code: StudyCode) -> str:
    """Return its name in the store, but for what a dataset adds to that."""
    name: str = entry.metric
    if function:
        identity = code.identity(function)
        name = (
            f"{function.attribute}@{digest([identity, entry.takes] if entry.takes else identity)}"
        )
    return POOLED * entry.pooled + name


def scoring_of(
    entry: MetricEntry, function: Reference | None, dataset: Dataset, code: StudyCode
) -> Scoring:
    """Return what a job must know to score it. Refuse a function whose wants are not clear."""
    positive = dataset.classes.index(dataset.positive) if dataset.positive is not None else None
    if function is None:
        metric = entry.described
        return Scoring(
            entry.metric,
            takes=metric.needs,
            positive=positive if metric.needs_positive else None,
            ranks_rows=metric.ranks_rows,
            is_distorted_by_absent_class=metric.needs_every_class and not entry.pooling,
        )
    with code.loaded(function) as loaded:
        takes = _takes(entry, loaded)
        positive = positive if uses_positive(loaded, takes) else None
        scoring = Scoring(entry.name, function, takes, positive)
        classes = dataset.classes[:_MOST_TRIED]
        scoring = scoring._replace(takes_positions=_indexes_by_class(loaded, scoring, classes))
        ranks_rows, is_distorted = _kind(loaded, scoring, classes)
    return scoring._replace(
        ranks_rows=ranks_rows, is_distorted_by_absent_class=is_distorted and not entry.pooling
    )


def plan_metric(
    entry: MetricEntry, scoring: Scoring, name: str, dataset: Dataset, resampling: Resampling
) -> PlannedMetric:
    """Pool a metric where a fold that lacks a class would distort it, or else refuse it."""
    if entry.is_pooled_by_protocol and scoring.ranks_rows:
        raise BayesbenchError(POOLED_RANKS.format(name=entry.name))
    is_pooled = entry.pooled
    if (
        not is_pooled
        and scoring.is_distorted_by_absent_class
        and _lacks_a_class(dataset, resampling)
    ):
        if scoring.ranks_rows:
            raise BayesbenchError(
                f"some test folds of {dataset.name} lack a class, which distorts {entry.name}. Use "
                "fewer folds, or the dataset's `merge_classes`. To rank the rows of different "
                "folds together, although different models scored them, set `pooled: true` on the "
                "metric."
            )
        name, is_pooled = POOLED + name, True
    if scoring.positive is not None:
        name += f"@positive {scoring.positive}"
    elif entry.metric in OF_CLASSES:
        name += "@all classes"  # so that no result is reused for a user's metric of that name
    return PlannedMetric(scoring, name, is_pooled)


def untestable(metric: str, dataset: str) -> str:
    """Return why a test over folds is refused for a metric that is pooled on that dataset."""
    return (
        f"on {dataset}, some test folds lack a class, so {no_fold_values(metric)} Use fewer folds "
        "or another rule, or leave the dataset out of this item."
    )


def _takes(entry: MetricEntry, function: Any) -> str:
    if not callable(function):
        raise BayesbenchError(f"{entry.metric.rpartition(':')[2]} is not a function. Name one.")
    try:
        inspect.signature(function).bind_partial("y", "predicted")
    except TypeError as error:
        raise BayesbenchError(f"{entry.name} cannot take its arguments: {error}.") from None
    if takes := entry.takes or what_it_takes(function):
        return takes
    raise BayesbenchError(
        f"the name of the second argument of {entry.name} does not say what it takes. Call it "
        "y_pred or y_proba, or set `takes` on the metric: labels, probabilities (a column for "
        "each class) or positive_probability."
    )


def _lacks_a_class(dataset: Dataset, resampling: Resampling) -> bool:
    """Return whether a test fold lacks a class that another of its repeat has."""
    y = dataset.class_codes
    splitter = splitter_for(resampling.settings, y, resampling.given)
    in_order = sorted(resampling.splits, key=lambda split: (split.repeat, split.size))
    return any(
        len({np.unique(y[splitter.test_rows(split)]).tobytes() for split in splits}) > 1
        for _, splits in groupby(in_order, lambda split: (split.repeat, split.size))
    )


def _indexes_by_class(
    function: Callable[..., Any], scoring: Scoring, classes: tuple[str, ...]
) -> bool:
    """Return whether it uses the classes as indices, as in `proba[rows, y]`."""
    if scoring.takes == "labels" and class_values(classes).dtype.kind == "i":
        return False  # it may index a table of its own by the labels
    y, texts = np.arange(len(classes)), tuple(f"class {label}" for label in classes)
    tried = classes if class_values(classes).dtype.kind == "U" else texts
    try:
        with warnings.catch_warnings(action="ignore"):
            users_metric(function, scoring, y, Answer(y, np.eye(len(y))), tried)
    except (Exception, SystemExit) as error:
        return isinstance(error, IndexError) and "as indices" in str(error)
    return False


def _kind(
    function: Callable[..., Any], scoring: Scoring, classes: tuple[str, ...]
) -> tuple[bool, bool]:
    """Return whether a user's metric ranks rows, and whether a fold without a class distorts it.

    No name tells that, so the function is tried on made-up predictions.
    """
    n_classes, rng = len(classes), np.random.default_rng(0)
    n_rows = max(60, 4 * n_classes)
    y = rng.permutation(n_rows) % n_classes
    proba = rng.dirichlet(np.ones(n_classes), n_rows)
    proba[np.arange(n_rows), y] += rng.random(n_rows) / 2
    proba /= proba.sum(axis=1, keepdims=True)
    everything, first = np.arange(n_rows), np.flatnonzero(y == 0)

    def value(rows: np.ndarray, sureness: Any = 1.0) -> float:
        given = (proba * sureness + (1 - sureness) / n_classes)[rows]
        try:
            with warnings.catch_warnings(action="ignore"):
                answer = Answer(given.argmax(axis=1), given)
                return float(users_metric(function, scoring, y[rows], answer, classes))
        except (Exception, SystemExit):  # a job will report it, if it fails on real rows too
            return math.nan

    if math.isnan(whole := value(everything)):
        return False, scoring.takes == "labels"
    # Less sureness of all rows keeps their order, and of some rows only each one's best class.
    if (
        scoring.takes != "labels"
        and math.isclose(whole, value(everything, 0.5))
        and not math.isclose(whole, value(everything, rng.random((n_rows, 1))))
    ):
        # One that ignores the classes' shares, as AUC does, is right on each fold that has it.
        return True, not math.isclose(whole, value(np.concatenate([everything, first])))
    parts = value(first), value(np.flatnonzero(y != 0))
    mean = (parts[0] * len(first) + parts[1] * (n_rows - len(first))) / n_rows
    return False, not (math.isclose(whole, mean) or math.isclose(whole, sum(parts)))
