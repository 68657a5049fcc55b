"""The learners that a column's title may mean, and the choices that each leaves open."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from bayesbench.learners.registry import SPECS
from bayesbench.support.text import bare

Entry = dict[str, Any]  # of a config's `datasets` or `learners`

_SIGN = re.compile(r"[*+'#†‡]|-$")  # NB* is not NB
# Words of a title that name a metric, a program or an author, or say that the learner is plain.
_FILLERS = re.compile(
    "acc|accuracy|err|error|rate|auc|f1|test|mean|avg|weka|sklearn|skl|scikit|learn|breiman|"
    "standard|plain|single|batch|baseline|classic|original|vanilla|default|classifier|cv|tuned"
)
# A title's other letters and digits, and the learners that it may mean. A group is a parameter.
_TITLES = {
    "nbc?|na[iï]ve?bayes(ian)?|a0de": ("NB", "GaussianNB"),
    "g(auss|aussian)?(nb|na[iï]vebayes)": ("GaussianNB",),
    "a1de": ("AODE",),
    "k(?P<k>[1-9])?db|kdb(?P<k_>[1-9])": ("KDB",),
    "nbtree": ("BT",),
    "lazydt": ("LazyTree",),
    "j48|c45": ("C4.5",),
    "dt|d?tree|decisiontrees?": ("C4.5", "CART"),
    "rf|randomforests?": ("RandomForest",),
    "(rf|randomforest)(?P<n_trees>[1-9][0-9]{1,2})": ("RandomForest",),
    "ets?|ert|extratrees?|extremelyrandomi[sz]edtrees": ("ExtraTrees",),
    "bag|bagging|baggedtrees": ("Bagging",),
    "ab|ada|adaboost(m1)?|boosting|boostedtrees": ("Boosting", "AdaBoost"),
    "ada(boost)?stumps?|stumps?ada(boost)?": ("AdaBoost",),
    "knn|ibk|k?nearestneighbou?rs?|kneighbors": ("kNN",),
    "(?P<k>[1-9][0-9]?)nn|(knnk?|ib)(?P<k_>[1-9][0-9]?)": ("kNN",),
    "mlp|ann|bpnn|neuralnet(work)?|multilayerperceptron": ("MLP",),
    "(l2)?(m?lr|logit|logreg|logistic(regression)?)": ("Logistic",),
    "lineardiscriminant(analysis)?": ("LDA",),
    "(lib)?sv[mc]c?|smo|supportvectormachines?": ("SVM",),
    "sv[mc](?P<kernel>rbf)|(?P<kernel_>rbf)sv[mc]": ("SVM",),
    "l(in|inear)?sv[mc]|sv[mc]lin(ear)?|liblinear": ("LinearSVM",),
    "gb|gbm|gbdt|hgb|(hist)?gradientboosting": ("HistGB",),
    "lgbm?": ("LightGBM",),
    "xgb": ("XGBoost",),
    "maj|zeror|0r|dummy|majorityclass|constant(classification)?": ("Majority",),
    "1r": ("OneR",),
}

_SCALE = {"scale": ("standard", "none", "minmax")}
_ENCODE = {"encode": ("one_hot", "codes")}
AS_THE_TABLE = "table"
# Programs smooth these learners in their own ways, whatever they do for NB and AODE.
_SMOOTHING = {"smoothing": (AS_THE_TABLE, "m", "laplace")}
# What papers leave unsaid of each learner. The first value is our default.
CHOICES: dict[str, dict[str, tuple[Any, ...]]] = {
    "GaussianNB": {"reading": ("weka", "scikit-learn"), **_ENCODE},
    "KDB": {"k": (2, 1, 3), **_SMOOTHING},
    **dict.fromkeys(("TAN", "HNB", "WAODE", "AODEsr", "A2DE"), _SMOOTHING),
    "kNN": {"k": (5, 1, 3, 7, 10), **_SCALE, **_ENCODE},
    "Logistic": {"C": (1, 10000), **_SCALE, **_ENCODE},
    "SVM": {
        "kernel": ("rbf", "linear"),
        "C": (1, 10, 100),
        "gamma": ("scale", "auto"),
        **_SCALE,
        **_ENCODE,
    },
    "LinearSVM": {"scale": ("standard", "minmax"), **_ENCODE},
    "MLP": {"scale": ("standard", "none")},
    "C4.5": {"prune": (True, False)},
    "CART": {"criterion": ("gini", "entropy"), "min_samples_leaf": (1, 5), **_ENCODE},
    "RandomForest": {"n_trees": (100, 10), "encode": ("none", "one_hot", "codes")},
    **{name: {"n_trees": (20, 10)} for name in ("Bagging", "Boosting")},
    "AdaBoost": {"n_estimators": (50, 10)},
    **dict.fromkeys(("LDA", "ExtraTrees", "HistGB", "LightGBM", "XGBoost"), _ENCODE),
}
# What is tuned, on the training rows or on the test rows, for a column that beats our readings.
GRIDS: dict[str, dict[str, list[Any]]] = {
    "NB": {"m": [0.1, 1, 10, 100]},
    "kNN": {"k": [1, 3, 5, 9, 15]},
    "Logistic": {"C": [0.01, 0.1, 1, 10, 100]},
    "LDA": {"shrinkage": [0, 0.1, 0.3, 0.6]},
    "SVM": {"C": [1, 10, 100], "gamma": [0.01, 0.1, 1]},
    "LinearSVM": {"C": [0.001, 0.01, 0.1, 1]},
    "C4.5": {"confidence": [0.05, 0.25, 0.5], "min_leaf": [1, 2, 8]},
    "CART": {"min_samples_leaf": [1, 2, 5, 10, 20]},
    "RandomForest": {"max_features": [1, 2, 4, 8, 16]},
    "AdaBoost": {"max_depth": [1, 2, 4]},
    **{name: {"learning_rate": [0.03, 0.1, 0.3]} for name in ("HistGB", "LightGBM", "XGBoost")},
}
TUNE_FOLDS = 3


@dataclass(frozen=True)
class Column:
    """A printed column that we can run."""

    learners: tuple[str, ...]  # that it may be; the search starts from the first
    fixed: Mapping[str, Any] = field(default_factory=dict)  # by its title, as k in 1-NN
    stated: Entry | None = None  # its entry in the stated study

    def entry(self, learner: str) -> Entry:
        """Return the learner's entry, before any choice is made."""
        if self.stated and self.stated["learner"] == learner:
            return self.stated
        return {"learner": learner} | ({"params": dict(self.fixed)} if self.fixed else {})

    def plain(self, learner: str) -> Entry:
        """Return the learner's entry with our defaults. A user's own has only what is stated."""
        if learner not in SPECS:
            return self.entry(learner)
        # AnDE's `n` says which learner it is, as a title's parameters do.
        params = {k: v for k, v in self.entry(learner).get("params", {}).items() if k == "n"}
        return {"learner": learner, "params": params | dict(self.fixed)}

    def grid(self, learner: str) -> dict[str, list[Any]]:
        grid = {} if "tune" in self.entry(learner) else GRIDS.get(learner, {})
        return {name: values for name, values in grid.items() if name not in self.fixed}


