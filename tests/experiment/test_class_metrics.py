"""Recall, precision, F1 and the G-mean, against scikit-learn and imbalanced-learn."""

import numpy as np
import pandas as pd
import pytest
from imblearn.metrics import geometric_mean_score
from sklearn.metrics import precision_recall_fscore_support

import bayesbench
from bayesbench.config.report import Item
from bayesbench.metrics.built_in import class_scores
from bayesbench.metrics.table import OF_CLASSES
from bayesbench.report.one_item import default_rope, output_of
from bayesbench.report.view import View
from tests.studies import SMALL, run, scores, write

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.UndefinedMetricWarning")


def theirs(y, predicted, positive):
    how = {"average": "macro"} if positive is None else {"average": "binary", "pos_label": positive}
    precision, recall, f1, _ = precision_recall_fscore_support(y, predicted, **how)
    return [recall, precision, f1, geometric_mean_score(y, predicted)]


def test_they_equal_the_libraries():
    rng = np.random.default_rng(0)
    for n_classes in [2, 2, 3, 6] * 15:
        y = np.r_[0, 1, rng.integers(n_classes, size=10)]
        predicted = np.where(rng.random(12) < rng.random(), y, rng.integers(n_classes))
        positive = int(rng.integers(2)) if n_classes == 2 else None
        ours = class_scores(y, predicted, n_classes, positive)
        assert [ours[name] for name in OF_CLASSES] == pytest.approx(theirs(y, predicted, positive))


def test_without_a_positive_row_there_is_no_recall():
    y = np.zeros(4, dtype=int)
    assert class_scores(y, y, 2, 1) == {"recall": None, "precision": 0, "f1": None, "g_mean": None}


def test_a_study_averages_folds_or_pools_them_where_one_lacks_a_class(tmp_path):
    rare = {"name": "rare", "X": [[i / 2] for i in range(30)], "y": ["ill"] * 2 + ["well"] * 28}
    tuned = {"learner": "CART", "tune": {"max_depth": [1, 2]}, "tune_on": "f1", "tune_folds": 2}
    config = SMALL | {"datasets": ["sklearn-wine", "tic-tac-toe", rare], "learners": [tuned]}
    results = run(config | {"metrics": list(OF_CLASSES), "predictions": True}, tmp_path)
    found = scores(results)
    for facts in results.facts.datasets:
        rows = results.predictions(facts.name).astype({"truth": str, "predicted": str})
        parts = [rows] if facts.name == "rare" else [part for _, part in rows.groupby("fold")]
        expected = np.mean([theirs(p.truth, p.predicted, facts.positive) for p in parts], axis=0)
        assert [found[facts.name, "CART", m] for m in OF_CLASSES] == pytest.approx(expected)
    caption = output_of(results, "table", {"kind": "table", "metric": "f1"}, True).caption
    assert caption.startswith("F1 (macro if multiclass)") and "“ill” in rare" in caption


def test_a_users_own_recall_keeps_its_name_and_is_never_reused_as_ours(tmp_path):
    own = write(tmp_path / "mine.py", "def recall(y, y_pred):\n    return 7.0\n")
    config = SMALL | {"datasets": "sklearn-iris", "learners": "CART"}
    first = run(config | {"metrics": f"{own}:recall"}, tmp_path / "own")
    assert list(scores(first).values()) == [7] and first.facts.metrics[0].title == "recall"
    ours = run(config | {"metrics": "recall", "reuse": str(tmp_path / "own")}, tmp_path / "ours")
    assert 0.8 < scores(ours)["sklearn-iris", "CART", "recall"] < 1


@pytest.mark.parametrize("metric", OF_CLASSES)
def test_a_foreign_table_may_give_them_in_per_cent(metric):
    table = pd.DataFrame({"dataset": [*"aabb"], "learner": [*"ABAB"], metric: [91, 85.5, 70, 64]})
    results = bayesbench.compare(table)
    [facts] = results.facts.metrics
    assert (facts.name, facts.lower_is_better) == (metric, False)
    assert default_rope(View(results, Item()), False, "rope")[0] == 1
