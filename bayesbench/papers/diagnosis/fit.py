"""Measures how well our cells fit the printed ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bayesbench.metrics.table import METRICS, is_rate
from bayesbench.papers.replication.cells import RATE_FLOOR, tolerance
from bayesbench.stats.prediction import Interval

NORMAL_MEDIAN = 0.674  # of the absolute value of a standard normal
_SLACK = 0.001  # of a rate: what two sound programs for one learner differ by
_TAILS = 4  # Student's degrees of freedom, so that one odd dataset cannot decide a choice
_HOPELESS = 6.0  # deviations. A cell this far off under every candidate has no say.
# The spread between repeats of a cross-validation, as a share of a proportion's standard error.
_USUAL_SPREAD, _USUAL_DEGREES = 0.5, 2
_COLUMN_DEGREES = 6  # how many repeats of one dataset the others of its column count for
_SHARE_THAT_FITS, _LEAST_SHARE = 0.8, 0.7  # of the cells that are not left out, and of all
_MEDIAN_THAT_FITS = 1.25  # deviations, at the most, in a long column
_LEAN_THAT_FITS = 0.8  # the same median with its sign
_FAR, _LEAST_FAR = 2.5, 0.02  # a cell stands out beyond so many tolerances, and beyond that gap
_MOST_LEFT_OUT = 0.2  # of a column's cells


@dataclass(frozen=True)
class ColumnFit:
    fits: bool
    reproduced: int
    cells: int
    left_out: list[str]  # the datasets that stand out, and that have no say in `fits`
    lean: float  # the median by which the printed cells are better than ours, in the main metric
    is_level: bool  # whether chance explains that
    is_near: bool  # whether the gaps are on the whole as small as those of chance


def with_moderated_spread(measured: pd.DataFrame) -> pd.DataFrame:
    """Draw each cell's spread towards that of its column, and add its `degrees` of freedom.

    A few repeats say little about one cell's spread, and a single one says nothing. But spreads
    follow the standard error of a proportion, by a factor that the whole column gives closely.
    """
    mean, rows, spread, repeats = measured[["mean", "rows", "spread", "repeats"]].to_numpy().T
    rates = np.array([is_rate(metric) for _, _, metric in measured.index], dtype=bool)
    unit = np.where(rates, np.maximum(mean * (1 - mean), 1 / rows), mean**2 + 1 / rows) / rows
    factors, degrees, prior = np.nan_to_num(spread**2 / unit), repeats - 1, np.empty(len(mean))
    for column in {cell[1:] for cell in measured.index}:
        is_in = np.array([cell[1:] == column for cell in measured.index])
        known = is_in & (degrees > 0)
        # One unstable dataset must not widen the tolerances of all the others.
        usual = np.minimum(factors[known], 10 * np.median(factors[known]) if known.any() else 0)
        weights = [*degrees[known], _USUAL_DEGREES]
        prior[is_in] = np.average([*usual, _USUAL_SPREAD**2], weights=weights)
    pooled = (factors * degrees + prior * _COLUMN_DEGREES) / (degrees + _COLUMN_DEGREES)
    return measured.assign(spread=(pooled * unit) ** 0.5, degrees=degrees + _COLUMN_DEGREES)


def only(cells: pd.DataFrame, level: str, names: Iterable[str]) -> pd.DataFrame:
    """Return the cells of these datasets or learners."""
    return cells[cells.index.isin(list(names), level=level)]


def without(cells: pd.DataFrame, datasets: Iterable[str]) -> pd.DataFrame:
    return cells[~cells.index.isin(list(datasets), level="dataset")]


def log_density(distances: pd.Series | pd.DataFrame) -> pd.Series | pd.DataFrame:
    return -(_TAILS + 1) / 2 * np.log1p(distances**2 / _TAILS)


class GoodnessOfFit:
    """Compares printed cells with measured ones, which also hold the `papers_repeats`."""

    def __init__(self, printed: pd.DataFrame, metric: str | None = None) -> None:
        """Take the printed cells and, if they have several, the table's main metric."""
        metrics = [metric for _, _, metric in printed.index]
        self.printed, self._metric = printed["value"], metric or next(iter(metrics), "")
        self._facts = printed[["value"]].assign(
            rounding=printed["unit"] / 2,
            is_rate=[float(is_rate(metric)) for metric in metrics],
            better=[-1 if METRICS[metric].lower_is_better else 1 for metric in metrics],
        )

    def gaps(self, measured: pd.DataFrame) -> pd.Series:
        """Return the printed values less ours, for the cells that both have."""
        return (self.printed.reindex(measured.index) - measured["mean"]).dropna()

    def leads(self, measured: pd.DataFrame) -> pd.Series:
        """Return by how much each printed value is better than ours."""
        facts = self._facts.reindex(measured.index)
        return ((facts["value"] - measured["mean"]) * facts["better"]).dropna()

    def levelled(self, measured: pd.DataFrame) -> pd.DataFrame:
        """Return our cells, with each column moved by the median of its gaps."""
        leans = self.gaps(measured).groupby(["learner", "metric"]).transform("median")
        return measured.assign(mean=measured["mean"] + leans)

    def deviations(self, measured: pd.DataFrame) -> pd.Series:
        """Return each gap's deviation from chance, rounding and the slack between programs."""
        cells = self._with_chance(measured)
        slack = cells["is_rate"] * _SLACK
        return (cells["chance"] ** 2 + cells["rounding"] ** 2 / 3 + slack**2) ** 0.5

    def allowed(self, measured: pd.DataFrame) -> pd.Series:
        """Return the largest gap at which each cell counts as reproduced, as in `replicate`."""
        cells = self._with_chance(measured)
        tolerances = [
            tolerance(c.Index[2], c.value, Interval(0.0, c.chance, c.degrees, c.rounding))
            for c in cells.itertuples()
        ]
        return pd.Series(tolerances, cells.index, dtype=float)

    def _with_chance(self, measured: pd.DataFrame) -> pd.DataFrame:
        """Add each gap's deviation if the protocol is the paper's, and keep the printed cells."""
        facts, ours = self._facts.reindex(measured.index), measured["repeats"]
        spread = np.maximum(measured["spread"], facts["is_rate"] / measured["rows"] / ours**0.5)
        chance = spread * (1 / measured["papers_repeats"] + 1 / ours) ** 0.5
        return facts.assign(chance=chance, degrees=measured["degrees"]).dropna()

    def reproduced(self, measured: pd.DataFrame) -> pd.Series:
        allowed = self.allowed(measured)
        return self.gaps(measured).reindex(allowed.index).abs() <= allowed + 1e-12

    def judge(self, measured: pd.DataFrame) -> ColumnFit:
        """Return whether one column fits, once a few datasets that are far off are left out."""
        allowed = self.allowed(measured)
        if allowed.empty:
            return ColumnFit(False, 0, 0, [], 0.0, True, True)
        leads = self.leads(measured).reindex(allowed.index)
        far = (leads.abs() / np.maximum(_FAR * allowed, _LEAST_FAR)).groupby("dataset").median()
        left_out = list(far[far > 1].nlargest(int(_MOST_LEFT_OUT * len(far))).index)
        is_kept = ~allowed.index.isin(left_out, level="dataset")
        is_close = leads.abs() <= allowed + 1e-12
        # A gap that is a third of the tolerance is no misfit, however small chance makes gaps.
        deviations = np.maximum(self.deviations(measured).reindex(allowed.index), allowed / 3)
        distances = (leads / deviations)[is_kept]
        # The medians of a short column stray further. These are 2.5 of their standard errors.
        error = 2.5 / (len(far) - len(left_out)) ** 0.5
        is_level = abs(distances.median()) <= max(_LEAN_THAT_FITS, 1.25 * error)
        is_level |= abs(leads[is_kept].median()) < RATE_FLOOR
        is_near = distances.abs().median() <= max(_MEDIAN_THAT_FITS, NORMAL_MEDIAN + 0.79 * error)
        is_mostly_close = (
            is_close[is_kept].mean() >= _SHARE_THAT_FITS and is_close.mean() >= _LEAST_SHARE
        )
        fits = is_level and is_near and is_mostly_close
        lean = float(leads[is_kept & leads.index.isin([self._metric], level="metric")].median())
        return ColumnFit(
            bool(fits),
            int(is_close.sum()),
            len(leads),
            left_out,
            lean,
            bool(is_level),
            bool(is_near),
        )

    def stretches(self, measured: pd.DataFrame) -> pd.Series:
        """Return, for each cell, how many times wider than chance its column's gaps are."""
        distances = (self.gaps(measured) / self.deviations(measured)).abs().dropna()
        return distances.groupby("learner").transform("median") / NORMAL_MEDIAN

    def scale(self, best: pd.DataFrame, alike: Iterable[pd.DataFrame] = ()) -> pd.Series:
        """Return one deviation per cell for all candidates, so that a noisy one gains nothing.

        `alike` sharpens the estimate of the spread. It is then stretched to the gaps that the
        best candidate leaves in each column, so a column that fits badly has little say.
        """
        spreads = [each["spread"].reindex(best.index) for each in (best, *alike)]
        pooled = best.assign(spread=np.nanmean(np.square(spreads), axis=0) ** 0.5)
        return self.deviations(pooled) * self.stretches(pooled).clip(lower=0.6)

    def log_likelihoods(
        self, measured: Sequence[pd.DataFrame], cells: pd.Index, scale: pd.Series
    ) -> pd.DataFrame:
        """Return the log-likelihood of each dataset, with a column for each candidate.

        A cell that a candidate could not score counts as hopeless. A dataset's cells share rows
        and folds, so k of them count as the root of k.
        """
        means = pd.DataFrame({n: each["mean"].reindex(cells) for n, each in enumerate(measured)})
        gaps = means.rsub(self.printed.reindex(cells), axis=0).abs()
        distances = gaps.div(scale.reindex(cells).fillna(scale.median()), axis=0)
        by_dataset = log_density(np.fmin(distances, _HOPELESS)).groupby("dataset")
        return by_dataset.sum().div(by_dataset.size() ** 0.5, axis=0)
