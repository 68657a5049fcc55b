"""Each row, or each group of rows, is tested alone."""

from dataclasses import replace
from pathlib import Path
from typing import ClassVar, Literal

from bayesbench.errors import BayesbenchError
from bayesbench.protocols.base import Rows, Unrepeated, count_groups, too_few
from bayesbench.protocols.resampling import Resampling, all_folds, digest_of
from bayesbench.protocols.splits import SplitSettings

MAX_FOLDS = 20_000


class LeaveOneOut(Unrepeated):
    kind: Literal["leave_one_out"]

    pools_every_metric: ClassVar[bool] = True
    no_repeats = "leave-one-out gives the same splits in every repeat. Remove `repeats`."

    def describe(self) -> str:
        return "leave-one-out cross-validation"

    def describe_grouped(self) -> str:
        return "leave-one-group-out cross-validation"

    def why_not(self, test: str) -> str | None:
        if test in ("t", "corrected_t"):
            return (
                "a t-test needs a score for each split, but leave-one-out pools its splits into "
                "one. Use `cross_validation`, or McNemar's test if the rows have no groups."
            )
        return super().why_not(test)

    def _resample(self, rows: Rows, seed: int, folder: Path) -> Resampling:
        if self.repeats > 1:  # from --repeats
            raise BayesbenchError(self.no_repeats)
        if len(rows) < 2:
            raise too_few(rows, "leave-one-out")
        groups = rows.groups
        folds = len(rows) if groups is None else count_groups(rows, 2, "leave-one-out")
        if folds > MAX_FOLDS:
            raise BayesbenchError(
                f"leave-one-out would fit each learner {folds:,} times on {rows.name}, past the "
                f"limit of {MAX_FOLDS:,}. Use `cross_validation`, or the dataset's `sample`."
            )
        settings, n_test = SplitSettings("one_out", seed, folds), len(rows) / folds
        if groups is not None:
            settings = replace(settings, listing=digest_of(groups))
        splits, ratio = all_folds(1, folds), 1 / (folds - 1)
        return Resampling(settings, splits, len(rows) - n_test, n_test, ratio, given=groups)
