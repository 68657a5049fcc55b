"""The `preprocess` section, which a study, a dataset and a learner may each have."""

import json
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from bayesbench.errors import suggest
from bayesbench.preprocess.cuts import METHODS
from bayesbench.preprocess.preparation import NO_CUTS, Preparation, takes_bins
from bayesbench.support.sections import Label, Section, Value, config_error

METHOD_NAMES = [*METHODS, NO_CUTS]


class Discretize(Section):
    method: Annotated[Label | None, Field(examples=METHOD_NAMES)] = None
    bins: Annotated[int, Field(ge=2, le=10_000)] | None = None
    fit_on: Literal["train", "all"] | None = None
    params: dict[Label, Value] | None = None

    @classmethod
    def expand(cls, shorthand: Any) -> Any:
        return {"method": shorthand}

    @field_validator("method")
    @classmethod
    def _is_known(cls, method: str) -> str:
        if method not in METHOD_NAMES and ":" not in method:
            hint = f"{suggest(method, METHOD_NAMES)} Name your own as file.py:function."
            raise config_error(f"'{method}' is not known. {hint}")
        return method

    @model_validator(mode="after")
    def _keys_are_used(self) -> Self:
        if self.bins and self.method and not takes_bins(self.method):
            raise config_error(f"the method {self.method} takes no bins. Remove the key.", "bins")
        if self.params and ":" not in (self.method or ""):
            raise config_error("this key goes with a `method` of your own. Remove it.", "params")
        return self


class Preprocess(Section):
    missing: Literal["keep", "impute", "category"] | None = None
    discretize: Discretize | None = None


def preparation_of(*layers: Preprocess | None) -> Preparation:
    """Later layers override earlier ones, key by key. A method's `params` go with it."""
    keys: dict[str, Any] = {}
    for layer in filter(None, layers):
        given = layer.model_dump(exclude_none=True)
        keys |= given.pop("discretize", {}) | given
        if layer.discretize and layer.discretize.method:
            keys["params"] = json.dumps(dict(sorted((layer.discretize.params or {}).items())))
    return Preparation(**keys)
