"""Chooses the candidate that fits best on half of the datasets, and confirms it on the rest."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import pandas as pd

from bayesbench.papers.diagnosis.choices import HOLDOUT, SPLITS, Candidate, Move, split
from bayesbench.papers.diagnosis.moves import (
    DEPARTURE,
    SMALL_TRAINING,
    at_other_folds,
    first_moves,
    is_shared,
    moves,
    price,
)
from bayesbench.papers.diagnosis.scope import CLIMB, CONFIRM, Effort, Rows, Scope
from bayesbench.report.wording import count, listing

_ROUNDS, _CONFIRMATIONS = 5, 3
_TIGHT = 0.85  # of the gaps that a single run of the paper would leave
_OFF = {"scale": "none", "resample": "none", "select": "all"}
_PAIRED = 5  # moves of a column
_RIVALS = 3  # of each choice, that are run on the confirming half
# In units of log-likelihood.
CONFIRMED = 2.0  # by how much a choice must beat each rival on the rows that did not choose it
IN_ALL = 5.0  # the same margin, on all the rows
_LOST, _LOST_IF_SLOW = 8.0, 3.0  # a move that loses this much is not tried again
_STEADY = 2.0  # standard errors over the datasets, for a lead that the luck of the folds could give

Filter = Callable[[Candidate, Move], bool]  # of the moves from a candidate
Measured = dict[Candidate, pd.DataFrame]
Likelihoods = dict[Candidate, pd.Series]  # by dataset


@dataclass(frozen=True)
class Outcome:
    best: Candidate
    identified: set[str]
    present: set[str]  # steps that are clearly there, whichever their method
    cells: pd.DataFrame  # of the best, on both halves
    tried: Measured  # by the climb


class Search:
    """A search that the columns of `rows` decide. The `given` candidates are always tried."""

    def __init__(self, scope: Scope, rows: Rows, given: list[Candidate], is_thorough: bool) -> None:
        self._scope, self._space, self._rows, self._given = scope, scope.space, rows, given
        self._lost = _LOST if is_thorough else _LOST_IF_SLOW
        self._halves = [
            {t: [n for n in names if (n in scope.choosing) == first] for t, names in rows.items()}
            for first in (True, False)
        ]
        self._climbing = self._halves[:1]
        self._best_so_far = self._chosen = given[0]  # by any climb, and by the first half alone
        self._is_free: Filter = lambda *_: False
        self._tried: Measured = {}
        self._scores: dict[Candidate, float] = {}
        self._gains: dict[str, float] = {}  # of each move, when it was last tried

    def climb(self, is_free: Filter, further: Iterable[Move] = ()) -> None:
        """Vary one choice at a time, by the moves that `is_free` allows, until none helps."""
        space, best, self._is_free = self._space, self._best_so_far, is_free
        steps = [*self._hopeful(first_moves(space, best)), *further]
        waiting = [*self._given, best, *self._after(best, steps)]
        for number in range(_ROUNDS):
            if not (new := [each for each in waiting if each not in self._tried]):
                break
            self._tried |= self._measure("Choosing", new, self._climbing, CLIMB)
            centre, (best, likelihoods) = best, self._best(self._tried, best, is_final=False)
            self._scores = {each: own.sum() for each, own in likelihoods.items()}
            # Changes that each helped may help together, which saves a round.
            merged = {c: v for move in self._helpful(centre) for c, v in move.items()}
            merged |= {choice: best[choice] for choice in best.differences(centre)}
            self._forget_gains(centre, best)
            self._helpful(best)
            steps = [*self._hopeful(moves(space, best)), *self._other_forms(best)]
            steps += at_other_folds(space, best) if number == 0 and self._lost == _LOST else ()
            waiting = [*self._after(best, steps), *self._after(centre, [merged])]
        self._best_so_far = best
        if len(self._climbing) == 1:
            self._chosen = best

    def climb_on_all(self, start: Candidate) -> None:
        """Climb again on both halves, where the first was too little to go by.

        A column's most promising moves are also tried in pairs, as one alone may gain nothing.
        """
        steps = [move for move in moves(self._space, start) if repr(move) in self._gains]
        ranked = sorted(steps, key=lambda move: -self._gains[repr(move)])
        pairs = []
        for column in self._rows:
            best = [move for move in ranked if split(next(iter(move)))[0] == column][:_PAIRED]
            pairs += [a | b for a, b in combinations(best, 2) if a.keys() != b.keys()]
        self._climbing, self._tried, self._best_so_far = self._halves, {}, start
        self._gains = {move: gain for move, gain in self._gains.items() if gain < -_LOST}
        self.climb(self._is_free, pairs)

    def confirm(self) -> Outcome:
        """Set the climb's candidate against its rivals, on both halves."""
        best = self._best_so_far
        finalists: Measured = {}
        # More repeats of ours help only if the paper's own scores scatter less than ours do.
        is_tight = self._scope.fit.stretches(self._tried[best]).median() < _TIGHT
        effort = CONFIRM if is_tight or self._scope.repeats(best) > 2 else CLIMB
        for _ in range(_CONFIRMATIONS):  # the choices that a new best keeps must face its rivals
            rivals = [best, *self._rivals(best), *self._given]
            finalists |= self._measure("Confirming", rivals, self._halves, effort)
            centre, (best, likelihoods) = best, self._best(finalists, best, is_final=True)
            if best == centre:
                break
            self._forget_gains(centre, best)
        beaten = {choice: self._beaten_values(best, choice, likelihoods) for choice in best}
        identified = {choice for choice, each in beaten.items() if each and all(each.values())}
        identified -= self._mere_levels(best, finalists)
        # A learner's parameters say nothing while another learner may be the one.
        doubtful = {split(c)[0] for c in beaten if split(c)[1] == "learner" and beaten[c]}
        doubtful -= {split(c)[0] for c in identified if split(c)[1] == "learner"}
        identified = {choice for choice in identified if split(choice)[0] not in doubtful}
        # Which scaler or sampler it is seldom shows, but that there is one does.
        present = {
            choice for choice, each in beaten.items() if each.get(_OFF.get(split(choice)[1]))
        }
        return Outcome(
            best, _meaningful(best, identified, present), present, finalists[best], self._tried
        )

    def _mere_levels(self, best: Candidate, finalists: Measured) -> set[str]:
        """Return the choices of a very small training set, if all they explain is lower scores.

        Noise or a weaker program lowers them too. Few rows show in which datasets suffer most.
        """
        if not SMALL_TRAINING <= best.get("test_size", 0) < 1:
            return set()
        levelled = {each: self._scope.fit.levelled(cells) for each, cells in finalists.items()}
        _, likelihoods = self._best(levelled, best, is_final=True)
        beaten = {c: self._beaten_values(best, c, likelihoods) for c in ("kind", "test_size")}
        return {choice for choice, each in beaten.items() if not all(each.values())}

    def _forget_gains(self, before: Candidate, after: Candidate) -> None:
        """Give the columns' moves a new chance on other rows, as they may have lost by the old."""
        if is_shared(dict.fromkeys(after.differences(before))):
            for move in moves(self._space, after):
                if split(next(iter(move)))[0]:
                    self._gains.pop(repr(move), None)

    def _hopeful(self, steps: Iterable[Move]) -> list[Move]:
        return [move for move in steps if self._gains.get(repr(move), 0) > -self._lost]

    def _after(self, centre: Candidate, steps: Iterable[Move]) -> list[Candidate]:
        return [self._space.changed(centre, move) for move in steps if self._is_free(centre, move)]

    def _helpful(self, centre: Candidate) -> list[Move]:
        """Note what each tried move gains. Return those that help, the best last."""
        helpful = []
        for move in moves(self._space, centre):
            if (
                centre in self._scores
                and (other := self._space.changed(centre, move)) in self._scores
            ):
                gain = self._gains[repr(move)] = self._scores[other] - self._scores[centre]
                if gain > DEPARTURE:
                    helpful.append(move)
        return sorted(helpful, key=lambda move: self._gains[repr(move)])

    def _other_forms(self, around: Candidate) -> Iterator[Move]:
        """Yield a move to each other discretizer and learner, in the form that has done best."""
        ranked = sorted(self._scores, key=self._scores.__getitem__, reverse=True)
        for choice, values in self._space.options(around).items():
            column, name = split(choice)
            for value in values if name in ("discretizer", "learner") else ():
                form = next((each for each in ranked if each.get(choice) == value), None)
                if form and value != around[choice]:
                    yield {
                        c: v
                        for c, v in form.items()
                        if c not in around
                        or (split(c)[0] == column if column else c in (choice, "bins", "fit_on"))
                    }

    def _rivals(self, best: Candidate) -> list[Candidate]:
        """Return the closest rival in each choice, and any further ones that are close."""
        by_choice: dict[str, list[Move]] = {}
        for move in moves(self._space, best):
            by_choice.setdefault(next(iter(move)), []).append(move)
        steps = list(self._other_forms(best))
        for choice, each in by_choice.items():
            if split(choice)[1] not in ("discretizer", "learner"):
                closest, *others = sorted(each, key=lambda move: -self._gains.get(repr(move), 0))
                close = self._hopeful(others)
                off = [move for move in others if move[choice] == _OFF.get(split(choice)[1])]
                steps += [*[closest, *close][:_RIVALS], *off]
        return self._after(best, steps)

    def _measure(
        self,
        stage: str,
        candidates: list[Candidate],
        halves: list[dict[str, list[str]]],
        effort: Effort,
    ) -> Measured:
        scope = self._scope
        studies = {
            each: (each, [study for half in halves for study in scope.studies(each, half, effort)])
            for each in candidates
        }
        n_datasets = len({name for half in halves for names in half.values() for name in names})
        what = f"{count(len(studies), 'reading')} on {count(n_datasets, 'dataset')}"
        return scope.measure(f"{listing([*self._rows])}. {stage}: {what}.", studies)

    def _best(
        self, measured: Measured, guess: Candidate, is_final: bool
    ) -> tuple[Candidate, Likelihoods]:
        """Return the best candidate, and the log-likelihood of each dataset under each one."""
        fit, frames = self._scope.fit, [*measured.values()]
        scored = pd.concat([each["mean"] for each in frames]).index.unique()
        cells = scored.intersection(fit.printed.index)
        for _ in range(3):  # the scale depends on the closest candidate, and that on the scale
            alike = [own for each, own in measured.items() if _splits(each) == _splits(guess)]
            table = fit.log_likelihoods(frames, cells, fit.scale(measured[guess], alike))
            likelihoods = {each: table[number] for number, each in enumerate(measured)}
            totals = dict(zip(measured, table.sum(), strict=True))
            if totals[closest := max(totals, key=totals.__getitem__)] <= totals[guess]:
                break
            guess = closest
        prices = {each: price(self._space, each, is_final) for each in measured}
        return max(totals, key=lambda each: totals[each] - prices[each]), likelihoods

    def _beaten_values(
        self, best: Candidate, choice: str, likelihoods: Likelihoods
    ) -> dict[Any, bool]:
        """Return, for each other value of a choice, whether the best beats all rivals with it."""
        by_value: dict[Any, list[pd.Series]] = {}
        for each, own in likelihoods.items():
            if each.get(choice, best[choice]) != best[choice]:
                by_value.setdefault(each[choice], []).append(own)
        return {v: self._beats(best, choice, rivals, likelihoods) for v, rivals in by_value.items()}

    def _beats(
        self, best: Candidate, choice: str, rivals: list[pd.Series], likelihoods: Likelihoods
    ) -> bool:
        leads = pd.concat(rivals, axis=1, ignore_index=True).rsub(likelihoods[best], axis=0)
        is_luck = choice in ("folds", "test_size", "stratified")
        if is_luck and (leads.mean() < _STEADY * leads.sem()).any():
            return False
        is_first = leads.index.isin(self._scope.choosing)
        first, second = (leads[half].sum().min() for half in (is_first, ~is_first))
        if self._chosen.get(choice) == best[choice]:
            return bool(second >= CONFIRMED and leads.sum().min() >= IN_ALL)
        # The second half helped to choose this value, and so cannot confirm it alone.
        return bool(min(first, second) >= CONFIRMED and leads.sum().min() >= 2 * IN_ALL)


def _splits(candidate: Mapping[str, object]) -> tuple[object, ...]:
    return tuple(candidate.get(choice) for choice in SPLITS[:3])


def _meaningful(best: Candidate, identified: set[str], present: set[str]) -> set[str]:
    """Drop the choices that mean nothing without another, or that the scores cannot show."""
    if "discretizer" not in identified:
        identified = (
            identified - {"bins"} - (set() if {"resample", "select"} & present else {"fit_on"})
        )
    # Folds have the means of holdouts that train on as many rows.
    return identified if best["kind"] == HOLDOUT else identified - {"kind"}
