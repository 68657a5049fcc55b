"""The `vary` section: dotted keys, each with values that make a variant apiece."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, count
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BaseModel

from bayesbench.config.datasets import DatasetEntry
from bayesbench.config.learners import LearnerEntry
from bayesbench.errors import BayesbenchError, suggest
from bayesbench.protocols.base import Protocol
from bayesbench.support.documents import Origin, Place
from bayesbench.support.files import safe_name
from bayesbench.support.sections import Label, OneOrMore, Section, Value, config_error

_VARIABLE = ("preprocess", "protocol", "learners", "datasets", "seed")
_MOST_VALUES = 100


def _checked(values: list[Any]) -> list[Any]:
    if not 2 <= len(values) <= _MOST_VALUES:
        raise config_error(f"give a list of 2 to {_MOST_VALUES} values.")
    for index, value in enumerate(values):
        if value in values[:index] or _text(value) in map(_text, values[:index]):
            raise config_error(f"{_text(value)} is listed twice. Keep one.", index)
    # A manifest's JSON has no infinity.
    return [str(value) if value in (math.inf, -math.inf) else value for value in values]


Vary = dict[Label, Annotated[OneOrMore[Value], AfterValidator(_checked)]]


class Point(NamedTuple):
    """One value of one key, and the name of its variant and of that variant's folder."""

    key: str
    position: int
    value: Any
    variant: str

    @property
    def text(self) -> str:
        return _text(self.value)


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}={_text(each)}" for key, each in value.items())
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    return "null" if value is None else str(value).lower() if type(value) is bool else str(value)


def points_of(vary: Mapping[str, list[Any]]) -> Iterator[Point]:
    """Yield each value with its variant's name, which follows from this section alone.

    >>> [point.variant for point in points_of({"preprocess.label_noise": [0, 0.1, "a/b", "A b"]})]
    ['label_noise-0', 'label_noise-0.1', 'label_noise-a-b', 'label_noise-A-b-2']
    """
    taken = set()
    for key, values in vary.items():
        for position, value in enumerate(values):
            stem = safe_name(f"{key.rpartition('.')[2][:30]}-{_text(value)}")
            stem += f"-{position + 1}" * ("-" not in stem)  # or it might be `tables` or `logs`
            names = chain([stem], (f"{stem}-{number}" for number in count(2)))
            name = next(each for each in names if each.casefold() not in taken)
            taken.add(name.casefold())
            yield Point(key, position, value, name)


@dataclass(frozen=True)
class VariedOrigin(Origin):
    """Blames a value of `vary` for any fault, since the study itself has passed the same checks."""

    blamed: Place = ()

    def describe(self, place: Place, message: str) -> str:
        fault = super().describe(place, message).removeprefix(f"{self.locate(place)}: ")
        return super().describe(self.blamed, fault.removeprefix(f"{self.blamed[1]}: "))


def place_of(key: str, study: Any, origin: Origin) -> Place:
    """Return where a dotted key leads in a study. It goes through a list by an entry's name."""

    def error(message: str) -> BayesbenchError:
        return origin.error(("vary", key), message)

    section, _, rest = key.partition(".")
    if section not in _VARIABLE:
        raise error(f"'{section}' is no key that can be varied. {suggest(section, _VARIABLE)}")
    if "" in key.split("."):
        raise error("a dot must stand between two keys, as in preprocess.label_noise.")
    if section not in ("learners", "datasets"):
        return tuple(key.split("."))
    names = [_name_of(entry) for entry in getattr(study, section)]
    what = section.removesuffix("s")
    if not rest or rest in names:
        example = "learners.KDB.params.k" if what == "learner" else "datasets.led.rows"
        raise error(f"name one {what} and one of its keys, as in {example}.")
    name = max((n for n in names if n and rest.startswith(f"{n}.")), key=len, default="")
    if not name:
        name = rest.partition(".")[0]
        cure = suggest(name, names) if all(names) else f"Give the {what} that `name`."
        raise error(f"no entry of `{section}` is called '{name}'. {cure}")
    if rest == f"{name}.name":
        raise error("a name cannot be varied, since it ties the scores of the values together.")
    if names.count(name) > 1:
        raise error(f"several {section} are called '{name}'. Give each its own `name`.")
    return (section, names.index(name), *rest.removeprefix(f"{name}.").split("."))


def _name_of(entry: LearnerEntry | DatasetEntry) -> str:
    if isinstance(entry, LearnerEntry):
        return entry.name or entry.learner.rpartition(":")[2]
    return entry.name or entry.dataset or ""


def with_value(
    given: Any, read: Any, place: Place, value: Any, overlay: Callable[[Any, Any], Any]
) -> Any:
    """Return part of a config with a value at `place`. `read` is that part once validated."""
    step, rest = place[0], place[1:]
    if isinstance(step, int):
        entries = list(given) if isinstance(given, list | tuple) else [given]
        changed = with_value(entries[step], read[step], rest, value, overlay)
        # A name that follows from the varied key would part an entry's scores from each other.
        entries[step] = changed | {"name": _name_of(read[step])}
        return entries
    given = _spelt_out(given, read)
    within = read.get(step) if isinstance(read, dict) else getattr(read, step, None)
    if rest:
        return given | {step: with_value(given.get(step), within, rest, value, overlay)}
    if isinstance(read, dict):  # parameters, among which `kind` and `method` mean nothing special
        return given | {step: value}
    if isinstance(value, dict) and given.get(step) is not None:
        given = given | {step: _spelt_out(given[step], within)}
    return overlay(given, {step: value})


def _spelt_out(given: Any, read: Any) -> dict[str, Any]:
    """Return the mapping that a shorthand stands for, so that a further key does not replace it."""
    if isinstance(given, BaseModel):
        return given.model_dump(exclude_unset=True)
    if given is not None and not isinstance(given, dict):
        if isinstance(read, Protocol):
            return {"kind": given}
        given = type(read).expand(given) if isinstance(read, Section) else None
    return given if isinstance(given, dict) else {}
