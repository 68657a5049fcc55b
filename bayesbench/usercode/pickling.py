"""cloudpickle, which sends the classes and functions of a notebook whole."""

import io
from collections import ChainMap
from functools import cache, cached_property, lru_cache
from typing import Any

import cloudpickle

from bayesbench.usercode.given import is_importable


def _reduce_cached(function: Any) -> Any:
    if is_importable(function):
        return function.__qualname__
    return _cached, (function.__wrapped__, function.cache_parameters())


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def _reduce_property(member: Any) -> Any:
    return cached_property, (member.func,), {"attrname": member.attrname}


REDUCERS = ChainMap(
    {type(cache(len)): _reduce_cached, cached_property: _reduce_property},
    cloudpickle.Pickler.dispatch_table,
)


class _Pickler(cloudpickle.Pickler):
    """It also sends what functools has wrapped, without the cached values."""

    dispatch_table = REDUCERS


def dumps(thing: Any) -> bytes:
    file = io.BytesIO()
    _Pickler(file).dump(thing)
    return file.getvalue()
