"""AODEsr, WAODE and HNB."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bayesbench.learners import make_learner
from bayesbench.learners.refined import hnb
from bayesbench.learners.refined.aodesr import AODEsr
from bayesbench.learners.refined.hnb import HNB
from bayesbench.learners.refined.waode import WAODE
from tests.learners.refined.refined_cases import assert_close, settings, shapes, with_codes
from tests.learners.refined.refined_twins import Twin
from tests.learners.tables import random_case
from tests.reference import NOMINAL_SETS, needs_reference, oracle_proba, oracle_split


@needs_reference
@pytest.mark.parametrize("name", NOMINAL_SETS)
@pytest.mark.parametrize(
    ("learner", "oracle"), [(AODEsr, "aodesr"), (WAODE, "waode-imputed"), (HNB, "hnb-imputed")]
)
def test_equals_weka(name, learner, oracle):
    X, y, X_test, _ = oracle_split(name)
    if oracle.endswith("imputed"):
        modes = {column: X[column].value_counts(sort=False).idxmax() for column in X}
        X, X_test = X.fillna(modes), X_test.fillna(modes)
    model = learner(classes=y.cat.categories).fit(X, y)
    expected = oracle_proba(name, oracle, model.classes_)
    assert_allclose(model.predict_proba(X_test), expected, rtol=0, atol=1e-9)


def with_implications(case):
    """Adds a coarser form of the first column, and a copy of the second with a spare value."""

    def widened(codes):
        return np.column_stack([codes, codes[:, 0] // 2, codes[:, 1]])

    n_values = [*case.n_values, case.n_values[0], case.n_values[1] + 1]
    return with_codes(case, widened(case.codes), widened(case.test_codes), n_values)


@shapes
def test_aodesr_equals_the_twin(shape):
    case = with_implications(random_case(0, **shape))
    limit = 0 if len(case.y) == 1 or "max_values" in shape else 4
    for weights, params in settings(case):
        twin = Twin(case, weights, **params)
        kept = np.array([twin.resolved(row, limit) for row in case.test_codes])
        assert (kept != case.test_codes).any()
        model = AODEsr(critical_value=limit, **params).fit(case.train, case.target, weights)
        expected = [twin.ande(row, 1, twin.attributes, twin.attributes)[-1] for row in kept]
        assert_close(model.predict_proba(case.test), expected)


def test_a_value_must_exceed_the_critical_value():
    X, y = [["oak", "tree"]] * 3 + [["elm", "tree"], ["ivy", "vine"]], [0, 0, 1, 1, 1]
    assert AODEsr(critical_value=3).fit(X, y).implications_ == []
    model = AODEsr(critical_value=2).fit(X, y)
    first, second = model.schema_.names
    assert model.implications_ == [((first, "oak"), (second, "tree"))]
    assert model.partial_fit([["oak", "vine"]], [0]).implications_ == []


@shapes
@pytest.mark.parametrize("cutoff", [0, 0.031])
def test_waode_equals_the_twin(shape, cutoff):
    case = random_case(1, **shape)
    for weights, params in settings(case):
        twin = Twin(case, weights, **params)
        shares = twin.relevance(cutoff)
        shares = shares if shares.any() else np.ones(len(shares))
        model = WAODE(cutoff=cutoff, **params).fit(case.train, case.target, weights)
        assert_close(model.weights_, shares / shares.sum())
        expected = [twin.waode(row, shares) for row in case.test_codes]
        assert_close(model.predict_proba(case.test), expected)


def test_waode_with_joints_too_small_for_a_float():
    case = random_case(2, n_rows=30, n_test=3, n_attributes=40, max_values=20)
    model, twin = WAODE(m=1e-30).fit(case.train, case.target), Twin(case, m=1e-30)
    expected = [twin.waode(row, model.weights_) for row in case.test_codes]
    assert_close(model.predict_proba(case.test), expected)


def test_waode_without_a_parent_of_any_weight_is_naive_bayes():
    X, y = [["a", "p"], ["a", "q"], ["b", "p"], ["b", "q"]], [0, 0, 1, 1]
    models = [make_learner(name).fit(X, y, [3, 3, 1, 1]) for name in ("WAODE", "NB")]
    assert models[0].weights_[1] == 0
    assert_close(*(model.predict_proba([[None, "p"]]) for model in models))


@shapes
@pytest.mark.parametrize("cutoff", [0, 0.0031])
def test_hnb_equals_the_twin(shape, cutoff, monkeypatch):
    monkeypatch.setattr(hnb, "_FLOATS_PER_PASS", 200)
    case = random_case(3, **shape)
    for weights, params in settings(case):
        twin = Twin(case, weights, **params)
        columns = twin.attributes
        strengths = np.array(
            [[twin.dependence(i, j, cutoff) * (i != j) for j in columns] for i in columns]
        )
        model = HNB(cutoff=cutoff, **params).fit(case.train, case.target, weights)
        assert_close(model.weights_ * strengths.sum(axis=1, keepdims=True), strengths)
        expected = [twin.hnb(row, strengths) for row in case.test_codes]
        assert_close(model.predict_proba(case.test), expected)
        assert_close(np.exp(model.predict_log_proba(case.test)), expected)


@pytest.mark.parametrize(
    ("name", "params"),
    [("AODEsr", {}), ("WAODE", {}), ("HNB", {}), ("SKDB", {}), ("SAnDE", {"n": 2})],
)
def test_many_values_cost_only_the_combinations_seen(name, params):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=3000)
    X = np.column_stack([rng.integers(5000, size=(3000, 3)), y])
    model = make_learner(name, nominal=True, **params).fit(X, y)
    assert model.score(X, y) == 1
    assert len(pickle.dumps(model)) < 5e6  # one dense table of a pair would take 400 MB
