"""Answers both questions for one claim of each kind, under one reading of the paper."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise

import numpy as np
import pandas as pd

from bayesbench.config.draw import DEFAULT_DRAW, DrawRule
from bayesbench.papers.replication import conclusions
from bayesbench.papers.replication.conclusions import (
    AGREES,
    HOLDS,
    REVERSED,
    UNDECIDED,
    WEAKER,
    Gap,
)
from bayesbench.papers.replication.reproducibility import (
    Expectation,
    expect_gap,
    expect_ratio,
    expect_record,
    expect_zeros,
)
from bayesbench.papers.replication.simulation import Runs
from bayesbench.report.style import plain_number
from bayesbench.report.wording import p_clause
from bayesbench.stats.records import Record, Scores, outcomes, ratio

Pair = tuple[str, str]
_NO_CLAIM = "We find a lead the other way, but the paper does not call its own significant."


@dataclass(frozen=True)
class Ruling:
    verdict: str = ""
    printed: str = ""
    ours: str = ""
    expectation: Expectation | None = None
    printed_value: float | None = None  # of the expectation's statistic
    share: float = math.nan  # of the runs in which the paper would have reached the conclusion
    detectable: float = math.nan  # the least shift in the metric that would have been caught
    notes: tuple[str, ...] = ()
    misprint: bool = False  # the paper's own cells give another record than it prints
    against: Mapping[str, float] = field(default_factory=dict)  # the p of each adverse verdict
    depends_on: tuple[str, ...] = ()  # what overturned an adverse verdict
    survived: tuple[str, ...] = ()  # the checks that did not overturn it

    @property
    def reproduced(self) -> bool | None:
        if self.expectation is None or self.printed_value is None:
            return None
        return bool(self.expectation.interval.holds(self.printed_value))

    def noting(self, note: str) -> "Ruling":
        return replace(self, notes=(*self.notes, note))

    def adverse(self, verdict: str, p: float) -> "Ruling":
        """Add evidence against the claim. What reverses a claim also makes it weaker."""
        against = dict(self.against)
        for each in conclusions.ADVERSE[conclusions.ADVERSE.index(verdict) :]:
            against[each] = min(p, against.get(each, 1.0))
        return replace(self, verdict=REVERSED if REVERSED in against else WEAKER, against=against)


@dataclass(frozen=True)
class RecordTerms:
    pair: Pair
    rule: DrawRule
    tails: str
    printed: Record | None = None  # on the datasets that we have, if the paper's cells give that
    lead: int = 1  # the claimed one: -1 if the second learner is said to win, 0 if neither
    # The datasets whose data are not the paper's, with its own outcome there if that is known.
    others: Mapping[str, float] = field(default_factory=dict)
    significant: bool | None = None  # in the authors' words
    whole: Record | None = None  # on all the paper's datasets
    # Outcomes that are granted to the paper, on datasets that we lack or are unsure of.
    conceded: Mapping[str, float] = field(default_factory=dict)
    by_tests: bool = False  # a draw rule that tests the folds also decides the conclusion

    @property
    def is_not_significant(self) -> bool:
        """Whether the paper finds no significant difference, in its words or else by its record."""
        if self.significant is not None:
            return not self.significant
        found = self.whole or self.printed
        return bool(found and size(found) > 1 and found.p_of_leader(self.tails) > conclusions.ALPHA)


def rule_on_record(runs: Runs, terms: RecordTerms) -> Ruling:
    """Rule on a claim that one learner wins on more datasets than it loses on."""
    ruling, simulated, ours = _record_so_far(runs, terms)
    lead = terms.lead or 1
    a, b = terms.pair[::lead]
    sign, p = _test_of(runs, (a, b), ours if lead > 0 else _turned(ours), terms)
    wins, losses = ((simulated == side * lead).sum(axis=1) for side in (1, -1))
    is_reached = wins > losses
    clean_sweep = Record(len(runs.datasets), 0, 0)
    if len(runs.datasets) > 1 and clean_sweep.p_value(terms.tails) > conclusions.ALPHA:
        ruling = ruling.noting("On so few datasets, even a clean sweep could be chance.")
    if (terms.printed or clean_sweep).p_of_leader(terms.tails) <= conclusions.ALPHA:
        is_reached &= _are_significant(wins, losses, terms.tails)
    if not terms.printed:
        least = conclusions.least_significant_gain(runs, a, b, _of_means(terms.rule), terms.tails)
        ruling = replace(ruling, detectable=least)
    if not terms.lead:
        verdict = UNDECIDED if sign else AGREES
        return replace(ruling, verdict=verdict).noting("The printed record favours neither.")
    ruling = replace(ruling, verdict=HOLDS if sign > 0 else UNDECIDED, share=is_reached.mean())
    if sign > 0:
        return ruling
    if not sign and terms.is_not_significant:
        return replace(ruling, verdict=AGREES)
    if terms.significant is False:
        return ruling.noting(_NO_CLAIM)
    if sign < 0:
        ruling = ruling.adverse(REVERSED, p)
    p_printed = _p_of_printed(ruling, lead)
    return ruling if p_printed is None else ruling.adverse(WEAKER, p_printed)


def rule_on_level(
    runs: Runs,
    terms: RecordTerms,
    margin: float | None = None,
    margin_is_theirs: bool = False,
    or_better: bool = False,
) -> Ruling:
    """Rule on a claim that two learners do not differ, or that the first is no worse."""
    ruling, simulated, ours = _record_so_far(runs, terms)
    gap, (sign, p) = Gap.between(runs, *terms.pair), _test_of(runs, terms.pair, ours, terms)
    wins, losses = (simulated > 0).sum(axis=1), (simulated < 0).sum(axis=1)
    is_parted = _are_significant(wins, losses, terms.tails) & ~((wins > losses) & or_better)
    text = f"{ruling.ours}; mean lead {gap.mean:z.4f} ± {gap.reach('one'):.4f}"
    ruling = replace(ruling, verdict=UNDECIDED, ours=text, share=1 - is_parted.mean())
    if not terms.printed:
        ruling = replace(ruling, detectable=gap.detectable("two"))
    if margin is not None:
        whose = "the paper's" if margin_is_theirs else "ours, since the paper gives none"
        ruling = ruling.noting(f"Level means a mean gap within {margin:g}. That margin is {whose}.")
    distance = -gap.mean if or_better else abs(gap.mean)
    is_within = margin is not None and distance + gap.reach("one") < margin
    if (or_better and sign > 0) or (is_within and not (sign and terms.significant is False)):
        return replace(ruling, verdict=HOLDS)
    if margin is not None and margin_is_theirs and distance - gap.reach() > margin:
        return ruling.adverse(REVERSED, gap.p_value(math.copysign(margin, gap.mean)))
    if not sign and terms.is_not_significant:
        return replace(ruling, verdict=AGREES)
    if sign and terms.significant is False:
        p_printed = _p_of_printed(ruling, -sign)
        return ruling if p_printed is None else ruling.adverse(WEAKER, max(p, p_printed))
    if margin_is_theirs:
        return ruling
    return replace(ruling, depends_on=("how close counts as level, which the paper does not say",))


def rule_on_order(
    runs: Runs, learners: list[str], tails: str, significant: bool | None = None
) -> Ruling:
    """Rule on a claim that the learners' means stand in this order, best first."""
    steps = list(pairwise(learners))
    ends = Gap.between(runs, learners[0], learners[-1])
    ruling = _on_means(
        runs, steps, tails, significant, WEAKER if ends.sign(tails) > 0 else REVERSED
    )
    if len(steps) > 1 and ends.sign(tails) < 0 and significant is not False:
        ruling = ruling.adverse(REVERSED, ends.p_value())
    if ruling.verdict in (UNDECIDED, AGREES) and ends.sign(tails) > 0:
        ruling = ruling.noting("The first is significantly ahead of the last, but not each step.")
    return replace(ruling, ours=means_text(runs, learners))


