"""A model's probability tables, and each attribute's share of the log odds."""

import numpy as np
import pandas as pd
import pytest

from bayesbench import BayesbenchError
from bayesbench.learners import GRWNB, KDB, NB, TAN, WANBIA, WeightedNB

WEATHER = pd.DataFrame({"sky": ["sun", "sun", "rain"]}, index=["mon", "tue", "wed"])
PLAY = ["out", "out", "in"]
MODELS = [
    NB(),
    WeightedNB([2, 0, 1, 0.5]),
    GRWNB(),
    WANBIA(),
    TAN(),
    TAN(missing="category"),
    TAN(missing="skip", shrinkage=5),
    KDB(k=2),
    KDB(k=3, missing="category"),
]


def mixed_rows():
    random = np.random.default_rng(0)
    y = random.integers(3, size=120)
    X = pd.DataFrame({name: (y + random.integers(3, size=120)).astype(str) for name in "abc"})
    X["size"] = y + random.normal(size=120) / 2
    X = X.mask(random.random(X.shape) < 0.1)
    return X, pd.Categorical.from_codes(y, ["z", "x", "y"])


def test_tables_and_shares_worked_by_hand():
    model = WeightedNB([2], smoothing="laplace").fit(WEATHER, PLAY)
    tables = model.probability_tables()
    assert tables["(prior)"].loc[0].to_dict() == pytest.approx({"in": 2 / 5, "out": 3 / 5})
    assert tables["sky"].loc["sun"].to_dict() == pytest.approx({"in": 1 / 3, "out": 3 / 4})
    shares = model.explain(WEATHER).loc["mon", "out", "in"].to_dict()
    assert shares == pytest.approx({"(prior)": np.log(3 / 2), "sky": 2 * np.log(9 / 4)})


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_shares_sum_to_the_log_odds(model):
    X, y = mixed_rows()
    logs = pd.DataFrame(model.fit(X, y).predict_log_proba(X), columns=model.classes_)
    shares = model.explain(X)
    assert list(shares) == ["(prior)", *X]
    assert list(shares.index.get_level_values("class")) == list(model.predict(X))
    np.testing.assert_allclose(shares.sum(axis=1), np.diff(np.sort(logs))[:, -1], atol=1e-9)
    chosen = model.explain(X, classes=("y", "z")).sum(axis=1)
    np.testing.assert_allclose(chosen, logs["y"] - logs["z"], atol=1e-9)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_the_tables_give_back_the_model(model):
    X, y = mixed_rows()
    X = X.assign(size=(X["size"] > 1).astype(str))
    tables, row = model.fit(X, y).probability_tables(), X.dropna().iloc[:1]
    product = tables.pop("(prior)").iloc[0]
    for table, power in zip(tables.values(), getattr(model, "weights_", [1] * 4), strict=True):
        values = row[list(table.index.names)].iloc[0]
        product = product * table.loc[tuple(values) if len(values) > 1 else values.item()] ** power
        parents = table.index.names[:-1]
        np.testing.assert_allclose(table.groupby(parents).sum() if parents else table.sum(), 1)
    np.testing.assert_allclose(product / product.sum(), model.predict_proba(row)[0])


def test_a_subclass_with_other_scores_is_not_explained_wrongly():
    class Tempered(NB):
        def _joint_log_likelihood(self, codes):
            return super()._joint_log_likelihood(codes) / 2

    with pytest.raises(BayesbenchError, match="more than the product of its tables"):
        Tempered().fit(WEATHER, PLAY).explain(WEATHER)


def test_mistakes_are_named():
    model = NB().fit(WEATHER, PLAY)
    with pytest.raises(BayesbenchError, match="sky"):
        model.probability_tables(["ski"])
    with pytest.raises(BayesbenchError, match="must be two of"):
        model.explain(WEATHER, classes="out")
    ids = pd.DataFrame({name: np.arange(300).astype(str) for name in "abc"})
    with pytest.raises(BayesbenchError, match="54,000,000 cells"):
        KDB(k=2).fit(ids, np.arange(300) % 2).probability_tables()
