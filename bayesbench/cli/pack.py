"""bayesbench pack"""

from pathlib import Path

import click

config_option = click.option(
    "--config",
    "configs",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A study's config, if it or the results have moved since the run.",
)


@click.command()
@click.argument(
    "folders", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="DIR..."
)
@click.option("--out", required=True, type=click.Path(path_type=Path), metavar="FILE.zip")
@click.option("--with-data", is_flag=True, help="Include your own data, and what your code read.")
@config_option
def pack(folders: tuple[Path, ...], out: Path, with_data: bool, configs: tuple[Path, ...]) -> None:
    """Pack results with their code, for a stranger to verify."""
    from bayesbench.artifact import packing

    packing.pack(folders, out, with_data, configs, quiet=False)
    size = out.stat().st_size / 1e6
    click.echo(f"Artifact: {out} ({size:,.1f} MB). Try it with `bayesbench verify {out}`.")
