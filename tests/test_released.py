"""What releases 0.1.0 and 0.2.0 stored. Their fixtures are never made again."""

import gzip
import pickle
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from bayesbench import BayesbenchError
from bayesbench import open_results as open_for_users
from bayesbench.config.report import Item
from bayesbench.config.study import load_config
from bayesbench.report.view import View
from bayesbench.storage.results import open_results
from bayesbench.storage.store import STORE, open_store
from bayesbench.workers.job import PROBABILITIES
from tests.studies import bayesbench, run, scores

FIXTURES = Path(__file__).parent / "fixtures"
RELEASE, SECOND = FIXTURES / "release-0.1.0", FIXTURES / "release-0.2.0"
MODELS = [
    pytest.param(release, case, id=f"{release.name}-{case}")
    for release in (RELEASE, SECOND)
    for case in sorted(f.name.removesuffix(".pickle.gz") for f in (release / "models").iterdir())
]
ROWS = pd.read_csv(RELEASE / "study" / "rows.csv")
X, Y = ROWS.drop(columns="kind"), ROWS.kind
CODES = np.column_stack([pd.factorize(X[name])[0] for name in X.columns[:4]])
ARRAYS = {"codes": CODES, "floats": np.column_stack([CODES[:, 0], X[["size", "weight"]]])}


def unpickled(name, release=RELEASE):
    return pickle.loads(gzip.decompress((release / f"{name}.pickle.gz").read_bytes()))


def released_proba(case, release=RELEASE):
    with np.load(release / "probabilities.npz") as released:
        return pytest.approx(released[case], abs=1e-9)


@pytest.mark.parametrize(("release", "case"), MODELS)
def test_a_pickled_model_predicts_as_it_did_and_so_does_a_new_fit(release, case):
    model, then = unpickled(f"models/{case}", release), released_proba(case, release)
    rows = ARRAYS.get(case.rpartition("-")[2], X)
    assert model.predict_proba(rows[220:]) == then
    assert pickle.loads(pickle.dumps(model)).predict_proba(rows[220:]) == then
    # Those releases took an integer array for codes, with -1 for missing, and no other numbers.
    are_codes = rows is CODES
    train = np.ma.masked_less(rows[:220], 0) if are_codes else rows[:220]
    model.set_params(nominal=are_codes or []).fit(train, Y[:220])
    assert model.predict_proba(rows[220:]) == then


@pytest.mark.parametrize("release", [RELEASE, SECOND])
def test_a_pickled_discretizer_cuts_as_a_new_one_does(release):
    old = unpickled("discretizer", release)
    assert old.transform(X).equals(type(old)(nominal=[]).fit_transform(X, Y))


def test_a_folder_with_predictions_opens_whole_and_its_report_is_rebuilt(tmp_path):
    folder = shutil.copytree(SECOND / "study" / "results", tmp_path / "results")
    results = open_results(folder)
    rows = results.predictions("rows", learner="AODE")
    assert len(rows) == 2 * len(ROWS) and len(results.folds) > 300
    error = scores(results)["rows", "AODE", "zero_one_loss"]
    assert (rows.truth != rows.predicted).mean() == pytest.approx(error)
    assert bayesbench("report", folder).exit_code == 0
    assert not list(folder.rglob("*.old-*"))


def released_scores():
    return scores(open_results(RELEASE / "study" / "results"))


def test_an_upgrade_reruns_a_folders_jobs_once_and_says_why(tmp_path, capsys):
    folder = shutil.copytree(RELEASE / "study", tmp_path / "study")
    results = run(folder / "study.yaml", folder / "results", learners=["NB", "Binned", "Majority"])
    assert "12 jobs to run, since the code that runs every job" in capsys.readouterr().err
    assert scores(results).items() <= released_scores().items()
    assert not run(folder / "study.yaml", folder / "results", learners=["NB"]).jobs


def test_a_released_store_takes_predictions_and_keeps_its_scores(tmp_path):
    folder = shutil.copytree(RELEASE / "study", tmp_path / "study")
    with (folder / "study.yaml").open("a") as config:
        config.write("\npredictions: true\n")
    results = run(folder / "study.yaml", folder / "results", learners=["NB", "Majority"])
    assert results.has_predictions
    assert scores(results).items() <= released_scores().items()


@pytest.mark.parametrize("release", [RELEASE, SECOND])
def test_a_released_store_gives_the_scores_and_predictions_of_its_folder(tmp_path, release):
    folder = shutil.copytree(release / "study" / "results", tmp_path / "results")
    results = open_results(folder)
    with closing(sqlite3.connect(folder / STORE)) as db:
        tasks = dict(db.execute("SELECT task, count(*) FROM jobs GROUP BY task"))
    errors, kept = [], []
    with open_store(folder, to_write=False) as store:
        for task, n_jobs in tasks.items():
            outcomes, contents = store.outcomes(task), store.contents(task)
            assert len(outcomes) == len(contents) == n_jobs
            errors += [outcome.scores["zero_one_loss"] for outcome in outcomes.values()]
            for split, outcome in outcomes.items():
                if PROBABILITIES in contents[split].holds:
                    job = SimpleNamespace(task=SimpleNamespace(key=task), split=split)
                    labels, probabilities, *_ = store.predictions(job, n_classes=3)
                    assert len(labels) == outcome.n_test
                    kept += [] if probabilities is None else probabilities.ravel().tolist()
    assert sorted(errors) == sorted(results.folds.query("metric == 'zero_one_loss'").value)
    published = [
        results.predictions(name).filter(like="p:").dropna().to_numpy().ravel()
        for name in results.facts.predictions
    ]
    assert bool(kept) == (release is SECOND)
    assert sorted(kept) == pytest.approx(sorted(np.concatenate([[], *published])))


def test_a_folders_own_metric_keeps_its_meaning_under_a_name_that_is_built_in(tmp_path):
    folder = shutil.copytree(SECOND / "study", tmp_path / "study")
    results = open_results(folder / "results")
    own, twin = (View(results, Item(), name) for name in ("kappa", "hits"))  # one function
    assert (own.metric.title, own.metric.lower_is_better) == ("kappa", False)
    assert own.runs().equals(twin.runs())
    table = open_for_users(folder / "results").table
    assert table(metric="kappa").equals(table(metric="hits").replace("hits", "kappa"))
    with pytest.raises(BayesbenchError, match=r"'kappa' is a built-in metric.*name: my_kappa"):
        load_config(folder / "study.yaml")
