"""Learners and metrics that a config holds as objects."""

import json
import os
import pickle
import re
import subprocess
import sys
import textwrap
from functools import partial

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.metrics import f1_score, make_scorer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from bayesbench import BayesbenchError
from bayesbench.config.study import load_config
from bayesbench.learners import KDB, NB
from bayesbench.usercode.objects import snapshot_of
from tests.studies import run, scores, write

STUDY = {"datasets": ["sklearn-iris"], "protocol": {"folds": 3}, "report": []}
CELL = """
import dataclasses, enum, functools, re, typing
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin

SHIFT = 0
WEIGHTS = np.array([1.0, 2.0])
WORDS = {"a", "b", "c", "d"}
UNUSED = 1
FRAME = pd.DataFrame({"word": ["up", "down"]})
T = typing.TypeVar("T")

class Mode(enum.Enum):
    FAST = 10

@dataclasses.dataclass
class Options:
    depth: int = 11

@functools.cache
def helper(n, scale=12):
    return SHIFT if str(n) in {"x", "y", "z"} or n < 1 else helper(n - 1)

def adder(k):
    return lambda x: x + k

add = adder(13)
options = Options(depth=14)

class Base(ClassifierMixin, BaseEstimator):
    limit = 15

    @property
    def size(self):
        return 16

    @functools.cached_property
    def width(self) -> T:
        return 17, FRAME

    @staticmethod
    def fixed():
        return [WEIGHTS[i] for i in range(2)], WORDS, Mode.FAST, options, add(18), re.compile("p")

class Mine(Base):
    def __init__(self, alpha=19):
        super().__init__()
        self.alpha = alpha

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return np.where(X[:, 2] < 2.5, 0, 1) * (1 - helper(0))
"""


def cell(text=CELL, number=1):
    names = {"__name__": "__main__"}
    exec(compile(textwrap.dedent(text), f"<cell {number}>", "exec"), names)
    return names


def identity(text, number=1):
    return snapshot_of(cell(text, number)["Mine"], "Mine").identity


def study(*learners, **keys):
    return STUDY | {"learners": list(learners)} | keys


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *((str(number), "99") for number in range(10, 20)),
        ("SHIFT = 0", "SHIFT = 0.0"),
        ("2.0]", "2.1]"),
        ('"up"', '"on"'),
        ('"d"', '"e"'),
        ('"z"', '"w"'),
        ('"p"', '"q"'),
        ("< 2.5", "<= 2.5"),
        ("np.unique", "np.sort"),
        ("(ClassifierMixin, ", "("),
    ],
)
def test_an_edit_to_anything_that_a_class_uses_changes_its_key(old, new):
    assert CELL.count(old) == 1
    before, after = identity(CELL), identity(CELL.replace(old, new))
    assert before != after and "doubt" not in before | after


@pytest.mark.slow
def test_a_key_outlasts_comments_other_cells_use_and_a_restart():
    known = identity(CELL)
    moved = "\n\n# A remark.\n" + CELL.replace("UNUSED = 1", "UNUSED = 2\n\n")
    assert identity(moved, number=7) == known
    used = cell()["Mine"]
    used().fit(*load_iris(return_X_y=True)).predict(np.ones((2, 4)))
    assert snapshot_of(used, "Mine").identity == snapshot_of(used, "Mine").identity == known
    script = CELL + "from bayesbench.usercode.objects import snapshot_of\n"
    script += "print(snapshot_of(Mine, 'Mine').identity['code'])"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed.strip() == known["code"]


def test_a_compiled_function_is_keyed_by_its_code():
    text = "import numba\n@numba.njit\ndef f(x): return x + 1\ndef Mine(): return f"
    assert identity(text) == identity(text, 2) != identity(text.replace("+ 1", "+ 2"))


@pytest.mark.parametrize("text", ["import aid\ndef Mine(): aid.f()", "def Mine():\n import aid"])
def test_an_edit_to_an_imported_file_changes_the_key(text, tmp_path, monkeypatch):
    file = write(tmp_path / "aid.py", "def f(): return 1")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "aid", None)  # so that it is forgotten afterwards
    del sys.modules["aid"]
    before = identity(text)
    write(file, "def f(): return 2")
    assert identity(text) != before


def test_a_rerun_reuses_the_store_and_an_edit_does_not(tmp_path):
    first = run(study(cell()["Mine"]), tmp_path)
    assert scores(first)["sklearn-iris", "Mine", "zero_one_loss"] == pytest.approx(1 / 3)
    assert not run(study(cell(number=2)["Mine"]), tmp_path).jobs
    edited = run(study(cell(CELL.replace("SHIFT = 0", "SHIFT = 1"))["Mine"]), tmp_path)
    assert scores(edited)["sklearn-iris", "Mine", "zero_one_loss"] == pytest.approx(2 / 3)
    [described] = json.loads((tmp_path / "manifest.json").read_text())["learners"]
    assert described["learner"] == "<object>:Mine"


