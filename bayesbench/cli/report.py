"""bayesbench report"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from bayesbench.config.page import Page
    from bayesbench.config.study import Config
    from bayesbench.storage.results import Results


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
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
def report(folder: Path, config: Path | None, page: str | None, check: bool) -> None:
    """Rebuild the tables and figures of a results folder, or a paper's verdict, without fitting."""
    from bayesbench.cli.run import show_results
    from bayesbench.config.study import load_config
    from bayesbench.report.build import stale_files, write_report
    from bayesbench.report.item_list import items_of
    from bayesbench.report.reopen import adopt_page, adopt_report, reopen
    from bayesbench.storage.results import is_paper_folder, with_variants
    from bayesbench.support.console import message_console

    chosen = None if page is None else _read_page(page)
    verdict = None
    if is_paper_folder(folder):
        from bayesbench.papers.replication import files
        from bayesbench.papers.replication.paper import load_paper
        from bayesbench.papers.replication.run import reopen_verdict

        verdict = reopen_verdict(load_paper(str(config or folder.resolve().name)), folder)
    tops = list(verdict.studies.values()) if verdict else [reopen(folder)]
    studies = with_variants(*tops)
    configs: dict[Results, Config] = {}
    if config and verdict:
        configs = {each: verdict.paper.configs[name] for name, each in verdict.studies.items()}
    elif config:
        configs = {tops[0]: load_config(config)}
    origins = adopt_report(tops[0], configs[tops[0]]) if config and not verdict else {}
    if chosen:
        for study in studies:
            adopt_page(study, chosen)
    if not origins and (
        kept := {item.kind: None for study in studies for item in items_of(study) if item.call}
    ):
        click.echo(
            f"Note: this runs no code that a results folder names, so what {', '.join(kept)} made "
            "is kept as it is, where the folder has it. To rebuild that too, "
            + ("run `bayesbench replicate`." if verdict else "pass the study's `--config`."),
            err=True,
        )
    if check:
        _check_scores(configs, "replicate" if verdict else f"run {config}")
        stale = [path for study in studies for path in stale_files(study, origins.get(study))]
        _end_check(stale + (files.stale_files(verdict, folder) if verdict else []), folder)
        return
    for study in studies:
        write_report(study, origins.get(study), message_console().print)
    if verdict:
        files.write_verdict(verdict, folder, message_console().print)
        click.echo(f"{verdict.headline()}\nVerdict: {folder / 'verdict.html'}")
    else:
        show_results(tops[0])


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


def _check_scores(configs: dict["Results", "Config"], command: str) -> None:
    """Exit 1 if the configs would give other scores today. `command` renews them."""
    from bayesbench.data.remote.network import Downloader
    from bayesbench.planning.changes import outdated
    from bayesbench.support.console import message_console

    with Downloader(message_console(), offline=True) as downloader:
        found = [outdated(results, config, downloader) for results, config in configs.items()]
    for sentence in dict.fromkeys(sentence for each in found for sentence in each.unchecked):
        click.echo(f"Note: {sentence}", err=True)
    if stale := [sentence for each in found for sentence in each.stale]:
        for sentence in stale:
            click.echo(f"Out of date: {sentence}", err=True)
        click.echo(f"`bayesbench {command}` brings the scores up to date.", err=True)
        raise SystemExit(1)


def _end_check(stale: list[Path], folder: Path) -> None:
    for path in stale:
        click.echo(f"Out of date: {path}", err=True)
    if stale:
        click.echo("The same command without --check rebuilds them.", err=True)
        raise SystemExit(1)
    click.echo(f"The report in {folder} is up to date.")
