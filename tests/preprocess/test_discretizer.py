import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from bayesbench.data.table import Schema, Table
from bayesbench.errors import BayesbenchError
from bayesbench.learners.naive.nb import NB
from bayesbench.preprocess.binning import METHODS, apply_cuts, fit_cuts
from bayesbench.preprocess.discretizer import Discretizer
from tests.learners.tables import mixed_frames
from tests.reference import NUMERIC_SETS, ORACLES, needs_reference, oracle_split


def numeric_table(values):
    return Table.from_columns(Schema(("x",), (None,)), [np.array(values)], len(values))


@pytest.mark.parametrize("method", METHODS)
def test_scikit_learn_checks(method):
    check_estimator(Discretizer(method), on_skip=None)


@pytest.mark.parametrize("n_cuts", [0, 1, 16, 17, 200, 40000])
def test_a_value_on_a_cut_falls_in_the_lower_bin(n_cuts):
    cuts = np.arange(float(n_cuts))
    values = np.arange(-1, n_cuts + 1, 0.5)
    codes = apply_cuts(numeric_table([*values, np.nan]), [cuts]).codes[:, 0]
    assert codes.tolist() == [*np.searchsorted(cuts, values), -1]


def test_close_cuts_have_distinct_labels():
    cuts = 1 + np.arange(3) * 2.0**-50
    assert len(apply_cuts(numeric_table([1.0]), [cuts]).to_frame()["x"].cat.categories) == 4


def test_missing_values_and_weightless_rows_play_no_part():
    table, weights = numeric_table([0, np.nan, 4, 100]), np.array([1.0, 1, 1, 0])
    for method in ("equal_width", "equal_frequency"):
        assert fit_cuts(table, None, 0, method, 2, weights)[0].tolist() == [2]


def test_numbers_that_a_list_does_not_name_are_cut():
    X = np.array([[0, 0], [10, 10]])
    model = Discretizer("equal_width", bins=2, nominal=[1]).fit(X)
    assert [cuts.tolist() for cuts in model.cut_points_] == [[5], []]
    assert model.transform(X).tolist() == [[0, 0], [1, 1]]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("form", ["frame", "array", "array to pandas"])
def test_a_pipeline_equals_the_learners_own_cuts(method, form):
    X, y, X_test = mixed_frames(0)
    step = Discretizer(method, bins=4)
    if form == "frame":
        pd.testing.assert_frame_equal(step.fit(X, y).transform(X_test).isna(), X_test.isna())
    else:
        X, X_test = X.to_numpy(), X_test.to_numpy()
    if form == "array to pandas":
        step.set_output(transform="pandas")
    expected = NB(discretize=method, bins=4).fit(X, y).predict_proba(X_test)
    assert_allclose(make_pipeline(step, NB()).fit(X, y).predict_proba(X_test), expected)


@pytest.mark.parametrize("params", [{"method": "width"}, {"bins": 1}, {"nominal": "size"}])
def test_a_bad_parameter_is_refused(params):
    with pytest.raises(BayesbenchError, match=next(iter(params))):
        Discretizer(**params).fit([[0.0], [1.0]], [0, 1])


@needs_reference
@pytest.mark.parametrize("name", NUMERIC_SETS)
@pytest.mark.parametrize("method", ["mdl", "width-10", "width-3", "frequency-3"])
def test_equals_weka(name, method):
    X, y, _, _ = oracle_split(name)
    kind, _, bins = method.partition("-")
    model = Discretizer(f"equal_{kind}", bins=int(bins)) if bins else Discretizer()
    ours = dict(zip(X, model.fit(X, y).cut_points_, strict=True))
    oracle = pd.read_csv(ORACLES / name / "cuts.csv", dtype=str, keep_default_na=False)
    oracle = oracle[oracle["method"] == method]
    assert set(oracle["attribute"]) == set(X.select_dtypes("number"))
    for attribute, cuts in zip(oracle["attribute"], oracle["cuts"], strict=True):
        assert_array_equal(ours[attribute], [float(cut) for cut in cuts.split()])
