"""The output of each of a report's items."""

from collections.abc import Mapping
from dataclasses import replace
from pkgutil import resolve_name

from bayesbench.config.draw import DEFAULT_DRAW
from bayesbench.config.report import Item, MetricItem, kind_of
from bayesbench.report.output import ReportOutput, distinct
from bayesbench.report.user_code import UserCode
from bayesbench.report.view import View
from bayesbench.report.wording import metric_notes
from bayesbench.storage.results import Results
from bayesbench.support.files import safe_name


def item_outputs(results: Results, item: Item, code: UserCode | None = None) -> list[ReportOutput]:
    """Build an item's outputs, the main one first. A run with too few results gives none."""
    view = View(results, item, code=code)
    builder = resolve_name(f"bayesbench.report.items.{kind_of(item).builder}")
    built = builder(view, item) if view.datasets and view.learners else None
    outputs = built if isinstance(built, list) else [built] if built else []
    if outputs and isinstance(item, MetricItem):
        notes = metric_notes(view.per_metric())
        outputs = [replace(each, caption=" ".join([each.caption, *notes])) for each in outputs]
    return outputs


def build_outputs(
    results: Results, items: list[Item], code: Mapping[int, UserCode]
) -> list[ReportOutput]:
    """Build all outputs, with final names and titles. Only users' functions in `code` are run."""
    built = [
        (item, output)
        for index, item in enumerate(items)
        for output in item_outputs(results, item, code.get(index))
    ]
    wanted = [file_name(item, output.name, output.part) for item, output in built]
    precedence = [
        (name != _plain_name(item, output.name, output.part), not item.name)
        for name, (item, output) in zip(wanted, built, strict=True)
    ]
    named = []
    for name, (item, output) in zip(distinct(wanted, precedence, str.casefold), built, strict=True):
        title = item.title or output.title + (f" ({item.subset.title})" if item.subset else "")
        title += f", {output.part}" * bool(output.part)
        if output.question:  # its answer would be a second verdict at the top of the page
            output = replace(output, finding="")
        named.append(replace(output, name=name, title=title, number=item.number or "", item=item))
    return named


def file_name(item: Item, usual: str, part: str = "") -> str:
    name = safe_name(_plain_name(item, usual, part))
    return name.replace(".", "_")  # LaTeX would take a figure's first dot for its extension


def _plain_name(item: Item, usual: str, part: str) -> str:
    rule = item.draw_rules().get(("draw",), DEFAULT_DRAW)
    parts = [usual, *[rule] * (rule != DEFAULT_DRAW), *([item.subset.title] if item.subset else [])]
    return "-".join([item.name or (item.number or "").lower() or "-".join(parts), *part.split()])
