"""Writes a report as one HTML page, and a table as Markdown or CSV. Names stay text in each."""

import base64
import re
from collections.abc import Mapping
from pathlib import Path

import jinja2

from bayesbench.report.finding import headline
from bayesbench.report.item_list import items_of
from bayesbench.report.latex import figure_to_latex
from bayesbench.report.output import Entry, FormattedTable, ReportOutput, distinct
from bayesbench.report.standings import standings
from bayesbench.report.wording import count, own_leaks, preprocess_text, protocol_text
from bayesbench.storage.results import Results
from bayesbench.support.spreadsheet import to_csv as frame_to_csv

_LONGEST_UNBROKEN = 10  # characters; a dozen such columns fit a laptop's window


def templates(*folders: Path) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*folders, Path(__file__).parent / "templates"]),
        autoescape=lambda name: ".html" in (name or ""),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    environment.filters["pieces"] = _pieces
    return environment


def _pieces(name: str) -> list[str]:
    """Split a long name where a line may break, as in Random|Forest(|max_|depth=|3)."""
    if len(name) <= _LONGEST_UNBROKEN:
        return [name]
    return re.split(r"(?<=[_(,:=/+])(?=\w)|(?<=[a-z]{2})(?=[A-Z][a-z])", name)


def render_page(results: Results, outputs: list[ReportOutput], files: Mapping[str, bytes]) -> str:
    manifest = results.facts
    config = manifest.config
    overriding = [
        entry for entry in config["datasets"] + config["learners"] if entry.get("preprocess")
    ]
    anchors = [*(output.name for output in outputs), "how-it-was-run"]
    found = headline(results, items_of(results))
    template = templates().get_template("report.html.j2")
    return template.render(
        manifest=manifest,
        config=config,
        headline=found,
        standings=found and standings(found),
        findings=[output.finding for output in outputs if output.finding],
        outputs=outputs,
        files=files,
        last_anchor=distinct(anchors, range(len(anchors)))[-1],
        scope=f"{count(len(manifest.learners), 'learner')} on "
        f"{count(len(manifest.datasets), 'dataset')}",
        protocol=protocol_text(manifest),
        preprocess=preprocess_text(manifest.preprocess)
        + (", except where a dataset or a learner sets its own" if overriding else "")
        + "".join(f". {sentence.removesuffix('.')}" for sentence in own_leaks(manifest)),
        figure_to_latex=figure_to_latex,
    )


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
    texts = filter(None, [output.caption, output.note])
    return "\n\n".join([markdown_table(table), *map(markdown_text, texts)]) + "\n"


def to_csv(table: FormattedTable) -> str:
    return frame_to_csv(table.data)
