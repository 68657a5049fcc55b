"""The protocols that test each row in every repeat, as bias and variance need."""

from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from bayesbench.protocols.base import Protocol, Rows, refuse_groups, too_few
from bayesbench.protocols.cross_validation import CrossValidation, Folds
from bayesbench.protocols.resampling import Resampling
from bayesbench.protocols.splits import Split, SplitSettings
from bayesbench.support.sections import Count, config_error


class BiasVariance(Protocol):
    """Repeated cross-validation or, with `train_size`, samples drawn for one fixed test set."""

    kind: Literal["bias_variance"]
    repeats: Annotated[int, Field(ge=2)] = 50
    folds: Folds | None = None
    stratified: bool = False
    train_size: Count | None = None
    test_size: Count | None = None

    decomposes: ClassVar[bool] = True

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if self.train_size is None:
            if self.test_size:
                message = "this needs `train_size` too. Add that, or remove it."
                raise config_error(message, "test_size")
            self.folds = self.folds or 2
        elif self.folds or self.stratified:
            key = "folds" if self.folds else "stratified"
            raise config_error("with `train_size` there are no folds. Remove one of the keys.", key)
        return self

    @property
    def splits_per_repeat(self) -> int:
        return self.folds or 1

    @property
    def grows_by_repeats(self) -> bool:
        """Whether the test set varies, and the repeats are enough for the jackknife."""
        return not self.train_size and self.repeats >= 10

    def describe(self) -> str:
        if not (size := self.train_size):
            return self._as_cross_validation().describe()
        return f"{self.repeats} training samples of {size:,} rows for one fixed test set"

    def why_not(self, test: str) -> str | None:
        return None if (self.repeats, self.folds) == (5, 2) else super().why_not(test)

    def _resample(self, rows: Rows, seed: int, folder: Path) -> Resampling:
        if not (size := self.train_size):
            return self._as_cross_validation()._resample(rows, seed, folder)
        refuse_groups(rows, "`train_size`")
        n_test = self.test_size or max(1, min(len(rows) // 3, (len(rows) - size) // 2))
        if size + n_test >= len(rows):  # else every sample would be the same, and the variance 0
            raise too_few(rows, f"different samples of {size:,} rows beside {n_test:,} test rows")
        splits = [Split(repeat, 0, size) for repeat in range(self.repeats)]
        settings = SplitSettings("fixed_test", seed, test_size=n_test)
        return Resampling(settings, splits, size, n_test, n_test / size)

    def _as_cross_validation(self) -> CrossValidation:
        return CrossValidation(**self.model_dump(include={"repeats", "folds", "stratified"}))
