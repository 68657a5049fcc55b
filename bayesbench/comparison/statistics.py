"""Builds the records, rank tests and further tables that `compare` shows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from bayesbench.config.draw import DrawRule
from bayesbench.config.report import (
    ITEMS,
    MetricItem,
    RankTest,
    Tails,
    Wilcoxon,
    WinDrawLoss,
    learners_named,
)
from bayesbench.errors import BayesbenchError, check_known
from bayesbench.metrics.table import TIMES
from bayesbench.report.contents import item_outputs
from bayesbench.report.items.rank_tests import friedman_table, wilcoxon_table
from bayesbench.report.items.win_draw_loss import win_draw_loss
from bayesbench.report.one_item import check_folds, check_ratios, default_rope
from bayesbench.report.output import ReportOutput
from bayesbench.report.versions import versions_among
from bayesbench.report.view import View
from bayesbench.report.wording import direction_note, listing
from bayesbench.storage.results import Results


def chosen_metrics(results: Results, wanted: str | None) -> list[str]:
    """Return the metric wanted, or else all but the times, unless there are only times."""
    known = results.facts.metric_names
    if wanted:
        check_flag("--metric", [wanted], known)
    return [wanted] if wanted else [name for name in known if name not in TIMES] or known


def learner_choices(*runs: Results) -> list[str]:
    """Return the learners and grids that `--learners` may name."""
    return list(dict.fromkeys(n for run in runs for pair in run.facts.grids.items() for n in pair))


def check_flag(flag: str, given: Sequence[str], known: Sequence[str]) -> None:
    check_known(given, known, f"{flag}: the scores have no")


def statistics(
    results: Results,
    metrics: list[str],
    draw: str,
    tails: Tails,
    datasets: list[str],
    learners: list[str],
    with_ranks: bool,
) -> Iterator[ReportOutput]:
    check_scope(results, datasets, learners)
    check_draw(results, metrics, draw, datasets)
    for metric in metrics:
        records = WinDrawLoss(
            kind="win_draw_loss",
            metric=metric,
            draw=draw,
            tails=tails,
            datasets=datasets or None,
            learners=learners or None,
        )
        view = View(results, records)
        found = [win_draw_loss(view, records)]
        if with_ranks:
            if len(view.learners) > 2:
                found.append(friedman_table(view, RankTest(kind="friedman")))
            found.append(wilcoxon_table(view, Wilcoxon(kind="wilcoxon")))
        notes = "".join(map(direction_note, view.per_metric()))
        yield from (replace(output, caption=output.caption + notes) for output in found if output)


def versions_notes(results: Results, datasets: list[str]) -> list[str]:
    """Return a sentence for each set of datasets that count as one."""
    names = View(results, MetricItem(datasets=datasets or None)).datasets
    return [
        f"{listing(versions)} count as one dataset, unless you pass --count-versions-apart."
        for versions in versions_among(names, results.facts)
    ]


def check_scope(results: Results, datasets: list[str], learners: list[str]) -> None:
    manifest = results.facts
    check_flag("--datasets", datasets, manifest.dataset_names)
    check_flag("--learners", learners, learner_choices(results))
    if len(learners_named(learners or manifest.grids, manifest.grids)) < 2:
        raise BayesbenchError("there is only one learner. A comparison needs two.")


def check_draw(results: Results, metrics: list[str], draw: str, datasets: list[str]) -> None:
    scope = MetricItem(datasets=datasets or None)
    check_folds([View(results, scope, name) for name in metrics], DrawRule.parse(draw), "--draw")


@dataclass(frozen=True)
class Request:
    kinds: list[str]
    learner: str | None
    rope: float | None
    datasets: list[str]
    learners: list[str]


def chosen_tables(
    results: Results, metrics: list[str], request: Request, in_percent: Mapping[str, bool]
) -> tuple[list[ReportOutput], list[str]]:
    """Return the tables, and notes on what was assumed. `in_percent`: a sign said so."""
    check_scope(results, request.datasets, request.learners)
    chosen = View(results, MetricItem(learners=request.learners or None)).learners
    check_flag("--learner", [request.learner] if request.learner else [], chosen)
    outputs, notes = [], []
    for metric in metrics:
        scope = {
            "metric": metric,
            "datasets": request.datasets or None,
            "learners": request.learners or None,
        }
        for kind in request.kinds:
            keys: dict[str, object] = {"kind": kind, "learner": request.learner, **scope}
            if kind == "bayesian":
                keys["rope"] = request.rope
                if request.rope is None:
                    view = View(results, MetricItem(metric=metric))
                    keys["rope"], note = default_rope(view, in_percent.get(metric, False), "--rope")
                    notes.append(note)
            item = ITEMS[kind].keys.model_validate(keys)
            check_within(View(results, item), f"--show {kind}")
            built = item_outputs(results, item)
            if not built:
                raise BayesbenchError(
                    f"--show {kind}: too few learners share a dataset with a score in {metric}. "
                    "Choose some with --learners or --datasets."
                )
            outputs += [_named(output) for output in built if output.table]
    return outputs, notes


def check_within(view: View, key: str) -> None:
    """Refuse an item that would test a dataset's folds without their share of test rows.

    Repeats alone may be runs on one fixed split, so the item then goes on without that test.
    """
    has_intervals = view.item.kind == "effect_size" and len(view.datasets) == 1
    if view.item.kind == "bayesian" or has_intervals:
        check_ratios(view, key, "fold")


def _named(output: ReportOutput) -> ReportOutput:
    name = "-".join([output.name, *output.part.split()])
    return replace(output, name=name, title=output.title + f", {output.part}" * bool(output.part))
