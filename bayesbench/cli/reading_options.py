"""The options that say how to read a table of scores."""

import functools
from dataclasses import fields
from typing import Any

import click

from bayesbench.cli.options import Command, names

_NAMES: dict[str, Any] = {"multiple": True, "callback": names, "metavar": "A,B"}
_OPTIONS = [
    click.option("--metric", metavar="NAME", help="Only this one; of a wide table, what it holds."),
    click.option(
        "--lower-is-better/--higher-is-better",
        default=None,
        help="Needed unless the metric's name is a known one.",
    ),
    click.option("--dataset-column", "dataset_columns", **_NAMES, help="What names a dataset."),
    click.option("--learner-column", "learner_columns", **_NAMES, help="What names a learner."),
    click.option("--ignore", **_NAMES, help="Columns or rows to leave out."),
    click.option("--keep", **_NAMES, help="Columns or rows that hold scores, despite their names."),
    click.option("--learners-in-rows", is_flag=True, help="Each column is a dataset."),
]


def reading_options(command: Command) -> Command:
    """Adds the options to a command, which gets them as one argument, `overrides`."""

    @functools.wraps(command)
    def with_overrides(**given: Any) -> None:
        from bayesbench.comparison.roles import Overrides

        overrides = Overrides(**{field.name: given.pop(field.name) for field in fields(Overrides)})
        command(**given, overrides=overrides)

    decorated: Command = with_overrides
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
