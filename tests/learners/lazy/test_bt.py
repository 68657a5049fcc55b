import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

from bayesbench.learners import BT
from bayesbench.learners.lazy.local import LocalBayes
from tests.learners.lazy import twins
from tests.learners.lazy.cases import SMOOTHINGS, assert_same, tangled_case, weights_for


@pytest.fixture(params=["whole tables", "only the values seen"])
def counting(request, monkeypatch):
    if request.param != "whole tables":
        monkeypatch.setattr("bayesbench.learners.lazy.local._FEW_VALUES", -np.inf)


@pytest.mark.usefixtures("counting")
@pytest.mark.parametrize("kind", ["none", "whole", "parts"])
@pytest.mark.parametrize(
    ("seed", "min_split", "min_reduction"), [(0, 30, 0.05), (1, 8, 0), (2, 15, 0.1)]
)
def test_equals_its_twin(seed, min_split, min_reduction, kind):
    case = tangled_case(seed, n_rows=90, n_attributes=4, n_classes=2 + seed, max_values=3)
    weights, params = weights_for(case, kind), SMOOTHINGS[seed]
    bayes, data = twins.Bayes(case, **params), twins.examples(case, weights)
    tree = twins.Tree(bayes, data, bayes.attributes, min_split, min_reduction)
    assert tree.leaves > 1

    model = BT(min_split=min_split, min_reduction=min_reduction, **params)
    model.fit(case.train, case.target, weights)
    assert model.measure("leaves", case.test) == model.n_leaves_ == tree.leaves
    assert model.to_text().count("NB") == tree.leaves
    expected = [tree.proba(x) for x in twins.plain(case.test_codes)]
    assert_same(model.predict_proba(case.test), expected)


@pytest.mark.parametrize(("last", "leaves"), [(5, 1), (6, 2)])
def test_thirty_rows_are_enough_to_split(last, leaves):
    X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    assert BT().fit(X, [0, 1, 1, 0], sample_weight=[8, 8, 8, last]).n_leaves_ == leaves


def test_an_id_column_needs_no_whole_table_per_leaf(monkeypatch):
    rng = np.random.default_rng(0)
    X = np.c_[rng.integers(3, size=(3000, 2)), np.arange(3000)]
    y = X[:, :2].sum(axis=1) % 3
    model = BT(nominal=True).fit(X, y)
    monkeypatch.delattr(LocalBayes, "proba")
    assert model.n_leaves_ == 3
    assert model.predict(X[:20]).tolist() == y[:20].tolist()


def test_the_text():
    X = pd.DataFrame(
        {"a": pd.Categorical(list("ppqq"), list("pqr")), "b": list("stst")},
    )
    y = pd.Categorical(["yes", "no", "no", "yes"], ["yes", "no"])
    assert BT().fit(X, y, sample_weight=[10, 10.5, 10.5, 10]).to_text().splitlines() == [
        "a = p: NB (yes 10, no 10.5)",
        "a = q: NB (yes 10, no 10.5)",
        "a = r: the parent's NB",
    ]
    assert BT().fit(X, y).to_text() == "NB (yes 2, no 2)"
    with pytest.raises(NotFittedError):
        BT().to_text()
