"""Chooses the protocol that fits best on half of the datasets, and confirms it on the rest."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from bayesbench.metrics.table import is_rate
from bayesbench.papers.diagnosis.choices import OPTIONS, Candidate
from bayesbench.papers.diagnosis.subject import MatchedTable
from bayesbench.papers.diagnosis.trials import Trials, repeats_for
from bayesbench.papers.replication.cells import printed_unit, tolerance
from bayesbench.preprocess.preparation import takes_bins
from bayesbench.report.wording import count
from bayesbench.stats.prediction import Interval

_SLACK = 0.001  # of a rate: what two sound programs for one learner differ by
_TAILS = 4  # Student's degrees of freedom, so that one odd dataset cannot decide a choice
NORMAL_MEDIAN = 0.674  # of the absolute value of a standard normal
_FAILED = 5.0  # deviations, for a cell that a candidate could not score
SHARE_THAT_FITS = 0.8  # of the cells, at the least
MEDIAN_THAT_FITS = 1.25  # deviations, at the most
_LEAN_THAT_FITS = 0.8  # the same median with its sign, at the most
SEARCH_SPLITS, FINAL_SPLITS = 20, 40  # of each dataset, for one candidate
_ROUNDS = 5
_FEW_AND_MANY = 5, 15  # bins
# In units of log-likelihood.
_DEPARTURE = 1.5  # what it must gain to depart from the stated protocol in one more choice
CONFIRMED = 2.0  # by how much a choice must beat each rival on the rows that did not choose it
IN_ALL = 5.0  # the same margin, on all the rows
_STEADY = 2.0  # standard errors over the datasets, for a lead that the luck of the folds could give


class GoodnessOfFit:
    """A measure of how well our cells fit those `printed` from a protocol of so many `repeats`."""

    def __init__(self, printed: pd.Series, repeats: int, step: pd.Series) -> None:
        """Take the printed cells and, as `step`, what one test row does to each dataset's rate."""
        self.printed, self._repeats = printed, repeats
        metrics = printed.index.get_level_values("metric")
        self._rounding = printed.groupby("metric").transform(lambda own: printed_unit(own, 2) / 2)
        self._is_rate = pd.Series(metrics.map(is_rate).astype(bool), printed.index)
        self._step = self._is_rate * printed.index.get_level_values("dataset").map(step)

    def gaps(self, measured: pd.DataFrame) -> pd.Series:
        """Return the printed values less ours, for the cells that both have."""
        return (self.printed - measured["mean"]).dropna()

    def by_chance(self, measured: pd.DataFrame) -> pd.Series:
        """Return each gap's deviation if the protocol is the paper's, as the verdicts have it."""
        ours = measured["repeats"]
        spread = np.maximum(measured["spread"], self._step / ours**0.5)
        return (spread * (1 / self._repeats + 1 / ours) ** 0.5).dropna()

    def deviations(self, measured: pd.DataFrame) -> pd.Series:
        """Return each gap's deviation from chance, rounding and the slack between programs."""
        slack = self._is_rate * _SLACK
        return ((self.by_chance(measured) ** 2 + self._rounding**2 / 3 + slack**2) ** 0.5).dropna()

    def allowed(self, measured: pd.DataFrame) -> pd.Series:
        """Return the largest gap at which `replicate` would call each cell reproduced."""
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
        """Return the median gap in deviations: 0.67 if protocol and learners are the paper's."""
        return float((self.gaps(measured) / self.deviations(measured)).abs().median())

    def is_good(self, measured: pd.DataFrame) -> bool:
        is_close = self.median_distance(measured) <= MEDIAN_THAT_FITS
        lean = (self.gaps(measured) / self.deviations(measured)).median()
        is_level = abs(lean) <= _LEAN_THAT_FITS
        return is_close and is_level and self.reproduced(measured).mean() >= SHARE_THAT_FITS

    def scale(self, best: pd.DataFrame, alike: Iterable[pd.DataFrame] = ()) -> pd.Series:
        """Return one deviation per cell for all candidates, so that a noisy one gains nothing.

        `alike` sharpens the estimate of the spread. It is then stretched to the gaps that the
        best candidate leaves, which allows for an unknown number of repeats and for misfit.
        """
        squares = pd.concat([each["spread"] ** 2 for each in (best, *alike)], axis=1)
        deviations = self.deviations(best.assign(spread=squares.mean(axis=1) ** 0.5))
        typical = (self.gaps(best) / deviations).abs().median() / NORMAL_MEDIAN
        return deviations * max(typical, 0.6)

    def log_likelihoods(self, means: pd.DataFrame, scale: pd.Series) -> pd.DataFrame:
        """Return the log-likelihood of each dataset under each candidate's column of `means`.

        A dataset's cells share rows and folds, so k of them count as the root of k.
        """
        gaps = means.rsub(self.printed, axis=0).reindex(scale.index)
        cells = log_density(gaps.div(scale, axis=0).fillna(_FAILED)).groupby("dataset")
        return cells.sum().div(cells.size() ** 0.5, axis=0)