def takes(learner: str, param: str) -> bool:
    return learner in SPECS and param in SPECS[learner].params


def column_of(title: str, stated: Mapping[str, Entry] | None = None) -> Column | None:
    """Return what a title may mean, or None. A further word or sign makes another learner.

    A learner of the `stated` study comes first, if the title has its name or can mean no other.
    """
    stated, read = stated or {}, _read(title)
    named = [name for name in stated if name == title]
    if not named and not _SIGN.search(title):
        named = [name for name in stated if bare(name) == bare(title)]
    if not named and read:
        named = [
            name
            for name, entry in stated.items()
            if entry["learner"] in read.learners
            and all(entry.get("params", {}).get(k, v) == v for k, v in read.fixed.items())
        ]
    if len(named) != 1:
        return read
    entry = stated[named[0]]
    if not read or entry["learner"] not in read.learners:
        return Column((entry["learner"],), {}, entry)
    if read.fixed:
        entry = entry | {"params": dict(read.fixed) | entry.get("params", {})}
    return Column(tuple(dict.fromkeys([entry["learner"], *read.learners])), read.fixed, entry)


def _read(title: str) -> Column | None:
    if _SIGN.search(title):
        return None
    if wekas := re.fullmatch(r"(?:weka\.classifiers\.)?[a-z]{4,}\.(\w+)", title):
        title = wekas[1]
    words = re.split(r"[\W_]+", title.casefold())
    text = "".join(word for word in words if not _FILLERS.fullmatch(word))
    text = text.removesuffix("classifier")
    for pattern, learners in _TITLES.items():
        if found := re.fullmatch(pattern, text):
            given = {name.rstrip("_"): value for name, value in found.groupdict().items() if value}
            return Column(learners, {k: int(v) if v.isdigit() else v for k, v in given.items()})
    return next((Column((name,)) for name in SPECS if bare(name) == text), None)
