"""The answers of docs/reviewers.md, the items made from predictions, and the refused tests."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from mlxtend.evaluate import mcnemar, mcnemar_table
from sklearn.metrics import confusion_matrix

from bayesbench.errors import BayesbenchError
from bayesbench.report import style
from tests.studies import bayesbench, run, write

PAGE = (Path(__file__).parents[1] / "docs" / "reviewers.md").read_text("utf-8")
BASE, *ANSWERS = map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", PAGE, re.S))
MARKS = {"kind": "table", "marks": "Mine"}
OWN_TEST = {"datasets": [{"path": "train.csv", "test": "test.csv"}]}


@pytest.fixture
def study(tmp_path, monkeypatch):
    """Writes the page's config with some keys replaced, beside the files that it names."""
    monkeypatch.setattr(style, "to_bytes", lambda figure, kind: b"")
    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.choice(list("pqr"), (90, 3)), columns=["a", "b", "c"])
    rows["class"] = np.where(rows.a == rows.b, "same", np.where(rows.c == "p", "odd", "other"))
    rows[:30].to_csv(tmp_path / "train.csv", index=False)
    rows[30:].to_csv(tmp_path / "test.csv", index=False)
    visits = pd.DataFrame({"patient": np.arange(90) // 6, "day": np.arange(90)}).join(rows)
    visits.to_csv(tmp_path / "visits.csv", index=False)
    return lambda keys: write(tmp_path / "study.yaml", yaml.safe_dump(BASE | keys))


@pytest.mark.parametrize("keys", ANSWERS, ids=lambda keys: re.sub(r"\W+", "-", str(keys))[1:60])
@pytest.mark.slow
def test_each_answer_runs_and_gives_its_items(study, tmp_path, keys):
    results = run(study(keys), tmp_path / "out")
    assert not results.failures and results.summary["value"].notna().all()
    for item in keys.get("report", [{"kind": "win_draw_loss"}]):
        name = "zero_one_loss" if item["kind"] == "table" else item["kind"]
        assert any(f"/{name}" in file for file in results.facts.report_files)


def test_the_items_from_predictions_agree_with_other_libraries(study, tmp_path):
    items = [{"kind": kind, "repeat": 1} for kind in ("mcnemar", "confusion", "reliability")]
    keys = {"datasets": ["test.csv"], "protocol": {"folds": 2, "repeats": 2}, "predictions": True}
    results = run(study(keys | {"report": items}), out := tmp_path / "out")
    mine, theirs = (
        results.predictions("test", learner=name, repeat=1).sort_values("row")
        for name in ("Mine", "NB")
    )
    truth, said, rival = (
        each.to_numpy(str) for each in (mine.truth, mine.predicted, theirs.predicted)
    )
    counts = mcnemar_table(truth, said, rival)
    [test] = pd.read_csv(out / "tables/mcnemar.csv").itertuples()
    assert (test.rows, test.only_a, test.only_b) == (60, counts[0, 1], counts[1, 0])
    assert test.only_a != test.only_b and test.p == pytest.approx(mcnemar(counts, exact=True)[1])
    matrix = pd.read_csv(out / "tables/confusion-Mine-test.csv", index_col=0)
    assert (matrix == confusion_matrix(truth, said, labels=matrix.index)).all(axis=None)
    confidence, accuracy = mine.filter(like="p:").max(axis=1).mean(), (truth == said).mean()
    words = f"Mine is {confidence:.3f} and its accuracy {accuracy:.3f}"
    assert words in (out / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("keys", "item", "words"),
    [
        ({"protocol": "holdout"}, MARKS, "there is only one"),
        ({"protocol": "leave_one_out"}, MARKS, "leave-one-out pools"),
        (OWN_TEST, MARKS, "train has its own test file"),
        ({"metrics": [{"metric": "accuracy", "pooled": True}]}, MARKS, "no fold values"),
        ({}, {"kind": "win_draw_loss", "draw": "5x2cv:0.05"}, "exactly 5 repeats of 2 folds"),
        (ANSWERS[1] | {"predictions": True}, {"kind": "mcnemar"}, "visits has groups"),
        ({}, {"kind": "mcnemar"}, "needs `predictions: true`"),
        ({"predictions": True}, {"kind": "confusion", "repeat": 1}, "the study's last is 0"),
        ({}, {"kind": "bayesian", "metric": "log_loss"}, "needs a `rope`"),
        ({}, {"kind": "bayesian", "rope": 1}, "one percentage point is 0.01"),
    ],
)
def test_an_unfounded_item_is_refused_before_any_job(study, tmp_path, keys, item, words):
    with pytest.raises(BayesbenchError, match=words):
        run(study(keys | {"report": [item]}), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_fewer_repeats_by_flag_are_refused_too(study, tmp_path):
    report = [{"kind": "win_draw_loss", "draw": "5x2cv:0.05"}]
    with pytest.raises(BayesbenchError, match="exactly 5 repeats"):
        run(study({"protocol": {"repeats": 5, "folds": 2}, "report": report}), tmp_path, repeats=2)


@pytest.mark.parametrize(
    "keys",
    [
        OWN_TEST,
        {"protocol": "holdout"},
        {
            "protocol": {"folds": 2, "repeats": 3},
            "metrics": [{"metric": "accuracy", "pooled": True}],
        },
    ],
)
def test_no_command_tests_splits_that_give_no_spread(study, tmp_path, keys):
    items = [{"kind": "bayesian"}, {"kind": "sensitivity", "pair": ["Mine", "NB"]}]
    run(study(keys | {"report": items}), out := tmp_path / "out")
    page = (out / "report.html").read_text("utf-8")
    assert "There is no test per dataset" in page and "corrected_t_test" not in page
    for command in (
        ["compare", out, "--draw", "corrected_t_test:0.05"],
        ["compare", out, out, "--draw", "t_test:0.05"],
        ["report", out, "--config", study(keys | {"report": [MARKS]})],
    ):
        done = bayesbench(*command)
        assert done.exit_code == 2 and re.search("only one|no fold values", done.stderr)
