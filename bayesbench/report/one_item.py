"""Checks and builds one report item whose keys come from a call or from flags, not a config."""

import re
from typing import Any

from bayesbench.config.draw import DrawRule
from bayesbench.config.report import DEFAULT_ROPE, Bayesian, Item, ReportItem
from bayesbench.config.report_check import check_report_names, check_varied
from bayesbench.errors import BayesbenchError, check_known
from bayesbench.metrics.directions import words
from bayesbench.metrics.table import METRICS, is_rate
from bayesbench.report import style
from bayesbench.report.contents import item_outputs
from bayesbench.report.output import ReportOutput
from bayesbench.report.reopen import check_items
from bayesbench.report.user_code import user_code
from bayesbench.report.view import View
from bayesbench.storage.results import Results
from bayesbench.support.documents import Origin, Place
from bayesbench.support.sections import Section, validate

_RATES = (
    "(bal|b|test|val)?acc(uracy|uracies)?|(roc|pr|m)?auc|auroc|auprc|(macro|micro)?f1(score)?"
    "|fmeasure|precision|recall|sensitivity|specificity|(in)?correct|err(or)?|errorrate|ce|mmce"
    "|misclassification|zeroone(loss)?"
)
_NOT_RATES = "squared?|absolute|abs|relative|log|num|number|count|neg"


class _Report(Section):
    report: list[ReportItem]


class _Call(Origin):
    def describe(self, place: Place, message: str) -> str:
        return super().describe(place[2:], message)  # without "report[1]"


def output_of(results: Results, call: str, keys: dict[str, Any], is_run: bool) -> ReportOutput:
    """Build an item for the `call` "table" or "figure". Others' scores are not `is_run`."""
    origin, facts, keys = _Call(call), results.facts, dict(keys)
    part = keys.pop("part", None)
    [item] = items = validate(_Report, {"report": [keys]}, origin).report
    datasets = dict.fromkeys(name for each in facts.datasets for name in (each.name, each.group))
    check_report_names(items, "dataset", datasets, origin)
    check_items(results, items, origin)
    check_varied(items, facts.config.get("vary", {}), origin)
    if not is_run:
        _check_foreign(results, item, call)
        if isinstance(item, Bayesian) and item.rope is None:
            item.rope, _ = default_rope(View(results, item), False, f"{call}: rope")
    with style.house_style():
        outputs = item_outputs(results, item, user_code(items, origin).get(0))
        if outputs and part is not None:
            check_known([part], [each.part for each in outputs], f"{call}: there is no part")
            outputs = [each for each in outputs if each.part == part]
        output = next(iter(sorted(outputs, key=lambda each: not getattr(each, call))), None)
        if output and output.figure:
            output.figure.draw_without_rendering()  # makes its ticks, while the style holds
    if output is None:
        raise BayesbenchError(
            f"{call}: {item.kind} has nothing to show. It needs more learners or datasets with "
            "scores than it was given."
        )
    if not (output.table or output.figure or output.stored):
        raise BayesbenchError(f"{call}: {output.caption}")
    return output


def _check_foreign(results: Results, item: Item, call: str) -> None:
    keys = item.model_dump(exclude_defaults=True)
    by_size = keys.get("subset", {}).keys() - {"name", "without"} or item.order == "rows"
    if by_size or keys.get("per_example") or item.needs_times or item.kind == "datasets":
        raise BayesbenchError(
            f"{call}: this needs the sizes of the datasets or the times of a run, which a table "
            "of scores does not give. To choose datasets, name them in `datasets`."
        )
    for rule in map(DrawRule.parse, item.draw_rules().values()):
        check_folds(View(results, item).per_metric(), rule, f"{call}: draw")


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


def default_rope(view: View, has_sign: bool, key: str) -> tuple[float, str]:
    """Return one percentage point on the scale of the scores, and a note that says so."""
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