def rule_on_best(
    runs: Runs, learner: str, rivals: list[str], tails: str, significant: bool | None = None
) -> Ruling:
    """Rule on a claim that one learner has a better mean than each rival."""
    ruling = _on_means(runs, [(learner, rival) for rival in rivals], tails, significant, REVERSED)
    return replace(ruling, ours=means_text(runs, [learner, *rivals]))


def rule_on_ratio(
    runs: Runs,
    pair: Pair,
    printed: float,
    rounding: float,
    tails: str,
    significant: bool | None = None,
) -> Ruling:
    """Rule on a claim about the mean over datasets of one learner's score over another's."""
    expectation = expect_ratio(runs, pair, rounding)
    side = 1 if printed > 1 else -1
    ratios = ratio(Scores(runs.values, runs.lower_is_better), *pair).dropna().to_numpy()
    gap, claimed = Gap.of(side * (ratios - 1)), abs(printed - 1) - rounding
    sign = gap.sign(tails)
    ruling = Ruling(
        HOLDS if sign > 0 else UNDECIDED,
        f"a mean ratio of {printed:g}",
        f"{ratios.mean():.2f} ± {gap.reach():.2f}",
        expectation,
        printed,
        (side * (expectation.simulated - 1) > 0).mean(),
        expectation.detectable(),
    )
    if significant is False:
        return ruling if sign else replace(ruling, verdict=AGREES)
    if sign < 0:
        ruling = ruling.adverse(REVERSED, gap.p_value())
    falls_short = gap.mean + gap.reach() < claimed
    return ruling.adverse(WEAKER, gap.p_value(claimed)) if falls_short else ruling


