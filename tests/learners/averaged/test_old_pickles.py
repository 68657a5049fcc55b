"""The learners on AnDE's engine go on learning after they are read from a pickle of 0.1.0."""

import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone

from bayesbench.learners.averaged.ande import Averaged
from tests.test_released import X, Y, unpickled


@pytest.mark.parametrize("name", ["AODE", "A2DE", "PA2DE", "MAPLMG", "WAODE", "AODEsr"])
def test_partial_fit_continues_an_old_pickle(name):
    old = unpickled(f"models/{name}")
    assert isinstance(old, Averaged)
    before, new = old.predict_proba(X), clone(old).fit(X[:220], Y[:220])
    after = old.partial_fit(X[220:], Y[220:]).predict_proba(X)
    assert_allclose(after, new.partial_fit(X[220:], Y[220:]).predict_proba(X), rtol=1e-9)
    assert abs(after - before).max() > 1e-3
