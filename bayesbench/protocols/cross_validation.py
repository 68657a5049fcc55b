"""Repeated cross-validation."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from bayesbench.errors import BayesbenchError, some
from bayesbench.protocols.base import Protocol, Rows, count_groups, too_few
from bayesbench.protocols.groups import Pairs, by_first_row, group_folds, stratified_group_folds
from bayesbench.protocols.resampling import Resampling, all_folds, listed
from bayesbench.protocols.splits import SplitSettings
from bayesbench.support.sections import config_error

Folds = Annotated[int, Field(ge=2)]

_NO_REPEATS = "unshuffled folds are the same in every repeat. Remove `repeats`, or `shuffle`."


class CrossValidation(Protocol):
    kind: Literal["cross_validation"] = "cross_validation"
    folds: Folds = 10
    stratified: bool = True
    shuffle: bool = True

    yields_to_own_splits: ClassVar[bool] = True

    @model_validator(mode="after")
    def _once_if_unshuffled(self) -> Self:
        if not self.shuffle and self.repeats > 1:
            raise config_error(_NO_REPEATS)
        return self

    @model_serializer(mode="wrap")
    def _shuffle_only_if_set(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Leave out the default, so that the protocol equals that of an earlier manifest."""
        return {key: value for key, value in dump(self).items() if key != "shuffle" or not value}

    @property
    def grows_by_repeats(self) -> bool:
        return self.shuffle

    @property
    def splits_per_repeat(self) -> int:
        return self.folds

    def describe(self) -> str:
        times = f"{self.repeats} × " if self.repeats > 1 else ""
        how = "stratified" if self.stratified else "unstratified"
        order = "" if self.shuffle else " without shuffling"
        return f"{times}{self.folds}-fold {how} cross-validation{order}"

    def why_not(self, test: str) -> str | None:
        if not self.shuffle and test != "mcnemar":
            return (
                "a test over splits takes them for random samples of the rows, but unshuffled "
                "folds are stretches of the file. Remove `shuffle`, or use McNemar's test or a "
                "test over datasets."
            )
        return None if (self.repeats, self.folds) == (5, 2) else super().why_not(test)

    def is_part_of(self, other: Protocol) -> bool:
        return self.repeats <= other.repeats

    def _resample(self, rows: Rows, seed: int, folder: Path) -> Resampling:
        if self.folds > len(rows):
            raise too_few(rows, f"{self.folds:,} folds")
        notes = _rare_classes(rows, self.folds)
        if not self.shuffle:
            return replace(self._in_order(rows, seed), notes=notes)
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

    def _in_order(self, rows: Rows, seed: int) -> Resampling:
        if self.repeats > 1:  # from --repeats
            raise BayesbenchError(_NO_REPEATS)
        if rows.groups is not None:
            raise BayesbenchError(
                f"unshuffled folds are stretches of the file, which may part the groups of "
                f"{rows.name}. Remove `shuffle`, or `groups`."
            )
        strata = by_first_row(rows.class_codes) if self.stratified else np.zeros(len(rows), int)
        folds = _unshuffled_folds(strata, self.folds)
        pairs = (
            (np.flatnonzero(folds != fold), np.flatnonzero(folds == fold))
            for fold in range(self.folds)
        )
        return listed([pairs], rows.name, seed, self.describe(), "remove `shuffle`")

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


def _unshuffled_folds(strata: np.ndarray, n_folds: int) -> np.ndarray:
    """Return each row's fold as scikit-learn would, which is too slow to import for planning."""
    folds = np.empty(len(strata), dtype=int)
    n_dealt = 0
    for stratum, size in enumerate(np.bincount(strata)):
        # Dealing in turn settles how many rows each fold gets, and sorting makes them neighbours.
        folds[strata == stratum] = np.sort((n_dealt + np.arange(size)) % n_folds)
        n_dealt += size
    return folds


def _rare_classes(rows: Rows, folds: int) -> tuple[str, ...]:
    counts = zip(rows.classes, np.bincount(rows.class_codes), strict=False)
    rare = [f"'{label}' ({count})" for label, count in counts if 0 < count < folds]
    if not rare:
        return ()
    return (f"some folds lack a class that has fewer rows than the {folds} folds: {some(rare)}.",)
