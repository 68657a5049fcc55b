import json
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from bayesbench import load_dataset
from bayesbench.comparison.roles import Overrides
from bayesbench.comparison.vocabulary import bare
from bayesbench.data.catalog import catalog
from bayesbench.errors import BayesbenchError
from bayesbench.papers.diagnosis.diagnosis import _without_misfit, leak_of
from bayesbench.papers.diagnosis.names import match_dataset, match_learner
from bayesbench.papers.diagnosis.readings import readings_of
from bayesbench.papers.diagnosis.scope import SearchBudget
from bayesbench.papers.diagnosis.search import GoodnessOfFit
from bayesbench.papers.diagnosis.sources import read_subject
from bayesbench.papers.diagnosis.table import check_arithmetic
from bayesbench.papers.diagnosis.trials import CELL
from bayesbench.planning.selection import Selection
from bayesbench.support.paths import shipped
from tests.reference import needs_reference
from tests.studies import InProcess, bayesbench, run, scores, write

PAGE = (Path(__file__).parents[2] / "docs" / "diagnose.md").read_text("utf-8")


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("bayesbench.experiment.runner.Pool", lambda *_: InProcess())
    return tmp_path


def subject(folder, text, metric="accuracy", config=None, mapped=None):
    table = str(write(folder / "t.csv", text))
    config = config and write(folder / "stated.yaml", config)
    return read_subject(table, Overrides(metric), config, mapped or {}, Selection())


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


@pytest.mark.parametrize(
    ("shifts", "searched"), [((0, 0.1), ["NB", "AODE"]), ((0.1, 0.2), None)], ids=["one", "both"]
)
def test_a_learner_that_alone_fits_nothing_gives_way(shifts, searched):
    names, learners = list("abcdef"), ["NB", "TAN", "AODE"]
    index = pd.MultiIndex.from_product([names, learners, ["accuracy"]], names=CELL)
    measured = pd.DataFrame({"mean": 0.7001, "spread": 0.01, "repeats": 10}, index)
    fit = GoodnessOfFit(measured["mean"] + np.tile([*shifts, 0], 6), 10, pd.Series(0.001, names))
    scope = SearchBudget({}, (names[:3], names[3:]), learners[:2], learners, {}, [], [])
    other = _without_misfit(scope, fit, measured)
    assert (other and other.searched) == searched


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("Pima Indians Diabetes", "diabetes"),
        ("Breast Cancer (Wisconsin)", "breast-w"),
        ("breast_cancer", "breast-cancer"),
        ("Iris Classification", "iris"),
        ("anneal.ORIG", "anneal-orig"),
        ("Chess krvk", "krkopt"),
        ("Breast cancer (WI)", "breast-w"),
        ("heart hungarian", "heart-h"),
        ("Chess openings", None),
        ("Thyroid dataset", None),
    ],
)
def test_a_datasets_name(theirs, ours):
    assert match_dataset(theirs) == ours


def test_a_learners_name():
    theirs = ["Naive Bayes", "A1DE", "trees.J48", "weka.classifiers.bayes.AODE", "NB-Tree", "NB*"]
    assert [match_learner(name) for name in theirs] == ["NB", "AODE", "C4.5", "AODE", "BT", None]
    assert match_learner("TAN boosted") is None


def test_names_sizes_and_per_cent_are_settled_and_said(tmp_path):
    text = (
        "data,rows,NB,Ours\nHypo,3163,95.5,96\nOdd,150,90,91\nIris plants,150,94,95\nIris,150,93,94"
    )
    found = subject(tmp_path, text, mapped={"Ours": "KDB", "Odd": "sklearn-iris"})
    assert list(found.matches["datasets"].values()) == [
        "hypothyroid-3163",
        "sklearn-iris",
        None,
        "iris",
    ]
    assert found.cells.value["iris", "KDB", "accuracy"] == 0.94
    assert "Its accuracy is taken to be in per cent." in found.notes


def test_first_words_alone_are_no_match(tmp_path):
    text = "data,NB,AODE\nPima,74,75\nGlass Identification,70,71\n"
    text += "Wine Quality Red,55,56\nHeart Failure,80,81\nIris plus noise,90,91"
    found = subject(tmp_path, text, mapped={"Iris plus noise": "iris"}).matches["datasets"]
    assert list(found.values()) == ["diabetes", "glass", "wine-quality-red", None, "iris"]


def test_each_listed_name_stands_once_and_for_datasets_of_the_catalog():
    facts = yaml.safe_load((shipped("datasets") / "names.yaml").read_bytes())
    plain = [bare(name) for each in facts["names"].values() for name in each]
    listed = [*plain, *map(bare, [*facts["shared"], *facts["usual"]])]
    assert len(listed) == len(set(listed)) and not set(plain) & set(map(bare, catalog()))
    groups = facts["names"], *facts["shared"].values(), *facts["usual"].values()
    assert {name for group in groups for name in group} <= set(catalog())


def test_a_shared_name_is_skipped_with_its_candidates(tmp_path):
    names = ["Abalone", "Cleveland", "Thyroid", "Breast", "Waveform", "Phoneme", "Hypo"]
    rows = "".join(f"{name},80,81\n" for name in [*names, "Australian", "Crx", "Credit Approval"])
    found = subject(tmp_path, f"data,NB,AODE\n{rows}")
    assert list(found.matches["datasets"].values()) == [*[None] * 7, "australian", "credit-a", None]
    said = " ".join(found.notes)
    assert "since it may be heart-c or cleveland-5. `--map Cleveland=NAME`" in said
    assert "Credit Approval is skipped, since Crx is credit-a too" in said
    with pytest.raises(BayesbenchError, match="nettalk-phoneme or phoneme-elena"):
        subject(tmp_path, "data,NB,AODE\nPhoneme,70,71\nMusk,80,81")


