"""Checks report items against results that exist, which tell more than a config does."""

from bayesbench.config.report import Item
from bayesbench.config.report_check import check_report
from bayesbench.protocols.table import read_protocol
from bayesbench.report.view import View
from bayesbench.storage.results import Results
from bayesbench.support.documents import Origin


def check_items(results: Results, items: list[Item], origin: Origin) -> None:
    facts, is_run = results.facts, View(results, Item()).is_run
    check_report(
        items,
        {learner.name: learner.params for learner in facts.learners},
        facts.grids,
        facts.metric_names,
        read_protocol(facts.protocol) if is_run else None,
        origin,
        results.has_predictions,
        [metric.name for metric in facts.metrics if metric.pooled],
    )
    for index, item in enumerate(items if is_run else []):
        for within, test in item.tests().items():
            for view in View(results, item).per_metric():
                if view.values().notna().any(axis=None) and (reason := view.why_not(test)):
                    raise origin.error(("report", index, *within), reason)
