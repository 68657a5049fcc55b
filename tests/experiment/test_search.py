"""Random search: its spaces, its trials, and what the report says of it."""

import json
import math
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml
from sklearn.tree import DecisionTreeClassifier

import bayesbench
from bayesbench.config.ranges import Range
from bayesbench.config.study import load_config
from bayesbench.errors import BayesbenchError
from bayesbench.learners.registry import SPECS
from bayesbench.learners.spaces import SPACES
from bayesbench.planning.code import StudyCode
from bayesbench.planning.trials import search_of
from bayesbench.report.contents import item_outputs
from bayesbench.report.item_list import items_of
from bayesbench.report.one_item import output_of
from bayesbench.report.reopen import reopen
from bayesbench.report.searches import way_text
from tests.studies import SMALL, run, scores, write

TESTS = Path(__file__).parents[1]
CODE = StudyCode()
PEAKED = """
    import numpy as np

    class Peaked:
        '''It is right on more rows the nearer `x` is to `best`, and fails below `least`.'''

        search_space = {"x": {"linear": [0, 1]}, "shape": [None]}

        def __init__(self, x=0.25, best=1.0, least=0.0, shape=(1,)):
            self.x, self.best, self.least = x, best, least

        def fit(self, X, y):
            if self.x < self.least:
                raise ValueError("x is too small")
            return self

        def predict(self, X):
            is_wrong = X[:, 1] < abs(self.x - self.best)
            return ((X[:, 0] > 1) ^ is_wrong).astype(int)
"""


def search(entry, **keys):
    config = load_config({"datasets": "sklearn-iris", "learners": [entry]} | keys)
    [learner] = config.learners
    name = learner.entry.learner
    reference = CODE.find(SPECS[name].target if name in SPECS else name, Path())
    return search_of(learner, reference, config.study, CODE)


def test_only_majority_lacks_a_space():
    assert SPECS.keys() ^ SPACES.keys() == {"Majority"}


@pytest.mark.parametrize("name", SPACES)
def test_a_space_passes_its_learners_rules_and_starts_at_its_defaults(name):
    fixed = {"reading": "scikit-learn"} if name == "GaussianNB" else {}
    load_config({"datasets": "iris", "learners": [{"learner": name, "tune": dict(SPACES[name])}]})
    first, *drawn = search({"learner": name, "tune": "auto", "params": fixed}).trials
    assert drawn and not any(SPECS[name].fault(*pair) for t in drawn for pair in t.items())
    if SPECS[name].library not in ("lightgbm", "xgboost"):
        defaults = bayesbench.make_learner(name).get_params()
        assert all(value in (defaults[key], "(default)") for key, value in first.items())


def test_trials_are_distinct_seeded_and_as_many_as_the_budget():
    auto = {"learner": "KDB", "tune": "auto"}
    trials = search(auto).trials
    assert trials[0] == {"k": 2, "m": 1.0} and len(set(map(repr, trials))) == len(trials) == 20
    assert search(auto, tune_budget=7).trials == trials[:7]
    assert search(auto, seed=2).trials[1:] != trials[1:]
    small = search(auto | {"params": {"smoothing": "laplace"}})  # which leaves m idle
    assert small.trials == [{"k": k} for k in (2, 0, 1, 3, 4, 5)] and not small.is_random
    mixed = search({"learner": "KDB", "tune": {"k": [1, 4], "m": {"log": [5, 50]}}}).trials
    assert len(mixed) == 20 and {t["k"] for t in mixed} == {1, 4}
    assert all(5 <= t["m"] <= 50 for t in mixed)


def test_a_grid_runs_whole_unless_a_budget_is_set():
    grid = {"learner": "KDB", "tune": {"k": list(range(30))}}
    assert search(grid).trials == search(grid, tune_budget=30).trials
    assert search(grid).trials == [{"k": k} for k in range(30)]
    some = [trial["k"] for trial in search(grid, tune_budget=8).trials]
    assert some == sorted(set(some)) != list(range(8)) and len(some) == 8


def test_ranges_are_even_on_their_scales():
    def along(n, **scale):
        return [Range(**scale).at((i + 0.5) / n) for i in range(n)]

    assert along(4, log=[0.01, 100]) == [0.0316, 0.316, 3.16, 31.6]
    assert along(2, linear=[-1, 1]) == [-0.5, 0.5]
    assert along(2, linear=[0.9998, 0.9999]) == [0.999825, 0.999875]
    assert along(6, integer=[0, 2]) == [0, 0, 1, 1, 2, 2]
    assert along(3, log_integer=[1, 7]) == [1, 2, 5]


def test_an_estimator_given_as_an_object_has_its_own_space():
    class Tree(DecisionTreeClassifier):
        search_space = {"max_depth": [1, 2], "min_samples_leaf": [5]}  # noqa: RUF012

    found = search({"learner": Tree(min_samples_leaf=3), "tune": "auto"})
    assert found.trials == [{"max_depth": depth} for depth in (None, 1, 2)]


