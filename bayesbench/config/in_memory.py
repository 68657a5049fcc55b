"""Data that a config holds as a Python object."""

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator
from pydantic.json_schema import SkipJsonSchema

from bayesbench.support.sections import config_error


@dataclass(frozen=True, eq=False)
class Held:
    """Keeps an array from being compared, copied or written out with the config."""

    value: Any

    def __repr__(self) -> str:
        shape = getattr(self.value, "shape", None) or (len(self.value),)
        return f"<{type(self.value).__name__} in memory, {' x '.join(map(str, shape))}>"


def is_object(given: Any) -> bool:
    """Whether it is a frame, an array or a Dataset, which YAML cannot give."""
    return bool(getattr(given, "shape", None)) or hasattr(type(given), "fingerprint")


def hold(given: Any) -> Held:
    if isinstance(given, Held):
        return given
    if is_object(given) or isinstance(given, list | tuple | range | dict):
        return Held(given)
    cure = "Name a file under `path`." if isinstance(given, str | PathLike) else "Give one."
    raise config_error(f"expected a DataFrame or an array from Python, not {given!r}. {cure}")


def described(given: Any, serialize: Callable[[Any], Any]) -> Any:
    """Serializes a key that takes either an object or something that YAML can give."""
    return repr(given) if isinstance(given, Held) else serialize(given)


InMemory = SkipJsonSchema[
    Annotated[Held, PlainValidator(hold), PlainSerializer(repr, return_type=str)]
]
