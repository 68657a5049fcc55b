import json
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from bayesbench import BayesbenchError, diagnose
from tests.diagnosis.tables import made_up_scores, small_files
from tests.reference import needs_reference
from tests.studies import InProcess, bayesbench, run, scores, write

NAMES = [f"d{number:02}" for number in range(16)]
# Neighbours lie far apart, so that a row with another's scores stands out.
LEVELS = dict(zip(NAMES, 0.3 + 0.04 * (7 * np.arange(16) % 16), strict=True))
PAGE = (Path(__file__).parents[2] / "docs" / "diagnose.md").read_text("utf-8")


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("bayesbench.experiment.runner.Pool", lambda *_: InProcess())
    return tmp_path


def printed(folder, study):
    """A table of four decimals, from another seed than the search's."""
    found = scores(
        run(study | {"seed": 9, "metrics": ["accuracy"], "report": []}, folder / "planted")
    )
    table = pd.Series(found).droplevel(2).unstack().round(4)
    table.rename_axis("dataset").to_csv(folder / "t.csv")


@needs_reference
@pytest.mark.slow
def test_the_manuals_page_leads_from_a_pasted_table_to_a_verdict(here):
    table, config, commands = (
        block for _, block in re.findall(r"(?s)```(\w+)\n(.*?)```", PAGE)[:3]
    )
    write(here / "table.txt", table)
    write(here / "stated.yaml", config)
    diagnosed, replicated = (bayesbench(*shlex.split(line)[1:]) for line in commands.splitlines())
    assert re.search(r"(?m)^> (.*)", PAGE)[1] in " ".join(diagnosed.stdout.split())
    findings = pd.read_csv("diagnosis/findings.csv", index_col="choice")
    assert findings.loc["discretizer"].tolist() == ["equal_frequency", "equal_width", "identified"]
    assert findings.status["missing"] == "undetermined"  # these datasets miss no value
    fitted, stated = map(int, re.findall(r"(\d+) of 24 comparable", replicated.stdout))
    assert fitted >= 22 and stated <= 16
    assert "Equal-width bins (identified)" in Path("results/paper/verdict.md").read_text("utf-8")
    assert bayesbench("run", "diagnosis/best.yaml", "--dry-run").exit_code == 0


@pytest.mark.slow
def test_a_sample_is_found_and_a_table_of_another_metric_fits_nothing(here):
    rng = np.random.default_rng(0)
    for name, size in (("a", 100), ("b", 120), ("c", 140), ("d", 160), ("big", 3000)):
        codes = rng.integers(150 if name == "big" else 4, size=(size, 2))
        labels = np.where(rng.random(size) < 0.1, 0, codes[:, 0] % 3)
        rows = "".join(f"u{u},v{v},k{k}\n" for (u, v), k in zip(codes, labels, strict=True))
        write(here / f"{name}.csv", f"u,v,class\n{rows}")
    small = ["a.csv", "b.csv", "c.csv", "d.csv"]
    study = {"learners": ["NB", "AODE"], "protocol": {"folds": 2, "repeats": 5}}
    printed(here, study | {"datasets": [*small, {"path": "big.csv", "sample": 0.1}]})
    stated = study | {
        "datasets": [*small, "big.csv"],
        "variants": {"ten": {"protocol": {"folds": 10}}},
    }
    flags = "--config", write(here / "s.yaml", json.dumps(stated)), "--out", "out", "--metric"
    said = " ".join(bayesbench("diagnose", "t.csv", *flags, "accuracy").stdout.split())
    assert "On big the numbers fit a sample of about 10%" in said and "The variant ten" in said
    assert "As fitted: 8 of 8" in bayesbench("replicate", "out/paper").stdout

    said = " ".join(bayesbench("diagnose", "t.csv", *flags, "error").stdout.split())
    assert said.startswith("Nothing fits") and "check --metric" in said
    assert set(pd.read_csv("out/findings.csv").status) == {"undetermined"}


def usual(name, learner, study):
    """Made-up accuracies. kNN loses without scaling, and unshuffled folds cost a few datasets."""
    is_unscaled = learner.get("params", {}).get("scale") == "none"
    is_sorted = not study["protocol"].get("shuffle", True) and name[-1] in "01234"
    return (
        LEVELS[name] + {"OneR": -0.1}.get(learner["name"], 0) - 0.05 * is_unscaled - 0.1 * is_sorted
    )


def diagnosed(folder, columns, stated=""):
    pd.DataFrame(columns).round(3).rename_axis("dataset").to_csv(folder / "t.csv")
    config = write(folder / "s.yaml", small_files(folder, NAMES) + stated)
    return diagnose("t.csv", metric="accuracy", config=config, out="out", quiet=True)


def column(learner, **protocol):
    return pd.Series({name: usual(name, learner, {"protocol": protocol}) for name in NAMES})


