"""The weightings other than the immune search."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from bayesbench.counts import Rows
from bayesbench.learners import C45, CFSWNB, GRWNB, MIWNB, SBC, WANBIA, ReFWNB, TreeWNB
from bayesbench.learners.trees.bootstrap import bootstraps
from tests.learners.tables import nominal_table
from tests.learners.weighted import weighted_twins as twins
from tests.learners.weighted.weighted_twins import case_of, fit
from tests.reference import NOMINAL_SETS, ORACLES, needs_reference, oracle_split

SEEDS = range(6)


def assert_same(actual, expected):
    assert_allclose(actual, expected, rtol=0, atol=1e-9)


def weka_scores(name):
    X, y, _, _ = oracle_split(name)
    return X, y, pd.read_csv(ORACLES / name / "scores.csv")


@pytest.mark.parametrize("seed", SEEDS)
def test_gains_equal_the_twin(seed):
    case = case_of(seed)
    both = np.transpose([twins.gain_and_ratio(case, i) for i in range(5)])
    for model, expected in zip((MIWNB(), GRWNB()), both, strict=True):
        assert_same(fit(model, case).weights_, expected / expected.mean())


@needs_reference
@pytest.mark.parametrize("name", NOMINAL_SETS)
def test_gains_equal_weka(name):
    X, y, weka = weka_scores(name)
    assert_same(MIWNB().fit(X, y).scores_, weka.info_gain)
    assert_same(GRWNB().fit(X, y).scores_, weka.gain_ratio)


@pytest.mark.parametrize("learner", [MIWNB, GRWNB])
def test_no_gain_at_all_is_naive_bayes(learner):
    X = [["a", "same"], ["a", "same"], ["b", "same"], ["b", "same"]]
    assert learner().fit(X, [0, 1, 0, 1]).weights_.tolist() == [1, 1]


@pytest.mark.parametrize("seed", SEEDS)
def test_cfs_equals_the_twin(seed):
    case = case_of(seed, n_attributes=7)
    assert_same(fit(CFSWNB(), case).weights_, twins.cfs_weights(case))


@pytest.mark.parametrize("seed", range(6))
def test_selection_by_cfs_equals_the_twin(seed):
    case = case_of(seed, n_attributes=7)
    assert_array_equal(fit(SBC(selection="cfs"), case).weights_, twins.cfs_selection(case))


def test_selection_by_cfs_keeps_all_where_none_tells_the_class():
    X, y = [["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"]], [0, 1, 1, 0]
    assert SBC(selection="cfs").fit(X, y).weights_.tolist() == [1, 1]


@needs_reference
def test_cfs_ranks_first_what_weka_selects():
    X, y, weka = weka_scores("kr-vs-kp")  # the one with no missing values
    selected = np.flatnonzero(weka.cfs_search_only)
    assert set(np.argsort(-CFSWNB().fit(X, y).weights_)[: len(selected)]) == set(selected)


@pytest.mark.parametrize("ties", ["first", "share"])
@pytest.mark.parametrize(
    ("seed", "shape", "k"),
    [
        (0, {}, 10),
        (1, {}, 3),
        (2, {"n_attributes": 3, "missing": 0}, 10),  # many copies
        (3, {"n_attributes": 45, "max_values": 9}, 1),  # several words
        (4, {"n_rows": 9}, 10),  # too few neighbours
        (5, {"n_attributes": 12, "max_values": 300, "missing": 0}, 4),
        (7, {"n_attributes": 30, "max_values": 200}, 4),  # no common unit of distance
    ],
)
def test_relieff_equals_the_twin(seed, shape, k, ties):
    case = case_of(seed, **shape)
    for scale in (1, 0.125):
        case = case._replace(weights=case.weights * scale)
        model = fit(ReFWNB(n_neighbors=k, ties=ties), case)
        expected = twins.relieff(case, k, ties)
        assert_same(model.scores_, expected)
        assert_same(model.weights_, expected.clip(0))


@needs_reference
@pytest.mark.parametrize("name", NOMINAL_SETS)
def test_relieff_equals_weka_up_to_ties(name):
    X, y, weka = weka_scores(name)
    codes = np.column_stack([X[column].cat.codes for column in X])
    n_values = [len(X[column].cat.categories) for column in X]
    least, most = twins.relieff_range(codes, y.cat.codes.to_numpy(), n_values)
    ours = [ReFWNB(ties=ties).fit(X, y).scores_ for ties in ("first", "share")]
    for scores in (weka.relieff.to_numpy(), *ours):
        assert_same(scores, scores.clip(least, most))


def test_shared_ties_ignore_the_order_of_the_rows():
    case = case_of(2)
    forward = ReFWNB(ties="share").fit(case.codes, case.y).scores_
    assert_same(ReFWNB(ties="share").fit(case.codes[::-1], case.y[::-1]).scores_, forward)


def printed_depths(case, n_trees, fraction, prune, seed):
    """Each attribute's least depth, read from the text of a C4.5 tree for each sample."""
    rows = sorted(twins.distinct(case).items(), key=lambda item: (*item[0][1:], item[0][0]))
    table, copies = np.array([row for row, _ in rows]), np.array([w for _, w in rows])
    X = type(case.train).from_columns(case.train.schema, list(table.T[1:]), len(table))
    y = pd.Categorical.from_codes(table[:, 0], case.target.categories)
    depths = np.full((n_trees, len(case.n_values)), np.inf)
    for tree, (counts, _) in enumerate(bootstraps(copies * fraction, n_trees, seed)):
        assert counts.sum() == round(fraction * copies.sum())
        for line in C45(prune=prune).fit(X, y, sample_weight=counts).to_text().splitlines():
            if " = " in line:
                i = X.schema.names.index(line.strip("| ").split()[0])
                depths[tree, i] = min(depths[tree, i], line.count("|") + 1)
    return depths


