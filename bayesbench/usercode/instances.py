"""Makes a new model from a user's instance, and refuses one that is fitted already."""

import copy
import dis
import inspect
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from types import FunctionType, MethodType, ModuleType
from typing import Any

from bayesbench.usercode.fingerprint import Fingerprint, instructions_of
from bayesbench.usercode.reference import is_users
from bayesbench.usercode.state import cells_of, is_librarys, members_of

_OPEN = ("bayesbench.usercode", "functools", "types")  # libraries whose objects hold a model
_LONG = 1000  # items, beyond which a container is taken to hold data and no models


class Cloner:
    """A factory for an estimator with `get_params`, which keeps those and nothing learnt."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = _clone(estimator)

    def __call__(self, /, **params: Any) -> Any:
        model = _clone(self.estimator)
        if params:
            model.set_params(**params)
        return model


class Copier:
    """A factory of deep copies, for an object with `fit` but no `get_params`."""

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


def fitted_part(factory: Any, model: Any) -> str:
    """Return a description of a fitted model that a factory or its new `model` holds, or ""."""
    kept = list(_models_within(factory))
    built = [] if inspect.isclass(factory) else list(_models_within(model))
    for part in (*kept, *built):
        # An object that outlasts a call, and keeps no convention, may hold its rows in any name.
        is_opaque = not hasattr(part, "get_params") and any(part is each for each in kept)
        if name := learnt_attribute(part, is_opaque):
            return f"a {type(part).__name__} whose `{name}` is not that of a new one"
    return ""


def learnt_attribute(model: Any, in_any_name: bool) -> str:
    """Name an attribute that differs from what the constructor sets, or return "".

    Unless `in_any_name`, only those count that end in an underscore, as scikit-learn's do.
    """
    accepted, state = _parameters(type(model)), attributes_of(model)
    given = {name.strip("_"): value for name, value in state.items()}
    suspects = [
        name
        for name, value in state.items()
        if name not in accepted and value is not None and not name.startswith("__")
        if (name.endswith("_") and name[0] != "_")
        or (in_any_name and not isinstance(value, str | bool) and not hasattr(value, "fit"))
    ]
    if not suspects:
        return ""
    arguments = {
        name: state.get(name, given.get(name)) for name in accepted if name.strip("_") in given
    }
    try:
        twins = type(model)(**arguments), type(model)(**arguments)
    except Exception:
        return suspects[0]
    return first_difference(model, twins, suspects)


def first_difference(model: Any, twins: tuple[Any, Any], names: list[str]) -> str:
    """Name the first attribute in which a model differs from two twins that agree, or return ""."""
    for name in names:
        own, first, second = (Fingerprint(getattr(m, name, None)).digest for m in (model, *twins))
        if own != first == second:
            return name
    return ""


def attributes_of(thing: Any) -> dict[str, Any]:
    state = object.__getstate__(thing) if hasattr(thing, "__slots__") else None
    slots = state[1] if isinstance(state, tuple) else {}
    return dict(getattr(thing, "__dict__", {})) | slots


def _parameters(cls: type) -> list[str]:
    with suppress(ValueError, TypeError):
        return list(inspect.signature(cls).parameters)
    return []


def _models_within(root: Any) -> Iterator[Any]:
    seen, waiting = {}, [root]
    while waiting:
        if id(thing := waiting.pop()) not in seen:
            seen[id(thing)] = thing
            if not isinstance(thing, type | ModuleType) and hasattr(type(thing), "fit"):
                yield thing
            waiting += _parts(thing)


def _parts(thing: Any) -> list[Any]:
    if isinstance(thing, list | tuple | set | dict):
        items = thing.values() if isinstance(thing, dict) else thing
        return list(items) if len(items) <= _LONG else []
    if isinstance(thing, ModuleType):
        return []
    if isinstance(thing, type | FunctionType) and is_librarys(thing):
        return []
    if isinstance(thing, type):
        return [*members_of(thing).values(), *thing.__bases__]
    if isinstance(thing, FunctionType):
        names = {s.argval for s in instructions_of(thing.__code__) if s.opcode in dis.hasname}
        used = [value for name, value in thing.__globals__.items() if name in names]
        for module in [each for each in used if isinstance(each, ModuleType)]:
            if is_users(vars(module).get("__file__")):
                used += [value for name, value in vars(module).items() if name in names]
        return [*used, *cells_of(thing), thing.__defaults__, thing.__kwdefaults__]
    if isinstance(thing, partial):
        return [thing.func, thing.args, thing.keywords]
    if isinstance(thing, MethodType):
        return [thing.__self__, thing.__func__]
    if isinstance(thing, staticmethod | classmethod):
        return [thing.__func__]
    kind = type(thing)
    is_open = hasattr(kind, "fit") or not is_librarys(kind) or kind.__module__.startswith(_OPEN)
    return [kind, *attributes_of(thing).values()] if is_open else []