def test_each_column_is_judged_apart_and_bad_rows_have_no_say(here, monkeypatch):
    made_up_scores(monkeypatch, usual)
    table = pd.DataFrame(
        {
            "OneR": column({"name": "OneR"}, shuffle=False),
            "3-NN": column({"name": "3-NN", "params": {"scale": "none"}}, shuffle=False),
            "LDA": column({"name": "LDA"}, shuffle=False) + 0.06,
            "=Ours<x": column({"name": "Ours"}),
        }
    )
    table.loc[["d05", "d06"]] = table.loc[["d06", "d05"]].to_numpy()
    table.loc["d08"] += 0.2
    found = diagnosed(here, table)
    assert [*found.columns.values()] == ["fits", "fits", "nothing fits", "not checked"]
    said = " ".join(found.paragraphs)
    assert "The rows d05 and d06 seem to be swapped" in said and "what stands out: d08." in said
    assert re.search(r"3-NN: The numbers fit kNN with unscaled input.*? looks weak", said)
    assert re.search(r"LDA: Nothing fits.*may not be theirs.*best of them by 0\.0[56]", said)
    assert "Choosing shrinkage on the test rows would give" in said

    findings = pd.read_csv("out/findings.csv", index_col="choice")
    assert findings.loc["shuffle"].tolist() == ["true", "false", "identified"]
    assert findings.loc["3-NN: scale"].tolist() == ["standard", "none", "identified"]
    assert findings.status["3-NN: encode"] == "undetermined"
    cells = pd.read_csv("out/cells.csv")
    assert ",".join(cells) == "row,column,dataset,learner,published,ours,verdict"
    verdicts = cells.pivot(index="row", columns="column", values="verdict")
    assert list(verdicts.index[verdicts["3-NN"] == "differs"]) == ["d05", "d06", "d08"]
    assert set(verdicts.filter(like="Ours").squeeze()) == {"not checked"}
    assert "<x" not in Path("out/diagnosis.html").read_text("utf-8")
    best = yaml.safe_load(Path("out/best.yaml").read_bytes())
    assert best["protocol"]["shuffle"] is False
    assert best["learners"][1]["params"] == {"k": 3, "scale": "none"}


@pytest.mark.slow
def test_names_that_are_out_of_step_with_the_scores_are_said_to_be(here, monkeypatch):
    made_up_scores(monkeypatch, usual)
    table = pd.DataFrame({name: column({"name": name}) for name in ("OneR", "LDA")})
    table.iloc[8:] = np.roll(table.iloc[8:], -1, axis=0)
    found = diagnosed(here, table)
    assert "out of step with the scores: those of d08 fit d09," in " ".join(found.paragraphs)
    assert set(found.columns.values()) == {"fits"}
    assert (found.cells["verdict"] == "differs").sum() == 16


@pytest.mark.slow
@pytest.mark.parametrize("rows", ["all", "train"])
def test_resampling_is_a_leak_only_if_it_comes_before_the_split(here, monkeypatch, rows):
    def accuracy(name, learner, study):
        step = study["preprocess"].get("resample", {})
        gain = {"all": 0.06, "train": -0.04}.get(step.get("fit_on"), 0)
        return usual(name, learner, study) + gain * (step.get("method") != "under")

    made_up_scores(monkeypatch, accuracy)
    study = {"protocol": {}, "preprocess": {"resample": {"method": "smote", "fit_on": rows}}}
    found = diagnosed(
        here, {t: {n: accuracy(n, {"name": t}, study) for n in NAMES} for t in ("OneR", "LDA")}
    )
    findings, said = found.findings.set_index("choice"), " ".join(found.paragraphs)
    assert findings.loc["fit_on", ["best", "status"]].tolist() == [rows, "identified"]
    assert findings.status["resample"] == "undetermined" and "resampling, in place of" in said
    assert ("flatters the learners' mean accuracy by 0.100" in said) == (rows == "all")


@needs_reference
@pytest.mark.slow
def test_scores_settle_a_shared_name_only_if_they_tell_its_datasets_apart(here, monkeypatch):
    levels = {"iris": 0.95, "wine": 0.9, "glass": 0.6, "sonar": 0.7, "zoo": 0.85, "vehicle": 0.45}
    levels |= {"ecoli": 0.8, "vote": 0.92, "heart-c": 0.83, "cleveland-5": 0.56}
    levels |= {"hayes-roth": 0.8, "hayes-roth-132": 0.805, "splice": 0.95}
    made_up_scores(monkeypatch, lambda name, *_: levels.get(name, 0.5))
    rows = {name: levels[name] for name in [*levels][:8]}
    rows |= {"Cleveland": 0.56, "Hayes-Roth": 0.8, "Splice": 0.7, "Iris plants": 0.5}
    pd.DataFrame({"OneR": rows}).mul(100).rename_axis("dataset").to_csv("t.csv")
    found = diagnose("t.csv", metric="accuracy", out="out", quiet=True)
    cells = found.cells.set_index("row")[8:]
    assert cells["dataset"].tolist() == ["cleveland-5", "", "", "iris"]
    assert cells["verdict"].tolist() == ["reproduced", "not checked", "not checked", "differs"]
    assert cells["published"].tolist() == [56, 80, 70, 50]
    assert "For Cleveland, the dataset cleveland-5" in Path("out/paper/paper.yaml").read_text(
        "utf-8"
    )

    diagnose("t.csv", metric="accuracy", out="out", quiet=True, max_rows=220)
    best = yaml.safe_load(Path("out/best.yaml").read_bytes())
    assert len(best["datasets"]) == 5 and "vehicle" not in best["datasets"]


