"""The forest, bagging and boosting against their twins, and the bootstrap that they draw."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax

from bayesbench.learners.trees import growth, random_tree
from bayesbench.learners.trees.bagging import Bagging
from bayesbench.learners.trees.boosting import Boosting
from bayesbench.learners.trees.bootstrap import bootstraps
from bayesbench.learners.trees.c45 import C45
from bayesbench.learners.trees.forest import RF10, RF100, RandomForest, RFn
from tests.learners.tables import nominal_table
from tests.learners.trees import tree_twins as twins
from tests.learners.trees.tree_cases import SHAPES, mixed_case

each_shape = pytest.mark.parametrize("shape", SHAPES)
with_and_without_weights = pytest.mark.parametrize("seed", [0, 1])


@each_shape
@pytest.mark.parametrize(("seed", "max_features"), [(0, None), (1, None), (2, 1), (3, 99)])
def test_forest_equals_twin(shape, seed, max_features):
    case = mixed_case(seed, weighted=seed == 1, **SHAPES[shape])
    n_trees = 1 if max_features else 3
    model = case.fit(RandomForest(n_trees, max_features=max_features, random_state=seed))
    case.assert_mean_of(model, twins.forest(case.rows, case.widths, n_trees, seed, max_features))


@pytest.mark.parametrize("n_rows", [20, 33, 400])
@pytest.mark.parametrize("seed", range(3))
def test_cuts_found_by_sorting_equal_the_twins(n_rows, seed):
    """Whole weights and no missing value, on either side of the switch between the two sorts."""
    case = mixed_case(seed, weighted=False, n_numeric=4, missing=0, n_rows=n_rows)
    model = case.fit(RandomForest(2, random_state=seed))
    case.assert_mean_of(model, twins.forest(case.rows, case.widths, 2, seed, None))


@pytest.mark.parametrize("n_rows", [300, 70_000])
def test_sorting_and_counting_grow_the_same_forest(n_rows, monkeypatch):
    """So many values take the radix sort several passes."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n_rows, 3)).round(6)
    y = np.digitize(X.sum(axis=1) + rng.normal(0, 0.3, n_rows), [-1, 1])
    by_sorting = RandomForest(2, random_state=0).fit(X, y)
    real = random_tree.new_sorted_rows
    monkeypatch.setattr(
        random_tree, "new_sorted_rows", lambda data: real(data)._replace(n_log_n=np.empty(0))
    )
    by_counting = RandomForest(2, random_state=0).fit(X, y)
    assert by_sorting.n_leaves_ == by_counting.n_leaves_
    assert_array_equal(by_sorting.predict_proba(-X), by_counting.predict_proba(-X))


@pytest.mark.parametrize(("named", "n_trees"), [(RF10, 10), (RF100, 100), (RFn, 6)])
def test_named_forests(named, n_trees):
    case = mixed_case(0)
    expected = case.fit(RandomForest(n_trees, random_state=4)).predict_proba(case.test)
    assert_array_equal(case.fit(named(random_state=4)).predict_proba(case.test), expected)


def test_rfn_can_grow_a_tree_per_class():
    X, y = np.arange(60.0).reshape(12, 5), np.arange(12) % 3
    model = RFn(one_per="class", random_state=4).fit(X, y)
    assert model.n_trees_ == 3
    expected = RandomForest(3, random_state=4).fit(X, y).predict_proba(X)
    assert_array_equal(model.predict_proba(X), expected)


@pytest.mark.parametrize("seeds", [(0, 1), (None, None)])
def test_forests_differ_by_seed(seeds):
    case = mixed_case(0)
    first, second = (case.fit(RF10(random_state=s)).predict_proba(case.test) for s in seeds)
    assert (first != second).any()


def test_a_tree_stores_only_the_values_seen():
    X, y = np.arange(0, 30_000, 1000), np.arange(30) % 2
    X = nominal_table(X[:, None], [29_001])
    model = RandomForest(1, random_state=0).fit(X, y, np.full(30, 50))
    assert model.n_leaves_ == 29_001
    assert sum(array.nbytes for array in model._trees[0]) < 3000
    assert_array_equal(model.predict(X), y)


