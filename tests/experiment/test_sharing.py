import numpy as np
import pytest
from numpy.testing import assert_array_equal

from bayesbench import make_learner
from bayesbench.learners.averaged.ande import pooled_together
from tests.learners.tables import random_case
from tests.studies import run

TIMES = ["train_time", "test_time"]
SIBLINGS = ["A2DE", "PA2DE", "FA2DE", "RF10", "RF100"]
STUDY = {
    "datasets": ["sklearn-wine"],
    "protocol": {"folds": 5, "repeats": 3},
    "metrics": ["zero_one_loss", "rmse", "log_loss"],
    "report": [],
}


def rows(results, timed):
    folds = results.folds
    return folds[folds["metric"].isin(TIMES) == timed]


def test_shared_work_gives_the_same_scores_and_no_times(tmp_path):
    apart = {"name": "Laplace", "learner": "PA2DE", "params": {"smoothing": "laplace"}}
    learners = [*SIBLINGS, apart, "AODE"]
    times = [{"kind": "table", "metric": "train_time", "name": "times"}]
    together = run(STUDY | {"learners": learners, "report": times}, tmp_path / "together")
    caption = (tmp_path / "together" / "tables" / "times.md").read_text("utf-8")
    assert "The times of A2DE, PA2DE, FA2DE, RF10 and RF100 leave out the splits" in caption
    # No two of these have work in common.
    groups = [["A2DE", "RF10", apart], ["PA2DE", "RF100"], ["FA2DE", "AODE"]]
    alone = [run(STUDY | {"learners": g}, tmp_path / f"alone-{g[0]}") for g in groups]
    expected = {tuple(row) for each in alone for row in rows(each, timed=False).to_numpy()}
    assert {tuple(row) for row in rows(together, timed=False).to_numpy()} == expected
    assert all(set(rows(each, timed=True).groupby("learner").size()) == {30} for each in alone)
    last = rows(together, timed=True).groupby("learner")["repeat"].max()
    assert last.to_dict() == dict.fromkeys(SIBLINGS, 1) | {"Laplace": 2, "AODE": 2}


def test_a_metric_of_the_model_needs_each_learners_own_fit(tmp_path):
    found = run(STUDY | {"learners": ["RF10", "RF100"], "metrics": ["leaves"]}, tmp_path)
    assert set(found.folds.groupby(["learner", "metric"]).size()) == {15}


@pytest.mark.parametrize("m", [1.0, 1e-60], ids=["plain", "with exponents"])
@pytest.mark.parametrize("n_classes", [2, 9])
@pytest.mark.parametrize("names", [SIBLINGS[:3], ["FA2DE", "A2DE"], ["PA2DE", "FA2DE", "PA2DE"]])
def test_each_pooling_is_the_same_beside_others(names, n_classes, m):
    # So many missing values leave some rows without a pair of parents.
    case = random_case(3, n_attributes=12, n_classes=n_classes, missing=0.75, n_test=60)
    assert ((case.test_codes >= 0).sum(axis=1) < 2).any()
    models = [make_learner(name, m=m) for name in names]
    _, found = pooled_together(models, case.train, case.target, case.test)
    expected = [model.fit(case.train, case.target).predict_proba(case.test) for model in models]
    assert_array_equal(found, expected)
    assert np.isfinite(expected).all()