TWO = {"tic-tac-toe": 0.7, "monks-1": 0.75, "monks-2": 0.62, "sklearn-breast-cancer": 0.9}
MANY = {"sklearn-iris": 0.8, "sklearn-wine": 0.72, "balance-scale": 0.6}
MERGING = 0.12  # what two classes gain


def with_classes(folder, monkeypatch, rows, **keys):
    def accuracy(name, _, study):
        return (TWO | MANY)[name] + MERGING * any("merge_classes" in d for d in study["datasets"])

    made_up_scores(monkeypatch, accuracy)
    pd.DataFrame({"OneR": rows}).round(3).rename_axis("dataset").to_csv(folder / "t.csv")
    return diagnose("t.csv", metric="accuracy", out="out", quiet=True, **keys)


def moved(rows, gain):
    return {name: level + gain for name, level in rows.items()}


def test_rows_whose_classes_may_be_merged_are_not_checked_unless_the_user_says(here, monkeypatch):
    rows = TWO | moved(MANY, MERGING) | {"sklearn-iris": MANY["sklearn-iris"]}  # one fits by luck
    found = with_classes(here, monkeypatch, rows, map={"sklearn-wine": "sklearn-wine"})
    cells = found.cells.set_index("row")
    assert cells["verdict"][4:].tolist() == ["not checked", "differs", "not checked"]
    assert cells["dataset"][4:].tolist() == ["", "sklearn-wine", ""]
    assert set(cells["verdict"][:4]) == {"reproduced"} and found.fits
    assert "Not checked: sklearn-iris and balance-scale." in " ".join(found.paragraphs)
    assert "balance-scale" not in Path("out/best.yaml").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("gain", [0.07, -0.07])
def test_a_column_that_is_as_far_off_on_two_classes_keeps_its_rows(here, monkeypatch, gain):
    found = with_classes(here, monkeypatch, moved(TWO | MANY, gain))
    assert set(found.cells["verdict"]) == {"differs"} and not found.fits


@pytest.mark.slow
def test_a_table_of_merged_classes_alone_is_refused(here, monkeypatch):
    with pytest.raises(BayesbenchError, match=r"nearer to tasks of two classes.*`merge_classes`"):
        with_classes(here, monkeypatch, moved(MANY, MERGING))


@pytest.mark.slow
@pytest.mark.parametrize("status", ["identified", "undetermined"])
def test_a_tiny_training_set_must_explain_more_than_lower_scores(here, monkeypatch, status):
    def accuracy(name, learner, study):
        loss = 0.02 + 0.08 * (int(name[1:]) % 4 < 2) * (status == "identified")
        return usual(name, learner, study) - loss * (study["protocol"].get("test_size") == 0.8)

    made_up_scores(monkeypatch, accuracy)
    printed = {n: accuracy(n, {"name": "OneR"}, {"protocol": {"test_size": 0.8}}) for n in NAMES}
    protocol = "protocol: {kind: holdout, test_size: 0.5, repeats: 20}\n"
    found = diagnosed(here, {"OneR": printed}, protocol).findings.set_index("choice")
    assert found.loc["test_size"].tolist() == ["0.5", "0.8", status]


@pytest.mark.slow
def test_a_column_may_have_another_smoothing_than_the_table(here, monkeypatch):
    def accuracy(name, learner, study):
        is_laplace = learner.get("params", {}).get("smoothing") == "laplace"
        return LEVELS[name] - 0.04 * is_laplace

    made_up_scores(monkeypatch, accuracy)
    columns = {"AODE": moved(LEVELS, -0.04), "LBR": moved(LEVELS, -0.04), "HNB": LEVELS}
    found = diagnosed(here, columns)
    assert set(found.columns.values()) == {"fits"}
    best = found.findings.set_index("choice")["best"]
    assert best[["smoothing", "HNB: smoothing"]].tolist() == ["laplace", "m"]


def test_scores_in_another_unit_are_refused(here):
    write(here / "t.csv", "dataset,NB,AODE\ntic-tac-toe,53.1,48.2\nbalance-scale,47.0,45.5")
    with pytest.raises(BayesbenchError, match=r"t\.csv: its log_loss is about \d+ times ours"):
        diagnose("t.csv", metric="log_loss", out="out", quiet=True)
