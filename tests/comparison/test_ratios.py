"""A test over a dataset's splits takes their true ratio of test to training rows, or is refused."""

import math

import baycomp
import numpy as np
import pandas as pd
import pytest

from bayesbench import compare
from bayesbench.errors import BayesbenchError
from tests.studies import bayesbench

CORRECTED = "corrected_t_test:0.05"
SPLITS = np.arange(100)
# B leads by 0.01: significant at a ratio of 1/99 (t = 2.3), and not at 1/9 (t = 0.95).
A, B = np.full(100, 0.8), 0.81 + np.tile([0.03, -0.03], 50)
WEKA = {"dataset": "Key_Dataset", "learner": "Key_Scheme", "accuracy": "Percent_correct"}
WEKA_COUNTS = {"Number_of_training_instances": 99, "Number_of_testing_instances": 51}
MLR3 = {"dataset": "task_id", "learner": "learner_id", "accuracy": "classif.acc"}


def long(names=None, **columns):
    parts = [
        pd.DataFrame({"dataset": "d", "learner": learner, **columns, "accuracy": values})
        for learner, values in (("A", A), ("B", B))
    ]
    return pd.concat(parts, ignore_index=True).rename(columns=names or {})


def cv_results():
    scores = pd.DataFrame([A, B], columns=[f"split{i}_test_accuracy" for i in SPLITS])
    return scores.assign(mean_fit_time=0.1, mean_score_time=0.1, params=["A", "B"])


def ratios(table, **keywords):
    return [each.test_train_ratio for each in compare(table, **keywords).facts.datasets]


@pytest.fixture
def file(tmp_path):
    cv_results().to_csv(tmp_path / "scores.csv", index=False)
    return tmp_path / "scores.csv"


@pytest.mark.parametrize(
    "asked", [("--draw", CORRECTED), ("--show", "bayesian"), ("--show", "effect_size")]
)
def test_numbered_splits_are_refused_until_their_share_is_given(file, asked):
    done = bayesbench("compare", file, *asked)
    assert done.exit_code == 2 and "--folds K" in done.stderr and "--test-share S" in done.stderr
    for flag, value in (("--folds", 10), ("--test-share", 0.1)):
        done = bayesbench("compare", file, *asked, flag, value)
        assert done.exit_code == 0 and f"training rows is 1/9, by {flag}." in done.stdout


def test_the_ratio_decides_the_record_and_other_rules_need_none(file):
    def record(*flags):
        return bayesbench("compare", file, "--format", "csv", *flags).stdout

    assert "B,A,0,1,0" in record("--draw", CORRECTED, "--folds", 10)
    assert "B,A,1,0,0" in record("--draw", CORRECTED, "--folds", 100)
    assert "B,A,1,0,0" in record() and "B,A,1,0,0" in record("--draw", "t_test:0.05")


def test_the_correlated_t_test_equals_baycomps_for_ten_runs():
    found = compare(cv_results(), folds=10).table("bayesian", rope=0.005)
    expected = baycomp.two_on_single(B, A, 0.005, runs=10)
    assert found.loc[0, ["p_better", "p_equal", "p_worse"]].tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("table", "ratio"),
    [
        (long(repeat=SPLITS // 10, fold=SPLITS % 10), 1 / 9),
        (long(run=SPLITS // 5, fold=SPLITS), 1 / 4),
        (long(MLR3, resampling_id="cv", iteration=SPLITS + 1), 1 / 99),
        (long(WEKA, Key_Run=SPLITS + 1, **WEKA_COUNTS), 51 / 99),
        (long(WEKA, Key_Run=SPLITS // 10, Key_Fold=SPLITS % 10), 1 / 9),
    ],
)
def test_a_table_may_state_the_ratio_and_a_keyword_overrides_it(table, ratio):
    assert ratios(table) == pytest.approx([ratio])
    assert ratios(table, test_share=0.25) == pytest.approx([1 / 3])


@pytest.mark.parametrize(
    "table",
    [
        cv_results(),
        long(fold=SPLITS),
        long(fold=SPLITS).query("fold < 10"),
        long(repeat=0, fold=SPLITS),
        long(run=1, fold=SPLITS).query("fold < 10"),
        long(run=SPLITS),
        long(seed=SPLITS // 10, split=SPLITS % 10),
        long(MLR3, iteration=SPLITS + 1),
        long(MLR3, resampling_id="repeated_cv", iteration=SPLITS + 1),
        long(MLR3, resampling_id="subsampling", iteration=SPLITS + 1),
    ],
)
def test_a_count_of_splits_is_not_taken_for_the_folds(table):
    assert math.isnan(*ratios(table))
    with pytest.raises(BayesbenchError, match=r"folds=K .* test_share=S"):
        compare(table).table("win_draw_loss", draw=CORRECTED)


def test_a_keyword_leaves_the_datasets_that_state_their_ratio(capsys):
    once = long(MLR3, resampling_id="cv", iteration=SPLITS + 1).query("iteration <= 5")
    repeated = long(MLR3, resampling_id="repeated_cv", iteration=SPLITS + 1).assign(task_id="e")
    assert ratios(pd.concat([once, repeated], ignore_index=True), folds=10) == [1 / 4, 1 / 9]
    said = capsys.readouterr().err
    assert "1/4, by resampling_id, for d." in said and "1/9, by `folds`, for e." in said


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--folds", 1], "2 or more"),
        (["--folds", 3], "100 splits, which are no whole repeats of 3 folds"),
        (["--test-share", 25], "between 0 and 1"),
        (["--test-share", "nan"], "between 0 and 1"),
        (["--folds", 10, "--test-share", 0.1], "not both"),
    ],
)
def test_a_share_that_cannot_be_is_refused(file, flags, words):
    done = bayesbench("compare", file, *flags)
    assert done.exit_code == 2 and words in done.stderr


def test_a_share_is_refused_where_it_has_no_use(tmp_path):
    assert "knows its splits" in bayesbench("compare", tmp_path, "--folds", 10).stderr
    with pytest.raises(BayesbenchError, match="share no repeats or folds"):
        compare(long(fold=SPLITS).query("fold == 0"), folds=10)


def test_equal_learners_under_ten_times_ten_folds_raise_few_false_alarms():
    """Under the test's own model, the splits' differences correlate by the share of test rows."""
    n, rng = 150, np.random.default_rng(0)
    gaps = 0.1**0.5 * rng.normal(size=(n, 1)) + 0.9**0.5 * rng.normal(size=(n, 100))
    index = pd.MultiIndex.from_product([[f"d{i}" for i in range(n)], SPLITS])
    table = pd.DataFrame({"A": 0.8, "B": (0.8 + 0.02 * gaps.ravel()).round(3)}, index)
    table = table.rename_axis(["dataset", "fold"]).reset_index()
    results = compare(table, metric="accuracy", folds=10, quiet=True)
    false_alarms = 1 - results.table("win_draw_loss", draw=CORRECTED).draw[0] / n
    assert abs(false_alarms - 0.05) < 3 * math.sqrt(0.05 * 0.95 / n)
