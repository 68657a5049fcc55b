import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from bayesbench.counts._ande import counting, estimates, group_counts, scoring
from bayesbench.errors import BayesbenchError
from bayesbench.learners.averaged.ande import A2DE, A3DE, AODE, AnDE
from bayesbench.learners.naive.nb import NB
from tests.learners.averaged.ande_twin import SlowAnDE
from tests.learners.tables import nominal_table, random_case
from tests.reference import NOMINAL_SETS, needs_reference, oracle_proba, oracle_split


def twin_of(case, weights=None, **params):
    return SlowAnDE(case.codes, case.y, case.n_values, case.n_classes, weights, **params)


def assert_equals_twin(case, n, weights=None, **params):
    model = AnDE(n, **params).fit(case.train, case.target, weights)
    expected = twin_of(case, weights, **params).predict_proba(case.test_codes, n)
    assert_allclose(model.predict_proba(case.test), expected, rtol=1e-9, atol=1e-300)


@needs_reference
@pytest.mark.parametrize("name", NOMINAL_SETS)
@pytest.mark.parametrize(("oracle", "smoothing"), [("aode-laplace", "laplace"), ("aode-m1", "m")])
def test_aode_equals_weka(name, oracle, smoothing):
    X, y, X_test, _ = oracle_split(name)
    model = AODE(smoothing=smoothing, classes=y.cat.categories).fit(X, y)
    expected = oracle_proba(name, oracle, model.classes_)
    assert_allclose(model.predict_proba(X_test), expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize("n", range(4))
@pytest.mark.parametrize(
    "shape",
    [
        {},
        {"missing": 0, "n_classes": 2},
        {"missing": 0.6, "n_classes": 4},
        {"n_classes": 9, "n_rows": 200, "n_attributes": 7},
        {"max_values": 60, "n_classes": 5},  # groups far smaller than their tables
        {"n_rows": 400, "n_test": 90, "n_attributes": 3},  # mostly duplicates
        {"n_rows": 1},
    ],
    ids=str,
)
def test_equals_the_twin(n, shape):
    case = random_case(n, **shape)
    assert_equals_twin(case, n)
    assert_equals_twin(case, n, case.weights, smoothing="laplace")


@pytest.mark.parametrize("n", range(4))
@pytest.mark.parametrize(
    "params",
    [
        {"m": 2.5},
        {"m": 1e-60},
        {"prior_smoothing": "laplace"},
        {"min_count": 4},
        {"min_count": 999},
    ],
    ids=str,
)
def test_parameters_equal_the_twin(n, params):
    case = random_case(10 + n)
    assert_equals_twin(case, n, **params)
    assert_equals_twin(case, n, case.weights / 10, **params)


@pytest.mark.parametrize("n_classes", [2, 5, 9, 13, 18])
@pytest.mark.parametrize("exponents", [False, True])
def test_every_way_to_multiply_equals_the_twin(n_classes, exponents, monkeypatch):
    if exponents:
        monkeypatch.setattr(estimates, "_PLAIN_RANGE", 0)
    case = random_case(n_classes, n_classes=n_classes, n_attributes=7, n_test=12)
    assert_equals_twin(case, 2, case.weights)


@pytest.mark.parametrize(("m", "plain"), [(1e-58, True), (1e-68, False)])
def test_joints_near_the_end_of_the_plain_range(m, plain):
    # The last row's other values never occurred, so each of its factors is the least possible.
    codes = np.array([[0] * 8, [0] * 8, [0] * 8, [0] + [1] * 7])
    model = AODE(m=m).fit(nominal_table(codes[:3], [2] * 8), [0, 0, 1])
    assert estimates.plan_estimates(model._counted(), model._models(1)).plain == plain
    expected = SlowAnDE(codes[:3], [0, 0, 1], [2] * 8, 2, m=m).predict_proba(codes, 1)
    assert_allclose(model.predict_proba(codes), expected, rtol=1e-9)


@pytest.mark.parametrize("most_scanned", [0, 8])
@pytest.mark.parametrize("n", range(3))
def test_attributes_too_sparse_to_scan(n, most_scanned, monkeypatch):
    monkeypatch.setattr(group_counts, "_MOST_SCANNED_VALUES", most_scanned)
    assert_equals_twin(random_case(n, n_rows=150, n_attributes=6, n_classes=6, max_values=25), n)


@pytest.mark.parametrize("heavy", [2**16 - 1, 2**16, 2**40])
def test_counts_on_both_sides_of_sixteen_bits(heavy):
    codes, y, weights = np.array([[0, 0], [1, 0], [1, 1]]), [0, 1, 0], [heavy, 2, 1]
    expected = SlowAnDE(codes, y, [2, 2], 2, weights).predict_proba(codes, 1)
    assert_allclose(AODE().fit(codes, y, weights).predict_proba(codes), expected, rtol=1e-9)


def test_rows_beyond_the_cache():
    case = random_case(16, n_rows=9000, n_test=9000, n_attributes=24)
    proba = AODE().fit(case.train, case.target).predict_proba(case.test)
    assert_allclose(proba[:5], twin_of(case).predict_proba(case.test_codes[:5], 1), rtol=1e-9)


def test_parent_sets():
    case = random_case(1, n_attributes=3)
    assert A2DE().fit(case.train, case.target).parent_sets_ == [(0, 1), (0, 2), (1, 2)]
    assert not hasattr(A2DE(), "parent_sets_")


def test_rows_back_off_to_every_level():
    case = random_case(3, n_rows=15, n_test=60, missing=0.3)
    twin = twin_of(case)
    assert {twin.log_joints(row, 3)[0] for row in case.test_codes} == {0, 1, 2, 3}
    assert_equals_twin(case, 3)


def test_more_parents_than_attributes():
    assert_equals_twin(random_case(4, n_attributes=2), 5)


def test_no_parents_is_naive_bayes():
    case = random_case(5)
    ours, naive = (model.fit(case.train, case.target, case.weights) for model in (AnDE(0), NB()))
    assert_allclose(ours.predict_proba(case.test), naive.predict_proba(case.test), rtol=1e-12)


@pytest.mark.parametrize(("named", "n"), [(AODE, 1), (A2DE, 2), (A3DE, 3)])
def test_named_learners_have_their_n(named, n):
    case = random_case(6)
    proba = named().fit(case.train, case.target).predict_proba(case.test)
    assert_allclose(proba, twin_of(case).predict_proba(case.test_codes, n), rtol=1e-9)


def test_two_thousand_attributes():
    rng = np.random.default_rng(7)
    y = np.arange(40) % 2
    codes = np.where(rng.random((40, 2000)) < 0.9, y[:, None], 1 - y[:, None])
    # Each half of this row favours one class by far more than a float can hold.
    test_codes = np.vstack([np.arange(2000) // 1000, rng.integers(-1, 2, 2000)])
    codes[1::2] = codes[::2, ::-1] ^ 1
    n_values = [2] * 2000
    model = AODE().fit(nominal_table(codes, n_values), y)
    expected = SlowAnDE(codes, y, n_values, 2).predict_proba(test_codes, 1)
    assert expected[0].min() > 0.4
    assert_allclose(model.predict_proba(nominal_table(test_codes, n_values)), expected, rtol=1e-8)


def test_attributes_too_wide_for_sixteen_bits():
    rng = np.random.default_rng(8)
    codes = rng.choice([0, 1, 39_999], (50, 3))
    y, n_values = rng.integers(2, size=50), [40_000] * 3
    table = nominal_table(codes, n_values)
    expected = SlowAnDE(codes, y, n_values, 2).predict_proba(codes, 2)
    assert_allclose(A2DE().fit(table, y).predict_proba(table), expected, rtol=1e-9)


@pytest.mark.parametrize(("memory_mb", "sets_stored"), [(0, [0]), (0.01, range(1, 15)), (64, [15])])
def test_budget_batches_and_passes_change_nothing(memory_mb, sets_stored, monkeypatch):
    case = random_case(9, n_attributes=6)
    expected = A2DE().fit(case.train, case.target).predict_proba(case.test)
    monkeypatch.setattr(counting, "_BATCH_ENTRIES", 100)
    monkeypatch.setattr(counting, "_SETS_PLANNED_AT_ONCE", 4)
    monkeypatch.setattr(scoring, "_FLOATS_PER_PASS", 28)
    model = A2DE(memory_mb=memory_mb).fit(case.train, case.target)
    assert sum(len(counts.parent_sets) for counts in model._frequencies._stored) in sets_stored
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict_proba(case.test), expected)


@pytest.mark.parametrize("n", range(4))
def test_counting_by_subtraction_is_exact(n, monkeypatch):
    case = random_case(15, n_rows=900, n_attributes=6, max_values=3)
    assert_equals_twin(case, n, case.weights, m=1e-30)
    expected = AnDE(n).fit(case.train, case.target, case.weights).predict_proba(case.test)
    monkeypatch.setattr(counting, "_MOST_PREFIX_FLOATS", 0)
    direct = AnDE(n).fit(case.train, case.target, case.weights)
    assert_array_equal(direct.predict_proba(case.test), expected)


@pytest.mark.parametrize("n", range(4))
def test_batches_with_new_values_equal_one_fit(n):
    case = random_case(11, n_rows=90, max_values=8)
    X, X_test = (table.to_frame().astype(object) for table in (case.train, case.test))
    model = AnDE(n)
    for start in range(0, 90, 6):
        rows = slice(start, start + 6)
        model.partial_fit(X[rows], case.y[rows], [0, 1, 2], case.weights[rows])
        if start == 30:
            model.predict(X_test)
    expected = AnDE(n).fit(X, case.y, case.weights).predict_proba(X_test)
    assert_allclose(model.predict_proba(X_test), expected, rtol=1e-9)


def test_an_attribute_that_is_always_missing_changes_nothing():
    case = random_case(12)
    X, X_test = case.train.to_frame(), case.test.to_frame()
    expected = A2DE().fit(X, case.y).predict_proba(X_test)
    X["void"], X_test["void"] = (pd.Categorical([None] * len(rows)) for rows in (X, X_test))
    assert_allclose(A2DE().fit(X, case.y).predict_proba(X_test), expected, rtol=1e-12)


def test_the_model_does_not_share_the_callers_arrays():
    X = np.array([[0, 1], [1, 0], [1, 1]], dtype=np.int16)
    weights, X_test = np.array([1.0, 2.0, 3.0]), X.copy()
    model = AODE(memory_mb=0).fit(X, [0, 1, 1], weights)
    expected = model.predict_proba(X_test)
    X[:], weights[:] = 0, 9
    assert_array_equal(model.predict_proba(X_test), expected)


def test_smoothing_beyond_the_range_of_floats_is_refused():
    case = random_case(13)
    with pytest.raises(BayesbenchError, match="raise m"):
        AODE(m=1e-200).fit(case.train, case.target).predict(case.test)


@pytest.mark.parametrize(
    ("learner", "n_rows", "n_values", "n_classes", "most_mb"),
    [
        (A2DE, 270, [296, 262, 222, 83] + [3] * 35, 2, 40),  # like cylinder-bands
        (A3DE, 20, [6, 5, 4, 4] + [2] * 65, 24, 100),  # like audiology
        (A2DE, 300, [20_000] * 4, 2, 30),
    ],
)
def test_memory_follows_the_combinations_seen(learner, n_rows, n_values, n_classes, most_mb):
    rng = np.random.default_rng(14)
    codes = rng.integers(n_values, size=(n_rows, len(n_values)))
    codes[(rng.random(codes.shape) < 0.8) & (np.array(n_values) < 10)] = 0
    y = pd.Categorical.from_codes(rng.integers(n_classes, size=n_rows), list(range(n_classes)))
    table = nominal_table(codes, n_values)
    AODE().fit(table, y).predict(table)  # compiling takes memory of its own
    tracemalloc.start()
    try:
        learner().fit(table, y).predict(table.take(np.arange(5)))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < most_mb * 1e6
