"""The prepared training and test rows of a job."""

from dataclasses import dataclass, replace

import numpy as np

from bayesbench.data.dataset import Dataset
from bayesbench.data.table import Table
from bayesbench.preprocess.binning import apply_cuts, fit_cuts
from bayesbench.preprocess.cuts import Method
from bayesbench.preprocess.missing import categorise, columns_with_missing, fill, fit_fills
from bayesbench.preprocess.preparation import NO_CUTS, Preparation
from bayesbench.protocols.inner import inner_folds
from bayesbench.protocols.splits import Split, SplitSettings, splitter_for


@dataclass(frozen=True)
class Fold:
    train: Table
    y_train: np.ndarray
    test: Table
    y_test: np.ndarray
    classes: tuple[str, ...]

    def copy(self) -> "Fold":
        """For code that may write to its input."""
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
        users_method: Method | None = None,
    ) -> None:
        self._dataset, self._preparation, self._users_method = dataset, preparation, users_method
        given = dataset.own_splits if listing is None else listing
        self._splitter = splitter_for(settings, dataset.class_codes, given)
        self._table, self.n_folds = dataset.table, settings.folds
        # Like the declared labels, this is a fact of the file that tells nothing of the classes.
        is_category = preparation.missing == "category"
        self._has_missing = columns_with_missing(self._table) if is_category else None
        if preparation.fit_on == "all":
            [self._table] = self._prepare([self._table], dataset.class_codes)
        self._last: tuple[Split, Fold] | None = None

    def fold(self, split: Split) -> Fold:
        if self._last is None or self._last[0] != split:
            self._last = None  # frees its memory first
            rows = self._splitter.training_rows(split), self._splitter.test_rows(split)
            tables = [self._table.take(part) for part in rows]
            y_train, y_test = (self._dataset.class_codes[part] for part in rows)
            if self._preparation.fit_on == "train":
                tables = self._prepare(tables, y_train)
            self._last = split, Fold(tables[0], y_train, tables[1], y_test, self._dataset.classes)
        return self._last[1]

    def within(self, split: Split, folds: int, seed: int) -> "FoldMaker":
        """Folds of a split's training rows, each prepared as the split itself is."""
        rows = self._splitter.training_rows(split)
        table, y = self._table.take(rows), self._dataset.class_codes[rows]
        part = replace(
            self._dataset, table=table, class_codes=y, own_splits=None, groups=None, moments=None
        )
        steps = self._preparation if self._preparation.fit_on == "train" else Preparation()
        settings, listing = inner_folds(self._dataset, rows, folds, seed)
        return FoldMaker(part, settings, steps, listing, self._users_method)

    def _prepare(self, tables: list[Table], y: np.ndarray) -> list[Table]:
        """Fit each step on the first table, and apply it to all."""
        steps = self._preparation
        if steps.missing == "impute":
            fills = fit_fills(tables[0])
            tables = [fill(table, *fills) for table in tables]
        if steps.method != NO_CUTS:
            method = self._users_method or steps.method
            cuts = fit_cuts(tables[0], y, len(self._dataset.classes), method, steps.bins)
            tables = [apply_cuts(table, cuts) for table in tables]
        if self._has_missing is not None:
            tables = [categorise(table, self._has_missing) for table in tables]
        return tables