def test_a_size_settles_a_shared_name_only_if_one_candidate_has_it(tmp_path):
    rows = "Thyroid,215,95,96\nSoybean,47,99,98\nWaveform,5000,80,81\nPhoneme,99,70,71"
    found = subject(tmp_path, f"data,rows,NB,AODE\n{rows}")
    assert list(found.matches["datasets"].values()) == ["new-thyroid", "soybean-small", None, None]
    assert "it may be waveform-21 or waveform-5000." in " ".join(found.notes)


def test_the_stated_study_settles_a_shared_name_unless_another_row_has_that_dataset(tmp_path):
    text = "data,NB,AODE\nThyroid,95,96\nChess,87,91\nCleveland,83,82\nHypothyroid Garavan,98,99"
    found = subject(tmp_path, text, config="datasets: [kr-vs-kp, heart-c-2, hypothyroid]")
    assert list(found.datasets) == ["kr-vs-kp", "heart-c-2", "hypothyroid"]
    assert found.matches["datasets"]["Thyroid"] is None


def test_the_rivals_of_a_usual_meaning_are_named_and_tried(tmp_path):
    found = subject(tmp_path, "data,NB,AODE\nSoybean,99,98\nIris,94,95")
    assert "Soybean is taken as soybean. It may be soybean-small" in " ".join(found.notes)
    readings = readings_of(found, "soybean", load_dataset("sklearn-iris"))
    assert [r.best for r in readings if r.choice == "version"] == ["soybean-small"]


def test_another_version_is_set_against_the_one_that_a_name_stands_for(tmp_path):
    stated = "datasets: [{dataset: splice-with-id, name: splice}]"
    found = subject(tmp_path, "data,NB,AODE\nSplice,95,96\nIris,94,95", config=stated)
    readings = readings_of(found, "splice", load_dataset("sklearn-iris"))
    assert [(r.stated, r.best, r.words) for r in readings if r.choice == "version"] == [
        ("splice-with-id", "splice", "the version splice in place of splice-with-id")
    ]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"mapped": {"BN": "NB"}}, "the table has no name 'BN'"),
        ({"mapped": {"NB": "AOED"}}, "Did you mean 'AODE'"),
        ({"config": "protocol: {shuffle: false}"}, "shuffled folds only"),
        ({"metric": "speed"}, "cannot compute 'speed'"),
        ({"config": "protocol: {kind: learning_curve, sizes: 9}"}, "line 1: protocol: diagnose"),
    ],
)
def test_what_cannot_be_diagnosed_is_refused(tmp_path, keys, words):
    with pytest.raises(BayesbenchError, match=words):
        subject(tmp_path, "data,NB,TAN\niris,0.9,0.9\nwine,0.9,0.8", **keys)


def test_a_table_is_checked_against_itself(tmp_path):
    rows = "iris,0.900,0.800,0.905\nwine,0.700,0.800,0.600\nzoo,0.500,0.503,0.400\n"
    summary = "Mean,0.700,0.711,0.635\nW/D/L,,1/1/1,2/1/0\n"
    found = check_arithmetic(subject(tmp_path, f"data,NB,TAN,KDB\n{rows}{summary}").table)
    assert found == [
        "The cells rebuild 2 of 2 records if a draw is a difference of at most 0.005, and no other "
        "rule rebuilds more.",
        "2 of 3 printed means follow from the cells.",
        "TAN's mean is printed as 0.711; its cells give 0.701.",
    ]


def test_a_papers_misprints_and_its_decomposition_are_found():
    found = check_arithmetic(read_subject("ande", Overrides(), None, {}, Selection()).table)
    assert "A2DE against NB in rmse is printed as 15/0/47, but its cells give 45/0/17." in found
    assert found[-1].startswith("Bias and variance add up to the error in 5")


def test_a_leak_is_measured_with_the_conclusions_that_it_changes():
    index = pd.MultiIndex.from_product(
        [range(8), ["A", "B"], ["zero_one_loss"]], names=["dataset", "learner", "metric"]
    )
    sound = pd.DataFrame({"mean": [0.2, 0.21, 0.21, 0.2] * 4}, index)
    leak = leak_of(sound.assign(mean=sound["mean"] - [0.03, 0] * 8), sound, "zero_one_loss")
    assert (leak.gains["A"].mean, leak.gains["B"].mean) == pytest.approx((0.03, 0))
    assert [tuple(map(str, change)) for change in leak.changed] == [("A", "B", "8/0/0", "4/0/4")]


def test_a_table_needs_no_direction_and_may_not_be_given_the_wrong_one(tmp_path):
    text = "dataset,learner,error,merit\nsklearn-iris,NB,0.05,3.5\nsklearn-iris,AODE,0.06,2.5\n"
    assert subject(tmp_path, text, metric=None).table.metric == "zero_one_loss"
    done = bayesbench("diagnose", tmp_path / "t.csv", "--higher-is-better", "--dry-run")
    assert done.exit_code == 2 and "does not hold for zero_one_loss" in done.stderr
