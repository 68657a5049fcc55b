"""One metric's value on some test rows, in a job, in its tuning or from kept predictions."""

import numpy as np

from bayesbench.metrics.built_in import built_in_scores, finite
from bayesbench.workers.code import WorkerCode
from bayesbench.workers.job import Answer, Scoring
from bayesbench.workers.users_metric import users_metric


def score(
    scoring: Scoring, y: np.ndarray, answer: Answer, classes: tuple[str, ...], code: WorkerCode
) -> float | None:
    """Return a metric's value, or None if it is undefined or the learner lacks what it takes."""
    if answer.fault and scoring.takes != "labels":
        raise ValueError(answer.fault)
    if scoring.function:
        with code.using(scoring.function) as function:
            return finite(users_metric(function, scoring, y, answer, classes))
    proba = None if scoring.takes == "labels" else answer.proba
    return built_in_scores(
        y, answer.predicted, proba, len(classes), [scoring.name], scoring.positive, answer.decision
    )[scoring.name]
