"""Draws our values against the printed ones: all cells in one plot, and a strip for each claim."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bayesbench.metrics.table import METRICS, TIMES
from bayesbench.papers.replication.cells import DIFFERS, NOT_COMPARABLE, REPRODUCED
from bayesbench.papers.replication.claims import JudgedClaim
from bayesbench.papers.replication.rulings import Ruling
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
WIDTH, HEIGHT = 240, 22  # pixels, of the plot itself
_BINS = 25


def agreement(cells: pd.DataFrame, claims: list[JudgedClaim]) -> Figure | None:
    """Plot our cells against the printed ones, by metric, or else records' wins less losses."""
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


@dataclass(frozen=True)
class Strip:
    """A claim's small plot, in pixels, for the page's template to draw."""

    bars: list[tuple[float, float, float]]  # left, width, height
    band: tuple[float, float]  # the left and the width of the expected range
    null: float | None
    printed: float | None
    labels: list[tuple[float, str]]
    is_missed: bool
    description: str


def strip_of(ruling: Ruling) -> Strip | None:
    if (expectation := ruling.expectation) is None:
        return None
    runs, (low, high) = expectation.simulated, expectation.range
    is_count = expectation.decimals == 0
    marks = [mark for mark in (expectation.null, ruling.printed_value) if mark is not None]
    first, last = min(low, runs.min(), *marks), max(high, runs.max(), *marks)
    pad = 0.08 * (last - first) + (0.5 if is_count else 1e-9)

    def x(value: float) -> float:
        return round(WIDTH * (value - first + pad) / (last - first + 2 * pad), 1)

    if is_count:
        edges = np.arange(runs.min() - 0.5, runs.max() + 1)
    else:
        edges = np.linspace(low - pad / 10, high + pad / 10, _BINS)
    counts = np.histogram(runs, edges)[0]
    bars = [
        (x(left), round(max(x(right) - x(left) - 0.5, 0.5), 1), round(HEIGHT * n / counts.max(), 1))
        for left, right, n in zip(edges, edges[1:], counts, strict=False)
        if n
    ]
    labels: list[tuple[float, str]] = []
    for value in (*marks[::-1], *([] if ruling.printed_value is not None else [(low + high) / 2])):
        if all(abs(x(value) - other) > 36 for other, _ in labels):
            labels.append((x(value), f"{round(value, expectation.decimals):zg}"))
    printed = "" if ruling.printed_value is None else f"; printed {ruling.printed_value:g}"
    return Strip(
        bars,
        (x(low - is_count / 2), round(x(high + is_count / 2) - x(low - is_count / 2), 1)),
        None if expectation.null is None else x(expectation.null),
        None if ruling.printed_value is None else x(ruling.printed_value),
        labels,
        ruling.reproduced is False,
        f"{expectation.label}: expected {expectation.text()}{printed}",
    )
