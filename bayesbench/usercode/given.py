"""A class, a function or an estimator that a config holds as an object, in place of its name."""

import sys
from functools import partial
from typing import Any, Self

from bayesbench.usercode.reference import OBJECT


class ObjectTarget(str):
    """A name that carries an object. Manifests and messages get the text, workers the object."""

    factory: Any

    @classmethod
    def of(cls, factory: Any, name: str) -> Self:
        given = cls(f"{OBJECT}:{name}")
        given.factory = factory
        return given

    def __eq__(self, other: object) -> bool:
        """Compare the objects as well as the text, since two lambdas share a name."""
        is_another = isinstance(other, ObjectTarget) and other.factory is not self.factory
        return not is_another and super().__eq__(other)

    __hash__ = str.__hash__


def target_of(function: Any) -> str:
    """Return `module:name` if a worker can import the callable so, or else an ObjectTarget."""
    if is_importable(function):
        return f"{function.__module__}:{function.__qualname__}"
    named = function.func if isinstance(function, partial) else function
    return ObjectTarget.of(function, getattr(named, "__name__", type(named).__name__).strip("<>"))


def is_importable(thing: Any, name: str = "") -> bool:
    module = getattr(thing, "__module__", None)
    found = None if module in (None, "__main__") else sys.modules.get(str(module))
    for part in (name or getattr(thing, "__qualname__", "")).split("."):
        found = getattr(found, part, None)
    return found is thing
