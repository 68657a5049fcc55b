import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize, root
from scipy.special import logsumexp, softmax

from bayesbench.counts._ande import counting, estimates
from bayesbench.learners.averaged.ande import AODE
from bayesbench.learners.averaged.maplmg import MAPLMG
from tests.learners.averaged.ande_twin import SlowAnDE, estimate
from tests.learners.tables import nominal_table, random_case


def held_out_log_joint(slow, row, label, parent):
    """By class, with 1 taken from each count that the row fed; None if the parent is unusable."""

    def count(among):
        return np.maximum(slow.class_weights[among].sum(axis=0) - np.eye(slow.n_classes)[label], 0)

    matching = slow.codes[:, parent] == row[parent]
    others = slow.class_weights[matching].sum() - 1
    if row[parent] < 0 or others <= 0 or others < slow.min_count:
        return None
    total = slow.class_weights[slow.codes[:, parent] >= 0].sum() - 1
    outcomes = slow.n_classes * slow.n_values[parent]
    result = np.log(estimate(count(matching), total, outcomes, slow.smoothing, slow.m))
    for child, column in enumerate(slow.codes.T):
        if child != parent and row[child] >= 0:
            hits, known = count(matching & (column == row[child])), count(matching & (column >= 0))
            result += np.log(estimate(hits, known, slow.n_values[child], slow.smoothing, slow.m))
    return result


def twin_weights(slow, pull):
    n_parents = slow.codes.shape[1]
    own, every = np.full((2, *slow.codes.shape), -np.inf)
    for n, (row, label) in enumerate(zip(slow.codes, slow.class_weights.argmax(1), strict=True)):
        for parent in range(n_parents):
            if (joint := held_out_log_joint(slow, row, label, parent)) is not None:
                own[n, parent], every[n, parent] = joint[label], logsumexp(joint)
    kept = np.isfinite(own).any(axis=1)
    own, every, repeats = own[kept], every[kept], slow.class_weights.sum(axis=1)[kept]

    def loss(free):
        t = np.append(free, 0)
        fit = repeats @ (logsumexp(own + t, axis=1) - logsumexp(every + t, axis=1))
        return -fit - pull * (t - logsumexp(t)).sum()

    def slope(free):
        t = np.append(free, 0)
        fit = repeats @ (softmax(own + t, axis=1) - softmax(every + t, axis=1))
        return -(fit + pull * (1 - n_parents * softmax(t)))[:-1]

    rough = minimize(loss, np.zeros(n_parents - 1), jac=slope, method="L-BFGS-B").x
    return softmax(np.append(root(slope, rough, tol=1e-13).x, 0))


def twin_proba(slow, weights, codes):
    result = []
    for row in codes:
        joints = slow.log_joints(row, 1)[1]
        terms = [joint + np.log(weights[list(s)]).sum() for s, joint in joints.items()]
        result.append(softmax(logsumexp(terms, axis=0)))
    return result


def assert_equals_twin(case, weights=None, concentration=2, **params):
    model = MAPLMG(concentration=concentration, **params).fit(case.train, case.target, weights)
    slow = SlowAnDE(case.codes, case.y, case.n_values, case.n_classes, weights, **params)
    expected = twin_weights(slow, concentration - 1)
    assert_allclose(model.weights_, expected, rtol=1e-9)
    proba = twin_proba(slow, expected, case.test_codes)
    assert_allclose(model.predict_proba(case.test), proba, rtol=1e-9)


@pytest.mark.parametrize("exponents", [False, True])
@pytest.mark.parametrize(
    "shape",
    [
        {},
        {"missing": 0, "n_classes": 2},
        {"missing": 0.6, "n_classes": 4},
        {"n_classes": 9, "n_rows": 90, "n_attributes": 9},
        {"n_classes": 18, "n_rows": 15},
        {"max_values": 60, "n_classes": 5},  # many parents' values occur once
        {"n_rows": 300, "n_attributes": 3},  # mostly duplicates
    ],
    ids=str,
)
def test_equals_the_twin(shape, exponents, monkeypatch):
    if exponents:
        monkeypatch.setattr(estimates, "_PLAIN_RANGE", 0)
    case = random_case(2, **shape)
    assert_equals_twin(case)
    assert_equals_twin(case, case.weights, 1.3, smoothing="laplace", min_count=3)


def test_the_twin_leaves_a_row_out_as_refitting_would():
    case = random_case(3, n_rows=12)
    slow = SlowAnDE(case.codes, case.y, case.n_values, case.n_classes)
    for n, row in enumerate(case.codes):
        rest = np.delete(case.codes, n, axis=0), np.delete(case.y, n)
        refitted = SlowAnDE(*rest, case.n_values, case.n_classes)
        for parent in range(len(row)):
            joint = held_out_log_joint(slow, row, case.y[n], parent)
            assert joint == pytest.approx(refitted.log_joint(row, [parent]))


def test_uniform_weights_give_aode():
    case = random_case(4)
    expected = AODE().fit(case.train, case.target).predict_proba(case.test)
    assert (
        np.abs(MAPLMG().fit(case.train, case.target).predict_proba(case.test) - expected).max()
        > 0.01
    )
    model = MAPLMG(concentration=1e15).fit(case.train, case.target)
    assert_allclose(model.weights_, 1 / 5, rtol=1e-12)
    assert_allclose(model.predict_proba(case.test), expected, rtol=1e-12)


def test_weights_stay_equal_when_no_row_has_a_usable_parent():
    X = np.arange(12).reshape(4, 3)
    assert_allclose(MAPLMG().fit(X, [0, 1, 0, 1]).weights_, 1 / 3)


def test_counts_that_are_not_stored_change_nothing(monkeypatch):
    case = random_case(5)
    expected = MAPLMG().fit(case.train, case.target).weights_
    monkeypatch.setattr(counting, "_BATCH_ENTRIES", 100)
    assert_allclose(MAPLMG(memory_mb=0).fit(case.train, case.target).weights_, expected, rtol=0)


def test_memory_follows_the_combinations_seen():
    rng = np.random.default_rng(6)
    table = nominal_table(rng.integers(20_000, size=(3000, 4)), [20_000] * 4)
    y = rng.integers(2, size=3000)
    MAPLMG().fit(table, y).predict(table)  # compiling takes memory of its own
    tracemalloc.start()
    try:
        MAPLMG().fit(table, y).predict(table)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 30e6
