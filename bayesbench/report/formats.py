"""A table as Markdown or CSV. Names stay text in each."""

import re

from bayesbench._spreadsheet import to_csv as frame_to_csv
from bayesbench.report.output import Entry, FormattedTable, ReportOutput


def markdown_text(text: str) -> str:
    # An underscore within a word is no emphasis, so metric names stay readable.
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def markdown_table(grid: FormattedTable) -> str:
    def line(entries: list[Entry]) -> str:
        cells = (
            f"**{markdown_text(e.text)}**" if e.bold else markdown_text(e.text) for e in entries
        )
        return f"| {' | '.join(cells)} |"

    rule = "|" + ":--|" * grid.n_labels + "--:|" * (len(grid.header) - grid.n_labels)
    return "\n".join([line([*map(Entry, grid.header)]), rule, *map(line, grid.rows + grid.footer)])


def to_markdown(exhibit: ReportOutput, grid: FormattedTable) -> str:
    return f"{markdown_table(grid)}\n\n{markdown_text(exhibit.caption)}\n"


def to_csv(grid: FormattedTable) -> str:
    return frame_to_csv(grid.data)
