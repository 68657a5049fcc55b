"""The notation of draw rules, such as `relative:0.05`."""

import math
from dataclasses import dataclass

from bayesbench.errors import BayesbenchError, suggest

DEFAULT_DRAW = "decimals:4"
_EXAMPLES = {
    "exact": "exact",
    "decimals": DEFAULT_DRAW,
    "absolute": "absolute:0.01",
    "relative": "relative:0.05",
    "t_test": "t_test:0.05",
    "corrected_t_test": "corrected_t_test:0.05:one_tailed",
    "5x2cv": "5x2cv:0.05",
}
_TESTS = {"t_test": "t", "corrected_t_test": "corrected_t", "5x2cv": "5x2cv"}


@dataclass(frozen=True)
class DrawRule:
    kind: str
    amount: float = 0.0
    one_tailed: bool = False

    @property
    def needs_folds(self) -> bool:
        return self.kind in _TESTS

    @property
    def test(self) -> str | None:
        """The rule's test over a dataset's splits, named as `Protocol.why_not` takes it."""
        return _TESTS.get(self.kind)

    @classmethod
    def parse(cls, text: str) -> "DrawRule":
        kind, *rest = (part.strip() for part in text.split(":"))
        if kind not in _EXAMPLES:
            raise BayesbenchError(f"unknown draw rule '{kind}'. {suggest(kind, _EXAMPLES)}")
        if kind == "exact" and not rest:
            return cls(kind)
        try:
            rule = cls(kind, float(rest[0]), rest[1:] == ["one_tailed"])
        except (IndexError, ValueError):
            rule = cls(kind, math.nan)
        if not rule._is_valid() or len(rest) != 1 + rule.one_tailed:
            raise BayesbenchError(f"'{text}' is no draw rule. Write it like {_EXAMPLES[kind]}.")
        return rule

    def _is_valid(self) -> bool:
        if self.needs_folds:
            return 0 < self.amount < 1 and not (self.kind == "5x2cv" and self.one_tailed)
        fits = {
            "decimals": self.amount in range(16),
            "absolute": 0 <= self.amount < math.inf,
            "relative": 0 <= self.amount < 1,
        }
        return fits.get(self.kind, False) and not self.one_tailed

    def describe(self) -> str:
        tails = "one-tailed" if self.one_tailed else "two-tailed"
        corrected = "corrected resampled" if self.kind == "corrected_t_test" else "paired"
        return {
            "exact": "equality",
            "decimals": f"equality at {self.amount:g} decimals",
            "absolute": f"a difference of at most {self.amount:g}",
            "relative": f"a difference of at most {100 * self.amount:g}% of the larger value",
            "5x2cv": f"no difference in Alpaydin's combined 5×2cv F-test at {self.amount:g}",
        }.get(self.kind, f"no difference in a {tails} {corrected} t-test at {self.amount:g}")
