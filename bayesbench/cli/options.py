"""The options that several commands share: those of a run, and those for reading a table."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from bayesbench.experiment.runner import Runner
    from bayesbench.planning.selection import Selection

Command = Callable[..., None]


@dataclass(frozen=True)
class Flags:
    out: Path | None
    selection: "Selection"
    runner: "Runner"
    dry_run: bool


def names(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> list[str]:
    # A comma within brackets belongs to the name of a grid point.
    parts = (part.strip() for text in given for part in re.split(r",(?![^(]*\))", text))
    return [part for part in parts if part]


_COUNT: dict[str, Any] = {"type": click.IntRange(min=1), "metavar": "N"}
_NAMES: dict[str, Any] = {"multiple": True, "callback": names}
_OPTIONS = [
    click.option("--jobs", "-j", **_COUNT, help="Workers.  [default: one per core]"),
    click.option("--datasets", **_NAMES, metavar="A,B", help="Only these."),
    click.option("--learners", **_NAMES, metavar="A,B", help="Only these."),
    click.option("--repeats", **_COUNT, help="In place of the protocol's repeats."),
    click.option("--max-rows", **_COUNT, help="Skip larger datasets."),
    click.option("--rerun", **_NAMES, metavar="LEARNER", help="Replace its stored jobs."),
    click.option(
        "--timeout",
        type=click.FloatRange(min=0, min_open=True),
        metavar="SECONDS",
        help="Give up on a job after this long, start-up and compilation aside.",
    ),
    click.option(
        "--memory-limit", metavar="SIZE", help="Give up on a job whose worker passes this, as 4GB."
    ),
    click.option("--backend", type=click.Choice(["loky", "dask"]), help="[default: loky]"),
    click.option("--scheduler", metavar="ADDRESS", help="Of a dask cluster."),
    click.option(
        "--offline", is_flag=True, help="Download nothing; name the datasets that are missing."
    ),
    click.option(
        "--dry-run", is_flag=True, help="Check everything and show the plan; fit nothing."
    ),
]


def run_options(default_out: str) -> Callable[[Command], Command]:
    """Add the options to a command, which gets them as one argument, `flags`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_flags(**given: Any) -> None:
            from bayesbench.experiment.runner import Runner
            from bayesbench.planning.selection import Selection
            from bayesbench.workers.executor import RunOptions

            def take(*keys: str) -> list[Any]:
                return [given.pop(key) for key in keys]

            selection = Selection(*take("datasets", "learners", "repeats", "max_rows", "rerun"))
            options = RunOptions(*take("jobs", "timeout", "memory_limit", "backend", "scheduler"))
            out, offline, dry_run = take("out", "offline", "dry_run")
            with Runner(options, offline) as runner:
                command(**given, flags=Flags(out, selection, runner, dry_run))

        out = click.option(
            "--out",
            type=click.Path(path_type=Path),
            metavar="DIR",
            help=f"[default: {default_out}]",
        )
        decorated: Command = with_flags
        for option in reversed([out, *_OPTIONS]):
            decorated = option(decorated)
        return decorated

    return decorate


_COLUMNS: dict[str, Any] = {"multiple": True, "callback": names, "metavar": "A,B"}
_READING_OPTIONS = [
    click.option("--metric", metavar="NAME", help="Only this one; of a wide table, what it holds."),
    click.option(
        "--lower-is-better/--higher-is-better",
        default=None,
        help="Needed unless the metric's name is a known one.",
    ),
    click.option("--dataset-column", "dataset_columns", **_COLUMNS, help="What names a dataset."),
    click.option("--learner-column", "learner_columns", **_COLUMNS, help="What names a learner."),
    click.option("--ignore", **_COLUMNS, help="Columns or rows to leave out."),
    click.option(
        "--keep", **_COLUMNS, help="Columns or rows that hold scores, despite their names."
    ),
    click.option("--learners-in-rows", is_flag=True, help="Each column is a dataset."),
    click.option(
        "--write-csv",
        metavar="FILE",
        help="Save the scores or, after a refusal, the table's cells.",
    ),
]


def reading_options(command: Command) -> Command:
    """Add the options to a command, which gets them as one argument, `overrides`."""

    @functools.wraps(command)
    def with_overrides(**given: Any) -> None:
        from bayesbench.comparison.roles import Overrides

        overrides = Overrides(**{field.name: given.pop(field.name) for field in fields(Overrides)})
        command(**given, overrides=overrides)

    decorated: Command = with_overrides
    for option in reversed(_READING_OPTIONS):
        decorated = option(decorated)
    return decorated
