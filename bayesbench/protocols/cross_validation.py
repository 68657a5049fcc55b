"""Repeated cross-validation."""

from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from bayesbench.protocols.base import Protocol, Rows, too_few
from bayesbench.protocols.resampling import Resampling
from bayesbench.protocols.splits import TEST, TRAIN, Split, SplitSettings

Folds = Annotated[int, Field(ge=2)]


class CrossValidation(Protocol):
    kind: Literal["cross_validation"] = "cross_validation"
    folds: Folds = 10
    stratified: bool = True

    @property
    def splits_per_repeat(self) -> int:
        return self.folds

    def describe(self) -> str:
        times = f"{self.repeats} × " if self.repeats > 1 else ""
        how = "stratified" if self.stratified else "unstratified"
        return f"{times}{self.folds}-fold {how} cross-validation"

    def why_not(self, test: str) -> str | None:
        return None if (self.repeats, self.folds) == (5, 2) else super().why_not(test)

    def is_part_of(self, other: Protocol) -> bool:
        return self.repeats <= other.repeats

    def resample(self, rows: Rows, seed: int, folder: Path) -> Resampling:
        if rows._splits is not None:
            return _of_task(rows._splits, seed)
        if self.folds > len(rows):
            raise too_few(rows, f"{self.folds:,} folds")
        settings = SplitSettings("folds", seed, self.folds, self.stratified)
        n_test, ratio = len(rows) / self.folds, 1 / (self.folds - 1)
        splits, notes = all_folds(self.repeats, self.folds), _rare_classes(rows, self.folds)
        return Resampling(settings, splits, len(rows) - n_test, n_test, ratio, notes)


def all_folds(repeats: int, folds: int) -> list[Split]:
    return [Split(repeat, fold) for repeat in range(repeats) for fold in range(folds)]


def _of_task(roles: np.ndarray, seed: int) -> Resampling:
    """An OpenML task brings its own splits."""
    repeats, folds, _ = roles.shape
    splits = all_folds(repeats, folds)
    n_train, n_test = (int(np.count_nonzero(roles == r)) / len(splits) for r in (TRAIN, TEST))
    note = f"the task's own {repeats} × {folds} splits are used, not the study's protocol."
    settings = SplitSettings("given", seed, folds, test_size=int(n_test))
    return Resampling(settings, splits, n_train, n_test, n_test / n_train, (note,), roles)


def _rare_classes(rows: Rows, folds: int) -> tuple[str, ...]:
    counts = zip(rows.classes, np.bincount(rows._y), strict=False)
    rare = [f"'{label}' ({count})" for label, count in counts if 0 < count < folds]
    if not rare:
        return ()
    listed = ", ".join(rare[:5]) + (f" and {len(rare) - 5} more" if len(rare) > 5 else "")
    return (f"some folds lack a class that has fewer rows than the {folds} folds: {listed}.",)
