"""Metrics against the values of one parameter, with a panel per dataset and metric."""

from collections import defaultdict
from itertools import product
from typing import Any

from bayesbench.config.report import Sweep
from bayesbench.report import style
from bayesbench.report.output import ReportOutput
from bayesbench.report.view import View
from bayesbench.report.wording import metrics_text, sentence_case


def sweep(view: View, item: Sweep) -> ReportOutput | None:
    if not (series := _series(view, item.parameter)):
        return None
    settings = list(dict.fromkeys(setting for points in series.values() for setting in points))
    is_numeric = all(type(setting) in (int, float) for setting in settings)
    positions = {s: s if is_numeric else place for place, s in enumerate(settings)}
    views = view.per_metric()
    tables = [(each.metric.title, each.values(), each.spread("se").fillna(0)) for each in views]
    figure, panels = style.new_panels(len(view.datasets) * len(views))
    lines = {}
    for axes, (dataset, table) in zip(panels, product(view.datasets, tables), strict=True):
        title, values, errors = table
        for number, (name, points) in enumerate(series.items()):
            ordered = sorted(points, key=positions.__getitem__)
            learners = [points[setting] for setting in ordered]
            lines[name] = axes.errorbar(
                [positions[setting] for setting in ordered],
                values.loc[dataset, learners],
                errors.loc[dataset, learners],
                elinewidth=0.6,
                **style.look(number),
            )
        if not is_numeric:
            axes.set_xticks(range(len(settings)), [style.shorten(str(s), 12) for s in settings])
        elif all(type(setting) is int for setting in settings):
            axes.locator_params(axis="x", integer=True)
        axes.set(title=style.shorten(dataset), xlabel=style.shorten(item.parameter))
        axes.set_ylabel(style.drawable(title))
        axes.grid()
    style.add_legend(figure, list(lines.values()), list(lines))
    metrics = metrics_text(views)
    caption = (
        f"{sentence_case(metrics)} against the parameter {item.parameter}. A bar is one standard "
        "error to each side."
    )
    title = f"Sweep of {item.parameter}: {metrics}"
    return ReportOutput(f"sweep-{item.parameter}", title, caption, figure=figure)


def _series(view: View, parameter: str) -> dict[str, dict[Any, str]]:
    """The learners that differ only in the parameter, by its value."""
    groups: dict[tuple[str, str], dict[Any, str]] = defaultdict(dict)
    for learner in view.results.facts.learners:
        others = dict(learner.params)
        if learner.name in view.learners and parameter in others:
            setting = others.pop(parameter)
            setting = setting if type(setting) in (int, float) else str(setting)
            rest = ", ".join(f"{key}={value}" for key, value in others.items())
            key = learner.learner.rpartition(":")[2], rest
            if setting in groups.get(key, {}):  # the same but for its preprocessing
                key = learner.group, rest
            groups[key][setting] = learner.name
    kinds = [kind for kind, _ in groups]
    return {
        f"{kind}({rest})" if kinds.count(kind) > 1 and rest else kind: points
        for (kind, rest), points in groups.items()
    }
