"""Imports the outside code that is about to run, so that its mistakes show before any work."""

import inspect
import traceback
from collections.abc import Callable
from typing import Any

from bayesbench.config.learners import ConfiguredLearner, grid_points
from bayesbench.document.reader import Origin, Place
from bayesbench.errors import BayesbenchError, suggest
from bayesbench.jobs.job import Task
from bayesbench.learners.registry import SPECS
from bayesbench.planning.plan import Plan
from bayesbench.usercode.loading import resolve
from bayesbench.usercode.reference import Reference


def check_outside_code(plans: list[Plan], pending: set[Task]) -> None:
    imported: dict[Reference, Any] = {}
    for plan in plans:
        origin = plan.config.origin
        due = {result.learner.name: result for result in plan.results if result.task in pending}
        for result in due.values():
            for index, metric in enumerate(plan.config.metrics):
                function = result.task.extras.get(plan.stored_as[metric.name])
                if function and not callable(
                    _import(function, ("metrics", index), origin, imported)
                ):
                    raise origin.error(("metrics", index), f"{metric.metric} is not a function.")
            if result.learner.entry.learner not in SPECS:
                check_learner(result.learner, result.task.learner, origin, imported)


def check_learner(
    learner: ConfiguredLearner,
    code: Reference,
    origin: Origin,
    seen: dict[Reference, Any] | None = None,
) -> None:
    factory = _import(code, (*learner.place, "learner"), origin, {} if seen is None else seen)
    _check_class(factory, learner, origin)


def _import(reference: Reference, place: Place, origin: Origin, seen: dict[Reference, Any]) -> Any:
    try:
        if reference not in seen:
            seen[reference] = resolve(reference)
        return seen[reference]
    except BayesbenchError as error:
        raise origin.error(place, str(error)) from None
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame.lineno for frame in frames if frame.filename == reference.module]
        where = f"{reference.module}, line {own[-1]}," if own else reference.module
        raise origin.error(
            place, f"{where} fails on import: {type(error).__name__}: {error}"
        ) from None


def _check_class(factory: Callable[..., Any], learner: ConfiguredLearner, origin: Origin) -> None:
    def place_of(key: str) -> Place:
        entry = learner.entry
        section = "grid" if key in entry.grid else "tune" if key in entry.tune else "params"
        return (*learner.place, section, key)

    target = learner.entry.learner
    if not callable(factory):
        raise origin.error(learner.place, f"{target} is not a class. Name one.")
    accepted = inspect.signature(factory).parameters
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted.values()):
        for key in learner.params | learner.entry.tune:
            if key not in accepted:
                message = f"{target} has no parameter '{key}'. {suggest(key, accepted)}"
                raise origin.error(place_of(key), message)
    try:
        for candidate in grid_points(learner.entry.tune):
            model = factory(**learner.params, **candidate)
            if hasattr(model, "_parameter_constraints"):
                model._validate_params()
    except Exception as error:
        named = [key for key in learner.params | learner.entry.tune if f"'{key}'" in str(error)]
        place = place_of(named[0]) if named else learner.place
        raise origin.error(place, f"{target} cannot be built: {error}") from None
    if not hasattr(model, "fit") or not any(
        hasattr(model, m) for m in ("predict", "predict_proba")
    ):
        message = f"{target} needs the method `fit`, and `predict` or `predict_proba`."
        raise origin.error(learner.place, message)
    if hasattr(model, "__sklearn_tags__") and _estimator_type(model) in ("regressor", "clusterer"):
        raise origin.error(learner.place, f"{target} is not a classifier. Name one.")


def _estimator_type(model: Any) -> str | None:
    try:
        return model.__sklearn_tags__().estimator_type
    except AttributeError:  # a mixin without scikit-learn's base class
        return None
