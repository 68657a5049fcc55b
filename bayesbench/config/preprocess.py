"""The `preprocess` section, which a study, a dataset and a learner may each have."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from bayesbench.document.section import Section, config_error


class Discretize(Section):
    method: Literal["equal_frequency", "equal_width", "mdl", "none"] | None = None
    bins: Annotated[int, Field(ge=2, le=10_000)] | None = None
    fit_on: Literal["train", "all"] | None = None

    @classmethod
    def expand(cls, shorthand: Any) -> Any:
        return {"method": shorthand}

    @model_validator(mode="after")
    def _bins_are_used(self) -> Self:
        if self.bins and self.method in ("mdl", "none"):
            raise config_error(f"the method {self.method} takes no bins. Remove the key.", "bins")
        return self


class Preprocess(Section):
    missing: Literal["keep", "impute", "category"] | None = None
    discretize: Discretize | None = None


@dataclass(frozen=True)
class Preparation:
    """What is done to one dataset for one learner, with every default filled in."""

    missing: str = "keep"
    method: str = "none"
    bins: int = 10
    fit_on: str = "train"

    @classmethod
    def of(cls, *layers: Preprocess | None) -> "Preparation":
        """Later layers override earlier ones, key by key."""
        keys: dict[str, Any] = {}
        for layer in filter(None, layers):
            given = layer.model_dump(exclude_none=True)
            keys |= given.pop("discretize", {}) | given
        return cls(**keys)
