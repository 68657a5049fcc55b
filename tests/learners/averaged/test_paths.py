"""Counting has two ways, chosen by cost. The choice must change no bit."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from bayesbench.counts._ande import counting, one_hot
from bayesbench.counts._ande.groups import regroup, start_grouping
from bayesbench.counts._ande.layout import list_rows, plan_layout
from bayesbench.learners.averaged.ande import AnDE
from bayesbench.learners.averaged.fa2de import FA2DE
from bayesbench.learners.averaged.pa2de import PA2DE
from tests.learners.averaged.ande_twin import SlowAnDE
from tests.learners.tables import random_case

SHAPES = [
    {"n_attributes": 6},
    {"n_attributes": 7, "missing": 0, "n_classes": 2, "n_rows": 300},
    {"n_attributes": 5, "missing": 0.6, "n_classes": 4},
    {"n_attributes": 6, "n_classes": 9, "n_rows": 200},
    {
        "n_attributes": 5,
        "max_values": 14,
        "n_rows": 200,
    },  # uneven, and several blocks of one-hot columns
]


@pytest.fixture
def by_each_path(monkeypatch):
    """Runs `work` with lists, then with one-hot rows whatever they cost."""

    def run(work):
        with monkeypatch.context() as patch:
            patch.setattr(counting, "encode_rows", lambda *arguments: None)
            general = work()
        used = set()

        def spy(kernel):
            return lambda *arguments: (used.add(kernel), kernel(*arguments))[1]

        with monkeypatch.context() as patch:
            patch.setattr(one_hot, "_FEWEST_ROWS", 0)
            patch.setattr(one_hot, "_ELEMENTS_PER_LISTED", math.inf)
            patch.setattr(one_hot, "_SUMS_PER_LISTED", math.inf)
            patch.setattr(counting, "count_one_hot", spy(one_hot.count_one_hot))
            fast = work()
        assert used
        return general, fast

    return run


@pytest.mark.parametrize("n", [1, 2, 3])
@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("heaviest", [1, 7, 40_000])
def test_both_equal_the_twin(by_each_path, n, shape, heaviest):
    case = random_case(n, n_test=12, **shape)
    weights = np.random.default_rng(n).integers(1, heaviest + 1, len(case.y))
    model = AnDE(n, min_count=2)
    general, fast = by_each_path(
        lambda: model.fit(case.train, case.target, weights).predict_proba(case.test)
    )
    twin = SlowAnDE(case.codes, case.y, case.n_values, case.n_classes, weights, min_count=2)
    assert_allclose(fast, twin.predict_proba(case.test_codes, n), rtol=1e-9)
    assert_array_equal(fast, general)


@pytest.mark.parametrize("learner", [PA2DE, FA2DE])
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_posteriors_and_votes_agree(by_each_path, learner, shape):
    case = random_case(4, **shape)
    assert_array_equal(
        *by_each_path(lambda: learner().fit(case.train, case.target).predict_proba(case.test))
    )


@pytest.mark.parametrize("n_sets", range(5, 9))
def test_batches_may_end_within_a_prefix(by_each_path, monkeypatch, n_sets):
    monkeypatch.setattr(counting, "_SETS_PLANNED_AT_ONCE", n_sets)
    case = random_case(5, n_attributes=12)
    assert_array_equal(
        *by_each_path(lambda: AnDE(2).fit(case.train, case.target).predict_proba(case.test))
    )


def test_grouping_by_a_prefix_outdates_the_levels_below():
    case = random_case(6)
    layout = plan_layout(case.codes, np.array(case.n_values), case.n_classes)
    rows = list_rows(case.codes, layout)
    grouping = start_grouping(len(case.y), 2, len(rows.frequencies))
    for parents in ([0, 4], [1], [1, 4]):
        n_groups = regroup(grouping, np.array(parents), rows, layout)
    bounds, members = grouping.bounds[2, 1:n_groups], grouping.members[2, : len(case.y)]
    values = [np.unique(rows.columns[[1, 4]].T[part], axis=0) for part in np.split(members, bounds)]
    assert (
        sorted(np.concatenate(values).tolist()) == np.unique(case.codes[:, [1, 4]], axis=0).tolist()
    )
