"""Nested training sets of growing size."""

import math
from numbers import Integral
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from bayesbench.protocols.base import Protocol, Rows, refuse_groups, too_few
from bayesbench.protocols.resampling import Resampling
from bayesbench.protocols.splits import Split, SplitSettings
from bayesbench.support.sections import Count, OneOrMore, config_error


def _as_size(given: Any) -> int | float:
    """Return a number of rows as an int, and a share, which 1.0 may be, as a float."""
    try:
        size = float(given)
    except (TypeError, ValueError, OverflowError):
        size = math.nan
    if not (0 < size < 1 or (size >= 1 and size.is_integer())):
        raise config_error(f"give a whole number of rows, or a share up to 1, not {given!r}.")
    return int(size) if size > 1 or isinstance(given, Integral) or given == "1" else size


class LearningCurve(Protocol):
    kind: Literal["learning_curve"]
    repeats: Count = 10
    # Numbers of rows, or shares of the rows that the test set leaves.
    sizes: Annotated[
        OneOrMore[Annotated[int | float, BeforeValidator(_as_size)]], Field(min_length=1)
    ]
    test_size: Count | None = None

    has_sizes: ClassVar[bool] = True

    @model_validator(mode="after")
    def _ascending(self) -> Self:
        if min(self.sizes) < 1 < max(self.sizes):
            raise config_error("give either numbers of rows or shares, not both.", "sizes")
        are_shares = max(self.sizes) <= 1 and any(isinstance(size, float) for size in self.sizes)
        self.sizes = sorted({float(size) if are_shares else int(size) for size in self.sizes})
        return self

    @property
    def has_shares(self) -> bool:
        return isinstance(self.sizes[0], float)

    def rows_at(self, size: float, n_left: int) -> int:
        """Return the training rows at one of `sizes`, where the test set leaves `n_left` rows."""
        return max(1, round(size * n_left)) if self.has_shares else int(size)

    @property
    def splits_per_repeat(self) -> int:
        return len(self.sizes)

    def describe(self) -> str:
        samples = f"{self.repeats:,} random sample{'s' * (self.repeats > 1)}"
        return f"learning curves, with {samples} of each size"

    def why_not(self, test: str) -> str | None:
        if test == "mcnemar" and len(self.sizes) > 1:
            return (
                "McNemar's test needs one prediction for each row, but a learning curve has one "
                "at each size. Use `holdout` or `cross_validation`."
            )
        return super().why_not(test)

    def _resample(self, rows: Rows, seed: int, folder: Path) -> Resampling:
        refuse_groups(rows, "a learning curve")
        n_test = self.test_size or max(1, len(rows) // 3)
        wanted = sorted({self.rows_at(size, len(rows) - n_test) for size in self.sizes})
        sizes = [size for size in wanted if size + n_test <= len(rows)]
        if not sizes:
            raise too_few(rows, f"{wanted[0]:,} training and {n_test:,} test rows")
        note = f"there are too few rows for sizes above {sizes[-1]:,}; those are left out."
        notes = () if sizes == wanted else (note,)
        splits = [Split(repeat, 0, size) for size in sizes for repeat in range(self.repeats)]
        settings = SplitSettings("curve", seed, test_size=n_test)
        return Resampling(settings, splits, sizes[-1], n_test, n_test / sizes[-1], notes)
