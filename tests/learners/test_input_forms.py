"""The same data gives the same model in any form, and what cannot teach anything is left out."""

import datetime
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_wine
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder

from bayesbench import BayesbenchError, Discretizer
from bayesbench.data.table import typed_frame
from bayesbench.learners import KDB, NB, TAN, LazyTree, WeightedNB
from bayesbench.preprocess.encoding import Encoder
from tests.learners.tables import mixed_frames, random_case
from tests.test_released import unpickled

FORMS = [
    lambda X: X.astype(np.float64),
    lambda X: X.astype(np.float32),
    lambda X: X.astype(np.int16),
    lambda X: X.astype(object),
    lambda X: X.tolist(),
    pd.DataFrame,
    lambda X: pd.DataFrame(X).astype("Int64"),
]


@pytest.mark.parametrize("nominal", [None, True, False, [0]])
@pytest.mark.parametrize("seed", range(12))
def test_the_same_numbers_give_the_same_model(seed, nominal):
    rng = np.random.default_rng(seed)
    y = rng.integers(3, size=90)
    sizes = rng.choice([2, 4, 10, 11, 60][: 3 + seed % 2 * 2], 3)
    X = (rng.integers(sizes, size=(90, 3)) // 2 + y[:, None] * sizes // 3) % sizes
    X = X * [1, 3, 400][seed % 3] - seed // 9
    X[-1] = [-1, 7, 30000]  # values that training may lack
    expected = TAN(nominal=nominal).fit(X[:60], y[:60]).predict_proba(X[60:])
    for form in FORMS:
        model = TAN(nominal=nominal).fit(form(X[:60]), y[:60])
        assert_array_equal(model.predict_proba(form(X[60:])), expected)
        assert_array_equal(model.predict_proba(X[60:]), expected)


def test_an_integer_array_of_measurements_is_cut():
    X, y = load_wine(return_X_y=True)
    assert cross_val_score(TAN(), (X * 100).round().astype(int), y).mean() > 0.93


@pytest.mark.parametrize("nominal", [None, True])
def test_a_negative_integer_is_a_value(nominal):
    X, y = np.array([[-1], [0], [1]] * 50), np.array([0, 1, 1] * 50)
    model, shifted = NB(nominal=nominal).fit(X, y), NB(nominal=nominal).fit(X + 1, y)
    assert model.score(X, y) == 1
    assert_array_equal(model.predict_proba(X), shifted.predict_proba(X + 1))


def test_ordinal_codes_give_the_model_of_their_labels():
    case = random_case(0, missing=0.1)
    X = case.train.to_frame().astype(object)
    coded = make_pipeline(OrdinalEncoder(), KDB()).fit(X, case.y)
    assert_array_equal(coded.predict_proba(X), KDB().fit(X, case.y).predict_proba(X))


def test_ten_whole_numbers_are_codes_and_eleven_are_not():
    X = np.arange(300)[:, None] % [10, 11, 2] * [5, 1, 0.5]
    assert Encoder.fit(X)[1].schema.nominal.tolist() == [0]
    X[-1, 0] = 1  # an eleventh, after the rows that are looked at first
    assert Encoder.fit(X)[1].schema.nominal.tolist() == []


@pytest.mark.parametrize("dtype", [int, float])
def test_a_few_numbers_that_never_recur_are_measurements(dtype):
    X = np.array([[5, 5], [8, 8], [9, 9], [12, 9]], dtype=dtype)
    assert Encoder.fit(X)[1].schema.numeric.tolist() == [0]


def test_a_fraction_among_guessed_codes_is_the_nearest():
    encoder = Encoder.fit([[0], [2], [5]])[0]
    assert encoder.encode([[0.4], [3.9], [7.5], [3]], "").codes.ravel().tolist() == [0, 2, 2, -1]


def test_a_declared_type_stands():
    table = Encoder.fit(pd.DataFrame({"a": [1, 2, 3], "b": [1, 2, 3]}), ["b"])[1]
    frame = typed_frame(table).iloc[:2].assign(c=[4, 5])
    assert Encoder.fit(frame)[1].schema.numeric.tolist() == [0]
    assert Encoder.fit(table)[1].schema.numeric.tolist() == [0]


@pytest.mark.parametrize("bins", [3, 40])
def test_a_discretizers_array_is_read_back_as_it_was_cut(bins):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 2)), rng.integers(2, size=200)
    X[::7, 0] = np.nan
    piped = make_pipeline(Discretizer("equal_width", bins=bins), NB()).fit(X, y)
    own = NB(discretize="equal_width", bins=bins).fit(X, y)
    assert_allclose(piped.predict_proba(X), own.predict_proba(X))
    binned = piped[0].transform(X)
    assert_array_equal(np.isnan(binned), np.isnan(X))
    assert type(binned * 2) is np.ndarray