def rule_on_zeros(runs: Runs, learner: str, printed: int) -> Ruling:
    """Rule on a count of datasets with a value of 0. Only the seeds leave doubt about it."""
    expectation = expect_zeros(runs, learner)
    counts, mean = expectation.simulated, expectation.interval.centre
    verdict, share = HOLDS if round(mean) >= printed else UNDECIDED, (counts >= printed).mean()
    ruling = Ruling(verdict, str(printed), f"{mean:.1f}", expectation, printed, share)
    if (p := _p_of_printed(ruling, 1)) is None:
        return ruling
    return ruling.adverse(WEAKER if counts.any() else REVERSED, p)


def means_text(runs: Runs, learners: list[str]) -> str:
    return best_first(runs.values[learners].mean(), runs.lower_is_better)


def best_first(means: pd.Series, lower_is_better: bool) -> str:
    digits = 4 if means.abs().between(0.01, 1).all() else 3
    ordered = means.sort_values(ascending=lower_is_better, kind="stable").items()
    return ", ".join(f"{plain_number(mean, digits=digits)} for {name}" for name, mean in ordered)


def record_text(found: Record | None, tails: str) -> str:
    return f"{found} ({p_clause(found.p_of_leader(tails))})" if found else ""


def size(found: Record) -> int:
    """Return the number of datasets that a record counts."""
    return found.win + found.draw + found.loss


def _turned(found: Record) -> Record:
    return Record(found.loss, found.draw, found.win)


def _record_so_far(runs: Runs, terms: RecordTerms) -> tuple[Ruling, np.ndarray, Record]:
    """Return a ruling on reproducibility alone, each run's outcomes, and our own record."""
    printed, simulated = terms.printed, runs.outcomes(*terms.pair, terms.rule)
    others = {**terms.others, **terms.conceded} if printed else {}
    expectation = expect_record(runs, terms.pair, terms.rule, others, terms.lead or 1)
    ours = _our_record(runs, terms, simulated)
    ruling = Ruling(
        "", record_text(printed, terms.tails), record_text(ours, terms.tails), expectation
    )
    if printed and size(printed) == len(runs.datasets):
        lead, least = printed.win - printed.loss, expectation.detectable()
        ruling = replace(ruling, printed_value=lead, detectable=least)
    elif printed:  # a lead on other datasets is no measure of ours
        ruling = ruling.noting(
            f"The printed record counts {size(printed)} datasets, and we have {len(runs.datasets)}."
        )
    if terms.rule.needs_folds:
        typical = "/".join(f"{(simulated == side).sum(axis=1).mean():.0f}" for side in (1, 0, -1))
        ruling = ruling.noting(
            "Our record counts every gap in the mean score. The paper counts only gaps that pass "
            f"a t-test, and by that rule a rerun gives about {typical}."
        )
    return ruling, simulated, ours


