"""The immune search, and the affinities that guide it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from bayesbench.counts import Rows, Smoothing
from bayesbench.learners import AISWNB
from bayesbench.learners.weighted.affinity import Affinity
from bayesbench.learners.weighted.aiswnb import _split
from bayesbench.learners.weighted.base import stream_of
from bayesbench.learners.weighted.ranking import pairs_ranked_right
from tests.learners.weighted import weighted_twins as twins
from tests.learners.weighted.weighted_twins import case_of, fit

MEASURES = ["accuracy", "auc", "cll"]


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("seed", range(6))
def test_affinities_equal_the_twin(seed, measure):
    case = case_of(seed, n_rows=61 + seed, n_attributes=7)
    rng = np.random.default_rng(seed)
    population = rng.uniform(-0.4, 1, (19, 7)).clip(0)
    population[0] = 0  # every row ties
    order = case.y.argsort()
    y, scored = case.y[order], case.weights[order] * (rng.random(len(order)) < 0.8)
    rows = Rows(case.codes[order], case.n_values, y, case.n_classes, case.weights[order])
    affinity = Affinity(measure, rows, rows.with_weights(scored), Smoothing())
    model = twins.log_terms(case, case.codes[order])
    expected = [twins.affinity(measure, twins.posterior(model, w), y, scored) for w in population]
    assert_allclose(affinity(population), expected, rtol=0, atol=1e-9)


def test_ranking_copes_with_ties_clusters_and_extremes():
    rng = np.random.default_rng(0)
    shape = (4, 500)
    members = [
        rng.random(shape),
        rng.choice([0, 1e-300, 0.5, 1 - 2**-53, 1], shape),
        np.where(rng.random(shape) < 0.05, 0, 0.3 + 1e-13 * rng.random(shape)),
        np.full(shape, 0.25),
        np.exp(-700 * rng.random(shape)),
    ]
    sizes = [300, 0, 199, 1]
    y, copies = np.arange(4).repeat(sizes), rng.uniform(0.2, 3, 500)
    shares = copies / np.bincount(y, copies)[y]
    right = pairs_ranked_right(np.stack(members, axis=2), 5, np.cumsum([0, *sizes]), shares)
    expected = [twins.affinity("auc", proba.T, y, copies) for proba in members]
    assert_allclose(right / 6, expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize(
    ("seed", "params"),
    [
        (0, {}),
        (1, {"holdout": 0.4}),
        (2, {"step": 1, "holdout": 0}),
        (3, {"clone_factor": 0, "step": 0.5}),
        (4, {"clone_factor": 0.4}),
        (5, {"threshold": 0.001}),
    ],
)
def test_the_search_equals_the_twin(seed, params, measure):
    case = case_of(seed, n_rows=100, n_attributes=6)
    model = AISWNB(affinity=measure, population=11, generations=8, random_state=seed, **params)
    weights, history = twins.immune_search(case, stream_of(seed), model.get_params())
    fit(model, case)
    assert_allclose(model.history_, history, rtol=0, atol=1e-9)
    assert_allclose(model.weights_, weights, rtol=0, atol=1e-9)


def test_the_threshold_stops_at_the_first_small_gain():
    case = case_of(1)
    full = fit(AISWNB(affinity="cll", random_state=0), case).history_
    assert len(full) == 51
    assert full[-1] > full[0]
    short = fit(AISWNB(affinity="cll", threshold=0.001, random_state=0), case).history_
    assert_array_equal(short, full[: (np.diff(full) < 0.001).argmax() + 2])


@pytest.mark.parametrize("scale", [1, 1e9])
def test_the_holdout_is_stratified(scale, monkeypatch):
    monkeypatch.setattr("bayesbench.learners.weighted.aiswnb._MOST_PIECES", 1000)
    y, copies = np.array([0, 0, 0, 1, 2, 2]), np.array([1.0, 40, 9, 20, 5, 25]) * scale
    counted, held = _split(y, copies, 0.2, stream_of(0))
    assert_allclose(counted + held, copies)
    assert_allclose(np.bincount(y, held), np.array([10, 4, 6]) * scale)


def test_too_few_rows_to_hold_out():
    counted, held = _split(np.array([0, 1]), np.ones(2), 0.2, stream_of(0))
    assert counted.tolist() == held.tolist() == [1, 1]
