"""What scikit-learn's users expect of an estimator that they use alone."""

import warnings
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.ensemble import AdaBoostClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer

from bayesbench.errors import BayesbenchError
from bayesbench.learners.naive.nb import NB
from bayesbench.preprocess.discretizer import Discretizer
from bayesbench.preprocess.encoding import Encoder
from bayesbench.preprocess.targets import as_copies

Y = np.array(["red", "green", "blue"] * 15)
X = np.random.default_rng(0).normal(np.arange(45)[:, None] % 3 * 3, 0.3, (45, 2))
DECLARED = pd.Series(pd.Categorical(Y, ["red", "green", "blue", "black"]))
GRAMS = (1000 + np.arange(45) % 3 * 900 + np.arange(45) * 7)[:, None]


@contextmanager
def shown():
    """The warnings that a fresh process would show."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        yield caught


def column(values):
    return pd.DataFrame({"a": values})


def test_boosting_learns():
    assert AdaBoostClassifier(NB(), random_state=0).fit(X, Y).score(X, Y) == 1


@pytest.mark.parametrize("share", [1 / 45, np.float32(1 / 45), 0.022222])
def test_equal_shares_are_one_copy_each(share):
    shares, expected = np.full(45, share), NB().fit(X, Y).predict_proba(X)
    assert_array_equal(NB().fit(X, Y, shares).predict_proba(X), expected)
    assert_array_equal(NB().partial_fit(X, Y, sample_weight=shares).predict_proba(X), expected)
    assert_array_equal(Discretizer().fit(X, Y, shares).cut_points_, NB().fit(X, Y).cut_points_)


@pytest.mark.parametrize("weights", [[1], [0, 1, 0], [0, 0], [2, 3], [0.5, 0.4], [0.5, 1.5]])
def test_other_weights_stay_copies(weights):
    assert as_copies(np.array(weights, dtype=float)).tolist() == weights


SPELLINGS = [
    [[False, True], ["False", "True"], ["FALSE", "TRUE"], [0, 1], [0.0, 1.0]],
    [[2, 10], [2.0, 10.0], ["2", "10"], ["2.0", "1e1"], pd.Categorical([2, 10])],
    [[0.1, 0.7], np.float32([0.1, 0.7]), ["0.1", "0.7"], pd.Categorical(["0.1", "0.7"])],
]
CHANGES = [
    (before, after)
    for group in SPELLINGS
    for before in group
    for after in group
    if not (isinstance(before[0], str) and isinstance(after[0], str))
]


@pytest.mark.parametrize(("before", "after"), CHANGES)
def test_a_column_that_changes_type_is_matched(before, after):
    model = NB(nominal=True).fit(column(before), ["no", "yes"])
    assert model.predict(column(after)).tolist() == ["no", "yes"]
    assert model.partial_fit(column(after), ["no", "yes"]).schema_.n_values.tolist() == [2]


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        (["no", "yes"], [False, True], "now holds bools"),
        ([False, True], ["no", "yes"], "now holds text"),
        ([False, True], [2, 3], "now holds numbers"),
        ([10, 20], [False, True], "now holds bools"),
        ([10, 20], ["low", "high"], "now holds text"),
        ([10, 20], [10.0, 19.5], "now holds 19.5"),
        (["a", "b"], [b"a", b"b"], "now holds bytes"),
        (pd.cut([1, 2], 2), [1, 2], "now holds numbers"),
        (["01", "1"], [1, 1], "could be '01' or '1'"),
    ],
)
def test_a_column_that_cannot_be_matched_is_refused(before, after, message):
    model = NB(nominal=True).fit(column(before), ["no", "yes"])
    with pytest.raises(BayesbenchError, match=f"Column 'a' .*{message}"):
        model.predict(column(after))


def test_a_new_value_is_no_change_of_type():
    encoder = Encoder.fit(column(["1", "2", "more"]))[0]
    for values in ([3], ["01"], [np.nan]):
        assert encoder.encode(column(values), "").codes.tolist() == [[-1]]
    assert Encoder.fit(np.array([[1]]))[0].grow([["3"]], "")[0].schema.labels == ((1, 3),)


@pytest.mark.parametrize(
    ("before", "after"), [(["False", "True"], [False, True]), ([2, 10], ["2", "10"])]
)
def test_classes_that_change_type_are_matched(before, after):
    rows = [["p"], ["q"]]
    model = NB().fit(rows, before).partial_fit(rows, after, classes=after)
    assert model.predict(rows).tolist() == before
    assert model.score(rows, after) == 1
    with pytest.raises(BayesbenchError, match="y held"):
        model.score(rows, [b"p", b"q"])


def test_integers_that_could_be_labels_are_labels():
    model = NB().fit(column(["1", "2"]), ["no", "yes"])
    assert model.predict(np.array([[1], [2]])).tolist() == ["no", "yes"]


@pytest.mark.parametrize("share", [0.02, 1e-9])
def test_weights_that_make_hardly_one_row_are_shares(share):
    model = NB().fit(X, Y, np.full(45, share))
    assert_array_equal(model.predict_proba(X), NB().fit(X, Y).predict_proba(X))


def test_a_column_of_classes_gets_a_warning():
    with shown() as caught:
        NB().fit(X, Y[:, None])
    assert ["column-vector" in str(each.message) for each in caught] == [True]


def test_plain_input_gets_no_warning():
    with shown() as caught:
        NB().fit(GRAMS, DECLARED)
    assert not caught


def test_sparse_input_equals_dense():
    given, dense = (
        make_pipeline(KBinsDiscretizer(3, encode=form, strategy="uniform"), NB()).fit(X, Y)
        for form in ("onehot", "onehot-dense")
    )
    assert_array_equal(given.predict_proba(X), dense.predict_proba(X))


@pytest.mark.parametrize("model", [NB(), Discretizer()])
def test_huge_sparse_input_is_refused(model):
    with pytest.raises(BayesbenchError, match="up to 50,000,000 cells"):
        model.fit(sparse.coo_array((45, 10**9)), Y)
