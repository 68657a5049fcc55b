"""Finds the table's protocol with its cheapest columns, and then each other column's choices."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean

import pandas as pd

from bayesbench.papers.diagnosis.choices import HOLDOUT, Candidate, Move, own, split
from bayesbench.papers.diagnosis.columns import takes
from bayesbench.papers.diagnosis.fit import ColumnFit, only, without
from bayesbench.papers.diagnosis.moves import first_moves, is_shared, is_usual
from bayesbench.papers.diagnosis.scope import CLIMB, FINAL, Scope
from bayesbench.papers.diagnosis.search import Outcome, Search

_VOTERS, _MOST_VOTERS = 2, 3
_QUICK_ENOUGH = 0.02  # estimated seconds of a job, for the rare steps to be tried


@dataclass
class Found:
    """The best candidate so far."""

    best: Candidate
    voters: list[str] = field(default_factory=list)  # the columns that chose the protocol
    identified: set[str] = field(default_factory=set)
    present: set[str] = field(default_factory=set)  # steps that are there, whichever their method
    # What each column was run as.
    tried: dict[str, dict[Candidate, pd.DataFrame]] = field(default_factory=dict)
    searched: set[str] = field(default_factory=set)  # datasets

    def is_borne_out(self, fits: Mapping[str, ColumnFit]) -> bool:
        """Return whether a column that chose the protocol fits it."""
        return any(fits[title].fits for title in self.voters if title in fits)


class ProtocolSearch:
    """A search on all datasets but those `left_out`."""

    def __init__(self, scope: Scope, left_out: Collection[str] = ()) -> None:
        self._scope, self._space, self._left_out = scope, scope.space, left_out
        self._start, self._pinned = scope.space.start, set[str]()
        if share := scope.single_holdout:
            self._start = self._space.changed(self._start, {"kind": HOLDOUT, "test_size": share})
            self._pinned = {"kind", "test_size"}

    def run(self) -> Found:
        found = self._protocol()
        for column in self._scope.columns:
            if column not in found.voters:
                self._adopt(found, [column], self._search([column], found.voters, found.best))
        self._try_holdouts(found)
        for column in self._scope.columns:
            self._try_tuning(found, column)
        found.identified |= self._pinned & {"kind"}  # two holdouts of half the size would do too
        return found

    def seconds(self, column: str) -> float:
        """Estimate the CPU seconds that a column's search takes."""
        voters = self._scope.columns[:_VOTERS]
        held = [] if column in voters else voters
        steps = self._first_moves([column], held, self._start)
        rows = self._rows([column], steps, self._start).get(column, [])
        return len(steps) * sum(self._scope.seconds(self._start, column, n, CLIMB) for n in rows)

    def _protocol(self) -> Found:
        """Let the cheapest columns choose. If ours is not a paper's learner, others do it alone."""
        columns = self._scope.columns
        groups = [columns[:_VOTERS]] + [[each] for each in columns[:_MOST_VOTERS] if columns[1:]]
        closest = Found(self._start)
        while groups:
            voters = groups.pop(0)
            if outcome := self._search(voters, [], self._start):
                found, fitting = Found(self._start, voters), self._fitting(outcome, voters)
                self._adopt(found, voters, outcome)
                if fitting == voters:
                    return found
                closest = closest if closest.voters else found
                groups.sort(key=lambda group: group != fitting)
        return closest

    def _try_holdouts(self, found: Found) -> None:
        """Take the table for several holdouts, if only their wider gaps let two columns fit.

        One column is no evidence, since another program for its learner gives wide gaps too.
        """
        scope, best = self._scope, found.best
        if best["kind"] == HOLDOUT or len(scope.columns) < 2:
            return
        fits = self._judged(best, scope.columns)
        if len(level := [t for t, fit in fits.items() if fit.is_level and not fit.fits]) < 2:
            return
        size = max(0.2, 1 / best["folds"])
        other = self._space.changed(best, {"kind": HOLDOUT, "test_size": size})
        gained = sum(fit.fits for fit in self._judged(other, level).values())
        if gained >= 2 and gained > sum(fit.fits for fit in fits.values()):
            found.best = other
            found.identified &= other.keys()

    def _try_tuning(self, found: Found, column: str) -> None:
        """Tune a column's learner on the training rows, if the printed scores are better."""
        choice, scope = own(column, "tune"), self._scope
        if choice not in found.best:
            return
        fit = self._judged(found.best, [column])[column]
        if fit.lean <= 0 or fit.fits:
            return
        tuned = self._space.changed(found.best, {choice: True})
        names = [n for n in scope.affordable(tuned, [column])[column] if n not in self._left_out]
        if 2 * len(names) >= fit.cells / len(self._space.metrics):
            search = Search(scope, {column: names}, [found.best, tuned], is_thorough=False)
            search.climb(lambda *_: False)
            outcome = search.confirm()
            found.tried.setdefault(column, {}).update(outcome.tried)
            if outcome.best == tuned:  # its other choices were made without tuning
                found.identified = {c for c in found.identified if split(c)[0] != column}
                found.identified |= outcome.identified & {choice}
                found.present, found.best = found.present & tuned.keys(), tuned

    def _judged(self, candidate: Candidate, columns: list[str]) -> dict[str, ColumnFit]:
        scope = self._scope
        rows = scope.affordable(candidate, columns)
        [cells] = scope.run("Running all datasets.", [candidate], rows, FINAL).values()
        cells = without(cells, self._left_out)
        return {title: scope.fit.judge(only(cells, "learner", [title])) for title in columns}

    def _search(self, columns: list[str], held: list[str], start: Candidate) -> Outcome | None:
        """Vary what bears on these columns and not on those `held`, in ever wider circles."""
        steps = self._first_moves(columns, held, start)
        if not steps or not (rows := self._rows(columns, steps, start)):
            return None
        is_thorough, is_free = self._are_quick(columns), partial(self._is_free, columns, held)
        variants = [] if held else self._scope.subject.variants.values()
        search = Search(self._scope, rows, [start, *variants], is_thorough)
        if not is_thorough:
            search.climb(lambda c, move: is_free(c, move) and not is_shared(move))
        search.climb(lambda c, move: is_free(c, move) and is_usual(c, move, is_thorough))
        outcome = search.confirm()
        # One column that fits has found the protocol, and the other gets a search of its own.
        if not self._fitting(outcome, columns):
            search.climb_on_all(outcome.best)
            outcome = search.confirm()
        is_first = columns == self._scope.columns[:_VOTERS]
        costs = [fmean(self._scope.cost(outcome.best, t, n) for n in rows[t]) for t in rows]
        if is_first and max(costs) <= _QUICK_ENOUGH and not self._fitting(outcome, columns):
            search.climb(is_free)
            # A rare step that only comes closer is more likely to mask another learner.
            return max(outcome, search.confirm(), key=lambda o: len(self._fitting(o, columns)))
        return outcome

    def _fitting(self, outcome: Outcome, columns: list[str]) -> list[str]:
        return [title for title, fit in self._judged(outcome.best, columns).items() if fit.fits]

    def _are_quick(self, columns: list[str]) -> bool:
        """Return whether the cheapest column counts on bins, which takes a millisecond."""
        return takes(self._space.columns[columns[0]].learners[0], "discretize")

    def _rows(
        self, columns: list[str], steps: list[Move], start: Candidate
    ) -> dict[str, list[str]]:
        rows = {}
        for column in columns:
            learners = self._space.columns[column].learners
            readings = [self._space.changed(start, {own(column, "learner"): n}) for n in learners]
            own_steps = [move for move in steps if self._is_free([column], [], start, move)]
            # A quick learner tries every discretizer, and the others that it may be do not.
            dearest = readings[:1] if takes(learners[0], "discretize") else readings
            rows[column] = self._scope.searchable(
                dearest, column, len(own_steps) + 1, self._left_out
            )
        return {column: names for column, names in rows.items() if names}

    def _first_moves(self, columns: list[str], held: list[str], start: Candidate) -> list[Move]:
        return [
            move
            for move in first_moves(self._space, start)
            if self._is_free(columns, held, start, move)
            and is_usual(start, move, self._are_quick(columns))
        ]

    def _is_free(self, columns: list[str], held: list[str], centre: Candidate, move: Move) -> bool:
        other = self._space.changed(centre, move)

        def bears_on(titles: Iterable[str]) -> bool:
            study = self._space.study
            return any(study(centre, [], [t], 2) != study(other, [], [t], 2) for t in titles)

        return not self._pinned & move.keys() and bears_on(columns) and not bears_on(held)

    def _adopt(self, found: Found, columns: list[str], outcome: Outcome | None) -> None:
        if outcome:
            found.best = outcome.best
            found.present &= outcome.best.keys()
            found.identified &= outcome.best.keys()
            if self._fitting(outcome, columns) == columns:
                found.present |= outcome.present
                found.identified |= outcome.identified
            found.searched |= set(outcome.cells.index.unique("dataset"))
            for column in columns:
                found.tried[column] = dict(outcome.tried)
