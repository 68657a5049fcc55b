"""Kept predictions, and the metrics that are scored from them."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from sklearn import metrics as theirs

from bayesbench import load_dataset
from bayesbench.errors import BayesbenchError
from bayesbench.storage.predictions import file_names
from tests.studies import bayesbench, errors_of_predictions, run, scores, write

IRIS = "sklearn-iris"
MAJORITY = {"name": "Majority", "learner": "sklearn.dummy:DummyClassifier"}
RIDGE = {"name": "Ridge", "learner": "sklearn.linear_model:RidgeClassifier"}
PLAIN = {"datasets": [IRIS], "learners": ["NB"], "protocol": {"folds": 3, "repeats": 2}}
PLAIN |= {"metrics": ["zero_one_loss"], "report": []}
KEPT = PLAIN | {"predictions": True}
MINE = """
    def sharpness(y, proba):
        return (proba[range(len(y)), y] ** 3).mean()

    def broken(y, predicted):
        raise RuntimeError("no luck")
"""


def pooled(metric):
    return {"metric": metric, "pooled": True}


def n_probabilities(folder):
    with closing(sqlite3.connect(folder / "store.sqlite")) as db:
        return db.execute("SELECT count(*) FROM probabilities").fetchone()[0]


def test_predictions_have_each_row_and_give_the_summary(tmp_path):
    config = KEPT | {"learners": ["NB", RIDGE], "metrics": ["zero_one_loss", "log_loss"]}
    results = run(config, tmp_path)
    table, y = results.predictions(IRIS), np.asarray(load_dataset(IRIS).y)
    columns = [f"p:{name}" for name in load_dataset(IRIS).classes]
    assert list(table) == ["learner", "repeat", "fold", "row", "truth", "predicted", *columns]
    for _, rows in table.groupby(["learner", "repeat"]):
        assert sorted(rows.row) == list(range(150)) and list(rows.truth) == list(y[rows.row])
    assert len(table) == 600 and errors_of_predictions(results).items() <= scores(results).items()
    nb = results.predictions(IRIS, learner="NB")
    loss = theirs.log_loss(nb.truth.cat.codes, nb[columns].to_numpy())
    assert loss == pytest.approx(scores(results)[IRIS, "NB", "log_loss"])
    ridge = results.predictions(IRIS, learner=["Ridge"], repeat=1)
    assert len(ridge) == 150 and ridge[columns].isna().all(axis=None)


def test_a_wrong_request_for_predictions_names_its_cure(tmp_path):
    with pytest.raises(BayesbenchError, match="Add `predictions: true`"):
        run(PLAIN, tmp_path).predictions(IRIS)
    results = run(KEPT, tmp_path)
    for dataset, keywords, message in (
        ("iris", {}, f"no dataset 'iris'.*{IRIS}"),
        (IRIS, {"learner": "nb"}, "no learner 'nb'.*NB"),
        (IRIS, {"repeat": 2}, "from 0 to 1"),
    ):
        with pytest.raises(BayesbenchError, match=message):
            results.predictions(dataset, **keywords)
    whole = results.predictions(IRIS)
    (tmp_path / f"predictions/{IRIS}.parquet").write_bytes(b"PAR1")
    with pytest.raises(BayesbenchError, match=r"is not the file.*repeat the command"):
        results.predictions(IRIS)
    again = run(KEPT, tmp_path)
    assert not again.jobs and again.predictions(IRIS).equals(whole)


def test_the_key_changes_no_job_key_and_reruns_only_what_lacks_predictions(tmp_path, capsys):
    plain = run(PLAIN, tmp_path)
    assert not (tmp_path / "predictions").exists() and not n_probabilities(tmp_path)
    one = run(KEPT | {"protocol": {"folds": 3}}, tmp_path)
    said = " ".join(capsys.readouterr().err.split())
    assert "predictions are needed, and were not kept" in said and "150 predictions" in said
    both = run(KEPT | {"metrics": ["zero_one_loss", pooled("auc")]}, tmp_path)
    assert [job.split.repeat for job in one.jobs + both.jobs] == [0, 0, 0, 1, 1, 1]
    assert len({job.task.key for job in plain.jobs + one.jobs + both.jobs}) == 1
    assert both.facts.result_keys == plain.facts.result_keys
    assert not run(PLAIN, tmp_path).jobs and not (tmp_path / "predictions").exists()
    assert not run(KEPT, tmp_path).jobs
    run(PLAIN, tmp_path, rerun=("NB",))
    assert not n_probabilities(tmp_path) and len(run(KEPT, tmp_path).jobs) == 6


def test_a_new_metric_refits_nothing_and_equals_a_fresh_run_to_the_bit(tmp_path):
    mine = {"metric": f"{write(tmp_path / 'mine.py', MINE)}:sharpness", "lower_is_better": False}
    config = KEPT | {"learners": ["NB", RIDGE]}
    run(config, tmp_path / "kept")
    added = ["ece", "average_precision", "mcc", mine, "sklearn.metrics:hamming_loss"]
    config["metrics"] = [*added, pooled("auc"), mine | {"pooled": True}]
    later = run(config, tmp_path / "kept")
    fresh = run(config | {"predictions": False}, tmp_path / "fresh")
    assert not later.jobs and len(fresh.jobs) == 12
    assert scores(later) == scores(fresh) and len(scores(later)) == 7 + 4
    write(tmp_path / "mine.py", MINE.replace("** 3", "** 2"))
    edited = run(config, tmp_path / "kept")
    for name in ("sharpness", "pooled_sharpness"):
        assert scores(edited)[IRIS, "NB", name] > scores(later)[IRIS, "NB", name]
    assert not edited.jobs


@pytest.mark.parametrize("is_pooled", [False, True])
def test_a_metric_that_fails_on_kept_predictions_is_named_and_the_others_hold(tmp_path, is_pooled):
    broken = {"metric": f"{write(tmp_path / 'mine.py', MINE)}:broken", "pooled": is_pooled}
    broken["lower_is_better"] = True
    run(KEPT, tmp_path / "out")
    results = run(KEPT | {"metrics": ["ece", broken]}, tmp_path / "out")
    [failure] = results.failures
    assert "broken failed" in failure["reason"] and "no luck" in failure["reason"]
    assert list(scores(results)) == [(IRIS, "NB", "ece")] and not results.jobs


def test_curves_variants_and_partial_runs_have_their_own_files(tmp_path):
    curve = {"kind": "learning_curve", "sizes": [20, 40], "test_size": 30, "repeats": 2}
    config = KEPT | {"datasets": [IRIS, "balance-scale"], "metrics": [pooled("zero_one_loss")]}
    config["variants"] = {"curve": {"protocol": curve}, "bare": {"predictions": False}}
    results = run(config, tmp_path)
    table = results.variants["curve"].predictions(IRIS)
    errors = (table.truth != table.predicted).groupby(table["size"]).mean()
    summary = results.variants["curve"].summary.query(
        "dataset == @IRIS and metric == 'zero_one_loss'"
    )
    assert errors.to_dict() == pytest.approx(dict(zip(summary["size"], summary.value, strict=True)))
    assert len(table) == 120 and not results.variants["bare"].has_predictions
    partial = run(config, tmp_path, datasets=(IRIS,))
    assert [file.name for file in partial.folder.glob("predictions/*")] == [f"{IRIS}.parquet"]
    assert len(list(tmp_path.glob("predictions/*"))) == 2
    shutil.copy(tmp_path / f"predictions/{IRIS}.parquet", tmp_path / "predictions/mine.parquet")
    run(KEPT, tmp_path)
    assert {file.stem for file in tmp_path.glob("predictions/*")} == {IRIS, "mine"}


def test_a_row_group_is_bounded_and_of_one_learner(tmp_path, monkeypatch):
    monkeypatch.setattr("bayesbench.storage.predictions._GROUP_VALUES", 9 * 200)
    run(KEPT | {"learners": ["NB", MAJORITY]}, tmp_path)
    facts = pq.read_metadata(tmp_path / f"predictions/{IRIS}.parquet")
    assert [facts.row_group(i).num_rows for i in range(facts.num_row_groups)] == [200, 100] * 2


def test_file_names_are_safe_and_distinct():
    stems = [Path(file).stem for file in file_names(["a/b", "A b", "../a-b", "nul"]).values()]
    assert stems == ["a-b", "A-b-2", "a-b-3", "_nul"]


def test_reuse_serves_neither_predictions_nor_the_other_form_of_a_metric(tmp_path):
    config = PLAIN | {"metrics": [pooled("macro_f1")]}
    run(config, tmp_path / "source")
    reusing = config | {"reuse": str(tmp_path / "source"), "protocol": {"folds": 3}}
    taken, kept = run(reusing, tmp_path / "a"), run(reusing | {"predictions": True}, tmp_path / "b")
    assert not taken.jobs and len(kept.predictions(IRIS)) == 150 and scores(taken) == scores(kept)
    assert len(run(reusing | {"metrics": ["macro_f1"]}, tmp_path / "c").jobs) == 3


def test_a_pooled_metric_is_the_mean_over_repeats_and_has_no_folds(tmp_path):
    results = run(KEPT | {"metrics": ["macro_f1", pooled("macro_f1")]}, tmp_path)
    repeats = [
        theirs.f1_score(rows.truth, rows.predicted, average="macro")
        for _, rows in results.predictions(IRIS).groupby("repeat")
    ]
    row = results.summary.set_index("metric").loc["pooled_macro_f1"]
    assert (row.value, row.sd) == pytest.approx((np.mean(repeats), np.std(repeats, ddof=1)))
    folds = results.folds.query("metric == 'pooled_macro_f1'")
    assert list(folds.fold) == [-1, -1] and list(folds.value) == pytest.approx(repeats)
    assert [m.name for m in results.facts.metrics if m.pooled] == ["pooled_macro_f1"]


def rare_classes(tmp_path):
    """Of contact-lenses' class counts."""
    rows = pd.DataFrame({"x": list("abc") * 8, "kind": ["u"] * 15 + ["v"] * 5 + ["w"] * 4})
    rows.to_csv(tmp_path / "rare.csv", index=False)
    return PLAIN | {"datasets": [{"path": str(tmp_path / "rare.csv")}], "learners": [MAJORITY]}


