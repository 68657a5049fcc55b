"""CIDIM and its ensembles against their twin, and on cases worked out by hand."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from bayesbench.errors import BayesbenchError
from bayesbench.learners import make_learner
from bayesbench.learners.cidim import growth
from bayesbench.learners.cidim.cidim import CIDIM
from bayesbench.learners.cidim.ecidim import ECIDIM
from bayesbench.learners.cidim.fecidim import FECIDIM
from bayesbench.learners.cidim.halves import deal, make_halves
from tests.learners.cidim.cidim_twin import Twin
from tests.learners.tables import nominal_table, random_case

GROUPINGS = ["entropy", "control"]
SHAPES = [
    {"n_rows": 150, "max_values": 8},
    {"n_rows": 200, "n_attributes": 3, "n_classes": 2},  # many equal rows
    {"n_rows": 120, "n_classes": 7, "max_values": 9},
    {"n_rows": 150, "max_values": 6, "missing": 0},
]


def fit_both(model, case, weights):
    """The model and its twin. Class 1 is declared but absent."""
    y, n_classes = case.y + (case.y > 0), case.n_classes + 1
    model.fit(case.train, pd.Categorical.from_codes(y, range(n_classes)), weights)
    return model, Twin(case.codes, y, weights, case.n_values, n_classes, model.grouping)


def assert_votes_agree(model, twin, trees, case, voting):
    codes = np.vstack([case.test_codes, case.codes])
    codes[::3, 1] = codes[::4, 0] = -1  # also where training had no missing value
    proba = model.predict_proba(nominal_table(codes, case.n_values))
    assert_allclose(proba, twin.vote(trees, codes, voting), rtol=0, atol=1e-9)
    assert model.measure("leaves") == pytest.approx(np.mean([len(t.leaves()) for t in trees]))


@pytest.mark.parametrize("grouping", GROUPINGS)
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_tree_equals_its_twin(shape, weighted, grouping):
    sizes = []
    for seed in range(6):
        case = random_case(seed, **shape)
        weights = case.weights if weighted else np.ones(len(case.y))
        model, twin = fit_both(CIDIM(grouping=grouping, random_state=seed), case, weights)
        assert_votes_agree(model, twin, [next(twin.trees(seed))], case, "uniform")
        sizes.append(model.n_leaves_)
    assert max(sizes) > 5


@pytest.mark.parametrize("voting", ["uniform", "tree", "rule"])
@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("E-CIDIM", {"n_trees": 3, "attempts": 4}),
        ("E-CIDIM", {"n_trees": 1, "attempts": 3, "grouping": "control"}),
        ("E-CIDIM", {"n_trees": 5, "attempts": 0}),
        ("FE-CIDIM", {"n_trees": 4, "attempts": 3, "factor": 0.9}),
        ("FE-CIDIM", {"n_trees": 6, "attempts": 2}),
    ],
)
def test_an_ensemble_equals_its_twin(name, params, voting):
    for seed in range(4):
        case = random_case(seed, n_attributes=4, missing=0.1 * (seed < 2))
        weights = case.weights if seed % 2 else np.ones(len(case.y))
        model = make_learner(name, voting=voting, random_state=seed, **params)
        model, twin = fit_both(model, case, weights)
        factor = params.get("factor", 0.5 if name == "FE-CIDIM" else 1)
        trees, n_grown = twin.ensemble(seed, params["n_trees"], params["attempts"], factor)
        assert (model.n_trees_, model.n_grown_) == (len(trees), n_grown)
        assert_allclose(model.tree_errors_, list(map(twin.error, trees)), rtol=0, atol=1e-9)
        assert_votes_agree(model, twin, trees, case, voting)


def test_a_factor_of_one_gives_e_cidim():
    case = random_case(0, n_rows=200)
    plain, same, fast = (
        model.set_params(random_state=0).fit(case.train, case.target)
        for model in (ECIDIM(), FECIDIM(factor=1), FECIDIM())
    )
    assert_array_equal(same.predict_proba(case.test), plain.predict_proba(case.test))
    assert fast.n_grown_ < same.n_grown_ == plain.n_grown_


def test_the_halves_are_stratified_and_fair():
    y = np.repeat([0, 1, 2], [5, 3, 3]).astype(np.int32)
    weights = np.array([1.0, 1, 3, 1, 1, 1, 1, 1, 2, 1, 2])  # 7, 3 and 5 copies
    rows = make_halves(nominal_table(np.arange(11)[:, None], [11]), y, weights, 3)
    total = np.zeros(11)
    for seed in range(2000):
        with np.errstate(over="ignore"):
            deal(rows, seed)
        assert np.bincount(y, rows.weights[0]).tolist() == [4, 1, 3]
        assert_array_equal(rows.weights.sum(axis=0), weights)
        total += rows.weights[0]
    assert_allclose(total / 2000 / weights, np.array([4 / 7, 1 / 3, 3 / 5])[y], atol=0.04)


@pytest.mark.parametrize("grouping", GROUPINGS)
def test_only_neighbours_are_grouped_and_missing_comes_last(grouping):
    values = ["snow", "rain", "haze", "fog"]
    sky = pd.Categorical([*values, None] * 40, values)
    model = CIDIM(grouping=grouping, random_state=0)
    model.fit(pd.DataFrame({"sky": sky}), list("aabaa") * 40)
    lines = [line.split(" (")[0] for line in model.to_text().splitlines()]
    assert lines == ["sky in {snow, rain}: a", "sky = haze: b", "sky in {fog, ?}: a"]


def test_a_split_that_the_control_rows_do_not_bear_out_is_not_made():
    # Two construction rows can always be told apart, but at best one control row is then right.
    X, y = [["p"], ["q"], ["r"], ["s"]], ["b", "a", "a", "b"]
    sizes = {CIDIM(random_state=seed).fit(X, y).n_leaves_ for seed in range(20)}
    assert sizes == {1}


def test_running_out_of_room_changes_nothing(monkeypatch):
    case = random_case(1, n_rows=400, max_values=8)
    roomy = ECIDIM(4, random_state=0).fit(case.train, case.target)
    monkeypatch.setattr(growth, "_FIRST_ROOM", 1)
    tight = ECIDIM(4, random_state=0).fit(case.train, case.target)
    assert [tight.to_text(i) for i in range(4)] == [roomy.to_text(i) for i in range(4)]


@pytest.mark.parametrize("scale", [1e-200, 1e15])
def test_extreme_weights(scale):
    X, y = np.arange(40.0)[:, None], np.arange(40) >= 20
    model = CIDIM(random_state=0, discretize="equal_width", bins=20)
    model.fit(X, y, np.full(40, scale))
    assert model.n_leaves_ == 2
    assert model.predict_proba([[0.0], [39.0]]).tolist() == [[1, 0], [0, 1]]


def test_without_a_seed_fits_differ():
    case = random_case(2, n_rows=200)
    assert len({CIDIM().fit(case.train, case.target).to_text() for _ in range(10)}) > 1


@pytest.mark.parametrize("params", [{"factor": 0}, {"factor": 1.1}, {"attempts": -1}])
def test_values_out_of_range_are_refused(params):
    with pytest.raises(BayesbenchError, match=f"FE-CIDIM's {next(iter(params))} must be"):
        FECIDIM(**params).fit([["a"], ["b"]], [0, 1])
