"""How well a protocol's scores fit the printed cells, against the noise of that protocol."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from bayesbench.metrics.table import is_rate
from bayesbench.replication.cells import printed_unit, tolerance
from bayesbench.stats.prediction import Interval

_SLACK = 0.001  # of a rate: what two sound programs for one learner differ by
_TAILS = 4  # Student's degrees of freedom, so that one odd dataset cannot decide a choice
NORMAL_MEDIAN = 0.674  # of the absolute value of a standard normal
_FAILED = 5.0  # deviations, for a cell that a candidate could not score
SHARE_THAT_FITS = 0.8  # of the cells, at the least
MEDIAN_THAT_FITS = 1.25  # deviations, at the most
_LEAN_THAT_FITS = 0.8  # the same median with its sign, at the most


class Fit:
    """`printed` is by cell, from a protocol of so many `repeats`."""

    def __init__(self, printed: pd.Series, repeats: int, step: pd.Series) -> None:
        """`step` is what one test row does to a rate, for each dataset."""
        self.printed, self._repeats = printed, repeats
        metrics = printed.index.get_level_values("metric")
        self._rounding = printed.groupby("metric").transform(lambda own: printed_unit(own, 2) / 2)
        self._is_rate = pd.Series(metrics.map(is_rate).astype(bool), printed.index)
        self._step = self._is_rate * printed.index.get_level_values("dataset").map(step)

    def gaps(self, measured: pd.DataFrame) -> pd.Series:
        """Printed less ours, for the cells that both have."""
        return (self.printed - measured["mean"]).dropna()

    def by_chance(self, measured: pd.DataFrame) -> pd.Series:
        """The deviation of each gap if the protocol is the paper's, as the verdicts have it."""
        ours = measured["repeats"]
        spread = np.maximum(measured["spread"], self._step / ours**0.5)
        return (spread * (1 / self._repeats + 1 / ours) ** 0.5).dropna()

    def deviations(self, measured: pd.DataFrame) -> pd.Series:
        """With rounding, and the slack between two programs."""
        slack = self._is_rate * _SLACK
        return ((self.by_chance(measured) ** 2 + self._rounding**2 / 3 + slack**2) ** 0.5).dropna()

    def allowed(self, measured: pd.DataFrame) -> pd.Series:
        """The largest gap at which `replicate` would call each cell reproduced."""
        cells = measured.assign(
            printed=self.printed, chance=self.by_chance(measured), rounding=self._rounding
        )
        cells = cells.dropna(subset=["printed", "chance"])
        tolerances = [
            tolerance(c.Index[2], c.printed, Interval(0.0, c.chance, c.repeats - 1, c.rounding))
            for c in cells.itertuples()
        ]
        return pd.Series(tolerances, cells.index, dtype=float)

    def reproduced(self, measured: pd.DataFrame) -> pd.Series:
        allowed = self.allowed(measured)
        return self.gaps(measured).reindex(allowed.index).abs() <= allowed

    def median_distance(self, measured: pd.DataFrame) -> float:
        """In deviations. It is 0.67 if the protocol and the learners are the paper's."""
        return float((self.gaps(measured) / self.deviations(measured)).abs().median())

    def is_good(self, measured: pd.DataFrame) -> bool:
        is_close = self.median_distance(measured) <= MEDIAN_THAT_FITS
        lean = (self.gaps(measured) / self.deviations(measured)).median()
        is_level = abs(lean) <= _LEAN_THAT_FITS
        return is_close and is_level and self.reproduced(measured).mean() >= SHARE_THAT_FITS

    def scale(self, best: pd.DataFrame, alike: Iterable[pd.DataFrame] = ()) -> pd.Series:
        """One deviation per cell for all candidates, since a noisy one must gain nothing by it.

        `alike` sharpens the estimate of the spread. It is then stretched to the gaps that the
        best candidate leaves, which allows for an unknown number of repeats and for misfit.
        """
        squares = pd.concat([each["spread"] ** 2 for each in (best, *alike)], axis=1)
        deviations = self.deviations(best.assign(spread=squares.mean(axis=1) ** 0.5))
        typical = (self.gaps(best) / deviations).abs().median() / NORMAL_MEDIAN
        return deviations * max(typical, 0.6)

    def log_likelihoods(self, means: pd.DataFrame, scale: pd.Series) -> pd.DataFrame:
        """By dataset, for each candidate's column of `means`.

        A dataset's cells share rows and folds, so k of them count as the root of k.
        """
        gaps = means.rsub(self.printed, axis=0).reindex(scale.index)
        cells = log_density(gaps.div(scale, axis=0).fillna(_FAILED)).groupby("dataset")
        return cells.sum().div(cells.size() ** 0.5, axis=0)


def log_density(distances: pd.Series | pd.DataFrame) -> pd.Series | pd.DataFrame:
    return -(_TAILS + 1) / 2 * np.log1p(distances**2 / _TAILS)
