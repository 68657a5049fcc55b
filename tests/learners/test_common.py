"""What every registered learner must do.

A learner is excused from a test here, or from a scikit-learn check, by naming it with a reason
in its `_exemptions`. Its `_test_params` can make it cheaper.
"""

import inspect
import pickle
import re
from unittest import SkipTest

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import estimator_checks_generator

from bayesbench.errors import BayesbenchError
from bayesbench.learners import make_learner
from bayesbench.learners.registry import SPECS
from tests.learners.tables import mixed_frames, random_case


def pytest_generate_tests(metafunc):
    """Every learner to which the test applies. A skip is kept for missing reference data."""
    test = metafunc.function.__name__
    models = {name: make_learner(name) for name in SPECS}
    if test == "test_batches_equal_one_fit":
        models = {name: model for name, model in models.items() if hasattr(model, "partial_fit")}
    if "name" in metafunc.fixturenames:
        names = [name for name, model in models.items() if test not in model._exemptions]
        metafunc.parametrize("name", names)


@pytest.fixture
def learner(name):
    model = make_learner(name)
    if "random_state" in SPECS[name].params:
        model.set_params(random_state=0)
    return model.set_params(**model._test_params)


def proba(learner, X, y, X_test, **fit_params):
    model = clone(learner).fit(X, y, **fit_params)
    result = model.predict_proba(X_test)
    assert result.shape == (len(X_test), len(model.classes_))
    assert (result >= 0).all()
    assert_allclose(result.sum(axis=1), 1, rtol=0, atol=1e-9)
    return result


def assert_same(actual, expected):
    assert_allclose(actual, expected, rtol=0, atol=1e-9)


@pytest.mark.slow
def test_scikit_learn_checks(learner):
    names = set()
    for estimator, check in estimator_checks_generator(learner):
        names.add(check.func.__name__)
        if check.func.__name__ in learner._exemptions:
            continue
        try:
            check(estimator)
        except SkipTest:
            continue  # it needs an optional library or setting
        except Exception as error:
            error.add_note(f"in {check.func.__name__}")
            raise
    for exemption, reason in learner._exemptions.items():
        assert exemption in names or exemption in globals()
        assert reason


def test_signature_equals_spec(learner, name):
    parameters = inspect.signature(type(learner)).parameters
    assert set(parameters) == set(SPECS[name].params)
    assert parameters["nominal"].default is None
    assert all(p.kind is p.KEYWORD_ONLY for p in list(parameters.values())[1:])
    assert not any(SPECS[name].fault(p.name, p.default) for p in parameters.values())
    assert SPECS[name].cost(100, 100, 5, 2, {}) > 0


def test_docstring_names_every_parameter(learner, name):
    text = inspect.cleandoc(type(learner).__doc__)
    sections = dict(re.findall(r"^(\w+)\n-+\n(.*?)(?=^\w[\w ]*\n-+\n|\Z)", text, re.M | re.S))
    entries = re.findall(r"^(\w[\w, ]*?)(?: :.*)?$", sections["Parameters"], re.M)
    assert {word for entry in entries for word in entry.split(", ")} == set(SPECS[name].params)
    assert {"References", "Examples"} <= set(sections)


def test_a_bad_parameter_is_refused(learner, name):
    case = random_case(0)
    for param in SPECS[name].params:
        with pytest.raises(BayesbenchError, match=f"'s {param} "):
            clone(learner).set_params(**{param: object()}).fit(case.train, case.target)


def test_pickling(learner):
    X, y, X_test = mixed_frames(1)
    copy = pickle.loads(pickle.dumps(learner.fit(X, y)))
    assert_array_equal(copy.predict_proba(X_test), learner.predict_proba(X_test))


def test_a_clone_is_unfitted(learner):
    X, y, X_test = mixed_frames(2)
    params = learner.get_params()
    copy = clone(learner.fit(X, y))
    assert copy.get_params() == params
    with pytest.raises(NotFittedError):
        copy.predict(X_test)


def test_same_seed_and_refitting(learner):
    X, y, X_test = mixed_frames(3)
    expected = proba(learner, X, y, X_test)
    other = random_case(3, n_classes=4)
    learner.fit(other.train, other.target).predict(other.test)
    assert_array_equal(learner.fit(X, y).predict_proba(X_test), expected)


def test_training_row_order(learner):
    X, y, X_test = mixed_frames(4)
    order = np.random.default_rng(0).permutation(len(X))
    assert_same(proba(learner, X.iloc[order], y[order], X_test), proba(learner, X, y, X_test))


def test_rows_are_predicted_independently(learner):
    X, y, X_test = mixed_frames(5)
    together = learner.fit(X, y).predict_proba(X_test)
    rows = [7, 3, 3, 20]
    assert_same(learner.predict_proba(X_test.iloc[rows]), together[rows])
    assert learner.predict_proba(X_test[:0]).shape == (0, 3)


