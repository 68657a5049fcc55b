"""Extreme weights and shapes give valid probabilities or a clear refusal, from every learner.

`make test-bounds` runs this with every index of every kernel checked.
"""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from bayesbench.data.table import Schema, Table
from bayesbench.errors import BayesbenchError
from bayesbench.learners import make_learner
from bayesbench.learners.registry import SPECS

WEIGHTS = {
    "plain": lambda rng, n: np.ones(n),
    "around 16 bits": lambda rng, n: rng.integers(1, 2**17, n),
    "around 32 bits": lambda rng, n: rng.integers(1, 2**33, n),
    "too large to add one to": lambda rng, n: rng.uniform(1e15, 1e18, n),
    "huge and equal": lambda rng, n: np.full(n, 1.1e30),
    "vast": lambda rng, n: rng.uniform(1, 9, n) * 1e60,
    "near the limit": lambda rng, n: rng.uniform(0.5, 0.99, n) * 1e100 / n,
    "tiny": lambda rng, n: rng.uniform(1, 9, n) * 1e-200,
    "subnormal": lambda rng, n: rng.integers(1, 9, n) * 5e-324,
    "one giant": lambda rng, n: np.where(np.arange(n) == rng.integers(n), 1e40, 1),
    "of every size": lambda rng, n: 10 ** rng.uniform(-323, 97, n),
    "tiny and huge": lambda rng, n: 10 ** rng.uniform(-323, 60, n),
    "at both ends": lambda rng, n: rng.choice([5e-324, 1e-300, 1, 1e97], n),
    "mostly zero": lambda rng, n: np.append(3, rng.choice([0, 0, 1e-9, 1e9], n - 1)),
}

# Rows, classes, the values of each nominal column, numeric columns, and the share missing.
SHAPES = {
    "one row": (1, 2, [2], 1, 0),
    "one column": (30, 3, [], 1, 0),
    "mixed": (40, 3, [2, 3, 4], 2, 0.15),
    "mostly missing": (20, 2, [1, 3, 3], 1, 0.8),
    "wide": (5, 2, [2] * 17, 0, 0.1),
    "ids": (30, 3, [300, 30, 2], 0, 0.05),
    "a class for each row": (17, 17, [3, 17], 1, 0.1),
}


def draw_table(rng, n_rows, n_classes, n_values, n_numeric, missing):
    """(training rows, their classes, test rows). Half of the values follow the class."""
    y = rng.integers(n_classes, size=n_rows + 6)

    def blank(column, mark):
        return np.where(rng.random(len(y)) < missing, mark, column)

    columns = [
        blank(np.where(rng.random(len(y)) < 0.5, y % k, rng.integers(k, size=len(y))), -1)
        for k in n_values
    ]
    columns += [blank(rng.normal(y), np.nan) for _ in range(n_numeric)]
    labels = [tuple(map(str, range(k))) for k in n_values] + [None] * n_numeric
    schema = Schema(tuple(f"a{i}" for i in range(len(labels))), tuple(labels))
    table = Table.from_columns(schema, columns, len(y))
    target = pd.Categorical.from_codes(y[:n_rows], list(range(n_classes)))
    return table.take(np.arange(n_rows)), target, table.take(np.arange(len(y))[-12:])


def draw_cases(seed):
    for i, (shape, sizes) in enumerate(SHAPES.items()):
        for j, (kind, weigh) in enumerate(WEIGHTS.items()):
            rng = np.random.default_rng([seed, i, j])
            yield f"{shape}; weights {kind}", *draw_table(rng, *sizes), weigh(rng, sizes[0])


def quick_learner(name):
    model = make_learner(name)
    if "random_state" in SPECS[name].params:
        model.set_params(random_state=0)
    return model.set_params(**model._test_params)


def is_a_stated_refusal(error, weights):
    """AODE and its relatives have a lower limit than the others."""
    stated = isinstance(error, BayesbenchError) and "scale the sample weights down" in str(error)
    return stated and weights.sum() > 1e70


@pytest.fixture(scope="module")
def cases():
    return list(draw_cases(0))


@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::UserWarning")
@pytest.mark.parametrize("name", [name for name, spec in SPECS.items() if not spec.library])
def test_probabilities_are_valid(name, cases, monkeypatch):
    # These draw once for each copy of a row, up to some millions.
    monkeypatch.setattr("bayesbench.learners.cidim.halves._MOST_COPIES", 500)
    monkeypatch.setattr("bayesbench.learners.weighted.aiswnb._MOST_PIECES", 500)
    for label, train, target, test, weights in cases:
        try:
            proba = quick_learner(name).fit(train, target, weights).predict_proba(test)
            assert proba.shape == (len(test), len(target.categories))
            assert (proba >= 0).all()
            assert_allclose(proba.sum(axis=1), 1, rtol=0, atol=1e-9)
        except Exception as error:
            if is_a_stated_refusal(error, weights):
                continue
            error.add_note(label)
            raise


@pytest.mark.parametrize("name", ["C4.5", "Boosting", "CIDIM"])
@pytest.mark.parametrize("weight", [1e16, 1.1e30, 1e98])
def test_trees_find_the_cuts_under_huge_weights(name, weight, monkeypatch):
    monkeypatch.setattr("bayesbench.learners.cidim.halves._MOST_COPIES", 5000)
    X, y = np.arange(30.0)[:, None], np.arange(30) // 10
    weights = weight * np.random.default_rng(0).uniform(1, 2, 30)
    assert quick_learner(name).fit(X, y, weights).predict(X).tolist() == y.tolist()


@pytest.mark.parametrize("name", SPECS)
def test_weights_past_the_limit_are_refused(name):
    with pytest.raises(BayesbenchError, match=r"adds up to 2e\+100, and the limit is 1e\+100"):
        make_learner(name).fit([["sun"], ["rain"]], ["out", "in"], [1e100, 1e100])
