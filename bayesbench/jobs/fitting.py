"""Fits one learner on one fold, and brings its predictions into the declared class order."""

import copy
import inspect
import random
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from bayesbench.counts._rows import first_best
from bayesbench.jobs.clock import Clock
from bayesbench.jobs.fold import Fold
from bayesbench.jobs.job import Task
from bayesbench.preprocess._advice import without_advice
from bayesbench.preprocess.outside import present


@dataclass(frozen=True)
class Predictions:
    model: Any
    X_test: Any
    predicted: np.ndarray
    proba: np.ndarray | None
    train_time: float
    test_time: float


@without_advice()
def fit_and_predict(
    factory: Callable[..., Any], task: Task, fold: Fold, seed: int, clock: Clock
) -> Predictions:
    is_ours = str(getattr(factory, "__module__", "")).startswith("bayesbench.learners.")
    if not is_ours:
        np.random.seed(seed)  # for code that draws from the global streams
        random.seed(seed)
    model = _build(factory, task.params, seed, is_ours)
    extras: dict[str, Any] = {}
    if task.input is None and getattr(model, "_takes_tables", False):
        fold = fold if is_ours else fold.copy()
        X_train, X_test = fold.train, fold.test
        y: Any = pd.Categorical.from_codes(fold.y_train, dtype=_dtype(fold.classes), validate=False)
        codes = {label: code for code, label in enumerate(fold.classes)}
    else:
        form = task.input or "one_hot"
        rows = present(form, fold.train, fold.y_train, len(fold.classes), fold.test)
        X_train, X_test = rows.train, rows.test
        if rows.n_values is not None and "n_values" in inspect.signature(model.fit).parameters:
            extras["n_values"] = rows.n_values
        y, codes = _classes_for_outsider(fold, form, task.params)

    has_proba = hasattr(model, "predict_proba")
    started = clock.now()
    model.fit(X_train, y, **extras)
    fitted = clock.now()
    answer = model.predict_proba(X_test) if has_proba else model.predict(X_test)
    times = fitted - started, clock.now() - fitted

    if not has_proba:
        return Predictions(model, X_test, _decode(answer, codes, len(fold.test)), None, *times)
    labels = model.classes_ if hasattr(model, "classes_") else np.unique(np.asarray(y))
    proba = _in_declared_order(answer, _decode(labels, codes, len(labels)), fold)
    if is_ours or not hasattr(model, "predict"):
        return Predictions(model, X_test, first_best(proba), proba, *times)
    # An outside learner may decide by another rule than the highest probability.
    predicted = _decode(model.predict(X_test), codes, len(fold.test))
    return Predictions(model, X_test, predicted, proba, *times)


@cache
def _dtype(classes: tuple[str, ...]) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.Index(classes, dtype=object))  # Arrow's text is slow to read


@lru_cache(maxsize=8)  # a factory that was given as an object is new in each job
def _parameters(factory: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(factory).parameters
    except ValueError:
        return {}


def _is_unseeded(factory: Callable[..., Any]) -> bool:
    seed = _parameters(factory).get("random_state")
    return seed is not None and seed.default in (None, seed.empty)


def _mutable_defaults(factory: Callable[..., Any]) -> dict[str, Any]:
    return {
        name: each.default
        for name, each in _parameters(factory).items()
        if isinstance(each.default, list | dict | set) and each.kind is not each.POSITIONAL_ONLY
    }


def _build(factory: Callable[..., Any], params: dict[str, Any], seed: int, is_ours: bool) -> Any:
    if _is_unseeded(factory) and params.get("random_state") is None:
        params = params | {"random_state": seed}
    if not is_ours:  # it may write to a list or a mapping, which the next job must not see
        params = copy.deepcopy(_mutable_defaults(factory) | params)
    model = factory(**params)
    if not is_ours and hasattr(model, "get_params") and hasattr(model, "set_params"):
        nested = model.get_params(deep=True).items()
        model.set_params(**{k: seed for k, v in nested if k.endswith("random_state") and v is None})
    return model


def _classes_for_outsider(fold: Fold, form: str, params: Any) -> tuple[Any, dict[Any, int]]:
    """The training classes, and each one's position in the declared order.

    They are numbered 0, 1, ..., which every library takes, unless the learner wants names.
    """
    codes: dict[Any, int] = {label: code for code, label in enumerate(fold.classes)}
    if form == "frame":
        return pd.Series(pd.Categorical.from_codes(fold.y_train, list(fold.classes))), codes
    if any(text in codes for text in _texts(list(params.values()))):
        return np.array(fold.classes)[fold.y_train], codes
    seen, y = np.unique(fold.y_train, return_inverse=True)
    return y, dict(enumerate(seen.tolist()))


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value:
            yield from _texts(item)


def _decode(answer: Any, codes: dict[Any, int], length: int) -> np.ndarray:
    labels = np.asarray(answer).ravel().tolist()
    if len(labels) != length:
        raise ValueError(f"predict gave {len(labels)} labels for {length} rows")
    try:
        return np.array([codes[label] for label in labels], dtype=np.int32)
    except KeyError as unknown:
        raise ValueError(f"the learner named the class {unknown}, which y does not hold") from None


def _in_declared_order(answer: Any, columns: np.ndarray, fold: Fold) -> np.ndarray:
    given = np.ascontiguousarray(answer, dtype=np.float64)
    if given.shape != (len(fold.test), len(columns)):
        raise ValueError(
            f"predict_proba gave the shape {given.shape}, but there are {len(fold.test)} rows "
            f"and {len(columns)} classes"
        )
    if np.array_equal(columns, np.arange(len(fold.classes))):
        return given
    if len(columns) == len(fold.classes):
        return given.take(np.argsort(columns), axis=1)
    proba = np.zeros((len(given), len(fold.classes)))
    proba[:, columns] = given
    return proba
