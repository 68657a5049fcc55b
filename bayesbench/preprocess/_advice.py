"""Warnings about input that an estimator can read, but perhaps not as its user means it."""

import re
import warnings
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_said: set[Hashable] = set()
_is_silenced = ContextVar("is_silenced", default=False)


def advise(message: str, category: type[Warning] = UserWarning, topic: Hashable = None) -> None:
    """Warn once for each `topic`, which is the message by default, unless a filter says otherwise.

    Python forgets what it has shown whenever the filters change, as they do in every fold of
    scikit-learn's cross-validation.
    """
    if _is_silenced.get():
        return
    if _action(message, category) in ("default", "module", "once"):
        if (topic or message) in _said:
            return
        _said.add(topic or message)
    warnings.warn(message, category, stacklevel=2)


@contextmanager
def without_advice() -> Iterator[None]:
    """For input that bayesbench itself has prepared, which no user could pass otherwise."""
    token = _is_silenced.set(True)
    try:
        yield
    finally:
        _is_silenced.reset(token)


def _action(message: str, category: type[Warning]) -> str:
    for action, text, kind, module, _ in warnings.filters:
        if issubclass(category, kind) and not module and re.match(text or "", message):
            return action
    return "default"
