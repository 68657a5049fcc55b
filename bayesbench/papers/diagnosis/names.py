"""Matches a table's names to the catalog's datasets and to our learners."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import yaml

from bayesbench.comparison.vocabulary import bare
from bayesbench.data.catalog import catalog
from bayesbench.learners.registry import SPECS
from bayesbench.support.paths import shipped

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


def match_dataset(name: str, preferred: Iterable[str] = ()) -> str | None:
    """Return the dataset of that whole name, among the `preferred` ones first.

    First words are no match: Wine Quality is not wine.
    """
    known = _dataset_names() | {bare(each): each for each in preferred}
    return known.get(bare(name)) or known.get(re.sub(f"({_FILLERS})+$", "", bare(name)))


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
def _dataset_names() -> dict[str, str]:
    others = {bare(other): ours for ours, each in _facts()["names"].items() for other in each}
    return others | {bare(name): name for name in catalog()}