DAYS = pd.Series(pd.to_datetime(["1970-01-02", None, "1970-01-04"]))


@pytest.mark.parametrize(
    "X",
    [
        DAYS.to_frame(),
        DAYS.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo").to_frame(),
        DAYS.to_numpy("datetime64[D]")[:, None],
        (DAYS - pd.Timestamp(0)).to_frame(),
        [[datetime.date(1970, 1, 2)], [None], [datetime.date(1970, 1, 4)]],
    ],
)
def test_dates_and_durations_are_days(X):
    assert_array_equal(Encoder.fit(X)[1].numbers.ravel(), [1, np.nan, 3])
    assert NB(discretize="equal_width").fit(X, [0, 0, 1]).predict(X).tolist() == [0, 0, 1]


def with_ids(X, repeats=0):
    ids = [f"c{i}" for i in X.index]
    ids[:repeats] = ids[-1:] * repeats
    return pd.concat([pd.Series(ids, X.index, name="id"), X], axis=1)


@pytest.mark.parametrize("repeats", [0, 5])
def test_a_column_of_ids_is_left_out(repeats):
    X, y, X_test = mixed_frames(0)
    for model in (KDB(), make_pipeline(Discretizer(), KDB())):
        expected = model.fit(X, y).predict_proba(X_test)
        model.fit(with_ids(X, repeats), y)
        assert_array_equal(model.predict_proba(with_ids(X_test)), expected)
    assert model[-1].left_out_ == ["id"]


def test_text_stays_if_it_recurs_or_is_declared_or_named():
    X, y, _ = mixed_frames(0)
    assert not NB().fit(with_ids(X, 20), y).left_out_
    assert not NB().fit(with_ids(X).astype({"id": "category"}), y).left_out_
    assert not NB(nominal=["id"]).fit(with_ids(X), y).left_out_
    assert not NB().fit(with_ids(X)[["id"]], y).left_out_
    assert not NB().partial_fit(with_ids(X), y).left_out_


def test_positions_still_count_a_column_of_ids():
    X, y, _ = mixed_frames(0)
    model = WeightedNB(weights=[9, 1, 2, 3, 4]).fit(with_ids(X), y)
    assert model.weights_.tolist() == [1, 2, 3, 4]
    assert [len(cuts) > 0 for cuts in model.cut_points_] == [False, False, True, False, False]
    batches = NB().fit(with_ids(X), y).partial_fit(with_ids(X), y)
    assert batches.schema_.names == tuple(X)


def test_a_class_that_no_row_has_counts_only_if_listed_or_in_a_fold():
    X, y, _ = mixed_frames(0)
    declared = pd.Categorical(y, ["red", "absent", "green", "blue"])
    assert np.isfinite(cross_val_score(NB(), X, declared, scoring="neg_log_loss")).all()
    in_fold = NB().fit(Encoder.fit(X)[1], declared)
    assert in_fold.n_classes_ == 4
    listed = NB(classes=declared.categories).fit(X, declared)
    assert_array_equal(listed.predict_proba(X), in_fold.predict_proba(X))
    with pytest.raises(BayesbenchError, match="class 'blue'"):
        NB(classes=["red", "green"]).fit(X, y)


def test_a_subclass_needs_no_parameter_for_the_classes():
    class Mine(NB):
        def __init__(self, m=2):
            self.m = m

    assert Mine().fit([["p"], ["q"]], pd.Categorical([1, 2], [0, 1, 2])).classes_.tolist() == [1, 2]


def test_lazy_tree_tests_equality_unless_an_old_pickle_did_not():
    assert pickle.loads(pickle.dumps(LazyTree())).tests == "equal"
    assert unpickled("models/LazyTree").tests == "not_equal"
