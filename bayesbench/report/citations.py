"""Cites the works of library.bib, and gives the entries of those that were cited."""

import re
import unicodedata
from functools import cache
from importlib.resources import files

from bayesbench.learners.registry import SPECS

_PREFIX = "bb-"  # BibTeX stops at a key that the paper's own bibliography has too


class Citations:
    """The works that one text has cited so far."""

    def __init__(self) -> None:
        self._keys: set[str] = set()

    def cite(self, *keys: str) -> str:
        """Return a citation in LaTeX, to follow a word."""
        self._keys.update(keys)
        return rf"~\bbcite{{{','.join(_PREFIX + key for key in keys)}}}" if keys else ""

    def cite_learner(self, name: str) -> str:
        """Return a learner's citation, or "" for one that is not built in."""
        key = key_of(SPECS[name].citation) if name in SPECS else ""
        return self.cite(key) if key in library() else ""

    def entries(self) -> list[str]:
        return [library()[key].replace("{", "{" + _PREFIX, 1) for key in sorted(self._keys)]


def key_of(citation: str) -> str:
    """
    >>> key_of("Robnik-Šikonja and Kononenko (2003). Theoretical and empirical analysis")
    'robnik2003'
    """
    plain = unicodedata.normalize("NFD", citation).encode("ascii", "ignore").decode()
    return re.sub(r"(?s)([a-z]+).*?\((\d{4})\).*", r"\1\2", plain.lower())


@cache
def library() -> dict[str, str]:
    text = files("bayesbench.report").joinpath("library.bib").read_text("utf-8")
    return {found[1]: found[0] for found in re.finditer(r"(?ms)^@\w+\{(\w+),.*?^\}", text)}
