from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from bayesbench.learners import LBR, NB
from bayesbench.learners.lazy import lbr
from tests.learners.lazy import twins
from tests.learners.lazy.cases import SMOOTHINGS, assert_same, tangled_case, weights_for


@pytest.mark.parametrize(
    ("seed", "kind", "level"),
    [(0, "none", "0.05"), (1, "whole", "0.05"), (2, "parts", "0.05"), (4, "none", "0.25")],
)
def test_equals_its_twin(seed, kind, level):
    case = tangled_case(seed, n_rows=130, n_test=12, n_attributes=4, max_values=3, missing=0.08)
    weights, params = weights_for(case, kind), SMOOTHINGS[seed % 3]
    bayes, data = twins.Bayes(case, **params), twins.examples(case, weights)
    rows = twins.plain(case.test_codes)
    proba, rules = zip(*(twins.lbr(bayes, data, x, Fraction(level)) for x in rows), strict=True)
    assert any(rules)

    model = LBR(significance=float(level), **params).fit(case.train, case.target, weights)
    assert_same(model.predict_proba(case.test), proba)
    assert [list(rule.items()) for rule in model.rules(case.test)] == [
        [(f"a{i}", f"v{x[i]}") for i in rule] for x, rule in zip(rows, rules, strict=True)
    ]
    assert model.measure("rule_length", case.test) == np.mean([len(rule) for rule in rules])


@pytest.mark.parametrize(
    ("copies", "level", "length"), [(2, 0.05, 0), (3, 0.05, 1), (2, 1 / 16, 0), (2, 0.063, 1)]
)
def test_the_sign_test_on_an_exclusive_or(copies, level, length):
    # Naive Bayes gets every row wrong. A condition puts its 2 * copies right: p = 4 ** -copies.
    X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    model = LBR(significance=level).fit(X, [0, 1, 1, 0], sample_weight=[copies] * 4)
    assert model.measure("rule_length", X) == length


def test_an_empty_rule_is_naive_bayes():
    case = tangled_case(3)
    model = LBR(significance=1e-30).fit(case.train, case.target)
    expected = NB().fit(case.train, case.target).predict_proba(case.test)
    assert_same(model.predict_proba(case.test), expected)


def test_sharing_the_search_changes_nothing():
    # Noisy parities, in which several conditions help about equally.
    rng = np.random.default_rng(0)
    X = rng.integers(2, size=(2100, 8))
    y = (X[:, ::2] ^ X[:, 1::2]).sum(axis=1) + rng.integers(2, size=len(X)) > 2
    model, tests = LBR(significance=0.3).fit(X[100:], y[100:]), X[:100]
    together, rules = model.predict_proba(tests), model.rules(tests)
    assert 10 < len({tuple(rule.items()) for rule in rules}) < 50
    for row in range(len(rules)):
        alone = tests[row : row + 1]
        assert_array_equal(model.predict_proba(alone)[0], together[row])
        assert list(model.rules(alone)[0].items()) == list(rules[row].items())


def test_measure_searches_only_for_new_rows(monkeypatch):
    case = tangled_case(0, n_rows=300)
    model = LBR().fit(case.train, case.target)
    lengths = [len(rule) for rule in model.rules(case.test)]
    calls, grow = [], lbr.grow_rules
    monkeypatch.setattr(lbr, "grow_rules", lambda *args: calls.append(1) or grow(*args))
    model.predict(case.test)
    assert (model.measure("rule_length", case.test), len(calls)) == (np.mean(lengths), 1)
    rows = np.array([0, 5, 5, 6])
    expected = np.mean([lengths[row] for row in rows])
    assert (model.measure("rule_length", case.test.take(rows)), len(calls)) == (expected, 2)
    assert expected > 0
    model.fit(case.train, np.zeros(300, dtype=int))
    assert model.measure("rule_length", case.test.take(rows)) == 0
    assert model.measure("leaves", case.test) is None


def test_a_rule_names_an_interval():
    X = pd.DataFrame({"size": [0.0, 0.0, 4.0, 4.0], "kind": list("abab")})
    model = LBR(discretize="equal_width", bins=2, nominal=[]).fit(
        X, list("xyyx"), sample_weight=[5] * 4
    )
    assert model.rules(X[1:3]) == [{"size": "(-inf, 2]"}, {"size": "(2, inf)"}]
    assert model.rules(X[:0]) == []
