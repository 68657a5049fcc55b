"""Answers both questions for one claim of each kind."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise

import numpy as np
import pandas as pd

from bayesbench.config.draw import DEFAULT_DRAW, DrawRule
from bayesbench.replication import truth
from bayesbench.replication.expectation import (
    Expectation,
    expect_gap,
    expect_ratio,
    expect_record,
    expect_zeros,
)
from bayesbench.replication.runs import Runs
from bayesbench.replication.truth import HOLDS, REVERSED, UNDECIDED, WEAKER, Gap
from bayesbench.report.style import plain_number
from bayesbench.report.wording import p_clause
from bayesbench.stats.records import Record, Scores, ratio, record

Pair = tuple[str, str]


@dataclass(frozen=True)
class Ruling:
    verdict: str = ""
    printed: str = ""
    ours: str = ""
    expectation: Expectation | None = None
    printed_value: float | None = None  # of the expectation's statistic
    share: float = math.nan  # of the runs in which the paper would have drawn the conclusion
    detectable: float = math.nan  # the least shift in the metric that would have been caught
    notes: tuple[str, ...] = ()
    misprint: bool = False  # the paper's own cells give another record than it prints

    @property
    def reproduced(self) -> bool | None:
        if self.expectation is None or self.printed_value is None:
            return None
        return bool(self.expectation.interval.holds(self.printed_value))

    def noting(self, note: str) -> "Ruling":
        return replace(self, notes=(*self.notes, note))


@dataclass(frozen=True)
class RecordTerms:
    pair: Pair
    rule: DrawRule
    tails: str
    printed: Record | None = None
    lead: int = 1  # the claimed one: -1 if the second learner is said to win, 0 if neither
    # The datasets whose data are not the paper's, with its own outcome there if that is known.
    others: Mapping[str, float] = field(default_factory=dict)


def rule_on_record(runs: Runs, terms: RecordTerms) -> Ruling:
    ruling, outcomes, ours = _record_so_far(runs, terms)
    lead = terms.lead
    a, b = terms.pair[:: lead or 1]
    claimed = Record(ours.loss, ours.draw, ours.win) if lead < 0 else ours
    sign = truth.sign_of_record(claimed, terms.tails)
    if len(runs.datasets) == 1:
        sign = Gap.between(runs, a, b).sign(terms.tails)
    wins, losses = ((outcomes == side * (lead or 1)).sum(axis=1) for side in (1, -1))
    drawn = wins > losses
    clean_sweep = Record(len(runs.datasets), 0, 0)
    if len(runs.datasets) > 1 and clean_sweep.p_value(terms.tails) > truth.ALPHA:
        ruling = ruling.noting("No sign test on so few datasets could be significant.")
    if (terms.printed or clean_sweep).p_of_leader(terms.tails) <= truth.ALPHA:
        drawn &= _are_significant(wins, losses, terms.tails)
    if not terms.printed:
        least = truth.least_significant_gain(runs, a, b, _of_means(terms.rule), terms.tails)
        ruling = replace(ruling, detectable=least)
    if not lead:
        return replace(ruling, verdict=UNDECIDED).noting("The printed record favours neither.")
    assert ruling.expectation
    excess = (ruling.printed_value or 0) - ruling.expectation.interval.centre
    is_overstated = ruling.reproduced is False and lead * excess > 0
    return replace(ruling, verdict=truth.of_lead(sign, is_overstated), share=drawn.mean())


def rule_on_level(runs: Runs, terms: RecordTerms, margin: float | None) -> Ruling:
    ruling, outcomes, _ = _record_so_far(runs, terms)
    gap = Gap.between(runs, *terms.pair)
    separated = _are_significant((outcomes > 0).sum(1), (outcomes < 0).sum(1), terms.tails)
    ours = f"{ruling.ours}; mean lead {gap.mean:z.4f} ± {gap.reach('one'):.4f}"
    ruling = replace(ruling, ours=ours, share=1 - separated.mean())
    if not terms.printed:
        ruling = replace(ruling, detectable=gap.detectable("two"))
    if margin is None:
        return replace(ruling, verdict=UNDECIDED).noting(
            "A claim of no difference needs a `margin`, within which learners count as level."
        )
    verdict = truth.of_equivalence(gap, margin)
    return replace(ruling, verdict=verdict).noting(f"Level means within {margin:g} in the mean.")


def rule_on_order(runs: Runs, learners: list[str], tails: str) -> Ruling:
    steps = list(pairwise(learners))
    ends = Gap.between(runs, learners[0], learners[-1]).sign(tails)
    ruling = _on_means(runs, steps, tails, lambda signs: truth.of_order(signs, ends))
    if ruling.verdict == UNDECIDED and ends > 0:
        ruling = ruling.noting("The first is significantly ahead of the last, but not each step.")
    return replace(ruling, printed=", ".join(learners), ours=means_text(runs, learners))


def rule_on_best(runs: Runs, learner: str, rivals: list[str], tails: str) -> Ruling:
    steps = [(learner, rival) for rival in rivals]
    ruling = _on_means(runs, steps, tails, lambda signs: truth.of_lead(min(signs), False))
    return replace(ruling, ours=means_text(runs, [learner, *rivals]))


def rule_on_ratio(runs: Runs, pair: Pair, printed: float, rounding: float, tails: str) -> Ruling:
    expectation = expect_ratio(runs, pair, rounding)
    side = 1 if printed > 1 else -1
    ratios = ratio(Scores(runs.values, runs.lower_is_better), *pair).dropna().to_numpy()
    gap = Gap.of(side * (ratios - 1))
    falls_short = gap.mean + gap.reach() < abs(printed - 1) - rounding
    verdict = truth.of_lead(gap.sign(tails), falls_short)
    return Ruling(
        WEAKER if verdict == HOLDS and falls_short else verdict,
        f"{printed:g}",
        f"{ratios.mean():.2f} ± {gap.reach():.2f}",
        expectation,
        printed,
        (side * (expectation.simulated - 1) > 0).mean(),
        expectation.detectable(),
    )


def rule_on_zeros(runs: Runs, learner: str, printed: int) -> Ruling:
    """It is a count of these very datasets, so only the seeds leave doubt."""
    expectation = expect_zeros(runs, learner)
    counts, mean = expectation.simulated, expectation.interval.centre
    verdict = HOLDS if round(mean) >= printed else UNDECIDED
    if printed > expectation.interval.high:
        verdict = WEAKER if counts.any() else REVERSED
    share = (counts >= printed).mean()
    return Ruling(verdict, str(printed), f"{mean:.1f}", expectation, printed, share)


def means_text(runs: Runs, learners: list[str]) -> str:
    means = runs.values[learners].mean()
    return best_first(means, runs.lower_is_better)


def best_first(means: pd.Series, lower_is_better: bool) -> str:
    digits = 4 if means.abs().between(0.01, 1).all() else 3
    ordered = means.sort_values(ascending=lower_is_better, kind="stable").items()
    return ", ".join(f"{name} {plain_number(mean, digits=digits)}" for name, mean in ordered)


def record_text(found: Record | None, tails: str) -> str:
    return f"{found} ({p_clause(found.p_of_leader(tails))})" if found else ""


def _record_so_far(runs: Runs, terms: RecordTerms) -> tuple[Ruling, np.ndarray, Record]:
    """The answer to the first question, each run's outcomes, and the record of our means."""
    printed, outcomes = terms.printed, runs.outcomes(*terms.pair, terms.rule)
    others = terms.others if printed else {}
    expectation = expect_record(runs, terms.pair, terms.rule, others, terms.lead or 1)
    ours = record(Scores(runs.values, runs.lower_is_better), *terms.pair, _of_means(terms.rule))
    ruling = Ruling(
        "", record_text(printed, terms.tails), record_text(ours, terms.tails), expectation
    )
    if printed:
        lead, least = printed.win - printed.loss, expectation.detectable()
        ruling = replace(ruling, printed_value=lead, detectable=least)
    if terms.rule.needs_folds:
        typical = "/".join(f"{(outcomes == side).sum(axis=1).mean():.0f}" for side in (1, 0, -1))
        ruling = ruling.noting(f"Ours compares means; by its t-test, a run gives about {typical}.")
    return ruling, outcomes, ours


