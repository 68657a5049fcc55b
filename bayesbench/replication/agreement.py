"""The plot of our values against the printed ones."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from bayesbench.metrics.table import METRICS, TIMES
from bayesbench.replication.cells import DIFFERS, NOT_COMPARABLE, REPRODUCED
from bayesbench.replication.claims import JudgedClaim
from bayesbench.replication.rulings import Ruling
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


def agreement(cells: pd.DataFrame, claims: list[JudgedClaim]) -> Figure | None:
    """A panel per metric. Of a paper that prints no cells, its records' wins less losses."""
    cells = cells[~cells["metric"].isin(TIMES)].dropna(subset="ours")
    sizes = cells.groupby("metric")["metric"].transform("size")
    cells = cells[sizes >= 0.02 * len(cells)]  # a figure or two from the prose make no panel
    if cells.empty:
        return _records([judged.ruling for judged in claims if judged.printed_record])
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


def _records(rulings: list[Ruling]) -> Figure | None:
    figure, [axes] = style.new_panels(1, aspect=0.9)
    points = {}
    for ruling in rulings:
        if ruling.expectation and ruling.printed_value is not None:
            verdict = REPRODUCED if ruling.reproduced else DIFFERS
            look: dict[str, Any] = _LOOKS[verdict] | {"markersize": 5}
            axes.plot(
                [ruling.printed_value] * 2, ruling.expectation.range, color=look["color"], lw=0.5
            )
            [points[verdict]] = axes.plot(
                ruling.printed_value, ruling.expectation.interval.centre, ls="", **look
            )
    if not points:
        return None
    style.add_diagonal(axes)
    axes.set(title="Wins minus losses of each record", xlabel="Printed", ylabel="Ours")
    style.add_legend(figure, list(points.values()), list(points))
    return figure
