"""bayesbench verify"""

import re
from itertools import pairwise
from pathlib import Path
from typing import Any

import click

from bayesbench.cli.pack import config_option

_MOST_SHOWN = 20


class _Verify(click.Command):
    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        """Keep a bare --sample from taking the artifact's name for its value."""
        given = [
            "--sample=0.1" if word == "--sample" and not re.fullmatch(r"-?[\d.]+", after) else word
            for word, after in pairwise([*args, ""])
        ]
        return super().parse_args(context, given)


@click.command(cls=_Verify)
@click.argument("source", type=click.Path(path_type=Path), metavar="FILE_OR_DIR")
@click.option(
    "--sample",
    type=float,
    metavar="[SIZE]",
    help="Rerun only a share of the jobs, or a number of them. Alone, it means 0.1.",
)
@click.option("--seed", type=int, default=1, metavar="N", help="Of the sample.  [default: 1]")
@click.option(
    "--data",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Holds the authors' own data, if the artifact does not.",
)
@config_option
@click.option(
    "--jobs",
    "-j",
    type=click.IntRange(min=1),
    metavar="N",
    help="Workers.  [default: one per core]",
)
@click.option("--offline", is_flag=True, help="Download nothing.")
def verify(source: Path, **options: Any) -> None:
    """Run an artifact again, and compare the scores.

    FILE_OR_DIR is the zip file, its unpacked folder, or a results folder. This runs the code in it.
    It exits 0 if all agrees, 1 if something differs, and 2 if data are missing.
    """
    from bayesbench.artifact.verifying import Verifier

    found = Verifier(**options).verify(source)
    click.echo(found.headline())
    for line in found.differences[:_MOST_SHOWN]:
        click.echo(f"  {line}")
    if (rest := len(found.differences) - _MOST_SHOWN) > 0:
        click.echo(f"  and {rest:,} more, which `bayesbench.verify` returns in Python")
    if found.changed_versions:
        click.echo("\n  ".join(["Versions that changed:", *found.changed_versions]))
    elif not found.passed:
        click.echo("No version has changed.")
    raise SystemExit(int(not found.passed))
