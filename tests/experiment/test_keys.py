"""A score comes from the code that its key names, and only what can differ runs again."""

import inspect
import json
import random
import shutil

import pytest

import bayesbench
from bayesbench.learners.registry import SPECS
from bayesbench.planning.keys import own_defaults
from bayesbench.workers import job
from tests.studies import SMALL, InProcess, planned, run, scores, write

HIGHER = {"lower_is_better": False}
ROWS = "x,class\n" + "a,p\nb,p\nb,p\na,q\n" * 4  # always answering p loses 0.25, and q 0.75
CONSTANT = """
    import numpy as np
    {top}

    class Constant:
        def __init__(self, sizes=[8], options=None, level=1):
            self.sizes = sizes

        def fit(self, X, y):
            {fit}
            return self

        def predict(self, X):
            return np.full(len(X), {answer})
"""
HERE = "import pathlib, sys; here = pathlib.Path(__file__).parent"
ADD_LIB = "sys.path.insert(0, str(here / 'lib'))"
WAYS_TO_A_HELPER = {
    "sys.path": (f"{HERE}; {ADD_LIB}; import helper", "helper.ANSWER"),
    "importlib": (f"{HERE}; import importlib", "importlib.import_module('lib.helper').ANSWER"),
    "late sys.path": (HERE, f"{ADD_LIB} or __import__('helper').ANSWER"),
    "runpy": (f"{HERE}; import runpy", "runpy.run_path(str(here / 'lib/helper.py'))['ANSWER']"),
}


def learner(file, answer=0, top="", fit="pass"):
    return write(file, CONSTANT.format(top=top, fit=fit, answer=answer))


def study(folder, learners=("mine.py:Constant",), **keys):
    write(folder / "d.csv", ROWS)
    config = {"datasets": ["d.csv"], "learners": learners, "protocol": {"folds": 2}}
    config |= {"metrics": ["zero_one_loss"], "report": []} | keys
    return write(folder / "study.yaml", json.dumps(config))


def losses(results):
    return [value for key, value in scores(results).items() if key[2] == "zero_one_loss"]


def test_each_file_has_its_own_helper(tmp_path):
    for answer, side in enumerate(("old", "new")):
        write(tmp_path / side / "helper.py", f"ANSWER = {answer}")
        learner(tmp_path / side / "mine.py", "__import__('helper').ANSWER", "import helper")
        write(tmp_path / side / "m.py", "import helper\ndef f(y, y_pred): return helper.ANSWER")
    entries = [{"name": side, "learner": f"{side}/mine.py:Constant"} for side in ("old", "new")]
    metrics = ["zero_one_loss", {"name": "answer", "metric": "old/m.py:f", **HIGHER}]
    found = scores(run(study(tmp_path, entries, metrics=metrics), tmp_path / "out"))
    assert list(found.values()) == [0.25, 0, 0.75, 0]


def test_an_edit_during_the_run_does_not_reach_the_store(tmp_path):
    learner(tmp_path / "mine.py", 0)
    with planned(study(tmp_path), tmp_path / "out") as ready:
        learner(tmp_path / "mine.py", 1)
        assert losses(ready.run()) == [0.25]
    assert losses(run(study(tmp_path), tmp_path / "out")) == [0.75]


@pytest.mark.parametrize("way", WAYS_TO_A_HELPER)
def test_a_helper_that_no_import_statement_shows_still_counts(tmp_path, capsys, way):
    top, answer = WAYS_TO_A_HELPER[way]
    first, copy = tmp_path / "first", tmp_path / "copy"
    learner(first / "mine.py", answer, top)
    write(first / "lib/helper.py", "ANSWER = 0")
    results = run(study(first), first / "out")
    assert losses(results) == [0.25] and not results.facts.result_keys["d"]
    shutil.copytree(first, copy)
    assert not run(study(copy), copy / "out").jobs
    write(copy / "lib/helper.py", "ANSWER = 1")
    assert losses(run(study(copy), copy / "out")) == [0.75]
    assert "Constant: 2 jobs to run, since lib/helper.py changed." in capsys.readouterr().err


