"""Tells apart names that a file name, a key or a label has made equal."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any


def distinct(
    wanted: Sequence[str], precedence: Sequence[Any], fold: Callable[[str], str] = str
) -> list[str]:
    """Of names that `fold` makes equal, the first of the lowest `precedence` stays as it is.

    Each of the others gets a number, but never so that it takes a name that is wanted.
    """
    names, taken, kept = list(wanted), set(map(fold, wanted)), set()
    for index in sorted(range(len(names)), key=precedence.__getitem__):
        if fold(name := names[index]) in kept:
            numbered = (f"{name}-{number}" for number in count(2))
            names[index] = next(each for each in numbered if fold(each) not in taken)
            taken.add(fold(names[index]))
        kept.add(fold(name))
    return names
