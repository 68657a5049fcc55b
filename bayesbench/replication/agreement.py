"""The plot of our values against the printed ones."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from bayesbench.metrics.table import METRICS, TIMES
from bayesbench.replication.cells import DIFFERS, NOT_COMPARABLE, REPRODUCED
from bayesbench.report import style

_LOOKS: dict[str, dict[str, Any]] = {
    REPRODUCED: {"color": "#0072B2", "marker": ".", "markersize": 3},
    DIFFERS: {"color": "#D55E00", "marker": "x", "markeredgewidth": 0.7},
    NOT_COMPARABLE: {
        "color": "#777777",
        "marker": "s",
        "fillstyle": "none",
        "markeredgewidth": 0.5,
    },
}


def agreement(cells: pd.DataFrame, claims: pd.DataFrame) -> Figure | None:
    """A panel per metric. Of a paper that prints no cells, its records' wins less losses."""
    cells = cells[~cells["metric"].isin(TIMES)].dropna(subset="ours")
    sizes = cells.groupby("metric")["metric"].transform("size")
    cells = cells[sizes >= 0.02 * len(cells)]  # a figure or two from the prose make no panel
    if cells.empty:
        return _records(claims[claims["kind"] == "record"])
    figure, panels = style.new_panels(cells["metric"].nunique(), widest=2, aspect=0.9)
    points = {}
    for axes, (metric, own) in zip(panels, cells.groupby("metric", sort=False), strict=True):
        for verdict, look in _LOOKS.items():
            if len(shown := own[own["verdict"] == verdict]):
                [points[verdict]] = axes.plot(shown["published"], shown["ours"], ls="", **look)
        style.add_diagonal(axes)
        title = METRICS[metric].title if metric in METRICS else style.shorten(metric)
        axes.set(title=title, xlabel="Printed", ylabel="Ours")
    style.add_legend(figure, list(points.values()), list(points))
    return figure


def _records(records: pd.DataFrame) -> Figure | None:
    if records.empty:
        return None
    figure, [axes] = style.new_panels(1, aspect=0.9)
    points = {}
    for series, (verdict, own) in enumerate(records.groupby("verdict")):
        pairs = [(ruling.printed_record, ruling.our_record) for ruling in own["ruling"]]
        margins = [[record.win - record.loss for record in pair] for pair in pairs]
        look: dict[str, Any] = style.look(series) | {"linestyle": "", "fillstyle": "none"}
        [points[verdict]] = axes.plot(*zip(*margins, strict=True), **look)
    style.add_diagonal(axes)
    axes.set(title="Wins less losses of each record", xlabel="Printed", ylabel="Ours")
    style.add_legend(figure, list(points.values()), list(points))
    return figure
