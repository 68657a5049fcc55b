"""Recognises known labels that come back as another type: True for "True", or "2" for 2."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

from bayesbench.errors import BayesbenchError


def match_labels(values: list[Any], labels: Sequence[Any], place: str) -> list[Any]:
    """Return each value as the label that it stands for, or else as a new value.

    Values that could never be among such labels are refused. `place` names them in messages.

    Examples
    --------
    >>> match_labels([1.0, 3.0], ["1", "2"], "y")
    ['1', 3.0]
    """
    known = set(labels)
    if not known or known.issuperset(values):
        return values
    # Two texts, or two integers, are the same label only if they are equal.
    types = {*map(type, labels), *map(type, values)}
    if types == {int} or all(issubclass(each, str) for each in types):
        return values

    kinds = {_kind(label) for label in labels}
    alike = defaultdict(list)
    for label in labels:
        alike[_single(_meaning(label))].append(label)
    matched = []
    for value in values:
        if value in known:
            matched.append(value)
            continue
        found = [label for label in alike.get(_single(_meaning(value)), ()) if _same(value, label)]
        if len(found) > 1:
            raise BayesbenchError(
                f"{place} holds {value!r}, which could be {found[0]!r} or {found[1]!r} of "
                "fitting. Pass it in the same form."
            )
        matched.append(found[0] if found else value if "text" in kinds else _meaning(value))

    kinds |= {_kind(_meaning(label)) for label in labels}
    if not any(value in known or _kind(value) in kinds for value in matched):
        raise BayesbenchError(
            f"{place} held {_kind(labels[0])}, such as {labels[0]!r}, in fitting, but now holds "
            f"{_kind(values[0])}, such as {values[0]!r}. Pass it in the same form."
        )
    return matched


def spells_number(label: Any) -> bool:
    """Return whether a label is a number or a bool, or the text of one."""
    return _kind(_meaning(label)) in ("numbers", "bools")


def _kind(value: Any) -> str:
    if isinstance(value, str):
        return "text"
    if isinstance(value, bool | np.bool_):
        return "bools"
    return "numbers" if isinstance(value, Real | Decimal) else f"{type(value).__name__} objects"


def _meaning(value: Any) -> Any:
    """Return the bool or number that a value is or spells, or else the value."""
    if isinstance(value, str):
        if (word := value.strip().lower()) in ("true", "false"):
            return word == "true"
        with suppress(ValueError):
            return int(value)
        with suppress(ValueError):
            return float(value) if np.isfinite(float(value)) else value
    elif _kind(value) == "numbers" and not isinstance(value, Integral):
        return float(value)
    return value


def _single(value: Any) -> Any:
    """Return a fraction as float32 would hold it."""
    is_fraction = isinstance(value, float) and value % 1 > 0
    return float(np.float32(value)) if is_fraction else value


def _same(value: Any, label: Any) -> bool:
    if isinstance(value, str) and isinstance(label, str):
        return False  # "01" is not "1"
    value, label = _meaning(value), _meaning(label)
    return bool(value in (label, _single(label)) or _single(value) == label)
