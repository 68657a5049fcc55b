"""Learners and metrics that a config's dict holds as Python objects, in place of their names."""

import inspect
import math
import reprlib
from collections.abc import Callable
from os import PathLike
from typing import Annotated, Any

from pydantic import BeforeValidator, WrapValidator

from bayesbench.errors import describe_error
from bayesbench.learners.registry import SPECS
from bayesbench.support.sections import Label, config_error
from bayesbench.usercode.given import ObjectTarget, target_of
from bayesbench.usercode.instances import Cloner, Copier, learnt_attribute, lost_setting

_TEXT = str | int | float | PathLike | None
_SETTINGS = ("params", "grid", "tune")


def _keep_object(value: Any, as_text: Callable[[Any], str]) -> str:
    return value if isinstance(value, ObjectTarget) else as_text(value)


def _metric_named(metric: Any) -> Any:
    if isinstance(metric, _TEXT):
        return metric
    is_scorer = hasattr(metric, "get_metadata_routing")  # scikit-learn's, which takes a model
    if not callable(metric) or inspect.isclass(metric) or is_scorer:
        raise config_error(
            f"{_shown(metric)} is not a metric. Give a metric's name, or a function of the true "
            "classes and the predictions, such as sklearn.metrics.f1_score."
        )
    return target_of(metric)


Target = Annotated[Label, WrapValidator(_keep_object)]
MetricTarget = Annotated[Target, BeforeValidator(_metric_named)]


def with_learner_named(entry: dict[str, Any]) -> dict[str, Any]:
    """Return the entry with its learner as text, and an instance's own settings in `params`."""
    learner = entry.get("learner")
    if not isinstance(entry.get("name"), _TEXT):
        raise config_error("a name is text. An object goes under the key `learner`.", "name")
    if isinstance(learner, _TEXT):
        return entry
    if hasattr(learner, "fit") and not inspect.isclass(learner):
        return _from_instance(learner, entry)
    if not callable(learner):
        raise config_error(
            f"{_shown(learner)} is not a learner. Give a learner's name, a classifier with `fit` "
            "and `predict`, its class, or a function that returns one. To name it, write "
            '{"name": ..., "learner": ...}.'
        )
    return entry | {"learner": _built_in_name(learner) or target_of(learner)}


def _from_instance(model: Any, entry: dict[str, Any]) -> dict[str, Any]:
    name = type(model).__name__
    if not hasattr(model, "get_params"):
        _check_copy(model, entry)
    try:
        factory = Cloner(model) if hasattr(model, "get_params") else Copier(model)
    except Exception as error:
        raise config_error(
            f"{name} cannot be copied ({describe_error(error)}). Give its class, or a function "
            "that returns a new one."
        ) from None
    if isinstance(factory, Cloner) and (setting := lost_setting(model)):
        raise config_error(
            f"{name}'s `{setting}` was changed, but is no parameter, so the clones that are fitted "
            "would lack it. Make it a parameter of `__init__`, or give a function that sets it."
        )
    sections = [entry.get(section) or {} for section in _SETTINGS]
    if isinstance(factory, Copier) or not all(isinstance(each, dict) for each in sections):
        return entry | {"learner": ObjectTarget.of(factory, name)}
    taken = tuple(f"{key}__" for section in sections for key in section)
    own = {k: v for k, v in _settings(factory.estimator).items() if not f"{k}__".startswith(taken)}
    plain = {key: value for key, value in own.items() if _is_plain(value)}
    learner = _built_in_name(type(model))
    if not learner or len(plain) < len(own) or any(SPECS[learner].fault(*s) for s in own.items()):
        learner = ObjectTarget.of(factory, name)
    return entry | {"learner": learner, "params": plain | sections[0]}


def _check_copy(model: Any, entry: dict[str, Any]) -> None:
    name = type(model).__name__
    cure = "Give its class, or let that inherit from scikit-learn's BaseEstimator."
    for section in filter(entry.get, _SETTINGS):
        raise config_error(f"{name} has no get_params, so this cannot be set. {cure}", section)
    if learnt := learnt_attribute(model, in_any_name=True):
        raise config_error(
            f"{name} is fitted, and has no get_params to be cloned by: its `{learnt}` is not that "
            f"of a new one. {cure}"
        )


def _built_in_name(cls: Any) -> str:
    target = target_of(cls)
    return next((name for name, spec in SPECS.items() if spec.target == target), "")


def _settings(estimator: Any) -> dict[str, Any]:
    """Return the parameters that differ from their defaults, in nested estimators too."""
    params = estimator.get_params(deep=True)
    changed = {}
    for key, value in params.items():
        owner, _, name = key.rpartition("__")
        declared = inspect.signature(type(params.get(owner, estimator))).parameters.get(name)
        # One that `**kwargs` takes has no default to go by.
        if repr(value) != repr(declared.default if declared else None):
            changed[key] = value
    return changed


def _is_plain(value: Any) -> bool:
    """Return whether `params` would give a value back unchanged. A tuple would become a list."""
    if type(value) is dict:
        return all(type(key) is str and _is_plain(item) for key, item in value.items())
    if type(value) is list:
        return all(map(_is_plain, value))
    if type(value) is float:
        return math.isfinite(value)
    return value is None or type(value) in (str, int, bool)


def _shown(thing: Any) -> str:
    text = reprlib.repr(thing)
    return f"this {type(thing).__name__}" if "\n" in text or "..." in text else text
