"""Fits and times one learner on one fold, and orders its predictions by declared class."""

import copy
import inspect
import random
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numba.core import event

from bayesbench.counts._rows import first_best
from bayesbench.errors import describe_error
from bayesbench.metrics.scores import fault_of
from bayesbench.metrics.table import FIT_TIMES
from bayesbench.workers.fold import Fold
from bayesbench.workers.job import Answer, Task
from bayesbench.workers.offers import Offer, as_tables, offers


def _seconds() -> float:
    """Return CPU time, or elapsed time on Windows.

    There CPU time advances in ticks of 15.6 ms, and most fits on small data would take none.
    """
    return time.perf_counter() if sys.platform == "win32" else time.process_time()


class Clock(event.Listener):
    """Measures time less compilation, whose start and end it tells to `on_compiling`."""

    def __init__(self, on_compiling: Callable[[bool], None] = lambda _: None) -> None:
        self._on_compiling = on_compiling
        self._depth = 0
        self._compiling = 0.0
        self.compilations = 0
        event.register("numba:compiler_lock", self)

    def now(self) -> float:
        return _seconds() - self._compiling

    def on_start(self, _: Any) -> None:
        self._depth += 1
        if self._depth == 1:
            self._began = _seconds()
            self._on_compiling(True)

    def on_end(self, _: Any) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._on_compiling(False)
            self._compiling += _seconds() - self._began
            self.compilations += 1


@dataclass(frozen=True)
class Predictions:
    model: Any
    X_test: Any
    answer: Answer
    times: dict[str, float]  # those of FIT_TIMES, unless its work was shared


def fit_and_predict(
    factory: Callable[..., Any], task: Task, fold: Fold, seed: int, clock: Clock
) -> Predictions:
    """Return the predictions on the first form of the data that the learner accepts."""
    is_ours = str(getattr(factory, "__module__", "")).startswith("bayesbench.learners.")
    model = _build(factory, task.params, seed, is_ours)
    refusals: list[Exception] = []
    for offer in offers(model, task, fold, is_ours):
        if refusals or offer.settings:
            own = {key: value for key, value in offer.settings.items() if key in task.params}
            model = _build(factory, task.params | own, seed, is_ours)
            if nested := {k: value for k, value in offer.settings.items() if k not in own}:
                model.set_params(**nested)
        try:
            return _predictions(model, offer, fold, clock, is_ours)
        except Exception as error:
            refusals.append(error)
            if not isinstance(error, ValueError | TypeError):
                break
    reasons = dict.fromkeys(describe_error(each).partition("\n")[0] for each in refusals)
    if len(reasons) > 1:  # any of them may be the one that the user must mend
        raise ValueError("; then, on the data in another form, ".join(reasons)) from refusals[0]
    raise refusals[0]


def predict_together(
    factories: Sequence[Any], params: dict[str, Any], fold: Fold, seed: int
) -> list[Predictions]:
    """Return the predictions of learners of ours that can share one fit."""
    models, offer = (
        [_build(each, params, seed, is_ours=True) for each in factories],
        as_tables(fold),
    )
    fitted, given = factories[0]._together(models, offer.X_train, offer.y, offer.X_test)
    probas = (_in_declared_order(each, _columns(fitted, offer), fold, 0.0) for each in given)
    return [Predictions(None, None, Answer(first_best(proba), proba), {}) for proba in probas]


def _predictions(model: Any, offer: Offer, fold: Fold, clock: Clock, is_ours: bool) -> Predictions:
    has_proba, X_test = hasattr(model, "predict_proba"), offer.X_test
    started = clock.now()
    model.fit(offer.X_train, offer.y, **offer.keywords)
    fitted = clock.now()
    given = model.predict_proba(X_test) if has_proba else model.predict(X_test)
    times = dict(zip(FIT_TIMES, (fitted - started, clock.now() - fitted), strict=True))

    if not has_proba:
        predicted = _decode(given, offer.places, len(fold.test))
        answer = Answer(predicted, decision=_decision(model, offer, fold))
        return Predictions(model, X_test, answer, times)
    proba = _in_declared_order(given, _columns(model, offer), fold, 0.0)
    fault = fault_of(proba)
    if not is_ours and hasattr(model, "predict"):
        # An outside learner may decide by another rule than the highest probability.
        predicted = _decode(model.predict(X_test), offer.places, len(fold.test))
    elif fault and np.isnan(proba).any():
        raise ValueError(fault)  # so there are no labels either
    else:
        predicted = first_best(proba)
    answer = Answer(predicted, fault=fault) if fault else Answer(predicted, proba)
    return Predictions(model, X_test, answer, times)


def _decision(model: Any, offer: Offer, fold: Fold) -> np.ndarray | None:
    """Return a column per class that ranks the rows, if the learner has a decision_function."""
    if not hasattr(model, "decision_function"):
        return None
    given = np.asarray(model.decision_function(offer.X_test), dtype=np.float64)
    columns = _columns(model, offer)
    if len(columns) == 2 and given.size == len(fold.test):
        given = np.column_stack([-given, given])
    elif hasattr(model, "get_params") and any(
        key.endswith("decision_function_shape") and value == "ovo"
        for key, value in model.get_params(deep=True).items()
    ):
        return None  # its columns are pairs of classes, which for three are as many
    if given.shape != (len(fold.test), len(columns)) or not np.isfinite(given).all():
        return None
    return _in_declared_order(given, columns, fold, given.min() - 1)


def _columns(model: Any, offer: Offer) -> np.ndarray:
    labels = model.classes_ if hasattr(model, "classes_") else np.unique(np.asarray(offer.y))
    return _decode(labels, offer.places, len(labels))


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
    if not is_ours:
        np.random.seed(seed)  # for code that draws from the global streams
        random.seed(seed)
    if _is_unseeded(factory) and params.get("random_state") is None:
        params = params | {"random_state": seed}
    if not is_ours:  # it may write to a list or a mapping, which the next job must not see
        params = copy.deepcopy(_mutable_defaults(factory) | params)
    model = factory(**params)
    if not is_ours and hasattr(model, "get_params") and hasattr(model, "set_params"):
        nested = model.get_params(deep=True).items()
        model.set_params(**{k: seed for k, v in nested if k.endswith("random_state") and v is None})
    return model


def _decode(answer: Any, codes: dict[Any, int], length: int) -> np.ndarray:
    labels = np.asarray(answer).ravel().tolist()
    if len(labels) != length:
        raise ValueError(f"predict gave {len(labels)} labels for {length} rows")
    try:
        return np.array([codes[label] for label in labels], dtype=np.int32)
    except KeyError as unknown:
        raise ValueError(f"the learner named the class {unknown}, which y does not hold") from None


def _in_declared_order(answer: Any, columns: np.ndarray, fold: Fold, absent: float) -> np.ndarray:
    """Return the columns by declared class, with `absent` for a class that no training row has."""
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
    proba = np.full((len(given), len(fold.classes)), absent)
    proba[:, columns] = given
    return proba
