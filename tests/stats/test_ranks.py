from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bayesbench.stats.ranks import friedman, holm, mean_ranks, wilcoxon


def test_ties_share_ranks_and_an_incomplete_row_is_left_out():
    values = pd.DataFrame({"a": [0.1 + 0.2, 1, None], "b": [0.3, 2, 0], "c": [0.5, 3, 0]})
    assert mean_ranks(values, True).tolist() == [1.25, 1.75, 3]
    assert mean_ranks(values, False).tolist() == [2.75, 2.25, 1]


@pytest.mark.parametrize("k", [2, 3, 5])
def test_friedmans_statistic_follows_its_formula(k):
    values = pd.DataFrame(np.random.default_rng(k).random((14, k)))
    test = friedman(values, True)
    ranks = values.rank(axis=1).mean()
    expected = 12 * 14 / (k * (k + 1)) * ((ranks**2).sum() - k * (k + 1) ** 2 / 4)
    assert test.statistic == pytest.approx(expected)
    assert test.ranks.is_monotonic_increasing


@pytest.mark.parametrize(("k", "q"), [(2, 1.960), (4, 2.569), (10, 3.164)])
def test_the_critical_difference_has_the_tabled_quantile(k, q):
    test = friedman(pd.DataFrame(np.random.default_rng(0).random((20, k))), True)
    assert test.critical_difference(0.05) == pytest.approx(q * (k * (k + 1) / 120) ** 0.5, rel=3e-4)


def test_groups_join_the_learners_that_nemenyi_does_not_separate():
    test = friedman(pd.DataFrame([[1, 2, 3, 4]] * 10, columns=list("abcd")), True)
    assert test.groups(0.05) == [(0, 1), (1, 2), (2, 3)]
    assert test.nemenyi("a", "c") < 0.05 < test.nemenyi("a", "b")
    level = friedman(pd.DataFrame([[1, 1, 1]] * 4), True)
    assert (level.p, level.groups(0.05)) == (1, [(0, 2)])


def test_wilcoxon_equals_a_count_over_all_signs():
    first, second = pd.Series([5, 1, 9, 4, 8, 7, 3, None]), pd.Series([4, 3, 6, 0, 3, 1, 3, 2.0])
    won, lost, p = wilcoxon(first, second)
    assert (won, lost) == (19, 2)
    sums = [np.dot(signs, range(1, 7)) for signs in product((0, 1), repeat=6)]
    assert p == pytest.approx(2 * np.mean(np.array(sums) >= 19))
    assert wilcoxon(second, second) == (0, 0, 1)


@pytest.mark.parametrize("n", [2, 3, 5, 7, 13, 14, 60])
@pytest.mark.parametrize("has_ties", [False, True])
def test_wilcoxon_gives_scipys_p(n, has_ties):
    random = np.random.default_rng(n)
    for _ in range(3):
        sizes = random.integers(1, 4, n) if has_ties else random.permutation(n) + 1
        differences = sizes * random.choice([-1.0, 1.0, 1.0], n)
        if n == 13 and has_ties:  # scipy's own test, on all choices of signs at once
            expected = stats.permutation_test(
                [np.sign(differences) * stats.rankdata(sizes)],
                lambda signed, axis: signed.clip(0).sum(axis),
                permutation_type="samples",
            )
        else:
            expected = stats.wilcoxon(differences)
        p = wilcoxon(pd.Series(differences), pd.Series(np.zeros(n)))[2]
        assert p == pytest.approx(expected.pvalue, rel=1e-12)


def test_holm_steps_down():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
