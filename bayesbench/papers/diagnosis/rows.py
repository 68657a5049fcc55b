"""Lets the scores say which dataset a row is: a name that several bear, or rows that have moved."""

from collections.abc import Callable
from itertools import combinations

import numpy as np
import pandas as pd

from bayesbench.papers.diagnosis.choices import Candidate
from bayesbench.papers.diagnosis.fit import GoodnessOfFit, log_density, only
from bayesbench.papers.diagnosis.scope import GLANCE, Scope
from bayesbench.report.wording import count

# Datasets differ by far more than copies and programs do, so no deviation here is smaller.
_LEAST_DEVIATION = 0.01
_MOST_STRETCH = 3.0  # of the deviations of a column that fits badly
_NEAR, _FAR = 3.0, 4.0  # deviations
_CLEAR = 3.0  # the log-likelihood by which a row's dataset must beat each other one
_MOST_COLUMNS = 3  # that a candidate runs with
_FEWEST_CELLS = 5  # of a column that has a say, since almost any learner fits fewer
_GLANCED_ROWS = 5_000  # of a candidate past the limit, whose sample shows whether it is a rival
_STEPS = (1, -1, 2, -2)  # of rows
_FEWEST_OUT_OF_STEP, _CHANCE = 4, 1e-3


def settle_names(scope: Scope, best: Candidate, measured: pd.DataFrame) -> dict[str, str]:
    """Return the dataset of each row whose scores clearly tell its name's datasets apart.

    A name with a usual meaning is looked at only if one of its cells differs.
    """
    subject, stretch = scope.subject, _stretch(scope, measured)
    is_close = scope.fit.reproduced(measured)
    far = set(is_close.index[~is_close].unique("dataset"))
    open_rows = {
        row: each.candidates
        for row, each in subject.rows.items()
        if each.candidates and (not each.usual or (each.usual in far and each.candidates[1:]))
    }
    fits = {t: scope.fit.judge(only(measured, "learner", [t])) for t in scope.columns}
    fitting = [t for t, fit in fits.items() if fit.fits and fit.cells >= _FEWEST_CELLS]
    if not fitting:  # then our scores on any of the datasets say little about theirs
        return {}
    entries = {name: subject.entry(name) for names in open_rows.values() for name in names}
    glance = {"sample": min(_GLANCED_ROWS, scope.limit)}
    entries |= {name: each | glance for name, each in entries.items() if scope.is_too_large(each)}
    loaded = scope.load(entries)
    studies = {}
    for row, names in open_rows.items():
        if set(names) <= loaded.keys():  # or a rival that we lack may be the one
            quick = scope.quick_columns(best, fitting[:_MOST_COLUMNS], [*names])
            for name in names:
                rows = {column: [name] for column in quick}
                studies[row, name] = best, scope.studies(best, rows, GLANCE, entries)
    found = scope.measure(f"Trying the datasets of {count(len(open_rows), 'name')}.", studies)
    settled = {}
    for row in dict.fromkeys(row for row, _ in found):
        by_name = {}
        for name in open_rows[row]:
            fit, cells = GoodnessOfFit(subject.cells_as({row: name})), found[row, name]
            by_name[name] = fit.gaps(cells).abs(), _deviations(fit, cells, stretch)
        if (closest := _clearly_closest(by_name)) and closest != subject.rows[row].usual:
            settled[row] = closest
    return settled


def swapped_rows(scope: Scope, measured: pd.DataFrame) -> list[tuple[str, str]]:
    """Return the pairs of rows that are far from their own datasets and fit each other's."""
    apart = _apart(scope, measured, _stretch(scope, measured), pd.DataFrame.median)
    far = [name for name in apart if apart.loc[name, name] > _FAR]
    pairs = [
        (a, b)
        for a, b in combinations(far, 2)
        if _has_scores_of(apart, a, b) and _has_scores_of(apart, b, a)
    ]
    found: list[tuple[str, str]] = []
    for pair in sorted(pairs, key=lambda p: apart.loc[p[0], p[1]] + apart.loc[p[1], p[0]]):
        if not any(set(pair) & set(other) for other in found):
            found.append(pair)
    return found


def rows_out_of_step(scope: Scope, measured: pd.DataFrame) -> tuple[dict[str, str], list[str]]:
    """Find whether many rows have the scores of the row a fixed number of lines away.

    Return whose scores each of those has, and all the datasets that are far from their own. This
    needs no more than a rough protocol, since chance would scatter such matches over all lines.
    """
    from scipy.stats import binom

    # Neighbours often differ in one column alone, which a median would pass over.
    apart = _apart(scope, measured, pd.Series(dtype=float), lambda each: (each**2).mean() ** 0.5)
    subject = scope.subject
    line = {row: n for n, row in enumerate(subject.table.cells["dataset"].unique())}
    on_line = {line[subject.datasets[name]]: name for name in apart}
    far = {n: name for n, name in on_line.items() if apart.loc[name, name] > _NEAR}
    closest = {a: str(apart.loc[a].idxmin()) for a in far.values()}
    for step in _STEPS:
        pairs = {name: on_line[n + step] for n, name in far.items() if n + step in on_line}
        hits = {a: b for a, b in pairs.items() if closest[a] == b and _has_scores_of(apart, a, b)}
        is_many = len(hits) >= _FEWEST_OUT_OF_STEP
        if is_many and binom.sf(len(hits) - 1, len(pairs), 1 / (len(apart) - 1)) < _CHANCE:
            return hits, [*far.values()]
    return {}, []


def _has_scores_of(apart: pd.DataFrame, row: str, dataset: str) -> bool:
    return bool(apart.loc[row, dataset] <= min(_NEAR, apart.loc[row, row] / 3))


def _apart(
    scope: Scope,
    measured: pd.DataFrame,
    stretch: pd.Series,
    pooled: Callable[[pd.DataFrame], pd.Series],
) -> pd.DataFrame:
    """Return how far each printed row is from our scores on each dataset, in deviations."""
    deviations = _deviations(scope.fit, measured, stretch).unstack("dataset")
    printed, ours = (
        each.unstack("dataset").reindex_like(deviations)
        for each in (scope.fit.printed, measured["mean"])
    )
    by_row = {
        name: pooled((ours.sub(printed[name], axis=0) / deviations).abs()) for name in printed
    }
    return pd.DataFrame(by_row).T


def _stretch(scope: Scope, measured: pd.DataFrame) -> pd.Series:
    return scope.fit.stretches(measured).groupby("learner").first().clip(1, _MOST_STRETCH)


def _deviations(fit: GoodnessOfFit, measured: pd.DataFrame, stretch: pd.Series) -> pd.Series:
    deviations = fit.deviations(measured)
    factors = stretch.reindex(deviations.index.get_level_values("learner")).fillna(1)
    return np.hypot(deviations * factors.to_numpy(), _LEAST_DEVIATION)


def _clearly_closest(by_name: dict[str, tuple[pd.Series, pd.Series]]) -> str | None:
    """Return the dataset that is near, and far likelier than the others, by gaps and deviations."""
    if any(gaps.empty for gaps, _ in by_name.values()):
        return None
    # A small dataset's scores scatter widely, and must not win by that alone.
    scores = {
        name: (log_density(gaps / widths) - np.log(widths)).sum() / len(gaps) ** 0.5
        for name, (gaps, widths) in by_name.items()
    }
    closest, *others = sorted(scores, key=scores.__getitem__, reverse=True)
    gaps, widths = by_name[closest]
    is_clear = all(scores[closest] - scores[other] >= _CLEAR for other in others)
    return closest if is_clear and (gaps / widths).median() <= _NEAR else None
