"""What `tune: auto` searches for each of our learners, in the form that `tune` takes.

This file is in no key, since the trials that are drawn from it are. A space leaves out what a
learner's name fixes, such as the trees of RF100.
"""

from collections.abc import Callable, Mapping
from typing import Any

_M = {"m": {"log": [0.01, 100]}}
_PARENTS = {"k": {"integer": [0, 5]}, **_M}
_FOREST = {"max_features": {"log_integer": [1, 64]}}
_C45 = {"confidence": {"log": [0.01, 0.5]}, "min_leaf": {"log_integer": [1, 32]}}
_GROUPING = {"grouping": ["entropy", "control"]}
_VOTING = {"voting": ["uniform", "tree", "rule"], **_GROUPING}
_SAMPLE = {"sample_fraction": {"linear": [0.05, 1]}}
_BOOSTING = {"learning_rate": {"log": [0.01, 0.5]}}
_ROUNDS = {"log_integer": [50, 400]}
_PENALTY = {"log": [0.001, 10]}
_SHARE = {"linear": [0.3, 1]}
_ONLY_M = "NB AODE A2DE A3DE PA2DE FA2DE BSE BSEJ WAODE HNB SKDB CFSWNB GRWNB MIWNB RMWNB"

SPACES: dict[str, Mapping[str, Any]] = {
    **dict.fromkeys(_ONLY_M.split(), _M),
    "AnDE": {"n": [0, 1, 2], **_M},
    "MAPLMG": {"concentration": {"log": [1.01, 100]}, **_M},
    "AODEsr": {"critical_value": {"log": [5, 500]}, **_M},
    "SAnDE": {"n": [1, 2], **_M},
    "TAN": {"shrinkage": [0.0, 1.0, 5.0, 25.0, 125.0], "back_off": [False, True], **_M},
    "ATAN": {"back_off": [False, True], **_M},
    **dict.fromkeys(("KDB", "KDBS", "KDF"), _PARENTS),
    "LBR": {"significance": {"log": [0.001, 0.5]}, **_M},
    "BT": {"min_split": {"log_integer": [5, 200]}, "min_reduction": {"linear": [0, 0.2]}, **_M},
    "LazyTree": {"near_best": {"linear": [0.7, 1]}},
    "WeightedNB": {"weights": [None, "gain_ratio", "mutual_information", "cfs", "tree"], **_M},
    "SBC": {"max_depth": {"integer": [1, 6]}, **_SAMPLE, **_M},
    "ReFWNB": {"n_neighbors": {"log_integer": [1, 50]}, **_M},
    "TreeWNB": {**_SAMPLE, **_M},
    "AISWNB": {"affinity": ["accuracy", "auc", "cll"], **_M},
    "WANBIA": {"objective": ["cll", "mse"], **_M},
    **dict.fromkeys(("RF10", "RF100", "RFn", "RandomForest"), _FOREST),
    **dict.fromkeys(("C4.5", "Bagging", "Boosting"), _C45),
    "CIDIM": _GROUPING,
    "E-CIDIM": _VOTING,
    "FE-CIDIM": {"factor": {"linear": [0.1, 1]}, **_VOTING},
    "OneR": {"min_bucket": {"log_integer": [1, 64]}},
    "GaussianNB": {"var_smoothing": {"log": [1e-12, 1]}},
    "kNN": {"k": {"log_integer": [1, 50]}, "weights": ["uniform", "distance"], "p": [1, 2]},
    "Logistic": {"C": {"log": [0.0001, 10000]}},
    "LDA": {"shrinkage": {"linear": [0, 1]}},
    "SVM": {"C": {"log": [0.01, 1000]}, "gamma": {"log": [0.0001, 10]}},
    "LinearSVM": {"C": {"log": [0.0001, 100]}},
    "CART": {
        "criterion": ["gini", "entropy"],
        "min_samples_leaf": {"log_integer": [1, 32]},
        "ccp_alpha": {"log": [0.00001, 0.1]},
    },
    "AdaBoost": {
        "n_estimators": {"log_integer": [25, 400]},
        "learning_rate": {"log": [0.01, 2]},
        "max_depth": {"integer": [1, 5]},
    },
    "ExtraTrees": {
        "max_features": {"linear": [0.05, 1]},
        "min_samples_leaf": {"log_integer": [1, 16]},
    },
    "MLP": {
        "hidden_layer_sizes": {"log_integer": [16, 256]},
        "alpha": {"log": [0.000001, 10]},
        "learning_rate_init": {"log": [0.0001, 0.1]},
    },
    "HistGB": {
        **_BOOSTING,
        "max_iter": _ROUNDS,
        "max_leaf_nodes": {"log_integer": [4, 128]},
        "min_samples_leaf": {"log_integer": [2, 64]},
        "l2_regularization": _PENALTY,
        "max_features": _SHARE,
    },
    "LightGBM": {
        **_BOOSTING,
        "n_estimators": _ROUNDS,
        "num_leaves": {"log_integer": [4, 128]},
        "min_child_samples": {"log_integer": [2, 64]},
        "reg_lambda": _PENALTY,
        "colsample_bytree": _SHARE,
    },
    "XGBoost": {
        **_BOOSTING,
        "n_estimators": _ROUNDS,
        "max_depth": {"integer": [2, 10]},
        "min_child_weight": {"log": [0.1, 20]},
        "reg_lambda": _PENALTY,
        "colsample_bytree": _SHARE,
    },
}

# By parameter, whether others that are held fixed leave it without effect.
_IS_IDLE: dict[str, Callable[[Mapping[str, Any]], bool]] = {
    "m": lambda fixed: fixed.get("smoothing") == "laplace" and fixed.get("prior_smoothing") != "m",
    "confidence": lambda fixed: fixed.get("prune") is False,
    "gamma": lambda fixed: fixed.get("kernel") == "linear",
    "var_smoothing": lambda fixed: fixed.get("reading") != "scikit-learn",
    "max_depth": lambda fixed: fixed.get("selection", "trees") != "trees",
    "sample_fraction": lambda fixed: fixed.get("selection", "trees") != "trees",
}


def space_of(learner: str, fixed: Mapping[str, Any]) -> dict[str, Any]:
    """Return a learner's space, without the parameters that `fixed` leaves without effect."""
    space = SPACES.get(learner, {})
    return {k: v for k, v in space.items() if not (k in _IS_IDLE and _IS_IDLE[k](fixed))}
