"""Builds the records, rank tests and further tables that `compare` shows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from bayesbench.config.draw import DrawRule
from bayesbench.config.report import (
    DEFAULT_ROPE,
    ITEMS,
    MetricItem,
    RankTest,
    Tails,
    Wilcoxon,
    WinDrawLoss,
    learners_named,
)
from bayesbench.errors import BayesbenchError, check_known
from bayesbench.metrics.directions import words
from bayesbench.metrics.table import METRICS, TIMES, is_rate
from bayesbench.report.contents import item_outputs
from bayesbench.report.items.rank_tests import friedman_table, wilcoxon_table
from bayesbench.report.items.win_draw_loss import win_draw_loss
from bayesbench.report.output import ReportOutput
from bayesbench.report.versions import versions_among
from bayesbench.report.view import View
from bayesbench.report.wording import listing, with_direction_note
from bayesbench.storage.results import Results

_RATES = (
    "(bal|b|test|val)?acc(uracy|uracies)?|(roc|pr|m)?auc|auroc|auprc|(macro|micro)?f1(score)?"
    "|fmeasure|precision|recall|sensitivity|specificity|(in)?correct|err(or)?|errorrate|ce|mmce"
    "|misclassification|zeroone(loss)?"
)
_NOT_RATES = "squared?|absolute|abs|relative|log|num|number|count|neg"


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
    """The tables, and notes on what was assumed. `in_percent` is whether a sign said so."""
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


def check_within(view: View, key: str, is_figure: bool = False) -> None:
    """Refuse an item that would test a dataset's folds without their share of test rows.

    Repeats alone may be runs on one fixed split, so the item then goes on without that test.
    """
    has_intervals = view.item.kind == "effect_size" and (is_figure or len(view.datasets) == 1)
    if view.item.kind == "bayesian" or has_intervals:
        check_ratios(view, key, "fold")


def _named(output: ReportOutput) -> ReportOutput:
    name = "-".join([output.name, *output.part.split()])
    return replace(output, name=name, title=output.title + f", {output.part}" * bool(output.part))


def default_rope(view: View, has_sign: bool, key: str) -> tuple[float, str]:
    """One percentage point, on the scale of the scores."""
    name, values = view.metric.name, view.values()
    has_sign = has_sign or bool({"percent", "pct"} & set(words(name)))
    largest = values.abs().max(axis=None)
    is_percent = not view.is_run and (has_sign or largest > 1)
    # In another program's table, an RMSE or an error above 1 may be a regression's.
    is_unclear = is_percent and not has_sign and {"rmse", "error", "err"} & set(words(name))
    if not (has_sign or _is_rate(name)) or largest > 100 or is_unclear:
        raise BayesbenchError(
            f"{key} is needed, since the scale of {name} is not known. Give the largest "
            "difference that does not matter in practice, in the units of the scores."
        )
    rope, scale = (
        (100 * DEFAULT_ROPE, "in per cent") if is_percent else (DEFAULT_ROPE, "a fraction")
    )
    return rope, f"The {name} is taken to be {scale}, so the rope is {rope:g}. {key} sets another."


def _is_rate(name: str) -> bool:
    if name in METRICS:
        return is_rate(name)
    found = [any(re.fullmatch(pattern, w) for w in words(name)) for pattern in (_RATES, _NOT_RATES)]
    return found == [True, False]
