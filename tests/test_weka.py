"""Our learners against Weka 3.6.14, through public names alone, and with no reference data.

`python -m scripts.weka_outputs` made the fixtures, and has Weka's settings. Both sides are fitted
on the even rows and predict the odd ones.
"""

import gzip
import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import binomtest

from bayesbench import Discretizer, load_dataset, make_learner

FOLDER = Path(__file__).parent / "fixtures" / "weka"
WEKA = json.loads(gzip.decompress((FOLDER / "outputs.json.gz").read_bytes()))
WEKA_TREES = 1000

each_dataset = pytest.mark.parametrize("name", WEKA)
each_complete_dataset = pytest.mark.parametrize("name", [n for n in WEKA if "missing" not in n])


@cache
def split(name):
    source = name if name.startswith("sklearn-") else FOLDER / f"{name}.arff"
    data = load_dataset(source, drop_absent_classes=False)
    return data.X[::2], data.y[::2], data.X[1::2], data.y[1::2]


def proba(model, X, y, X_test):
    """With the classes in their declared order, as Weka has them."""
    model.set_params(classes=y.cat.categories)
    found = pd.DataFrame(model.fit(X, y).predict_proba(X_test), columns=model.classes_)
    return found[list(y.cat.categories)].to_numpy()


def assert_same(ours, wekas):
    assert_allclose(ours, wekas, rtol=0, atol=1e-9)


@each_dataset
@pytest.mark.parametrize(
    ("run", "learner", "params"),
    [
        ("NaiveBayes", "NB", {"smoothing": "laplace"}),
        ("NaiveBayes on numbers", "GaussianNB", {}),
        ("OneR", "OneR", {}),
        ("AODE", "AODE", {"smoothing": "laplace"}),
        ("AODE -M", "AODE", {}),
        ("AODEsr", "AODEsr", {}),
        ("AdaBoostM1", "Boosting", {}),
    ],
)
def test_probabilities(name, run, learner, params):
    model = make_learner(learner, **params)
    assert_same(proba(model, *split(name)[:3]), WEKA[name][run]["proba"])


def test_the_data_tells_aodesr_from_aode():
    runs = WEKA["chain"]
    assert not np.allclose(runs["AODEsr"]["proba"], runs["AODE -M"]["proba"], atol=0.01)


@each_dataset
@pytest.mark.parametrize("learner", ["WAODE", "HNB"])
def test_learners_to_which_weka_gives_no_missing_values(name, learner):
    X, y, X_test, _ = split(name)
    fill = X.mode().iloc[0].to_dict() | X.select_dtypes("number").mean().to_dict()
    ours = proba(make_learner(learner), X.fillna(fill), y, X_test.fillna(fill))
    assert_same(ours, WEKA[name][learner]["proba"])


@each_dataset
def test_tan_from_wekas_root(name):
    """Rounding picks Weka's root. Ours is the first column, so that root is moved there."""
    X, y, X_test, _ = split(name)
    columns, weka = list(X), WEKA[name]["TAN"]
    columns.insert(0, columns.pop(weka["root"]))
    model = make_learner("TAN", smoothing="laplace")
    assert_same(proba(model, X[columns], y, X_test[columns]), weka["proba"])


@each_complete_dataset
def test_lbr(name):
    """Weka's LBR counts a missing value as the attribute's first value, where we skip it."""
    model = make_learner("LBR", smoothing="laplace")
    assert_same(proba(model, *split(name)[:3]), WEKA[name]["LBR"]["proba"])


