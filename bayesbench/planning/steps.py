"""Plans the preprocessing: applies the steps that change a dataset, and finds outside steps."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from bayesbench.config.learners import ConfiguredLearner
from bayesbench.config.preprocess import preparation_of
from bayesbench.config.study import Config
from bayesbench.data.dataset import Dataset
from bayesbench.data.load import Request
from bayesbench.errors import BayesbenchError, describe_error
from bayesbench.planning.checks import check_smote, check_test_rows_unseen
from bayesbench.planning.code import StudyCode
from bayesbench.planning.plan import Plan, PlannedDataset
from bayesbench.preprocess.missing import columns_with_missing
from bayesbench.preprocess.outside_step import OutsideStep
from bayesbench.preprocess.preparation import Preparation
from bayesbench.preprocess.row_steps import Resample
from bayesbench.preprocess.whole import changed
from bayesbench.usercode.instances import fitted_part
from bayesbench.usercode.snapshot import versions_of

Prepared = tuple[Dataset, bool, np.ndarray | None]


def dataset_after_steps(
    config: Config, request: Request, dataset: Dataset, has_missing: bool
) -> Prepared:
    """Return the dataset that is split, whether it misses a value, and its rows' numbers."""
    study, entry = config.study, request.entry
    if not (steps := preparation_of(study.preprocess, entry.preprocess).of_dataset):
        return dataset, has_missing, None
    check_test_rows_unseen(request, dataset, Preparation(steps))
    check_smote(dataset, Preparation(steps))
    dataset, numbers = changed(dataset, steps, study.seed, entry.drop_absent_classes)
    return dataset, bool(columns_with_missing(dataset.table).any()), numbers


def steps_of_jobs(plan: Plan, planned: PlannedDataset, learner: ConfiguredLearner) -> Preparation:
    """Return the steps that a worker runs for this learner on this dataset."""
    origin, request = plan.config.origin, planned.request
    layers = {
        (): plan.config.study.preprocess,
        ("datasets", request.position): request.entry.preprocess,
        learner.place: learner.entry.preprocess,
    }
    steps, shared = preparation_of(*layers.values()), preparation_of(*[*layers.values()][:-1])
    for name in sorted(step.name for step in set(steps.of_dataset) ^ set(shared.of_dataset)):
        raise origin.error(
            (*learner.place, "preprocess", name),
            f"this would give {learner.name} other test rows of {planned.dataset.name} than the "
            "other learners get. Remove it, or compare the settings under `variants`.",
        )
    has_numeric = len(planned.dataset.table.schema.numeric) > 0
    steps = steps.of_jobs().effective(has_numeric, planned.has_missing)
    if not steps.outside:
        return steps
    place, entries = [(p, e.steps) for p, e in layers.items() if e and e.steps][-1]
    found = []
    for step, entry in zip(steps.outside, entries, strict=True):
        try:
            code = plan.code.find(entry.step, origin.folder)
            with plan.code.loaded(code) as factory:
                _check_outside(step, factory)
        except BayesbenchError as error:
            raise origin.error((*place, "preprocess", "steps", step.position), str(error)) from None
        plan.notes |= dict.fromkeys(plan.code.doubts(code))
        found.append(replace(step, code=code))
    return Preparation((*steps.steps[: -len(found)], *found))


def key_of_steps(steps: Preparation, code: StudyCode) -> dict[str, Any]:
    """Return the steps' key, which has an outside step's code in place of its path."""
    key = steps.key()
    if Resample.name in key:  # another version may draw other rows
        key[Resample.name] |= versions_of(["imblearn"])
    for entry, found in zip(key.get("steps", ()), steps.references().values(), strict=True):
        entry["step"] = ["" if found.file else found.module, found.attribute, code.identity(found)]
    return key


def _check_outside(step: OutsideStep, factory: Callable[..., Any]) -> None:
    try:
        model = step.build(factory, 0)
        if hasattr(model, "_parameter_constraints"):
            model._validate_params()
    except Exception as error:
        raise BayesbenchError(
            f"{step.title} cannot be built: {describe_error(error).rstrip('.')}. Name a class or "
            "a function that returns a transformer or a sampler, and check its `params`."
        ) from None
    if hasattr(model, "fit_resample"):
        if step.fit_on == "all":
            raise BayesbenchError(
                f"{step.title} is a sampler, and one under `steps` cannot run before the split. "
                "Remove `fit_on`, or use `resample: {method: smote, fit_on: all}`."
            )
    elif not (hasattr(model, "fit") and hasattr(model, "transform")):
        raise BayesbenchError(
            f"{step.title} needs the methods `fit` and `transform`, or `fit_resample`. Name a "
            "transformer or a sampler."
        )
    if part := fitted_part(factory, model):
        raise BayesbenchError(
            f"{step.title} holds a fitted model, which may have seen the test rows: {part}. Build "
            "a new one for each fit."
        )
