"""Each statistic against another library's."""

import baycomp
import numpy as np
import pandas as pd
import pytest
from mlxtend.evaluate import combined_ftest_5x2cv
from scipy import stats
from sklearn.calibration import calibration_curve
from sklearn.datasets import load_wine
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier
from statsmodels.stats.contingency_tables import mcnemar as their_mcnemar

from bayesbench.config.draw import DrawRule
from bayesbench.stats.estimates import (
    SAMPLES,
    CorrelatedT,
    mean_estimate,
    median_estimate,
    middle,
    most_probable,
    resampled_means,
    signed_rank_posterior,
)
from bayesbench.stats.ranks import pareto_front
from bayesbench.stats.records import Scores, combined_f_test, outcomes
from bayesbench.stats.rows import mcnemar, reliability_curve


def gains(n, mean=0.01, seed=0):
    return np.random.default_rng(seed).normal(mean, 0.02, n)


@pytest.mark.parametrize(
    ("values", "rope"),
    [
        (gains(20), 0.01),
        (gains(7, -0.005, 1), 0.01),
        (np.array([0, 0, 1, 1, 1, 2, 2, -1, -2, 3.0]), 1.0),  # ties, and sums on the rope's edge
    ],
)
def test_the_signed_rank_test_is_baycomps(values, rope):
    theirs = baycomp.SignedRankTest(values, 0 * values, rope, nsamples=10_000, random_state=0)
    ours = signed_rank_posterior(values, rope)
    error = 4 * 0.5 * np.sqrt(1 / SAMPLES + 1 / 10_000)
    assert most_probable(ours) == pytest.approx(theirs.probs(), abs=error)
    assert ours.mean(axis=0) == pytest.approx(theirs.sample.mean(axis=0), abs=error / 2)
    assert (ours == signed_rank_posterior(values[::-1], rope)).all()


@pytest.mark.parametrize("values", [gains(30), gains(30, -0.02), np.zeros(30), np.full(30, 0.25)])
def test_the_correlated_t_test_is_baycomps(values):
    theirs = baycomp.two_on_single(values, 0 * values, 0.01, runs=3)
    assert CorrelatedT.of(values, 1 / 9).chances(0.01) == pytest.approx(theirs, abs=1e-8)


@pytest.mark.parametrize("n", [2, 5, 6, 9, 62])
def test_the_intervals_are_scipys(n):
    values = gains(n)
    mean = stats.ttest_1samp(values, 0).confidence_interval(0.95)
    assert mean_estimate(values, 0.95) == pytest.approx((values.mean(), *mean))
    median = stats.quantile_test(values).confidence_interval(0.95)
    assert median_estimate(values, 0.95) == pytest.approx((np.median(values), *median), nan_ok=True)


def test_the_bootstrap_is_scipys():
    ranks = stats.rankdata(np.random.default_rng(0).normal(np.arange(5) / 3, 1, (40, 5)), axis=1)
    theirs = stats.bootstrap([ranks], np.mean, method="percentile", random_state=0)
    ours = middle(resampled_means(ranks), 0.95)
    assert ours == pytest.approx(np.array(theirs.confidence_interval), abs=2 / 40)


def test_the_5x2cv_rule_is_mlxtends_f_test():
    seen = []

    def accuracy(model, X, y):
        seen.append(model.score(X, y))
        return seen[-1]

    models = GaussianNB(), DecisionTreeClassifier(max_depth=2, random_state=0)
    _, p = combined_ftest_5x2cv(*models, *load_wine(return_X_y=True), accuracy, random_seed=1)
    index = pd.MultiIndex.from_product([["wine"], range(5), range(2)])
    index.names = ["dataset", "repeat", "fold"]
    folds = pd.DataFrame(np.reshape(seen, (10, 2)), index, ["a", "b"])
    assert combined_f_test((folds.a - folds.b).to_numpy().reshape(5, 2)) == pytest.approx(p)
    scores = Scores(folds.groupby("dataset").mean(), False, folds)
    rules = [DrawRule.parse(f"5x2cv:{level}") for level in (p * 1.01, p * 0.99)]
    assert [outcomes(scores, "a", "b", rule).item() for rule in rules] == [1, 0]
    assert (combined_f_test(np.zeros((5, 2))), combined_f_test(np.ones((5, 2)))) == (1, 0)


@pytest.mark.parametrize(("a", "b"), [(0, 0), (0, 6), (5, 5), (12, 3), (5100, 4900)])
def test_mcnemars_test_is_statsmodels(a, b):
    assert mcnemar(a, b) == pytest.approx(their_mcnemar([[9, a], [b, 9]], exact=True).pvalue)


def test_the_reliability_curve_is_scikit_learns():
    random = np.random.default_rng(0)
    confidence = random.uniform(0.3, 1, 500).round(2)
    is_right = random.random(500) < confidence**2
    curve = reliability_curve(confidence, is_right, 10)
    theirs = calibration_curve(is_right, confidence, n_bins=10)
    assert pytest.approx(np.array(theirs)) == curve[["accuracy", "confidence"]].to_numpy().T


def test_the_pareto_front_drops_a_slower_equal_and_keeps_twins():
    assert pareto_front(np.array([1, 1, 2, 3, 3, 4]), np.array([6, 5, 5, 2, 2, 3])) == [1, 3, 4]
