"""Shares many panels out among figures that each fit a page."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from matplotlib.figure import Figure

from bayesbench.report.output import ReportOutput

TALLEST = 8.0  # inches
_Panel = TypeVar("_Panel")


def paged(
    output: ReportOutput,
    panels: Sequence[_Panel],
    draw: Callable[[Sequence[_Panel]], Figure],
    most: int = 12,
) -> list[ReportOutput]:
    """A copy of the output for every so many panels. The first keeps its name and its finding."""
    pages = [panels[start : start + most] for start in range(0, len(panels), most)]
    outputs = []
    for number, page in enumerate(pages, 1):
        figure = draw(page)
        figure.set_figheight(min(figure.get_figheight(), TALLEST))
        caption = output.caption + f" Part {number} of {len(pages)}." * (len(pages) > 1)
        own = replace(output, figure=figure, caption=caption)
        if number > 1:
            part = f"{output.part} part {number}".strip()
            own = replace(own, part=part, finding="", numbers={})
        outputs.append(own)
    return outputs
