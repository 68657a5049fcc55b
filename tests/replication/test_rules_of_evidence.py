"""The two questions, on runs whose truth is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bayesbench.config.draw import DrawRule
from bayesbench.replication import rulings
from bayesbench.replication.cells import printed_unit, tolerance
from bayesbench.replication.columns import judge_column
from bayesbench.replication.expectation import expect_record
from bayesbench.replication.rulings import RecordTerms
from bayesbench.replication.runs import DatasetRuns, Runs
from bayesbench.replication.truth import Gap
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
        (12, (12, 0, 8), "undecided", True),
        (9, (10, 1, 9), "weaker", False),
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
    assert (ruling.verdict, ruling.reproduced) == ("undecided", True)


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
    ("gains", "margin", "verdict"),
    [
        (np.linspace(-0.005, 0.007, 20), 0.01, "holds"),
        (np.linspace(-0.005, 0.007, 20), None, "undecided"),
        (np.linspace(-0.1, 0.1, 20), 0.01, "undecided"),
        (np.linspace(-0.01, 0.035, 20), 0.01, "weaker"),
        (np.linspace(0.02, 0.04, 20), 0.01, "reversed"),
    ],
)
def test_no_difference_must_be_shown_within_a_margin(gains, margin, verdict):
    terms = RecordTerms(("A", "B"), EXACT, "two")
    assert rulings.rule_on_level(runs_with(gains), terms, margin).verdict == verdict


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