def test_pooling_cures_folds_that_lack_a_class(tmp_path):
    config = rare_classes(tmp_path) | {"protocol": {"folds": 24, "stratified": False}}
    plain = run(config | {"metrics": ["balanced_accuracy"]}, tmp_path / "out")
    assert list(scores(plain).values()) == [1 / 3]
    cured = run(config | {"metrics": [pooled("balanced_accuracy")]}, tmp_path / "out")
    assert list(scores(cured).values()) == [1 / 3] and not cured.facts.notes
    assert not n_probabilities(tmp_path / "out")


def test_leave_one_out_pools_every_metric_and_auc_if_asked(tmp_path):
    config = rare_classes(tmp_path) | {"protocol": {"kind": "leave_one_out"}, "report": None}
    results = run(config | {"metrics": ["balanced_accuracy", pooled("auc")]}, tmp_path / "out")
    assert list(scores(results).values()) == [1 / 3, 0]  # the bias at its worst
    assert any("auc is pooled as the config asks" in note for note in results.facts.notes)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"metrics": [pooled("train_time")]}, "Remove `pooled`"),
        ({"metrics": [pooled("m.py:f") | {"pooling": "rows"}]}, "Remove `pooling`"),
        (
            {
                "metrics": [pooled("mcc")],
                "learners": ["NB", "AODE"],
                "report": [{"kind": "win_draw_loss", "draw": "t_test:0.05"}],
            },
            "no fold values",
        ),
    ],
)
def test_what_cannot_be_pooled_or_tested_by_folds_is_refused(tmp_path, changes, message):
    with pytest.raises(BayesbenchError, match=message):
        run(PLAIN | changes, tmp_path)


def test_a_dry_run_states_the_size(tmp_path):
    config = write(tmp_path / "a.yaml", f"datasets: {IRIS}\nlearners: NB\npredictions: true")
    said = bayesbench("run", config, "--dry-run", "--out", tmp_path / "out").output
    assert "kB in predictions/" in " ".join(said.split()) and not (tmp_path / "out").exists()
