"""bayesbench replicate"""

from pathlib import Path

import click

from bayesbench.cli.options import Flags, run_options

_LONG = 300  # seconds of jobs, from which the small datasets of all papers go first


@click.command()
@click.argument("papers", nargs=-1, metavar="[PAPER]...")
@click.option(
    "--quick", is_flag=True, help="Judge only printed cells and records, on the small datasets."
)
@run_options("results")
def replicate(papers: tuple[str, ...], quick: bool, flags: Flags) -> None:
    """Rerun papers, and judge their printed numbers and claims.

    A paper is ande, kdf, lbr, fe-cidim, aiswnb, wanbia, or your own folder. By default, all six.
    """
    from bayesbench.cli.terminal import print_table
    from bayesbench.experiment.progress import duration
    from bayesbench.papers.replication.files import write_verdict
    from bayesbench.papers.replication.paper import load_paper, shipped_papers
    from bayesbench.papers.replication.run import Replication, forecast
    from bayesbench.papers.replication.sections import doubts
    from bayesbench.storage.results import with_variants
    from bayesbench.support.console import message_console

    console = message_console()
    names = list(dict.fromkeys(papers or shipped_papers()))
    chosen = [load_paper(name) for name in names]
    given = {paper.name: name for paper, name in zip(chosen, names, strict=True)}
    out = flags.out or Path("results")
    replication = Replication(chosen, out, flags.selection, console, flags.offline, quick)
    if quick and (idle := given.keys() - {paper.name for paper, _ in replication.runs}):
        console.print(f"Left out, with no printed cell to judge here: {', '.join(sorted(idle))}.")
    left = [(p.name, *row) for p, runs in replication.runs for row in forecast(p.name, runs)]
    workers = flags.options.workers
    if flags.dry_run:
        rows = [[p, s, f"{n:,}", duration(t / workers) if n else ""] for p, s, n, t in left]
        print_table("", ["Paper", "Study", "Jobs to run", "Time"], rows, (2, 3))
    jobs, seconds = sum(row[2] for row in left), sum(row[3] for row in left) / workers
    if jobs:
        console.print(
            f"{jobs:,} jobs to run: roughly {duration(seconds)} with {workers} at a time."
        )
    if seconds > _LONG and not flags.dry_run:
        for verdict in replication.first_answers(flags.options):
            for tally in verdict.tallies:
                click.echo(f"{verdict.paper.name}, so far, on the small datasets. {tally.text()}")
    is_flawed = False
    for verdict, folder in [] if flags.dry_run else replication.run(flags.options):
        write_verdict(verdict, folder, console.print)
        click.echo(click.style(f"{verdict.paper.name}: {verdict.paper.spec.title}", bold=True))
        click.echo("\n".join(verdict.headlines()))
        for line in doubts(verdict):
            click.echo(f"  {line}")
        if verdict.fits_badly:
            name = given[verdict.paper.name]
            click.echo(f"To look for a protocol that fits better: bayesbench diagnose {name}")
        click.echo(f"Verdict: {folder / 'verdict.html'}\n")
        is_flawed |= any(each.failures for each in with_variants(*verdict.studies.values()))
    raise SystemExit(int(is_flawed or replication.is_flawed))
