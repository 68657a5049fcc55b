"""The words for a choice and for its value."""

from collections.abc import Container, Iterable
from typing import Any

from bayesbench.papers.diagnosis.choices import HOLDOUT, Candidate, split
from bayesbench.papers.diagnosis.columns import AS_THE_TABLE
from bayesbench.preprocess.preparation import describe_method

_TOPICS = {
    "discretizer": "the discretizer",
    "bins": "the number of bins",
    "fit_on": "which rows the preprocessing saw",
    "missing": "missing values",
    "smoothing": "the smoothing",
    "folds": "the number of folds",
    "stratified": "stratification",
    "shuffle": "shuffling",
    "kind": "folds or holdouts",
    "test_size": "the size of the test set",
    "resample": "resampling",
    "select": "selection of attributes",
}
_PHRASES: dict[tuple[str, Any], str] = {
    ("fit_on", "train"): "preprocessing fitted on the training rows",
    ("fit_on", "all"): "preprocessing fitted on all rows",
    ("missing", "keep"): "missing values left to the learner",
    ("missing", "impute"): "missing values imputed",
    ("missing", "category"): "a missing value as one more value",
    ("missing", "drop"): "incomplete rows dropped",
    ("smoothing", "m"): "the m-estimate",
    ("smoothing", "laplace"): "Laplace's estimate",
    ("smoothing", AS_THE_TABLE): "the table's smoothing",
    ("stratified", True): "stratified splits",
    ("stratified", False): "unstratified splits",
    ("shuffle", True): "shuffled rows",
    ("shuffle", False): "unshuffled folds",
    ("kind", "cross_validation"): "cross-validation",
    ("kind", HOLDOUT): "holdouts",
    ("resample", "none"): "no resampling",
    ("resample", "smote"): "SMOTE",
    ("resample", "over"): "oversampling",
    ("resample", "under"): "undersampling",
    ("select", "all"): "all attributes",
    ("scale", "none"): "unscaled input",
    ("scale", "standard"): "standardized input",
    ("scale", "minmax"): "input scaled from 0 to 1",
    ("encode", "none"): "nominal attributes as they are",
    ("encode", "one_hot"): "one-hot encoding",
    ("encode", "codes"): "labels as integer codes",
    ("discretize", True): "discretized input",
    ("discretize", False): "numbers as they are",
    ("reading", "weka"): "Weka's estimates",
    ("reading", "scikit-learn"): "scikit-learn's estimates",
    ("prune", True): "pruning",
    ("prune", False): "no pruning",
    ("tune", True): "tuning on the training rows",
    ("tune", False): "no tuning",
}
_VAGUE = {"scale": "scaled input", "resample": "resampling", "select": "a selection of attributes"}


def topic(choice: str) -> str:
    return _TOPICS[choice]


def phrase(candidate: Candidate, choice: str) -> str:
    name, value = split(choice)[1], candidate[choice]
    if (name, value) in _PHRASES:
        return _PHRASES[name, value]
    match name:
        case "discretizer":
            return describe_method(value, 0).removeprefix("0 ")
        case "test_size":
            return "a test set of " + (
                f"{value:.0%} of the rows" if value < 1 else f"{value:,.0f} rows"
            )
        case "select":
            return f"the best {value} attributes"
        case "bins" | "folds":
            return f"{value} {name}"
        case "learner":
            return str(value)
    return f"{name} = {value}"


def phrases(candidate: Candidate, choices: Iterable[str], vague: Container[str] = ()) -> list[str]:
    """Return a phrase for each of these choices that the candidate has. Bins join their method.

    That of a `vague` step does not name its method.
    """
    wanted = set(choices)
    chosen = [choice for choice in candidate if choice in wanted]
    words = [_VAGUE[split(c)[1]] if c in vague else phrase(candidate, c) for c in chosen]
    if {"discretizer", "bins"} <= set(chosen):
        return [describe_method(candidate["discretizer"], candidate["bins"]), *words[2:]]
    return words
