"""What can be said of a learner without importing it: its name, parameters and citation."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from numbers import Integral, Real
from typing import Any

from bayesbench.errors import BayesbenchError, suggest


@dataclass(frozen=True)
class Rule:
    """The values that a parameter takes. Its default is in the learner's signature."""

    wording: str
    accepts: Callable[[Any], bool]
    options: tuple[str, ...] = ()

    def __or__(self, other: "Rule") -> "Rule":
        return Rule(
            f"{self.wording}, or {other.wording}",
            lambda value: self.accepts(value) or other.accepts(value),
            self.options + other.options,
        )


def choice(*options: str) -> Rule:
    return Rule(" | ".join(options), lambda v: isinstance(v, str) and v in options, options)


def integer(least: int) -> Rule:
    return Rule(
        f"a whole number of at least {least}",
        lambda v: isinstance(v, Integral) and not isinstance(v, bool) and int(v) >= least,
    )


def number(low: float, high: float = math.inf, *, low_allowed: bool = True) -> Rule:
    def accepts(value: Any) -> bool:
        if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
            return False
        return low < float(value) <= high or (low_allowed and value == low)

    wording = f"a number {'of at least' if low_allowed else 'above'} {low:g}"
    return Rule(wording + (f" and at most {high:g}" if high < math.inf else ""), accepts)


NONE = Rule("null", lambda value: value is None)
FLAG = Rule("true | false", lambda value: type(value).__name__ == "bool")  # numpy's too


@dataclass(frozen=True)
class Matrix:
    """How a baseline turns a table into numbers by default, for a report to say."""

    scale: str = "none"
    takes_missing: bool = False  # or else missing values are imputed
    only_with: tuple[str, str] | None = None  # a parameter's value, without which it takes tables


@dataclass(frozen=True)
class LearnerSpec:
    """One name that a config can use."""

    name: str
    target: str  # "module:Class"
    summary: str
    citation: str
    params: Mapping[str, Rule]
    # Rough CPU seconds for one job, from (training rows, test rows, attributes, classes, params).
    # It only orders and batches jobs, and seeds the estimate of the time left.
    cost: Callable[[int, int, int, int, Mapping[str, Any]], float]
    measures: tuple[str, ...] = field(default=())  # the metrics that its `measure` answers
    library: str = ""  # the import name of the package whose version its scores follow
    matrix: Matrix | None = None

    @property
    def is_baseline(self) -> bool:
        return self.target.startswith("bayesbench.learners.baselines.")

    def require_library(self) -> None:
        """Refuse the learner if its library is absent."""
        require(self.library, self.name)

    def fault(self, param: str, value: Any) -> str | None:
        """What is wrong with giving `param` this value, if anything."""
        rule = self.params.get(param)
        if rule is None:
            return f"{self.name} has no parameter '{param}'. {suggest(param, self.params)}"
        if rule.accepts(value):
            return None
        if rule.options and isinstance(value, str):
            return f"{self.name}'s {param} cannot be '{value}'. {suggest(value, rule.options)}"
        return f"{self.name}'s {param} must be {rule.wording}, not {value!r}."


def require(library: str, learner: str) -> None:
    """Refuse a learner whose optional library is absent."""
    if not find_spec(library):
        raise BayesbenchError(
            f"{learner} needs the package {library}. Install it with `pip install {library}`."
        )
