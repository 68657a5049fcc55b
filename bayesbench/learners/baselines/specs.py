"""The names of the baselines."""

import math
from collections.abc import Mapping

from bayesbench.learners.spec import FLAG, NONE, LearnerSpec, Matrix, Rule, choice, integer, number
from bayesbench.learners.specs import COMMON

_HOME = "bayesbench.learners.baselines"
_NUMBER = Rule("a number", number(-math.inf).accepts)
_POSITIVE = number(0, low_allowed=False)
_SHARE = number(0, 1, low_allowed=False)
_LAYERS = Rule(
    "a list of them", lambda v: isinstance(v, list | tuple) and all(map(integer(1).accepts, v))
)
_CLASS_WEIGHT = (
    NONE
    | choice("balanced")
    | Rule(
        "a weight for each class",
        lambda v: isinstance(v, Mapping) and all(map(number(0).accepts, v.values())),
    )
)
_MATRIX = {
    "scale": NONE | choice("standard", "minmax", "none"),
    "encode": choice("one_hot", "codes"),
    **COMMON,
}

SPECS = [
    LearnerSpec(
        name="Majority",
        target=f"{_HOME}.majority:Majority",
        summary="The most frequent class, whatever the attributes",
        citation=(
            "Witten and Frank (2005). Data Mining: Practical Machine Learning Tools and "
            "Techniques. Morgan Kaufmann."
        ),
        params=COMMON,
        cost=lambda train, test, attributes, classes, params: 1e-3 + 1e-7 * train,
        library="sklearn",
    ),
    LearnerSpec(
        name="OneR",
        target=f"{_HOME}.one_r:OneR",
        summary="The best rule on one attribute",
        citation=(
            "Holte (1993). Very simple classification rules perform well on most commonly used "
            "datasets. Machine Learning 11."
        ),
        params={"min_bucket": integer(1), **COMMON},
        cost=lambda train, test, attributes, classes, params: 1e-3 + 1e-6 * train * attributes,
    ),
    LearnerSpec(
        name="GaussianNB",
        target=f"{_HOME}.gaussian:GaussianNB",
        summary="Naive Bayes with a normal distribution for each numeric attribute",
        citation=(
            "John and Langley (1995). Estimating continuous distributions in Bayesian "
            "classifiers. UAI."
        ),
        params={"reading": choice("weka", "scikit-learn"), "var_smoothing": _POSITIVE, **_MATRIX},
        cost=lambda train, test, attributes, classes, params: (
            1e-3 + 1e-7 * attributes * (train + test * classes)
        ),
        library="sklearn",
        matrix=Matrix(only_with=("reading", "scikit-learn")),
    ),
    LearnerSpec(
        name="kNN",
        target=f"{_HOME}.neighbours:KNN",
        summary="k nearest neighbours",
        citation=(
            "Cover and Hart (1967). Nearest neighbor pattern classification. IEEE Transactions on"
            " Information Theory 13."
        ),
        params={
            "k": integer(1),
            "weights": choice("uniform", "distance"),
            "p": number(1),
            **_MATRIX,
        },
        cost=lambda train, test, attributes, classes, params: (
            3e-3 + 1e-9 * train * test * (attributes + 5)
        ),
        library="sklearn",
        matrix=Matrix(scale="standard"),
    ),
    LearnerSpec(
        name="Logistic",
        target=f"{_HOME}.linear:Logistic",
        summary="Multinomial logistic regression with a ridge penalty",
        citation=(
            "Le Cessie and van Houwelingen (1992). Ridge estimators in logistic regression. "
            "Applied Statistics 41."
        ),
        params={"C": _POSITIVE, "class_weight": _CLASS_WEIGHT, "max_iter": integer(1), **_MATRIX},
        cost=lambda train, test, attributes, classes, params: (
            5e-3 + 1e-7 * train * attributes * classes
        ),
        library="sklearn",
        matrix=Matrix(scale="standard"),
    ),
    LearnerSpec(
        name="LDA",
        target=f"{_HOME}.linear:LDA",
        summary="Linear discriminant analysis",
        citation=(
            "Fisher (1936). The use of multiple measurements in taxonomic problems. Annals of "
            "Eugenics 7."
        ),
        params={"shrinkage": NONE | choice("auto") | number(0, 1), **_MATRIX},
        cost=lambda train, test, attributes, classes, params: 3e-3 + 1e-8 * train * attributes**2,
        library="sklearn",
        matrix=Matrix(scale="standard"),
    ),
    LearnerSpec(
        name="SVM",
        target=f"{_HOME}.svm:SVM",
        summary="Support vector machine, by default with a Gaussian kernel",
        citation="Cortes and Vapnik (1995). Support-vector networks. Machine Learning 20.",
        params={
            "C": _POSITIVE,
            "kernel": choice("rbf", "linear", "poly", "sigmoid"),
            "gamma": choice("scale", "auto") | _POSITIVE,
            "degree": integer(1),
            "coef0": _NUMBER,
            "class_weight": _CLASS_WEIGHT,
            "probability": FLAG,
            **_MATRIX,
        },
        cost=lambda train, test, attributes, classes, params: (
            3e-3 + 1e-9 * train * (train + test) * (attributes + 10)
        ),
        library="sklearn",
        matrix=Matrix(scale="standard"),
    ),
    LearnerSpec(
        name="LinearSVM",
        target=f"{_HOME}.svm:LinearSVM",
        summary="Linear support vector machine, one class against the rest",
        citation=(
            "Fan, Chang, Hsieh, Wang and Lin (2008). LIBLINEAR: A library for large linear "
            "classification. Journal of Machine Learning Research 9."
        ),
        params={
            "C": _POSITIVE,
            "class_weight": _CLASS_WEIGHT,
            "max_iter": integer(1),
            "probability": FLAG,
            "random_state": NONE | integer(0),
            **_MATRIX,
        },
        cost=lambda train, test, attributes, classes, params: (
            3e-3 + 2e-7 * train * attributes * classes
        ),
        library="sklearn",
        matrix=Matrix(scale="standard"),
    ),
    LearnerSpec(
        name="CART",
        target=f"{_HOME}.trees:CART",
        summary="A binary decision tree, by default unpruned",
        citation=(
            "Breiman, Friedman, Olshen and Stone (1984). Classification and Regression Trees. "
            "Wadsworth."
        ),
        params={
            "criterion": choice("gini", "entropy", "log_loss"),
            "max_depth": NONE | integer(1),
            "min_samples_split": integer(2),
            "min_samples_leaf": integer(1),
            "max_features": NONE | choice("sqrt", "log2") | integer(1) | _SHARE,
            "ccp_alpha": number(0),
            "class_weight": _CLASS_WEIGHT,
            "random_state": NONE | integer(0),
            **_MATRIX,
        },
        cost=lambda train, test, attributes, classes, params: 2e-3 + 1e-6 * train * attributes,
        library="sklearn",
        matrix=Matrix(takes_missing=True),
    ),
    LearnerSpec(
        name="AdaBoost",
        target=f"{_HOME}.trees:AdaBoost",
        summary="Multi-class AdaBoost (SAMME), by default of stumps",
        citation=(
            "Zhu, Zou, Rosset and Hastie (2009). Multi-class AdaBoost. Statistics and Its "
            "Interface 2."
        ),
        params={
            "n_estimators": integer(1),
            "learning_rate": _POSITIVE,
            "max_depth": NONE | integer(1),
            "random_state": NONE | integer(0),
            **_MATRIX,
        },
        cost=lambda train, test, attributes, classes, params: (
            params.get("n_estimators", 50) * (2e-3 + 1e-7 * train * attributes)
        ),
        library="sklearn",
        matrix=Matrix(),
    ),
    LearnerSpec(
        name="ExtraTrees",
        target=f"{_HOME}.trees:ExtraTrees",
        summary="Extremely randomized trees",
        citation=(
            "Geurts, Ernst and Wehenkel (2006). Extremely randomized trees. Machine Learning 63."
        ),
        params={
            "n_estimators": integer(1),
            "criterion": choice("gini", "entropy", "log_loss"),
            "max_depth": NONE | integer(1),
            "min_samples_split": integer(2),
            "min_samples_leaf": integer(1),
            "max_features": NONE | choice("sqrt", "log2") | integer(1) | _SHARE,
            "class_weight": _CLASS_WEIGHT,
            "random_state": NONE | integer(0),
            **_MATRIX,
        },
        cost=lambda train, test, attributes, classes, params: (
            params.get("n_estimators", 100) * (1e-3 + 1e-7 * train * attributes)
        ),
        library="sklearn",
        matrix=Matrix(takes_missing=True),
    ),
    LearnerSpec(
        name="MLP",
        target=f"{_HOME}.mlp:MLP",
        summary="A multilayer perceptron, trained by Adam",
        citation=(
            "Rumelhart, Hinton and Williams (1986). Learning representations by back-propagating "
            "errors. Nature 323."
        ),
        params={
            "hidden_layer_sizes": integer(1) | _LAYERS,
            "activation": choice("relu", "tanh", "logistic", "identity"),
            "alpha": number(0),
            "learning_rate_init": _POSITIVE,
            "max_iter": integer(1),
            "random_state": NONE | integer(0),
            **_MATRIX,
        },
        cost=lambda train, test, attributes, classes, params: (
            0.3 + 5e-5 * train * (attributes + classes + 30)
        ),
        library="sklearn",
        matrix=Matrix(scale="standard"),
    ),
    LearnerSpec(
        name="HistGB",
        target=f"{_HOME}.trees:HistGB",
        summary="Gradient-boosted trees on histograms",
        citation=(
            "Friedman (2001). Greedy function approximation: A gradient boosting machine. Annals "
            "of Statistics 29."
        ),
        params={
            "learning_rate": _POSITIVE,
            "max_iter": integer(1),
            "max_leaf_nodes": NONE | integer(2),
            "max_depth": NONE | integer(1),
            "min_samples_leaf": integer(1),
            "l2_regularization": number(0),
            "max_features": _SHARE,
            "class_weight": _CLASS_WEIGHT,
            "random_state": NONE | integer(0),
            **_MATRIX,
        },
        cost=lambda train, test, attributes, classes, params: (
            params.get("max_iter", 100) * classes * (5e-4 + 2e-8 * train * attributes)
        ),
        library="sklearn",
        matrix=Matrix(takes_missing=True),
    ),
    LearnerSpec(
        name="LightGBM",
        target=f"{_HOME}.light_gbm:LightGBM",
        summary="Gradient-boosted trees, grown leaf by leaf",
        citation=(
            "Ke, Meng, Finley, Wang, Chen, Ma, Ye and Liu (2017). LightGBM: A highly efficient "
            "gradient boosting decision tree. NIPS."
        ),
        params={
            "n_estimators": integer(1),
            "learning_rate": _POSITIVE,
            "num_leaves": integer(2),
            "max_depth": integer(-1),
            "min_child_samples": integer(1),
            "subsample": _SHARE,
            "colsample_bytree": _SHARE,
            "reg_alpha": number(0),
            "reg_lambda": number(0),
            "class_weight": _CLASS_WEIGHT,
            "random_state": NONE | integer(0),
            **_MATRIX,
        },
        cost=lambda train, test, attributes, classes, params: (
            params.get("n_estimators", 100) * classes * (5e-4 + 2e-8 * train * attributes)
        ),
        library="lightgbm",
        matrix=Matrix(takes_missing=True),
    ),
    LearnerSpec(
        name="XGBoost",
        target=f"{_HOME}.xg_boost:XGBoost",
        summary="Regularized gradient-boosted trees",
        citation="Chen and Guestrin (2016). XGBoost: A scalable tree boosting system. KDD.",
        params={
            "n_estimators": integer(1),
            "learning_rate": _POSITIVE,
            "max_depth": integer(0),
            "min_child_weight": number(0),
            "gamma": number(0),
            "subsample": _SHARE,
            "colsample_bytree": _SHARE,
            "reg_alpha": number(0),
            "reg_lambda": number(0),
            "random_state": NONE | integer(0),
            **_MATRIX,
        },
        cost=lambda train, test, attributes, classes, params: (
            params.get("n_estimators", 100) * classes * (5e-4 + 2e-8 * train * attributes)
        ),
        library="xgboost",
        matrix=Matrix(takes_missing=True),
    ),
]