def test_a_class_that_reads_a_file_runs_each_time_and_the_plan_says_why(tmp_path, capsys):
    file = write(tmp_path / "shift.txt", "0")
    text = CELL.replace("helper(0)", f"np.loadtxt({str(file)!r}, int)")
    first = run(study(cell(text)["Mine"]), tmp_path / "out")
    before = scores(first)
    write(file, "1")
    assert scores(run(study(cell(text)["Mine"]), tmp_path / "out")) != before
    said = capsys.readouterr().err
    assert "Mine runs again each time, since it uses `loadtxt`" in said
    assert "code changed" not in said


def test_an_instance_scores_as_its_named_twin_and_is_left_alone(tmp_path):
    X, y = load_iris(return_X_y=True)
    forest = partial(RandomForestClassifier, 2, max_depth=2, warm_start=True)
    fitted = forest().fit(X, y[::-1])
    piped = make_pipeline("passthrough", forest())
    before = pickle.dumps([fitted, piped])
    params = {"n_estimators": 2, "max_depth": 2}
    learners = [
        {"name": "named", "learner": "sklearn.ensemble:RandomForestClassifier", "params": params},
        {"name": "class", "learner": RandomForestClassifier, "params": params},
        {"name": "fitted", "learner": fitted},
        piped,
    ]
    found = scores(run(study(*learners), tmp_path))
    rmse = [value for key, value in found.items() if key[2] == "rmse"]
    assert len(rmse) == 4 and len(set(rmse)) == 1
    assert pickle.dumps([fitted, piped]) == before


def test_an_instance_takes_a_grid_tuning_and_class_names(tmp_path):
    weights = {"setosa": 1, "versicolor": 0, "virginica": 1}
    tree = DecisionTreeClassifier(max_depth=5, class_weight=weights)
    piped = make_pipeline(StandardScaler(), DecisionTreeClassifier())
    results = run(
        study(
            {"name": "T", "learner": tree, "grid": {"max_depth": [1]}},
            {"learner": piped, "tune": {"decisiontreeclassifier__max_depth": [1, 3]}},
        ),
        tmp_path,
    )
    found = scores(results)
    assert found["sklearn-iris", "T(max_depth=1)", "zero_one_loss"] == pytest.approx(1 / 3)
    assert found["sklearn-iris", "Pipeline", "zero_one_loss"] < 0.15


def test_our_own_learners_become_their_names():
    learners = load_config(study(NB, KDB(k=1), {"learner": KDB(k=1), "params": {"k": 3}})).learners
    found = [(each.name, each.entry.learner, each.params) for each in learners]
    assert found == [("NB", "NB", {}), ("KDB(k=1)", "KDB", {"k": 1}), ("KDB(k=3)", "KDB", {"k": 3})]


def test_a_metric_may_be_a_function(tmp_path):
    text = "def wrong(y, predicted): return 1 * (y != predicted).mean()"
    for factor in (1, 3):
        wrong = cell(text.replace("1", str(factor)))["wrong"]
        own = {"metric": wrong, "lower_is_better": True}
        metrics = ["macro_f1", "zero_one_loss", own, partial(f1_score, average="macro")]
        found = scores(run(study(DecisionTreeClassifier, metrics=metrics), tmp_path))
        found = {key[2]: value for key, value in found.items()}
        assert found["wrong"] == pytest.approx(factor * found["zero_one_loss"])
        assert found["f1_score"] == pytest.approx(found["macro_f1"])


PLAIN = cell(
    """
    import threading
    lock = threading.Lock()
    class Plain:
        def fit(self, X, y):
            self.first_ = y[0]
            return self
        def predict(self, X):
            return [self.first_] * len(X)
    def locked():
        with lock:
            return Plain()
    """
)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"learners": [("Mine", NB())]}, "is not a learner. Give a learner's name, a classifier"),
        ({"learners": [{"learner": np.ones(3)}]}, "is not a learner"),
        ({"learners": [{"name": NB()}]}, "An object goes under the key `learner`"),
        ({"learners": [LinearRegression()]}, "is not a classifier"),
        ({"learners": [StandardScaler()]}, "needs the method `fit`, and `predict`"),
        ({"learners": [PLAIN["locked"]]}, "cannot be sent to the workers, for its use of `lock`"),
        ({"learners": [PLAIN["Plain"]().fit([], [0])]}, "Plain is fitted, and has no get_params"),
        ({"learners": [{"learner": PLAIN["Plain"](), "grid": {"a": [1]}}]}, "grid: Plain has no"),
        ({"learners": [{"learner": DecisionTreeClassifier(), "params": {"a": 1}}]}, "params.a: "),
        ({"learners": ["<object>:Mine"]}, "Mine was given as a Python object"),
        ({"metrics": [make_scorer(f1_score)]}, "is not a metric. Give a metric's name"),
        ({"metrics": [lambda y, p: 0]}, "a higher or a lower 'lambda' is better"),
        (
            {"metrics": [{"metric": lambda y, p: 0, "lower_is_better": True} for _ in range(2)]},
            "two metrics are called 'lambda'",
        ),
    ],
)
def test_a_wrong_object_is_refused_with_the_cure(keys, message, tmp_path):
    with pytest.raises(BayesbenchError, match=re.escape(message)):
        run(study("NB") | keys, tmp_path)
