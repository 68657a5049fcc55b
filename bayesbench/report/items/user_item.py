"""A user's own table or figure.

What their function gives is recorded in the manifest, so that the report can be rebuilt by
someone who does not run it.
"""

import inspect
import sys
from numbers import Integral, Real
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubplotParams

from bayesbench.config.report import UserItem
from bayesbench.report.output import NO_VALUE, Entry, FormattedTable, ReportOutput
from bayesbench.report.user_code import UserCode
from bayesbench.report.view import View
from bayesbench.report.wording import fixed, in_sentence, scope_text, sentence_case
from bayesbench.storage.manifest import StoredTable, UserOutput

_SHAPE = ["rows", "attributes", "numeric", "classes", "missing"]


def user_item(view: View, item: UserItem) -> ReportOutput | None:
    keys = item.model_dump(mode="json", exclude_defaults=True)
    function = item.kind.rpartition(":")[2].strip()
    words = sentence_case(function.replace("_", " ").strip())
    title = f"{words}: {in_sentence(view.metric.title)}"
    figure = None
    if code := view.code:
        made = _call(code, view)
        described = inspect.cleandoc(code.function.__doc__ or "").partition("\n\n")[0]
        caption = " ".join(described.split()) or f"{title}, on {scope_text(view)}."
        stored = UserOutput(item=keys, caption=caption)
        if isinstance(made, Figure):
            figure, stored.figure_width = made, float(made.get_figwidth())
        elif made.empty:
            return None
        else:
            stored.table = _stored_table(made)
    elif kept := [each for each in view.results.facts.user_outputs if each.item == keys]:
        stored = kept[0]
    else:
        return None
    table = _formatted(stored.table, item.decimals) if stored.table else None
    name = f"{function}-{view.metric.name}"
    return ReportOutput(name, title, stored.caption, table, figure, stored=stored)


def _call(code: UserCode, view: View) -> pd.DataFrame | Figure:
    offers = {
        "folds": view.folds,
        "summary": lambda: view.rows(view.results.summary).reset_index(drop=True),
        "datasets": lambda: _shapes(view),
        "metric": lambda: view.metric.name,
        "lower_is_better": lambda: view.metric.lower_is_better,
    }
    scores, arguments = view.values(), {name: offers[name]() for name in code.wanted()}
    with code.running("fails"):
        made = code.function(scores, **arguments, **code.params)
        made = made.figure if isinstance(made, Axes) else made
        if isinstance(made, Figure):
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close(made)  # or the next function would draw on it
            if not made.get_layout_engine() and vars(made.subplotpars) == vars(SubplotParams()):
                made.set_layout_engine("tight")  # the default margins cut off names
            made.draw_without_rendering()  # some errors show only now
    if isinstance(made, pd.Series):
        made = made.to_frame(view.metric.name if made.name is None else made.name)
    if isinstance(made, pd.DataFrame | Figure):
        return made
    raise code.error(
        f"{code.definition} returned {type(made).__name__}. Return a DataFrame, "
        "a Series, a Figure or an Axes."
    )


def _shapes(view: View) -> pd.DataFrame:
    shapes = pd.DataFrame(map(dict, view.datasets.values()))
    return shapes.set_index("name").rename_axis("dataset")[_SHAPE]


def _stored_table(frame: pd.DataFrame) -> StoredTable:
    """Convert a user's DataFrame. Its index gives the first columns, unless it only counts rows."""
    index = frame.index
    only_numbers = index.names == [None] and pd.api.types.is_integer_dtype(index.dtype)
    levels = [] if only_numbers else [index.get_level_values(n) for n in range(index.nlevels)]
    header = [*(level.name for level in levels), *frame.columns]
    columns = [*levels, *(column for _, column in frame.items())]
    n_labels = len(levels)
    while n_labels < len(columns) and pd.api.types.is_string_dtype(columns[n_labels]):
        n_labels += 1
    rows = [[*map(_plain, row)] for row in zip(*columns, strict=True)]
    return StoredTable(header=[*map(_heading, header)], rows=rows, n_labels=n_labels)


def _heading(name: Any) -> str:
    parts = name if isinstance(name, tuple) else (name,)
    return " ".join(str(part) for part in parts if part is not None).strip()


def _plain(value: Any) -> int | float | str | None:
    if pd.isna(value) is True:
        return None
    if isinstance(value, bool) or not isinstance(value, Real):
        return str(value)
    return int(value) if isinstance(value, Integral) else float(value)


def _formatted(table: StoredTable, decimals: int) -> FormattedTable:
    def entry(value: int | float | str | None) -> Entry:
        if isinstance(value, float):
            return Entry(fixed(value, decimals))
        return Entry(NO_VALUE if value is None else str(value))

    rows = [[*map(entry, row)] for row in table.rows]
    data = pd.DataFrame(table.rows, columns=table.header, dtype=object)
    return FormattedTable(table.header, rows, data, table.n_labels)