def test_a_cut_between_adjacent_floats():
    low = np.nextafter(1.0, 2)
    X = np.array([[low], [np.nextafter(low, 2)]])
    model = RF10(random_state=0).fit(X, [0, 1], [20, 20])
    assert_array_equal(model.predict_proba(X), np.eye(2))


@pytest.mark.parametrize("weights", [[1, 3, 6], [0.5, 2.25, 7.25], [100, 300, 600]], ids=str)
def test_the_bootstrap_is_multinomial(weights):
    n_samples, total = 3000, sum(weights)
    counts = np.array([c for c, _ in bootstraps(np.array(weights, float), n_samples, 0)])
    assert (counts.sum(axis=1) == total).all()
    shares = np.array(weights) / total
    covariance = total * (np.diag(shares) - np.outer(shares, shares))
    # Five standard errors, at the widest.
    spread = 5 * covariance.max() * np.sqrt(2 / n_samples)
    assert_allclose(counts.mean(axis=0), weights, atol=5 * np.sqrt(covariance.max() / n_samples))
    assert_allclose(np.cov(counts.T), covariance, atol=spread)


def test_huge_weights_are_drawn_in_proportion():
    [(counts, _)] = bootstraps(np.array([1e20, 3e20]), 1, 0)
    assert_allclose(counts, [1e20, 3e20], rtol=1e-3)


@each_shape
@with_and_without_weights
def test_bagging_equals_twin(shape, seed):
    case = mixed_case(seed, weighted=bool(seed), **SHAPES[shape])
    options = {"prune": False, "min_leaf": 4} if seed else {}
    samples = twins.samples(case.rows, 3, seed)
    trees = [twins.c45(sample, case.widths, case.n_classes, **options) for sample in samples]
    case.assert_mean_of(case.fit(Bagging(3, random_state=seed, **options)), trees)


@each_shape
@with_and_without_weights
def test_boosting_equals_twin(shape, seed):
    case = mixed_case(seed, weighted=bool(seed), **SHAPES[shape])
    options = {"confidence": 0.1} if seed else {}
    model = case.fit(Boosting(4, **options))
    trees, votes = twins.boost(case.rows, case.widths, case.n_classes, 4, **options)
    assert_allclose(model.votes_, votes, rtol=0, atol=1e-9)
    if len(trees) == 1:
        case.assert_mean_of(model, trees)
        return
    verdicts = [[twins.verdict(t, x, case.n_classes) for t in trees] for x in case.test_rows]
    scores = [np.bincount(row, votes, case.n_classes) for row in verdicts]
    assert_allclose(model.predict_proba(case.test), softmax(scores, axis=1), rtol=0, atol=1e-9)
    assert model.n_leaves_ == np.mean([len(twins.leaves(tree)) for tree in trees])


@pytest.mark.parametrize(
    "y", ["aaaabbbb", "abccabcc", "aaabaaab"], ids=["flawless", "too weak", "second too weak"]
)
def test_boosting_stops_at_a_lone_tree(y):
    X = np.repeat([[0], [1]], 4, axis=0)
    model = Boosting().fit(X, list(y))
    assert model.n_trees_ == 1
    assert_array_equal(model.predict_proba(X), C45().fit(X, list(y)).predict_proba(X))


@pytest.mark.parametrize("model", [RF10(random_state=0), Bagging(3, random_state=0)], ids=str)
def test_running_out_of_room_changes_nothing(model, monkeypatch):
    case = mixed_case(2, **SHAPES["mostly missing"])
    expected = case.fit(model).predict_proba(case.test)
    new_work, rooms = growth._new_work, []

    def one_more_place(n_rows, room):
        rooms.append(n_rows + len(rooms))
        return new_work(n_rows, rooms[-1])

    monkeypatch.setattr(growth, "_new_work", one_more_place)
    assert_array_equal(case.fit(model).predict_proba(case.test), expected)
    assert len(rooms) > 1
