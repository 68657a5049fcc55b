"""The rules of the parameters that families of learners share."""

from collections.abc import Collection, Mapping
from numbers import Integral
from typing import Any

from bayesbench.learners.spec import FLAG, NONE, Rule, choice, integer, number
from bayesbench.preprocess.cuts import METHODS


def _is_list(value: Any) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str | bytes | Mapping)


def _lists_columns(value: Any) -> bool:
    if not _is_list(value):
        return False
    return all(isinstance(item, str | Integral) or FLAG.accepts(item) for item in value)


_COLUMNS = Rule("a list of column names, positions or flags", _lists_columns)
_SMOOTHING = choice("m", "laplace")

COMMON: dict[str, Rule] = {
    "nominal": NONE | FLAG | choice("all") | _COLUMNS,
    "classes": NONE | Rule("a list of classes", lambda value: _is_list(value) and len(value) > 0),
}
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
