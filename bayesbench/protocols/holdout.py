"""A random part of the rows tests, and the rest train."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, field_validator

from bayesbench.protocols.base import ONE_SPLIT, Protocol, Rows, count_groups, too_few
from bayesbench.protocols.groups import group_holdout
from bayesbench.protocols.resampling import Resampling, all_folds, listed
from bayesbench.protocols.splits import SplitSettings
from bayesbench.support.sections import config_error


class Holdout(Protocol):
    kind: Literal["holdout"]
    test_size: Annotated[float, Field(gt=0)] = 1 / 3  # a share below 1, or a number of rows
    stratified: bool = True

    yields_to_own_splits: ClassVar[bool] = True

    @field_validator("test_size", mode="before")
    @classmethod
    def _no_percentage(cls, given: Any) -> Any:
        if "%" in str(given):
            raise config_error("write a share as a number below 1, such as 0.3 for 30%.")
        return given

    @field_validator("test_size")
    @classmethod
    def _share_or_count(cls, given: float) -> float:
        if given >= 1 and (given % 1 or given == 1):
            raise config_error("give a share below 1, or a whole number of rows above 1.")
        return given

    def describe(self) -> str:
        how = "stratified" if self.stratified else "unstratified"
        size = self.test_size
        part = f"{100 * size:.3g}% of the rows" if size < 1 else f"{size:,.0f} rows"
        return f"{self._how_many(how)} of {part}"

    def describe_grouped(self) -> str:
        size = self.test_size
        part = (
            f"{100 * size:.3g}% of the groups" if size < 1 else f"groups of about {size:,.0f} rows"
        )
        return f"{self._how_many('unstratified')} of {part}"

    def _how_many(self, how: str) -> str:
        return f"{self.repeats:,} {how} holdouts" if self.repeats > 1 else f"one {how} holdout"

    def why_not(self, test: str) -> str | None:
        if test in ("t", "corrected_t") and self.repeats == 1:
            return ONE_SPLIT
        return super().why_not(test)

    def is_part_of(self, other: Protocol) -> bool:
        return self.repeats <= other.repeats

    def _resample(self, rows: Rows, seed: int, folder: Path) -> Resampling:
        share = self.test_size if self.test_size < 1 else self.test_size / len(rows)
        n_test = max(1, round(share * len(rows)))
        if n_test >= len(rows):
            raise too_few(rows, f"a `test_size` of {n_test:,} and some to train on")
        if (groups := rows.groups) is not None:
            n_groups = count_groups(rows, 2, "a holdout")
            n_tested = min(max(1, round(share * n_groups)), n_groups - 1)
            repeats = (group_holdout(groups, n_tested, seed, r) for r in range(self.repeats))
            made = listed(repeats, rows.name, seed, "the holdout", "give more groups")
            note = (
                f"each holdout tests {n_tested:,} of its {n_groups:,} groups, with "
                f"{made.n_test:,.0f} rows on average, and is not stratified."
            )
            return replace(made, notes=(note,))
        settings = SplitSettings("holdout", seed, stratified=self.stratified, test_size=n_test)
        n_train = len(rows) - n_test
        return Resampling(settings, all_folds(self.repeats, 1), n_train, n_test, n_test / n_train)
