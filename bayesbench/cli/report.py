"""bayesbench report"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from bayesbench.config.page import Page


@click.command()
@click.argument(
    "folders", metavar="DIR...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Write one LaTeX section for all these studies and their variants to this folder.",
)
@click.option(
    "--config",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Use this config's report section from now on. For a paper of your own, its paper.yaml.",
)
@click.option(
    "--page",
    metavar="PAGE",
    help="Fit the LaTeX and the PDFs to article, ieee, acm, lncs, elsevier or jmlr, or to a page "
    "such as '{columns: 2, text_width: 17cm}'.",
)
@click.option(
    "--check",
    is_flag=True,
    help="Write nothing; exit 1 if a file is out of date or, with --config, a score.",
)
def report(
    folders: tuple[Path, ...], out: Path | None, config: Path | None, page: str | None, check: bool
) -> None:
    """Rebuild the tables and figures of a results folder, or a paper's verdict, without fitting.

    With --out, make one section of a paper from one or more folders.
    """
    if len(folders) > 1 and not out:
        raise click.UsageError("Several folders make one section. Name its folder with --out DIR.")
    if out and config:
        raise click.UsageError(
            "--config changes one folder's report, so it does not go with --out. Apply it first, "
            "with `bayesbench report DIR --config FILE`."
        )
    from bayesbench.cli.run import show_results
    from bayesbench.papers.rebuild import join, rebuild
    from bayesbench.support.console import message_console

    chosen = None if page is None else _read_page(page)
    folder = out or folders[0]
    if out:
        done = join(folders, out, chosen, check, message_console())
    else:
        done = rebuild(folder, config, chosen, check, message_console())
    if stale := [*done.stale_scores, *done.stale_files]:
        for each in stale:
            click.echo(f"Out of date: {each}", err=True)
        command = "replicate" if done.verdict else f"run {config}"
        cure = f"`bayesbench {command}` brings the scores up to date."
        if done.stale_files:
            cure = "The same command without --check rebuilds them."
        click.echo(cure, err=True)
        raise SystemExit(1)
    if check:
        click.echo(f"The report in {folder} is up to date.")
    elif done.section:
        click.echo(f"Section: {done.section}")
    elif done.verdict:
        click.echo(f"{' '.join(done.verdict.headlines())}\nVerdict: {folder / 'verdict.html'}")
    else:
        show_results(done.results)


def _read_page(text: str) -> "Page":
    import yaml

    from bayesbench.config.page import Page
    from bayesbench.errors import BayesbenchError
    from bayesbench.support.documents import Origin
    from bayesbench.support.sections import validate

    try:
        return validate(Page, yaml.safe_load(text), Origin())
    except yaml.YAMLError:
        problem = "write it like ieee, or like '{columns: 2, text_width: 17cm}'."
    except BayesbenchError as error:
        problem = str(error)
    raise click.BadParameter(problem, param_hint="--page")
