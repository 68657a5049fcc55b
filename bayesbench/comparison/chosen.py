"""The report items that `compare --show` adds to its records and rank tests."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from bayesbench.comparison.statistics import check_flag, check_ratios, check_scope
from bayesbench.config.report import DEFAULT_ROPE, ITEMS, MetricItem
from bayesbench.errors import BayesbenchError
from bayesbench.metrics.directions import words
from bayesbench.metrics.table import METRICS, is_rate
from bayesbench.report.contents import item_outputs
from bayesbench.report.output import ReportOutput
from bayesbench.report.view import View
from bayesbench.storage.results import Results

_RATES = (
    "(bal|b|test|val)?acc(uracy|uracies)?|(roc|pr|m)?auc|auroc|auprc|(macro|micro)?f1(score)?"
    "|fmeasure|precision|recall|sensitivity|specificity|(in)?correct|err(or)?|errorrate|ce|mmce"
    "|misclassification|zeroone(loss)?"
)
_NOT_RATES = "squared?|absolute|abs|relative|log|num|number|count|neg"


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
