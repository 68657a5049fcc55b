"""Prints tables on standard output."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from bayesbench.report.output import FormattedTable


def print_formatted(title: str, table: "FormattedTable") -> None:
    rows = [[(entry.text, entry.bold) for entry in row] for row in table.rows + table.footer]
    print_table(title, table.header, rows, range(table.n_labels, len(table.header)))


def print_table(
    title: str,
    header: Sequence[str],
    rows: Iterable[Sequence[str | tuple[str, bool]]],
    numeric: Iterable[int] = (),
) -> None:
    """Print cells of text or (text, is bold). Wide tables run on, since a cut number misleads."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    numeric = set(numeric)
    for position, name in enumerate(header):
        table.add_column(Text(name), justify="right" if position in numeric else "left")
    for row in rows:
        cells = ((cell, False) if isinstance(cell, str) else cell for cell in row)
        table.add_row(*(Text(text, style="bold" if bold else "") for text, bold in cells))
    console = Console(width=10_000, highlight=False)
    if title:
        console.print(Text(title, style="bold"))
    console.print(table)
    console.print()