@pytest.mark.parametrize(
    ("learner", "tune", "words"),
    [
        ("Majority", "auto", r"tune: Majority has nothing to tune\. Remove `tune`"),
        ("GaussianNB", "auto", "nothing to tune"),
        ("sklearn.svm:SVC", "auto", "SVC has no space of its own.*search_space"),
        ("sklearn.svm:SVC", {"C": {"linear": [-2, 1]}}, r"tune\.C: .*cannot be built"),
        ("NB", "Auto", "Did you mean 'auto'"),
        ("NB", {"m": {"lg": [1, 2]}}, r"tune\.m\.lg: unknown key"),
        ("NB", {"m": {}}, "a range has one of the keys"),
        ("NB", {"m": {"log": [0, 2]}}, r"tune\.m\.log: .*above 0"),
        ("NB", {"m": {"log": [2, 1]}}, "the lower first"),
        ("NB", {"m": {"linear": [0, 1]}}, "must be a number above 0"),
        ("KDB", {"k": {"linear": [1, 3]}}, "write `integer`"),
        ("KDB", {"k": {"integer": [1, 2.5]}}, "valid integer"),
    ],
)
def test_a_faulty_search_is_refused(tmp_path, learner, tune, words):
    with pytest.raises(BayesbenchError, match=words):
        run(SMALL | {"learners": [{"learner": learner, "tune": tune}]}, tmp_path)


@pytest.mark.filterwarnings("default:.*trials of `tune` failed")
def test_the_report_of_a_search(tmp_path):
    rows = "".join(f"{i % 2}.5,{(i + 0.5) / 300},{i % 2}\n" for i in range(300))
    peaked = {"learner": f"{write(tmp_path / 'peaked.py', PEAKED)}:Peaked", "tune_folds": 2}
    learners = [
        peaked | {"name": "Edge", "tune": "auto", "params": {"least": 0.3}},
        peaked | {"name": "Inner", "tune": "auto", "params": {"best": 0.25}},
        peaked | {"name": "Never", "tune": "auto", "params": {"least": 2}},
        {"learner": "kNN", "tune": {"k": [1, 151, 1000]}, "params": {"scale": "none"}},
        {"name": "Plain", "learner": peaked["learner"]},
    ]
    data = write(tmp_path / "rows.csv", "a,b,class\n" + rows)
    config = SMALL | {"datasets": [data], "learners": learners, "metrics": ["zero_one_loss"]}
    results = run(config, tmp_path / "out")
    [failure] = results.failures
    assert failure["learner"] == "Never" and failure["reason"] == "ValueError: x is too small"
    assert any(re.match("Edge warned.* of 20 trials .*too small", n) for n in results.facts.notes)

    tuning = results.facts.tunings["Edge"]
    highest = max(trial["x"] for trial in tuning.trials)
    assert scores(results)["rows", "Edge", "zero_one_loss"] == pytest.approx(1 - highest, abs=0.004)
    assert way_text(tuning).endswith("20 trials of random search, starting from the defaults")
    section = (results.folder / "section.tex").read_text("utf-8")
    assert "Edge (x in {[}0, 1] and shape" in section and "Plain (x in" not in section
    output = output_of(results, "table", {"kind": "tuning"}, True)
    table = output.table.data.set_index(["learner", "parameter"])
    assert table.loc["Edge", "x"].tolist()[:4] == ["[0, 1]", str(highest), 1, 20]
    assert table.most_chosen["Inner"].tolist() == ["0.25", "(default)"]
    assert table.most_chosen["kNN", "k"] == "1"  # but no k is lower
    assert output.caption.endswith("may do better: Edge's x is at the upper edge on rows.")

    timed = results.summary.query("metric == 'tune_time'")
    assert timed.learner.tolist() == ["Edge", "Inner", "kNN"]
    timing = output_of(results, "figure", {"kind": "timing"}, True)
    assert {key[2] for key in timing.numbers if key[1] == "Search"} == set(timed.learner)
    assert "The time to fit Edge, Inner and kNN is that of the final fit" in timing.caption


def test_the_search_is_timed_apart(tmp_path, monkeypatch):
    ticks = iter(range(10**9))
    monkeypatch.setattr("bayesbench.workers.fitting._seconds", lambda: next(ticks))
    tuned = {"learner": "CART", "tune": {"max_depth": [1, 2, 3]}, "tune_folds": 2}
    results = run(SMALL | {"datasets": "sklearn-iris", "learners": [tuned]}, tmp_path)
    times = results.summary.set_index("metric").value
    assert times[["train_time", "test_time", "tune_time"]].tolist() == [1, 1, 3 * 2 * 2]


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_an_old_folders_times_are_said_to_hold_the_search(tmp_path, release):
    folder = shutil.copytree(TESTS / f"fixtures/release-{release}/study/results", tmp_path / "old")
    results = reopen(folder)
    entries = json.loads((folder / "manifest.json").read_text("utf-8"))["config"]["learners"]
    [(name, tuning)] = results.facts.tunings.items()
    assert [tuning.grid] == [entry["tune"] for entry in entries if "tune" in entry]
    caption = output_of(results, "figure", {"kind": "timing"}, True).caption
    assert f"The time to fit {name} includes the search" in caption
    table = output_of(results, "table", {"kind": "tuning"}, True).table
    chosen = pd.read_csv(folder / "choices.csv", dtype=str).value
    assert table.data.share[0] == chosen.value_counts(normalize=True).max()
    assert "Seconds" not in table.header and math.isnan(table.data.search_seconds[0])


@pytest.mark.slow
def test_the_manuals_study_has_a_table_of_its_searches(tmp_path):
    page = (TESTS.parent / "docs/tuning.md").read_text("utf-8")
    config = yaml.safe_load(re.findall(r"(?s)```yaml\n(.*?)```", page)[0])
    results = run(config | {"protocol": {"folds": 3}}, tmp_path)
    [item] = [item for item in items_of(results) if item.kind == "tuning"]
    trials = item_outputs(results, item)[0].table.data.groupby("learner").trials.first()
    assert not results.failures and trials.to_dict() == {"kNN": 10, "KDB": 6, "SVM": 10, "NB": 3}
