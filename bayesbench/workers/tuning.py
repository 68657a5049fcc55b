"""Chooses a learner's parameters by cross-validation within the training rows."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from bayesbench.errors import describe_error
from bayesbench.metrics.table import pool
from bayesbench.protocols.splits import Split
from bayesbench.workers.code import WorkerCode
from bayesbench.workers.fitting import Clock, fit_and_predict
from bayesbench.workers.fold import FoldMaker
from bayesbench.workers.job import Answer, Task, Tuning, joined
from bayesbench.workers.scoring import score


def choose(
    factory: Callable[..., Any],
    task: Task,
    inner: FoldMaker,
    seed: int,
    clock: Clock,
    code: WorkerCode,
) -> tuple[int, float]:
    """Return the best candidate's position (the first, on a tie), and the learner's time in all.

    A candidate that fails on an inner fold loses, unless all do.
    """
    tuning = task.tuning
    assert tuning
    scoring, seconds, truths = tuning.scoring, 0.0, []
    may_pool = tuning.is_pooled or scoring.is_distorted_by_absent_class
    answers: list[list[Answer]] = [[] for _ in tuning.candidates]
    values: list[list[float | None]] = [[] for _ in tuning.candidates]
    failures: dict[int, Exception] = {}
    for number in range(inner.n_folds):
        fold = inner.fold(Split(0, number))
        truths.append(fold.y_test)
        for position in (each for each in range(len(answers)) if each not in failures):
            trial, started = (
                replace(task, params=task.params | tuning.params(position)),
                clock.now(),
            )
            try:
                predictions = fit_and_predict(factory, trial, fold, seed, clock)
                if predictions.answer.fault and scoring.takes != "labels":
                    raise ValueError(predictions.answer.fault)
            except (MemoryError, OSError):
                raise  # the choice must not depend on the state of the machine
            except Exception as error:
                failures[position] = error
                seconds += clock.now() - started
                continue
            seconds += sum(predictions.times.values())
            answer = predictions.answer
            if may_pool:  # which is known only when every fold has been seen
                is_of_labels = scoring.takes == "labels"
                answers[position].append(Answer(answer.predicted) if is_of_labels else answer)
            else:
                values[position].append(score(scoring, fold.y_test, answer, fold.classes, code))
    _report(failures, len(answers))
    left = [position for position in range(len(answers)) if position not in failures]
    answers, values = [answers[each] for each in left], [values[each] for each in left]
    if may_pool:
        y = np.concatenate(truths)
        lacks_a_class = any(len(np.unique(part)) < len(np.unique(y)) for part in truths)
        if tuning.is_pooled or (lacks_a_class and not scoring.ranks_rows):
            truths, answers = [y], [[joined(each)] for each in answers]
        values = [
            [score(scoring, *part, fold.classes, code) for part in zip(truths, each, strict=True)]
            for each in answers
        ]
    losses = np.array([_loss(tuning, each, truths) for each in values])
    if np.isinf(losses).all():
        need = (
            "is undefined" if scoring.takes == "labels" else "is undefined or needs predict_proba"
        )
        raise ValueError(f"`tune` goes by {scoring.name}, which {need} here. Set `tune_on`")
    return left[np.argmax(np.isclose(losses, losses.min(), rtol=1e-12, atol=1e-15))], seconds


def _report(failures: dict[int, Exception], n_trials: int) -> None:
    """Raise the first trial's error if all failed, and otherwise warn of any that did."""
    if not failures:
        return
    first = failures[min(failures)]
    if len(failures) == n_trials:
        raise first
    lost = f"{len(failures)} of {n_trials} trials of `tune` failed, and so lost"
    warnings.warn(f"{lost}. The first gave {describe_error(first)}", stacklevel=1)


def _loss(tuning: Tuning, values: list[float | None], truths: list[np.ndarray]) -> float:
    """Return the folds' values combined as the outer folds' are, and such that lower is better."""
    known = [(v, len(y)) for v, y in zip(values, truths, strict=True) if v is not None]
    if not known:
        return np.inf
    value, _ = pool(tuning.pooling, [v for v, _ in known], [n for _, n in known])
    return value if tuning.lower_is_better else -value