def _of_means(rule: DrawRule) -> DrawRule:
    """A test over folds would take our seeds for samples, and find more with every seed."""
    return DrawRule.parse(DEFAULT_DRAW) if rule.needs_folds else rule


def _on_means(
    runs: Runs, steps: list[Pair], tails: str, verdict_of: Callable[[list[int]], str]
) -> Ruling:
    """For a claim that the first of each pair has the better mean. The closest pair is shown."""
    gaps = [Gap.between(runs, a, b) for a, b in steps]
    gains = [runs.better * (runs.simulated(a) - runs.simulated(b)) for a, b in steps]
    closest = int(np.argmin([gap.mean for gap in gaps]))
    return Ruling(
        verdict_of([gap.sign(tails) for gap in gaps]),
        expectation=expect_gap(runs, gains[closest], "lead of {} over {}".format(*steps[closest])),
        share=np.all([gain.mean(axis=1) > 0 for gain in gains], axis=0).mean(),
        detectable=max(gap.detectable(tails) for gap in gaps),
    )


def _are_significant(wins: np.ndarray, losses: np.ndarray, tails: str) -> np.ndarray:
    pairs = zip(wins.tolist(), losses.tolist(), strict=True)
    return np.array([_is_significant(won, lost, tails) for won, lost in pairs])


@cache
def _is_significant(wins: int, losses: int, tails: str) -> bool:
    return Record(wins, 0, losses).p_of_leader(tails) <= truth.ALPHA
