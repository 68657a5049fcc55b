"""bayesbench challenge"""

from typing import Any

import click

from bayesbench.cli.options import Flags, run_options


def _params(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> Any:
    from bayesbench.config.learners import LearnerEntry
    from bayesbench.support.documents import read_text
    from bayesbench.support.sections import validate

    params: dict[str, Any] = {}
    for setting in given:
        key, equals, value = setting.partition("=")
        if not (key and equals):
            raise click.BadParameter(f"write '{setting}' as KEY=VALUE.")
        typed, origin = read_text(value or "''", "--param")
        entry = {"learner": "any:Class", "params": {key.strip(): typed}}
        params |= validate(LearnerEntry, entry, origin).params
    return params


@click.command()
@click.argument("target", metavar="MODULE:CLASS")
@click.option("--paper", required=True, help="ande, kdf, lbr, fe-cidim, aiswnb, wanbia or field.")
@click.option(
    "--param", "params", multiple=True, callback=_params, metavar="K=V", help="Of the class."
)
@click.option("--name", metavar="NAME", help="In the results.  [default: that of the class]")
@click.option(
    "--input",
    "form",
    type=click.Choice(["one_hot", "codes", "frame"]),
    help="The form of X.  [default: one_hot]",
)
@click.option("--times", is_flag=True, help="Compare times too, which reruns the rivals here.")
@click.option(
    "--as-published",
    is_flag=True,
    help="Let preprocessing learn from the test rows too, if the paper did. That flatters scores.",
)
@run_options("results/<class>-<paper>")
def challenge(
    target: str,
    paper: str,
    params: dict[str, Any],
    name: str | None,
    form: str | None,
    times: bool,
    as_published: bool,
    flags: Flags,
) -> None:
    """Run one classifier on a paper's datasets and folds, against the shipped results."""
    from bayesbench.cli.run import finish
    from bayesbench.papers.challenge import Challenger, plan_challenge

    challenger, selection = Challenger(target, name, params, form), flags.selection
    study = plan_challenge(
        challenger, paper, flags.out, times, as_published, selection, flags.runner, flags.dry_run
    )
    try:
        finish(study, flags)
    finally:
        if not flags.dry_run:
            file = study.out / "study.yaml"
            click.echo(
                f"To add to this study, edit {file} and run `bayesbench run {file}`.", err=True
            )
