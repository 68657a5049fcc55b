"""Factories that make a new model from a user's instance, which is never fitted itself."""

import copy
from typing import Any

from bayesbench.usercode.fitted import attributes_of, first_difference


class Cloner:
    """For an estimator with `get_params`. It keeps the parameters, and nothing that was learnt."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = _clone(estimator)

    def __call__(self, /, **params: Any) -> Any:
        model = _clone(self.estimator)
        if params:
            model.set_params(**params)
        return model


class Copier:
    """For any other object with `fit`."""

    def __init__(self, model: Any) -> None:
        self.model = copy.deepcopy(model)

    def __call__(self, random_state: int | None = None) -> Any:
        model = copy.deepcopy(self.model)
        if getattr(model, "random_state", 0) is None:
            model.random_state = random_state
        return model


def lost_setting(estimator: Any) -> str:
    """Return an attribute of an estimator, or of a part of it, that its clones lack."""
    parts = {"": estimator} | {f"{k}.": v for k, v in estimator.get_params(deep=True).items()}
    for prefix, part in parts.items():
        if isinstance(part, type) or not hasattr(part, "get_params"):
            continue
        state, params = attributes_of(part), part.get_params(deep=False)
        names = [name for name in state if name == name.strip("_") and name not in params]
        if names:
            twins = _clone(part), _clone(part)
            if any(name.endswith("_") for name in state):  # then a fit may have added some
                names = [name for name in names if hasattr(twins[0], name)]
            if name := first_difference(part, twins, names):
                return prefix + name
    return ""


def _clone(estimator: Any) -> Any:
    from sklearn.base import clone  # a study of names alone is planned without scikit-learn

    return clone(estimator)
