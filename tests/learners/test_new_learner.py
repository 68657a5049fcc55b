"""A user's Bayesian learner: the one in the manual, and others built from the public names."""

import ast
import re
from importlib import import_module

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone

import bayesbench
from bayesbench import BayesbenchError
from bayesbench.counts import (
    Rows,
    Smoothing,
    conditional,
    count,
    joint,
    kdb_parents,
    log_product,
    probability_table,
)
from bayesbench.learners import AODE, KDB, NB, BayesianClassifier, NetworkClassifier
from bayesbench.learners.registry import SPECS
from bayesbench.support.paths import PACKAGE
from tests.learners.tables import mixed_frames
from tests.studies import run, scores, write

DOCS = PACKAGE.parent / "docs"
LEARNER, ALONE, STUDY, SMOOTHED = re.findall(
    r"```\w+\n(.*?)```", (DOCS / "new-learner.md").read_text("utf-8"), re.DOTALL
)
X, Y, X_TEST = mixed_frames(0)
X_TEST = X_TEST.assign(a1=["never seen", *X_TEST.a1[1:]])
X_TEST.iloc[1] = np.nan


class Naive(BayesianClassifier):
    def __init__(self, power=1):  # the base's constructor is never called
        self.power = power

    def _estimate(self, rows, smoothing):
        families = [[], *([i] for i in range(rows.n_attributes))]
        self.tables_ = [conditional(count(rows, family), smoothing) for family in families]

    def _joint_log_likelihood(self, codes):
        return self.power * log_product(self.tables_, codes)


def test_the_manuals_learner_is_aode():
    exec(LEARNER + ALONE, page := {})
    short = clone(page["ShortAODE"](smoothing="laplace").set_params(discretize="equal_width"))
    ours = AODE(smoothing="laplace", discretize="equal_width").fit(X, Y)
    assert_allclose(short.fit(X, Y).predict_proba(X_TEST), ours.predict_proba(X_TEST))
    with pytest.raises(BayesbenchError, match="ShortAODE's discretize must be"):
        short.set_params(discretize="width").fit(X, Y)


def test_the_manuals_smoothing_has_kdbs_structure_and_explains_itself():
    exec(SMOOTHED, page := {})
    model = page["ShrunkKDB"]().fit(X, Y)
    assert model.network_.parents == KDB().fit(X, Y).network_.parents
    logs = model.predict_log_proba(X_TEST)
    shares = model.explain(X_TEST, model.classes_[:2])
    assert_allclose(shares.sum(axis=1), logs[:, 0] - logs[:, 1], atol=1e-9)
    naive = KDB(k=0).fit(X, Y).predict_proba(X_TEST)
    assert not np.allclose(np.exp(logs), naive, atol=1e-3)
    assert_allclose(model.set_params(strength=1e12).fit(X, Y).predict_proba(X_TEST), naive)


def test_a_table_from_an_array_equals_the_one_that_gave_the_array():
    rng = np.random.default_rng(0)
    codes = np.c_[rng.integers(-1, [3, 30, 40], (50, 3)), np.full(50, -1)]
    rows = Rows(codes, [3, 30, 40, 0], rng.integers(2, size=50), 2)
    for family in ([], [0], [1, 0], [2, 0, 1], [0, 3]):  # the longest is sparse
        for estimate in (conditional, joint):
            table = estimate(counts := count(rows, family), Smoothing())
            made = probability_table(counts, table.to_numpy())
            assert_allclose(log_product([made], codes), log_product([table], codes))
    for array, words in (
        (np.ones((2, 3)) / 2, "the shape of the counts"),
        (np.ones((3, 2)) / 2, "add up to 1"),
        ([[1, 1], [0, 0], [0, 0]], "above 0"),
        ("text", "array of numbers"),
    ):
        with pytest.raises(BayesbenchError, match=words):
            probability_table(count(rows, [0]), array)
    with pytest.raises(BayesbenchError, match="k must be a whole number"):
        kdb_parents(rows, -1)


