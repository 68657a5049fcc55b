"""Calls a metric that is not ours, on the classes as the user's file calls them."""

import inspect
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from bayesbench.workers.classes import class_values
from bayesbench.workers.job import Answer, Scoring

_OF_LABELS = re.compile(r"pred(?!_decision)|label|class|hat|guess|^y2$")
_POSITIVE = ("pos_label", "positive")


def what_it_takes(function: Callable[..., Any]) -> str | None:
    """Return "labels" or "probabilities" by a metric's second argument's name, or else None."""
    name = "".join(list(inspect.signature(function).parameters)[1:2]).lower()
    if "prob" in name or "score" in name or _sklearns_name(function) == "log_loss":  # once y_pred
        return "probabilities"
    return "labels" if _OF_LABELS.search(name) else None


def uses_positive(function: Callable[..., Any], takes: str) -> bool:
    """Return whether a metric's value may depend on which of two classes is the positive one."""
    bound, name = _bound(function), _sklearns_name(function)
    if bound.keys() & _POSITIVE or (
        takes == "labels" and bound.get("average", "binary") != "binary"
    ):
        return takes == "positive_probability"
    if name == "roc_auc_score":  # the whole area is the same for either class
        return bound.get("max_fpr") is not None
    is_told = inspect.signature(function).parameters.keys() & _POSITIVE
    return takes == "positive_probability" or bool(is_told and "brier" not in name)


def users_metric(
    function: Callable[..., Any],
    scoring: Scoring,
    y: np.ndarray,
    answer: Answer,
    classes: tuple[str, ...],
) -> Any:
    """Call a user's metric, or return None if the learner does not give what it takes."""
    given = answer.predicted if scoring.takes == "labels" else answer.proba
    if given is None and scoring.ranks_rows:
        given = answer.decision
    if given is None:
        return None
    bound, name = _bound(function), _sklearns_name(function)
    further = set(list(inspect.signature(function).parameters)[2:]) - bound.keys()
    # A function that asks for the list of classes gets positions in that list.
    takes_positions = scoring.takes_positions or "classes" in further
    values = np.arange(len(classes)) if takes_positions else class_values(classes)
    order, positive = np.argsort(values), scoring.positive
    keywords: dict[str, Any] = {"classes": list(classes)} if "classes" in further else {}
    if positive is not None:
        keywords |= {key: values[positive].item() for key in further.intersection(_POSITIVE)}
    if scoring.takes == "labels":
        return function(values[y], values[given], **keywords)
    if scoring.takes == "positive_probability":
        if positive is None:
            raise ValueError(f"it needs two classes, and there are {len(classes)}")
        return function(values[y], given[:, positive].copy(), **keywords)
    if "labels" in further:  # a fold may lack a class
        keywords["labels"] = values[order].tolist()
    if not name or (len(classes) > 2 and positive is None):
        return function(values[y], given[:, order], **keywords)
    # Of two classes, scikit-learn takes one column: that of pos_label, or of the greater label.
    if "pos_label" in bound:
        if bound["pos_label"] not in values.tolist():
            raise ValueError(f"pos_label={bound['pos_label']!r} is none of {values.tolist()}")
        return function(values[y], given[:, values.tolist().index(bound["pos_label"])], **keywords)
    column = order[-1] if positive is None else positive
    if "pos_label" in further:
        keywords["pos_label"] = values[column].item()
    elif name == "roc_auc_score":
        return function(y == column, given[:, column].copy())
    return function(values[y], given[:, column].copy(), **keywords)


def _bound(function: Callable[..., Any]) -> Mapping[str, Any]:
    return function.keywords if isinstance(function, partial) else {}


def _sklearns_name(function: Callable[..., Any]) -> str:
    """Return the name of the scikit-learn function that a metric is or binds, or ""."""
    inner = function.func if isinstance(function, partial) else function
    is_sklearns = str(getattr(inner, "__module__", "")).startswith("sklearn.")
    return getattr(inner, "__name__", "") if is_sklearns else ""
