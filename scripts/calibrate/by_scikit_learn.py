"""Prints tables as a paper's own script would, with scikit-learn and imbalanced-learn alone."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, StratifiedKFold, StratifiedShuffleSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from bayesbench.data.dataset import Dataset
from bayesbench.papers.diagnosis.choices import HOLDOUT, own, split
from bayesbench.papers.diagnosis.subject import CELL
from bayesbench.support.seeds import frozen_stream
from scripts.calibrate.planted import SCIKIT_LEARN, Plant
from scripts.calibrate.quick_trials import METRIC

# These have hardly a complete row, or a class of too few rows for SMOTE in a split.
LEFT_OUT = ("labor", "heart-h", "lymph", "ecoli", "zoo", "echocardiogram")

_ENCODE = {"encode": ("one_hot", "codes")}
_SCALE = {"scale": ("standard", "none", "minmax")}
_COLUMNS: dict[str, dict[str, tuple[Any, ...]]] = {
    "NB": {"learner": ("GaussianNB",), "reading": ("scikit-learn",), **_ENCODE},
    "DT": {"learner": ("CART",), "criterion": ("gini", "entropy"), **_ENCODE},
    "kNN": {"k": (1, 3, 5), **_SCALE, **_ENCODE},
    "LR": {**_SCALE, **_ENCODE},
}
# The tables take turns at these, so three in seven leak.
_DESIGNS: list[dict[str, Any]] = [
    {},
    {"resample": "smote", "fit_on": "all"},
    {"shuffle": False},
    {"resample": "over", "fit_on": "all"},
    {"kind": HOLDOUT},
    {"resample": "smote", "fit_on": "all"},
    {"resample": "smote", "fit_on": "train"},
]


def draw(series: str, number: int) -> Plant:
    """Draw a table of two baselines. Every second one states its folds, and nothing else."""
    stream = frozen_stream("planted table", series, SCIKIT_LEARN, number)

    def pick(values: Any) -> Any:
        return values[stream.randint(len(values))]

    design = _DESIGNS[number % len(_DESIGNS)]
    truth = {"missing": pick(("impute", "drop")), "folds": pick((5, 10))} | design
    if "kind" in design:
        truth["test_size"] = pick((0.2, 0.3, 0.5, 0.8))
    elif not design:
        truth["stratified"] = pick((True, False))
    for title in stream.permutation([*_COLUMNS])[:2]:
        truth |= {own(str(title), name): pick(values) for name, values in _COLUMNS[title].items()}
    repeats = pick((1, 5)) if "kind" in design else 1
    stated = {"protocol": {"folds": truth["folds"]}} if number % 2 else None
    return Plant(SCIKIT_LEARN, truth, stated, repeats, pick((3, 4)), stream.randint(2, 2**31))


def print_table(plant: Plant, datasets: list[Dataset]) -> pd.Series:
    titles = dict.fromkeys(filter(None, (split(choice)[0] for choice in plant.truth)))
    with warnings.catch_warnings(action="ignore"):  # of rare classes, and of too few iterations
        cells = {(d.name, t, METRIC): _accuracy(plant, t, d) for d in datasets for t in titles}
    return pd.Series(cells).rename_axis(CELL).round(plant.decimals)


def _accuracy(plant: Plant, title: str, dataset: Dataset) -> float:
    truth = plant.truth | {split(c)[1]: v for c, v in plant.truth.items() if split(c)[0] == title}
    X, y = _matrix(dataset, truth)
    steps: list[Any] = [SimpleImputer()]
    if scaler := {"standard": StandardScaler, "minmax": MinMaxScaler}.get(truth.get("scale", "")):
        steps.append(scaler())
    if method := truth.get("resample"):
        sampler = (SMOTE if method == "smote" else RandomOverSampler)(random_state=plant.seed)
        if truth["fit_on"] == "all":
            X, y = sampler.fit_resample(SimpleImputer().fit_transform(X), y)
        else:
            steps.append(sampler)
    model = {
        "NB": GaussianNB(),
        "DT": DecisionTreeClassifier(
            criterion=truth.get("criterion", "gini"), random_state=plant.seed
        ),
        "kNN": KNeighborsClassifier(truth.get("k", 5)),
        "LR": LogisticRegression(),
    }[title]
    pipeline = make_pipeline(*steps, model)
    return float(cross_val_score(pipeline, X, y, cv=_splitter(plant), error_score="raise").mean())


def _matrix(dataset: Dataset, truth: dict[str, Any]) -> tuple[np.ndarray, np.ndarray]:
    X = dataset.X.dropna() if truth["missing"] == "drop" else dataset.X.copy()
    for name, column in X.select_dtypes("category").items():
        filled = column.fillna(column.mode()[0])
        X[name] = filled.cat.codes if truth["encode"] == "codes" else filled
    return pd.get_dummies(X).to_numpy(float), dataset.y[X.index].cat.codes.to_numpy()


def _splitter(plant: Plant) -> Any:
    truth = plant.truth
    if "kind" in truth:
        size = truth["test_size"]
        return StratifiedShuffleSplit(plant.repeats, test_size=size, random_state=plant.seed)
    folds = StratifiedKFold if truth.get("stratified", True) else KFold
    if truth.get("shuffle", True):
        return folds(truth["folds"], shuffle=True, random_state=plant.seed)
    return folds(truth["folds"])