@each_dataset
def test_bt_errs_about_as_often_as_nbtree(name):
    """The trees differ by design: NBTree splits by five random folds, and BT by leave-one-out.

    So all that can be asked is that a sign test finds neither better. Naive Bayes fails that.
    """
    X, y, X_test, y_test = split(name)
    truth = y_test.cat.codes.to_numpy()
    ours = proba(make_learner("BT", smoothing="laplace"), X, y, X_test).argmax(axis=1) == truth

    def p_value(right):
        wekas = np.argmax(WEKA[name]["NBTree"]["proba"], axis=1) == truth
        wins, losses = np.sum(right & ~wekas), np.sum(wekas & ~right)
        return binomtest(wins, wins + losses).pvalue if wins + losses else 1

    assert p_value(ours) > 0.01
    if name == "switch":
        assert p_value(np.argmax(WEKA[name]["NaiveBayes"]["proba"], axis=1) == truth) < 0.01


def test_bt_equals_nbtree_where_neither_splits():
    model, weka = make_learner("BT", smoothing="laplace"), WEKA["sklearn-iris"]["NBTree"]
    assert_same(proba(model, *split("sklearn-iris")[:3]), weka["proba"])
    assert model.n_leaves_ == weka["leaves"] == 1


@each_dataset
@pytest.mark.parametrize(
    ("run", "params"),
    [
        ("J48", {}),
        ("J48 -U", {"prune": False}),
        ("J48 -S -C 0.1 -M 5", {"subtree_raising": False, "confidence": 0.1, "min_leaf": 5}),
    ],
)
def test_c45(name, run, params):
    model = make_learner("C4.5", **params)
    assert_same(proba(model, *split(name)[:3]), WEKA[name][run]["proba"])
    assert model.n_leaves_ == WEKA[name][run]["leaves"]


def assert_same_but_for_chance(ours, wekas, n_trees):
    """The random streams differ, but both sides are means of independent trees.

    A tree's probability lies between 0 and 1, so about a mean p its variance is at most p (1 - p).
    The rows share their trees, and so err together: hence the margin of three.
    """
    wekas = np.array(wekas)
    variance = np.mean(wekas * (1 - wekas)) * (1 / n_trees + 1 / WEKA_TREES)
    assert np.mean((ours - wekas) ** 2) < 3 * variance


@each_dataset
def test_bagging(name):
    ours = proba(make_learner("Bagging", n_trees=500, random_state=1), *split(name)[:3])
    assert_same_but_for_chance(ours, WEKA[name]["Bagging"]["proba"], 500)


@each_dataset
def test_random_forest(name):
    """A number that equals a threshold goes below it in our trees, and above it in Weka's.

    So our test rows are raised to the next float.
    """
    X, y, X_test, _ = split(name)
    raised = X_test.assign(**np.nextafter(X_test.select_dtypes("number"), np.inf))
    model = make_learner("RandomForest", n_trees=500, max_features=3, random_state=1)
    assert_same_but_for_chance(proba(model, X, y, raised), WEKA[name]["RandomForest"]["proba"], 500)


@each_dataset
@pytest.mark.parametrize(
    ("run", "learner", "params"),
    [
        ("InfoGain", "MIWNB", {}),
        ("GainRatio", "GRWNB", {}),
        # Every row is a neighbour, since Weka breaks ties of distance in another way.
        ("ReliefF", "ReFWNB", {"n_neighbors": 200}),
    ],
)
def test_attribute_scores(name, run, learner, params):
    model = make_learner(learner, **params).fit(*split(name)[:2])
    assert_same(model.scores_, WEKA[name][run]["scores"])


@each_complete_dataset
def test_the_order_of_correlation_based_selection(name):
    """Weka shares a missing value among the known ones, where we skip it."""
    model = make_learner("CFSWNB").fit(*split(name)[:2])
    assert np.argsort(-model.weights_).tolist() == WEKA[name]["CFS"]["order"]


@pytest.mark.parametrize("name", ["mixed-missing", "sklearn-iris", "sklearn-wine"])
@pytest.mark.parametrize("method", ["mdl", "equal_width", "equal_frequency"])
def test_cut_points(name, method):
    model = Discretizer(method, bins=5).fit(*split(name)[:2])
    assert [cuts.tolist() for cuts in model.cut_points_] == WEKA[name][method]["cuts"]
