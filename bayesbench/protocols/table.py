"""The protocols that a config can name."""

from typing import Any

from bayesbench.document.section import config_error
from bayesbench.errors import suggest
from bayesbench.protocols.base import Protocol
from bayesbench.protocols.bias_variance import BiasVariance
from bayesbench.protocols.cross_validation import CrossValidation
from bayesbench.protocols.holdout import Holdout
from bayesbench.protocols.learning_curve import LearningCurve
from bayesbench.protocols.leave_one_out import LeaveOneOut
from bayesbench.protocols.outside import OutsideProtocol

DEFAULT_KIND = "cross_validation"
PROTOCOLS: dict[str, type[Protocol]] = {
    DEFAULT_KIND: CrossValidation,
    "holdout": Holdout,
    "leave_one_out": LeaveOneOut,
    "bias_variance": BiasVariance,
    "learning_curve": LearningCurve,
}


def read_protocol(given: Any) -> Protocol:
    """From a kind, or from the keys of a config or a manifest. It runs no user's code."""
    if isinstance(given, Protocol):
        return given
    keys = {"kind": given} if isinstance(given, str) else given
    if not isinstance(keys, dict):
        raise config_error(f"expected `key: value` pairs, not {given!r}.")
    kind = str(keys.get("kind") or DEFAULT_KIND)
    if kind not in PROTOCOLS and ":" not in kind:
        hint = f"{suggest(kind, PROTOCOLS)} Name a splitter of your own as file.py:Name."
        raise config_error(f"'{kind}' is not known. {hint}", "kind")
    return PROTOCOLS.get(kind, OutsideProtocol).model_validate(keys | {"kind": kind})
