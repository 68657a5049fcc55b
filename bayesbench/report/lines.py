"""Panels with a line per learner, against the values of one setting."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from bayesbench.report import style

Lines = Mapping[str, Mapping[Any, Hashable]]  # by name and setting, the label of a panel's value


class Panel(NamedTuple):
    title: str
    metric: str
    values: pd.Series
    errors: pd.Series | None = None


def log_if_geometric(axes: Axes, settings: Sequence[float]) -> None:
    """Make the horizontal axis logarithmic if that spaces its ascending settings more evenly.

    A first setting of 0 stands one step to the left of the others.
    """
    positive = np.array([setting for setting in settings if setting != 0], dtype=float)
    if len(positive) < 3 or positive[0] < 0 or not 4 * positive[0] <= positive[-1] < np.inf:
        return
    gaps, ratios = np.diff(positive), np.diff(np.log10(positive))
    is_wide = positive[-1] >= 8 * positive[0]
    # Of a narrow range, such as 1, 2, 3, 5, only equal ratios count.
    if ratios.std() / ratios.mean() > (gaps.std() / gaps.mean() if is_wide else 0.01):
        return
    if settings[0]:
        axes.set_xscale("log")
    else:
        axes.set_xscale("symlog", linthresh=positive[0], linscale=0.9 * ratios.mean())
        axes.set_xlim(-0.2 * positive[0], positive[-1] * 10 ** (0.2 * ratios.mean()))
    ticks = settings[::-1][:: -(-len(settings) // 5)]
    axes.set_xticks(ticks, [style.plain_number(setting) for setting in ticks])
    axes.xaxis.set_minor_locator(NullLocator())


def draw_lines(series: Lines, parameter: str, panels: Sequence[Panel]) -> Figure:
    settings = list(dict.fromkeys(setting for points in series.values() for setting in points))
    is_numeric = all(type(setting) in (int, float) for setting in settings)
    positions = {s: s if is_numeric else place for place, s in enumerate(settings)}
    figure, all_axes = style.new_panels(len(panels), aspect=0.56 if len(panels) == 1 else 0.72)
    lines = {}
    for axes, panel in zip(all_axes, panels, strict=True):
        for number, (name, points) in enumerate(series.items()):
            ordered = sorted(points, key=positions.__getitem__)
            labels = [points[setting] for setting in ordered]
            lines[name] = axes.errorbar(
                [positions[setting] for setting in ordered],
                panel.values[labels],
                None if panel.errors is None else panel.errors[labels],
                elinewidth=0.6,
                **style.look(number),
            )
        if not is_numeric:
            axes.set_xticks(range(len(settings)), [style.shorten(str(s), 12) for s in settings])
        elif all(type(setting) is int for setting in settings):
            axes.locator_params(axis="x", integer=True)
        if is_numeric:
            log_if_geometric(axes, sorted(settings))
        axes.set(title=style.shorten(panel.title), xlabel=style.shorten(parameter))
        axes.set_ylabel(style.drawable(panel.metric))
        axes.grid()
    style.add_legend(figure, list(lines.values()), list(lines))
    return figure