def log_density(distances: pd.Series | pd.DataFrame) -> pd.Series | pd.DataFrame:
    return -(_TAILS + 1) / 2 * np.log1p(distances**2 / _TAILS)


@dataclass(frozen=True)
class Outcome:
    best: Candidate
    identified: set[str]
    measured: dict[Candidate, pd.DataFrame]  # the finalists, on both halves
    n_tried: int


class Search:
    def __init__(
        self,
        subject: MatchedTable,
        trials: Trials,
        fit: GoodnessOfFit,
        halves: tuple[list[str], list[str]],
        learners: list[str],
        options: dict[str, tuple[Any, ...]],
    ) -> None:
        self._subject, self._trials, self._fit = subject, trials, fit
        self._choosing, self._confirming = halves
        self._learners, self._options = learners, options
        self._tried: dict[Candidate, pd.DataFrame] = {}

    def run(self) -> Outcome:
        chosen, scores = self._climb()
        given = [self._subject.stated, *self._subject.variants.values()]
        finalists = [chosen, *self._rivals(chosen, scores), *given]
        everywhere = self._choosing + self._confirming
        measured = self._measure(
            "Confirming on the other datasets", finalists, everywhere, FINAL_SPLITS
        )
        best, likelihoods = self._best(measured, chosen)
        if best != chosen:  # the choices that it keeps must face its own rivals too
            rivals = [each for each in self._rivals(best, scores) if each not in measured]
            measured |= self._measure("Confirming again", rivals, everywhere, FINAL_SPLITS)
            likelihoods = self._best(measured, best)[1]
        kept = [choice for choice in OPTIONS if choice not in best.differences(chosen)]
        identified = {c for c in kept if self._beats_all_rivals(best, c, likelihoods)}
        if "discretizer" not in identified:  # these two mean nothing without it
            identified -= {"bins", "fit_on"}
        return Outcome(best, identified, measured, len(self._tried.keys() | measured.keys()))

    def _climb(self) -> tuple[Candidate, pd.Series]:
        """Vary one choice at a time until none helps. Return the best candidate and all scores."""
        best, waiting = self._subject.stated, list(self._starts())
        for number in range(1, _ROUNDS + 1):
            if not (new := [each for each in waiting if each not in self._tried]):
                break
            self._tried |= self._measure(f"Round {number}", new, self._choosing, SEARCH_SPLITS)
            centre = best
            best, likelihoods = self._best(self._tried, best)
            scores = likelihoods.sum()
            # Changes that each helped may help together, which saves a round.
            gains = {
                n: scores[n] - scores[centre]
                for n in centre.neighbours(self._options)
                if n in scores
            }
            helpful = sorted((n for n in gains if gains[n] > _DEPARTURE), key=gains.__getitem__)
            merged = {c: getattr(n, c) for n in helpful for c in n.differences(centre)}
            merged |= {c: getattr(best, c) for c in best.differences(centre)}
            waiting = [*self._steps(best), centre.changed(**merged)]
            waiting += self._other_discretizers(best, scores)
            if number == 1:
                waiting += self._at_other_folds(best)
        return best, scores

    def _starts(self) -> Iterator[Candidate]:
        """Yield the first candidates, with every form of the discretizer, which matters most."""
        stated = self._subject.stated
        yield from (stated, *self._subject.variants.values(), *stated.neighbours(self._options))
        yield from self._all_discretizers(stated)

    def _steps(self, around: Candidate) -> Iterator[Candidate]:
        """Yield the neighbours, without leaps in the bins, which the first round has surveyed."""
        for each in around.neighbours(self._options):
            if not (each.bins and around.bins) or 0.5 <= each.bins / around.bins <= 2:
                yield each

    def _at_other_folds(self, around: Candidate) -> Iterator[Candidate]:
        """Yield cuts and estimates at distant folds, as poor ones can pass for fewer rows."""
        far = max(self._options["folds"], key=lambda folds: abs(1 / folds - 1 / around.folds))
        smoothings = self._options.get("smoothing", [around.smoothing])
        for method, bins, each in product(self._options["discretizer"], _FEW_AND_MANY, smoothings):
            yield around.changed(discretizer=method, bins=bins, smoothing=each, folds=far)

    def _all_discretizers(self, around: Candidate) -> Iterator[Candidate]:
        for method in self._options["discretizer"]:
            choice = "bins" if takes_bins(method) else "fit_on"
            for value in self._options[choice]:
                yield around.changed(discretizer=method, **{choice: value})

    def _other_discretizers(self, around: Candidate, scores: pd.Series) -> Iterator[Candidate]:
        """Yield `around` with each other discretizer, in the form in which that has done best."""
        ranked: list[Candidate] = list(scores.sort_values(ascending=False).index)
        for method in (each for each in self._options["discretizer"] if each != around.discretizer):
            for form in [each for each in ranked if each.discretizer == method][:1]:
                yield around.changed(discretizer=method, bins=form.bins, fit_on=form.fit_on)

    def _rivals(self, chosen: Candidate, scores: pd.Series) -> Iterator[Candidate]:
        """Yield each other value of each choice, and the closest rivals in bins and discretizer."""
        ranked: list[Candidate] = list(scores.sort_values(ascending=False).index)
        near = [each for each in ranked if each in set(chosen.neighbours(self._options))]
        other_bins = [each for each in near if each.differences(chosen) == ["bins"]]
        yield from other_bins[:3]
        yield from self._other_discretizers(chosen, scores)
        yield from (
            n
            for n in chosen.neighbours(self._options)
            if not {"bins", "discretizer"} & set(n.differences(chosen))
        )

    def _measure(
        self, stage: str, candidates: Iterable[Candidate], names: list[str], splits: int
    ) -> dict[Candidate, pd.DataFrame]:
        subject, datasets = self._subject, [self._subject.datasets[name] for name in names]
        studies = {
            each: subject.study(each, datasets, self._learners, repeats_for(splits, each.folds))
            for each in candidates
        }
        what = f"{stage}: {count(len(studies), 'protocol')} on {count(len(names), 'dataset')}."
        return self._trials.measure(what, studies)

    def _best(
        self, measured: dict[Candidate, pd.DataFrame], guess: Candidate
    ) -> tuple[Candidate, pd.DataFrame]:
        """Return the best candidate, and the log-likelihood of each dataset under each one."""
        means = pd.DataFrame({each: cells["mean"] for each, cells in measured.items()})
        prices = pd.Series({each: _DEPARTURE * self._departures(each) for each in measured})
        for _ in range(3):  # the scale depends on the best, and the best on the scale
            alike = (cells for each, cells in measured.items() if each.folds == guess.folds)
            likelihoods = self._fit.log_likelihoods(means, self._fit.scale(measured[guess], alike))
            best = (likelihoods.sum() - prices).idxmax()
            if best == guess:
                break
            guess = best
        return best, likelihoods

    def _departures(self, candidate: Candidate) -> int:
        """Count the changed choices. Bins go with their discretizer, unless their number is odd."""
        changed = set(candidate.differences(self._subject.stated))
        is_unusual = candidate.bins not in (None, *self._options["bins"])
        return (len(changed - {"bins"}) or len(changed)) + is_unusual

    def _beats_all_rivals(self, best: Candidate, choice: str, likelihoods: pd.DataFrame) -> bool:
        value = getattr(best, choice)
        rivals = [each for each in likelihoods if getattr(each, choice) not in (value, None)]
        if value is None or not rivals:
            return False
        leads = likelihoods[rivals].rsub(likelihoods[best], axis=0)
        if choice in ("folds", "stratified") and (leads.mean() < _STEADY * leads.sem()).any():
            return False
        confirming = leads[leads.index.isin(self._confirming)]
        return bool((confirming.sum() >= CONFIRMED).all() and (leads.sum() >= IN_ALL).all())
