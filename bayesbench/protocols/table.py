"""The protocols that a config can name."""

from typing import Any

from bayesbench.errors import suggest
from bayesbench.protocols.base import Protocol
from bayesbench.protocols.bias_variance import BiasVariance
from bayesbench.protocols.cross_validation import CrossValidation
from bayesbench.protocols.forward import Forward
from bayesbench.protocols.holdout import Holdout
from bayesbench.protocols.learning_curve import LearningCurve
from bayesbench.protocols.leave_one_out import LeaveOneOut
from bayesbench.protocols.outside import OutsideProtocol, splitter_keys
from bayesbench.support.sections import config_error

DEFAULT_KIND = "cross_validation"
PROTOCOLS: dict[str, type[Protocol]] = {
    DEFAULT_KIND: CrossValidation,
    "holdout": Holdout,
    "forward": Forward,
    "leave_one_out": LeaveOneOut,
    "bias_variance": BiasVariance,
    "learning_curve": LearningCurve,
}


def read_protocol(given: Any) -> Protocol:
    """Return the protocol that a kind, a splitter, or a config's or manifest's keys give."""
    if isinstance(given, Protocol):
        return given
    keys = {"kind": given} if hasattr(given, "split") else given  # text has that method too
    if not isinstance(keys, dict):
        raise config_error(f"expected `key: value` pairs, not {given!r}.")
    if hasattr(named := keys.get("kind"), "split") and not isinstance(named, str):
        return OutsideProtocol.model_validate(splitter_keys(keys))
    kind = str(keys.get("kind") or DEFAULT_KIND)
    if kind not in PROTOCOLS and ":" not in kind:
        hint = f"{suggest(kind, PROTOCOLS)} Name a splitter of your own as file.py:Name."
        raise config_error(f"'{kind}' is not known. {hint}", "kind")
    return PROTOCOLS.get(kind, OutsideProtocol).model_validate(keys | {"kind": kind})
