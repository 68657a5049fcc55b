"""Reads YAML with its line numbers, and writes it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from bayesbench.errors import BayesbenchError
from bayesbench.support.text import decode, normalised, with_yaml_spacing, without_fence

Place = tuple[str | int, ...]

MAX_DEPTH = 30
MAX_VALUES = 200_000  # counted after aliases are expanded

_NULLS = {"", "~", "null", "Null", "NULL"}
_WHOLE = re.compile(r"[-+]?(0|[1-9]\d*)(_\d{3})*")
_REAL = re.compile(r"[-+]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d+)?|[-+]?\.inf")
_ENTRY_PER_LINE = ("datasets", "learners", "report", "fitted")


class Unquoted(str):
    """A scalar as typed. The schema decides whether it is a number, a flag or a label."""

    def guess(self) -> Any:
        """Return its value where no schema says what to expect, as in a learner's `params`."""
        if self in _NULLS or self == "None":
            return None
        if self.lower() in ("true", "false"):
            return self.lower() == "true"
        if _WHOLE.fullmatch(self):
            return int(self)
        if _REAL.fullmatch(self):
            return float(self.replace(".inf", "inf"))
        return str(self)


@dataclass(frozen=True)
class Origin:
    """Where a config came from, for relative paths and for messages."""

    file: str = "config"
    folder: Path = Path()
    lines: dict[Place, int] = field(default_factory=dict)
    overlay: Place = ()  # a variant's keys are looked up before the study's
    notes: list[str] = field(default_factory=list)  # what was assumed in reading it

    def locate(self, place: Place) -> str:
        for end in range(len(place), 0, -1):
            for known in (self.overlay + place[:end], place[:end]):
                if known in self.lines:
                    return f"{self.file}, line {self.lines[known]}"
        return f"{self.file}, line 1" if self.lines else self.file

    def describe(self, place: Place, message: str) -> str:
        key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in place)
        return f"{self.locate(place)}: {key[1:] + ': ' if key else ''}{message}"

    def error(self, place: Place, message: str) -> BayesbenchError:
        return BayesbenchError(self.describe(place, message))


def read_document(path: Path) -> tuple[Any, Origin]:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise BayesbenchError(
            f"{path}: {error.strerror}. `bayesbench init` writes a starter config."
        ) from None
    text, notes = decode(content, str(path), "Save it as UTF-8 to leave no doubt.")
    given, origin = read_text(without_fence(text), str(path))
    origin.notes.extend(f"{path}: {note}" for note in notes)
    return given, origin


def read_text(text: str, path: str) -> tuple[Any, Origin]:
    origin = Origin(path, Path(path).parent)
    text = with_yaml_spacing(normalised(text))
    try:
        root = yaml.compose(text, Loader=yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, path) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise BayesbenchError(f"{path}, line {line}: remove the control character.") from None
    except RecursionError:
        raise BayesbenchError(f"{path}: nested deeper than {MAX_DEPTH} levels.") from None
    if root is None:
        raise BayesbenchError(f"{path} is empty. `bayesbench init` writes a starter config.")
    return _convert(root, (), origin), origin


def _syntax_error(error: yaml.MarkedYAMLError, text: str, path: str) -> BayesbenchError:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    hint = "Check the indentation and brackets, and quote text that holds ': ' or starts oddly."
    if "\t" in "".join(text.split("\n")[line - 1 : line]):
        hint = "Indent with spaces, not tabs."
    began = ""
    if error.context and error.context_mark:
        began = f" ({error.context} from line {error.context_mark.line + 1})"
    return BayesbenchError(f"{path}, line {line}: {error.problem}{began}. {hint}")


def _convert(node: yaml.Node, place: Place, origin: Origin, depth: int = 0) -> Any:
    origin.lines.setdefault(place, node.start_mark.line + 1)
    if depth > MAX_DEPTH or len(origin.lines) > MAX_VALUES:
        raise BayesbenchError(
            f"{origin.locate(place)}: a config may be {MAX_DEPTH} levels deep and hold "
            f"{MAX_VALUES:,} values, with aliases expanded. Flatten it, or split the study."
        )
    if not re.fullmatch(r"tag:yaml\.org,2002:[a-z]+", node.tag):
        raise origin.error(place, f"the tag {node.tag} is not supported. Write a plain value.")
    if isinstance(node, yaml.SequenceNode):
        items = enumerate(node.value)
        return [_convert(item, (*place, index), origin, depth + 1) for index, item in items]
    if isinstance(node, yaml.MappingNode):
        return _convert_mapping(node, place, origin, depth)
    assert isinstance(node, yaml.ScalarNode)
    if node.style:
        return node.value
    if node.value in _NULLS and not (place and isinstance(place[-1], int)):
        return None  # in a list, `null` may be a label
    return _plain_scalar(node.value)


def _plain_scalar(text: str) -> str:
    """Read an unquoted scalar, taking a word processor's curly quotes for YAML's."""
    if len(text) > 1 and text[0] in "\u201c\u2018\u201e" and text[-1] in "\u201d\u2019\u201c":
        return text[1:-1]
    return Unquoted(text)


def _convert_mapping(node: yaml.MappingNode, place: Place, origin: Origin, depth: int) -> Any:
    own: dict[str, Any] = {}
    first_lines: dict[str, int] = {}
    merged: list[yaml.Node] = []
    for key_node, value in node.value:
        line = key_node.start_mark.line + 1
        if not isinstance(key_node, yaml.ScalarNode):
            raise BayesbenchError(f"{origin.file}, line {line}: a key must be a plain word.")
        key = key_node.value if key_node.style else _plain_scalar(key_node.value)
        if key in first_lines:
            raise BayesbenchError(
                f"{origin.file}, line {line}: duplicate key '{key}', first given on line "
                f"{first_lines[key]}. Keep one of them."
            )
        first_lines[key] = line
        if key_node.tag.endswith(":merge"):
            merged = value.value if isinstance(value, yaml.SequenceNode) else [value]
            continue
        origin.lines.setdefault((*place, key), line)
        own[key] = _convert(value, (*place, key), origin, depth + 1)
    for index, source in enumerate(merged):
        # A place of its own for each merge, so that repeated merges count towards the limit.
        inherited = _convert(source, (*place, "<<", index), origin, depth + 1)
        if not isinstance(inherited, dict):
            raise origin.error(place, "`<<` takes a mapping, or a list of mappings.")
        own = inherited | own
    return own


def to_yaml(config: Mapping[str, Any]) -> str:
    """Return YAML with a key or an entry of a list to a line, which is easy to edit."""
    return "".join(
        f"{key}:\n" + "".join(f"  - {_flow(entry)}\n" for entry in value)
        if key in _ENTRY_PER_LINE and value
        else f"{key}: {_flow(value)}\n"
        for key, value in config.items()
    )


def shorthand(entry: dict[str, Any], key: str) -> Any:
    """Return a list's entry without a name that it has anyway, and as a bare word if it can be."""
    entry = {k: value for k, value in entry.items() if k != "name" or value != entry.get(key)}
    return entry[key] if list(entry) == [key] else entry


def _flow(value: Any) -> str:
    options: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": 10**6}
    return yaml.safe_dump([value], default_flow_style=True, **options).strip()[1:-1]
