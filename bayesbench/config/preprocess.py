"""The `preprocess` section, which a study, a dataset and a learner may each have."""

import json
from collections.abc import Mapping
from dataclasses import fields
from typing import Annotated, Any, Literal, Self

from pydantic import Field, create_model, field_validator, model_serializer, model_validator

from bayesbench.errors import suggest
from bayesbench.preprocess.cuts import METHODS
from bayesbench.preprocess.preparation import NO_CUTS, STEPS, Cut, Preparation, takes_bins
from bayesbench.support.documents import Origin, Place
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


class _StepSection(Section):
    """The keys of a step. A bare value stands for the first of them."""

    @classmethod
    def expand(cls, shorthand: Any) -> Any:
        return {next(iter(cls.model_fields)): shorthand}

    @model_serializer(mode="wrap")
    def _shortened(self, dump: Any) -> Any:
        keys, first = dump(self), next(iter(type(self).model_fields))
        return keys[first] if keys.keys() == {first} else keys

    @classmethod
    def __get_pydantic_json_schema__(cls, core: Any, handler: Any) -> Any:
        whole = handler(core)
        return {
            "anyOf": [next(iter(handler.resolve_ref_schema(whole)["properties"].values())), whole]
        }


def _methods(name: str) -> list[str]:
    """Return the methods that the steps of this name offer, with the one that asks for none."""
    steps = [step for step in STEPS if step.name == name and step.methods]
    methods = [method for step in steps for method in (step.off, *step.methods)]
    return METHOD_NAMES if name == Cut.name else list(dict.fromkeys(methods))


def _section(name: str) -> Any:
    """Return the section for a key of `preprocess`, made from the fields of its steps."""
    if name == Cut.name:
        return Discretize
    types: dict[str, Any] = {
        each.name: each.type for step in STEPS if step.name == name for each in fields(step)[1:]
    }
    if methods := _methods(name):
        types["method"] = Literal[*methods]
    types["fit_on"] = Literal["train", "all"]
    keys: dict[str, Any] = {key: (kind | None, None) for key, kind in types.items()}
    return create_model(name.title().replace("_", ""), __base__=_StepSection, **keys)


_SECTIONS: dict[str, Any] = {step.name: (_section(step.name) | None, None) for step in STEPS}


class Preprocess(create_model("Steps", __base__=Section, **_SECTIONS)):  # type: ignore[misc]
    """The steps that prepare the data."""

    def stated(self) -> dict[str, dict[str, Any]]:
        """Return the keys that are set, by the name of their step."""
        return {name: {k: v for k, v in keys if v is not None} for name, keys in self if keys}


def preparation_of(*layers: Preprocess | None) -> Preparation:
    """Return the steps that the layers ask for. A later one overrides the others, key by key."""
    settings: dict[str, dict[str, Any]] = {"missing": {}, Cut.name: {}}
    for layer in filter(None, layers):
        for name, keys in layer.stated().items():
            if name == Cut.name and "method" in keys:  # a method's `params` go with it
                keys["params"] = json.dumps(dict(sorted(keys.get("params", {}).items())))
            settings[name] = settings.get(name, {}) | keys
    settings["missing"].setdefault("fit_on", settings[Cut.name].get("fit_on", "train"))
    return Preparation.of(settings)


def check_steps(layers: Mapping[Place, Preprocess | None], origin: Origin) -> None:
    """Refuse settings of a step that nothing asks for, and a learner's change of the test rows."""
    stated = {place: layer for place, layer in layers.items() if layer}
    steps = {place: preparation_of(layer).effective().steps for place, layer in stated.items()}
    asked_for = {step.name for each in steps.values() for step in each}
    for place, layer in stated.items():
        for name, keys in layer.stated().items():
            first = next(iter(type(getattr(layer, name)).model_fields))
            if name not in asked_for and first not in keys:
                options = f": {', '.join(methods)}" if (methods := _methods(name)) else ""
                raise origin.error((*place, "preprocess", name), f"add a `{first}`{options}.")
        for step in steps[place]:
            if step.changes_test_rows and place[:1] == ("learners",):
                raise origin.error(
                    (*place, "preprocess", step.name),
                    "this changes the test rows, which all learners must share. Set it for the "
                    "study or a dataset.",
                )
