"""The two questions, on runs whose truth is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bayesbench.config.draw import DrawRule
from bayesbench.papers.replication import rulings
from bayesbench.papers.replication.cells import judge_column, printed_unit, tolerance
from bayesbench.papers.replication.claims import Check, scrutinise
from bayesbench.papers.replication.conclusions import Gap
from bayesbench.papers.replication.reproducibility import expect_record
from bayesbench.papers.replication.rulings import RecordTerms, Ruling
from bayesbench.papers.replication.simulation import DatasetRuns, Runs
from bayesbench.stats.prediction import Interval
from bayesbench.stats.records import Record, Scores, outcomes, t_test_signs

EXACT = DrawRule.parse("exact")


def runs_with(gains, noise=0.001, ours=10, theirs=1, seed=0):
    """A beats B by `gains`, one per dataset, and C is 0.05 behind B."""
    rng, datasets = np.random.default_rng(seed), {}
    for number, gain in enumerate(gains):
        folds = np.array([0.2 - gain, 0.2, 0.25]) + rng.normal(0, noise * 5**0.5, (ours, 5, 3))
        own = DatasetRuns.of_repeats(f"d{number}", folds.mean(axis=1), theirs, 1e-4)
        datasets[own.name] = replace(own, folds=folds)
    return Runs(datasets, ["A", "B", "C"], True, dict.fromkeys(datasets, 0.25))


def ruled(runs, printed=None, rule=EXACT, **terms):
    printed = printed and Record(*printed)
    lead = printed.lead if printed else 1
    return rulings.rule_on_record(
        runs, RecordTerms(("A", "B"), rule, "two", printed, lead, **terms)
    )


def test_a_cells_interval_is_students_for_one_more_run():
    values = np.array([[0.2], [0.22], [0.19], [0.25], [0.21]])
    interval = DatasetRuns.of_repeats("d", values, 2, 0.0).interval(0, 0.0005)
    reach = stats.t.ppf(0.995, 4) * values.std(ddof=1) * (1 / 2 + 1 / 5) ** 0.5 + 0.0005
    assert (interval.low, interval.high) == pytest.approx((0.214 - reach, 0.214 + reach))


def test_a_spread_of_zero_still_allows_for_one_row():
    interval = DatasetRuns.of_repeats("d", np.full((10, 1), 0.1), 1, 0.01).interval(0)
    assert interval.holds(0.11) and not interval.holds(0.12)
    record = expect_record(runs_with([0.1] * 20), ("A", "B"), EXACT).interval
    assert record.holds(19) and not record.holds(16)


def test_the_tolerance_has_a_floor():
    assert tolerance("rmse", 0.3, Interval(0.3, 0.0001, 9)) == 0.005
    assert tolerance("rmse", 0.3, Interval(0.3, 0.01, 9)) == pytest.approx(0.0325, abs=1e-4)
    assert tolerance("leaves", 50, Interval(50, 0.1, 9)) == 5
    for metric in ("kappa", "mcc", "brier", "log_loss", "a_users_own"):
        assert tolerance(metric, 0.9, Interval(0.9, 0.0001, 9)) == 0.005


def test_the_unit_of_a_table_is_its_last_place():
    assert printed_unit([0.1, 0.2345]) == 1e-4 and printed_unit([0.5], 2) == 0.01


@pytest.mark.parametrize("text", ["t_test:0.05", "corrected_t_test:0.1:one_tailed"])
def test_many_t_tests_at_once_equal_the_single_one(text):
    rule, gaps = DrawRule.parse(text), np.random.default_rng(0).normal(0.3, 1, (60, 12))
    gaps[0], gaps[1], gaps[2:30] = 0, -0.5, -gaps[2:30]
    folds = pd.concat({n: pd.DataFrame({"A": row, "B": 0.0}) for n, row in enumerate(gaps)})
    scores = Scores(folds.groupby(level=0).mean(), False, folds, dict.fromkeys(range(60), 0.1))
    found = t_test_signs(np.full(60, 12), gaps.sum(1), (gaps**2).sum(1), rule, 0.1)
    assert found.tolist() == outcomes(scores, "A", "B", rule).tolist() and len(set(found)) == 3


@pytest.mark.parametrize(("ours", "theirs"), [(10, 1), (10, 10)])
def test_true_records_pass_and_flattered_ones_do_not(ours, theirs):
    gains, missed, caught = np.linspace(-0.02, 0.02, 40), 0, 0
    for seed in range(100):
        interval = expect_record(
            runs_with(gains, 0.005, ours, theirs, seed), ("A", "B"), EXACT
        ).interval
        paper = runs_with(gains, 0.005, theirs, theirs, seed + 1000).values
        missed += not interval.holds(np.sign(paper.B - paper.A).sum())
        caught += not interval.holds(np.sign(paper.B - paper.A + 0.01).sum())
    assert missed <= 3 and caught >= 70


@pytest.mark.parametrize(
    ("wins", "printed", "verdict", "reproduced"),
    [
        (18, (18, 0, 2), "holds", True),
        (18, (12, 0, 8), "holds", False),
        (12, (18, 0, 2), "weaker", False),
        (9, (18, 0, 2), "weaker", False),
        (12, (12, 0, 8), "agrees", True),
        (9, (10, 1, 9), "agrees", False),
        (2, (12, 0, 8), "reversed", False),
        (2, (18, 0, 2), "reversed", False),
        (2, (2, 0, 18), "holds", True),
        (12, None, "undecided", None),
    ],
)
def test_the_two_questions_are_answered_apart(wins, printed, verdict, reproduced):
    ruling = ruled(runs_with([0.05] * wins + [-0.05] * (20 - wins)), printed)
    assert (ruling.verdict, ruling.reproduced) == (verdict, reproduced)


def test_a_lead_that_turns_by_chance_is_not_reversed():
    ruling = ruled(runs_with([0.0] * 62, seed=1), (31, 1, 30))
    assert (ruling.verdict, ruling.reproduced) == ("agrees", True)


def test_more_seeds_are_no_more_evidence():
    rule, gains = DrawRule.parse("t_test:0.05"), [0.002] * 5 + [-0.002] * 3
    few, many = (ruled(runs_with(gains, ours=n), rule=rule) for n in (10, 400))
    assert few.ours == many.ours == "5/0/3 (p = 0.7266)" and many.verdict == "undecided"


def test_the_share_and_the_power_are_those_of_the_protocol():
    clear, noisy = (ruled(runs_with([0.002] * 20, noise)) for noise in (0.0001, 0.02))
    assert clear.share == 1 and noisy.share < 0.5
    gains = np.linspace(-0.02, 0.02, 40)
    least = ruled(runs := runs_with(gains, 0.005), (20, 0, 20)).detectable
    interval = expect_record(runs, ("A", "B"), EXACT).interval
    for gain, is_caught in ((least, True), (least / 2, False)):
        leads = runs.outcomes("A", "B", EXACT, gain).sum(axis=1)
        assert (interval.holds(leads).mean() <= 0.2) == is_caught


def test_other_data_cannot_count_against_a_printed_record():
    runs = runs_with([0.05] * 20)
    others = {f"d{number}": -1.0 for number in range(4)}
    assert not ruled(runs, (16, 0, 4)).reproduced
    assert ruled(runs, (16, 0, 4), others=others).reproduced
    assert ruled(runs, (18, 0, 2), others=dict.fromkeys(others, np.nan)).reproduced


@pytest.mark.parametrize(
    ("gains", "keys", "verdict"),
    [
        (np.linspace(-0.005, 0.007, 20), {"margin": 0.01}, "holds"),
        (np.linspace(-0.005, 0.007, 20), {}, "undecided"),
        (np.linspace(-0.1, 0.1, 20), {"margin": 0.01}, "undecided"),
        (np.linspace(-0.01, 0.035, 20), {"margin": 0.01, "margin_is_theirs": True}, "undecided"),
        (np.linspace(0.02, 0.04, 20), {"margin": 0.01, "margin_is_theirs": True}, "reversed"),
        (np.linspace(0.02, 0.04, 20), {"margin": 0.01}, "undecided"),
        (np.linspace(0.02, 0.04, 20), {"or_better": True}, "holds"),
        (np.linspace(-0.04, -0.02, 20), {"or_better": True}, "undecided"),
    ],
)
def test_only_the_papers_own_margin_can_reverse_a_claim_of_no_difference(gains, keys, verdict):
    ruling = rulings.rule_on_level(runs_with(gains), RecordTerms(("A", "B"), EXACT, "two"), **keys)
    assert ruling.verdict == verdict
    is_marked = any("That margin is ours" in note for note in ruling.notes)
    assert is_marked == ("margin" in keys and "margin_is_theirs" not in keys)


@pytest.mark.parametrize(("wins", "verdict"), [(11, "agrees"), (19, "weaker"), (1, "weaker")])
def test_no_significant_difference_is_judged_by_the_papers_own_test(wins, verdict):
    runs = runs_with([0.05] * wins + [-0.05] * (20 - wins))
    terms = RecordTerms(("A", "B"), EXACT, "two", Record(11, 0, 9), significant=False)
    assert rulings.rule_on_level(runs, terms).verdict == verdict


def test_the_authors_own_significance_comes_before_that_of_their_record():
    behind, level = (runs_with([0.05] * wins + [-0.05] * (20 - wins)) for wins in (2, 12))
    assert ruled(behind, (12, 0, 8), significant=False).verdict == "undecided"
    assert ruled(level, (12, 0, 8), significant=True).verdict == "undecided"
    assert ruled(level, significant=False).verdict == "agrees"
    ahead = runs_with(np.linspace(0.01, 0.03, 12))
    assert rulings.rule_on_order(ahead, ["B", "A"], "two", False).verdict == "undecided"


def test_gaps_that_the_papers_test_calls_ties_reverse_nothing():
    runs, rule = runs_with([-0.002] * 30, noise=0.005, ours=400), DrawRule.parse("t_test:0.05")
    assert ruled(runs, rule=rule).verdict == "reversed"
    assert not ruled(runs, rule=rule, by_tests=True).against


def test_outcomes_that_are_conceded_to_the_paper_count_in_our_record():
    runs = runs_with([0.05] * 4 + [-0.05] * 16)
    assert ruled(runs).verdict == "reversed"
    ruling = ruled(runs, conceded={"d19": 1, "lacking": 1})
    assert ruling.ours.startswith("6/0/15") and not ruling.against


def adverse(verdict, p):
    return Ruling().adverse(verdict, p)


def test_an_adverse_verdict_lists_what_it_survived_and_is_the_mildest_of_its_checks():
    checks = [Check(("a",), adverse("reversed", 0.001)), Check(("b",), adverse("weaker", 0.001))]
    [both], [first] = (scrutinise([(adverse("reversed", 0.001), c)]) for c in (checks, checks[:1]))
    assert (both.verdict, first.verdict) == ("weaker", "reversed")
    assert both.survived[:2] == ("a", "b") and "Holm" in both.survived[2] and not both.depends_on


def test_an_overturned_verdict_names_the_least_that_overturns_it():
    passed, failed = Ruling("holds"), adverse("reversed", 0.001)
    changes = {"a": passed, "b": failed, "c": failed, "ab": passed, "bc": Ruling("undecided")}
    [ruling] = scrutinise([(failed, [Check(tuple(key), each) for key, each in changes.items()])])
    assert ruling.verdict == "undecided" and not ruling.survived
    assert ruling.depends_on == ("a, under which it holds", "b together with c")


@pytest.mark.parametrize(("others", "verdict"), [(1, "reversed"), (9, "undecided")])
def test_holms_correction_covers_all_the_papers_claims(others, verdict):
    ruling, *rest = scrutinise([(adverse("reversed", 0.02), []), *[(Ruling("holds"), [])] * others])
    assert ruling.verdict == verdict and {each.verdict for each in rest} == {"holds"}
    assert f"{others + 1} claims" in (ruling.survived or ruling.depends_on)[0]


@pytest.mark.parametrize(
    ("gain", "order", "verdict"),
    [
        (0.02, "ABC", "holds"),
        (0, "ABC", "undecided"),
        (0.02, "BAC", "weaker"),
        (0, "AB", "undecided"),
        (0.02, "CBA", "reversed"),
    ],
)
def test_an_order_of_means_is_tested_over_the_datasets(gain, order, verdict):
    runs = runs_with(gain + np.linspace(-0.01, 0.01, 12))
    assert rulings.rule_on_order(runs, list(order), "two").verdict == verdict


def test_a_gap_is_tested_as_scipy_does_and_on_one_dataset_with_a_correction():
    runs = runs_with(np.linspace(-0.01, 0.03, 12))
    low, high = stats.ttest_rel(runs.values.B, runs.values.A).confidence_interval()
    gap = Gap.between(runs, "A", "B")
    assert (gap.mean - gap.reach(), gap.mean + gap.reach()) == pytest.approx((low, high))
    few, many = (Gap.between(runs_with([0.0], ours=n), "A", "B").error for n in (10, 1000))
    assert many == pytest.approx(few, rel=0.3)


@pytest.mark.parametrize(
    ("printed", "verdict"), [(0.9, "holds"), (0.6, "weaker"), (1.1, "reversed")]
)
def test_a_ratio(printed, verdict):
    ruling = rulings.rule_on_ratio(
        runs_with(np.linspace(0.01, 0.03, 9)), ("A", "B"), printed, 0.005, "two"
    )
    assert (ruling.verdict, ruling.reproduced) == (verdict, printed == 0.9)


def test_a_column_leans_although_each_cell_could_be_chance():
    noise, deviations = (
        np.random.default_rng(0).normal(0, 0.01, 30).clip(-0.015, 0.015),
        np.full(30, 0.01),
    )
    assert judge_column(("1", "A", "m"), noise, deviations).leans == ""
    assert judge_column(("1", "A", "m"), noise - 0.008, deviations).leans == "low"
    noise[:2] = 0.5
    assert judge_column(("1", "A", "m"), noise, deviations).leans == ""
