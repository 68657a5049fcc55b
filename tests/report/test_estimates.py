"""The leaderboard, the Bayesian tests and the effect sizes, on scores that a test chooses."""

import io

import baycomp
import numpy as np
import pandas as pd
import pytest
from pydantic import TypeAdapter

import bayesbench as package
from bayesbench.config.report import ReportItem
from bayesbench.report import style
from bayesbench.report.contents import build_outputs
from tests.report.made_up import results_of
from tests.studies import bayesbench

ERRORS = pd.DataFrame(
    {"Same": np.linspace(0.2, 0.3, 8), "Poor": np.linspace(0.3, 0.5, 8)},
    index=pd.Index(list("abcdefgh"), name="dataset"),
).assign(Mine=lambda table: table["Same"])


def outputs(results, **keys):
    with style.house_style():
        return build_outputs(results, [TypeAdapter(ReportItem).validate_python(keys)], {})


def of_errors(folder, table=ERRORS):
    rows = {name: row.dropna().to_dict() for name, row in table.iterrows()}
    return results_of(folder, [], zero_one_loss=rows)


def shown(file, *flags):
    done = bayesbench("compare", file, "--format", "csv", *flags)
    assert done.exit_code == 0, done.stderr
    return pd.read_csv(io.StringIO(done.stdout)), done.stderr


def test_the_leaderboard_shares_places_and_marks_the_learner(tmp_path):
    [board] = outputs(of_errors(tmp_path), kind="leaderboard", learner="Mine")
    data = board.table.data.set_index("learner")
    assert data[["place", "rank", "win_rate", "rank_high"]].to_numpy().tolist() == [
        [1, 1.5, 0.75, 1.5],
        [1, 1.5, 0.75, 1.5],
        [3, 3, 0, 3],
    ]
    assert [row[0].text for row in board.table.rows] == ["Same", "Mine *", "Poor"]
    assert "Mine shares the best mean rank" in board.finding and "seconds" not in data


@pytest.mark.parametrize(
    ("kind", "words"), [("bayesian", "At 0.95, Mine is"), ("effect_size", "favours")]
)
def test_the_direction_of_the_metric_decides_who_is_better(tmp_path, kind, words):
    results, keys = of_errors(tmp_path), {"kind": kind, "learners": ["Poor", "Mine"]}
    lower = outputs(results, **keys)[0].caption
    results.facts.metrics[0].lower_is_better = False
    higher = outputs(results, **keys)[0].caption
    ends = ("better than Poor", "worse than Poor") if kind == "bayesian" else ("Mine", "Poor")
    assert f"{words} {ends[0]}." in lower and f"{words} {ends[1]}." in higher


def test_equal_scores_are_equal_and_a_gap_is_counted(tmp_path):
    gappy = ERRORS.assign(Poor=ERRORS["Poor"].iloc[1:])
    table, _ = outputs(results := of_errors(tmp_path, gappy), kind="bayesian", learner="Mine")
    data = table.table.data.set_index("b")
    assert data.datasets.to_dict() == {"Same": 8, "Poor": 7} and data.p_equal["Same"] == 1
    assert "at most 1" in table.caption and "has no fold values" in table.caption
    assert "Left out for missing scores: a." in outputs(results, kind="leaderboard")[0].caption


@pytest.mark.parametrize("n", [1, 4])
def test_few_datasets_carry_no_conclusion(tmp_path, n):
    results = of_errors(tmp_path, ERRORS[["Poor", "Mine"]][:n])
    tests = outputs(results, kind="bayesian")[0]
    assert tests.finding.endswith("no conclusion.")
    assert not any(entry.bold for entry in tests.table.rows[0])
    assert "interval favours" not in outputs(results, kind="effect_size")[0].caption
    assert "rank_low" not in outputs(results, kind="leaderboard")[0].table.data


def test_the_rope_follows_the_scale_of_the_table(tmp_path):
    file, found = tmp_path / "scores.csv", []
    for scale, words in ((1, "a fraction, so the rope is 0.01"), (100, "cent, so the rope is 1.")):
        (accuracies := (1 - ERRORS + [0.004, 0, 0]) * scale).to_csv(file)
        data, notes = shown(file, "--metric", "accuracy", "--show", "bayesian")
        in_python = package.compare(accuracies, metric="accuracy").table("bayesian")
        assert words in notes and in_python.p_equal.tolist() == data.p_equal.tolist()
        found.append(data.p_equal.tolist())
    assert found[0] == found[1] and found[0][0] == 1
    for name in ("score", "rmse", "mean_squared_error"):
        done = bayesbench(
            "compare", file, "--metric", name, "--lower-is-better", "--show", "bayesian"
        )
        assert done.exit_code == 2 and "--rope is needed" in done.stderr


def test_folds_give_the_correlated_t_test_and_the_5x2cv_rule(tmp_path):
    index = pd.MultiIndex.from_product([["A", "B"], range(5), range(2)])
    values = np.random.default_rng(0).normal(np.repeat([0.3, 0.27], 10), 0.005).round(4)
    scores = pd.DataFrame({"dataset": "d", "error": values}, index)
    scores.rename_axis(["learner", "repeat", "fold"]).to_csv(file := tmp_path / "scores.csv")
    data, _ = shown(file, "--show", "bayesian", "--rope", 0.025)
    theirs = baycomp.two_on_single(values[:10], values[10:], 0.025, runs=5)
    assert data.loc[0, ["p_better", "p_equal", "p_worse"]].tolist() == pytest.approx(theirs)
    assert shown(file, "--draw", "5x2cv:0.05")[0].set_index("a").win.to_dict() == {"A": 0, "B": 1}
    pd.read_csv(file).query("repeat < 4").to_csv(file, index=False)
    assert "exactly 5 repeats" in bayesbench("compare", file, "--draw", "5x2cv:0.05").stderr


def test_a_sweep_over_many_datasets_fits_pages_and_has_its_mean(tmp_path):
    rows = {f"d{i}": {"k1": 0.2 + i / 100, "k2": 0.1 + i / 100} for i in range(13)}
    results = results_of(tmp_path, [], zero_one_loss=rows | {"gap": {"k1": 0.9}})
    for k, learner in enumerate(results.facts.learners, 1):
        learner.learner, learner.params = "KDB", {"k": k}
    built = outputs(results, kind="sweep", parameter="k")
    sizes = {output.name: len(output.figure.axes) for output in built}
    assert sizes == {"sweep-k": 12, "sweep-k-part-2": 2, "sweep-k-mean": 1}
    assert max(output.figure.get_figheight() for output in built) <= 8
    assert list(built[-1].figure.axes[0].lines[0].get_ydata()) == pytest.approx([0.26, 0.16])
    assert built[-1].caption.endswith("0.1600, for k2.")
