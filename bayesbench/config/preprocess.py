"""The `preprocess` section, which a study, a dataset and a learner may each have."""

import inspect
import json
from collections.abc import Mapping
from dataclasses import fields
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import Field, create_model, field_validator, model_serializer, model_validator

from bayesbench.config.objects import Target, with_learner_named
from bayesbench.errors import suggest
from bayesbench.preprocess.cuts import METHODS
from bayesbench.preprocess.preparation import NO_CUTS, STEPS, Cut, Preparation, takes_bins
from bayesbench.support.documents import Origin, Place
from bayesbench.support.sections import Label, Section, Value, config_error
from bayesbench.usercode.given import ObjectTarget, target_of
from bayesbench.usercode.instances import Copier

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


class StepEntry(Section):
    """A transformer or a sampler under `steps`."""

    step: Target
    params: dict[Label, Value] = {}
    input: Literal["one_hot", "codes", "frame"] = "one_hot"
    fit_on: Literal["train", "all"] = "train"

    @classmethod
    def expand(cls, shorthand: Any) -> Any:
        return {"step": shorthand}

    @model_validator(mode="before")
    @classmethod
    def _take_object(cls, given: Any) -> Any:
        if isinstance(given, cls):
            return given
        keys = given if isinstance(given, dict) else cls.expand(given)
        if isinstance(step := keys.get("step"), str | None):
            return keys
        if inspect.isclass(step):
            return keys | {"step": target_of(step)}
        if hasattr(step, "fit"):  # it is copied for each fit, as a learner is
            named = with_learner_named({"learner": step, "params": keys.get("params")})
            return keys | {"step": named["learner"], "params": named["params"] or {}}
        if hasattr(step, "fit_resample"):
            return keys | {"step": ObjectTarget.of(Copier(step), type(step).__name__)}
        if callable(step):
            return keys | {"step": target_of(step)}
        raise config_error("this is no step. Give a transformer, a sampler, or the name of one.")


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
    if any(step.learns for step in STEPS if step.name == name):
        types["fit_on"] = Literal["train", "all"]
    keys: dict[str, Any] = {key: (kind | None, None) for key, kind in types.items()}
    return create_model(name.title().replace("_", ""), __base__=_StepSection, **keys)


_SECTIONS: dict[str, Any] = {step.name: (_section(step.name) | None, None) for step in STEPS}


class Preprocess(create_model("Steps", __base__=Section, **_SECTIONS)):  # type: ignore[misc]
    """The steps that prepare the data."""

    steps: list[StepEntry] | None = None

    @field_validator("steps", mode="before")
    @classmethod
    def _as_list(cls, given: Any) -> Any:
        return given if isinstance(given, list | tuple) else [given]

    @field_validator("steps")
    @classmethod
    def _keep_their_order(cls, steps: list[StepEntry]) -> list[StepEntry]:
        for index, (earlier, later) in enumerate(pairwise(steps), start=1):
            if (earlier.fit_on, later.fit_on) == ("train", "all"):
                message = "this would run before the split, and so before the step above it."
                raise config_error(f"{message} List it first, or remove it.", index, "fit_on")
        return steps

    def stated(self) -> dict[str, dict[str, Any]]:
        """Return the keys that are set, by the name of their step, but for those of `steps`."""
        sections = {name: keys for name, keys in self if keys and name in _SECTIONS}
        return {name: {k: v for k, v in keys if v is not None} for name, keys in sections.items()}


def preparation_of(*layers: Preprocess | None) -> Preparation:
    """Return the steps that the layers ask for. A later one overrides the others, key by key."""
    settings: dict[str, Any] = {"missing": {}, Cut.name: {}}
    for layer in filter(None, layers):
        for name, keys in layer.stated().items():
            if name == Cut.name and "method" in keys:  # a method's `params` go with it
                keys["params"] = json.dumps(dict(sorted(keys.get("params", {}).items())))
            settings[name] = settings.get(name, {}) | keys
        if layer.steps is not None:
            settings["steps"] = [dict(entry) for entry in layer.steps]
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
            if keys.get("method") == "drop" and "fit_on" in keys:
                message = "`drop` takes incomplete rows out of the whole dataset. Remove this key."
                raise origin.error((*place, "preprocess", name, "fit_on"), message)
        if layer.label_noise and place[:1] == ("learners",):
            raise origin.error(
                (*place, "preprocess", "label_noise"),
                "all learners must share the noise. Set it for the study or a dataset.",
            )
        for step in steps[place]:
            if step.changes_test_rows and place[:1] == ("learners",):
                raise origin.error(
                    (*place, "preprocess", step.name),
                    "this changes the test rows, which all learners must share. Set it for the "
                    "study or a dataset.",
                )
