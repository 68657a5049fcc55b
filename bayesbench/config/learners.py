"""An entry of `learners`, and its expansion into one named learner per grid point."""

import itertools
import math
from collections import Counter
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from bayesbench.config.objects import Target, with_learner_named
from bayesbench.config.preprocess import Preprocess
from bayesbench.errors import suggest
from bayesbench.learners.registry import SPECS
from bayesbench.support.documents import Origin, Place
from bayesbench.support.sections import Label, Name, OneOrMore, Section, Value, config_error

MAX_GRID = 10_000
Grid = dict[Label, Annotated[OneOrMore[Value], Field(min_length=1)]]


def grid_points(grid: Grid) -> list[dict[str, Any]]:
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]


class LearnerEntry(Section):
    name: Name | None = None
    learner: Target = ""
    params: dict[Label, Value] = {}
    grid: Grid = {}
    tune: Grid = {}
    tune_on: Name | None = None  # by default, the study's first score of predictions
    tune_folds: Annotated[int, Field(ge=2, le=100)] = 5
    preprocess: Preprocess | None = None
    input: Literal["one_hot", "codes", "frame"] | None = None
    skip: OneOrMore[Label] = []

    @classmethod
    def expand(cls, shorthand: Any) -> Any:
        return {"learner": shorthand}

    @model_validator(mode="before")
    @classmethod
    def _take_object(cls, given: Any) -> Any:
        if isinstance(given, cls):
            return given
        return with_learner_named(given if isinstance(given, dict) else cls.expand(given))

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.learner = self.learner or self.name or ""
        if not self.learner:
            raise config_error("the key 'learner' is required. Add it.")
        for first, second in itertools.combinations(("params", "grid", "tune"), 2):
            for key in getattr(self, first).keys() & getattr(self, second).keys():
                raise config_error(f"this is in `{first}` too. Keep one of them.", second, key)
        for section in ("grid", "tune"):
            if (size := math.prod(map(len, getattr(self, section).values()))) > MAX_GRID:
                raise config_error(
                    f"{size:,} combinations pass the limit of {MAX_GRID:,}.", section
                )
        for key in sorted({"tune_on", "tune_folds"} & self.model_fields_set):
            if not self.tune:
                raise config_error("this needs `tune`. Add that, or remove it.", key)
        if ":" not in self.learner:
            self._check_built_in()
        return self

    def _check_built_in(self) -> None:
        spec = SPECS.get(self.learner)
        if spec is None:
            module, _, attribute = self.learner.rpartition(".")
            cure = suggest(self.learner, SPECS)
            if module and attribute[:1].isupper():
                cure = f"Did you mean '{module}:{attribute}'?"
            raise config_error(
                f"unknown learner '{self.learner}'. {cure} `bayesbench learners` lists ours; "
                "name any other as module:Class or file.py:Class.",
                "learner",
            )
        if self.input:
            raise config_error("this key is for outside learners alone. Remove it.", "input")
        single = {key: [value] for key, value in self.params.items()}
        for section, given in (("params", single), ("grid", self.grid), ("tune", self.tune)):
            for key, values in given.items():
                for value in values:
                    if fault := spec.fault(key, value):
                        raise config_error(fault, section, key)


@dataclass(frozen=True)
class ConfiguredLearner:
    """One learner of a study, under the name that the results give it."""

    name: str
    family: str  # the name without its grid point
    params: dict[str, Any]
    entry: LearnerEntry
    place: Place


def expand_learners(entries: list[LearnerEntry], origin: Origin) -> list[ConfiguredLearner]:
    learners = []
    for index, entry in enumerate(entries):
        family = entry.name or entry.learner.rpartition(":")[2]
        for point in grid_points(entry.grid):
            name = _named(family, point)
            learners.append(
                ConfiguredLearner(name, family, entry.params | point, entry, ("learners", index))
            )
    uses = Counter(learner.name for learner in learners)
    named: dict[str, ConfiguredLearner] = {}
    for learner in learners:
        if uses[learner.name] > 1 and not learner.entry.name:
            settings = learner.params | dict.fromkeys(learner.entry.tune, "tuned")
            learner = replace(learner, name=_named(learner.family, settings))
        if learner.name in named:
            raise origin.error(
                learner.place,
                f"two learners are called '{learner.name}'. Give each its own `name`.",
            )
        named[learner.name] = learner
    return list(named.values())


def _named(family: str, params: dict[str, Any]) -> str:
    settings = ", ".join(f"{key}={value}" for key, value in params.items())
    return f"{family}({settings})" if settings else family
