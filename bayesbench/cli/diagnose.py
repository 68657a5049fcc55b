"""bayesbench diagnose"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from bayesbench.cli.options import Flags, reading_options, run_options

if TYPE_CHECKING:
    from bayesbench.comparison.roles import Overrides
    from bayesbench.papers.diagnosis.subject import MatchedTable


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
    from bayesbench.data.remote.network import Downloader
    from bayesbench.papers.diagnosis import diagnosis, files
    from bayesbench.papers.diagnosis.finding import finding, not_tried
    from bayesbench.papers.diagnosis.scope import scope_of
    from bayesbench.papers.diagnosis.sources import read_subject
    from bayesbench.papers.diagnosis.table import check_arithmetic
    from bayesbench.papers.diagnosis.trials import Bench, Trials
    from bayesbench.storage.store import open_store
    from bayesbench.support.console import message_console
    from bayesbench.support.files import safe_name

    console, options = message_console(), flags.options
    subject = read_subject(table, overrides, config, mapped, flags.selection)
    _show_matches(subject)
    arithmetic = check_arithmetic(subject.table)
    if flags.dry_run:
        _say(arithmetic)
        return
    out = flags.out or Path("results", f"diagnosis-{safe_name(Path(table).resolve().stem)}")
    with Downloader(console, flags.offline) as downloader, open_store(out, to_write=True) as store:
        executor, rerun = options.executor(out, console), tuple(flags.selection.rerun)
        trials = Trials(
            Bench(store, executor, options.workers, console, rerun), downloader, subject.origin
        )
        found = diagnosis.diagnose(
            subject, scope_of(subject, trials, flags.selection.max_rows), trials
        )
    for path in files.write_diagnosis(found, out):
        console.print(f"Note: an earlier, different file is kept as {path}.")
    _say([*finding(found), " ".join([*arithmetic, *found.scope.notes]), " ".join(not_tried(found))])
    click.echo(f"Diagnosis: {out / files.PAGE}")
    click.echo(f"For a verdict on every cell: bayesbench replicate {out / files.PAPER}")
    if trials.failures:
        reason = trials.failures[0].reason.partition("\n")[0]
        console.print(f"Failed: {len(set(trials.failures)):,} jobs, such as: {reason}")
        raise SystemExit(1)


def _show_matches(subject: "MatchedTable") -> None:
    lines = list(subject.notes)
    for what, matches in subject.matches.items():
        found = [t if t == ours else f"{t} = {ours}" for t, ours in matches.items() if ours]
        lines.append(f"Matched {len(found)} {what}: {', '.join(found)}.")
        if skipped := [theirs for theirs, ours in matches.items() if not ours]:
            lines.append(f"Skipped {what}: {', '.join(skipped)}. `--map THEIRS=OURS` settles one.")
    for line in lines:
        click.echo(click.wrap_text(line, 100, subsequent_indent="  "), err=True)


def _say(paragraphs: list[str]) -> None:
    for paragraph in filter(None, paragraphs):
        click.echo(click.wrap_text(paragraph, 100) + "\n")
