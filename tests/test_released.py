"""What releases 0.1.0 and 0.2.0 offered and stored. Their fixtures are never made again."""

import gzip
import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bayesbench.cli import main
from bayesbench.storage.results import open_results
from tests.studies import bayesbench, run, scores

FIXTURES = Path(__file__).parent / "fixtures"
RELEASE, SECOND = FIXTURES / "release-0.1.0", FIXTURES / "release-0.2.0"
MODELS = [
    pytest.param(release, case, id=f"{release.name}-{case}")
    for release in (RELEASE, SECOND)
    for case in sorted(f.name.removesuffix(".pickle.gz") for f in (release / "models").iterdir())
]
INTERFACE = json.loads((RELEASE / "interface.json").read_text())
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


@pytest.mark.parametrize(("path", "options"), INTERFACE["commands"].items())
def test_each_command_keeps_its_flags(path, options):
    command = main
    for name in path.split():
        command = command.get_command(None, name)
    offered = {name for param in command.params for name in param.opts + param.secondary_opts}
    assert {name for name in options if name.startswith("-")} <= offered


def test_a_config_keeps_its_keys_and_their_words():
    from bayesbench.config.schema import json_schema

    def vocabulary(part):
        if isinstance(part, dict):
            yield from part.get("properties", ())
            yield from (*part.get("enum", ()), *part.get("examples", ()), part.get("const"))
            part = list(part.values())
        for each in part if isinstance(part, list) else ():
            yield from vocabulary(each)

    assert set(vocabulary(INTERFACE["schema"])) <= set(vocabulary(json_schema()))
