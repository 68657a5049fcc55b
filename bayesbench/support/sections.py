"""The base of every config section, and the translation of pydantic's errors."""

import math
from collections.abc import Iterator
from numbers import Integral, Real
from os import PathLike
from typing import Annotated, Any, NamedTuple, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from bayesbench.errors import all_of, hint, likely_meant, suggest
from bayesbench.support.documents import Origin, Place, Unquoted


def config_error(message: str, *place: str | int) -> PydanticCustomError:
    """Return an error for a validator to raise; `place` leads to the faulty key."""
    return config_errors([(place, message)])


def config_errors(faults: list[tuple[Place, str]]) -> PydanticCustomError:
    """Return one error for several faults, each with the place of its key."""
    message = " ".join(message for _, message in faults)
    return PydanticCustomError("config_error", "{message}", {"message": message, "faults": faults})


def _as_text(value: Any) -> Any:
    return str(value) if isinstance(value, str | int | float | PathLike) else value


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | int | float) else value


def _as_values(value: Any) -> Any:
    if isinstance(value, Unquoted):
        return value.guess()
    if isinstance(value, dict):
        return {_as_values(key): _as_values(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_as_values(item) for item in value]
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real) and not math.isnan(value):
        return float(value)
    # Anything else could be neither keyed in the store nor written to the manifest.
    raise config_error(f"{value!r} is not text, a number, a flag, a list or a mapping.")


Item = TypeVar("Item")
OneOrMore = Annotated[list[Item], BeforeValidator(_as_list)]
Label = Annotated[str, BeforeValidator(_as_text)]
Name = Annotated[Label, Field(min_length=1, max_length=200)]
Count = Annotated[int, Field(ge=1)]
Value = Annotated[Any, BeforeValidator(_as_values)]


class _UnknownKey(NamedTuple):
    """Stands in for an unknown key's value, since pydantic's error does not say whose key it is."""

    section: type[BaseModel]
    key: str

    @property
    def cure(self) -> str:
        fields = self.section.model_fields
        if ":" in self.key:
            return "Put a space after the colon."
        homes = [f"`{name}`" for name in fields if self.key in _keys_of(fields[name].annotation)]
        if homes and not hint(self.key, fields):
            return f"It belongs under {' or '.join(homes)}."
        return suggest(self.key, fields)


def _keys_of(annotation: Any) -> Iterator[str]:
    """Yield the keys of each section that a field may hold."""
    parts = get_args(annotation)
    if not parts and isinstance(annotation, type) and issubclass(annotation, Section):
        yield from annotation.model_fields
        parts = tuple(annotation.__subclasses__())
    for part in parts:
        yield from _keys_of(part)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def expand(cls, shorthand: Any) -> Any:
        """Return the mapping that a bare word stands for."""
        return shorthand

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: Any) -> Any:
        given = given if isinstance(given, dict | BaseModel) else cls.expand(given)
        if not isinstance(given, dict):
            return given
        # pydantic refuses the unknown keys, and so goes on to find the faults of the known ones.
        known = cls.model_fields
        unknown = {str(key): _UnknownKey(cls, str(key)) for key in given if key not in known}
        return {
            key: value for key, value in given.items() if key in known and value is not None
        } | unknown


Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], given: Any, origin: Origin) -> Model:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        errors = _without_misspelt(error.errors())
    faults = [fault for each in errors for fault in _faults(each, given)]
    faults.sort(key=lambda fault: origin.lines.get(origin.overlay + fault[0], 0))
    raise all_of(origin.describe(*fault) for fault in faults)


def _without_misspelt(errors: list[ErrorDetails]) -> list[ErrorDetails]:
    """Drop the lack of a key that an unknown one is taken to mean, which is the same mistake."""
    meant = {
        (*error["loc"][:-1], name)
        for error in errors
        if isinstance(unknown := error["input"], _UnknownKey)
        for name in likely_meant(unknown.key, unknown.section.model_fields)
    }
    return [error for error in errors if error["type"] != "missing" or error["loc"] not in meant]


def _faults(error: ErrorDetails, given: Any) -> list[tuple[Place, str]]:
    if isinstance(unknown := error["input"], _UnknownKey):
        place = (*_real_place(error["loc"][:-1], given), unknown.key)
        return [(place, f"unknown key. {unknown.cure}")]
    place = _real_place(error["loc"], given)
    if error["type"] == "config_error":
        return [(place + within, message) for within, message in error["ctx"]["faults"]]
    return [_explain(error, place)]


def _explain(error: ErrorDetails, place: Place) -> tuple[Place, str]:
    context, typed = error.get("ctx", {}), error["input"]
    match error["type"]:
        case "missing":
            return place, f"the key '{error['loc'][-1]}' is required. Add it."
        case "literal_error":
            options = context["expected"].replace(" or ", ", ").replace("'", "").split(", ")
            return place, f"'{typed}' is not known. {suggest(typed, options)}"
        case "union_tag_invalid":
            options = context["expected_tags"].replace("'", "").split(", ")
            tag = context["tag"]
            return (*place, "kind"), f"'{tag}' is not known. {suggest(tag, options)}"
        case "union_tag_not_found":
            return place, "the key 'kind' is required. Add it."
        case "model_type" | "model_attributes_type" | "dict_type":
            return place, f"expected `key: value` pairs, not {typed!r}."
        case "too_short" | "string_too_short":
            return place, "this is empty. Give at least one."
    wanted = error["msg"].removeprefix("Input ").partition(", unable")[0]
    return place, f"{wanted}, not {typed!r}."


def _real_place(location: Place, given: Any) -> Place:
    """Return the location without the names of union members, which pydantic mixes in."""
    place: Place = ()
    for part in location:
        in_list = isinstance(given, list) and isinstance(part, int) and part < len(given)
        if in_list or (isinstance(given, dict) and part in given):
            place, given = (*place, part), given[part]
    return place
