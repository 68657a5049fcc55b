"""One look for all figures: legible in a column, in grey, and to colour-blind readers."""

import io
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.ticker import FuncFormatter, NullFormatter
from PIL import Image

from bayesbench.report.latex_text import wrapped
from bayesbench.report.output import ReportOutput

COLUMN, PAGE = 3.4, 6.5  # inches
SMALLEST_TYPE = 7  # points, on paper
NO_STAMPS = dict.fromkeys(("CreationDate", "Creator", "Producer"))
_NARROWEST_PAGE = 4.6  # inches, to which a figure may be narrowed with its legend
_DPI = 200
_OURS = "legend"  # marks one that `add_legend` made, and not a user
# Okabe and Ito's palette. Markers, dashes and hatches repeat what the colours say.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#888888"]
_MARKERS = "os^Dv<>PX"
_DASHES = ["-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1))]
_HATCHES = ["", "////", "....", "xxxx", "\\\\\\\\", "++++"]
_SETTINGS = {
    "font.size": 8,
    "axes.titlesize": 8,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#dddddd",
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.5,
    "hatch.linewidth": 0.4,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "text.parse_math": False,  # a name may hold a $
}
TALLEST = 8.0  # inches
_Panel = TypeVar("_Panel")


def house_style() -> AbstractContextManager[Any]:
    """Apply our style over matplotlib's defaults, so a user's settings cannot change the bytes."""
    return matplotlib.style.context(["default", _SETTINGS])


def new_figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def new_panels(n: int, widest: int = 3, aspect: float = 0.72) -> tuple[Figure, list[Axes]]:
    """Return a figure and `n` panels. One fills a column; more fill the page's width, in rows."""
    down = -(-n // widest)
    across = -(-n // down)
    width = COLUMN if n == 1 else PAGE
    figure = new_figure(width, down * max(width / across * aspect, 1.25 if aspect > 0.9 else 1.9))
    return figure, [figure.add_subplot(down, across, panel + 1) for panel in range(n)]


def fill(series: int) -> dict[str, Any]:
    colour = _COLOURS[(0, 4, 5, 2, 3, 1, 7)[series % 7]]
    return {"color": colour, "hatch": _HATCHES[series % len(_HATCHES)]}


def look(series: int) -> dict[str, Any]:
    return {
        "color": _COLOURS[series % len(_COLOURS)],
        "marker": _MARKERS[series % len(_MARKERS)],
        "linestyle": _DASHES[series % len(_DASHES)],
    }


def shorten(name: str, limit: int = 32) -> str:
    """Break a long name into shorter lines, between its words. Nothing is left out.

    >>> shorten("RandomForest(trees=500, max_depth=5)", 24).splitlines()
    ['RandomForest(trees=500,', 'max_depth=5)']
    """
    return "\n".join(wrapped(drawable(name), lambda line: len(line) <= limit))


def most_lines(labels: Iterable[str]) -> int:
    return max((label.count("\n") + 1 for label in labels), default=1)


def longest_line(labels: Iterable[str]) -> int:
    return max((len(line) for label in labels for line in label.split("\n")), default=0)


def drawable(text: str) -> str:
    """Spell as code points what the font lacks. Another font would tie the bytes to a machine."""
    return "".join(
        c if ord(c) in _glyphs() else f"[U+{ord(c):04X}]" for c in " ".join(text.split())
    )


@cache
def _glyphs() -> frozenset[int]:
    font = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    return frozenset(FT2Font(str(font)).get_charmap())


def name_ticks(axes: Axes, names: list[str]) -> None:
    step = max(1, -(-len(names) // 70))
    labels = [drawable(name) for name in names[::step]]  # slanted lines have no room for a second
    figure = axes.figure
    if isinstance(figure, Figure) and (excess := longest_line(labels) - 22) > 0:
        figure.set_figheight(figure.get_figheight() + 0.055 * excess)
    axes.set_xticks(range(0, len(names), step), labels, rotation=60, ha="right")
    for label in axes.get_xticklabels():
        label.set(rotation_mode="anchor", fontsize=7 if len(names) <= 40 else 5.5)


def log_axis(axes: Axes, values: np.ndarray) -> None:
    """Make the horizontal axis logarithmic, over whole decades that hold the values."""
    positive = values[values > 0] if (values > 0).any() else np.ones(1)
    low, high = np.floor(np.log10(positive.min() / 1.5)), np.ceil(np.log10(positive.max()))
    axes.set(xscale="log", xlim=(10**low, 10**high))
    axes.set_xticks(10 ** np.arange(low, high + 1, 1 + (high - low) // 6))
    axes.xaxis.set_major_formatter(FuncFormatter(plain_number))
    axes.xaxis.set_minor_formatter(NullFormatter())


def add_diagonal(axes: Axes) -> None:
    """Draw the line of equality, and give both axes the same limits."""
    limits = (*axes.get_xlim(), *axes.get_ylim())
    span = min(limits), max(limits)
    axes.plot(span, span, color="#999999", linewidth=0.6, zorder=0)
    axes.set(xlim=span, ylim=span)
    axes.locator_params(nbins=5)


def add_legend(figure: Figure, handles: list[Any], names: list[str]) -> None:
    """Put a legend above the plot, where it hides no data. The figure grows to make room."""
    labels = [shorten(name, 40) for name in names]
    width, height = figure.get_size_inches()
    rows = _put_legend(figure, handles, labels, min(width, _NARROWEST_PAGE))
    figure.set_size_inches(width, height + rows * (0.05 + 0.11 * most_lines(labels)))


def narrow_legends(figure: Figure) -> None:
    """Give a figure's legend fewer columns, if the figure has become too narrow for it."""
    for legend in list(figure.legends):
        if legend.get_gid() == _OURS and legend.get_window_extent().width > figure.bbox.width:
            labels = [text.get_text() for text in legend.get_texts()]
            legend.remove()
            _put_legend(figure, legend.legend_handles, labels, figure.get_figwidth())


def _put_legend(figure: Figure, handles: list[Any], labels: list[str], width: float) -> int:
    """Add a legend of at most so many inches, and return the number of its rows."""
    columns = max(1, min(len(labels), int(width // (0.42 + 0.06 * longest_line(labels)))))
    rows = -(-len(labels) // columns)
    legend = figure.legend(
        handles,
        labels,
        loc="outside upper center",
        ncols=-(-len(labels) // rows),
        columnspacing=1.0,
        handletextpad=0.4,
        borderaxespad=0.1,
    )
    legend.set_gid(_OURS)
    return rows


def plain_number(value: float, _position: int | None = None, digits: int = 3) -> str:
    """Format a number to so many significant digits, without an exponent."""
    if abs(value) >= 100:
        return f"{value:,.0f}"
    return np.format_float_positional(value, digits, unique=False, fractional=False, trim="-")


def to_bytes(figure: Figure, kind: str) -> bytes:
    """Render a PDF or PNG without dates or versions, so that a rebuilt file is the same."""
    drawn = io.BytesIO()
    if kind == "pdf":
        figure.savefig(drawn, format="pdf", metadata=NO_STAMPS)
        return drawn.getvalue()
    figure.savefig(drawn, format="png", dpi=_DPI, pil_kwargs={"compress_level": 0})
    # A palette looks the same at under a third of the size, and a page embeds every picture.
    picture, packed = Image.open(drawn).convert("RGB"), io.BytesIO()
    picture = picture.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    picture.save(packed, "png", dpi=(_DPI, _DPI))
    return packed.getvalue()


def paged(
    output: ReportOutput,
    panels: Sequence[_Panel],
    draw: Callable[[Sequence[_Panel]], Figure],
    most: int = 12,
) -> list[ReportOutput]:
    """Copy the output for every `most` panels. Only the first keeps its name and its finding."""
    pages = [panels[start : start + most] for start in range(0, len(panels), most)]
    outputs = []
    for number, page in enumerate(pages, 1):
        figure = draw(page)
        figure.set_figheight(min(figure.get_figheight(), TALLEST))
        caption = f"Part {number} of {len(pages)}: " * (len(pages) > 1) + output.caption
        own = replace(output, figure=figure, caption=caption)
        if number > 1:
            part = f"{output.part} part {number}".strip()
            own = replace(own, part=part, finding="", numbers={})
        outputs.append(own)
    return outputs
