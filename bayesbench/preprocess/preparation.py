"""The table of steps, and the sequence of them that prepares a dataset for a learner."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from bayesbench.preprocess.column_steps import (
    NO_CUTS,
    Cut,
    Encode,
    Impute,
    MarkMissing,
    Scale,
    Select,
    describe_method,
    takes_bins,
)
from bayesbench.preprocess.outside_step import OutsideStep
from bayesbench.preprocess.row_steps import DropIncomplete, FlipClasses, RemoveValues, Resample
from bayesbench.preprocess.step import Step
from bayesbench.usercode.reference import Reference

__all__ = ["NO_CUTS", "PLAIN_KEY", "STEPS", "Cut", "Preparation", "describe_method", "takes_bins"]

# Every stored key starts with these entries, in this order.
PLAIN_KEY = {"missing": "keep", "method": NO_CUTS, "bins": 10, "fit_on": "train"}

# In the order in which they run, for which docs/preprocessing.md gives the reasons. Any
# OutsideStep comes after them.
STEPS: tuple[type[Step], ...] = (
    RemoveValues,
    DropIncomplete,
    FlipClasses,
    Impute,
    Scale,
    Select,
    Resample,
    Cut,
    MarkMissing,
    Encode,
)


@dataclass(frozen=True)
class Preparation:
    """The steps for one dataset and one learner, in the order of their table."""

    steps: tuple[Step, ...] = ()

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        """Return the steps that these keys of `preprocess` ask for."""
        steps: list[Step] = []
        for kind in STEPS:
            keys = settings.get(kind.name)
            if keys is not None and (not kind.methods or keys.get("method") in kind.methods):
                step = kind(**keys)
                # A key records the cuts' settings even where there are no cuts.
                if kind is Cut or step.effective(has_numeric=True, has_missing=True):
                    steps.append(step)
        for position, keys in enumerate(settings.get(OutsideStep.name, ())):
            steps.append(OutsideStep.of(position, keys))
        return cls(tuple(steps))

    @classmethod
    def from_key(cls, key: Mapping[str, Any]) -> Self:
        """Return the steps that a manifest records."""
        cut = {name: key[name] for name in ("method", "bins", "fit_on")}
        cut["params"] = json.dumps(key.get("params", {}))
        missing = {"method": key["missing"], "fit_on": key.get("missing_fit_on", key["fit_on"])}
        return cls.of({**key, "missing": missing, Cut.name: cut})

    @property
    def cut(self) -> Cut:
        return next((step for step in self.steps if isinstance(step, Cut)), Cut())

    @property
    def outside(self) -> list[OutsideStep]:
        return [step for step in self.steps if isinstance(step, OutsideStep)]

    @property
    def of_dataset(self) -> tuple[Step, ...]:
        """The steps that change the dataset itself, which planning applies."""
        return tuple(step for step in self.effective().steps if step.changes_test_rows)

    def of_jobs(self) -> Self:
        """Return the steps that are left to a worker."""
        return replace(self, steps=tuple(s for s in self.steps if not s.changes_test_rows))

    def references(self) -> dict[str, Reference]:
        """Return the code of the outside steps, by the part that each plays."""
        return {step.seed_name: step.code for step in self.outside if step.code}

    def key(self) -> dict[str, Any]:
        """Return what the keys of results hash. Only a step that is asked for adds to it."""
        key = PLAIN_KEY | {name: v for step in self.steps for name, v in step.key().items()}
        for step in self.steps:
            if isinstance(step, Impute) and step.fit_on != key["fit_on"]:
                key["missing_fit_on"] = step.fit_on
        if self.outside:
            key[OutsideStep.name] = [step.key()[step.name] for step in self.outside]
        return key

    def effective(self, has_numeric: bool = True, has_missing: bool = True) -> Self:
        """Drop what does nothing to a dataset, so that variants share its jobs."""
        if any(step.fit_on == "all" for step in self.outside):  # it runs early, and may make either
            has_numeric = has_missing = True
        steps = (step.effective(has_numeric, has_missing) for step in self.steps)
        return replace(self, steps=tuple(filter(None, steps)))

    def fitted_on(self, rows: str) -> tuple[Step, ...]:
        """Return the steps that run before the split ("all"), or within it ("train")."""
        chosen, fit_on = [], "train"
        for step in self.effective().steps:
            if step.changes_test_rows:
                continue
            if step.learns:
                fit_on = step.fit_on
            elif isinstance(step, Encode):  # as late as can be, so that other steps see labels
                fit_on = self.outside[0].fit_on if self.outside else "train"
            # Any other step that learns nothing runs with the one before it.
            if fit_on == rows:
                chosen.append(step)
        return (*(self.of_dataset if rows == "all" else ()), *chosen)
