"""Fits a figure to a page by drawing it at its final size, so that its type keeps its own.

The plan is plain arithmetic, so the LaTeX that follows from it is the same on every machine.
"""

import io
import math
import textwrap
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator

from bayesbench.config.page import INCH, Geometry
from bayesbench.report import style
from bayesbench.report.output import FigureFit
from bayesbench.report.text_width import caption_height

_SQUEEZE = 0.85  # the least share of its width or height at which a panel is still drawn
_LINE = 7.2  # points from one name on an axis to the next
_FRAME = 55.0  # points of a figure's height that go to its legend and its axis


def plan_fit(figure: Figure, page: Geometry, caption: str, can_split: bool) -> FigureFit:
    width, height = (float(inches) * INCH for inches in figure.get_size_inches())
    line = page.column_width if width * _SQUEEZE <= page.column_width else page.text_width
    is_full_width = math.isclose(width, style.PAGE * INCH)
    final = math.floor(100 * (line if is_full_width else min(width, line))) / 100
    room = max(page.text_height - caption_height(caption, page, line), page.text_height // 3)
    if len(figure.axes) > _panel_rows(figure) > 0 and not _named_rows(figure):
        height *= min(1, math.sqrt(final / width))  # so that panels side by side keep some shape
    if height <= room or not can_split:
        return FigureFit(final, min(height, room))
    if (rows := _panel_rows(figure)) > 1:
        fitting = max(1, int(room / (_SQUEEZE * height / rows)))
    elif rows := len(_named_rows(figure)):
        fitting = max(1, int((room - _FRAME) / max(_LINE, (height - _FRAME) / rows * 2 / 3)))
    else:
        return FigureFit(final, room)
    parts = math.ceil(rows / fitting)
    share = math.ceil(rows / parts) / rows
    return FigureFit(final, min(room, _FRAME + (height - _FRAME) * share), parts)


def fitted_pdf(figure: Figure, fit: FigureFit) -> bytes:
    """A page for each part. The figure keeps its size, which the HTML page reads, and no more."""
    inches = figure.get_size_inches()
    width, height = inches * INCH
    is_tighter = fit.width < width - 0.01 or fit.height < height - 0.01
    figure.set_size_inches(fit.width / INCH, fit.height / INCH)
    for text in figure.findobj(Text):
        if float(text.get_fontsize()) < style.SMALLEST_TYPE:
            text.set_fontsize(style.SMALLEST_TYPE)
            is_tighter = True
    drawn = io.BytesIO()
    with PdfPages(drawn, metadata=style.NO_STAMPS) as pages:
        for _ in _each_part(figure, fit.parts):
            if is_tighter:
                _declutter(figure)
            pages.savefig(figure)
    figure.set_size_inches(*inches)
    return drawn.getvalue()


def _cells(figure: Figure) -> dict[Axes, SubplotSpec]:
    """Each panel's place, if all are in one grid and none spans rows."""
    cells = {axes: cell for axes in figure.axes if (cell := axes.get_subplotspec())}
    grids = {cell.get_gridspec() for cell in cells.values()}
    is_plain = len(cells) == len(figure.axes) and all(len(c.rowspan) == 1 for c in cells.values())
    return cells if is_plain and len(grids) == 1 else {}


def _panel_rows(figure: Figure) -> int:
    return max((cell.rowspan.stop for cell in _cells(figure).values()), default=0)


def _named_rows(figure: Figure) -> list[float]:
    """Where the names stand on the vertical axis, from the top, as in a bar chart."""
    if not _cells(figure):
        return []
    axis = figure.axes[0].yaxis
    if not isinstance(axis.get_major_locator(), FixedLocator) or len(axis.get_ticklocs()) < 2:
        return []
    return sorted(axis.get_ticklocs(), reverse=not axis.get_inverted())


def _each_part(figure: Figure, parts: int) -> Iterator[None]:
    """Leaves the figure showing each share of its panels, or of its named rows, in turn."""
    if parts == 1:
        yield
    elif (rows := _panel_rows(figure)) > 1:
        cells, down = _cells(figure), math.ceil(rows / parts)
        grid = figure.add_gridspec(down, cells[figure.axes[0]].get_gridspec().ncols)
        for part in range(parts):
            for axes, cell in cells.items():
                its_part, row = divmod(cell.rowspan.start, down)
                axes.set_subplotspec(grid[row, cell.colspan.start : cell.colspan.stop])
                axes.set(visible=its_part == part, in_layout=its_part == part)
            yield
    else:
        places = _named_rows(figure)
        half = (places[1] - places[0]) / 2
        for share in np.array_split(places, parts):
            for axes in figure.axes:
                axes.set_ylim(share[-1] + half, share[0] - half)
            yield


def _declutter(figure: Figure) -> None:
    figure.draw_without_rendering()
    for axes in filter(Axes.get_visible, figure.axes):
        _thin_ticks(axes)
        _wrap(axes.title, axes.bbox.width * 1.15)
        _wrap(axes.xaxis.label, axes.bbox.width * 1.3)


def _thin_ticks(axes: Axes) -> None:
    """Slanted names stand upright if they would touch. If labels still do, some are left out."""
    low, high = sorted(axes.get_xlim())
    labels = [t for t in axes.get_xticklabels() if low <= t.get_position()[0] <= high]
    places = [float(label.get_position()[0]) for label in labels]
    if len(labels) < 2 or not any(label.get_text() for label in labels):
        return
    point = axes.figure.dpi / 72
    spots = axes.get_xaxis_transform().transform([(place, 0) for place in places])[:, 0]
    pitch = min(abs(right - left) for left, right in pairwise(spots)) / point
    needed = max(label.get_window_extent().width for label in labels) / point + 2
    if slant := labels[0].get_rotation():
        needed = style.SMALLEST_TYPE * 0.95
        if pitch * math.sin(math.radians(slant)) < _LINE:
            for label in labels:
                label.set(rotation=90, ha="right", va="center", rotation_mode="anchor")
    if 0 < pitch < needed:
        step = math.ceil(needed / pitch)
        axes.set_xticks(places[::step], [label.get_text() for label in labels[::step]])


def _wrap(text: Text, room: float) -> None:
    words = text.get_text()
    if words and "\n" not in words and (width := text.get_window_extent().width) > room:
        text.set_text(textwrap.fill(words, max(8, int(len(words) * room / width))))