def test_column_order(learner):
    X, y, X_test = mixed_frames(6)
    assert_same(proba(learner, X.iloc[:, ::-1], y, X_test), proba(learner, X, y, X_test))


def test_an_unknown_value_is_missing(learner):
    X, y, X_test = mixed_frames(7)
    learner.fit(X, y)
    unknown, missing = (learner.predict_proba(X_test.assign(a0=v, a1=v)) for v in ("new", None))
    assert_array_equal(unknown, missing)


def test_missing_and_unseen_values(learner):
    case = random_case(8, missing=0.4)
    proba(learner, case.train, case.target, case.test)


def test_columns_that_are_constant_or_always_missing(learner):
    X, y, X_test = mixed_frames(9)
    X = X.assign(a0="same", a1=None, a2=1.0, size=np.nan)
    proba(learner, X, y, X_test.assign(a2=2.0))


def test_a_column_of_ids_changes_nothing(learner):
    X, y, X_test = mixed_frames(18)
    named, named_test = (
        pd.concat([f.index.to_series(name="id").astype(str), f], axis=1) for f in (X, X_test)
    )
    assert_array_equal(proba(learner, named, y, named_test), proba(learner, X, y, X_test))


def test_a_class_absent_from_training(learner):
    X, y, X_test = mixed_frames(10)
    present = pd.Categorical(y, ["red", "green", "blue"])
    y = pd.Categorical(y, ["red", "absent", "green", "blue"])
    assert_array_equal(proba(learner, X, y, X_test), proba(learner, X, present, X_test))
    proba(learner.set_params(classes=list(y.categories)), X, y, X_test)
    assert learner.fit(X, y).classes_.tolist() == ["absent", "blue", "green", "red"]
    assert "absent" not in learner.predict(X)


def test_the_declared_order_does_not_move_probabilities(learner):
    case = random_case(11)
    plain = proba(learner, case.train, case.target, case.test)
    renamed = case.target.rename_categories(["c", "a", "b"])
    assert_array_equal(proba(learner, case.train, renamed, case.test), plain[:, [1, 2, 0]])


def test_a_single_class(learner):
    X, _, X_test = mixed_frames(12)
    assert_same(proba(learner, X, ["only"] * len(X), X_test), 1)
    assert set(learner.fit(X, ["only"] * len(X)).predict(X_test)) == {"only"}


def test_a_single_row_and_a_single_column(learner):
    X, y, X_test = mixed_frames(13)
    proba(clone(learner).set_params(classes=np.unique(y)), X[:1], y[:1], X_test)
    proba(learner, X[["a0"]], y, X_test[["a0"]])


def test_frame_array_and_table_agree(learner):
    case = random_case(14)
    # An array cannot declare a value that it lacks, so show it each one.
    codes = case.codes.copy()
    codes[:5] = np.arange(5)[:, None] % case.n_values
    table = type(case.train)(case.train.schema, codes, case.train.numbers)
    before = codes.copy()
    expected = proba(learner, table, case.target, case.test)
    assert_array_equal(codes, before)
    assert_same(proba(learner, table.to_frame(), case.y, case.test.to_frame()), expected)
    assert_same(proba(learner, np.ma.masked_less(codes, 0), case.y, case.test_codes), expected)
    assert_same(proba(learner, table.to_frame(), case.y, case.test_codes), expected)


def test_weights_equal_repetition(learner):
    X, y, X_test = mixed_frames(15)
    weights = np.random.default_rng(0).integers(4, size=len(X))
    rows = np.repeat(np.arange(len(X)), weights)
    weighted = proba(learner, X, y, X_test, sample_weight=weights)
    assert_same(weighted, proba(learner, X.iloc[rows], y[rows], X_test))


def test_equal_shares_equal_no_weights(learner):
    X, y, X_test = mixed_frames(17)
    shared = proba(learner, X, y, X_test, sample_weight=np.full(len(X), 1 / len(X)))
    assert_array_equal(shared, proba(learner, X, y, X_test))


@pytest.mark.parametrize("form", ["codes", "strings"])
def test_batches_equal_one_fit(learner, form):
    case = random_case(16)
    X, X_test = case.codes.copy(), case.test_codes
    X[:20] = np.minimum(X[:20], 0)  # so that later batches bring new values
    if form == "strings":
        words = np.array(["m", "z", "a", "k", "b", None], dtype=object)
        X, X_test = words[X], words[X_test]
    expected = proba(learner, X, case.y, X_test, sample_weight=case.weights)
    for rows in (slice(1), slice(1, 20), slice(20, 45), slice(45, None)):
        learner.partial_fit(X[rows], case.y[rows], [0, 1, 2], case.weights[rows])
        learner.predict(X_test)
    learner.partial_fit(X[:3], case.y[:3], sample_weight=np.zeros(3))
    assert_same(learner.predict_proba(X_test), expected)
