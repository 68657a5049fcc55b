"""The prepared training and test rows of a job."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np

from bayesbench.data.dataset import Dataset
from bayesbench.data.table import Table
from bayesbench.preprocess.missing import columns_with_missing
from bayesbench.preprocess.preparation import Preparation
from bayesbench.preprocess.row_steps import FlipClasses
from bayesbench.preprocess.step import Context, Step
from bayesbench.protocols.inner import inner_folds
from bayesbench.protocols.splits import Split, SplitSettings, splitter_for
from bayesbench.support.seeds import derive_seed


@dataclass(frozen=True)
class Fold:
    train: Table
    y_train: np.ndarray
    test: Table
    y_test: np.ndarray
    classes: tuple[str, ...]

    def copy(self) -> "Fold":
        """Return a copy, for code that may write to its input."""
        train, test = (part.take(np.arange(len(part))) for part in (self.train, self.test))
        return Fold(train, self.y_train.copy(), test, self.y_test.copy(), self.classes)


class FoldMaker:
    """Splits and prepares one dataset. Learners that follow each other share the last fold."""

    def __init__(
        self,
        dataset: Dataset,
        settings: SplitSettings,
        preparation: Preparation,
        listing: np.ndarray | None = None,
        functions: Mapping[str, Callable[..., Any]] | None = None,
    ) -> None:
        self._dataset, self._functions = dataset, functions or {}
        self._steps, self._seed = preparation.fitted_on("train"), settings.seed
        self._has_missing, self.n_folds = columns_with_missing(dataset.table), settings.folds
        given = dataset.own_splits if listing is None else listing
        if before := preparation.fitted_on("all"):
            table, y, _ = self._prepare(before, (), dataset.table, dataset.class_codes)
            # The parent scores kept predictions against its own copy of the dataset.
            if preparation.of_dataset or not np.array_equal(y, dataset.class_codes):
                raise ValueError("only planning may change the test rows or their classes")
            self._dataset = replace(dataset, table=table)
            self._has_missing = columns_with_missing(table)
        self._splitter = splitter_for(settings, self._dataset.class_codes, given)
        self._last: tuple[Split, Fold] | None = None

    def fold(self, split: Split) -> Fold:
        if self._last is None or self._last[0] != split:
            self._last = None  # frees its memory first
            table, y = self._dataset.table, self._dataset.class_codes
            rows, held_out = self._splitter.training_rows(split), self._splitter.test_rows(split)
            axes = split.repeat, split.fold
            train, y_train, [test] = self._prepare(
                self._steps, axes, table.take(rows), y[rows], table.take(held_out)
            )
            self._last = split, Fold(train, y_train, test, y[held_out], self._dataset.classes)
        return self._last[1]

    def within(self, split: Split, folds: int, seed: int) -> "FoldMaker":
        """Return a maker of folds of a split's training rows, each prepared as the split is."""
        rows = self._splitter.training_rows(split)
        table, y = self._dataset.table.take(rows), self._dataset.class_codes[rows]
        # The inner folds get the split's own noisy classes: a learner never sees the clean ones.
        noise = tuple(step for step in self._steps if isinstance(step, FlipClasses))
        table, y, _ = self._prepare(noise, (split.repeat, split.fold), table, y)
        steps = Preparation(tuple(step for step in self._steps if step not in noise))
        part = replace(
            self._dataset, table=table, class_codes=y, own_splits=None, groups=None, moments=None
        )
        settings, listing = inner_folds(self._dataset, rows, folds, seed)
        return FoldMaker(part, settings, steps, listing, self._functions)

    def _prepare(
        self,
        steps: tuple[Step, ...],
        axes: tuple[int, ...],
        train: Table,
        y: np.ndarray,
        *tests: Table,
    ) -> tuple[Table, np.ndarray, tuple[Table, ...]]:
        """Fit each step on the training rows, and transform those and any test rows."""
        gappy = set(compress(self._dataset.table.schema.names, self._has_missing))
        for step in steps:
            seed = derive_seed("step", step.seed_name, self._seed, *axes)
            # By name, since an earlier step may have dropped columns.
            has_missing = np.array([name in gappy for name in train.schema.names], dtype=bool)
            context = Context(len(self._dataset.classes), seed, has_missing, self._functions)
            fitted = step.fit(train, y, context)
            train, y = step.transform_train(fitted, train, y)
            tests = tuple(step.transform_test(fitted, test) for test in tests)
        return train, y, tests
