"""The error that bad input raises, and help in wording it."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple, TypeVar
from unicodedata import normalize

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_CHOOSE = "Choose from: "
_MOST_CHOICES = 300  # a longer list, such as a table's genes, would bury the message
_MOST_HINTS = 8  # a word that fits more names points to none
_FILLERS = {"n", "num", "score", "classifier"}  # as in scikit-learn's n_splits and f1_score
_ENDINGS = re.compile(r"(ation|ing|ie[ds]|[ey]s?|s)$")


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


def some(names: Sequence[str], most: int = 5) -> str:
    """Return a few examples. A list to choose from must be whole, so it is `suggest`'s job."""
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest:,} more" if rest > 0 else "")


def all_of(messages: Iterable[str]) -> BayesbenchError:
    """Return one error with a line for each message. Each list of choices is given once."""
    lines, listed = [], set()
    for message in dict.fromkeys(messages):
        fault, _, choices = message.partition(_CHOOSE)
        lines.append(f"{fault}Its choices are listed above." if choices in listed else message)
        listed |= {choices} - {""}
    return BayesbenchError("\n".join(lines))


def check_each(check: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
    """Return what `check` gives for each item, or refuse with the errors of all that fail it."""
    results, messages = [], []
    for item in items:
        try:
            results.append(check(item))
        except BayesbenchError as error:
            messages.append(str(error))
    if messages:
        raise all_of(messages)
    return results


def check_known(names: Iterable[str], known: Collection[str], lack: str) -> None:
    """Refuse all of `names` that are not `known`. `lack` leads up to each: "x has no metric"."""
    if unknown := [name for name in names if name not in known]:
        raise all_of(f"{lack} '{name}'. {suggest(name, known)}" for name in unknown)


def suggest(word: object, options: Iterable[object]) -> str:
    """Return a sentence that offers the options that could be meant, or else lists them all."""
    names = [str(option) for option in options]
    if sentence := hint(word, names):
        return sentence
    if len(names) > _MOST_CHOICES:
        return f"None of the {len(names):,} choices is spelt like it."
    return f"{_CHOOSE}{', '.join(names)}." if names else "There is none to choose from."


def hint(word: object, names: Iterable[str]) -> str:
    """Return a question that offers the names that could be meant, or nothing if there is none."""
    meant = [f"'{name}'" for name in likely_meant(str(word), names)]
    return f"Did you mean {' or '.join(meant)}?" if meant else ""


class _Name(NamedTuple):
    words: list[str]  # in lower case
    letters: str  # and digits, without what separates the words

    @classmethod
    def of(cls, text: str) -> "_Name":
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", normalize("NFKC", text))
        words = re.findall(r"[^\W_]+", spaced.casefold()) or [text]
        return cls(words, "".join(words))


def likely_meant(typed: str, names: Iterable[str]) -> list[str]:
    """Return the names that a mistyped one could stand for, by the surest rule that any fits.

    A wrong hint misleads more than none, so mere likeness is not enough: XGBoost is like Boosting.
    """
    given, known = _Name.of(typed), {name: _Name.of(name) for name in names}
    for fits in (_is_same, _is_one_slip, _has_same_words, _is_two_slips, _is_short_or_long_form):
        if found := [text for text, name in known.items() if fits(given, name)]:
            return found if len(found) <= _MOST_HINTS else []
    return []


def _is_same(typed: _Name, name: _Name) -> bool:
    return typed.letters == name.letters


def _is_one_slip(typed: _Name, name: _Name) -> bool:
    a, b = typed.letters, name.letters
    if not _are_within(a, b, 1) or _digits(a) != _digits(b):
        return False
    if set(typed.words) < set(name.words):  # breast is as short for breast-cancer as for breast-w
        return False
    if min(len(a), len(b)) > 4 or set(a) == set(b):
        return True
    # One other letter makes another acronym: QDA is no slip for LDA, nor HNB for NB.
    return a[:1] == b[:1] and (len(a) < len(b) or len(a) > 3) and len(a) > 1


def _is_two_slips(typed: _Name, name: _Name) -> bool:
    a, b = typed.letters, name.letters
    is_long = min(len(a), len(b)) > 6
    return is_long and a[:2] == b[:2] and _digits(a) == _digits(b) and _are_within(a, b, 2)


def _has_same_words(typed: _Name, name: _Name) -> bool:
    """Return whether only the words' order, their endings or a filler differ."""

    def stems(words: list[str]) -> set[str]:
        return {_ENDINGS.sub("", w) if len(w) > 3 else w for w in words if w not in _FILLERS}

    return bool(own := stems(typed.words)) and own == stems(name.words)


def _is_short_or_long_form(typed: _Name, name: _Name) -> bool:
    """Return whether it is the name's start, some of its words, or its one word spelt out."""
    if len(typed.letters) < 3:
        return False
    if name.letters.startswith(typed.letters) or set(typed.words) < set(name.words):
        return True
    shared = _shared_start(typed.letters, name.letters)
    return len(typed.words) == len(name.words) == 1 and shared >= max(5, len(name.letters) - 1)


def _shared_start(a: str, b: str) -> int:
    differing = (i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y)
    return next(differing, min(len(a), len(b)))


def _digits(letters: str) -> list[str]:
    """Return the digits, which tell monks-3 from monks-4, in an order that a swap keeps."""
    return sorted(filter(str.isdigit, letters))


def _are_within(a: str, b: str, slips: int) -> bool:
    """Return whether so many dropped, added, changed or swapped letters lead from a to b."""
    if a == b or not slips or abs(len(a) - len(b)) > slips:
        return a == b
    start = _shared_start(a, b)
    a, b = a[start:], b[start:]
    rests = [(a[1:], b), (a, b[1:]), (a[1:], b[1:])]
    if a[:2] == b[1::-1]:
        rests.append((a[2:], b[2:]))
    return any(_are_within(*rest, slips - 1) for rest in rests)
