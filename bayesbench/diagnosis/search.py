"""Chooses a protocol on half of the datasets, and confirms each choice on the other half."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from bayesbench.diagnosis.choices import OPTIONS, Candidate
from bayesbench.diagnosis.fit import Fit
from bayesbench.diagnosis.subject import Subject
from bayesbench.diagnosis.trials import Trials, repeats_for
from bayesbench.preprocess.preparation import takes_bins
from bayesbench.report.wording import count

SEARCH_SPLITS, FINAL_SPLITS = 20, 40  # of each dataset, for one candidate
_ROUNDS = 5
# In units of log-likelihood.
_DEPARTURE = 1.5  # what it must gain to depart from the stated protocol in one more choice
CONFIRMED = 2.0  # by how much a choice must beat each rival on the rows that did not choose it
IN_ALL = 5.0  # and on all


@dataclass(frozen=True)
class Outcome:
    best: Candidate
    identified: set[str]
    measured: dict[Candidate, pd.DataFrame]  # the finalists, on both halves
    n_tried: int


class Search:
    def __init__(
        self,
        subject: Subject,
        trials: Trials,
        fit: Fit,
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
        """Varies one choice at a time, until no change to the best candidate helps."""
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
            waiting = [*best.neighbours(self._options), centre.changed(**merged)]
            waiting += self._other_discretizers(best, scores)
            if best.folds != centre.folds:  # that moves every score, so the first survey misled
                waiting += self._all_discretizers(best)
        return best, scores

    def _starts(self) -> Iterator[Candidate]:
        """The discretizer matters most, so every form of it is a start."""
        stated = self._subject.stated
        yield from (stated, *self._subject.variants.values(), *stated.neighbours(self._options))
        yield from self._all_discretizers(stated)

    def _all_discretizers(self, around: Candidate) -> Iterator[Candidate]:
        for method in self._options["discretizer"]:
            choice = "bins" if takes_bins(method) else "fit_on"
            for value in self._options[choice]:
                yield around.changed(discretizer=method, **{choice: value})

    def _other_discretizers(self, around: Candidate, scores: pd.Series) -> Iterator[Candidate]:
        """Each in the form in which it has done best, with the other choices as in `around`."""
        ranked: list[Candidate] = list(scores.sort_values(ascending=False).index)
        for method in (each for each in self._options["discretizer"] if each != around.discretizer):
            for form in [each for each in ranked if each.discretizer == method][:1]:
                yield around.changed(discretizer=method, bins=form.bins, fit_on=form.fit_on)

    def _rivals(self, chosen: Candidate, scores: pd.Series) -> Iterator[Candidate]:
        """Each other value of each choice, and the closest rivals in bins and in discretizer."""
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
        """With the log-likelihood of each dataset under each candidate."""
        stated = self._subject.stated
        for _ in range(3):  # the scale depends on the best, and the best on the scale
            alike = (cells for each, cells in measured.items() if each.folds == guess.folds)
            scale = self._fit.scale(measured[guess], alike)
            columns = {c: self._fit.log_likelihoods(cells, scale) for c, cells in measured.items()}
            departures = {
                c: len(set(c.differences(stated)) - {"bins"}) or c != stated for c in columns
            }
            best = max(columns, key=lambda c: columns[c].sum() - _DEPARTURE * departures[c])
            if best == guess:
                break
            guess = best
        return best, pd.DataFrame(columns)

    def _beats_all_rivals(self, best: Candidate, choice: str, likelihoods: pd.DataFrame) -> bool:
        value = getattr(best, choice)
        rivals = [each for each in likelihoods if getattr(each, choice) not in (value, None)]
        if value is None or not rivals:
            return False
        leads = likelihoods[rivals].rsub(likelihoods[best], axis=0)
        confirming = leads[leads.index.isin(self._confirming)]
        return bool((confirming.sum() >= CONFIRMED).all() and (leads.sum() >= IN_ALL).all())
