"""SKDB and SAnDE."""

import numpy as np
import pytest

from bayesbench.counts._ande import nested, scoring
from bayesbench.errors import BayesbenchError
from bayesbench.learners.averaged.ande import AnDE
from bayesbench.learners.networks.kdb import KDB
from bayesbench.learners.refined import sande
from bayesbench.learners.refined.sande import SAnDE
from bayesbench.learners.refined.skdb import SKDB
from tests.learners.refined.refined_cases import assert_close, settings, shapes, with_codes
from tests.learners.refined.refined_twins import Twin
from tests.learners.tables import random_case


def lowest(losses):
    return next(at for at in np.ndindex(losses.shape) if losses[at] <= losses.min() + 1e-12)


def imputed(case, weights):
    modes = [np.bincount(x + 1, weights, 2)[1:].argmax() for x in case.codes.T]
    return with_codes(case, *(np.where(x < 0, modes, x) for x in (case.codes, case.test_codes)))


def assert_skdb_equals_twin(case, k, exact, weights=None, **params):
    model = SKDB(k=k, exact_leave_one_out=exact, **params).fit(case.train, case.target, weights)
    filled = imputed(case, weights)
    twin = Twin(filled, weights, **params)
    families = twin.kdb_parents(k)
    losses = twin.skdb_losses(families, min(k, len(families) - 1), exact)
    assert_close(model.losses_, losses)
    k, s = lowest(losses)
    assert (model.k_, model.attributes_) == (k, tuple(families)[:s])
    assert model.network_.order == model.attributes_
    for i, parents in enumerate(model.network_.parents):
        assert list(parents) == (families[i][:k] if i in model.attributes_ else [])
    expected = [twin.kdb(row, families, k)[s] for row in filled.test_codes]
    assert_close(model.predict_proba(case.test), expected)


@shapes
@pytest.mark.parametrize("exact", [False, True])
def test_skdb_equals_the_twin(shape, exact):
    case = random_case(int(exact), **shape)
    for weights, params in settings(case):
        assert_skdb_equals_twin(case, 3, exact, weights, **params)


def test_skdb_with_joints_too_small_for_a_float():
    case = random_case(2, n_rows=12, n_test=3, n_attributes=40, max_values=9)
    assert_skdb_equals_twin(case, 0, False, m=1e-30)


@pytest.mark.parametrize("missing", ["impute", "category"])
def test_skdb_predicts_as_kdb_on_the_chosen_columns(missing):
    case = random_case(3, n_rows=2000)
    X, X_test = (table.to_frame().assign(noise="a") for table in (case.train, case.test))
    model = SKDB(missing=missing).fit(X, case.y)
    assert model.k_ > 0
    assert 5 not in model.attributes_
    columns = X.columns[list(model.attributes_)]
    kdb = KDB(k=model.k_, missing=missing).fit(X[columns], case.y)
    assert_close(model.predict_proba(X_test), kdb.predict_proba(X_test[columns]))
    assert_close(model.measure("avg_cmi"), kdb.measure("avg_cmi"))


def assert_sande_equals_twin(case, n, weights=None, **params):
    model = SAnDE(n, **params).fit(case.train, case.target, weights)
    twin = Twin(case, weights, **params)
    losses, order = twin.sande_losses(n)[n - 1 :], tuple(twin.order())
    assert np.isnan(model.losses_[: n - 1]).all()
    assert_close(model.losses_[n - 1 :], losses)
    r, s = np.add(lowest(losses), (n, 1))
    assert (model.parents_, model.children_) == (order[:r], order[:s])
    expected = [twin.ande(row, n, order[:r], order)[s] for row in case.test_codes]
    assert_close(model.predict_proba(case.test), expected)


@shapes
@pytest.mark.parametrize("n", [1, 2])
def test_sande_equals_the_twin(shape, n):
    case = random_case(n, **shape)
    for weights, params in settings(case):
        assert_sande_equals_twin(case, n, weights, **params)


@pytest.mark.parametrize(("n", "n_attributes"), [(1, 24), (2, 9)])
def test_sande_with_joints_too_small_for_a_float(n, n_attributes):
    case = random_case(4, n_rows=12, n_test=3, n_attributes=n_attributes, missing=0.05)
    assert_sande_equals_twin(case, n, m=1e-60)


@pytest.mark.parametrize("n", [1, 2])
def test_sande_in_several_passes_with_a_constant_column(n, monkeypatch):
    monkeypatch.setattr(nested, "_FLOATS_PER_PASS", 200)
    monkeypatch.setattr(scoring, "_FLOATS_PER_PASS", 30)
    case = random_case(5, n_attributes=3)
    codes = (np.insert(x, 1, 0, axis=1) for x in (case.codes, case.test_codes))
    assert_sande_equals_twin(with_codes(case, *codes, np.insert(case.n_values, 1, 1).tolist()), n)


@pytest.mark.parametrize("n", [1, 2])
@pytest.mark.parametrize(("r", "s"), [(2, 5), (5, 1), (4, 3), (5, 5)])
def test_sande_predicts_with_any_choice(n, r, s, monkeypatch):
    monkeypatch.setattr(sande, "first_lowest", lambda losses: (r - 1, s - 1))
    case = random_case(6, missing=0.3)
    model, twin = SAnDE(n).fit(case.train, case.target), Twin(case)
    order = twin.order()
    expected = [twin.ande(row, n, order[:r], order)[s] for row in case.test_codes]
    assert_close(model.predict_proba(case.test), expected)
    if r == s == len(order):
        assert_close(AnDE(n).fit(case.train, case.target).predict_proba(case.test), expected)


def test_sande_refuses_three_parents():
    with pytest.raises(BayesbenchError, match="n must be 1 or 2"):
        SAnDE(3).fit([[0], [1]], [0, 1])
