"""Tells whether a table keeps its datasets' classes, since many papers merge them into two."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from bayesbench.data.dataset import Dataset
from bayesbench.papers.diagnosis.choices import Candidate
from bayesbench.papers.diagnosis.columns import Entry
from bayesbench.papers.diagnosis.fit import NORMAL_MEDIAN, log_density, only, without
from bayesbench.papers.diagnosis.scope import FEWEST_DATASETS, GLANCE, Scope

_CLEAR = 2.0  # the log-likelihood by which all classes must beat two, or two all
_LEAST_DEVIATION = 0.01
_SLOWEST = 0.1  # the estimated seconds of a job, in any column but the cheapest


def keeps_classes(scope: Scope, best: Candidate, measured: pd.DataFrame) -> bool:
    """Return whether the rows with more than two classes can be taken to have them all.

    A name does not show a merge, and no search could try each one. So a column must fit those
    rows, or else they must be clearly nearer to our scores with all classes than with two.
    """
    many = [name for name in measured.index.unique("dataset") if scope.subject.may_be_merged(name)]
    whole, others = only(measured, "dataset", many), without(measured, many)
    columns = [title for title in scope.columns if title in whole.index.unique("learner")]
    if not many or any(scope.fit.judge(only(whole, "learner", [t])).fits for t in columns):
        return True
    evidence = _evidence(scope, whole, _merged_runs(scope, best, many, columns), others)
    if len(others.index.unique("dataset")) >= FEWEST_DATASETS:
        return evidence >= _CLEAR
    # A paper on two classes has datasets that come with two, so without them the doubt is small.
    return evidence > -_CLEAR or len(many) < FEWEST_DATASETS


def _merged_runs(
    scope: Scope, best: Candidate, names: list[str], columns: list[str]
) -> list[pd.DataFrame]:
    """Return the cells of these datasets under each of the usual merges."""
    rows = {
        column: [
            name
            for name in affordable
            if name in names
            and (column == columns[0] or scope.cost(best, column, name) <= _SLOWEST)
        ]
        for column, affordable in scope.affordable(best, columns).items()
    }
    return [
        scope.run("Trying two classes.", [best], rows, GLANCE, entries)[best]
        for entries in (
            {name: _merged(scope.subject.entry(name), scope.loaded[name], pick) for name in names}
            for pick in (_largest, _first_half)
        )
    ]


def _merged(entry: Entry, dataset: Dataset, pick: Callable[[pd.Series], list[str]]) -> Entry:
    """Return the entry in which the classes that are picked by their sizes face all others."""
    labels = [str(label) for label in dataset.classes]
    first = pick(dataset.y.astype(str).value_counts().reindex(labels, fill_value=0))
    rest = [label for label in labels if label not in first]
    return entry | {"name": dataset.name, "merge_classes": {"first": first, "rest": rest}}


def _largest(sizes: pd.Series) -> list[str]:
    return [sizes.idxmax()]


def _first_half(sizes: pd.Series) -> list[str]:
    middle = (sizes.cumsum().iloc[:-1] - sizes.sum() / 2).abs().argmin()
    return list(sizes.index[: middle + 1])


def _evidence(
    scope: Scope, whole: pd.DataFrame, merged: list[pd.DataFrame], others: pd.DataFrame
) -> float:
    """Return the log-likelihood by which all classes explain the printed rows better than two.

    What a column misses on the `others`, which cannot have been merged, is allowed to both.
    """
    fit, by = scope.fit, ["learner", "metric"]
    gaps = fit.gaps(whole)
    columns, usual = gaps.index.droplevel("dataset"), fit.gaps(others).groupby(by)
    strays = (fit.gaps(others) - usual.transform("median")).abs().groupby(by).median()
    lean, stray = (each.reindex(columns).fillna(0).to_numpy() for each in (usual.median(), strays))
    width = (fit.deviations(whole) ** 2 + _LEAST_DEVIATION**2).reindex(gaps.index) ** 0.5
    width = np.hypot(width, np.hypot(stray / NORMAL_MEDIAN, lean / 2))

    def density(gaps_of_run: pd.Series) -> pd.Series:
        own = gaps_of_run.reindex(gaps.index)
        wider = np.hypot(width, (own - gaps) / 2)  # the paper's merge need not be this one
        return np.exp(log_density((own - lean) / wider)) / wider

    with_two = pd.concat([density(fit.gaps(run)) for run in merged], axis=1).mean(axis=1)
    by_dataset = np.log(density(gaps) / with_two).dropna().groupby("dataset")
    return float((by_dataset.sum() / by_dataset.size() ** 0.5).sum())
