"""Imports the outside code that is about to run, so that its errors show before any work."""

import inspect
import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from bayesbench.config.learners import ConfiguredLearner
from bayesbench.errors import BayesbenchError, all_of, suggest
from bayesbench.learners.registry import SPECS
from bayesbench.planning.code import StudyCode
from bayesbench.planning.plan import Plan
from bayesbench.planning.planner import discretizer_place
from bayesbench.support.documents import Origin, Place
from bayesbench.usercode.instances import fitted_part
from bayesbench.usercode.reference import Reference
from bayesbench.workers.job import Task, Tuning


def check_outside_code(plans: list[Plan], pending: set[Task]) -> None:
    for plan in plans:
        code, origin = plan.code, plan.config.origin
        due = [result for result in plan.results if result.task in pending]
        for result in {(r.learner.name, r.task.discretizer): r for r in due}.values():
            task = result.task
            if task.discretizer:
                place = discretizer_place(result.planned, result.learner)
                keywords = json.loads(task.preparation.cut.params)
                _check_function(code, task.discretizer, place, origin, "values", **keywords)
            if result.learner.entry.learner not in SPECS:
                check_learner(code, result.learner, task.learner, origin, task.tuning)


def check_learner(
    code: StudyCode,
    learner: ConfiguredLearner,
    reference: Reference,
    origin: Origin,
    tuning: Tuning | None = None,
) -> None:
    trials = [tuning.params(each) for each in range(len(tuning.candidates))] if tuning else [{}]
    with _loaded(code, reference, (*learner.place, "learner"), origin) as factory:
        _check_class(factory, learner, trials, origin)


def _check_function(
    code: StudyCode,
    reference: Reference,
    place: Place,
    origin: Origin,
    /,
    *arguments: Any,
    **keywords: Any,
) -> None:
    with _loaded(code, reference, place, origin) as function:
        if not callable(function):
            raise origin.error(place, f"{reference.attribute} is not a function. Name one.")
        try:
            inspect.signature(function).bind_partial(*arguments, **keywords)
        except TypeError as error:
            message = f"{reference.attribute} cannot take its arguments: {error}."
            raise origin.error(place, message) from None


@contextmanager
def _loaded(code: StudyCode, reference: Reference, place: Place, origin: Origin) -> Iterator[Any]:
    with ExitStack() as stack:
        try:
            found = stack.enter_context(code.loaded(reference))
        except BayesbenchError as error:
            raise origin.error(place, str(error)) from None
        yield found


def _check_class(
    factory: Callable[..., Any],
    learner: ConfiguredLearner,
    trials: list[dict[str, Any]],
    origin: Origin,
) -> None:
    keys = learner.params | trials[-1]

    def place_of(key: str) -> Place:
        if key not in learner.params:
            return (*learner.place, "tune", *[key] * (key in learner.entry.space))
        section = "grid" if key in learner.entry.grid else "params"
        return (*learner.place, section, key)

    target = learner.entry.learner
    if not callable(factory):
        raise origin.error(
            learner.place,
            f"{target} is neither a class nor a function that returns a classifier. Name one.",
        )
    accepted = inspect.signature(factory).parameters
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted.values())
    if not takes_any and (unknown := [key for key in keys if key not in accepted]):
        raise all_of(
            origin.describe(
                place_of(key), f"{target} has no parameter '{key}'. {suggest(key, accepted)}"
            )
            for key in unknown
        )
    try:
        for candidate in trials:
            model = factory(**learner.params, **candidate)
            if hasattr(model, "_parameter_constraints"):
                model._validate_params()
    except Exception as error:
        named = [key for key in keys if f"'{key}'" in str(error)]
        place = place_of(named[0]) if named else learner.place
        raise origin.error(place, f"{target} cannot be built: {error}{_hint(factory)}") from None
    if not hasattr(model, "fit") or not any(
        hasattr(model, m) for m in ("predict", "predict_proba")
    ):
        message = f"{target} needs the method `fit`, and `predict` or `predict_proba`." + _hint(
            factory
        )
        raise origin.error(learner.place, message)
    if part := fitted_part(factory, model):
        raise origin.error(
            learner.place,
            f"{target} holds a fitted model, which may have seen the test rows: {part}. Build a "
            "new one for each fit. If it was trained on other data, load it within `fit`.",
        )
    if hasattr(model, "__sklearn_tags__") and _estimator_type(model) in ("regressor", "clusterer"):
        raise origin.error(learner.place, f"{target} is not a classifier. Name one.")


def _hint(factory: Callable[..., Any]) -> str:
    """Return advice for a class that wraps other estimators, which YAML cannot build."""
    if not {"steps", "estimator", "estimators"} & inspect.signature(factory).parameters.keys():
        return ""
    return "\nTo use a pipeline or a wrapper, name a function that returns one, as mine.py:make."


def _estimator_type(model: Any) -> str | None:
    try:
        return model.__sklearn_tags__().estimator_type
    except AttributeError:  # a mixin without scikit-learn's base class
        return None
