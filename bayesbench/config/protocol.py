"""The `protocol` section."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from bayesbench.document.section import Count, OneOrMore, Section, config_error

Folds = Annotated[int, Field(ge=2)]


class CrossValidation(Section):
    kind: Literal["cross_validation"] = "cross_validation"
    repeats: Count = 1
    folds: Folds = 10
    stratified: bool = True


class BiasVariance(Section):
    """Repeated cross-validation or, with `train_size`, samples drawn for one fixed test set."""

    kind: Literal["bias_variance"]
    repeats: Annotated[int, Field(ge=2)] = 50
    folds: Folds | None = None
    stratified: bool = False
    train_size: Count | None = None
    test_size: Count | None = None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if self.train_size is None:
            if self.test_size:
                raise config_error(
                    "this needs `train_size` too. Add that, or remove it.", "test_size"
                )
            self.folds = self.folds or 2
        elif self.folds or self.stratified:
            key = "folds" if self.folds else "stratified"
            raise config_error("with `train_size` there are no folds. Remove one of the keys.", key)
        return self


class LearningCurve(Section):
    kind: Literal["learning_curve"]
    sizes: Annotated[OneOrMore[Count], Field(min_length=1)]
    test_size: Count | None = None
    repeats: Count = 10

    @model_validator(mode="after")
    def _ascending(self) -> Self:
        self.sizes = sorted(set(self.sizes))
        return self


Protocol = CrossValidation | BiasVariance | LearningCurve
