"""No fit sees what another has learnt, and what is scored is what the user set."""

import importlib
import json
import sys
from functools import partial

import numpy as np
import pytest
from sklearn.frozen import FrozenEstimator
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from bayesbench import BayesbenchError
from tests.python.test_objects import cell
from tests.studies import run, scores, write

MEMO = """
import functools
import numpy as np
{top}

class Memo:
    def __init__(self, level=0):
        pass

    def fit(self, X, y):
        seen = {seen}
        assert not seen, "an earlier fit shows"
        seen.update(zip(map(bytes, X), y))
        return self

    def predict(self, X):
        return np.zeros(len(X), int)
"""
HIDING_PLACES = {
    "global": ("SEEN = {}", "SEEN"),
    "class": ("class Base: seen = {}", "Base.seen"),
    "later attribute": (
        "def get(c):\n if not hasattr(c, 'seen'): c.seen = {}\n return c.seen",
        "get(Memo)",
    ),
    "default": ("def get(seen={}): return seen", "get()"),
    "closure": ("get = (lambda seen: lambda: seen)({})", "get()"),
    "cache": ("@functools.cache\ndef get(): return {}", "get()"),
    "array": ("N = np.zeros(1)\ndef get(): N[0] += 1; return {} if N[0] == 1 else 1", "get()"),
    "helper": ("import store", "store.SEEN"),
    "late helper": ("def get(): import store; return store.SEEN", "get()"),
}
COUNTS = """
class Counts:
    def __init__(self, k=1):
        self.seen, self._k = {}, k

    def fit(self, X, y):
        self.seen.update(zip(map(bytes, X), y))
        return self

    def predict(self, X):
        return [self.seen.get(bytes(row), 0) for row in X]
"""
LIBRARY = """
import time
from sklearn.base import BaseEstimator
from sklearn.neighbors import KNeighborsClassifier

K, STARTED, BUILT = 1, time.time(), []

def make():
    BUILT.append(1)
    return KNeighborsClassifier(K)

class Mine(BaseEstimator):
    k = 1

    def fit(self, X, y):
        self.model_ = KNeighborsClassifier(self.k).fit(X, y)
        return self

    def predict(self, X):
        return self.model_.predict(X)
"""
X, Y = np.eye(4), [0, 1, 0, 1]


def study(*learners):
    keys = {"protocol": {"folds": 2}, "metrics": ["zero_one_loss"], "report": []}
    return {"datasets": ["sklearn-iris"], "learners": list(learners)} | keys


@pytest.fixture
def importable(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    for name in ("mylib", "store"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize("place", HIDING_PLACES)
def test_no_fit_sees_an_earlier_one(importable, place):
    text = MEMO.format(top=HIDING_PLACES[place][0], seen=HIDING_PLACES[place][1])
    write(importable / "store.py", "SEEN = {}")
    forms = [f"{write(importable / 'mylib.py', text)}:Memo", "mylib:Memo"]
    forms += [] if place == "helper" else [cell(text)["Memo"]]
    tuned = {"tune": {"level": [0, 1]}, "tune_folds": 2}
    entries = [{"name": f"L{n}", "learner": form} | tuned for n, form in enumerate(forms)]
    results = run(study(*entries), importable / "out")
    assert not results.failures and len(scores(results)) == len(forms)


def test_a_file_that_keeps_no_state_is_imported_and_compiled_once_by_a_worker(tmp_path):
    top = f"""
import dataclasses, enum, logging, numba, re, typing
from numpy import sqrt
from sklearn.tree import DecisionTreeClassifier
with open({json.dumps(str(tmp_path / "imports"))}, "a") as log: log.write("1")
LOG, TABLE, WORD, T = logging.getLogger("m"), np.ones(9), re.compile("a"), typing.TypeVar("T")
Pair = list[int] | None
@dataclasses.dataclass
class Options:
    depth: int = 1
class Mode(enum.Enum):
    FAST = 1
@numba.njit
def one(): return 1
"""
    text = MEMO.format(top=top, seen="{} if one() and Options() else 1")
    assert not run(study(f"{write(tmp_path / 'm.py', text)}:Memo"), tmp_path / "out").failures
    assert (tmp_path / "imports").read_text() == "11"  # the other is the check before the run


def test_what_a_partial_has_bound_is_fresh_too(tmp_path):
    text = MEMO.format(top="", seen="self.seen").replace("level=0", "size, level=0, seen=None")
    factory = partial(cell(text.replace("pass", "self.seen = seen[0]"))["Memo"], 1, seen=({},))
    results = run(study({"learner": factory, "tune": {"level": [0, 1]}}), tmp_path)
    assert not results.failures and scores(results)


def fitted_ones():
    counts, neighbour = cell(COUNTS)["Counts"]().fit(X, Y), KNeighborsClassifier(1).fit(X, Y)
    frozen = FrozenEstimator(neighbour)
    return [counts, lambda: counts, lambda: neighbour, frozen, make_pipeline("passthrough", frozen)]


@pytest.mark.parametrize("learner", fitted_ones())
def test_a_fitted_model_is_refused_wherever_it_is_held(tmp_path, learner):
    with pytest.raises(BayesbenchError, match=r"is fitted|holds a fitted model"):
        run(study(learner), tmp_path)


def test_one_model_of_a_file_is_refused_only_if_it_is_fitted(tmp_path):
    text = COUNTS + "MODEL = Counts(k=3)\ndef make(): return MODEL\n"
    file = write(tmp_path / "m.py", text)
    found = scores(run(study(f"{file}:make", cell(COUNTS)["Counts"](k=3)), tmp_path / "out"))
    assert len(found) == 2 and min(found.values()) > 0.6
    write(file, text + "MODEL.fit([[1]], [0])")
    with pytest.raises(BayesbenchError, match="a Counts whose `seen` is not that of a new one"):
        run(study(f"{file}:make"), tmp_path / "out")


def test_a_setting_that_no_worker_would_see_is_refused(importable, monkeypatch):
    write(importable / "mylib.py", LIBRARY)
    mylib, out = importlib.import_module("mylib"), importable / "out"
    fitted = mylib.Mine().fit(X, Y)
    assert len(run(study(mylib.make, fitted), out).jobs) == 4
    assert not run(study(mylib.make, fitted), out).jobs
    fitted.k = 120
    for learner in (fitted, make_pipeline("passthrough", fitted)):
        with pytest.raises(BayesbenchError, match=r"k` was changed, but is no parameter"):
            run(study(learner), out)
    for owner, name, learner in ((mylib, "K", mylib.make), (mylib.Mine, "k", mylib.Mine())):
        with monkeypatch.context() as patch:
            patch.setattr(owner, name, 120)
            with pytest.raises(BayesbenchError, match=f"{name}` is not what its file gives"):
                run(study(learner), out)
