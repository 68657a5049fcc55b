"""The keys of jobs and results. The shipped results hold the latter, so their form is fixed."""

from typing import Any, NamedTuple

from bayesbench.config.learners import ConfiguredLearner
from bayesbench.jobs.job import Task
from bayesbench.learners.registry import SPECS
from bayesbench.planning.code import StudyCode, digest


class Keys(NamedTuple):
    job: str  # of all that affects a score
    result: str  # the same without the version of our code or scikit-learn's, for reuse


def keys_of(task: Task, learner: ConfiguredLearner, code: StudyCode) -> Keys:
    name, identity = learner.entry.learner, code.identity(task.learner)
    is_built_in = name in SPECS
    if not is_built_in:  # however the config spells its path
        name = f"{'' if task.learner.file else task.learner.module}:{task.learner.attribute}"
    what = [name, list(_sorted(task.params).items()), task.input, task.tuning]
    preparation = task.preparation.key()
    if task.discretizer:
        preparation["method"] = [task.discretizer.attribute, code.identity(task.discretizer)]
    definition: list[Any] = [task.data, task.settings.key(), preparation, what]
    job = digest([code.worker_digest, identity, definition])
    if not (is_built_in or name.startswith("sklearn.")):
        definition.append(identity)
    return Keys(job, digest(definition)[:16])


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value, key=str)}
    return [_sorted(item) for item in value] if isinstance(value, list) else value
