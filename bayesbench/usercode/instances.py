"""Factories that make a new model from a user's instance, which is never fitted itself."""

import copy
from typing import Any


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


def _clone(estimator: Any) -> Any:
    from sklearn.base import clone  # a study of names alone is planned without scikit-learn

    return clone(estimator)
