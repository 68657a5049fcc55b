"""bayesbench diagnose"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from bayesbench.cli.options import Flags, reading_options, run_options

if TYPE_CHECKING:
    from bayesbench.comparison.roles import Overrides


def _pairs(
    _context: click.Context, _option: click.Parameter, given: tuple[str, ...]
) -> dict[str, str]:
    pairs = {}
    for text in given:
        theirs, _, ours = (part.strip() for part in text.rpartition("="))
        if not (theirs and ours):
            raise click.BadParameter(f"write '{text}' as THEIRS=OURS.")
        pairs[theirs] = ours
    return pairs


@click.command()
@click.argument("table")
@click.option(
    "--config",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The study as the paper states it.",
)
@click.option(
    "--map",
    "mapped",
    multiple=True,
    callback=_pairs,
    metavar="THEIRS=OURS",
    help="Settle the name of a dataset or a learner.",
)
@reading_options
@run_options("results/diagnosis-<table>")
def diagnose(
    table: str, config: Path | None, mapped: dict[str, str], overrides: "Overrides", flags: Flags
) -> None:
    """Find the protocol that a paper's table of scores fits.

    TABLE is any table that `compare` reads, or a paper's name or folder.
    """
    from bayesbench.papers.diagnosis.files import PAGE, PAPER
    from bayesbench.papers.diagnosis.run import match_notes, run_diagnosis
    from bayesbench.papers.diagnosis.sources import read_subject
    from bayesbench.papers.diagnosis.table import check_arithmetic

    subject = read_subject(table, overrides, config, mapped, flags.selection)
    for line in match_notes(subject):
        click.echo(click.wrap_text(line, 100, subsequent_indent="  "), err=True)
    if flags.dry_run:
        _say(check_arithmetic(subject.table))
        return
    found = run_diagnosis(subject, table, flags.out, flags.selection, flags.runner)
    _say(found.paragraphs)
    click.echo(f"Diagnosis: {found.folder / PAGE}")
    click.echo(f"For a verdict on every cell: bayesbench replicate {found.folder / PAPER}")
    if found.failures:
        reason = found.failures[0].partition("\n")[0]
        click.echo(f"Failed: {len(found.failures):,} jobs, such as: {reason}", err=True)
        raise SystemExit(1)


def _say(paragraphs: list[str]) -> None:
    for paragraph in filter(None, paragraphs):
        click.echo(click.wrap_text(paragraph, 100) + "\n")
