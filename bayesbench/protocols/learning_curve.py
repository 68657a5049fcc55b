"""Nested training sets of growing size."""

from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from bayesbench.protocols.base import Protocol, Rows, refuse_groups, too_few
from bayesbench.protocols.resampling import Resampling
from bayesbench.protocols.splits import Split, SplitSettings
from bayesbench.support.sections import Count, OneOrMore


class LearningCurve(Protocol):
    kind: Literal["learning_curve"]
    repeats: Count = 10
    sizes: Annotated[OneOrMore[Count], Field(min_length=1)]
    test_size: Count | None = None

    has_sizes: ClassVar[bool] = True

    @model_validator(mode="after")
    def _ascending(self) -> Self:
        self.sizes = sorted(set(self.sizes))
        return self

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
        sizes = [size for size in self.sizes if size + n_test <= len(rows)]
        if not sizes:
            raise too_few(rows, f"{self.sizes[0]:,} training and {n_test:,} test rows")
        note = f"there are too few rows for sizes above {sizes[-1]:,}; those are left out."
        notes = () if sizes == self.sizes else (note,)
        splits = [Split(repeat, 0, size) for size in sizes for repeat in range(self.repeats)]
        settings = SplitSettings("curve", seed, test_size=n_test)
        return Resampling(settings, splits, sizes[-1], n_test, n_test / sizes[-1], notes)
