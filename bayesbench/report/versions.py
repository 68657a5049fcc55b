"""Finds the datasets of a study that are versions or copies of one another.

It needs only what every release has written in the manifest, so it serves old results too.
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import yaml

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.catalog import catalog
from bayesbench.data.load import default_name
from bayesbench.storage.manifest import DatasetFacts, Manifest
from bayesbench.support.paths import shipped
from bayesbench.support.text import bare

_Trait = tuple[str, ...]  # datasets that share one are versions of each other
_SOURCES = ("dataset", "path", "generator", "openml", "openml_task", "uci")


def versions_among(names: Iterable[str], manifest: Manifest) -> list[list[str]]:
    """Return each set of two or more of these datasets that count as one, in their order."""
    if manifest.config.get("count_versions_apart"):
        return []
    entries = entries_of(manifest)
    sets: list[set[_Trait]] = []
    for facts in manifest.datasets:
        own = {("name", facts.name), *_traits(facts, entries.get(facts.group, {}))}
        joined = own.union(*(other for other in sets if other & own))
        sets = [other for other in sets if not other & own] + [joined]
    places = {trait: place for place, traits in enumerate(sets) for trait in traits}
    found: dict[int, list[str]] = {}
    for name in names:
        found.setdefault(places["name", name], []).append(name)
    return [versions for versions in found.values() if len(versions) > 1]


def entries_of(manifest: Manifest) -> dict[str, dict[str, Any]]:
    """Return the entries of the config's `datasets`, by the group of the datasets they gave."""
    entries = {}
    for entry in manifest.config.get("datasets", []):
        if source := {key: entry[key] for key in _SOURCES if key in entry}:
            source["rows"] = entry.get("rows")
            name = entry.get("name") or default_name(DatasetEntry.model_construct(**source))
            entries[name] = entry
        elif "openml_suite" not in entry:
            entries[entry.get("name", "data")] = entry
    return entries


def _traits(facts: DatasetFacts, entry: dict[str, Any]) -> Iterator[_Trait]:
    traits: list[_Trait] = [("group", facts.group)]
    if facts.fingerprint:
        traits.append(("fingerprint", facts.fingerprint))
    if "path" in entry:
        traits.append(("path", os.path.normpath(entry["path"]), str(entry.get("sheet"))))
    traits += [(key, str(entry[key])) for key in _SOURCES if key in entry and key != "path"]
    if not entry or "openml_task" in entry:
        # Of a task or of another program's scores, only the name tells which data they are.
        traits.append(("title", bare(facts.name.removesuffix(f" ({facts.group})"))))
        if traits[-1] not in _originals():
            traits.pop()
    for trait in traits:
        yield _originals().get(trait, trait)


@cache
def _originals() -> dict[_Trait, _Trait]:
    """Map all that identifies a dataset of the catalog to one trait that its versions share."""
    lines = yaml.safe_load((shipped("datasets") / "versions.yaml").read_bytes())
    first = {name: line[0] for line in lines for name in line}
    pairs: set[tuple[_Trait, str]] = {(("generator", name), first[name]) for name in first}
    for name, listing in catalog().items():
        original = first.get(listing.base().name, listing.base().name)
        traits = [("dataset", name), ("title", bare(name)), ("fingerprint", listing.fingerprint)]
        for source in (*listing.sources, listing.recipe):
            traits += [(k, str(source[k])) for k in ("generator", "openml", "uci") if k in source]
        pairs |= {(trait, original) for trait in traits}
    uses = Counter(trait for trait, _ in pairs)  # one archive at UCI may hold unrelated datasets
    return {trait: ("catalog", original) for trait, original in pairs if uses[trait] == 1}
