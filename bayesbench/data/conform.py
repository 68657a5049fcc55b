"""Gives a dataset the catalog's column names and labels, whichever source it came from."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from bayesbench.data.catalog import Listing
from bayesbench.data.raw_table import Column, RawTable, is_number, number_label
from bayesbench.errors import BayesbenchError


def conform(raw: RawTable, listing: Listing, hints: dict[str, Any]) -> RawTable:
    """`hints` are the catalog's notes on this source: `leading_ids`, `class_first`, `labels`."""
    wanted = listing.columns()
    columns = raw.columns[hints.get("leading_ids", 0) :]
    if len(columns) == len(wanted) - len(listing.ids):  # the source has dropped the ids
        wanted = {name: kind for name, kind in wanted.items() if kind != "id"}
    if len(columns) != len(wanted):
        raise BayesbenchError(
            f"{raw.source} has {len(columns)} columns, but {listing.name} has {len(wanted)}."
        )
    by_name = {_bare(column.name): column for column in columns}
    if len(by_name) == len(wanted) and by_name.keys() == set(map(_bare, wanted)):
        columns = [by_name[_bare(name)] for name in wanted]
    elif hints.get("class_first"):
        columns = columns[1:] + columns[:1]
    result = replace(raw, columns=[], target=listing.target, notes=[], left_out={})
    result.ids = [name for name in listing.ids if name in wanted]
    for column, (name, kind) in zip(columns, wanted.items(), strict=True):
        renames = hints.get("labels", {}).get(name) or hints.get("labels", {}).get("*", {})
        try:
            result.columns.append(_as_declared(replace(column, name=name), kind, renames))
        except ValueError as label:
            raise BayesbenchError(
                f"{raw.source} has the value '{label}' in column '{name}', but "
                f"{listing.name} has not."
            ) from None
    return result


def check_shape(raw: RawTable, listing: Listing) -> None:
    target = raw.columns[raw.find(listing.target, "target")]
    classes = len(np.unique(target.values[~target.is_missing]))
    found = len(target.values), len(raw.columns) - len(raw.ids) - 1, classes
    if found != (listing.rows, listing.attributes, listing.classes):
        raise BayesbenchError(
            f"{raw.source} has {found[0]:,} rows, {found[1]} attributes and {found[2]} classes, "
            f"but {listing.name} has {listing.rows:,}, {listing.attributes} and {listing.classes}."
        )


def _bare(name: str) -> str:
    return re.sub(r"[\s_.:]|(?<=[a-z])-(?=[a-z])", "", name.casefold())


def _spelling(label: str) -> str:
    """What stays the same when a label is padded, capitalised or given a final period."""
    label = label.strip().removesuffix(".")
    return number_label(float(label)) if is_number(label) and "," not in label else _bare(label)


def _as_declared(column: Column, kind: list[str] | str, renames: dict[str, str]) -> Column:
    if kind == "id":
        return column.as_nominal()
    if kind == "numeric":
        if column.labels is None:
            return column
        names = [None if label.strip() == "?" else label.strip() for label in column.labels]
        return column.relabel(names, list(dict.fromkeys(filter(None, names)))).as_numeric()
    column = column.as_nominal()
    by_spelling = {_spelling(label): label for label in kind}
    used = set(np.unique(column.values).tolist())
    names = []
    for code, label in enumerate(column.labels or ()):
        label = renames.get(label, label)
        names.append(label if label in kind else by_spelling.get(_spelling(label)))
        if names[-1] is None and code in used and label.strip() != "?":
            raise ValueError(label)
    result = column.relabel(names, kind)
    if (
        filler := renames.get("?")
    ) and filler in kind:  # the catalog has a label where the source has none
        return replace(
            result, values=np.where(result.is_missing, kind.index(filler), result.values)
        )
    return result
