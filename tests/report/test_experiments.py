"""Robustness, ablation, mean learning curves, threshold curves and Wilcoxon-Holm."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from bayesbench.errors import BayesbenchError
from bayesbench.report.build import stale_files
from bayesbench.report.finding import finding
from bayesbench.report.item_list import items_of
from bayesbench.report.one_item import output_of
from bayesbench.report.reopen import reopen
from tests.report.made_up import results_of
from tests.studies import run, scores

LOSS = "zero_one_loss"


def shown(results, kind, call="table", **keys):
    return output_of(results, call, {"kind": kind} | keys, True)


def made_up(folder, table, report=()):
    rows = pd.DataFrame(table).rename(index="d{}".format).to_dict("index")
    return results_of(folder, list(report), loss=rows)


def test_a_varied_study_runs_each_job_once_and_reopens_whole(tmp_path):
    config = {
        "datasets": ["sklearn-iris", "sklearn-wine", "tic-tac-toe"],
        "learners": ["NB", "AODE", "TAN"],
        "protocol": {"folds": 2},
        "preprocess": {"discretize": {"method": "equal_width", "bins": 3}},
        "metrics": [LOSS],
        "vary": {"preprocess.discretize.bins": [2, 3]},
        "variants": {"other": {"seed": 2, "report": []}},
        "report": [{"kind": "sensitivity", "pair": ["NB", "AODE"]}],
    }
    part = {"datasets": ["sklearn-iris", "sklearn-wine"], "learners": ["NB", "AODE"]}
    assert len(run(config, tmp_path, **part).jobs) == 3 * 2 * 2 * 2
    results = reopen(tmp_path)
    assert (
        scores(results.variants["bins-3"]) == scores(results) != scores(results.variants["bins-2"])
    )
    assert not stale_files(results, None) and not (tmp_path / "bins-2" / "figures").exists()
    changes = (tmp_path / "tables").glob("sensitivity*.md")
    assert "other" in (text := next(changes).read_text("utf-8")) and "bins" not in text
    for row in shown(results, "robustness").table.data.itertuples():
        own = scores(results.variants[f"bins-{row.value}"])
        assert row.mean == pytest.approx(
            np.mean([own[d, row.learner, LOSS] for d in part["datasets"]])
        )
    with pytest.raises(BayesbenchError, match="needs `vary`"):
        shown(results.variants["other"], "robustness")


def test_robustness_keeps_to_the_same_datasets_and_ranks_within_a_value(tmp_path):
    results = made_up(tmp_path, {"A": [1, 1, 1], "B": [2, 2, 2]})
    results.facts.config["vary"] = {"preprocess.noise": [0, 0.5]}
    results.variants = {
        "noise-0": made_up(tmp_path, {"A": [1, 3, 90], "B": [2, 4, 0]}),
        "noise-0.5": made_up(tmp_path, {"A": [8, 9, ""], "B": [5, 6, 7]}),
    }
    output = shown(results, "robustness")
    assert output.table.data[["value", "learner", "mean", "rank"]].to_numpy().tolist() == [
        [0, "A", 2, 1],
        [0, "B", 3, 2],
        [0.5, "A", 8.5, 2],
        [0.5, "B", 5.5, 1],
    ]
    assert "only the 2 datasets" in output.caption and "without d2" in output.caption
    lines = shown(results, "robustness", "figure").figure.axes[0].lines
    assert [list(line.get_ydata()) for line in lines] == [[2, 8.5], [3, 5.5]]


def test_an_ablations_intervals_allow_for_the_number_of_parts(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).random((8, 4)), columns=["M", "a", "b", "other"])
    table["a"] += 2
    output = shown(made_up(tmp_path, table), "ablation", learner="M", learners=["a", "b"])
    assert list(output.table.data["form"]) == ["a", "b"]
    for row in output.table.data.itertuples():
        test = stats.ttest_rel(table[row.form], table["M"])
        assert (row.low, row.high) == pytest.approx(tuple(test.confidence_interval(0.975)))
        assert row.gain == pytest.approx(table[row.form].mean() - table["M"].mean())
    assert [row[4].bold for row in output.table.rows] == [True, False]


def test_the_headline_follows_the_diagrams_test(tmp_path):
    # A always beats B, but by one rank, which is too little for Nemenyi's test.
    noise = np.random.default_rng(0).random((9, 3)) / 2
    table = pd.DataFrame(noise + np.arange(3), columns=["A", "B", "C"])
    for post_hoc, words, bars in [
        ("nemenyi", "not significant by Nemenyi's", 2),
        ("wilcoxon_holm", "A is significantly better, by Wilcoxon's test with Holm's", 0),
    ]:
        item = {"kind": "critical_difference", "post_hoc": post_hoc}
        results = made_up(tmp_path, table, [item])
        assert words in finding(results, items_of(results))
        assert len(shown(results, call="figure", **item).figure.axes[0].lines) == 3 + bars
    assert f"p = {3 * 2 / 2**9:.4f}" in finding(results, items_of(results))


def test_a_diagram_names_the_pairs_that_its_bars_cannot_join(tmp_path):
    # B always loses to A, narrowly. C is far ahead or far behind, and so differs from neither.
    a = np.arange(10) / 100
    table = {"A": a, "B": a + 0.001, "C": a + np.where(np.arange(10) < 8, 1, -9)}
    keys = {"kind": "critical_difference", "post_hoc": "wilcoxon_holm"}
    output = shown(made_up(tmp_path, table), call="figure", **keys)
    [bar] = output.figure.axes[0].lines[3:]
    assert list(bar.get_xdata()) == pytest.approx([2.2, 2.6])  # B and C
    assert "do not differ either: A and C." in output.caption


def test_a_mean_learning_curve_has_only_the_datasets_with_every_size(tmp_path):
    names = ["sklearn-iris", "sklearn-wine", "tic-tac-toe"]
    config = {"datasets": names, "learners": ["NB"], "metrics": [LOSS], "report": []}
    config["preprocess"] = {"discretize": "equal_width"}
    curve = {"kind": "learning_curve", "repeats": 1}
    shares = run(config | {"protocol": curve | {"sizes": [0.5, 1]}}, tmp_path / "a")
    values = shares.summary.query("metric == @LOSS").set_index(["dataset", "size"])["value"]
    assert [size for _, size in values.index] == [50, 100, 60, 119, 320, 639]
    data = shown(shares, "learning_curve").table.data
    assert list(data["size"]) == [0.5, 1]
    assert list(data["mean"]) == pytest.approx([values.iloc[::2].mean(), values.iloc[1::2].mean()])

    rows = run(config | {"protocol": curve | {"sizes": [50, 119]}}, tmp_path / "a")
    assert len(rows.jobs) == 3  # the other two sizes are those that the shares gave
    values = rows.summary.query("metric == @LOSS and dataset != 'sklearn-iris'")
    output = shown(rows, "learning_curve")
    assert list(output.table.data["mean"]) == pytest.approx(
        list(values.groupby("size").value.mean())
    )
    assert "only the 2 datasets" in output.caption and "without sklearn-iris" in output.caption


def test_items_of_folds_agree_with_plain_loops(tmp_path):
    ridge = {"name": "Ridge", "learner": "sklearn.linear_model:RidgeClassifier"}
    config = {
        "datasets": ["tic-tac-toe", "balance-scale"],
        "learners": ["NB", "AODE", ridge],
        "protocol": {"folds": 3},
        "metrics": ["accuracy"],
        "predictions": True,
        "report": [],
    }
    results = run(config, tmp_path)
    for kind, area in [
        ("roc", metrics.roc_auc_score),
        ("precision_recall", metrics.average_precision_score),
    ]:
        output = shown(results, kind)
        assert "lack of probabilities: Ridge" in output.caption and len(output.table.data) == 4
        for row in output.table.data.itertuples():
            rows = results.predictions(row.dataset, learner=row.learner)
            labels = ["positive"] if row.dataset == "tic-tac-toe" else rows["truth"].unique()
            areas = [
                area(fold["truth"] == label, fold[f"p:{label}"])
                for _, fold in rows.groupby("fold")
                for label in labels
            ]
            assert row.area == pytest.approx(np.mean(areas), abs=1e-12)
    with pytest.raises(BayesbenchError, match=r"no curve.*probabilities: Ridge"):
        shown(results, "roc", "figure", learners=["Ridge"])

    keys = {"learner": "AODE", "learners": ["NB", "Ridge"], "datasets": ["tic-tac-toe"]}
    found = shown(results, "ablation", **keys).table.data.iloc[0]
    folds = results.folds.query("metric == 'accuracy' and dataset == 'tic-tac-toe'")
    folds = folds.pivot(index="fold", columns="learner", values="value")
    gains = folds["AODE"] - folds["NB"]
    reach = stats.t.ppf(1 - 0.05 / 4, 2) * gains.std() * (1 / 3 + 1 / 2) ** 0.5
    assert [found.low, found.high] == pytest.approx([gains.mean() - reach, gains.mean() + reach])


def test_folds_without_a_class_give_no_precision_recall_curve(tmp_path):
    frame = pd.DataFrame({"x": list("ab") * 10, "class": ["yes"] * 2 + ["no"] * 18})
    frame.to_csv(tmp_path / "rare.csv", index=False)
    config = {"datasets": [str(tmp_path / "rare.csv")], "learners": ["NB"], "predictions": True}
    config |= {"protocol": {"folds": 4}, "report": [{"kind": "precision_recall"}]}
    results = run(config, tmp_path / "out")
    assert "test folds lack a class: rare" in (tmp_path / "out" / "report.html").read_text("utf-8")
    assert list(shown(results, "roc").table.data["positive"]) == ["yes"]
