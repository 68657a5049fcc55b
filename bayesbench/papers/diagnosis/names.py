"""Matches the names of a table's rows to the catalog's datasets."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import cache
from typing import Any, NamedTuple

import yaml

from bayesbench.data.catalog import catalog
from bayesbench.support.paths import shipped
from bayesbench.support.text import bare

# Last words that never tell one dataset from another.
_FILLERS = "classification|identification|recognition|evaluation|database|dataset|data|domain"
_CLASSES = re.compile(
    r"(?i)\((\d+) ?(?:cl\.?|class|classes)\)|(?<=\w)\((\d+)\)"
)  # or as in iris(3)
_SAMPLE = re.compile(r"(?i)\((?:sub)?sampled?\)")
_ALIKE = 0.85  # difflib's ratio; in a short word, only a dropped letter passes


class Meanings(NamedTuple):
    """The datasets that a printed name may mean."""

    candidates: tuple[str, ...] = ()
    usual: str | None = None  # the one to take without evidence, if there is such a one
    is_sure: bool = False  # whether no other dataset, in the catalog or outside it, bears the name

    @classmethod
    def only(cls, dataset: str) -> "Meanings":
        return cls((dataset,), dataset, True)


def meanings_of(name: str, preferred: Iterable[str] = ()) -> Meanings:
    """Return the datasets that bear that whole name. One of the `preferred` names has no rival.

    First words are no match: Wine Quality is not wine.
    """
    known = _dataset_names() | {bare(each): Meanings.only(each) for each in preferred}
    if bare(name) in known:
        return known[bare(name)]
    plain = bare(_SAMPLE.sub("", _CLASSES.sub("", name)))
    without_fillers = re.sub(f"({_FILLERS})+$", "", plain)
    found = known.get(plain) or known.get(without_fillers) or _misspelt(plain)
    if classes := _CLASSES.search(name):
        return _with_classes(found, int(classes[1] or classes[2]))
    return found


def gives_classes(name: str) -> bool:
    """Return whether a printed name says how many classes its dataset has."""
    return bool(_CLASSES.search(name))


def versions_of(name: str) -> list[str]:
    """Return the other datasets of the catalog that a paper may mean by the same name."""
    if name not in catalog():
        return []
    file = catalog()[name].base().name
    files = next((group for group in _facts()["versions"] if file in group), [file])
    merged = [
        listing.name
        for listing in catalog().values()
        if listing.recipe.get("dataset") == file and "merge_classes" in listing.recipe
    ]
    return [other for other in (*files, *merged) if other != name]


def _misspelt(name: str) -> Meanings:
    """Return the datasets of a name that this one misspells. Scores must confirm one.

    A further letter or another digit makes another dataset, as in glass2 and twonorm-n.
    """
    digits = re.findall(r"\d+", name)
    others = [
        each
        for each in _dataset_names()
        if not name.startswith(each) and re.findall(r"\d+", each) == digits
    ]
    one_slip = (len(name) - 1.01) / max(len(name), 1)  # the ratio that a changed letter leaves
    close = get_close_matches(name, others, cutoff=max(one_slip, _ALIKE))
    candidates = (n for each in close for n in _dataset_names()[each].candidates)
    return Meanings(tuple(dict.fromkeys(candidates)))


def _with_classes(meanings: Meanings, n_classes: int) -> Meanings:
    """Keep the candidates that have so many classes, with or without those that no row has."""

    def has_them(name: str) -> bool:
        if name not in catalog():
            return True
        listing = catalog()[name]
        return listing.classes == n_classes or (
            listing.classes < n_classes and listing.declares_absent_classes
        )

    versions = versions_of(meanings.usual) if meanings.usual else []
    left = [*filter(has_them, meanings.candidates)] or [*filter(has_them, versions)]
    if len(left) == 1 and (meanings.usual or len(meanings.candidates) > 1):
        return Meanings.only(left[0])
    return Meanings(tuple(left), meanings.usual if meanings.usual in left else None)


@cache
def _facts() -> Mapping[str, Any]:
    return yaml.safe_load((shipped("datasets") / "names.yaml").read_bytes())


@cache
def _dataset_names() -> dict[str, Meanings]:
    facts = _facts()
    plain = {other: ours for ours, each in facts["names"].items() for other in each}
    plain |= {name: name for name in catalog()}
    found = {bare(name): Meanings.only(ours) for name, ours in plain.items()}
    found |= {bare(name): Meanings(tuple(each), each[0]) for name, each in facts["usual"].items()}
    return found | {bare(name): Meanings(tuple(each)) for name, each in facts["shared"].items()}
