"""A digest of a module's variables, by which a worker sees that a fit has left something behind.

Digests can be compared only within one process. They are taken before every fit, so the walk is
left to the C pickler.
"""

import copyreg
import hashlib
import io
import os
import pickle
import sys
import threading
import zlib
from contextlib import suppress
from functools import cache, cached_property
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from bayesbench.usercode.given import is_importable
from bayesbench.usercode.pickling import LAZY_MEMBERS
from bayesbench.usercode.reference import is_users

# Python's own records in a module or a class, some of which appear only once it has been used.
BOOKKEEPING = LAZY_MEMBERS | {
    *("__builtins__", "__cached__", "__loader__", "__spec__", "__warningregistry__"),
    *("__dict__", "__weakref__", "__slotnames__", "__firstlineno__", "_abc_impl"),
    *("__annotations__", "__dataclass_fields__", "__dataclass_params__"),
}
_CACHED: type[Any] = type(cache(len))
_TYPED = ("numba.typed", "numba.experimental")  # numba's containers, which do hold values
_STATELESS = (
    ModuleType,
    type(threading.Lock()),
    type(threading.RLock()),
    io.TextIOWrapper,
    io.BufferedReader,
)


def state_of(module: ModuleType) -> bytes | None:
    """Digest a module's variables, or return None if one is unreadable and so may have changed."""
    file, sums = io.BytesIO(), []
    walker = _Walker(file, 5, buffer_callback=lambda data: sums.append(zlib.crc32(data.raw())))
    try:
        walker.dump(members_of(module))
    except Exception:
        return None
    return hashlib.sha256(file.getvalue() + repr(sums).encode()).digest()


def members_of(owner: ModuleType | type) -> dict[str, Any]:
    """Return the variables of a module or a class, without the modules that it has imported."""
    return {
        name: value
        for name, value in vars(owner).items()
        if name not in BOOKKEEPING and not isinstance(value, ModuleType)
    }


def cells_of(function: FunctionType) -> list[Any]:
    """Return the values that a function has closed over."""
    found = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # the cell is empty
            found.append(cell.cell_contents)
    return found


def is_librarys(thing: type | FunctionType) -> bool:
    """Return whether a class or a function belongs to Python or to an installed package."""
    home = sys.modules.get(thing.__module__)
    if home is None or thing.__module__ == "__main__" or is_users(vars(home).get("__file__")):
        return False
    return isinstance(thing, type) or is_importable(thing)


class _Walker(pickle.Pickler):
    """A pickler that writes each object as the list of its parts, never to be unpickled."""

    def reducer_override(self, thing: Any) -> Any:
        return NotImplemented if thing is list else (list, (), None, iter(_parts(thing)))


def _parts(thing: Any) -> list[Any]:
    kind = type(thing)
    if isinstance(thing, type | FunctionType) and is_librarys(thing):
        return [id(thing)]
    if isinstance(thing, type):
        return [members_of(thing), thing.__bases__]
    if isinstance(thing, FunctionType):
        defaults = thing.__defaults__, thing.__kwdefaults__
        return [id(thing.__code__), defaults, vars(thing), cells_of(thing)]
    if kind is _CACHED:
        is_own = not is_librarys(thing)
        return [thing.cache_info().currsize, thing.__wrapped__] if is_own else [id(thing)]
    if isinstance(thing, staticmethod | classmethod):
        return [thing.__func__]
    if isinstance(thing, property):
        return [thing.fget, thing.fset]
    if isinstance(thing, cached_property):
        return [thing.func]
    if isinstance(thing, BuiltinFunctionType):
        return [thing.__name__, thing.__self__]
    # Compiling is no change: a kernel gives the same answers before and after.
    is_kernel = kind.__module__.startswith("numba.") and not kind.__module__.startswith(_TYPED)
    if is_kernel or isinstance(thing, _STATELESS) or thing is os.environ:
        return [id(thing)]
    if kind.__name__ in ("ufunc", "mappingproxy", "member_descriptor", "getset_descriptor"):
        return [dict(thing)] if kind.__name__ == "mappingproxy" else [id(thing)]
    reducer = copyreg.dispatch_table.get(kind)
    reduced = reducer(thing) if reducer else thing.__reduce_ex__(5)
    if isinstance(reduced, str):
        return [reduced]
    return [*reduced[:3], *(list(items or ()) for items in reduced[3:5])]
