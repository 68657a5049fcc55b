"""The public toolkit against plain twins, and its refusals."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bayesbench import BayesbenchError
from bayesbench.counts import (
    Rows,
    Smoothing,
    conditional,
    conditional_mutual_information,
    count,
    count_each,
    joint,
    log_factor,
    log_product,
    maximum_spanning_tree,
    mutual_information,
    weight_gradient,
)
from tests.learners.tables import random_case

CASE = random_case(0, n_rows=40, n_attributes=4)
ROWS = Rows(CASE.codes, CASE.n_values, CASE.y, 3, CASE.weights)
TEST, M = CASE.test_codes, Smoothing("m", 2.0)


def plain_counts(family):
    counts = np.zeros([*(CASE.n_values[i] for i in family), 3])
    for row, y, weight in zip(CASE.codes, CASE.y, CASE.weights, strict=True):
        if all(row[family] >= 0):
            counts[(*row[family], y)] += weight
    return counts


def plain_conditional(counts, back_off=False):
    table = (counts + 2 / counts.shape[-2]) / (counts.sum(axis=-2, keepdims=True) + 2)
    if back_off and counts.ndim > 2:
        shorter = plain_conditional(counts.sum(axis=-3), back_off)
        for parents in np.ndindex(counts.shape[:-2]):
            if not counts[parents].any():
                table[parents] = shorter[parents[:-1]]
    return table


def plain_logs(table, family):
    known = [all(row[family] >= 0) for row in TEST]
    return np.log(
        [table[tuple(r[family])] if k else np.ones(3) for r, k in zip(TEST, known, strict=True)]
    )


@pytest.mark.usefixtures("storage")
@pytest.mark.parametrize("family", [[1], [2, 0], [0, 3, 1], [3, 2, 1, 0]], ids=str)
def test_counts_and_tables_equal_their_twins(family):
    counts, plain = count(ROWS, family), plain_counts(family)
    assert_allclose(counts.to_numpy(), plain)
    for table, expected in [
        (conditional(counts, M), plain_conditional(plain)),
        (conditional(counts, M, back_off=True), plain_conditional(plain, back_off=True)),
        (joint(counts, M), (plain + 2 / plain.size) / (plain.sum() + 2)),
    ]:
        assert_allclose(table.to_numpy(), expected)
        assert_allclose(log_factor(table, TEST), plain_logs(expected, family), atol=1e-12)


@pytest.mark.usefixtures("storage")
def test_a_weighted_product_and_its_gradient_equal_their_twins():
    prior = conditional(count(ROWS, []), Smoothing("m", 2.0, "laplace"))
    each, pair = conditional(count_each(ROWS), M), conditional(count(ROWS, [0, 1]), M)
    singles = np.array([plain_logs(plain_conditional(plain_counts([i])), [i]) for i in range(4)])
    powers, classes = np.array([0.5, 0, 1, 2]), plain_counts([]) + 1
    expected = 2 * np.log(classes / classes.sum()) + np.tensordot(powers, singles, 1)
    assert_allclose(log_product([prior, each], TEST, [2, powers]), expected)
    expected += 3 * plain_logs(plain_conditional(plain_counts([0, 1])), [0, 1])
    assert_allclose(log_product([pair, each, prior, pair], TEST, [1, powers, 2, 2]), expected)
    slopes = np.random.default_rng(0).normal(size=(len(TEST), 3))
    assert_allclose(weight_gradient(each, TEST, slopes), (singles * slopes).sum(axis=(1, 2)))


def test_a_pair_of_attributes_and_logarithms_gives_a_missing_value_the_last_place():
    prior = conditional(count(ROWS, []), M)
    logs = np.random.default_rng(0).normal(size=(CASE.n_values[2] + 1, CASE.n_values[0] + 1, 3))
    rows = np.concatenate([TEST, TEST[:3], [[-1, 0, -1, 0]]])
    expected = np.log(prior.to_numpy()) + np.array([2 * logs[row[2], row[0]] for row in rows])
    assert_allclose(log_product([prior, ((2, 0), logs)], rows, [1, 2]), expected)


@pytest.mark.usefixtures("storage")
def test_no_rows_and_an_attribute_of_no_values():
    for rows in (Rows([[-1, 0]], [0, 2], [0], 2), Rows([[-1, 0]], [0, 2], [0], 2, [0])):
        counts = count(rows, [1, 0])
        assert counts.to_numpy().shape == (2, 0, 2)
        tables = [conditional(counts, M, back_off=True), joint(counts, M)]
        assert log_product(tables, [[-1, 1]]).tolist() == [[0, 0]]
        assert log_product(tables, np.empty((0, 2), int)).shape == (0, 2)


def test_information_equals_its_twin():
    def entropy(counts, *summed):
        shares = counts.sum(axis=summed).ravel() / counts.sum()
        return -sum(share * np.log2(share) for share in shares if share)

    for i, j in product(range(4), repeat=2):
        one, two = plain_counts([i]), plain_counts([i, j])
        with_class = entropy(one, 0) + entropy(one, 1) - entropy(one)
        between = entropy(two, 0) + entropy(two, 1) - entropy(two) - entropy(two, 0, 1)
        assert mutual_information(ROWS)[i] == pytest.approx(with_class)
        assert conditional_mutual_information(ROWS)[i, j] == pytest.approx(between)


def test_no_tree_is_heavier():
    weights = np.random.default_rng(0).normal(size=(5, 5))
    weights += weights.T

    def reaches_root(parents, i):
        for _ in parents:
            i = i and parents[i - 1]
        return i == 0

    trees = [t for t in product(range(5), repeat=4) if all(reaches_root(t, i) for i in range(5))]
    best = max(trees, key=lambda tree: weights[range(1, 5), tree].sum())
    assert maximum_spanning_tree(weights, 0) == [(), *((parent,) for parent in best)]


def table():
    return conditional(count(ROWS, [0]), M)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Rows([[2]], [2], [0], 2), r"codes\[0, 0\] is 2, but attribute 0 has 2 values"),
        (lambda: Rows([[65536]], [2], [0], 2), "is 65536"),
        (lambda: Rows([[0.5]], [2], [0], 2), "array of integers"),
        (lambda: Rows([[0]], [2], [2], 2), "class from 0 to 1"),
        (lambda: Rows([[0]], [2], [0, 0], 2), "each of the 1 rows"),
        (lambda: Rows([[0]], [2], [0], 2, [np.nan]), "finite numbers"),
        (lambda: count(CASE.codes, [0]), "takes Rows, not ndarray"),
        *[
            (lambda a=a: count(ROWS, a), "distinct column positions")
            for a in (0, [4], [-1], [1, 1], ["a"])
        ],
        (lambda: count(Rows([[0, 0]], [30000] * 2, [0], 2), [0, 1]).to_numpy(), "log_factor"),
        (lambda: count_each(ROWS) + count_each(Rows([[0]], [1], [0], 3)), "same attributes"),
        (lambda: conditional(table(), M), "not ProbabilityTable"),
        (lambda: conditional(count(ROWS, []), "m"), "takes a Smoothing"),
        (lambda: Smoothing("Laplace"), "'m' or 'laplace'"),
        (lambda: Smoothing("m", 0), "above 0"),
        (lambda: log_factor(table(), TEST[:, :1]), "each of the 4 attributes"),
        (lambda: log_factor(table(), TEST + 9), "Codes count from 0"),
        (lambda: log_factor(count(ROWS, [0]), TEST), "not Counts"),
        (lambda: log_product([], TEST), "at least one"),
        (lambda: log_product([table(), ([0], np.zeros((1, 3)))], TEST), "a last place"),
        (lambda: log_product([table()], TEST, [1, 1]), "1 tables, but 2 weights"),
        (lambda: log_product([table()], TEST, [[1, 1]]), "finite number"),
        (
            lambda: log_product([table(), joint(count(Rows([[0]], [1], [0], 3), [0]), M)], TEST),
            "same attributes",
        ),
        (lambda: weight_gradient(conditional(count_each(ROWS), M), TEST, [[1]]), "shape"),
        (lambda: maximum_spanning_tree(np.ones((2, 3))), "square"),
        (lambda: maximum_spanning_tree(np.full((2, 2), np.nan)), "finite and symmetric"),
        (lambda: maximum_spanning_tree(np.ones((2, 2)), 2), "from 0 to 1"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(BayesbenchError, match=message):
        mistake()


def test_rows_cannot_be_written_to():
    with pytest.raises(ValueError, match="read-only"):
        ROWS.codes[0, 0] = 99
