"""The output of each of a report's items."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from bayesbench._files import safe_name
from bayesbench.config.draw import DEFAULT_DRAW
from bayesbench.config.report import ReportItem
from bayesbench.report.items.critical_difference import critical_difference
from bayesbench.report.items.dataset_table import dataset_table
from bayesbench.report.items.goal_difference import goal_difference
from bayesbench.report.items.learning_curve import learning_curve
from bayesbench.report.items.paired_curves import paired_curves
from bayesbench.report.items.rank_tests import friedman_table, wilcoxon_table
from bayesbench.report.items.ratios import ratios
from bayesbench.report.items.scatter import scatter
from bayesbench.report.items.score_table import score_table
from bayesbench.report.items.sensitivity import sensitivity
from bayesbench.report.items.sweep import sweep
from bayesbench.report.items.timing import timing
from bayesbench.report.items.trade_off import trade_off
from bayesbench.report.items.win_draw_loss import win_draw_loss
from bayesbench.report.output import ReportOutput
from bayesbench.report.view import View
from bayesbench.storage.results import Results

# A builder gives None where the run has too little to show, as a partial one may.
_BUILDERS: dict[str, Callable[[View, Any], ReportOutput | None]] = {
    "table": score_table,
    "datasets": dataset_table,
    "win_draw_loss": win_draw_loss,
    "ratios": ratios,
    "friedman": friedman_table,
    "wilcoxon": wilcoxon_table,
    "sensitivity": sensitivity,
    "critical_difference": critical_difference,
    "goal_difference": goal_difference,
    "scatter": scatter,
    "paired_curves": paired_curves,
    "timing": timing,
    "trade_off": trade_off,
    "learning_curve": learning_curve,
    "sweep": sweep,
}


def build_outputs(results: Results, items: list[ReportItem]) -> list[ReportOutput]:
    built: dict[str, ReportOutput] = {}
    for item in items:
        view = View(results, item)
        if not (view.datasets and view.learners and (output := _BUILDERS[item.kind](view, item))):
            continue
        name = file_name(item, output.name)
        numbered = (name if number == 1 else f"{name}-{number}" for number in range(1, 10**6))
        name = next(candidate for candidate in numbered if candidate.casefold() not in built)
        title = item.title or output.title + (f" ({item.subset.title})" if item.subset else "")
        built[name.casefold()] = replace(output, name=name, title=title, number=item.number or "")
    return list(built.values())


def file_name(item: ReportItem, usual: str) -> str:
    rule = getattr(item, "draw", DEFAULT_DRAW)
    parts = [usual, *[rule] * (rule != DEFAULT_DRAW), *([item.subset.title] if item.subset else [])]
    name = safe_name(item.name or (item.number or "").lower() or "-".join(parts))
    return name.replace(".", "_")  # LaTeX would take a figure's first dot for its extension