def test_the_manuals_study_runs(tmp_path):
    write(tmp_path / "mine.py", LEARNER)
    results = run(write(tmp_path / "study.yaml", STUDY + "report: []\n"), tmp_path / "out")
    found = scores(results)
    assert not results.failures
    keys = [(dataset, metric) for dataset, learner, metric in found if learner == "AODE"]
    ours, short, cautious = (
        [found[dataset, learner, metric] for dataset, metric in keys]
        for learner in ("AODE", "ShortAODE", "Cautious")
    )
    assert short == pytest.approx(ours) and cautious != pytest.approx(ours)


def test_a_constructor_of_its_own_leaves_the_defaults():
    expected = NB().fit(X, Y).predict_proba(X_TEST) ** 2
    expected /= expected.sum(axis=1, keepdims=True)
    model = clone(Naive(power=2)).fit(X, Y)
    assert_allclose(model.predict_proba(X_TEST), expected)
    assert_allclose(model.predict_log_proba(X_TEST), np.log(expected), atol=1e-12)


@pytest.mark.parametrize("base", [NB, bayesbench.learners.KDF])
@pytest.mark.parametrize(
    ("answer", "message"), [(np.zeros(3), "shape"), (np.full((len(X), 3), np.nan), "NaN")]
)
def test_a_wrong_answer_from_a_hook_is_named(base, answer, message):
    mine = type("Mine", (base,), {"_joint_log_likelihood": lambda self, codes: answer})
    with pytest.raises(BayesbenchError, match=f"Mine._joint_log_likelihood .*{message}"):
        mine().fit(X, Y).predict(X)


def test_the_released_hooks_still_serve():
    class Prior(BayesianClassifier):
        def _fit(self, table, y, weights):
            self.shares_ = np.bincount(y, weights) / weights.sum()

        def _proba(self, table):
            return np.tile(self.shares_, (len(table), 1))

    shares = np.unique(Y, return_counts=True)[1] / len(Y)
    assert_allclose(Prior().fit(X, Y).predict_log_proba(X_TEST)[0], np.log(shares))


def test_a_network_from_a_plain_list_of_parents():
    class Given(NetworkClassifier):
        def _estimate(self, rows, smoothing):
            self._keep_structure(rows, parents)

    parents = [[1], [2], [3], []]
    assert Given().fit(X, Y).network_.order == (3, 2, 1, 0)
    parents[3] = [0]
    with pytest.raises(BayesbenchError, match="cycle"):
        Given().fit(X, Y)


def imports(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("file", ["networks/tan.py", "weighted/wanbia.py"])
def test_public_names_are_enough(file):
    ours = [name for name in imports(PACKAGE / "learners" / file) if name.startswith("bayesbench")]
    assert ours
    for module, _, name in (dotted.rpartition(".") for dotted in ours):
        assert module in ("bayesbench.counts", "bayesbench.learners")
        assert name in import_module(module).__all__


def test_the_reference_has_every_public_name():
    names = {*bayesbench.__all__, *bayesbench.counts.__all__, *bayesbench.learners.__all__}
    names -= {spec.target.partition(":")[2] for spec in SPECS.values()}
    assert names <= set(re.findall(r"`(\w+)", (DOCS / "python.md").read_text("utf-8")))


def test_simd_vectors_gain_no_user_outside_the_toolkit():
    users = {
        file.relative_to(PACKAGE).as_posix()
        for file in PACKAGE.rglob("*.py")
        if any(name.startswith("bayesbench.counts._simd") for name in imports(file))
    }
    assert {user for user in users if not user.startswith("counts/")} == {
        "learners/lazy/exclusions.py",
        "learners/lazy/leave_one_out.py",
        "learners/lazy/moves.py",
        "learners/lazy/path_search.py",
        "learners/lazy/rows.py",
        "learners/weighted/batch.py",
    }
