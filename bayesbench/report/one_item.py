"""Checks and builds one report item whose keys come from a call, and not from a config."""

from typing import Any

from bayesbench.comparison.statistics import check_folds, default_rope
from bayesbench.config.draw import DrawRule
from bayesbench.config.report import Bayesian, Item, ReportItem
from bayesbench.config.report_check import check_report_names
from bayesbench.errors import BayesbenchError, check_known
from bayesbench.report import style
from bayesbench.report.contents import item_outputs
from bayesbench.report.output import ReportOutput
from bayesbench.report.reopen import check_items
from bayesbench.report.user_code import user_code
from bayesbench.report.view import View
from bayesbench.storage.results import Results
from bayesbench.support.documents import Origin, Place
from bayesbench.support.sections import Section, validate


class _Report(Section):
    report: list[ReportItem]


class _Call(Origin):
    def describe(self, place: Place, message: str) -> str:
        return super().describe(place[2:], message)  # without "report[1]"


def output_of(results: Results, call: str, keys: dict[str, Any], is_run: bool) -> ReportOutput:
    """`is_run` is false for scores that were computed elsewhere. `call` is "table" or "figure"."""
    origin, facts, keys = _Call(call), results.facts, dict(keys)
    part = keys.pop("part", None)
    [item] = items = validate(_Report, {"report": [keys]}, origin).report
    datasets = dict.fromkeys(name for each in facts.datasets for name in (each.name, each.group))
    check_report_names(items, "dataset", datasets, origin)
    check_items(results, items, origin)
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
