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


def test_a_results_folder_reruns_none_of_our_learners(tmp_path):
    folder = shutil.copytree(RELEASE / "study", tmp_path / "study")
    before = pd.read_csv(folder / "results" / "summary.csv", float_precision="round_trip")
    before = before[~before.metric.str.endswith("_time")]
    results = run(folder / "study.yaml", folder / "results")
    assert {job.task.learner.attribute for job in results.jobs} <= {"Majority"}
    assert scores(results) == before.set_index(["dataset", "learner", "metric"]).value.to_dict()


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
