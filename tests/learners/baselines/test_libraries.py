"""Each baseline against a plain loop over its library's classes, and on folds that those refuse."""

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import ensemble, naive_bayes
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from bayesbench import make_learner
from bayesbench.errors import BayesbenchError
from bayesbench.learners.registry import SPECS
from tests.learners.test_extremes import SHAPES, draw_table, quick_learner

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

BASELINES = [name for name, spec in SPECS.items() if spec.is_baseline]
LABELS = ["a", "b", "c"]
SEED = {"random_state": 3}
FEW = SEED | {"n_estimators": 8}
SCALED, IMPUTED, KEPT = [SimpleImputer, StandardScaler], [SimpleImputer], []

# Our name and parameters, the library's model, and the steps of its numeric columns.
TWINS = [
    ("Majority", {}, DummyClassifier(), KEPT),
    ("GaussianNB", {"reading": "scikit-learn"}, naive_bayes.GaussianNB(), IMPUTED),
    ("kNN", {}, KNeighborsClassifier(), SCALED),
    ("kNN", {"k": 3, "scale": "minmax"}, KNeighborsClassifier(3), [SimpleImputer, MinMaxScaler]),
    ("Logistic", {}, LogisticRegression(max_iter=1000), SCALED),
    ("LDA", {}, LinearDiscriminantAnalysis(), SCALED),
    ("LDA", {"shrinkage": 0.3}, LinearDiscriminantAnalysis("lsqr", 0.3), SCALED),
    ("SVM", {}, SVC(), SCALED),
    ("SVM", {"C": 9, "scale": "none"}, SVC(C=9), IMPUTED),
    ("SVM", {"class_weight": {1: 9}}, SVC(class_weight={1: 9}), SCALED),
    ("LinearSVM", SEED, LinearSVC(max_iter=10_000, **SEED), SCALED),
    ("CART", SEED, DecisionTreeClassifier(**SEED), KEPT),
    ("AdaBoost", FEW, ensemble.AdaBoostClassifier(**FEW), IMPUTED),
    ("ExtraTrees", FEW, ensemble.ExtraTreesClassifier(**FEW), KEPT),
    ("MLP", SEED | {"max_iter": 20}, MLPClassifier(max_iter=20, **SEED), SCALED),
    ("HistGB", {"max_iter": 8}, ensemble.HistGradientBoostingClassifier(max_iter=8), KEPT),
    ("LightGBM", FEW, LGBMClassifier(verbose=-1, n_jobs=1, **FEW), KEPT),
    ("XGBoost", FEW, XGBClassifier(n_jobs=1, **FEW), KEPT),
]


def rows(n_classes):
    """Two numeric columns of unlike units and two nominal ones, all with missing values."""
    rng = np.random.default_rng(n_classes)
    y = rng.integers(n_classes, size=160)
    X = pd.DataFrame({"small": rng.normal(y), "large": 1000 * rng.normal(y)})
    for name in ("near", "far"):
        X[name] = pd.Categorical.from_codes((y + (rng.random(160) < 0.4)) % 3, LABELS)
    return X.mask(rng.random(X.shape) < 0.1), y


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(("name", "params", "model", "steps"), TWINS, ids=[t[0] for t in TWINS])
def test_it_equals_a_plain_loop(name, params, model, steps, n_classes):
    X, y = rows(n_classes)
    numbers = make_pipeline(*(step() for step in steps)) if steps else "passthrough"
    labels = OneHotEncoder(categories=[LABELS] * 2, handle_unknown="ignore", sparse_output=False)
    plain = make_pipeline(make_column_transformer((numbers, [0, 1]), (labels, [2, 3])), model)
    method = "decision_function" if "SVM" in name else "predict_proba"
    for train, test in StratifiedKFold(2).split(X, y):
        ours = make_learner(name, **params).fit(X.iloc[train], y[train])
        plain.fit(X.iloc[train], y[train])
        assert_array_equal(ours.predict(X.iloc[test]), plain.predict(X.iloc[test]))
        found, expected = (getattr(each, method)(X.iloc[test]) for each in (ours, plain))
        assert_allclose(found, expected, rtol=0, atol=1e-6)  # XGBoost works in float32


def test_every_baseline_of_a_library_has_a_plain_loop_and_a_true_description():
    assert {twin[0] for twin in TWINS} == {name for name in BASELINES if SPECS[name].library}
    for name in BASELINES:
        if matrix := SPECS[name].matrix:
            model = make_learner(name)
            assert (matrix.scale, matrix.takes_missing) == (model._own_scale, model._takes_missing)


def test_codes_are_imputed_by_the_mode_and_scaled_like_numbers():
    X, y = rows(3)
    codes = make_pipeline(SimpleImputer(strategy="most_frequent"), OrdinalEncoder())
    columns = make_column_transformer((SimpleImputer(), [0, 1]), (codes, [2, 3]))
    plain = make_pipeline(columns, StandardScaler(), SVC()).fit(X[:80], y[:80])
    ours = make_learner("SVM", encode="codes").fit(X[:80], y[:80])
    assert_allclose(ours.decision_function(X[80:]), plain.decision_function(X[80:]), atol=1e-6)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", BASELINES)
def test_awkward_folds_get_valid_probabilities(name):
    for label, shape in SHAPES.items():
        train, target, test = draw_table(np.random.default_rng(1), *shape)
        proba = quick_learner(name).fit(train, target).predict_proba(test)
        assert proba.shape == (len(test), len(target.categories)), label
        assert_allclose(proba.sum(axis=1), 1, rtol=0, atol=1e-9, err_msg=label)


@pytest.mark.parametrize("name", ["SVM", "LinearSVM"])
def test_decision_values_follow_the_sorted_classes_and_rank_an_absent_one_last(name):
    X, y = rows(2)
    model = make_learner(name)
    assert not hasattr(model, "predict_proba")
    plain = model.fit(X, y).decision_function(X)
    backwards = pd.Categorical.from_codes(y, ["z", "a"])
    assert_allclose(model.fit(X, backwards).decision_function(X), -plain, atol=1e-6)
    values = model.set_params(classes=["z", "a", "m"]).fit(X, backwards).decision_function(X)
    assert_allclose(values[:, [0, 2]], np.column_stack([plain, -plain]), atol=1e-6)
    assert values[:, 1].max() < values[:, [0, 2]].min()
    assert set(model.fit(X[:9], ["m"] * 9).predict(X)) == {"m"}


def test_folds_without_a_first_stump_or_a_covariance():
    parity = [["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"]]
    assert (make_learner("AdaBoost").fit(parity, [0, 1, 1, 0]).predict_proba(parity) == 0.5).all()
    assert make_learner("LDA").fit(parity, [0, 1, 2, 3]).predict(parity).tolist() == [0, 1, 2, 3]


def test_weights_that_cannot_be_used_are_refused():
    X, y = rows(2)
    with pytest.raises(BayesbenchError, match="Give whole numbers"):
        make_learner("kNN").fit(X, y, np.full(len(y), 1.5))
    with pytest.raises(BayesbenchError, match="names the class 'yes'"):
        make_learner("CART", class_weight={"yes": 2}).fit(X, y)
