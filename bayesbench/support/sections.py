"""The base of every config section, and the translation of pydantic's errors."""

import math
from numbers import Integral, Real
from os import PathLike
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from bayesbench.errors import BayesbenchError, suggest
from bayesbench.support.documents import Origin, Place, Unquoted


def config_error(message: str, *place: str | int) -> PydanticCustomError:
    """Return an error for a validator to raise; `place` leads to the faulty key."""
    return PydanticCustomError("config_error", "{message}", {"message": message, "place": place})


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
        for key in given:
            if key not in cls.model_fields:
                cure = "Put a space after the colon." if ":" in str(key) else None
                raise config_error(f"unknown key. {cure or suggest(key, cls.model_fields)}", key)
        return {key: value for key, value in given.items() if value is not None}


Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], given: Any, origin: Origin) -> Model:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        messages = dict.fromkeys(origin.describe(*_explain(e, given)) for e in error.errors())
        raise BayesbenchError("\n".join(messages)) from None


def _explain(error: ErrorDetails, given: Any) -> tuple[Place, str]:
    place, context, typed = _real_place(error["loc"], given), error.get("ctx", {}), error["input"]
    match error["type"]:
        case "config_error":
            return place + context["place"], context["message"]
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
