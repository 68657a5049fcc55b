"""Matches a table's names to the catalog's datasets and to our learners."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

import yaml

from bayesbench.data.catalog import catalog
from bayesbench.learners.registry import SPECS
from bayesbench.support.paths import shipped
from bayesbench.support.text import bare

# Last words that never tell one dataset from another.
_FILLERS = "classification|identification|recognition|evaluation|database|dataset|data|domain"
_LEARNERS = {
    "NB": ["naive bayes", "naïve bayes", "nbc", "a0de"],
    "AODE": ["a1de"],
    "C4.5": ["j48"],
    "BT": ["nbtree"],
    "Boosting": ["adaboost", "adaboostm1"],
    "RandomForest": ["rf"],
    "LazyTree": ["lazydt"],
}


class Meanings(NamedTuple):
    """The datasets that a printed name may mean."""

    candidates: tuple[str, ...] = ()
    usual: str | None = None  # the one to take without evidence, if there is such a one


def meanings_of(name: str, preferred: Iterable[str] = ()) -> Meanings:
    """Return the datasets that bear that whole name. One of the `preferred` names has no rival.

    First words are no match: Wine Quality is not wine.
    """
    known = _dataset_names() | {bare(each): Meanings((each,), each) for each in preferred}
    without_fillers = re.sub(f"({_FILLERS})+$", "", bare(name))
    return known.get(bare(name)) or known.get(without_fillers) or Meanings()


def match_dataset(name: str, preferred: Iterable[str] = ()) -> str | None:
    """Return the dataset that a name means, or None if the name alone does not say."""
    return meanings_of(name, preferred).usual


def match_learner(name: str, preferred: Iterable[str] = ()) -> str | None:
    """Return our learner of that whole name, since a further word usually means another one.

    A baseline matches only if it is `preferred`: "SVM" does not say which program or kernel ran.
    """
    own = [each for each, spec in SPECS.items() if not spec.is_baseline]
    known = {bare(other): ours for ours, others in _LEARNERS.items() for other in others}
    known |= {bare(each): each for each in (*own, *preferred)}
    wekas = re.fullmatch(r"(?:weka\.classifiers\.)?[a-z]+\.(\w+)", name)
    if name not in known.values() and re.search(r"[*+']", name):  # NB* is not NB
        return None
    return known.get(bare(wekas[1] if wekas else name))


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


@cache
def _facts() -> Mapping[str, Any]:
    return yaml.safe_load((shipped("datasets") / "names.yaml").read_bytes())


@cache
def _dataset_names() -> dict[str, Meanings]:
    facts = _facts()
    plain = {other: ours for ours, each in facts["names"].items() for other in each}
    plain |= {name: name for name in catalog()}
    found = {bare(name): Meanings((ours,), ours) for name, ours in plain.items()}
    found |= {bare(name): Meanings(tuple(each), each[0]) for name, each in facts["usual"].items()}
    return found | {bare(name): Meanings(tuple(each)) for name, each in facts["shared"].items()}
