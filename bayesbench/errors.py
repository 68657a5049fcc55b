"""The error that bad input raises, and help in wording it."""

from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from unicodedata import normalize


class BayesbenchError(ValueError):
    """Bad usage, config or data. The message names the place and the cure."""


class Unavailable(BayesbenchError):
    """A dataset that is rightly named but cannot be had. A study goes on without it."""


class NewerFormat(BayesbenchError):
    """A later release wrote this, so it must be neither guessed at nor replaced."""


def describe_error(error: BaseException) -> str:
    """Return an error's type and message as text that any file or terminal takes."""
    try:
        return printable(f"{type(error).__name__}: {error}")
    except Exception:
        return type(error).__name__


def printable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def suggest(word: object, options: Iterable[object]) -> str:
    """Return a sentence that offers the nearest option, or else lists them."""
    names = [str(option) for option in options]
    by_folded = {name.casefold(): name for name in names}
    typed = normalize("NFKC", str(word)).casefold()
    shuffled = [name for name in by_folded if sorted(name) == sorted(typed)]
    if close := get_close_matches(typed, shuffled, 1, 0) or get_close_matches(typed, by_folded, 1):
        return f"Did you mean '{by_folded[close[0]]}'?"
    if not names:
        return "There is none to choose from."
    shown = ", ".join(names[:20]) + (", ..." if len(names) > 20 else "")
    return f"Choose from: {shown}."


def check_known(names: Iterable[str], known: Collection[str], lack: str) -> None:
    """Refuse the first of `names` that is not `known`. `lack` leads up to it: "x has no metric"."""
    for name in names:
        if name not in known:
            raise BayesbenchError(f"{lack} '{name}'. {suggest(name, known)}")


def some(names: Sequence[str], most: int = 5) -> str:
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest:,} more" if rest > 0 else "")
