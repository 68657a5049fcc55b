"""Makes a Dataset of a raw table: applies the recipes, and warns of traps."""

import re
from collections.abc import Iterator

import numpy as np

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.dataset import Dataset
from bayesbench.data.raw_table import Column, RawTable, folded, is_number, to_number
from bayesbench.data.recipe import apply_recipe
from bayesbench.data.table import Schema, Table
from bayesbench.errors import BayesbenchError
from bayesbench.protocols.groups import by_first_row


def assemble(raw: RawTable, recipes: list[DatasetEntry], name: str, *, is_known: bool) -> Dataset:
    """A dataset that the catalog knows needs no warning about its ids or its target."""
    raw = raw.copy()
    for recipe in recipes:
        apply_recipe(raw, recipe)
    if raw.test_place:
        from bayesbench.data.own_test import check_sides  # its readers are slow to import

        check_sides(raw)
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
    if raw.groups and (alike := _alike_labels(raw.groups)):
        raw.notes.append(f"the groups {alike} are kept apart.")
    notes = tuple(dict.fromkeys([*raw.notes, *(() if is_known else _traps(raw.columns, target))]))
    groups = by_first_row(raw.groups.values) if raw.groups else None
    y = target.values.astype(np.int32)
    arrangement = raw.splits, groups, raw.is_ordered, raw.positive
    return Dataset(name, table, y, target.labels or (), target.name, notes, readings, *arrangement)


def _traps(columns: list[Column], target: Column) -> Iterator[str]:
    n_rows = len(target.values)
    for column in columns:
        if _looks_like_id(column, n_rows):
            yield f"column '{column.name}' looks like a row id; `drop` leaves it out."
    for column in [*columns, target]:
        if alike := _alike_labels(column):
            yield f"column '{column.name}' has the labels {alike}, which are kept apart."
    if len(np.unique(target.values)) == 1:
        yield f"every row has the same '{target.name}'. `target` names another column."
    labels = target.labels or ()
    if all(map(is_number, labels)):
        fractions = any(to_number(label) % 1 for label in labels)
        if len(labels) > (10 if fractions else max(20, min(100, n_rows / 5))):
            yield (
                f"the target '{target.name}' looks continuous: each of its {len(labels):,} "
                "values is taken as a class. `target` names another column."
            )


def _alike_labels(column: Column) -> str:
    """Two words that may be one, typed in two ways."""
    seen: dict[str, str] = {}
    for label in column.labels or ():
        if len(label) > 1 and seen.setdefault(folded(label).rstrip("."), label) != label:
            return f"'{seen[folded(label).rstrip('.')]}' and '{label}'"
    return ""


def _looks_like_id(column: Column, n_rows: int) -> bool:
    values = column.values
    if n_rows < 10 or column.is_missing.any():
        return False
    if column.labels is not None:
        return len(column.labels) > 0.95 * n_rows and len(np.unique(values)) > 0.95 * n_rows
    if column.reading or (values[:100] % 1).any():
        return False
    is_named_so = re.search(r"(\b|_)(id|index|key|no|nr)$", column.name, re.IGNORECASE)
    is_dense = np.ptp(values) < 1.1 * n_rows
    return bool(is_named_so or is_dense) and len(np.unique(values)) == n_rows
