"""What `tune` takes: for each parameter, a list of values or a range to draw from."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from bayesbench.support.sections import Label, OneOrMore, Section, Value, config_error

AUTO: Literal["auto"] = "auto"
_LARGEST_WHOLE = 2**53  # beyond it, a float skips whole numbers


class Range(Section):
    """Two ends, which are both included, under the name of their scale."""

    linear: list[float] | None = None
    log: list[float] | None = None
    integer: list[int] | None = None
    log_integer: list[int] | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.model_fields_set) != 1:
            raise config_error(
                f"a range has one of the keys {', '.join(type(self).model_fields)}, as in "
                "{log: [0.01, 100]}. Put any other value in a list."
            )
        ends = getattr(self, self.scale)
        if len(ends) != 2 or ends[0] >= ends[1]:
            raise config_error("give two ends, the lower first.", self.scale)
        if self.is_log and ends[0] <= 0:
            raise config_error("a logarithmic range must start above 0.", self.scale)
        if max(map(abs, ends)) > (_LARGEST_WHOLE if self.is_whole else 1e300):
            raise config_error("an end is too large to draw from. Narrow the range.", self.scale)
        return self

    @property
    def scale(self) -> str:
        return next(iter(self.model_fields_set))

    @property
    def ends(self) -> list[Any]:
        return getattr(self, self.scale)

    @property
    def is_log(self) -> bool:
        return self.scale.startswith("log")

    @property
    def is_whole(self) -> bool:
        return self.scale.endswith("integer")

    def at(self, share: float) -> float:
        """Return the value that lies this share of the way along the scale.

        It is rounded to about three digits, so that it can be printed as it was used, and so that
        no machine's `exp` moves it.
        """
        low, high = self.ends
        start, stop = map(self._on_scale, (low, high + self.is_whole))
        value = start + share * (stop - start)
        value = math.exp(value) if self.is_log else value
        if self.is_whole:
            value = math.floor(value)
        else:
            value = round(value, 2 - math.floor(math.log10(min(high - low, abs(value) or 1))))
        return min(max(value, low), high)

    def share_of(self, value: float) -> float:
        """Return how far along the scale a value of the range lies, from 0 to 1."""
        start, stop = map(self._on_scale, self.ends)
        return (self._on_scale(value) - start) / (stop - start)

    def _on_scale(self, value: float) -> float:
        return math.log(value) if self.is_log else value


Values = Annotated[OneOrMore[Value], Field(min_length=1)]
Space = dict[
    Label,
    Annotated[
        Annotated[Values, Tag("<list>")] | Annotated[Range, Tag("<range>")],
        Discriminator(lambda given: "<range>" if isinstance(given, dict | Range) else "<list>"),
    ],
]
Tune = Annotated[
    Annotated[Literal["auto"], Tag("<word>")] | Annotated[Space, Tag("<space>")],
    Discriminator(lambda given: "<word>" if isinstance(given, str) else "<space>"),
]


def has_ranges(space: Space) -> bool:
    return any(isinstance(values, Range) for values in space.values())


def stated_values(space: Space) -> dict[str, list[Any]]:
    """Return, by parameter, its listed values or the ends of its range."""
    return {key: each.ends if isinstance(each, Range) else each for key, each in space.items()}


def as_plain(space: Space) -> dict[str, Any]:
    """Return a space as a config writes it."""
    return {k: {v.scale: v.ends} if isinstance(v, Range) else v for k, v in space.items()}
