"""What release 0.1.0 offered and stored. Its fixtures are never made again."""

import gzip
import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bayesbench.cli import main
from bayesbench.planning.code import RELEASED
from bayesbench.storage.results import open_results
from scripts import certify
from tests.studies import run, scores

RELEASE = Path(__file__).parent / "fixtures" / "release-0.1.0"
MODELS = sorted(file.name.removesuffix(".pickle.gz") for file in (RELEASE / "models").iterdir())
INTERFACE = json.loads((RELEASE / "interface.json").read_text())
ROWS = pd.read_csv(RELEASE / "study" / "rows.csv")
X, Y = ROWS.drop(columns="kind"), ROWS.kind


def unpickled(name):
    return pickle.loads(gzip.decompress((RELEASE / f"{name}.pickle.gz").read_bytes()))


def released_proba(case):
    with np.load(RELEASE / "probabilities.npz") as released:
        return pytest.approx(released[case], abs=1e-9)


@pytest.mark.parametrize("case", MODELS)
def test_a_pickled_model_predicts_as_it_did_and_so_does_a_new_fit(case):
    model = unpickled(f"models/{case}")
    assert model.predict_proba(X[220:]) == released_proba(case)
    assert pickle.loads(pickle.dumps(model)).predict_proba(X[220:]) == released_proba(case)
    assert model.fit(X[:220], Y[:220]).predict_proba(X[220:]) == released_proba(case)


def test_a_pickled_discretizer_cuts_as_a_new_one_does():
    old = unpickled("discretizer")
    assert old.transform(X).equals(type(old)().fit_transform(X, Y))


def released_scores():
    return scores(open_results(RELEASE / "study" / "results"))


def test_a_fresh_run_scores_as_the_release_did(tmp_path):
    fresh = scores(run(RELEASE / "study" / "study.yaml", tmp_path))
    assert fresh == pytest.approx(released_scores(), abs=1e-9)


def test_the_record_of_unchanged_scores_is_current():
    assert json.loads(RELEASED.read_text()) == certify.current(), "run `make certify`"


def test_a_results_folder_reruns_only_outside_code_and_says_why(tmp_path, capsys):
    folder = shutil.copytree(RELEASE / "study", tmp_path / "study")
    results = run(folder / "study.yaml", folder / "results")
    assert {job.task.learner.attribute for job in results.jobs} == {"Majority"}
    assert "Majority: 4 jobs to run, since release 0.1.0 could not" in capsys.readouterr().err
    assert scores(results) == released_scores()
    assert not run(folder / "study.yaml", folder / "results").jobs


def test_a_released_store_takes_predictions_and_keeps_its_scores(tmp_path):
    folder = shutil.copytree(RELEASE / "study", tmp_path / "study")
    with (folder / "study.yaml").open("a") as config:
        config.write("\npredictions: true\n")
    results = run(folder / "study.yaml", folder / "results")
    assert results.has_predictions
    assert scores(results) == pytest.approx(released_scores(), abs=1e-9)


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
