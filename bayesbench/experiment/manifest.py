"""What a results folder records of how it was made."""

import os
import platform
from collections import defaultdict
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

import bayesbench
from bayesbench.config.learners import ConfiguredLearner
from bayesbench.config.metrics import MetricEntry
from bayesbench.config.preprocess import preparation_of
from bayesbench.config.ranges import as_plain, has_ranges
from bayesbench.data.catalog import catalog
from bayesbench.metrics.table import OF_CLASSES, POOLED_PREFIX
from bayesbench.planning import revisions
from bayesbench.planning.plan import Plan, PlannedDataset
from bayesbench.storage.manifest import (
    FORMAT_VERSION,
    DatasetFacts,
    Failure,
    LearnerFacts,
    Manifest,
    MetricFacts,
    TuningFacts,
)
from bayesbench.support.documents import Unquoted
from bayesbench.workers.executor import Failed
from bayesbench.workers.job import Task

_LIBRARIES = ("numpy", "scipy", "pandas", "numba", "scikit-learn", "matplotlib", "joblib")


def describe(plan: Plan, failures: list[Failed], variants: list[str]) -> Manifest:
    """Return the manifest of a plan and its failures, which is the same in a rerun."""
    study = plan.config.study
    config = study.model_dump(mode="json", exclude_defaults=True, exclude={"variants", "out"})
    config |= {"name": study.name, "seed": study.seed}
    config["protocol"] = plan.protocol.model_dump(exclude_none=True)
    records = _failures(plan, failures)
    manifest = Manifest(
        format_version=FORMAT_VERSION,
        config=config,
        preprocess=preparation_of(study.preprocess).key(),
        datasets=[_dataset(planned) for planned in plan.datasets],
        learners=[_learner(plan, learner) for learner in plan.learners],
        metrics=[_metric(plan, entry) for entry in plan.config.metrics],
        is_partial=plan.is_partial,
        failures=records,
        result_keys=_result_keys(plan, records),
        variants=variants,
        worker=plan.code.worker_digest,
        revision=revisions.SCORING,
    )
    as_typed = study.model_dump(exclude_defaults=True, exclude={"variants", "out"})
    if quoted := list(_quoted_keys(as_typed | {"protocol": config["protocol"]}, [])):
        manifest.quoted_keys = quoted
    return manifest


def _quoted_keys(part: Any, place: list[str | int]) -> Iterator[list[str | int]]:
    """Yield the place of each key that is text, but reads as a number, a flag or null."""
    if isinstance(part, list | tuple):
        for index, each in enumerate(part):
            yield from _quoted_keys(each, [*place, index])
    elif isinstance(part, dict):
        for key, each in part.items():
            if isinstance(key, str) and Unquoted(key).guess() != key:
                yield [*place, key]
            yield from _quoted_keys(each, [*place, str(key)])


def environment(workers: int) -> dict[str, Any]:
    versions = {"bayesbench": bayesbench.__version__, "python": platform.python_version()}
    return {
        "versions": versions | {name: metadata.version(name) for name in _LIBRARIES},
        "machine": {
            "system": f"{platform.system()} {platform.machine()}",
            "processor": _processor(),
            "cores": os.cpu_count(),
            "workers": workers,
        },
    }


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    for line in info.read_text().splitlines() if info.exists() else []:
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.processor()


def _stand_ins() -> set[str]:
    return {name for name, listing in catalog().items() if listing.stand_in}


def _dataset(planned: PlannedDataset) -> DatasetFacts:
    dataset = planned.dataset
    return DatasetFacts(
        name=dataset.name,
        group=planned.request.family,
        rows=len(dataset),
        attributes=len(dataset.table.schema.names),
        numeric=len(dataset.table.schema.numeric),
        classes=len(dataset.classes),
        missing=planned.has_missing,
        fingerprint=dataset.fingerprint,
        stand_in=planned.request.entry.dataset in _stand_ins(),
        own_splits=dataset.own_splits is not None,
        grouped=dataset.groups is not None,
        train_rows=round(float(planned.resampling.n_train), 3),
        test_rows=round(float(planned.resampling.n_test), 3),
        test_train_ratio=planned.resampling.test_train_ratio,
        notes=[*dataset.notes, *planned.resampling.notes],
        positive=dataset.positive,
    )


def _learner(plan: Plan, learner: ConfiguredLearner) -> LearnerFacts:
    entry = learner.entry
    facts = LearnerFacts(
        name=learner.name,
        group=learner.family,
        learner=entry.learner,
        params=learner.params,
        code=plan.identities[learner.name],
        revision=revisions.revision_of(entry.learner),
    )
    if metric := plan.tuned_on.get(learner.name):
        search, title = plan.searches[learner.name], metric.described.title
        facts.tuning = TuningFacts(
            grid=as_plain(search.space), metric=title, folds=entry.tune_folds
        )
        if search.is_random or search.starts_at_defaults or has_ranges(search.space):
            facts.tuning.trials, facts.tuning.is_random = search.trials, search.is_random
            facts.tuning.starts_at_defaults = search.starts_at_defaults
    return facts


def _metric(plan: Plan, entry: MetricEntry) -> MetricFacts:
    metric = entry.described
    facts = MetricFacts(name=entry.name, title=metric.title, lower_is_better=metric.lower_is_better)
    if entry.metric in OF_CLASSES and metric.needs_positive:
        is_macro = [each.dataset.positive is None for each in plan.datasets]
        if any(is_macro):
            facts.title += " (macro)" if all(is_macro) else " (macro if multiclass)"
    if entry.pooled:
        facts.pooled = True
        if not entry.name.startswith(POOLED_PREFIX) or entry.is_built_in:
            facts.title += " (pooled)"
    if entry.pooling:
        facts.pooling = entry.pooling
    planned = {each.dataset.name: each.metrics[entry.name] for each in plan.datasets}
    if not entry.pooled and (names := [name for name, m in planned.items() if m.is_pooled]):
        facts.pooled_on = names
    if names := [name for name, m in planned.items() if m.scoring.positive is not None]:
        facts.positive_on = names
    return facts


def _result_keys(plan: Plan, failures: list[Failure]) -> dict[str, dict[str, str]]:
    """Return the key of each finished result, by which another study may reuse it."""
    failed = {(failure.dataset, failure.learner) for failure in failures}
    keys: dict[str, dict[str, str]] = defaultdict(dict)
    for result in plan.results:
        if result.names not in failed:
            keys[result.planned.dataset.name][result.learner.name] = result.key
    return dict(keys)


def _failures(plan: Plan, failures: list[Failed]) -> list[Failure]:
    by_task: dict[Task, list[Failed]] = defaultdict(list)
    for failure in sorted(failures, key=lambda failure: failure.job.split):
        by_task[failure.job.task].append(failure)
    records: list[Failure] = [
        Failure(dataset=name, learner=None, reason=why) for name, why in plan.unavailable.items()
    ]
    for result in plan.results:
        splits = result.planned.resampling.splits
        if own := [
            failure for failure in by_task.get(result.task, []) if failure.job.split in splits
        ]:
            records.append(
                Failure(
                    dataset=result.planned.dataset.name,
                    learner=result.learner.name,
                    failed=len({failure.job.split for failure in own}),
                    jobs=len(splits),
                    reason=own[0].reason.partition("\n")[0][:300],
                )
            )
    return records
