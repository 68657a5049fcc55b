"""What a job is stored under. Users' folders hold these digests, so their order is fixed."""

from typing import Any, NamedTuple

from bayesbench.config.learners import ConfiguredLearner
from bayesbench.jobs.job import Task
from bayesbench.learners.registry import SPECS
from bayesbench.planning.code import StudyCode, digest

# Release 0.1.0 could store a score of outside code under the key of other code.
_OUTSIDE = "isolated"


class Keys(NamedTuple):
    job: str  # of all that affects a score
    result: str  # the same without the version of our own code, by which results are reused


def keys_of(task: Task, learner: ConfiguredLearner, code: StudyCode) -> Keys:
    name, identity = learner.entry.learner, code.identity(task.learner)
    what = [name, sorted(task.params.items()), task.input, task.tuning]
    preparation = task.preparation.key()
    if task.discretizer:
        preparation["method"] = [task.discretizer.attribute, code.identity(task.discretizer)]
    definition: list[Any] = [task.data, task.settings.key(), preparation, what]
    if name in SPECS:
        job = digest([code.worker_digest, identity, definition])
    else:
        job = digest([code.worker_digest, identity, definition, _OUTSIDE])
        if not name.startswith("sklearn."):
            definition.append(identity)
    return Keys(job, digest(definition)[:16])
