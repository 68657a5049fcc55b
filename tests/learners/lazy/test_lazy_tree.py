import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.model_selection import cross_val_score

from bayesbench import load_dataset
from bayesbench.learners import LazyTree
from bayesbench.learners.lazy import path_search
from tests.learners.lazy import twins
from tests.learners.lazy.cases import assert_same, tangled_case, weights_for
from tests.reference import needs_reference

both_tests = pytest.mark.parametrize("tests", ["not_equal", "equal"])


def compare(case, weights, near_best, max_nodes, tests="not_equal"):
    """Returns how often the limit was hit."""
    data, rows = twins.examples(case, weights), twins.plain(case.test_codes)
    found = [twins.lazy_tree(case, data, x, near_best, max_nodes, tests == "equal") for x in rows]
    model = LazyTree(tests=tests, near_best=near_best, max_nodes=max_nodes)
    model.fit(case.train, case.target, weights)
    rate = model.measure("node_limit_rate", case.test)
    assert rate == np.mean([limited for _, limited in found])
    assert_same(model.predict_proba(case.test), [proba for proba, _ in found])
    return rate


@both_tests
@pytest.mark.parametrize("kind", ["none", "whole", "parts"])
@pytest.mark.parametrize("seed", range(3))
def test_equals_its_twin(seed, kind, tests):
    case = tangled_case(seed, n_classes=2 + seed, n_test=15, missing=0.05 * seed)
    assert compare(case, weights_for(case, kind), 0.9, 2000, tests) == 0


@both_tests
def test_weights_whose_sums_round(tests):
    case = tangled_case(3)
    compare(case, case.weights, 0.9, 2000, tests)


@pytest.mark.parametrize("max_nodes", [1, 6, 15])
def test_the_node_limit(max_nodes):
    assert 0 < compare(tangled_case(4, n_test=15), None, 0.5, max_nodes) < 1


def test_a_test_of_equality_pays_for_its_attributes_values():
    # Both attributes settle the class, and disagree. The second has fewer values.
    X, y = [["a", "p"], ["b", "q"], ["c", "q"]], [0, 1, 1]
    assert LazyTree(tests="equal").fit(X, y).predict([["a", "q"]]).tolist() == [1]


def test_a_search_that_outgrows_its_first_memo():
    case = tangled_case(5, n_rows=40, n_test=3, n_attributes=9, missing=0)
    assert compare(case, None, 0, 300) > 0


def test_a_path_that_outgrows_its_first_stack():
    # Every value but the row's own must be excluded, one at a time.
    X = np.repeat(np.arange(50), 2)[:, None]
    model = LazyTree(tests="not_equal", nominal=True).fit(
        X, [0, 1] * 50, sample_weight=np.arange(1, 101)
    )
    assert_same(model.predict_proba(np.array([[0], [7]])), [[1 / 3, 2 / 3], [15 / 31, 16 / 31]])


@both_tests
@pytest.mark.parametrize("room", [0, 1500, 3000])
def test_paths_that_outgrow_their_tables(room, tests, monkeypatch):
    monkeypatch.setattr(path_search, "_TABLE_BYTES", room)
    case = tangled_case(3, n_test=8)
    compare(case, case.weights, 0.5, 20, tests)


def test_a_long_path_keeps_few_tables(monkeypatch):
    monkeypatch.setattr(path_search, "_TABLE_BYTES", 2**20)
    X, y = np.arange(600)[:, None] // 2, np.arange(600) % 40
    model = LazyTree(tests="not_equal", nominal=True).fit(X, y)
    model.predict(X[:1])  # compiles
    tracemalloc.start()
    proba = model.predict_proba(X[:1])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_same(proba, [[0.5, 0.5] + [0] * 38])
    assert peak < 4e6  # a table for each of the 299 tests would take 29 MB


def test_other_rows_change_nothing():
    case = tangled_case(6, n_rows=200, n_test=40, n_attributes=8)
    model = LazyTree(tests="not_equal", near_best=0.5, max_nodes=30).fit(case.train, case.target)
    together = model.predict_proba(case.test)
    assert 0 < model.measure("node_limit_rate", case.test) < 1
    for row in range(40):
        assert_array_equal(model.predict_proba(case.test.take(np.array([row])))[0], together[row])


@needs_reference
def test_the_default_tests_equality_and_so_learns_dna():
    data = load_dataset("promoters")
    default, unequal = (
        cross_val_score(model, data.X, data.y).mean()
        for model in (LazyTree(), LazyTree(tests="not_equal"))
    )
    assert default > max(unequal, 0.6)
