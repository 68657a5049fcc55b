"""Runs a job. The code that this module imports is part of every job's key."""

import inspect
import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from bayesbench._random import derive_seed
from bayesbench.data.dataset import open_dataset
from bayesbench.jobs.clock import Clock
from bayesbench.jobs.code import WorkerCode
from bayesbench.jobs.fitting import Predictions, fit_and_predict
from bayesbench.jobs.fold import Fold, FoldMaker
from bayesbench.jobs.job import CHOICE, LABELS, Job, Outcome, Task, listing_file
from bayesbench.jobs.labels import pack_labels
from bayesbench.jobs.tuning import choose
from bayesbench.metrics import scores as metrics
from bayesbench.preprocess.preparation import Preparation, users_method
from bayesbench.protocols.splits import SplitSettings
from bayesbench.usercode.reference import Reference

_CHEAP_AUC = 20_000  # probabilities that can be sorted without slowing a job much


class Worker:
    """`on_waiting(True)` is called before work that is not the learner's, and False after it."""

    def __init__(self, data_folder: Path, on_waiting: Callable[[bool], None]) -> None:
        self._data_folder, self._on_waiting = data_folder, on_waiting
        self._code = WorkerCode(data_folder)
        self._fold_maker = lru_cache(maxsize=2)(self._new_fold_maker)
        self._running = False
        self._clock = Clock(lambda compiling: on_waiting(compiling) if self._running else None)

    def run(self, job: Job) -> tuple[Outcome, float]:
        """The outcome, and the seconds that it took."""
        task, split = job
        with self._code.using(task.learner) as factory:
            started = self._clock.now()
            maker = self._fold_maker(task.data, task.settings, task.preparation, task.discretizer)
            fold = maker.fold(split)
            self._running = True
            self._on_waiting(False)
            try:
                predictions, choice = self._predict(factory, job, maker, fold)
                outcome = self._score(task, fold, predictions)
            finally:
                self._running = False
        if task.tuning:
            outcome.scores[CHOICE] = choice
        return outcome, self._clock.now() - started

    def _predict(
        self, factory: Callable[..., Any], job: Job, maker: FoldMaker, fold: Fold
    ) -> tuple[Predictions, int]:
        """With the position of the candidate that tuning chose."""
        task, split = job
        seed = derive_seed("learner", task.settings.seed, split.repeat, split.fold)
        choice, tuning_time = 0, 0.0
        if task.tuning:
            inner = maker.within(split, task.tuning.folds, seed)
            choice, tuning_time = choose(factory, task, inner, seed, self._clock)
            task = replace(task, params=task.params | task.tuning.candidates[choice])
        compilations = self._clock.compilations
        predictions = fit_and_predict(factory, task, fold, seed, self._clock)
        is_short = predictions.train_time + predictions.test_time < 0.2
        if is_short and self._clock.compilations > compilations:
            # Even less its compilation, a first call is slow enough to distort a short job.
            predictions = fit_and_predict(factory, task, fold, seed, self._clock)
        return replace(predictions, train_time=predictions.train_time + tuning_time), choice

    def _new_fold_maker(
        self, data: str, settings: SplitSettings, steps: Preparation, discretizer: Reference | None
    ) -> FoldMaker:
        listing = method = None
        if file := listing_file(self._data_folder, settings):
            listing = np.load(file, mmap_mode="r")
        if discretizer:
            method = users_method(self._code.function(discretizer), steps.params)
        return FoldMaker(open_dataset(self._data_folder / data), settings, steps, listing, method)

    def _score(self, task: Task, fold: Fold, predictions: Predictions) -> Outcome:
        y, proba, n_classes = fold.y_test, predictions.proba, len(fold.classes)
        scores: dict[str, Any] = {
            "train_time": predictions.train_time,
            "test_time": predictions.test_time,
        }
        if proba is None:
            scores |= dict.fromkeys(metrics.OF_PROBABILITIES + metrics.AUCS)
        else:
            scores |= metrics.probability_scores(y, proba)
            if proba.size <= _CHEAP_AUC or task.extras.keys() & metrics.AUCS:
                scores |= metrics.auc_scores(y, proba)
        scores |= metrics.label_scores(y, predictions.predicted, n_classes)
        for name, function in task.extras.items():
            if function:
                scores[name] = _users_metric(self._code.function(function), fold, predictions)
            elif name not in scores and name != LABELS:
                measure = getattr(predictions.model, "measure", None)
                scores[name] = measure(name, predictions.X_test) if measure else None
        labels = pack_labels(predictions.predicted, n_classes) if LABELS in task.extras else None
        finite = {
            k: float(v) if v is not None and math.isfinite(v) else None for k, v in scores.items()
        }
        return Outcome(len(y), finite, labels)


def _users_metric(
    function: Callable[..., float], fold: Fold, predictions: Predictions
) -> float | None:
    """The name of its second argument says whether it wants probabilities or labels."""
    names = list(inspect.signature(function).parameters)
    wants_proba = len(names) > 1 and any(word in names[1] for word in ("prob", "score"))
    keywords = {"classes": list(fold.classes)} if "classes" in names[2:] else {}
    answer = predictions.proba if wants_proba else predictions.predicted
    return None if answer is None else function(fold.y_test.copy(), answer.copy(), **keywords)
