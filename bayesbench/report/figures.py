"""Fits a figure to a page, and writes its PDF and PNG unless those on disk still show it.

A figure is drawn at its final size, so that its type keeps its own. The plan for that is plain
arithmetic, and so the same on every machine. The files' bytes are not, so a digest ties them to the
data that they were drawn from.
"""

import hashlib
import io
import math
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec
from matplotlib.patches import Rectangle
from matplotlib.text import Annotation, Text
from matplotlib.ticker import FixedLocator

from bayesbench.config.page import INCH, Geometry
from bayesbench.report import style
from bayesbench.report.latex_text import caption_height
from bayesbench.report.output import FigureFit

_SQUEEZE = 0.85  # the least share of its width or height at which a panel is still drawn
_LINE = 7.2  # points from one name on an axis to the next
_FRAME = 55.0  # points of a figure's height that go to its legend and its axis
_LONG_WORD = 14  # characters, which the narrowest panel holds
_FORMATS = ("pdf", "png")


def plan_fit(
    figure: Figure, page: Geometry, caption: str, can_split: bool, asked: str | None = None
) -> FigureFit:
    """Return a figure's size on the page. `asked` is "column" or "page", to override the fit."""
    width, height = (float(inches) * INCH for inches in figure.get_size_inches())
    is_narrow = asked == "column" if asked else width * _SQUEEZE <= page.column_width
    line = page.column_width if is_narrow else page.text_width
    is_full_width = bool(asked) or math.isclose(width, style.PAGE * INCH)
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
    """Draw a PDF with a page per part. Only the figure's size is restored, for the HTML page."""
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
            _shrink_long_words(figure)
            pages.savefig(figure)
    figure.set_size_inches(*inches)
    return drawn.getvalue()


def _cells(figure: Figure) -> dict[Axes, SubplotSpec]:
    """Return each panel's place if all are in one grid and none spans rows, or else nothing."""
    cells = {axes: cell for axes in figure.axes if (cell := axes.get_subplotspec())}
    grids = {cell.get_gridspec() for cell in cells.values()}
    is_plain = len(cells) == len(figure.axes) and all(len(c.rowspan) == 1 for c in cells.values())
    return cells if is_plain and len(grids) == 1 else {}


def _panel_rows(figure: Figure) -> int:
    return max((cell.rowspan.stop for cell in _cells(figure).values()), default=0)


def _named_rows(figure: Figure) -> list[float]:
    """Return where names stand on the vertical axis, from the top, as in a bar chart."""
    if not _cells(figure):
        return []
    axis = figure.axes[0].yaxis
    if not isinstance(axis.get_major_locator(), FixedLocator) or len(axis.get_ticklocs()) < 2:
        return []
    return sorted(axis.get_ticklocs(), reverse=not axis.get_inverted())


def _each_part(figure: Figure, parts: int) -> Iterator[None]:
    """Yield once per part, with the figure showing that share of its panels or named rows."""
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
    style.narrow_legends(figure)
    for axes in filter(Axes.get_visible, figure.axes):
        _thin_ticks(axes)
        _wrap(axes.title, axes.bbox.width * 1.15)
        _wrap(axes.xaxis.label, axes.bbox.width * 1.3)


def _shrink_long_words(figure: Figure) -> None:
    """Set a panel's title or label in smaller type if one of its words would be cut off."""
    texts = [
        (axes, text, side)
        for axes in filter(Axes.get_visible, figure.axes)
        for text, side in ((axes.title, 0), (axes.xaxis.label, 0), (axes.yaxis.label, 1))
        if style.longest_line(text.get_text().split()) > _LONG_WORD
    ]
    if texts:
        figure.draw_without_rendering()
    for axes, text, side in texts:
        if (share := 0.95 * axes.bbox.size[side] / text.get_window_extent().size[side]) < 1:
            text.set_fontsize(float(text.get_fontsize()) * share)


def _thin_ticks(axes: Axes) -> None:
    """Turn slanted labels upright if they would touch, and leave some out if they still do."""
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
        text.set_text(style.shorten(words, max(8, int(len(words) * room / width))))


def read_files(folder: Path, name: str) -> dict[str, bytes]:
    """Return a figure's PDF and PNG by their paths in the folder, or nothing if one is absent."""
    names = [f"{name}.{kind}" for kind in _FORMATS]
    if not all((folder / each).is_file() for each in names):
        return {}
    return {each: (folder / each).read_bytes() for each in names}


def figure_files(
    figure: Figure, folder: Path, name: str, known: str | None, fit: FigureFit | None = None
) -> tuple[dict[str, bytes], str]:
    """Return a figure's files and digest: those on disk if they give `known`, or else new ones.

    The PDF is for paper, and takes the size of `fit`. The PNG is for a screen, and keeps its own.
    """
    size = [round(length, 1) for length in fit or ()]
    plotted = repr([*_plotted(figure), *size]).encode()  # before drawing, which moves things

    def digest(files: dict[str, bytes]) -> str:
        return hashlib.sha256(b"".join([plotted, *files.values()])).hexdigest()[:16]

    if known and digest(files := read_files(folder, name)) == known:
        return files, known
    _shrink_long_words(figure)
    png = style.to_bytes(figure, "png")
    pdf = fitted_pdf(figure, fit) if fit else style.to_bytes(figure, "pdf")
    files = {f"{name}.pdf": pdf, f"{name}.png": png}
    return files, digest(files)


def _plotted(figure: Figure) -> Iterator[Any]:
    """Yield a figure's numbers and words, but not the limits, ticks and places matplotlib chose."""
    yield [text.get_text() for text in figure.texts]
    for legend in filter(None, [*figure.legends, *(axes.get_legend() for axes in figure.axes)]):
        yield [text.get_text() for text in legend.get_texts()]
    for axes in figure.axes:
        yield from _words(axes)
        yield from map(_rounded, _numbers(axes))


def _words(axes: Axes) -> Iterator[str]:
    yield axes.get_title()
    yield from filter(None, (text.get_text() for text in axes.texts))
    for axis in (axes.xaxis, axes.yaxis):
        yield from (axis.get_label_text(), axis.get_scale())
        if isinstance(axis.get_major_locator(), FixedLocator):
            yield from (label.get_text() for label in axis.get_ticklabels())


def _numbers(axes: Axes) -> Iterator[Any]:
    yield from (line.get_xydata() for line in axes.lines)
    yield from (text.xy for text in axes.texts if isinstance(text, Annotation) and text.get_text())
    for patch in axes.patches:
        is_bar = isinstance(patch, Rectangle)
        yield patch.get_patch_transform().get_matrix() if is_bar else patch.get_path().vertices
    for collection in axes.collections:
        yield collection.get_offsets()
        # Only which points: where an outline starts and closes is matplotlib's choice.
        yield from (np.unique(path.vertices, axis=0) for path in collection.get_paths())
    for coloured in (*axes.images, *axes.collections):
        if (values := coloured.get_array()) is not None:
            yield values


def _rounded(values: Any) -> bytes:
    """Return the values as bytes, to about seven digits, since processors differ in the rest."""
    try:
        numbers: np.ndarray = np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)
    except (TypeError, ValueError):  # a user's annotation at a category or a date
        return str(values).encode()
    single = numbers.round(12).astype("<f4")
    return np.nan_to_num(single + 0, nan=-np.pi).astype("<f4").tobytes()  # one zero, and one NaN
