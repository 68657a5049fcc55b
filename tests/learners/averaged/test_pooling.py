"""PA2DE and FA2DE."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax

from bayesbench.counts._ande import estimates
from bayesbench.learners.averaged.fa2de import FA2DE
from bayesbench.learners.averaged.pa2de import PA2DE
from tests.learners.averaged.ande_twin import SlowAnDE
from tests.learners.tables import nominal_table, random_case


def twins(slow, codes):
    """The mean posteriors, and the shares of the votes."""
    means, votes = [], []
    for row in codes:
        posteriors = softmax(list(slow.log_joints(row, 2)[1].values()), axis=1)
        choices = (posteriors >= posteriors.max(axis=1, keepdims=True) - 1e-12).argmax(axis=1)
        means.append(posteriors.mean(axis=0))
        votes.append(np.bincount(choices, minlength=slow.n_classes) / len(choices))
    return {PA2DE: means, FA2DE: votes}


@pytest.mark.parametrize("exponents", [False, True])
@pytest.mark.parametrize(
    "shape",
    [
        {},
        {"missing": 0, "n_classes": 2},
        {"missing": 0.6, "n_classes": 4},
        {"n_classes": 9, "n_rows": 200, "n_attributes": 7},
        {"n_classes": 18, "n_rows": 15},  # absent classes, and many ties
        {"max_values": 60, "n_classes": 5},
        {"n_attributes": 1},
        {"n_rows": 1},
    ],
    ids=str,
)
def test_they_equal_their_twins(shape, exponents, monkeypatch):
    if exponents:
        monkeypatch.setattr(estimates, "_PLAIN_RANGE", 0)
    case = random_case(1, **shape)
    for weights, params in [(None, {}), (case.weights, {"smoothing": "laplace", "min_count": 3})]:
        slow = SlowAnDE(case.codes, case.y, case.n_values, case.n_classes, weights, **params)
        for learner, expected in twins(slow, case.test_codes).items():
            model = learner(**params).fit(case.train, case.target, weights)
            assert_allclose(model.predict_proba(case.test), expected, rtol=1e-9)


@pytest.mark.parametrize("n_classes", [3, 7])
def test_a_tied_model_votes_for_the_first_class(n_classes):
    y = [0, n_classes - 1, 1, *range(n_classes)]
    X = np.array([[1, 1], [0, 0], [0, 0]] + [[1, 1]] * n_classes)
    assert_array_equal(FA2DE().fit(X, y).predict_proba(X[1:2])[0], np.eye(n_classes)[1])


def test_thousands_of_values():
    rng = np.random.default_rng(2)
    codes = rng.choice([0, 7, 4_999], (60, 4))
    y, n_values = rng.integers(2, size=60), [5_000] * 4
    table = nominal_table(codes, n_values)
    for learner, expected in twins(SlowAnDE(codes, y, n_values, 2), codes).items():
        assert_allclose(learner().fit(table, y).predict_proba(table), expected, rtol=1e-9)
