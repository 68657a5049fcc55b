"""Renders a verdict's files, and writes or checks them."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bayesbench.papers.replication.conclusions import VERDICTS
from bayesbench.papers.replication.pictures import agreement
from bayesbench.papers.replication.sections import conclusions, details, glossary
from bayesbench.papers.replication.tables import csv_tables
from bayesbench.papers.replication.verdict import INCOMPLETE, Tally, Verdict
from bayesbench.report import style
from bayesbench.report.figures import figure_files
from bayesbench.report.formats import markdown_table, markdown_text, templates
from bayesbench.storage.folder import FolderWriter, Say
from bayesbench.support.files import write_atomically
from bayesbench.support.spreadsheet import to_csv

_DIGEST = "agreement.digest"  # of the plot's data and files
_WRITTEN = "verdict.digests"  # of each file as we wrote it
MEANINGS = {
    "As fitted": "With the open points settled so as to fit its numbers",
    "As stated": "Following its words to the letter",
}


def render(verdict: Verdict, folder: Path, known: str | None) -> dict[str, bytes]:
    """Return a verdict's files by name. A plot that still has the `known` digest is not redrawn."""
    files = {name: to_csv(table).encode() for name, table in csv_tables(verdict).items()}
    with style.house_style():
        if figure := agreement(verdict.cells, verdict.claims):
            drawn, digest = figure_files(figure, folder, "agreement", known)
            files |= drawn | {_DIGEST: f"{digest}\n".encode()}
    environment = templates(Path(__file__).parent / "templates")
    environment.filters |= {"markdown": markdown_text, "markdown_table": markdown_table}
    parts = {
        "spec": verdict.paper.spec,
        "headlines": verdict.headlines(),
        "opening": opening(verdict),
        "answers": answers(verdict),
        "readings": [tally.reading for tally in verdict.tallies],
        "meanings": MEANINGS,
        "glossary": glossary(verdict),
        "conclusions": conclusions(verdict),
        "picture": files.get("agreement.png"),
        "picture_width": int(figure.get_figwidth() * 145) if figure else 0,
        "details": list(details(verdict, folder)),
    }
    for name in ("verdict.html", "verdict.md"):
        files[name] = environment.get_template(f"{name}.j2").render(parts).encode()
    return files


def stale_files(verdict: Verdict, folder: Path) -> list[Path]:
    digest = folder / _DIGEST
    known = digest.read_text("ascii", "replace").strip() if digest.is_file() else None
    files = {folder / name: content for name, content in render(verdict, folder, known).items()}
    files.pop(digest, None)
    return [path for path, new in files.items() if not path.is_file() or path.read_bytes() != new]


def write_verdict(verdict: Verdict, folder: Path, say: Say) -> None:
    """Write the verdict's files, and keep aside any that the user has edited."""
    record = folder / _WRITTEN
    writer = FolderWriter(folder, _recorded(record), say)
    for name, content in render(verdict, folder, None).items():
        writer.write(name, content)
    write_atomically(record, "".join(f"{d} {n}\n" for n, d in writer.written.items()).encode())


def _recorded(record: Path) -> dict[str, str]:
    lines = record.read_text("ascii", "replace").splitlines() if record.is_file() else []
    return {name: digest for digest, _, name in (line.partition(" ") for line in lines)}


class Answer(NamedTuple):
    parts: list[tuple[str, int]]  # of a bar: each one's look and size
    text: str


def opening(verdict: Verdict) -> str:
    text = (
        "We ran this paper's experiments again with our own programs. Scores move a little with "
        "each random split of the data, so we ran them many times. Even of a faultless paper, "
        "about one printed figure in a hundred would not be reproduced."
    )
    return text if verdict.is_complete else f"{text} {INCOMPLETE}"


def answers(verdict: Verdict) -> list[tuple[str, list[Answer | None]]]:
    """Return each question, with its answer under each reading."""
    questions = (
        "Are its conclusions true?",
        "Do we get its counts of wins and losses?",
        "Do we get the scores in its tables?",
    )
    by_question = zip(*map(_answers, verdict.tallies), strict=True)
    return [
        (q, list(found)) for q, found in zip(questions, by_question, strict=False) if any(found)
    ]


def _answers(tally: Tally) -> Iterator[Answer | None]:
    counts = [(verdict, tally.conclusions[verdict]) for verdict in VERDICTS]
    yield Answer(counts, tally.verdicts()) if tally.conclusions else None
    for fitting, total in (tally.records, tally.cells):
        text = f"{fitting:,} of {total:,} are reproduced"
        yield Answer([("yes", fitting), ("no", total - fitting)], text) if total else None