@pytest.mark.parametrize("seed", range(4))
def test_tree_weights_follow_the_printed_trees(seed):
    case = case_of(seed, n_rows=200, n_attributes=14)
    expected = (printed_depths(case, 10, 0.5, False, seed) ** -0.5).mean(axis=0)
    assert_same(fit(TreeWNB(random_state=seed), case).weights_, expected)
    expected = printed_depths(case, 5, 0.1, False, seed).min(axis=0) <= 3
    assert_same(fit(SBC(random_state=seed), case).weights_, expected)
    model = SBC(n_trees=2, sample_fraction=0.4, max_depth=2, prune=True, random_state=seed)
    expected = printed_depths(case, 2, 0.4, True, seed).min(axis=0) <= 2
    assert_same(fit(model, case).weights_, expected)


def test_trees_without_tests_keep_every_attribute():
    assert fit(SBC(random_state=0), case_of(2, n_rows=20)).weights_.tolist() == [1] * 5


@pytest.mark.parametrize("seed", SEEDS)
def test_forward_selection_equals_the_twin(seed):
    case = case_of(seed, n_attributes=9)
    assert_array_equal(fit(SBC(selection="forward"), case).weights_, twins.forward_selection(case))


@pytest.mark.parametrize("seed", SEEDS)
def test_wanbia_reaches_the_maximum(seed):
    """The likelihood is concave, so weights that no feasible slope improves are the best."""
    case = case_of(seed, n_attributes=8)
    model = twins.log_terms(case, case.codes)
    weights = fit(WANBIA(), case).weights_

    def likelihood(w):
        return np.log(twins.affinity("cll", twins.posterior(model, w), case.y, case.weights))

    slopes = [(likelihood(weights + h) - likelihood(weights - h)) / 2e-5 for h in np.eye(8) * 1e-5]
    assert_allclose((weights + slopes).clip(0, 1), weights, rtol=0, atol=1e-5)
    assert likelihood(weights) > likelihood(np.ones(8))


def wanbia_loss(objective, case, weights):
    proba = twins.posterior(twins.log_terms(case, case.codes), weights)
    if objective == "cll":
        return -np.log(twins.affinity("cll", proba, case.y, case.weights))
    errors = np.eye(case.n_classes)[case.y] - proba
    return np.average((errors**2).sum(axis=1) / 2, weights=case.weights)


def wanbia_slopes(objective, case, free):
    """By central differences, in eight weights or in one for all."""

    def loss(at):
        return wanbia_loss(objective, case, np.broadcast_to(at, 8))

    return np.array([(loss(free + h) - loss(free - h)) / 2e-5 for h in np.eye(len(free)) * 1e-5])


@pytest.mark.parametrize("objective", ["cll", "mse"])
@pytest.mark.parametrize(("form", "n_free"), [("each", 8), ("single", 1)])
@pytest.mark.parametrize("seed", range(2))
def test_wanbias_loss_gradient_and_minimum(seed, objective, form, n_free):
    """Each column comes twice, so that even a single weight is best below 1."""
    case = case_of(seed, n_attributes=4)
    codes, n_values = np.tile(case.codes, 2), case.n_values * 2
    case = case._replace(train=nominal_table(codes, n_values), codes=codes, n_values=n_values)
    model = fit(WANBIA(objective=objective, weights=form), case)
    rows = Rows(case.codes, case.n_values, case.y, case.n_classes, case.weights).merged()
    free = np.random.default_rng(seed).random(n_free)
    loss, gradient = model._loss(free, rows)
    assert_same(loss, wanbia_loss(objective, case, np.broadcast_to(free, 8)))
    assert_allclose(gradient, wanbia_slopes(objective, case, free), rtol=0, atol=1e-7)

    found = model.weights_[:n_free]
    assert_array_equal(model.weights_, np.broadcast_to(found, 8))
    downhill = found - wanbia_slopes(objective, case, found)
    assert_allclose(downhill.clip(0, 1), found, rtol=0, atol=1e-5)
    assert wanbia_loss(objective, case, model.weights_) < wanbia_loss(objective, case, np.ones(8))


@pytest.mark.parametrize("weight", [0, 0.3, 1])
def test_wanbia_takes_a_fixed_weight(weight):
    case = case_of(0, n_attributes=8)
    expected = twins.posterior(twins.log_terms(case, case.codes), [weight] * 8)
    assert_same(fit(WANBIA(weights=weight), case).predict_proba(case.train), expected)
