"""An entry of `learners`, and its expansion into one named learner per grid point."""

import itertools
import math
from collections import Counter
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from bayesbench.config.objects import Target, with_learner_named
from bayesbench.config.preprocess import Preprocess
from bayesbench.config.ranges import AUTO, Range, Space, Tune, Values, has_ranges, stated_values
from bayesbench.errors import suggest
from bayesbench.learners.registry import SPECS
from bayesbench.support.documents import Origin, Place
from bayesbench.support.sections import (
    Label,
    Name,
    OneOrMore,
    Section,
    Value,
    config_error,
    config_errors,
)
from bayesbench.support.text import bare

MAX_GRID = 10_000
Grid = dict[Label, Values]
# What a config must say for learners that papers, Weka and scikit-learn know by other names.
_WELL_KNOWN = {
    "NB": "NaiveBayes CategoricalNB",
    "C4.5": "J48",
    "kNN": "IBk KNeighbors NearestNeighbors",
    "SVM": "SVC SMO",
    "LinearSVM": "LinearSVC",
    "Logistic": "LogisticRegression",
    "LDA": "LinearDiscriminantAnalysis",
    "CART": "DecisionTree",
    "Boosting": "AdaBoostM1",
    "MLP": "MultilayerPerceptron",
    "Majority": "ZeroR Dummy",
    "HistGB": "HistGradientBoosting",
    "XGBoost": "XGB",
    "LightGBM": "LGBM",
    "catboost:CatBoostClassifier": "CatBoost",
    "sklearn.ensemble:GradientBoostingClassifier": "GradientBoosting GBM",
    "sklearn.naive_bayes:BernoulliNB": "BernoulliNB",
    "sklearn.naive_bayes:MultinomialNB": "MultinomialNB",
    "sklearn.discriminant_analysis:QuadraticDiscriminantAnalysis": "QDA",
}


def grid_points(grid: Grid) -> list[dict[str, Any]]:
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]


class LearnerEntry(Section):
    name: Name | None = None
    learner: Target = ""
    params: dict[Label, Value] = {}
    grid: Grid = {}
    tune: Tune = {}
    tune_on: Name | None = None  # by default, the study's first score of predictions
    tune_folds: Annotated[int, Field(ge=2, le=100)] = 5
    preprocess: Preprocess | None = None
    input: Literal["one_hot", "codes", "frame"] | None = None
    skip: OneOrMore[Label] = []

    @classmethod
    def expand(cls, shorthand: Any) -> Any:
        return {"learner": shorthand}

    @property
    def space(self) -> Space:
        """Return the lists and ranges that `tune` spells out, which under `auto` are none."""
        return {} if isinstance(self.tune, str) else self.tune

    @model_validator(mode="before")
    @classmethod
    def _take_object(cls, given: Any) -> Any:
        if isinstance(given, cls):
            return given
        entry = given if isinstance(given, dict) else cls.expand(given)
        if isinstance(word := entry.get("tune"), str):  # it takes no setting from an instance
            return with_learner_named(entry | {"tune": {}}) | {"tune": word}
        return with_learner_named(entry)

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.learner = self.learner or self.name or ""
        if not self.learner:
            raise config_error("the key 'learner' is required. Add it.")
        sections = self._values_by_section()
        for first, second in itertools.combinations(sections, 2):
            for key in sections[first].keys() & sections[second].keys():
                raise config_error(f"this is in `{first}` too. Keep one of them.", second, key)
        for section in ("grid",) if has_ranges(self.space) else ("grid", "tune"):
            if (size := math.prod(map(len, sections[section].values()))) > MAX_GRID:
                raise config_error(
                    f"{size:,} combinations pass the limit of {MAX_GRID:,}.", section
                )
        for key in sorted({"tune_on", "tune_folds"} & self.model_fields_set):
            if not self.tune:
                raise config_error("this needs `tune`. Add that, or remove it.", key)
        if ":" not in self.learner:
            self._check_built_in()
        return self

    def _values_by_section(self) -> dict[str, Grid]:
        single = {key: [value] for key, value in self.params.items()}
        return {"params": single, "grid": self.grid, "tune": stated_values(self.space)}

    def _check_built_in(self) -> None:
        spec = SPECS.get(self.learner)
        if spec is None:
            cure = _cure(self.learner)
            raise config_error(
                f"unknown learner '{self.learner}'. {cure} `bayesbench learners` lists ours; "
                "name any other as module:Class or file.py:Class.",
                "learner",
            )
        if self.input:
            raise config_error("this key is for outside learners alone. Remove it.", "input")
        faults: list[tuple[Place, str]] = []
        for section, given in self._values_by_section().items():
            for key, values in given.items():
                for value in values:
                    if fault := spec.fault(key, value):
                        drawn = self.space.get(key)
                        if isinstance(drawn, Range) and not spec.fault(key, math.ceil(value)):
                            fault += " For whole numbers, write `integer` or `log_integer`."
                        faults.append(((section, key), fault))
                        break
        if faults:
            raise config_errors(faults)


def _cure(learner: str) -> str:
    """Return a sentence on what may be meant by a name that is none of our learners'."""
    module, _, attribute = learner.rpartition(".")
    if module and attribute[:1].isupper():
        return f"Did you mean '{module}:{attribute}'?"
    for route, names in _WELL_KNOWN.items():
        if bare(learner).removesuffix("classifier") in map(bare, names.split()):
            return f"Did you mean '{route}'?"
    return suggest(learner, SPECS)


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
            settings = learner.params | dict.fromkeys(learner.entry.space, "tuned")
            settings |= {"tune": AUTO} if learner.entry.tune == AUTO else {}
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
