"""The network classifiers against their plain twins, naive Bayes and Weka."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.exceptions import NotFittedError

from bayesbench.errors import BayesbenchError
from bayesbench.learners import KDB, KDF, NB, TAN, make_learner
from tests.learners.networks.networks_twin import Twin
from tests.learners.tables import mixed_frames, nominal_table, random_case
from tests.reference import NOMINAL_SETS, ORACLES, needs_reference, oracle_proba, oracle_split

NAMES = ["TAN", "ATAN", "KDB", "KDBS", "KDF"]
SETTINGS = [
    *((name, {}) for name in NAMES),
    ("TAN", {"back_off": True, "smoothing": "laplace"}),
    ("TAN", {"shrinkage": 5, "missing": "skip"}),
    ("TAN", {"shrinkage": 0.5, "missing": "category", "back_off": True, "smoothing": "laplace"}),
    ("TAN", {"missing": "skip", "back_off": True, "m": 2.5}),
    ("ATAN", {"back_off": True, "missing": "category"}),
    ("KDB", {"k": 0}),
    ("KDB", {"k": 1, "m": 2.5, "prior_smoothing": "laplace"}),
    ("KDB", {"k": 3, "back_off": False, "missing": "category"}),
    ("KDB", {"k": 50}),
    ("KDBS", {"parent_rule": "ancestors"}),
    ("KDF", {"k": 0}),
    ("KDF", {"k": 4, "smoothing": "laplace"}),
    ("KDF", {"parent_rule": "ancestors_literal"}),
    ("KDF", {"k": 3, "parent_rule": "ancestors_literal", "back_off": False}),
    ("KDF", {"parent_rule": "any"}),
]


def assert_same(actual, expected):
    assert_allclose(actual, expected, rtol=0, atol=1e-9)


def check(name, params, case, weights):
    model = make_learner(name, **params).fit(case.train, case.target, sample_weight=weights)
    twin = Twin(name, case, weights, **params)
    networks = model.networks_ if name in ("ATAN", "KDF") else [model.network_]
    for network, member in zip(networks, twin.members, strict=True):
        assert dict(enumerate(map(list, network.parents))) == member
        if name != "ATAN":  # many orders suit one tree
            assert list(network.order) == list(member)
        assert sorted(network.order) == sorted(member)
        for place, i in enumerate(network.order):
            assert set(member[i]) <= set(network.order[:place])
            assert_same(network.arc_weights[i], [twin.information(i, j, -1) for j in member[i]])
            assert_same(network.class_weights[i], twin.information(i, -1))
    expected = twin.proba(case.test_codes)
    assert_same(model.predict_proba(case.test), expected)
    assert_same(model.predict_log_proba(case.test), np.log(expected))
    assert_same(model.measure("avg_cmi", case.test), twin.avg_cmi())
    assert_same(model.measure("diversity", case.test), twin.diversity(case.test_codes))


@pytest.mark.usefixtures("storage")
@pytest.mark.parametrize(("name", "params"), SETTINGS, ids=str)
def test_equals_its_twin(name, params):
    case = random_case(0, n_attributes=7, n_classes=2)
    check(name, params, case, np.ones(60))
    case = random_case(1, n_attributes=6, n_rows=40, max_values=6)
    absent = case._replace(target=case.target.add_categories([3]), n_classes=4)
    check(name, params, absent, case.weights)


@pytest.mark.usefixtures("storage")
@pytest.mark.parametrize("name", NAMES)
def test_ties_from_copied_and_constant_columns(name):
    case = random_case(2, n_attributes=3, missing=0)
    picks = [3, 0, 1, 0, 3, 2, 1, 0]
    n_values = [[*case.n_values, 1][i] for i in picks]
    codes, test = (np.pad(c, [(0, 0), (0, 1)])[:, picks] for c in (case.codes, case.test_codes))
    tables = {"train": nominal_table(codes, n_values), "test": nominal_table(test, n_values)}
    tied = case._replace(codes=codes, test_codes=test, n_values=n_values, **tables)
    check(name, {}, tied, np.ones(60))
    check(name, {}, tied, case.weights)


@pytest.mark.parametrize("name", ["TAN", "KDF"])
def test_more_rows_than_a_block(name):
    check(name, {}, random_case(3, n_rows=1100, n_test=1030, n_attributes=3), np.ones(1100))


@pytest.mark.parametrize("name", ["TAN", "KDF"])
@pytest.mark.parametrize("n_classes", [5, 8, 11])
def test_more_classes_than_a_vector_holds(name, n_classes):
    check(name, {}, random_case(6, n_rows=150, n_classes=n_classes), np.ones(150))


@pytest.mark.parametrize("back_off", [False, True])
def test_shrunken_tan_with_unseen_values_and_an_empty_column(back_off):
    case = random_case(8, n_rows=12, max_values=9)
    codes = case.codes.copy()
    codes[:, 1] = -1
    case = case._replace(codes=codes, train=nominal_table(codes, case.n_values))
    check("TAN", {"shrinkage": 5, "missing": "skip", "back_off": back_off}, case, case.weights)


def test_only_tan_skips_missing_values():
    case = random_case(4)
    with pytest.raises(BayesbenchError, match=r"impute.*category"):
        KDB(missing="skip").fit(case.train, case.target)


def test_k_of_zero_is_naive_bayes():
    case = random_case(4, missing=0)
    kdb, nb = (model.fit(case.train, case.target, case.weights) for model in (KDB(k=0), NB()))
    assert_same(kdb.predict_proba(case.test), nb.predict_proba(case.test))


def test_a_missing_number_takes_the_mean_before_the_cuts():
    X, y, X_test = mixed_frames(5)
    mean = {"size": X["size"].mean()}
    expected = KDB().fit(X.fillna(mean), y).predict_proba(X_test.fillna(mean))
    assert_same(KDB().fit(X, y).predict_proba(X_test), expected)


def test_logarithms_outlive_probabilities():
    X = np.repeat([[0], [1]], 600, axis=1)
    logs = KDB(k=0).fit(X, [0, 1], sample_weight=[4.5, 4.5]).predict_log_proba(X)
    assert_same(logs[0], [0, -600 * np.log(10)])


@pytest.mark.parametrize(
    ("name", "params", "shape"),
    [
        ("KDB", {"k": 39}, {"n_attributes": 40}),
        ("TAN", {}, {"n_attributes": 3, "max_values": 20_000}),
        ("KDF", {"k": 2}, {"n_attributes": 4, "max_values": 5000}),
    ],
)
def test_memory_follows_the_combinations_seen(name, params, shape):
    case = random_case(6, n_rows=300, n_test=8, **shape)
    largest = sorted(case.n_values)[-params.get("k", 1) - 1 :]
    assert np.prod(largest, dtype=float) > 1e7  # what a full table would hold
    check(name, params, case, np.ones(300))
    tracemalloc.start()
    try:
        model = make_learner(name, **params).fit(case.train, case.target)
        model.predict_proba(case.test)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 10e6
    assert len(pickle.dumps(model)) < 2e6


def test_measures_refuse_what_they_cannot_answer():
    case = random_case(7)
    with pytest.raises(NotFittedError):
        KDF().measure("avg_cmi")
    model = KDF().fit(case.train, case.target)
    with pytest.raises(BayesbenchError, match="no measure 'leaves'"):
        model.measure("leaves", case.test)
    for nothing in (None, case.test_codes[:0]):
        with pytest.raises(BayesbenchError, match="at least one"):
            model.measure("diversity", nothing)


def wekas_tree(name, columns):
    listed = pd.read_csv(ORACLES / name / "tan-parents.csv").query("learner.str.contains('entr')")
    parents = columns.get_indexer(listed.set_index("attribute")["parent"][columns])

    return [(parent,) if parent >= 0 else () for parent in parents]


@needs_reference
@pytest.mark.parametrize("name", NOMINAL_SETS)
def test_tan_equals_wekas_given_its_tree_and_finds_one_as_heavy(name, monkeypatch):
    X, y, X_test, _ = oracle_split(name)
    with monkeypatch.context() as patch:
        tree = wekas_tree(name, X.columns)
        patch.setattr(
            "bayesbench.learners.networks.tan.maximum_spanning_tree", lambda *_, root: tree
        )
        given = TAN(smoothing="laplace", classes=y.cat.categories).fit(X, y)
    expected = oracle_proba(name, "tan-entropy-imputed", given.classes_)
    assert_same(given.predict_proba(X_test), expected)
    assert_same(TAN().fit(X, y).measure("avg_cmi"), given.measure("avg_cmi"))