def _our_record(runs: Runs, terms: RecordTerms, simulated: np.ndarray) -> Record:
    """Count the outcomes of our means or, under `by_tests`, those of the median run."""
    if terms.by_tests and terms.rule.needs_folds:
        games = np.trunc(np.median(simulated, axis=0))
    else:
        scores = Scores(runs.values, runs.lower_is_better)
        games = outcomes(scores, *terms.pair, _of_means(terms.rule)).to_numpy()
    counted = [*{**dict(zip(runs.datasets, games, strict=True)), **terms.conceded}.values()]
    return Record(counted.count(1), counted.count(0), counted.count(-1))


def _of_means(rule: DrawRule) -> DrawRule:
    """Swap a test over folds for the default rule: it would take seeds for samples."""
    return DrawRule.parse(DEFAULT_DRAW) if rule.needs_folds else rule


def _test_of(runs: Runs, pair: Pair, ours: Record, terms: RecordTerms) -> tuple[int, float]:
    """Return the sign of a significant lead of the first learner, and its two-tailed p."""
    if size(ours) > 1:
        return conclusions.sign_of_record(ours, terms.tails), ours.p_value()
    gap = Gap.between(runs, *pair)
    return (ours.lead if terms.conceded else gap.sign(terms.tails)), gap.p_value()


def _p_of_printed(ruling: Ruling, side: int) -> float | None:
    """Return the p of a printed figure that lies outside the expected range, on that side."""
    if ruling.expectation is None or ruling.printed_value is None or ruling.reproduced:
        return None
    interval = ruling.expectation.interval
    is_on_side = side * (ruling.printed_value - interval.centre) > 0
    return conclusions.p_of_figure(interval, ruling.printed_value) if is_on_side else None


def _on_means(
    runs: Runs, steps: list[Pair], tails: str, significant: bool | None, if_turned: str
) -> Ruling:
    """Rule on a claim that the first of each pair has the better mean. The closest is drawn."""
    gaps = [Gap.between(runs, a, b) for a, b in steps]
    signs = [gap.sign(tails) for gap in gaps]
    gains = [runs.better * (runs.simulated(a) - runs.simulated(b)) for a, b in steps]
    closest = int(np.argmin([gap.mean for gap in gaps]))
    ruling = Ruling(
        HOLDS if min(signs) > 0 else UNDECIDED,
        expectation=expect_gap(runs, gains[closest], "lead of {} over {}".format(*steps[closest])),
        share=np.all([gain.mean(axis=1) > 0 for gain in gains], axis=0).mean(),
        detectable=max(gap.detectable(tails) for gap in gaps),
    )
    if min(signs) == 0 and significant is False:
        return replace(ruling, verdict=AGREES)
    if min(signs) >= 0:
        return ruling
    if significant is False:
        return ruling.noting(_NO_CLAIM)
    # Any one of the pairs would do, so each has its share of the risk.
    p = len(gaps) * min(gap.p_value() for gap, sign in zip(gaps, signs, strict=True) if sign < 0)
    return ruling.adverse(if_turned, min(p, 1.0))


def _are_significant(wins: np.ndarray, losses: np.ndarray, tails: str) -> np.ndarray:
    pairs = zip(wins.tolist(), losses.tolist(), strict=True)
    return np.array([_is_significant(won, lost, tails) for won, lost in pairs])


@cache
def _is_significant(wins: int, losses: int, tails: str) -> bool:
    return Record(wins, 0, losses).p_of_leader(tails) <= conclusions.ALPHA
