"""bayesbench run"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bayesbench.cli.options import Flags, run_options

if TYPE_CHECKING:
    from bayesbench.experiment.workflow import PlannedStudy
    from bayesbench.storage.results import Results


@click.command()
@click.argument("config", type=click.Path(path_type=Path))
@run_options("results/<name>")
def run(config: Path, flags: Flags) -> None:
    """Run what a study has not yet stored, then report."""
    from bayesbench.experiment.workflow import PlannedStudy

    finish(PlannedStudy(config, flags.out, flags.selection, flags.runner), flags)


def finish(study: "PlannedStudy", flags: Flags) -> None:
    from bayesbench.storage.results import with_variants

    if flags.dry_run:
        show_plan(study)
        raise SystemExit(int(any(plan.unavailable for plan in study.plans)))
    results = study.run()
    show_results(results)
    if any(each.failures for each in with_variants(results)):
        raise SystemExit(1)


def show_plan(study: "PlannedStudy") -> None:
    from bayesbench.cli.terminal import print_table

    schedule = study.preview()
    for plan in study.plans:
        jobs: Counter[object] = Counter()
        pending: Counter[object] = Counter()
        for result in plan.results:
            splits = result.planned.resampling.splits
            jobs[result.planned] += len(splits)
            pending[result.planned] += sum(
                (result.task, split) in schedule.costs for split in splits
            )
        rows = []
        for planned in plan.datasets:
            data = planned.dataset
            shape = len(data), len(data.table.schema.names), len(data.classes)
            rows.append([data.name, *(f"{n:,}" for n in (*shape, jobs[planned], pending[planned]))])
        title = f"{plan.config.study.name}: {', '.join(each.name for each in plan.learners)}"
        header = ["Dataset", "Rows", "Attributes", "Classes", "Jobs", "To run"]
        print_table(title, header, rows, range(1, 6))
    study.explain(schedule)
    click.echo(f"{study.describe(schedule)}. Results would go to {study.out}.")


def show_results(results: "Results") -> None:
    """Print the main table, or the leaderboard that opens the report, and where the reports are."""
    from bayesbench.cli.terminal import print_formatted
    from bayesbench.config.report import Leaderboard, ScoreTable
    from bayesbench.report.finding import finding, finding_metric
    from bayesbench.report.item_list import items_of
    from bayesbench.report.items.leaderboard import leaderboard
    from bayesbench.report.items.score_table import score_table
    from bayesbench.report.view import View

    items = items_of(results)
    board = None
    if items and isinstance(items[0], Leaderboard):
        board = leaderboard(View(results, items[0]), items[0])
    first = next((item.first for item in items if isinstance(item, ScoreTable)), None)
    item = ScoreTable(kind="table", metric=finding_metric(results, items), first=first)
    output = board or score_table(View(results, item), item)
    if table := output.table:
        print_formatted(output.title, table)
    if board:
        click.echo(click.wrap_text(board.caption, 100) + "\n")
    if text := finding(results, items):
        click.echo(click.wrap_text(text, 100) + "\n")
    for each in (*results.variants.values(), results):
        click.echo(f"Report: {each.folder / 'report.html'}")
