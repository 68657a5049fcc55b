"""Versions and copies of one dataset count once in every test over datasets."""

import numpy as np
import pandas as pd
import pytest
import yaml

import bayesbench
from bayesbench.config.draw import DrawRule
from bayesbench.config.report import MetricItem
from bayesbench.data.catalog import catalog
from bayesbench.report.versions import versions_among
from bayesbench.report.view import View
from bayesbench.stats.records import Scores, record
from bayesbench.stats.versions import averaged
from bayesbench.storage.results import open_results
from bayesbench.support.paths import shipped
from tests.report.made_up import headline_of, results_of, texts_of
from tests.report.test_estimates import outputs
from tests.report.test_verdict import headline
from tests.studies import run

NAMES = ["vote", "house-votes-84", "wine", "sklearn-wine", "a", "b", "c", "d"]
ERRORS = pd.DataFrame(np.random.RandomState(0).uniform(0.1, 0.4, (8, 3)), NAMES, list("ABC"))
NOTE = "vote and house-votes-84; wine and sklearn-wine."


def study_of(folder, errors, report=()):
    return results_of(folder, list(report), rmse=errors.to_dict("index"))


def sets_of(results):
    return versions_among(results.facts.dataset_names, results.facts)


@pytest.mark.parametrize(
    "keys",
    [
        *({"kind": kind} for kind in ("win_draw_loss", "friedman", "wilcoxon", "leaderboard")),
        *({"kind": kind} for kind in ("bayesian", "effect_size", "goal_difference")),
        {"kind": "critical_difference"},
        {"kind": "sensitivity", "pair": ["A", "B"]},
        {"kind": "ratios"},
        {"kind": "table", "summary": "rank"},
    ],
    ids=lambda keys: keys["kind"],
)
def test_every_test_is_that_of_the_means_of_the_versions(tmp_path, keys):
    means = ERRORS.groupby(["v", "v", "w", "w", "a", "b", "c", "d"], sort=False).mean()
    ours, plain = (outputs(study_of(tmp_path, table), **keys)[0] for table in (ERRORS, means))
    assert NOTE in ours.caption and "Versions" not in plain.caption
    assert (ours.numbers, ours.finding) == (plain.numbers, plain.finding)
    if keys["kind"] in ("ratios", "table"):
        assert len(ours.table.rows) == 8
        assert ours.table.footer[-1] == plain.table.footer[-1]
    elif ours.table:
        assert ours.table.rows == plain.table.rows


def test_the_headline_and_the_section_say_what_counts_once_unless_it_is_kept_apart(tmp_path):
    results = study_of(tmp_path, ERRORS, [{"kind": "win_draw_loss"}])
    texts = texts_of(results)
    assert "over 6 datasets" in headline_of(texts)
    assert NOTE in texts["report.html"].partition("</header>")[0]
    assert NOTE in texts["section.tex"]
    assert len(View(results, MetricItem()).values()) == 8
    results.facts.config["count_versions_apart"] = True
    assert "over 8 datasets" in headline(results) and "Versions" not in headline(results)


def test_a_run_knows_copies_variants_and_the_same_data_under_two_names(tmp_path):
    data = bayesbench.load_dataset({"generator": "waveform", "rows": 40})
    for name in ("one", "two"):
        data.X.assign(y=data.y).to_csv(tmp_path / f"{name}.csv", index=False)
    datasets = [
        {"generator": "led", "rows": 60, "copies": 3},
        {"generator": "led", "rows": 50, "name": "digits"},
        "sklearn-iris",
        {"dataset": "sklearn-iris", "sample": 60, "name": "flowers"},
        str(tmp_path / "one.csv"),
        str(tmp_path / "two.csv"),
        {"path": str(tmp_path / "two.csv"), "drop": "x1", "name": "sklearn-wine"},
        {"dataset": "sklearn-wine", "name": "drinks"},
    ]
    study = {"datasets": datasets, "learners": ["NB", "sklearn.dummy:DummyClassifier"]}
    study |= {"protocol": {"folds": 2}, "report": [{"kind": "win_draw_loss"}]}
    results = run(study, tmp_path / "out")
    assert sets_of(results) == [
        ["led-60-1", "led-60-2", "led-60-3", "digits"],
        ["sklearn-iris", "flowers"],
        ["one", "two", "sklearn-wine"],
    ]
    assert "over 4 datasets" in headline(results)
    assert "3 copies of led-60 and digits;" in headline(results)
    assert not sets_of(run(study | {"count_versions_apart": True}, tmp_path / "out"))


def test_ids_at_openml_are_known_but_an_archive_of_several_datasets_is_not(tmp_path):
    results = study_of(tmp_path, ERRORS)
    sources = {"a": {"openml": 56}, "b": {"uci": 102}, "c": {"dataset": "new-thyroid"}}
    results.facts.config["datasets"] = [{"name": n} | entry for n, entry in sources.items()]
    assert sets_of(results) == [["vote", "house-votes-84", "a"], ["wine", "sklearn-wine"]]


def test_each_variant_and_bundled_dataset_goes_with_its_original(tmp_path):
    sets = sets_of(study_of(tmp_path, pd.DataFrame(0.1, list(catalog()), ["A", "B"])))
    for name, listing in catalog().items():
        if "dataset" in listing.recipe:
            assert any({name, listing.base().name} <= set(each) for each in sets), name
        if name.startswith("sklearn-"):
            assert any(name in each for each in sets), name
    lines = yaml.safe_load((shipped("datasets") / "versions.yaml").read_bytes())
    assert {name for line in lines for name in line} - set(catalog()) == {"led"}


def test_the_fields_distinct_datasets_hold_one_version_of_each():
    facts = open_results(shipped("results") / "field").facts
    study = yaml.safe_load((shipped("configs") / "field.yaml").read_bytes())
    without = set(study["report"][0]["subset"]["without"])
    sets = versions_among(facts.dataset_names, facts)
    assert {len(set(each) - without) for each in sets} == {1}
    assert without < {name for each in sets for name in each}


def test_a_learner_that_lacks_a_version_has_no_mean():
    values = pd.DataFrame({"A": [1, 3, np.nan], "B": [1, np.nan, np.nan]}, list("xyz"))
    means = averaged(values, dict.fromkeys("xyz", "all")).loc["all"]
    assert means["A"] == 2 and np.isnan(means["B"])


@pytest.mark.parametrize(
    ("leads", "expected"), [((1, 1, -1), "1/0/0"), ((1, 0, -1), "0/1/0"), ((-1, -1, 0), "0/0/1")]
)
def test_versions_that_are_tested_over_folds_count_by_their_majority(leads, expected):
    index = pd.MultiIndex.from_product([list("xyz"), [0], range(4)])
    folds = pd.DataFrame({"A": np.repeat(leads, 4), "B": 0}, index)
    folds = folds.rename_axis(["dataset", "repeat", "fold"])
    scores = Scores(folds.groupby("dataset").mean(), False, folds, {}, dict.fromkeys("xyz", "all"))
    assert str(record(scores, "A", "B", DrawRule.parse("t_test:0.05"))) == expected
