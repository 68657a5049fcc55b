from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bayesbench.learners.naive.nb import NB
from tests.learners.tables import nominal_table, random_case
from tests.reference import NOMINAL_SETS, needs_reference, oracle_proba, oracle_split


def twin(case, smoothing="m", m=1, prior_smoothing=None):
    """Naive Bayes in exact fractions, which cannot underflow."""

    def estimate(method, hits, among, k):
        f, n = Fraction(case.weights[hits & among].sum()), Fraction(case.weights[among].sum())
        return (
            (f + 1) / (n + k) if method == "laplace" else (f + Fraction(m) / k) / (n + Fraction(m))
        )

    result = []
    for row in case.test_codes:
        scores = []
        for c in range(case.n_classes):
            score = estimate(prior_smoothing or smoothing, case.y == c, case.y >= 0, case.n_classes)
            for value, column, k in zip(row, case.codes.T, case.n_values, strict=True):
                if value >= 0:
                    score *= estimate(smoothing, column == value, (case.y == c) & (column >= 0), k)
            scores.append(score)
        result.append([float(score / sum(scores)) for score in scores])
    return result


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "params",
    [{}, {"smoothing": "laplace"}, {"m": 2, "prior_smoothing": "laplace"}, {"m": 1e-120}],
    ids=str,
)
def test_equals_its_twin(seed, params):
    case = random_case(seed, n_attributes=3 + 2 * seed, n_classes=2 + 3 * seed, n_test=12)
    model = NB(**params).fit(case.train, case.target, case.weights)
    expected = twin(case, **params)
    assert_allclose(model.predict_proba(case.test), expected, rtol=1e-9, atol=1e-300)
    assert_allclose(np.exp(model.predict_log_proba(case.test)), expected, rtol=1e-9, atol=1e-300)


def test_a_class_that_falls_far_behind_can_catch_up():
    # Each attribute gives odds of 3 to 1, and 1001 of the 2000 favour the second class.
    model = NB().fit(nominal_table([[0] * 2000, [1] * 2000], [2] * 2000), [0, 1])
    rows = np.array([[0] * 999 + [1] * 1001, [0] * 2000])
    assert_allclose(model.predict_proba(rows), [[0.1, 0.9], [1, 0]], atol=1e-9)
    assert_allclose(model.predict_log_proba(rows)[1], [0, -2000 * np.log(3)])


@needs_reference
@pytest.mark.parametrize("name", NOMINAL_SETS)
def test_equals_weka(name):
    X, y, X_test, _ = oracle_split(name)
    model = NB(smoothing="laplace", classes=y.cat.categories).fit(X, y)
    expected = oracle_proba(name, "nb", model.classes_)
    assert_allclose(model.predict_proba(X_test), expected, rtol=0, atol=1e-9)
