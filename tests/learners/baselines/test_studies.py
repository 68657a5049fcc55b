"""Baselines in a study: their scaling, their keys, and what the methods paragraph says."""

import sys

import pytest

from bayesbench.errors import BayesbenchError
from bayesbench.planning import reuse
from bayesbench.usercode import snapshot
from tests.studies import bayesbench, run, scores, write

WINE = {"datasets": ["sklearn-wine"], "protocol": {"folds": 3}, "report": []}


def named(name, learner, **keys):
    return {"name": name, "learner": learner, **keys}


def test_the_named_ones_scale_once_and_the_paragraph_says_how(tmp_path):
    standard, minmax = ({"preprocess": {"scale": each}} for each in ("standard", "minmax"))
    learners = [
        *("SVM", "kNN", "CART", "GaussianNB", "sklearn.svm:SVC"),
        named("Scaled", "sklearn.svm:SVC", **standard),
        named("Theirs", "sklearn.svm:SVC", **minmax),
        named("Ours", "SVM", **minmax),
        named("Off", "SVM", preprocess={"scale": "none"}),
        named("Raw", "SVM", params={"scale": "none"}),
    ]
    results = run(WINE | {"learners": learners, "metrics": ["zero_one_loss", "auc"]}, tmp_path)
    found = {
        name: [value for (_, learner, _), value in scores(results).items() if learner == name]
        for name in results.facts.learner_names
    }
    assert found["SVM"] == pytest.approx(found["Scaled"])
    assert found["Ours"] == pytest.approx(found["Theirs"]) != found["SVM"]
    assert found["Off"] == found["Raw"] == pytest.approx(found["SVC"])
    loss = {learner: v for (_, learner, m), v in scores(results).items() if m == "zero_one_loss"}
    assert max(loss["SVM"], loss["kNN"]) < 0.1 < loss["SVC"]
    text = (tmp_path / "section.tex").read_text("utf-8")
    for words in (
        "Numeric attributes are standardized for SVM and kNN;",
        "left to the learner for GaussianNB;",
        "not scaled further for Scaled, Theirs and Ours; and otherwise left unscaled.",
        "Ours (SVM; min-max scaling, fitted on the training rows)",
        r"SVM~\bbcite{bb-cortes1995}",
    ):
        assert words in text
    assert "bb-pedregosa2011" in (tmp_path / "references.bib").read_text("utf-8")


def test_jobs_and_shipped_scores_follow_the_librarys_version(tmp_path, monkeypatch):
    old, mine = tmp_path / "old", tmp_path / "mine.py"
    write(mine, "from bayesbench.learners import CART\n\nclass Mine(CART):\n    pass\n")
    study = WINE | {"learners": ["OneR", "CART", f"{mine}:Mine"]}
    run(study, old)
    monkeypatch.setattr(reuse, "shipped_results", lambda: {"old": old})
    assert not run(study | {"reuse": "old"}, tmp_path / "same").jobs
    monkeypatch.setattr(snapshot, "_version", lambda top: "99")
    for config, out in ((study | {"reuse": "old"}, tmp_path / "new"), (study, old)):
        assert {job.task.learner.attribute for job in run(config, out).jobs} == {"CART", "Mine"}


@pytest.mark.parametrize("name", ["LightGBM", "XGBoost"])
def test_an_absent_library_is_named(tmp_path, monkeypatch, name):
    monkeypatch.setitem(sys.modules, name.lower(), None)
    cure = f"`pip install {name.lower()}`"
    with pytest.raises(BayesbenchError, match=cure):
        run(WINE | {"learners": ["NB", name]}, tmp_path)
    assert cure in bayesbench("learners").stdout
