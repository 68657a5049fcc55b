"""A table as Markdown or CSV. Names stay text in each."""

import re

from bayesbench.report.output import Entry, FormattedTable, ReportOutput
from bayesbench.support.spreadsheet import to_csv as frame_to_csv


def markdown_text(text: str) -> str:
    # An underscore within a word is no emphasis, so metric names stay readable.
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def markdown_table(table: FormattedTable) -> str:
    def line(entries: list[Entry]) -> str:
        cells = (
            f"**{markdown_text(e.text)}**" if e.bold else markdown_text(e.text) for e in entries
        )
        return f"| {' | '.join(cells)} |"

    rule = "|" + ":--|" * table.n_labels + "--:|" * (len(table.header) - table.n_labels)
    return "\n".join(
        [line([*map(Entry, table.header)]), rule, *map(line, table.rows + table.footer)]
    )


def to_markdown(output: ReportOutput, table: FormattedTable) -> str:
    return f"{markdown_table(table)}\n\n{markdown_text(output.caption)}\n"


def to_csv(table: FormattedTable) -> str:
    return frame_to_csv(table.data)