def test_two_versions_of_such_a_helper_are_never_mixed(tmp_path):
    learner(tmp_path / "mine.py", *WAYS_TO_A_HELPER["late sys.path"][::-1])
    write(tmp_path / "lib/helper.py", "ANSWER = 0")

    class EditedBetweenWorkers(InProcess):
        def run(self, batches, folder):
            first, second = (job for batch in batches for job in batch)
            yield from super().run([[first]], folder)
            write(tmp_path / "lib/helper.py", "ANSWER = 1")
            yield from super().run([[second]], folder)

    with planned(study(tmp_path), tmp_path / "out", EditedBetweenWorkers()) as ready:
        results = ready.run()
    assert not losses(results) and "changed during the run" in results.failures[0]["reason"]
    assert losses(run(study(tmp_path), tmp_path / "out")) == [0.75]


def test_the_files_follow_a_new_store(tmp_path):
    write(tmp_path / "answer", "0")
    learner(tmp_path / "mine.py", "int((here / 'answer').read_text())", HERE)
    assert losses(run(study(tmp_path), tmp_path / "out")) == [0.25]
    write(tmp_path / "answer", "1")
    (tmp_path / "out/store.sqlite").unlink()
    assert losses(run(study(tmp_path), tmp_path / "out")) == [0.75]


@pytest.mark.parametrize("keys", [{}, {"params": {"sizes": [4]}}, {"tune": {"sizes": [[4], [5]]}}])
def test_a_learner_that_writes_to_a_parameter_harms_no_other_job(tmp_path, keys):
    learner(tmp_path / "mine.py", "int(len(self.sizes) > 2)", fit="self.sizes.append(2)")
    config = study(tmp_path, [{"learner": "mine.py:Constant"} | keys])
    assert losses(run(config, tmp_path / "out")) == [0.25]


def test_another_spelling_of_the_same_study_runs_nothing(tmp_path):
    def new_jobs(mine, ours, tree, metric):
        entries = [{"name": "Mine"} | mine, {"learner": "KDB", "params": ours}]
        entries += [{"learner": "sklearn.tree:DecisionTreeClassifier", "params": tree}]
        metrics = [{"metric": metric, **HIGHER}]
        return len(run(study(tmp_path, entries, metrics=metrics), tmp_path / "out").jobs)

    learner(tmp_path / "mine.py")
    write(tmp_path / "m.py", "def f(y, y_pred): return 1")
    mine = {"learner": "mine.py:Constant", "params": {"options": {"a": 1, "b": 2}}}
    assert new_jobs(mine, {}, {}, "m.py:f") == 6
    learner(tmp_path / "mine.py", top="# a thought")
    write(tmp_path / "m.py", 'def f(y, y_pred):\n    """One."""\n    return 1  # always')
    mine = {"learner": "./mine.py:Constant", "input": "one_hot"}
    mine["params"] = {"level": 1, "options": {"b": 2, "a": 1}}
    assert new_jobs(mine, {"k": 2, "m": 1}, {"criterion": "gini"}, "./m.py:f") == 0
    assert new_jobs(mine, {"k": 1}, {"min_samples_split": 1.0}, "m.py:f") == 4


@pytest.mark.parametrize("name", SPECS)
def test_the_defaults_read_from_the_source_are_the_real_ones(name):
    real = inspect.signature(type(bayesbench.make_learner(name))).parameters
    read = own_defaults(SPECS[name].target.replace(":", "."))
    assert read == {key: parameter.default for key, parameter in real.items()}


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"learners": ["NB", "AODE", "KDB"]}, "KDB: 6 jobs to run, since it is new."),
        ({"learners": [{"learner": "NB", "params": {"m": 2}}]}, "since its parameters changed."),
        ({"seed": 2}, "NB, AODE: 12 jobs to run, since the splits, the preprocessing or their"),
        ({"protocol": {"folds": 3, "repeats": 2}}, "since the protocol asks for more."),
        ({"datasets": ["sklearn-wine"]}, "since there are new datasets."),
        ({"metrics": ["sklearn.metrics:cohen_kappa_score"]}, "the metric cohen_kappa_score is new"),
    ],
)
def test_a_rerun_says_why(tmp_path, capsys, keys, reason):
    run(SMALL, tmp_path)
    assert "since" not in capsys.readouterr().err
    run(SMALL | keys, tmp_path)
    assert reason in capsys.readouterr().err


