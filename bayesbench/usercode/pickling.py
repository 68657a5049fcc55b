"""Pickles the classes and functions of a notebook whole, with their annotations."""

import io
import sys
import typing
from collections import ChainMap
from collections.abc import Callable
from functools import cache, cached_property, lru_cache, partial
from types import FunctionType
from typing import Any

import cloudpickle

from bayesbench.usercode.given import is_importable

ARE_LAZY = sys.version_info >= (3, 14)
# What a class keeps to evaluate lazy annotations. It takes in the whole body and its line number.
LAZY_MEMBERS = {"__annotate__", "__annotate_func__", "__annotations_cache__", "__classdictcell__"}
_OF_FUNCTION = (
    *("__name__", "__qualname__", "__module__", "__doc__"),
    *("__defaults__", "__kwdefaults__", "__dict__"),
)


def annotations_of(thing: type | FunctionType) -> dict[str, Any]:
    """Return the annotations' values, or their text if one of them cannot be evaluated.

    Values come first since code may read them, so that an edit to one must change a digest.
    """
    if sys.version_info >= (3, 14):
        from annotationlib import Format, get_annotations

        try:
            return get_annotations(thing)
        except Exception:
            return get_annotations(thing, format=Format.STRING)
    if isinstance(thing, type):
        return vars(thing).get("__annotations__", {})
    return thing.__annotations__


def _reduce_cached(function: Any) -> Any:
    if is_importable(function):
        return function.__qualname__
    return _cached, (function.__wrapped__, function.cache_parameters())


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def _reduce_property(member: Any) -> Any:
    return cached_property, (member.func,), {"attrname": member.attrname}


def _reduce_alias(alias: Any) -> Any:
    if is_importable(alias, alias.__name__):
        return alias.__name__
    kind: Callable[..., Any] = type(alias)
    return partial(kind, type_params=alias.__type_params__), (alias.__name__, alias.__value__)


def _reduce_forward_reference(reference: Any) -> Any:
    """Pickle a forward reference as its text, since it also holds all the notebook's variables."""
    return typing.ForwardRef, (reference.__forward_arg__,)


REDUCERS: ChainMap[type, Any] = ChainMap(
    {type(cache(len)): _reduce_cached, cached_property: _reduce_property},
    cloudpickle.Pickler.dispatch_table,
)
if sys.version_info >= (3, 12):
    REDUCERS[typing.TypeAliasType] = _reduce_alias
if ARE_LAZY:
    REDUCERS[typing.ForwardRef] = _reduce_forward_reference


class _Pickler(cloudpickle.Pickler):
    """A cloudpickler that also sends what functools has wrapped, without the cached values."""

    dispatch_table = REDUCERS

    def reducer_override(self, thing: Any) -> Any:
        """Send lazy annotations as the digest reads them.

        cloudpickle fails on a function's if one names what is not defined, and sends a class's
        only if they happen to have been read.
        """
        if ARE_LAZY and isinstance(thing, FunctionType) and not is_importable(thing):
            return super().reducer_override(_with_annotations_read(thing))
        reduced = super().reducer_override(thing)
        if not (isinstance(thing, type) and isinstance(reduced, tuple) and reduced[2:]):
            return reduced
        if ARE_LAZY:
            members, _ = reduced[2]
            for name in LAZY_MEMBERS:
                members.pop(name, None)
            members["__annotations__"] = annotations_of(thing)
        # Without its tracking id, each load makes a new class, free of what a fit put in the last.
        make, (*definition, _, extra), *rest = reduced
        return make, (*definition, None, extra), *rest


def _with_annotations_read(function: FunctionType) -> FunctionType:
    """Return a copy of a function with its annotations evaluated, leaving the user's as it is."""
    copy = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    for field in _OF_FUNCTION:
        setattr(copy, field, getattr(function, field))
    copy.__annotations__ = annotations_of(function)
    return copy


def dumps(thing: Any) -> bytes:
    file = io.BytesIO()
    _Pickler(file).dump(thing)
    return file.getvalue()
