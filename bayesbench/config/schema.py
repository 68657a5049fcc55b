"""The JSON Schema of a study, for editors. It allows the short forms that a config may use."""

from typing import Any

from bayesbench.config.preprocess import METHOD_NAMES
from bayesbench.config.study import Study
from bayesbench.learners.registry import SPECS
from bayesbench.metrics.table import METRICS
from bayesbench.protocols.outside import OutsideProtocol
from bayesbench.protocols.table import PROTOCOLS
from bayesbench.support.sections import Section

_WORD = {"type": ["string", "number"]}
# Sections that a bare word can stand for, with the words that an editor should offer.
_SHORT_FORMS: dict[str, list[str]] = {
    "DatasetEntry": [],
    "OwnTestFile": [],
    "LearnerEntry": list(SPECS),
    "MetricEntry": list(METRICS),
    "Discretize": METHOD_NAMES,
    "Subset": ["all"],
    "Marks": [],
}


def json_schema() -> dict[str, Any]:
    schema = _loosened(Study.model_json_schema())
    sections, keys = schema["$defs"], schema["properties"]
    sections["LearnerEntry"]["properties"]["learner"]["examples"] = list(SPECS)
    sections["DatasetEntry"]["properties"]["header"] = {"type": ["integer", "boolean"]}
    for name, words in _SHORT_FORMS.items():
        sections[name] = {"anyOf": [_WORD | ({"examples": words} if words else {}), sections[name]]}
    classes: list[type[Section]] = [*PROTOCOLS.values(), OutsideProtocol]
    forms = [_loosened(each.model_json_schema()) for each in classes]
    keys["protocol"] = {
        "anyOf": [{"enum": list(PROTOCOLS)}, {"type": "string", "pattern": ":"}, *forms]
    }
    del sections["Protocol"]
    required = {"anyOf": [{"required": schema.pop("required")}, {"required": ["extends"]}]}
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | schema | required | {"title": "A bayesbench study"}


def _loosened(part: Any) -> Any:
    """Widen a schema, so that a label may look like a number and one item may stand for a list."""
    if isinstance(part, list):
        return [_loosened(each) for each in part]
    if not isinstance(part, dict):
        return part
    part = {key: _loosened(value) for key, value in part.items() if key != "discriminator"}
    if part.get("type") == "string" and not {"enum", "const"} & part.keys():
        return part | _WORD
    if part.get("type") == "array":
        return {"anyOf": [part, {"allOf": [_WORD, part["items"]]}]}
    return part
