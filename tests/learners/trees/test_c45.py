"""C4.5 against Weka's J48 and against its twin."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from bayesbench.data.table import Schema, Table
from bayesbench.errors import BayesbenchError
from bayesbench.learners import make_learner
from bayesbench.learners.trees.c45 import C45
from bayesbench.learners.trees.rows import make_tree_rows
from tests.learners.trees import tree_twins as twins
from tests.learners.trees.tree_cases import SHAPES, mixed_case
from tests.reference import (
    NOMINAL_SETS,
    NUMERIC_SETS,
    ORACLES,
    needs_reference,
    oracle_proba,
    oracle_split,
)


@needs_reference
@pytest.mark.parametrize("name", NOMINAL_SETS + NUMERIC_SETS)
def test_equals_j48(name):
    X, y, X_test, _ = oracle_split(name)
    model = make_learner("C4.5", classes=y.cat.categories).fit(X, y)
    expected = oracle_proba(name, "j48", model.classes_)
    assert_allclose(model.predict_proba(X_test), expected, rtol=0, atol=1e-9)
    sizes = pd.read_csv(ORACLES / name / "trees.csv", index_col="learner").loc["j48"]
    assert model.measure("leaves", X_test) == sizes["leaves"]
    assert len(model.to_text().splitlines()) == sizes["size"] - 1


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("seed", range(4))
def test_equals_twin(shape, seed):
    case = mixed_case(seed, weighted=seed > 0, **SHAPES[shape])
    case.assert_mean_of(case.fit(C45()), [twins.c45(case.rows, case.widths, case.n_classes)])


@pytest.mark.parametrize(
    "options",
    [
        {"prune": False},
        {"prune": False, "collapse": False},
        {"confidence": 0.02},
        {"confidence": 0.5, "min_leaf": 0.5, "collapse": False},
        {"min_leaf": 7},
    ],
    ids=str,
)
def test_options_equal_twin(options):
    changed = False
    for seed in range(4):
        case = mixed_case(seed, **SHAPES["nominal" if seed else "mixed"])
        model = case.fit(C45(**options))
        case.assert_mean_of(model, [twins.c45(case.rows, case.widths, case.n_classes, **options)])
        changed |= model.to_text() != case.fit(C45()).to_text()
    assert changed


@pytest.mark.parametrize("shape", ["mixed", "mostly missing", "duplicates", "nominal"])
def test_raising_equals_twin(shape):
    n_raised = 0
    for seed in range(30):
        case = mixed_case(seed, **SHAPES[shape])
        models = {flag: case.fit(C45(subtree_raising=flag)) for flag in (True, False)}
        if models[True].to_text() != models[False].to_text():
            n_raised += 1
            for flag, model in models.items():
                twin = twins.c45(case.rows, case.widths, case.n_classes, subtree_raising=flag)
                case.assert_mean_of(model, [twin])
    assert n_raised


@pytest.mark.parametrize("scale", [5, 40])
def test_heavy_rows_raise_the_least_weight_of_a_numeric_branch(scale):
    case = mixed_case(5, n_rows=50)
    rows = [(x, y, w * scale) for x, y, w in case.rows]
    model = C45().fit(case.train, case.target, case.weights * scale)
    case.assert_mean_of(model, [twins.c45(rows, case.widths, case.n_classes)])


@pytest.mark.parametrize("n_rows", [2**16 - 1, 2**16])
def test_ranks_do_not_overflow(n_rows):
    """Growing a tree on the wider values would compile every kernel a second time."""
    numbers = np.random.default_rng(0).permutation(n_rows) / 4
    table = Table.from_columns(Schema(("x",), (None,)), [numbers], n_rows)
    data, _, first = make_tree_rows(
        table, np.zeros(n_rows, np.int32), np.ones(n_rows), 1, sort=True
    )
    assert_array_equal(data.values[:, 0], np.arange(1, n_rows + 1))
    assert_array_equal(data.levels[data.values[:, 0]], numbers[first])


def test_text_follows_the_declared_classes():
    y = pd.Categorical(["a", "z", "z", "z", "a", "a"], ["z", "a"])
    assert C45().fit(np.zeros((6, 1)), y).to_text() == "z (6/3)"


def test_bad_requests():
    model = C45().fit([[0.0], [1.0]], [0, 1])
    with pytest.raises(BayesbenchError, match="not 'diversity'"):
        model.measure("diversity", None)
    with pytest.raises(BayesbenchError, match="from 0 to 0"):
        model.to_text(1)
