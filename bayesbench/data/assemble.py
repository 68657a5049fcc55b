"""Makes a Dataset of a raw table: applies the recipes, and refuses what cannot be meant."""

import numpy as np

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.dataset import Dataset
from bayesbench.data.ids import has_a_value_per_row
from bayesbench.data.raw_table import Column, RawTable, folded, is_number, to_number
from bayesbench.data.recipe import apply_recipe, moments_of
from bayesbench.data.table import Schema, Table
from bayesbench.errors import BayesbenchError
from bayesbench.protocols.groups import by_first_row


def assemble(raw: RawTable, recipes: list[DatasetEntry], name: str, *, is_known: bool) -> Dataset:
    """Build a Dataset from a raw table. If `is_known`, its ids and target are settled already."""
    raw = raw.copy()
    for recipe in recipes:
        apply_recipe(raw, recipe, finds_ids=not is_known)
    if raw.test_place:
        from bayesbench.data.own_test import check_overlap, check_sides  # slow to import

        check_sides(raw)
        if recipes[-1].test:
            check_overlap(raw, recipes[-1].allow_overlap)
    target = raw.columns.pop(raw.find(str(raw.target), "target"))
    for column in raw.columns:
        if column.labels is None and (infinite := np.isinf(column.values)).any():
            raise BayesbenchError(
                f"{raw.locate(int(infinite.argmax()))}, column '{column.name}': the value is "
                "infinite. Correct it, or list the column under `drop`."
            )
    schema = Schema(tuple(raw.names), tuple(column.labels for column in raw.columns))
    table = Table.from_columns(schema, [c.values for c in raw.columns], len(target.values))
    readings = {column.name: column.reading for column in raw.columns if column.reading}
    readings |= {column: f"left out: {why}" for column, why in raw.left_out.items()}
    if not is_known:
        _check_labels(raw, target, recipes[-1])
    notes = tuple(dict.fromkeys(raw.notes))
    moments = moments_of(raw.order) if raw.order else None
    groups = by_first_row(raw.groups.values) if raw.groups else None
    y = target.values.astype(np.int32)
    arrangement = raw.splits, groups, moments, raw.positive
    return Dataset(name, table, y, target.labels or (), target.name, notes, readings, *arrangement)


def _check_labels(raw: RawTable, target: Column, entry: DatasetEntry) -> None:
    """Refuse classes and groups that look like a slip, unless the entry says they are labels."""
    declared = set(map(folded, [*entry.nominal, *entry.labels]))
    if folded(target.name) not in declared:
        if _looks_continuous(target):
            raise BayesbenchError(
                f"{raw.source}: the target '{target.name}' has {len(target.labels or ()):,} "
                "values, like a measurement or an id. Name the class with `target`, or list this "
                "column under `nominal` if each value is a class."
            )
        if alike := _alike_labels(target):
            raise BayesbenchError(
                f"{raw.source}: the classes {alike} may be one. Join them with `merge_classes`, "
                f"or list '{target.name}' under `nominal` to keep them apart."
            )
    groups = raw.groups
    if groups and folded(groups.name) not in declared and (alike := _alike_labels(groups)):
        cure = "give numbers"
        if isinstance(entry.groups, str):
            cure = f"list '{groups.name}' under `nominal`"
        raise BayesbenchError(
            f"{raw.source}: the groups {alike} may be one. Spell them alike, or {cure} to keep "
            "them apart."
        )
    for column in raw.columns:
        if alike := _alike_labels(column):
            raw.notes.append(
                f"column '{column.name}' has the labels {alike}, which are kept apart."
            )


def _looks_continuous(target: Column) -> bool:
    labels, n_rows = target.labels or (), len(target.values)
    if not all(map(is_number, labels)):
        return len(labels) > 20 and has_a_value_per_row(target)
    fractions = any(to_number(label) % 1 for label in labels)
    return len(labels) > (10 if fractions else max(20, min(100, n_rows / 5)))


def _alike_labels(column: Column) -> str:
    """Name two labels that may be one word typed in two ways, or return ""."""
    seen: dict[str, str] = {}
    for label in column.labels or ():
        if len(label) > 1 and seen.setdefault(folded(label).rstrip("."), label) != label:
            return f"'{seen[folded(label).rstrip('.')]}' and '{label}'"
    return ""