def test_an_edit_is_given_as_the_reason(tmp_path, capsys):
    for answer in (0, 1):
        learner(tmp_path / "mine.py", answer)
        run(study(tmp_path), tmp_path / "out")
    assert "Constant: 2 jobs to run, since its code changed." in capsys.readouterr().err


def test_a_result_of_another_library_version_is_not_reused(tmp_path, capsys, monkeypatch):
    config = SMALL | {"learners": ["NB", "sklearn.naive_bayes:GaussianNB"]}
    run(config, tmp_path / "old")
    config |= {"reuse": str(tmp_path / "old")}
    assert not run(config, tmp_path / "same").jobs
    monkeypatch.setattr("bayesbench.usercode.snapshot._version", lambda name: "99")
    assert {j.task.learner.attribute for j in run(config, tmp_path / "new").jobs} == {"GaussianNB"}
    assert "GaussianNB is not taken from" in capsys.readouterr().err


def test_jobs_of_another_numpy_are_kept_and_named_once(tmp_path, capsys, monkeypatch):
    with monkeypatch.context() as then:
        then.setitem(job.library_versions(), "numpy", "1.0")
        run(SMALL, tmp_path)
    for _ in range(2):
        capsys.readouterr()
        assert not run(SMALL, tmp_path).jobs
        assert capsys.readouterr().err.count("made under numpy 1.0 (now") == 1


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_after_any_changes_the_summary_is_that_of_a_fresh_run(tmp_path, seed):
    rng, out = random.Random(seed), tmp_path / "out"
    own = [{"metric": "m.py:f", **HIGHER}]
    state = {"file": "mine", "name": "A", "m": 1, "repeats": 1, "metrics": own, "shift": 0}

    def edit_learner():
        answer = f"(near.N + far.N + {rng.randrange(2)}) % 2"
        top = f"{HERE}; {ADD_LIB}; import near, far  # {rng.random()}"
        learner(tmp_path / f"{state['file']}.py", answer, top)

    def rename_file():
        old, state["file"] = state["file"], rng.choice(["mine", "other"])
        (tmp_path / f"{old}.py").rename(tmp_path / f"{state['file']}.py")

    def delete():
        name = rng.choice(["store.sqlite", "summary.csv", "manifest.json", "folds.csv.gz"])
        (out / name).unlink(missing_ok=True)

    edits = [
        edit_learner,
        lambda: write(tmp_path / "near.py", f"N = {rng.randrange(2)}"),
        lambda: write(tmp_path / "lib/far.py", f"N = {rng.randrange(2)}"),
        lambda: write(
            tmp_path / "m.py", f"def f(y, y_pred): return (y == y_pred).sum() + {rng.randrange(2)}"
        ),
        lambda: write(tmp_path / "e.csv", ROWS + "b,q\n" * rng.randrange(3)),
        lambda: state.update(name=rng.choice("AB"), m=rng.choice([1, 2])),
        lambda: state.update(repeats=rng.choice([1, 2]), metrics=rng.choice([[], own])),
    ]
    for edit in edits:
        edit()
    for step in range(12):
        rng.choice([*edits, *edits[:3], rename_file, delete])()
        entries = [{"name": state["name"], "learner": f"{state['file']}.py:Constant"}]
        entries += [{"learner": "NB", "params": {"m": state["m"]}}]
        protocol = {"folds": 2, "repeats": state["repeats"]}
        metrics = ["zero_one_loss", "rmse", *state["metrics"]]
        config = study(tmp_path, entries, datasets=["e.csv"], protocol=protocol, metrics=metrics)
        kept = run(config, out, rerun=rng.choice([[], [], ["NB"]]))
        assert scores(kept) == scores(run(config, tmp_path / f"fresh-{step}"))
        assert len(losses(kept)) == 2
