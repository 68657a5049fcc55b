"""Classes as outside code knows them: by the file's labels, in `y` and in parameters."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

_WHOLE = re.compile(r"[+-]?(0|[1-9]\d{0,17})(\.0*)?")  # not 010, which is a code and no number
_FLAGS = {"true": True, "false": False}
_BY_CLASS = re.compile(r"(^|_)(class|classe|label|cost|prior|weight)s?(_|$)")
_BY_COLUMN = re.compile(r"feature|column|attribute|sample|layer")
_ONE_CLASS = re.compile(r"(?!(n|num|multi|max|min|\w*per)_)(\w+_)?(class|label)|positive")


def _meaning(label: Any) -> Any:
    """Return the whole number or the flag that a label spells, or else the label."""
    if not isinstance(label, str):
        return label
    if _WHOLE.fullmatch(label):
        return int(label.partition(".")[0])
    return _FLAGS.get(label.lower(), label)


@lru_cache(maxsize=8)
def class_values(classes: tuple[str, ...]) -> np.ndarray:
    """Return the classes as integers or as flags if they all are such, and else as text.

    >>> class_values(("2", "10")).tolist(), class_values(("1", "many")).tolist()
    ([2, 10], ['1', 'many'])
    """
    values = [_meaning(label) for label in classes]
    is_typed = len(set(map(type, values))) == 1 and len(set(values)) == len(values)
    found = np.array(values if is_typed else classes)
    found.flags.writeable = False
    return found


def class_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return the parameters that name classes, or that list a value for each.

    Only its name tells `pos_label=2` from `max_depth=2`.
    """
    found = {}
    for key, value in settings.items():
        name = key.rpartition("__")[2]
        is_of_classes: object
        if isinstance(value, dict):
            is_of_classes = _BY_CLASS.search(name) and not _BY_COLUMN.search(name)
        elif isinstance(value, list | tuple | np.ndarray):
            is_of_classes = re.fullmatch(r"priors?|class_(prior|weight|cost)s?", name)
        elif name == "constant":
            is_of_classes = settings.get(key.removesuffix(name) + "strategy") == "constant"
        else:
            is_of_classes = _ONE_CLASS.fullmatch(name)
        if is_of_classes and isinstance(
            value, dict | list | tuple | np.ndarray | str | int | np.integer
        ):
            found[key] = value
    return found


def mentions_a_label(value: Any, classes: Sequence[str]) -> bool:
    """Return whether a class's label stands as text anywhere in a parameter's value."""
    return any(text in classes for text in _texts(value))


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value:
            yield from _texts(item)


def restated(
    settings: Mapping[str, Any], classes: Sequence[str], called: Mapping[int, Any]
) -> dict[str, Any]:
    """Return the `class_settings` that must change, for `y` to call class i `called[i]`.

    Refuse one that names a class which the dataset lacks, since it was meant for another.
    """
    places = {_meaning(label): i for i, label in enumerate(classes)}
    places |= {label: i for i, label in enumerate(classes)}

    def place(label: Any) -> int | None:
        with suppress(KeyError):
            return places[label if label in places else _meaning(label)]
        return None

    def refusal(key: str, label: Any) -> ValueError:
        known = ", ".join(classes[i] for i in called)
        return ValueError(f"{key} names the class {label!r}. Name one of these rows': {known}")

    changed: dict[str, Any] = {}
    for key, value in settings.items():
        if isinstance(value, dict):
            named = {place(label): each for label, each in value.items()}
            # As in scikit-learn, further keys do no harm once every class has its own.
            if None in named and not named.keys() >= called.keys():
                if len(named) > 1 or "class" in key or not all(isinstance(k, str) for k in value):
                    raise refusal(key, next(label for label in value if place(label) is None))
                continue  # a mapping of something else
            changed[key] = {label: named[i] for i, label in called.items() if i in named}
        elif isinstance(value, bool) and class_values(tuple(classes)).dtype != bool:
            continue  # a switch
        elif isinstance(value, str | int | np.integer):
            if (i := place(value)) is not None and i in called:
                changed[key] = called[i]
            elif i is not None or not isinstance(value, str):  # other text may name a rule
                raise refusal(key, value)
    return {key: value for key, value in changed.items() if value != settings[key]}
