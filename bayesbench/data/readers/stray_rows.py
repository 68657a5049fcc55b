"""Finds the rows of a table that are no data. Each is noted, and `keep_lines` keeps it."""

import math
import re

import numpy as np

from bayesbench.data.raw_table import is_number, to_number
from bayesbench.data.readers.header import Header, left_out
from bayesbench.data.readers.text_column import TextColumn

_TOTAL = r"(?i)(grand )?(totals?|sum|summe|gesamt):?"


def data_rows(
    header: Header,
    columns: list[TextColumn],
    lines: np.ndarray,
    target: TextColumn | None,
    keep_lines: list[int],
) -> tuple[np.ndarray, list[str]]:
    """All but the empty rows, repeats of the header, and a last row of totals; and the notes."""
    doubtful = ~np.isin(lines, keep_lines)
    empty, repeats = np.ones(len(lines), dtype=bool), doubtful.copy()
    for name, column in zip(header.names, columns, strict=True):
        empty &= column.among([""])[column.index]
        repeats &= column.among([name])[column.index]
    keep, notes = ~empty, []
    # With names that are numbers, an equal row is data.
    if repeats.any() and not any(name.isdigit() for name in header.names):
        notes.append(left_out(lines[repeats].tolist(), "a repeat of the header"))
        keep &= ~repeats
    rows = np.flatnonzero(keep)
    if len(rows) > 2 and doubtful[rows[-1]] and _holds_totals(columns, target, rows):
        notes.append(left_out([int(lines[rows[-1]])], "a row of totals"))
        keep[rows[-1]] = False
    return keep, notes


def _holds_totals(columns: list[TextColumn], target: TextColumn | None, rows: np.ndarray) -> bool:
    """Whether the last row is called a total, and either adds up or has none of the classes."""
    last, above = int(rows[-1]), rows[:-1]
    first = next(column for column in columns if column.text_at(last))
    if not re.fullmatch(_TOTAL, first.text_at(last)) or first.index[last] in first.index[above]:
        return False
    if target is None or not target.text_at(last) or target.index[last] not in target.index[above]:
        return True
    sums = []
    for column in columns:
        values = np.array([to_number(t) if is_number(t) else 0 for t in column.texts()])
        if stated := values[column.index[last]]:
            sums.append(math.isclose(stated, values[column.index[above]].sum(), rel_tol=0.005))
    return any(sums) and sum(sums) >= len(sums) / 2
