"""Imports the outside code that is about to run, so that its errors show before any work."""

import inspect
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from bayesbench.config.learners import ConfiguredLearner, grid_points
from bayesbench.document.reader import Origin, Place
from bayesbench.errors import BayesbenchError, suggest
from bayesbench.jobs.job import Task
from bayesbench.learners.registry import SPECS
from bayesbench.planning.code import StudyCode
from bayesbench.planning.plan import Plan
from bayesbench.planning.planner import discretizer_place
from bayesbench.usercode.loading import Module, load
from bayesbench.usercode.reference import Reference


def check_outside_code(plans: list[Plan], pending: set[Task]) -> None:
    importer = Importer(plans[0].code)
    for plan in plans:
        origin = plan.config.origin
        due = [result for result in plan.results if result.task in pending]
        for result in {(r.learner.name, r.task.discretizer): r for r in due}.values():
            task = result.task
            for index, metric in enumerate(plan.config.metrics):
                if function := task.extras.get(plan.stored_as[metric.name]):
                    importer.check_function(function, ("metrics", index), origin, 2)
            if task.discretizer:
                place = discretizer_place(result.planned, result.learner)
                keywords = json.loads(task.preparation.params)
                importer.check_function(task.discretizer, place, origin, 1, keywords)
            if result.learner.entry.learner not in SPECS:
                importer.check_learner(result.learner, task.learner, origin)


class Importer:
    """Runs each file once, from its snapshot."""

    def __init__(self, code: StudyCode) -> None:
        self._code = code
        self._modules: dict[str, Module] = {}

    def check_learner(self, learner: ConfiguredLearner, code: Reference, origin: Origin) -> None:
        with self._loaded(code, (*learner.place, "learner"), origin) as factory:
            _check_class(factory, learner, origin)

    def check_function(
        self,
        code: Reference,
        place: Place,
        origin: Origin,
        n_arguments: int,
        keywords: Iterable[str] = (),
    ) -> None:
        with self._loaded(code, place, origin) as function:
            if not callable(function):
                raise origin.error(place, f"{code.attribute} is not a function. Name one.")
            try:
                inspect.signature(function).bind_partial(
                    *range(n_arguments), **dict.fromkeys(keywords)
                )
            except TypeError as error:
                message = f"{code.attribute} cannot take its arguments: {error}."
                raise origin.error(place, message) from None

    @contextmanager
    def _loaded(self, code: Reference, place: Place, origin: Origin) -> Iterator[Any]:
        if code.snapshot not in self._modules:
            self._modules[code.snapshot] = Module(code, self._code.snapshots[code.snapshot].sources)
        with ExitStack() as stack:
            try:
                found = stack.enter_context(load(code, self._modules[code.snapshot]))
            except BayesbenchError as error:
                raise origin.error(place, str(error)) from None
            yield found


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
