"""bayesbench replicate"""

import click

from bayesbench.cli.options import Flags, run_options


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
    from bayesbench.papers.replication.paper import load_paper, shipped_papers
    from bayesbench.papers.replication.run import plan_replication
    from bayesbench.papers.replication.sections import doubts

    chosen = {name: load_paper(name) for name in papers or shipped_papers()}
    given = {paper.name: name for name, paper in chosen.items()}
    planned = plan_replication([*chosen.values()], flags.out, flags.selection, flags.runner, quick)
    left, is_flawed = planned.forecast(), planned.lacks_a_study
    if flags.dry_run:
        rows = [[p, s, f"{n:,}", duration(t) if n else ""] for p, s, n, t in left]
        print_table("", ["Paper", "Study", "Jobs to run", "Time"], rows, (2, 3))
        raise SystemExit(int(is_flawed))
    for line in planned.first_answers():
        click.echo(line)
    for done in planned.run():
        verdict = done.verdict
        click.echo(click.style(f"{verdict.paper.name}: {verdict.paper.spec.title}", bold=True))
        click.echo("\n".join(verdict.headlines()))
        for line in doubts(verdict):
            click.echo(f"  {line}")
        if verdict.fits_badly:
            name = given[verdict.paper.name]
            click.echo(f"To look for a protocol that fits better: bayesbench diagnose {name}")
        click.echo(f"Verdict: {done.folder / 'verdict.html'}\n")
        is_flawed |= done.has_failures
    raise SystemExit(int(is_flawed))
