"""The headline's verdict allows for the choice of its pair, and follows the tests below it."""

import numpy as np
import pandas as pd
import pytest

from bayesbench.report.finding import finding
from bayesbench.report.item_list import items_of
from bayesbench.stats.estimates import mean_estimate
from bayesbench.stats.ranks import friedman
from tests.report.made_up import results_of
from tests.report.test_estimates import outputs

CLAIM = "is significantly better"
REPORTS = {
    "records": [{"kind": "win_draw_loss"}],
    "named": [{"kind": "win_draw_loss", "learner": "L0"}],
    "nemenyi": [{"kind": "win_draw_loss", "learner": "L0"}, {"kind": "critical_difference"}],
    "holm": [{"kind": "win_draw_loss", "learner": "L0"}, {"kind": "wilcoxon", "learner": "L0"}],
}


def study_of(folder, report, errors):
    rows = {f"d{i}": {f"L{j}": e for j, e in enumerate(row)} for i, row in enumerate(errors)}
    return results_of(folder, report, rmse=rows)


def headline(results):
    return finding(results, items_of(results))


def share_claimed(folder, report, learners, datasets, studies, lead=0.0):
    """Of simulated studies in which L0 is ahead by `lead` standard deviations."""
    results = study_of(folder, report, np.full((datasets, learners), 0.5))
    items, stream, claims = items_of(results), np.random.RandomState(0), 0
    means = 0.5 - 0.02 * lead * (results.summary["learner"] == "L0")
    for _ in range(studies):
        results.summary["value"] = stream.normal(means, 0.02)
        claims += "L0 " * bool(lead) + CLAIM in finding(results, items)
    return claims / studies


@pytest.mark.parametrize("report", ["records", "named"])
def test_ten_equal_learners_seldom_differ(tmp_path, report):
    assert share_claimed(tmp_path, REPORTS[report], 10, 12, 100) <= 0.05


def test_a_real_lead_is_found(tmp_path):
    assert share_claimed(tmp_path, REPORTS["named"], 10, 12, 20, lead=4) >= 0.8


@pytest.mark.slow
@pytest.mark.parametrize(
    ("report", "learners", "datasets"), [("nemenyi", 10, 12), ("holm", 10, 12), ("named", 3, 30)]
)
def test_equal_learners_seldom_differ_in_many_studies(tmp_path, report, learners, datasets):
    assert share_claimed(tmp_path, REPORTS[report], learners, datasets, 300) <= 0.05


def ten_wins_of_twelve():
    """L0 narrowly beats L1 on ten datasets and loses by more on two. The rest are noise."""
    errors = np.random.RandomState(1).normal(0.3, 0.02, (12, 10))
    errors[:, 1] = 0.29
    errors[:, 0] = 0.29 + np.array([-0.005] * 10 + [0.006] * 2)
    return errors


@pytest.mark.parametrize(
    ("report", "words"),
    [("records", "45 pairs"), ("named", "9 pairs"), ("nemenyi", "all 10"), ("holm", "Holm")],
)
def test_a_record_that_is_significant_only_alone_is_no_finding(tmp_path, report, words):
    text = headline(study_of(tmp_path, REPORTS[report], ten_wins_of_twelve()))
    assert "10 wins, 0 draws and 2 losses" in text
    assert "not significant" in text and words in text


def test_a_table_of_the_pair_alone_does_not_undo_the_correction(tmp_path):
    errors = np.tile(np.linspace(0.3, 0.5, 10), (7, 1))
    report = [*REPORTS["records"], {"kind": "wilcoxon", "learners": ["L0", "L1"]}]
    text = headline(study_of(tmp_path, report, errors))
    assert "found by Wilcoxon's test (p = 0.0156), but not by a two-tailed sign" in text


def test_the_verdict_is_that_of_the_tables_and_says_when_they_disagree(tmp_path):
    errors = np.tile([0.1, 0.2, 0.3, 0.4], (12, 1))
    results = study_of(tmp_path, REPORTS["holm"], errors)
    [table] = outputs(results, **REPORTS["holm"][1])
    p = table.table.rows[0][-1]
    assert p.bold and f"L0 {CLAIM}" in headline(results) and p.value in headline(results)
    text = headline(study_of(tmp_path, [*REPORTS["holm"], {"kind": "friedman"}], errors))
    assert CLAIM not in text and "the tests disagree" in text
    assert f"L1 {CLAIM}" in headline(study_of(tmp_path, REPORTS["holm"], errors[:, [3, 0, 1, 2]]))


def test_friedmans_test_of_two_learners_is_exact():
    values = pd.DataFrame({"A": [0] * 9 + [1] * 2, "B": 0.5})
    assert friedman(values, True).p == pytest.approx(134 / 2048)  # chi-squared gives 0.035


def test_other_findings_allow_for_the_rivals_and_give_no_second_verdict(tmp_path):
    errors = np.random.RandomState(0).normal(0.3, 0.02, (12, 6)) - [0.1, 0, 0, 0, 0, 0]
    results = study_of(tmp_path, [], errors)
    effect, bayesian, board = (
        outputs(results, kind=kind, learner="L0")[0]
        for kind in ("effect_size", "bayesian", "leaderboard")
    )
    rival = int(effect.finding.partition(", is L")[2][0])
    _, low, high = mean_estimate(errors[:, 0] - errors[:, rival], 0.99)
    assert f"among 5 rivals: {low:.4f} to {high:.4f}" in effect.finding
    assert "0.99 rather than 0.95" in bayesian.finding
    for output, words in (
        (effect, "favours"),
        (bayesian, "At 0.99, L0 is better than"),
        (board, "bootstrap"),
    ):
        assert words in output.caption and words not in output.finding
    [firm] = outputs(results, kind="sensitivity", pair=["L0", "L1"])
    assert "significant" in firm.caption and not firm.finding
