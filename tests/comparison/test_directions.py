"""A direction is known from a metric's whole name, or asked for."""

import inspect

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as theirs

from bayesbench import compare
from bayesbench.config.study import load_config
from bayesbench.errors import BayesbenchError
from bayesbench.metrics.directions import lower_is_better
from bayesbench.metrics.table import METRICS
from tests.studies import SMALL, bayesbench, run, write

WIDE = "dataset,Good,Bad\na,95.1,80.2\nb,91.3,75.0\nc,88.8,70.1\nd,97.0,90.5\ne,85.2,60.3\n"
LOWER = """
    testError logloss focal_loss neg_log_likelihood val_rmse time_ms false_negative_cost classif.ce
    classif.fn classif.mbrier classif.costs regr.rmse oob_error time_train Percent_incorrect
    Root_relative_squared_error Weighted_avg_false_positive_rate SF_mean_scheme_entropy
    UserCPU_Time_training davies_bouldin_score
"""
HIGHER = """
    test_neg_log_loss neg_focal_loss accuracy_percent Accuracy(%) pooled_macro_f1 d2_log_loss tpr
    classif.tnr classif.ppv classif.npv classif.dor classif.gmean classif.gpr classif.tp classif.tn
    one_zero regr.rsq Percent_correct Matthews_correlation Area_under_PRC True_positive_rate
    Unweighted_macro_avg_F_measure KB_mean_information
"""
UNKNOWN = """
    score value result test_score mean merit brier_skill_score mean_reciprocal_rank error_reduction
    accuracy_drop neg_recall 1-error one_minus_error neglogloss regr.bias regr.pbias fn se
    SF_prior_entropy
"""


@pytest.mark.parametrize(("names", "lower"), [(LOWER, True), (HIGHER, False), (UNKNOWN, None)])
def test_a_name_is_matched_whole(names, lower):
    assert [name for name in names.split() if lower_is_better(name) is not lower] == []


def test_every_built_in_metric_and_every_scorer_is_known():
    assert all(lower_is_better(name) is each.lower_is_better for name, each in METRICS.items())
    names = [start + name for name in theirs.get_scorer_names() for start in ("", "mean_test_")]
    assert [name for name in names if lower_is_better(name) is not False] == []


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.UndefinedMetricWarning")
def test_scikit_learns_functions_prefer_the_truth_to_a_poor_prediction():
    y, poor, checked = np.tile([0, 1], 4), np.array([0, 1, 1, 0, 1, 1, 0, 0]), 0
    for name, function in inspect.getmembers(theirs, inspect.isfunction):
        arguments = list(inspect.signature(function).parameters)
        if not arguments or arguments[0] not in ("y_true", "y1", "labels_true"):
            continue
        if name.endswith(("_score", "_loss", "_error", "_deviance", "_corrcoef")):
            assert lower_is_better(name) is not None, name
            try:
                best, worse = (function(y, each) for each in (y, poor))
            except (TypeError, ValueError):  # it needs more arguments, or other kinds of targets
                continue
            if best != worse:
                assert lower_is_better(name) == (best < worse), name
                checked += 1
    assert checked > 25


@pytest.mark.parametrize("metric", [None, "brier_skill_score", "mean reciprocal rank", "result"])
def test_compare_refuses_an_unknown_direction(tmp_path, metric):
    command = ["compare", write(tmp_path / "s.csv", WIDE), *(["--metric", metric] * bool(metric))]
    done = bayesbench(*command, "--format", "tex")
    assert done.exit_code == 2 and not done.stdout
    assert "--higher-is-better or --lower-is-better" in done.stderr and "s.csv" in done.stderr
    assert "Good,Bad,5,0,0" in bayesbench(*command, "--higher-is-better", "--format", "csv").stdout


def test_a_score_that_is_named_after_a_loss_is_no_loss(tmp_path):
    file = write(tmp_path / "s.csv", WIDE)
    done = bayesbench("compare", file, "--metric", "d2_log_loss_score", "--format", "csv")
    assert "Good,Bad,5,0,0" in done.stdout


def directions(columns, **keywords):
    table = pd.DataFrame({"dataset": "d", "learner": ["A", "B"]} | columns)
    return {m.name: m.lower_is_better for m in compare(table, **keywords).facts.metrics}


def test_a_given_direction_does_not_turn_the_known_metrics_beside_it():
    columns = {"error": [0.1, 0.2], "merit": [0.5, 0.4]}
    with pytest.raises(BayesbenchError, match=r"'merit' is better\. Pass lower_is_better=False"):
        directions(columns)
    assert directions(columns, lower_is_better=False) == {"error": True, "merit": False}
    assert directions(columns, metric="error", lower_is_better=False) == {"error": False}


@pytest.mark.parametrize(("name", "sign"), [("test_log_loss", -1), ("test_neg_log_loss", 1)])
def test_a_sign_that_belies_the_name_is_refused(name, sign):
    with pytest.raises(BayesbenchError, match="the sign of its scores"):
        directions({name: [0.3 * sign, 0.4 * sign]})
    assert directions({name: [-0.3 * sign, -0.4 * sign]}) == {name: sign < 0}


@pytest.mark.parametrize(
    ("entry", "lower"),
    [
        ("mine.py:my_cost", True),
        ("sklearn.metrics:d2_log_loss_score", False),
        ("sklearn.metrics:mean_poisson_deviance", True),
        ({"metric": "sklearn.metrics:log_loss", "name": "mine"}, True),
        ({"metric": "mine.py:f", "name": "brier_score"}, True),
        ({"metric": "mine.py:my_cost", "lower_is_better": False}, False),
    ],
)
def test_a_study_knows_a_direction_by_the_same_names(entry, lower):
    assert load_config(SMALL | {"metrics": [entry]}).metrics[0].described.lower_is_better is lower


@pytest.mark.parametrize(
    "entry", ["mine.py:regret", "{metric: 'sklearn.metrics:f1_score', name: my_error}"]
)
def test_a_study_refuses_an_unknown_direction_at_its_line(tmp_path, entry):
    text = f"datasets: [sklearn-iris]\nlearners: [NB]\nmetrics:\n  - {entry}\n"
    with pytest.raises(BayesbenchError, match=r"line 4.*Set `lower_is_better`"):
        load_config(write(tmp_path / "study.yaml", text))


def test_a_caption_holds_no_advice_on_the_config(tmp_path):
    config = SMALL | {"datasets": ["tic-tac-toe"], "metrics": ["sklearn.metrics:recall_score"]}
    results = run(config | {"report": [{"kind": "table"}]}, tmp_path)
    table = (tmp_path / "tables/recall_score.tex").read_text("utf-8")
    assert results.facts.metrics[0].lower_is_better is False
    assert "highest" in table and "assumed" not in table and "better" not in table
