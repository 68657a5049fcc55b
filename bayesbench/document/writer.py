"""Writes a config as a person would."""

from collections.abc import Mapping
from typing import Any

import yaml

_ENTRY_PER_LINE = ("datasets", "learners", "report", "fitted")


def to_yaml(config: Mapping[str, Any]) -> str:
    """A key or an entry of a list to a line, so that the file is easy to edit."""
    return "".join(
        f"{key}:\n" + "".join(f"  - {_flow(entry)}\n" for entry in value)
        if key in _ENTRY_PER_LINE and value
        else f"{key}: {_flow(value)}\n"
        for key, value in config.items()
    )


def _flow(value: Any) -> str:
    options: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": 10**6}
    return yaml.safe_dump([value], default_flow_style=True, **options).strip()[1:-1]
