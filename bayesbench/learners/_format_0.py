"""Converts the learners that release 0.1.0 pickled. `Learner._upgrade` calls this."""

from typing import Any


def upgrade(model: object, state: dict[str, Any]) -> dict[str, Any]:
    return state
