"""bayesbench init"""

from pathlib import Path

import click

from bayesbench.errors import BayesbenchError
from bayesbench.support.paths import shipped


@click.command()
@click.argument("file", type=click.Path(path_type=Path), default="study.yaml")
def init(file: Path) -> None:
    """Write a commented starter config to FILE (study.yaml)."""
    file = file / "study.yaml" if file.is_dir() else file
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with file.open("xb") as stream:
            stream.write((shipped("configs") / "starter.yaml").read_bytes())
    except FileExistsError:
        raise BayesbenchError(f"{file} exists. Name another file, or move it away.") from None
    click.echo(f"Wrote {file}. Edit it, then: bayesbench run {file}")
