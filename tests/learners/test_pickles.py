"""The format of a pickled model, and what one of release 0.1.0 can still do."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone

from bayesbench import BayesbenchError, Discretizer
from bayesbench.learners import KDF, NB, WANBIA
from bayesbench.migrations import PICKLE_FORMAT
from tests.test_released import X, Y, unpickled


def old_and_new(case):
    old = unpickled(f"models/{case}")
    return old, clone(old).fit(X[:220], Y[:220])


@pytest.mark.parametrize("kind", [NB, Discretizer])
def test_a_newer_format_is_refused(kind):
    model = kind().fit(X, Y)
    state = model.__getstate__()
    assert state["_format"] == PICKLE_FORMAT
    assert vars(pickle.loads(pickle.dumps(model))).keys() == state.keys() - {"_format"}
    with pytest.raises(BayesbenchError, match=f"{kind.__name__} was saved by a newer bayesbench"):
        kind().__setstate__(state | {"_format": PICKLE_FORMAT + 1})


@pytest.mark.parametrize("kind", [NB, KDF, WANBIA])
def test_an_unfitted_model_needs_no_conversion(kind):
    model = kind()
    model.__setstate__(vars(kind(m=3)))
    assert vars(model) == vars(kind(m=3))


def test_an_old_naive_bayes_goes_on_learning():
    old, new = (model.partial_fit(X[220:], Y[220:]) for model in old_and_new("NB"))
    assert_allclose(old.predict_log_proba(X), new.predict_log_proba(X), atol=1e-12)


@pytest.mark.parametrize("case", ["TAN", "ATAN", "KDB-sparse", "KDBS", "KDF-sparse", "SKDB"])
def test_an_old_network_shows_and_measures_its_structure(case):
    old, new = old_and_new(case)
    for name in ("avg_cmi", "diversity"):
        assert old.measure(name, X) == pytest.approx(new.measure(name, X))
    shown = [getattr(model, "networks_", None) or [model.network_] for model in (old, new)]
    for before, now in zip(*shown, strict=True):
        assert (before.order, before.parents) == (now.order, now.parents)
        assert before.to_dot() == now.to_dot()
        assert_allclose(before.class_weights, now.class_weights)


@pytest.mark.parametrize("case", ["SBC", "WANBIA"])
def test_an_old_weighted_model_shows_its_weights(case):
    old, new = old_and_new(case)
    assert_allclose(old.weights_, new.weights_, atol=1e-9)
    assert_allclose(np.exp(old.predict_log_proba(X)), new.predict_proba(X), atol=1e-9)


def test_an_old_wanbia_has_the_default_objective_and_weights():
    params = unpickled("models/WANBIA").get_params()
    assert (params["objective"], params["weights"]) == ("cll", "each")
