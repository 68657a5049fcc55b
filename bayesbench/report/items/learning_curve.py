"""Metrics against the size of the training set, on each dataset and as their mean."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import pandas as pd
from matplotlib.figure import Figure

from bayesbench.config.report import LearningCurvePlot
from bayesbench.protocols.learning_curve import LearningCurve
from bayesbench.protocols.table import read_protocol
from bayesbench.report import style
from bayesbench.report.across import Across, by_setting
from bayesbench.report.lines import Panel, draw_lines, log_if_geometric
from bayesbench.report.output import ReportOutput
from bayesbench.report.style import paged
from bayesbench.report.view import View
from bayesbench.report.wording import count, in_sentence, metrics_text, percent, sentence_case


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
    output = ReportOutput(name, f"Learning curves: {metrics}", caption)
    outputs = paged(output, shown, _figure)
    for each in views:
        outputs += _mean(each, output, f" {each.metric.name}" * (len(views) > 1))
    return outputs


def _mean(view: View, output: ReportOutput, suffix: str) -> list[ReportOutput]:
    """Return the mean curves with their table, if at least two datasets have every size."""
    protocol = read_protocol(view.results.facts.protocol)
    assert isinstance(protocol, LearningCurve)
    rows = view.rows(view.results.summary)
    left = rows["dataset"].map({n: f.rows - round(f.test_rows) for n, f in view.datasets.items()})
    places, sizes, tables = {}, {}, {}
    for size in protocol.sizes:
        at_size = rows[rows["size"] == [protocol.rows_at(size, n_left) for n_left in left]]
        if len(at_size):
            text = percent(size) if protocol.has_shares else f"{size:,}"
            places[100 * size if protocol.has_shares else size] = text
            sizes[text] = size
            tables[text] = at_size.pivot(index="dataset", columns="learner", values="value")
    if not tables or len((across := Across.of(view, tables)).counted) < 2:
        return []
    axis = "Training rows" + " (% of all)" * protocol.has_shares
    lines = {name: {x: (text, name) for x, text in places.items()} for name in across.learners}
    title = f"Mean of {count(len(across.counted), 'dataset')}"
    figure = draw_lines(lines, axis, [Panel(title, view.metric.title, across.means)])
    data = across.long_form("size")
    data["size"] = data["size"].map(sizes)
    measure = "share" if protocol.has_shares else "number"
    caption = (
        f"Mean {in_sentence(view.metric.title)} by the {measure} "
        f"of training rows, over {across.scope('size')}"
    )
    table = by_setting(across.means, data, 4, None)
    output = replace(output, caption=caption)
    drawn = replace(output, part=f"mean{suffix}", figure=figure)
    of_all = " of the" * protocol.has_shares
    return [
        across.with_leaders(drawn, lambda size: f"with {size}{of_all} training rows"),
        replace(output, part=f"table{suffix}", table=table),
    ]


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
        log_if_geometric(axes, own["size"].unique().tolist())
        axes.set(title=style.shorten(dataset), xlabel="Training rows")
        axes.set_ylabel(style.drawable(each.metric.title))
        axes.grid()
    style.add_legend(figure, list(lines.values()), list(lines))
    return figure
