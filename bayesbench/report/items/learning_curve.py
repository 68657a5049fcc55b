"""Metrics against the size of the training set, with a panel per dataset and metric."""

from collections.abc import Sequence
from itertools import product

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from bayesbench.config.report import LearningCurvePlot
from bayesbench.report import style
from bayesbench.report.output import ReportOutput
from bayesbench.report.style import paged
from bayesbench.report.view import View
from bayesbench.report.wording import count, metrics_text, sentence_case


def learning_curve(view: View, item: LearningCurvePlot) -> list[ReportOutput]:
    views, summary = view.per_metric(), view.results.summary
    shown = [
        (dataset, each, own.sort_values("size", kind="stable"))
        for dataset, each in product(view.datasets, views)
        if len(own := each.rows(summary[summary["dataset"] == dataset]))
    ]
    metrics = metrics_text(views)
    caption = (
        f"{sentence_case(metrics)} against the number of training rows, over "
        f"{count(view.repeats, 'repeat')}. A band is one standard error to each side."
    )
    name = "-".join(["learning_curve", *(each.metric.name for each in views)])
    return paged(ReportOutput(name, f"Learning curves: {metrics}", caption), shown, _figure)


def _figure(shown: Sequence[tuple[str, View, pd.DataFrame]]) -> Figure:
    figure, panels = style.new_panels(len(shown))
    lines = {}
    for axes, (dataset, each, own) in zip(panels, shown, strict=True):
        for series, learner in enumerate(each.learners):
            curve, look = own[own["learner"] == learner], style.look(series)
            [lines[learner]] = axes.plot(curve["size"], curve["value"], **look)
            error = curve["sd"] / each.repeats**0.5
            band = curve["value"] - error, curve["value"] + error
            axes.fill_between(curve["size"], *band, color=look["color"], alpha=0.15, linewidth=0)
        sizes = own["size"].unique()
        if sizes[-1] >= 8 * sizes[0]:
            ticks = sizes[::-1][:: -(-len(sizes) // 5)]
            axes.set_xscale("log")
            axes.set_xticks(ticks, [f"{size:,}" for size in ticks])
            axes.xaxis.set_minor_locator(NullLocator())
        axes.set(title=style.shorten(dataset), xlabel="Training rows")
        axes.set_ylabel(style.drawable(each.metric.title))
        axes.grid()
    style.add_legend(figure, list(lines.values()), list(lines))
    return figure
