"""The records and rank tests of one set of scores."""

from collections.abc import Iterator, Sequence

from bayesbench.config.draw import DrawRule
from bayesbench.config.report import (
    MetricItem,
    RankTest,
    Tails,
    Wilcoxon,
    WinDrawLoss,
    learners_named,
)
from bayesbench.errors import BayesbenchError, check_known
from bayesbench.metrics.table import TIMES
from bayesbench.report.items.rank_tests import friedman_table, wilcoxon_table
from bayesbench.report.items.win_draw_loss import win_draw_loss
from bayesbench.report.output import ReportOutput
from bayesbench.report.versions import versions_among
from bayesbench.report.view import View
from bayesbench.report.wording import listing, with_direction_note
from bayesbench.storage.results import Results


def chosen_metrics(results: Results, wanted: str | None) -> list[str]:
    """Times only where they are asked for, or are all that there is."""
    known = results.facts.metric_names
    if wanted:
        check_flag("--metric", [wanted], known)
    return [wanted] if wanted else [name for name in known if name not in TIMES] or known


def learner_choices(*runs: Results) -> list[str]:
    """What `--learners` may name: a learner or a grid."""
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
        yield from (with_direction_note(output, view) for output in found if output)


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


def check_folds(views: list[View], rule: DrawRule, key: str) -> None:
    if not rule.test:
        return
    for view in views:
        metric = view.metric.name
        if not view.is_run and metric not in set(view.results.folds["metric"]):
            raise BayesbenchError(
                f"{key}: this test needs the {metric} of each fold, and these scores lack it. Give "
                "a table with the columns 'repeat' and 'fold', or choose another rule or metric."
            )
        if rule.test == "corrected_t":
            check_ratios(view, key, "repeat", "fold")
        if reason := view.why_not(rule.test):
            raise BayesbenchError(f"{key}: {reason}")


def check_ratios(view: View, key: str, *split: str) -> None:
    """Refuse a corrected test if a dataset has several of `split`, and no known share of test rows.

    `key` is the flag, or the call in Python, that asked for the test.
    """
    if view.is_run:
        return
    splits = view.rows(view.results.folds).drop_duplicates(["dataset", *split])
    flags = ("--folds K", "--test-share S") if key.startswith("--") else ("folds=K", "test_share=S")
    for name, own in splits.groupby("dataset", sort=False):
        if len(own) > 1 and not view.datasets[str(name)].test_train_ratio > 0:
            raise BayesbenchError(
                f"{key}: a test over the splits of {name} needs the share of test rows, and the "
                f"table only numbers them. Give compare {flags[0]} if they come from K-fold "
                f"cross-validation, repeated or not, or {flags[1]} if each tests that share of the "
                "rows."
            )
