"""Runs a job. The code that this module imports is part of every job's key."""

import traceback
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numba.core import event

from bayesbench.data.dataset import open_dataset
from bayesbench.errors import describe_error, printable
from bayesbench.metrics.built_in import OF_PROBABILITIES, built_in_scores, finite
from bayesbench.metrics.table import FIT_TIMES, TUNE_TIME
from bayesbench.preprocess.preparation import Cut, Preparation
from bayesbench.protocols.splits import SplitSettings
from bayesbench.support.seeds import derive_seed
from bayesbench.usercode.reference import Reference
from bayesbench.workers.code import WorkerCode
from bayesbench.workers.fitting import Clock, Predictions, fit_and_predict
from bayesbench.workers.fold import Fold, FoldMaker
from bayesbench.workers.job import (
    CHOICE,
    KEPT,
    LABELS,
    POOLED,
    PROBABILITIES,
    Job,
    Outcome,
    Provenance,
    Task,
    library_versions,
    listing_file,
    pack_labels,
    pack_probabilities,
)
from bayesbench.workers.scoring import score
from bayesbench.workers.sharing import Sharing
from bayesbench.workers.tuning import choose

_MOST_WARNINGS = 5


class Worker:
    """Runs jobs. It calls `on_waiting` with True before work not the learner's, and False after."""

    def __init__(self, data_folder: Path, on_waiting: Callable[[bool], None]) -> None:
        self._data_folder, self._on_waiting = data_folder, on_waiting
        self._code = WorkerCode(data_folder)
        self._sharing = Sharing(self._code)
        self._fold_maker = lru_cache(maxsize=2)(self._new_fold_maker)
        self._running = False
        self._clock = Clock(lambda compiling: on_waiting(compiling) if self._running else None)

    def close(self) -> None:
        """Stop listening to numba, which would keep this worker's folds alive."""
        event.unregister("numba:compiler_lock", self._clock)

    def run(self, job: Job, later: Sequence[Job] = ()) -> tuple[Outcome, float]:
        """Return the job's outcome and its seconds. It may do some work of the `later` jobs."""
        task, split = job
        with (
            self._code.using(task.learner) as factory,
            warnings.catch_warnings(record=True) as seen,
        ):
            started = self._clock.now()
            maker = self._fold_maker(task.data, task.settings, task.preparation, task.discretizer)
            fold = maker.fold(split)
            self._running = True
            self._on_waiting(False)
            try:
                predictions, of_search = self._predict(factory, job, later, maker, fold)
                outcome = self._score(task, fold, predictions)
            finally:
                self._running = False
        outcome.scores.update(of_search)
        return outcome._replace(about=self._about(task, seen)), self._clock.now() - started

    def _predict(
        self,
        factory: Callable[..., Any],
        job: Job,
        later: Sequence[Job],
        maker: FoldMaker,
        fold: Fold,
    ) -> tuple[Predictions, dict[str, float]]:
        """Return the predictions, and the choice and the time of any search."""
        task, split = job
        seed = derive_seed("learner", task.settings.seed, split.repeat, split.fold)
        if shared := self._sharing.predictions(job, later, fold, seed):
            return shared, {}
        of_search: dict[str, float] = {}
        if task.tuning:
            inner = maker.within(split, task.tuning.folds, seed)
            choice, seconds = choose(factory, task, inner, seed, self._clock, self._code)
            task = replace(task, params=task.params | task.tuning.params(choice))
            of_search = {CHOICE: choice, TUNE_TIME: seconds}
        compilations = self._clock.compilations
        predictions = fit_and_predict(factory, task, fold, seed, self._clock)
        is_short = sum(predictions.times.values()) < 0.2
        if is_short and self._clock.compilations > compilations:
            # Even less its compilation, a first call is slow enough to distort a short job.
            predictions = fit_and_predict(factory, task, fold, seed, self._clock)
        return predictions, of_search

    def _new_fold_maker(
        self, data: str, settings: SplitSettings, steps: Preparation, discretizer: Reference | None
    ) -> FoldMaker:
        listing = None
        if file := listing_file(self._data_folder, settings):
            listing = np.load(file, mmap_mode="r")
        code = {Cut.name: self._code.function(discretizer)} if discretizer else {}
        code |= {part: partial(self._code.using, r) for part, r in steps.references().items()}
        return FoldMaker(open_dataset(self._data_folder / data), settings, steps, listing, code)

    def _score(self, task: Task, fold: Fold, predictions: Predictions) -> Outcome:
        y, answer = fold.y_test, predictions.answer
        n_classes = len(fold.classes)
        scores: dict[str, float | None] = dict.fromkeys(FIT_TIMES) | predictions.times
        scores |= built_in_scores(
            y, answer.predicted, answer.proba, n_classes, task.extras, decision=answer.decision
        )
        if answer.fault:  # so that each metric of probabilities fails below, if a study has it
            scores = {name: value for name, value in scores.items() if name not in OF_PROBABILITIES}
        errors = {}
        for name in task.extras:
            if name in scores or name in KEPT or name.startswith(POOLED):
                continue
            try:
                scores[name] = finite(self._extra(name, task, fold, predictions))
            except (Exception, SystemExit) as error:  # the other metrics still hold
                errors[name] = describe_error(error), traceback.format_exc()
        labels = pack_labels(answer.predicted, n_classes) if LABELS in task.extras else None
        kept = pack_probabilities(answer) if PROBABILITIES in task.extras else None
        return Outcome(len(y), scores, labels, errors=errors, probabilities=kept)

    def _extra(self, name: str, task: Task, fold: Fold, predictions: Predictions) -> Any:
        scoring = task.scorings[name]
        if scoring.takes != "model":
            return score(scoring, fold.y_test, predictions.answer, fold.classes, self._code)
        measure = getattr(predictions.model, "measure", None)
        return measure(name, predictions.X_test) if measure else None

    def _about(self, task: Task, seen: list[warnings.WarningMessage]) -> Provenance:
        files = {part: self._code.unkeyed_files(code) for part, code in task.references().items()}
        return Provenance(
            library_versions(), {p: f for p, f in files.items() if f}, warning_lines(seen)
        )


def warning_lines(seen: list[warnings.WarningMessage]) -> list[str]:
    lines = (f"{w.category.__name__}: {str(w.message).strip()}".splitlines()[0] for w in seen)
    return [printable(line[:300].rstrip(":")) for line in dict.fromkeys(lines)][:_MOST_WARNINGS]
