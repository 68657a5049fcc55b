"""A figure's PDF and PNG, and whether those on disk still show what it plots.

Their bytes differ between processors and library versions. So a digest ties the files to the data
that they were drawn from, and a check compares that.
"""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.text import Annotation
from matplotlib.ticker import FixedLocator

from bayesbench.report import style
from bayesbench.report.figure_fit import fitted_pdf
from bayesbench.report.output import FigureFit

_FORMATS = ("pdf", "png")


def read_files(folder: Path, name: str) -> dict[str, bytes]:
    """Both files by their paths within the folder, or neither."""
    names = [f"{name}.{kind}" for kind in _FORMATS]
    if not all((folder / each).is_file() for each in names):
        return {}
    return {each: (folder / each).read_bytes() for each in names}


def figure_files(
    figure: Figure, folder: Path, name: str, known: str | None, fit: FigureFit | None = None
) -> tuple[dict[str, bytes], str]:
    """The files and their digest: those on disk if they give the `known` one, or else new ones.

    The PDF is for paper, and takes the size of `fit`. The PNG is for a screen, and keeps its own.
    """
    size = [round(length, 1) for length in fit or ()]
    plotted = repr([*_plotted(figure), *size]).encode()  # before drawing, which moves things

    def digest(files: dict[str, bytes]) -> str:
        return hashlib.sha256(b"".join([plotted, *files.values()])).hexdigest()[:16]

    if known and digest(files := read_files(folder, name)) == known:
        return files, known
    png = style.to_bytes(figure, "png")
    pdf = fitted_pdf(figure, fit) if fit else style.to_bytes(figure, "pdf")
    files = {f"{name}.pdf": pdf, f"{name}.png": png}
    return files, digest(files)


def _plotted(figure: Figure) -> Iterator[Any]:
    """Its numbers and words, without what matplotlib chooses: limits, ticks and positions."""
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
    """To about seven digits, since processors differ in the last ones."""
    try:
        numbers: np.ndarray = np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)
    except (TypeError, ValueError):  # a user's annotation at a category or a date
        return str(values).encode()
    single = numbers.round(12).astype("<f4")
    return np.nan_to_num(single + 0, nan=-np.pi).astype("<f4").tobytes()  # one zero, and one NaN
