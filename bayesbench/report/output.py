"""What a report is made of, before it takes any file format."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import pandas as pd

from bayesbench.config.page import CLASSES, Geometry
from bayesbench.config.report import Item
from bayesbench.storage.manifest import UserOutput

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NO_VALUE = "–"
BETTER, WORSE = "◦", "•"


class Entry(NamedTuple):
    value: str
    bold: bool = False
    spread: str = ""
    mark: str = ""

    @property
    def text(self) -> str:
        """The entry as printed, with its mark after its number."""
        spread = f" ± {self.spread}" if self.spread else ""
        return f"{self.value}{spread} {self.mark}" if self.mark else self.value + spread


@dataclass(frozen=True)
class FormattedTable:
    """A table as people read it. Its first `n_labels` columns are text, and the rest numbers."""

    header: list[str]
    rows: list[list[Entry]]
    data: pd.DataFrame  # the same for programs, in full precision
    n_labels: int = 1
    footer: list[list[Entry]] = field(default_factory=list)


class FigureFit(NamedTuple):
    """The size of a figure's PDF, in points. One too tall for the page is cut into parts."""

    width: float
    height: float  # of each part
    parts: int = 1


@dataclass(frozen=True)
class ReportOutput:
    name: str  # of its files
    title: str
    caption: str
    table: FormattedTable | None = None
    figure: "Figure | None" = None
    # What its caption or its figure reports, by key. Those of a table are found from the table.
    numbers: dict[tuple[str, ...], str] = field(default_factory=dict)
    part: str = ""  # of an item with several outputs; it follows the name and the title
    finding: str = ""  # for the top of the report, where the headline alone judges significance
    question: str = ""  # that the finding answers
    # The datasets that each (metric, a, b) leaves out for a missing score, if any.
    left_out: dict[tuple[str, str, str], int] = field(default_factory=dict)
    number: str = ""  # in the paper that it rebuilds
    label: str = ""  # in LaTeX, where its name does not give one of its own
    stored: UserOutput | None = None  # of a user's item, for the manifest
    item: Item | None = None  # the item that made this output
    page: Geometry = CLASSES["article"]
    highlighted: tuple[str, ...] = ()  # learners that each part of a split table keeps
    fit: FigureFit | None = None
    note: str = ""  # the method and the small print, which the caption leaves out
    outcome: str = ""  # what it shows, in a sentence for a paper's text
    outcome_in_percent: str = ""  # the same for a paper whose tables are in percent, if it differs
    place: Literal["section", "appendix", ""] = "section"  # in a paper; its files are there anyway

    @property
    def figure_width(self) -> float:
        """The figure's width in inches, or 0. A user's stored figure has it on record."""
        if self.stored:
            return self.stored.figure_width
        return self.figure.get_figwidth() if self.figure else 0

    @property
    def width(self) -> Literal["column", "page"] | None:
        """The width that its item asks for, in place of the one that fits."""
        return self.item.width if self.item else None

    @property
    def small_print(self) -> str:
        """What stands under a table in LaTeX: its note, up to any finding."""
        if not self.table:
            return ""
        return self.note.partition(self.finding)[0].strip() if self.finding else self.note

    @property
    def discussion(self) -> str:
        """What goes into a paper's text: its outcome, and the rest of its note."""
        return f"{self.outcome} {self.note.removeprefix(self.small_print)}".strip()

    def noted(self, names: Iterable[str] = ()) -> "ReportOutput":
        """Move the caption to the note, but for a table's first sentence or a figure's first two.

        An item writes all that it has to say as one text, which a terminal prints whole. A full
        stop within one of the `names` ends no sentence.
        """
        masked = self.caption
        for name in names:
            masked = masked.replace(f"{name} ", f"{name.replace('.', '_')} ")
            masked = masked.replace(name, name.replace(". ", "_ "))
        ends = [found.end() for found in re.finditer(r"\. ", masked)]
        kept = 1 if self.table else 2
        if len(ends) < kept or not (self.table or self.figure):
            return self
        end = ends[kept - 1]
        return replace(self, caption=self.caption[:end].strip(), note=self.caption[end:].strip())


def distinct(
    wanted: Sequence[str], precedence: Sequence[Any], fold: Callable[[str], str] = str
) -> list[str]:
    """Return distinct names: of those that `fold` makes equal, the first of lowest `precedence`
    stays, and the others get a number, but never so that they take a name that is wanted."""
    names, taken, kept = list(wanted), set(map(fold, wanted)), set()
    for index in sorted(range(len(names)), key=precedence.__getitem__):
        if fold(name := names[index]) in kept:
            numbered = (f"{name}-{number}" for number in count(2))
            names[index] = next(each for each in numbered if fold(each) not in taken)
            taken.add(fold(names[index]))
        kept.add(fold(name))
    return names
