"""The rules of the parameters that families of learners share."""

from collections.abc import Collection, Mapping
from numbers import Integral
from typing import Any

from bayesbench.learners.spec import FLAG, NONE, Rule, choice, integer, number
from bayesbench.preprocess.cuts import METHODS


def _lists_columns(value: Any) -> bool:
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Collection):
        return False
    return all(isinstance(item, str | Integral) or FLAG.accepts(item) for item in value)


_COLUMNS = Rule("a list of column names, positions or flags", _lists_columns)
_SMOOTHING = choice("m", "laplace")

COMMON: dict[str, Rule] = {"nominal": NONE | FLAG | choice("all") | _COLUMNS}
NOMINAL: dict[str, Rule] = {
    **COMMON,
    "discretize": choice(*METHODS),
    "bins": integer(2),
}
BAYESIAN: dict[str, Rule] = {
    **NOMINAL,
    "smoothing": _SMOOTHING,
    "m": number(0, low_allowed=False),
    "prior_smoothing": NONE | _SMOOTHING,
}
