"""bayesbench compare"""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from bayesbench.cli.options import names, reading_options

if TYPE_CHECKING:
    from bayesbench.comparison.roles import Overrides
    from bayesbench.report.output import ReportOutput


@click.command()
@click.argument("scores", type=click.Path(exists=True, path_type=Path))
@click.argument("other", required=False, type=click.Path(exists=True, path_type=Path))
@reading_options
@click.option(
    "--folds",
    type=int,
    metavar="K",
    help="The splits are of K-fold cross-validation, repeated or not.",
)
@click.option(
    "--test-share", type=float, metavar="S", help="Each split tests this share of the rows."
)
@click.option("--draw", default="decimals:4", show_default=True, metavar="RULE", help="What draws.")
@click.option(
    "--tails",
    type=click.Choice(["one", "two"]),
    default="two",
    show_default=True,
    help="Of the sign test in the CSV.",
)
@click.option("--datasets", multiple=True, callback=names, metavar="A,B", help="Only these.")
@click.option("--learners", multiple=True, callback=names, metavar="A,B", help="Only these.")
@click.option(
    "--count-versions-apart",
    is_flag=True,
    help="Count each version of a dataset as one of its own.",
)
@click.option(
    "--show",
    "kinds",
    multiple=True,
    type=click.Choice(["leaderboard", "bayesian", "effect_size"]),
    help="In place of the records and rank tests. It may be repeated.",
)
@click.option("--learner", metavar="NAME", help="Whom --show is about.  [default: the last]")
@click.option(
    "--rope",
    type=float,
    metavar="X",
    help="The largest difference that counts as equal.  [default: one percentage point]",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "csv", "md", "tex"]),
    default="text",
    show_default=True,
)
def compare(
    scores: Path,
    other: Path | None,
    overrides: "Overrides",
    folds: int | None,
    test_share: float | None,
    draw: str,
    tails: Literal["one", "two"],
    datasets: list[str],
    learners: list[str],
    count_versions_apart: bool,
    kinds: tuple[str, ...],
    learner: str | None,
    rope: float | None,
    form: str,
) -> None:
    """Win/draw/loss and rank tests on a table of scores, long or wide, or on a results folder.

    Given two results folders, it shows what changed between them.
    """
    import pandas as pd

    from bayesbench.comparison.changes import changes
    from bayesbench.comparison.foreign import as_results
    from bayesbench.comparison.reading import read_table
    from bayesbench.comparison.statistics import (
        Request,
        check_draw,
        check_flag,
        chosen_metrics,
        chosen_tables,
        learner_choices,
        statistics,
        versions_notes,
    )
    from bayesbench.config.report import MetricItem
    from bayesbench.errors import BayesbenchError
    from bayesbench.storage.results import open_results, study_folder
    from bayesbench.support.spreadsheet import to_csv

    metric, lower_is_better, opening = overrides.metric, overrides.lower_is_better, []
    if scores.is_dir() and overrides.names_parts:
        raise click.UsageError(
            "A results folder has no columns to name or save. Use --datasets or --learners."
        )
    if scores.is_dir() and (folds, test_share) != (None, None):
        raise click.UsageError("A results folder knows its splits. Remove --folds or --test-share.")
    _check_show(kinds, learner, rope, other)
    if other:
        runs = [open_results(study_folder(folder)) for folder in (scores, other)]
        check_flag("--datasets", datasets, [n for run in runs for n in run.facts.dataset_names])
        check_flag("--learners", learners, learner_choices(*runs))
        metrics = list(dict.fromkeys(m for run in runs for m in chosen_metrics(run, metric)))
        scope = MetricItem(datasets=datasets or None, learners=learners or None)
        for run in runs:
            if count_versions_apart:
                run.facts.config["count_versions_apart"] = True
            check_draw(run, [m for m in metrics if m in run.facts.metric_names], draw, datasets)
        shown = changes(runs[0], runs[1], metrics, draw, scope)
    else:
        in_percent = {}
        if scores.is_dir():
            results = open_results(study_folder(scores))
            if lower_is_better is not None:
                for facts in results.facts.metrics:
                    facts.lower_is_better, facts.direction_assumed = lower_is_better, False
        else:
            reading = read_table(scores, overrides)
            results, notes = as_results(reading, folds, test_share)
            in_percent = {name: each.percent for name, each in reading.metrics.items()}
            metric = None  # the reader has kept that alone
            opening = [reading.sentence, *reading.notes, *notes]
        if count_versions_apart:
            results.facts.config["count_versions_apart"] = True
        metrics = chosen_metrics(results, metric)
        try:
            if kinds:
                request = Request(list(dict.fromkeys(kinds)), learner, rope, datasets, learners)
                shown, notes = chosen_tables(results, metrics, request, in_percent)
                opening += notes
            else:
                shown = list(
                    statistics(results, metrics, draw, tails, datasets, learners, form != "csv")
                )
        except BayesbenchError as error:  # the reading may be the cause
            raise BayesbenchError("\n".join([str(error), *opening])) from None
        if form == "csv":  # it has no caption to say so
            opening += versions_notes(results, datasets)
    _open_with(opening, form)
    if form != "csv":
        from bayesbench.report.latex import labelled

        for output in labelled(shown):
            _show(output, form)
        return
    tables = {output.name: output.table.data for output in shown if output.table}
    frame = pd.concat(tables, names=["part"]).reset_index(0, drop=not (other or kinds))
    click.echo(to_csv(frame), nl=False)
    for output in shown:
        for (_, a, b), number in output.left_out.items():
            pair = f"{output.title}: {a} against {b}"
            click.echo(f"Note: {pair}: {number} left out for a missing score.", err=True)


def _check_show(
    kinds: tuple[str, ...], learner: str | None, rope: float | None, other: Path | None
) -> None:
    if kinds and other:
        raise click.UsageError("--show takes one table or folder.")
    if learner and not kinds:
        raise click.UsageError("--learner goes with --show. To choose some, use --learners.")
    if rope is not None and "bayesian" not in kinds:
        raise click.UsageError("--rope goes with --show bayesian.")
    if rope is not None and not 0 < rope < float("inf"):
        raise click.UsageError("--rope must be a number above 0.")


def _open_with(sentences: list[str], form: str) -> None:
    from bayesbench.report.formats import markdown_text

    for sentence in (" ".join(sentence.split()) for sentence in sentences):
        shown = {"tex": f"% {sentence}", "md": markdown_text(sentence) + "\n"}.get(form, sentence)
        click.echo(shown, err=form == "csv")
    if sentences and form == "text":
        click.echo()


def _show(output: "ReportOutput", form: str) -> None:
    from bayesbench.cli.terminal import print_formatted
    from bayesbench.report.formats import markdown_text, to_markdown
    from bayesbench.report.latex import latex_text, to_latex

    table = output.table
    assert table
    if not table.rows:
        escape = {"tex": latex_text, "md": markdown_text}.get(form, str)
        click.echo(escape(f"{output.title}: {output.caption}") + "\n")
    elif form == "tex":
        click.echo(to_latex(output.noted(), table))
    elif form == "md":
        click.echo(f"## {markdown_text(output.title)}\n\n{to_markdown(output, table)}")
    else:
        click.echo(click.style(output.title, bold=True))
        click.echo(click.wrap_text(output.caption, 100))
        print_formatted("", table)
