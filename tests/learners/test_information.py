"""The information measures against their definitions."""

import math
import tracemalloc
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from bayesbench.counts._information import Information
from tests.learners.tables import random_case
from tests.reference import ORACLES, needs_reference, oracle_split


def plain(first, second, given, weights):
    """I(first; second | given) over the rows in which all three are known."""
    abc, ac, bc, only_c = Counter(), Counter(), Counter(), Counter()
    for a, b, c, w in zip(*(v.tolist() for v in (first, second, given, weights)), strict=True):
        if min(a, b, c) >= 0 and w:
            abc[a, b, c] += w
            ac[a, c] += w
            bc[b, c] += w
            only_c[c] += w
    total = sum(only_c.values())
    return sum(
        f / total * math.log2(f * only_c[c] / (ac[a, c] * bc[b, c])) for (a, b, c), f in abc.items()
    )


def check(codes, n_values, y, n_classes, weights):
    found = Information(codes, n_values, y, n_classes, weights)
    columns, nothing = codes.T, np.zeros_like(y)
    expected = {
        "class_entropy": plain(y, y, nothing, weights),
        "entropy": [plain(a, a, nothing, weights) for a in columns],
        "with_class": [plain(a, y, nothing, weights) for a in columns],
        "between": [[plain(a, b, nothing, weights) for b in columns] for a in columns],
        "between_given_class": [[plain(a, b, y, weights) for b in columns] for a in columns],
        "with_class_given": [[plain(b, y, a, weights) for b in columns] for a in columns],
    }
    for name, values in expected.items():
        assert_allclose(getattr(found, name), values, rtol=0, atol=1e-11, err_msg=name)
    assert_array_equal(found.between, found.between.T)
    assert_array_equal(found.between_given_class, found.between_given_class.T)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("missing", [0, 0.2])
@pytest.mark.parametrize(("n_rows", "max_values"), [(1, 3), (64, 4), (400, 5), (400, 60)])
def test_equals_the_definitions(n_rows, max_values, missing, weighted):
    case = random_case(n_rows, n_rows=n_rows, max_values=max_values, missing=missing)
    weights = case.weights if weighted else np.ones(n_rows)
    check(case.codes, case.n_values, case.y, case.n_classes + 1, weights)


@pytest.mark.parametrize("weighted", [False, True])
def test_columns_of_every_kind_together(weighted):
    """Complete, with gaps, constant, always missing, never known together, and many-valued."""
    rng = np.random.default_rng(0)
    n_values = [3, 4, 1, 0, 2, 2, 200, 3, 50, 2]
    codes = np.column_stack([rng.integers(max(k, 1), size=300) for k in n_values]).astype(np.int16)
    codes[::7, 1] = codes[:, 3] = codes[:150, 4] = codes[150:, 5] = codes[::5, 8] = -1
    weights = rng.choice([0, 0.3, 2], 300) if weighted else np.ones(300)
    check(codes, n_values, (2 * rng.integers(2, size=300)).astype(np.int32), 3, weights)


def test_counts_beyond_the_table_of_logarithms():
    case = random_case(1, n_rows=40_000, n_attributes=2, n_classes=2, max_values=2, missing=0)
    check(case.codes, case.n_values, case.y, 2, np.ones(40_000))


def test_independence_is_exactly_zero():
    grid = np.indices((3, 5, 7)).reshape(3, -1).T
    codes, y = np.ascontiguousarray(grid[:, :2], dtype=np.int16), grid[:, 2].astype(np.int32)
    found = Information(codes, [3, 5], y, 7, np.full(len(y), 0.37))
    assert found.between[0, 1] == found.between_given_class[0, 1] == 0
    assert not found.with_class.any()
    assert not found.with_class_given.any()


def test_many_values_cost_only_the_combinations_seen():
    rng = np.random.default_rng(2)
    codes = rng.integers(30_000, size=(2000, 3)).astype(np.int16)
    arguments = codes, [30_000] * 3, rng.integers(2, size=2000).astype(np.int32), 2, np.ones(2000)
    check(*arguments)
    tracemalloc.start()
    try:
        assert Information(*arguments).between.all()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 10e6  # one full table of a pair would take 14 GB


@needs_reference
def test_gain_equals_wekas_on_complete_data():
    name = "kr-vs-kp"
    X, y, _, _ = oracle_split(name)
    codes = np.column_stack([X[column].cat.codes for column in X]).astype(np.int16)
    n_values = [len(X[column].cat.categories) for column in X]
    found = Information(codes, n_values, y.cat.codes.to_numpy(np.int32), 2, np.ones(len(y)))
    expected = pd.read_csv(ORACLES / name / "scores.csv")["info_gain"]
    assert_allclose(found.with_class, expected, rtol=0, atol=1e-9)
