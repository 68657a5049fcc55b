"""Checks and builds one report item whose keys come from a call, and not from a config."""

from typing import Any

from bayesbench.comparison.statistics import check_folds
from bayesbench.config.draw import DrawRule
from bayesbench.config.report import Item
from bayesbench.config.report_check import check_report, check_report_names
from bayesbench.config.report_items import ReportItem
from bayesbench.document.reader import Origin, Place
from bayesbench.document.section import Section, validate
from bayesbench.errors import BayesbenchError
from bayesbench.protocols.table import DEFAULT_KIND, read_protocol
from bayesbench.report import style
from bayesbench.report.contents import build_output
from bayesbench.report.output import ReportOutput
from bayesbench.report.user_code import user_code
from bayesbench.report.view import View
from bayesbench.storage.results import Results


class _Report(Section):
    report: list[ReportItem]


class _Call(Origin):
    def describe(self, place: Place, message: str) -> str:
        return super().describe(place[2:], message)  # without "report[1]"


def output_of(results: Results, call: str, keys: dict[str, Any], is_run: bool) -> ReportOutput:
    """`is_run` is false for scores that were computed elsewhere."""
    origin, facts = _Call(call), results.facts
    [item] = items = validate(_Report, {"report": [keys]}, origin).report
    datasets = dict.fromkeys(name for each in facts.datasets for name in (each.name, each.group))
    check_report_names(items, "dataset", datasets, origin)
    learners = {learner.name: learner.params for learner in facts.learners}
    protocol = read_protocol(facts.protocol if is_run else DEFAULT_KIND)
    check_report(items, learners, facts.grids, facts.metric_names, protocol, origin)
    if not is_run:
        _check_foreign(results, item, call)
    with style.house_style():
        output = build_output(results, item, user_code(items, origin).get(0))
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
    metrics = [view.metric.name for view in View(results, item).per_metric()]
    for rule in map(DrawRule.parse, item.draw_rules().values()):
        if rule.needs_folds:
            check_folds(results, metrics, rule, f"{call}: draw")
