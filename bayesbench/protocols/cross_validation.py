"""Repeated cross-validation."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from bayesbench.errors import BayesbenchError, some
from bayesbench.protocols.base import Protocol, Rows, count_groups, too_few
from bayesbench.protocols.groups import Pairs, group_folds, stratified_group_folds
from bayesbench.protocols.resampling import Resampling, all_folds, listed
from bayesbench.protocols.splits import SplitSettings

Folds = Annotated[int, Field(ge=2)]


class CrossValidation(Protocol):
    kind: Literal["cross_validation"] = "cross_validation"
    folds: Folds = 10
    stratified: bool = True

    yields_to_own_splits: ClassVar[bool] = True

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

    def _resample(self, rows: Rows, seed: int, folder: Path) -> Resampling:
        if self.folds > len(rows):
            raise too_few(rows, f"{self.folds:,} folds")
        notes = _rare_classes(rows, self.folds)
        if rows.groups is not None:
            n_groups = count_groups(rows, self.folds, f"{self.folds:,} folds")
            repeats = (self._group_folds(rows, seed, repeat) for repeat in range(self.repeats))
            cure = "lower `folds`" if n_groups == self.folds else "set `stratified: false`"
            maker = f"cross-validation of the {n_groups:,} groups of {rows.name}"
            return replace(listed(repeats, rows.name, seed, maker, cure), notes=notes)
        settings = SplitSettings("folds", seed, self.folds, self.stratified)
        n_test, ratio = len(rows) / self.folds, 1 / (self.folds - 1)
        splits = all_folds(self.repeats, self.folds)
        return Resampling(settings, splits, len(rows) - n_test, n_test, ratio, notes)

    def _group_folds(self, rows: Rows, seed: int, repeat: int) -> Pairs:
        assert rows.groups is not None
        if not self.stratified:
            return group_folds(rows.groups, self.folds, seed, repeat)
        if np.bincount(rows.class_codes).max() >= self.folds:
            pairs = stratified_group_folds(rows.groups, rows.class_codes, self.folds, seed, repeat)
            if all(len(test) for _, test in pairs):
                return pairs
        raise BayesbenchError(
            f"the groups of {rows.name} do not fill {self.folds:,} stratified folds. Lower "
            "`folds`, or set `stratified: false`."
        )


def _rare_classes(rows: Rows, folds: int) -> tuple[str, ...]:
    counts = zip(rows.classes, np.bincount(rows.class_codes), strict=False)
    rare = [f"'{label}' ({count})" for label, count in counts if 0 < count < folds]
    if not rare:
        return ()
    return (f"some folds lack a class that has fewer rows than the {folds} folds: {some(rare)}.",)
