"""The keys of jobs and results. The shipped results hold the latter, so their form is fixed."""

from typing import Any, NamedTuple

from bayesbench.config.learners import ConfiguredLearner
from bayesbench.learners.registry import SPECS
from bayesbench.planning.code import StudyCode, digest
from bayesbench.workers.job import Task


class Keys(NamedTuple):
    job: str  # of all that affects a score
    result: str  # the same without the version of our code or scikit-learn's, for reuse


def keys_of(task: Task, learner: ConfiguredLearner, code: StudyCode, metrics: list[str]) -> Keys:
    """Return the keys. `metrics` are the stored names of those that depend on the dataset."""
    name, identity = learner.entry.learner, code.identity(task.learner)
    is_built_in = name in SPECS
    if not is_built_in:  # however the config spells its path
        name = f"{'' if task.learner.file else task.learner.module}:{task.learner.attribute}"
    what = [name, list(_sorted(task.params).items()), task.input, _tuning(task, code)]
    preparation = task.preparation.key()
    if task.discretizer:
        preparation["method"] = [task.discretizer.attribute, code.identity(task.discretizer)]
    definition: list[Any] = [task.data, task.settings.key(), preparation, what]
    job = digest([code.worker_digest, identity, definition])
    if not (is_built_in or name.startswith("sklearn.")):
        definition.append(identity)
    return Keys(job, digest(definition + sorted(metrics))[:16])


def _tuning(task: Task, code: StudyCode) -> list[Any] | None:
    if not (tuning := task.tuning):
        return None
    scoring = tuning.scoring
    key: list[Any] = [tuning.candidates, tuning.folds, scoring.name]
    if function := scoring.function:
        key[2] = [function.attribute, code.identity(function), scoring.takes]
        key += [tuning.lower_is_better, tuning.pooling]
    # A share of the rows is the same whether or not its folds are pooled.
    if tuning.pooling != "counts":
        key += [scoring.positive, tuning.is_pooled, scoring.is_distorted_by_absent_class]
    return key


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value, key=str)}
    return [_sorted(item) for item in value] if isinstance(value, list) else value
