"""Calls a metric that is not ours."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np


def users_metric(
    function: Callable[..., Any],
    y: np.ndarray,
    predicted: np.ndarray,
    proba: np.ndarray | None,
    classes: Sequence[str],
) -> Any:
    """The name of its second argument says whether it wants probabilities or labels."""
    names = list(inspect.signature(function).parameters)
    is_sklearns = str(getattr(function, "__module__", "")).startswith("sklearn.")
    wants_proba = len(names) > 1 and any(word in names[1] for word in ("prob", "score"))
    wants_proba |= is_sklearns and function.__name__ == "log_loss"  # once called y_pred
    given = proba if wants_proba else predicted
    if given is None:
        return None
    keywords: dict[str, Any] = {"classes": list(classes)} if "classes" in names[2:] else {}
    if is_sklearns and wants_proba:
        given = given[:, 1] if len(classes) == 2 else given
        if "labels" in names:  # a fold may lack a class
            keywords["labels"] = list(range(len(classes)))
    return function(y.copy(), given.copy(), **keywords)
