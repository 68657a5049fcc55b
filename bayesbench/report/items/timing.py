"""Training and test times of each learner, over all datasets or over subsets of them."""

import numpy as np
import pandas as pd

from bayesbench.config.report import Timing
from bayesbench.metrics.table import FIT_TIMES
from bayesbench.report import style
from bayesbench.report.output import ReportOutput
from bayesbench.report.searches import search_note, search_seconds
from bayesbench.report.view import View
from bayesbench.report.wording import count, sharing_note


def timing(view: View, item: Timing) -> ReportOutput | None:
    times = {}
    for title, each in zip(("Training", "Testing"), map(view.of, FIT_TIMES), strict=True):
        # Means compare only over the same datasets.
        table = each.values().dropna(axis=1, how="all").dropna()
        times[title] = each.per_example(table) * 1e6 if item.per_example else table
    if times["Training"].empty:
        return None
    if not (searches := search_seconds(view).reindex_like(times["Training"])).isna().all(axis=None):
        per_example = view.of("train_time").per_example(searches) * 1e6
        times["Search"] = per_example if item.per_example else searches
    shapes = {name: view.datasets[name] for name in times["Training"].index}
    panels = {"": pd.DataFrame({title: table.mean() for title, table in times.items()})}
    if item.subsets:
        panels = {
            title: pd.DataFrame({s.title: table.loc[s.select(shapes)].mean() for s in item.subsets})
            for title, table in times.items()
        }
    unit = "microseconds per example" if item.per_example else "seconds per split"
    learners, groups = next(iter(panels.values())).axes
    names = [style.shorten(name, 24) for name in learners]
    height = 0.75 + len(learners) * (0.06 + 0.12 * max(len(groups), style.most_lines(names)))
    figure = style.new_figure(style.PAGE if item.subsets else style.COLUMN, height)
    everything = np.concatenate([means.to_numpy().ravel() for means in panels.values()])
    thickness = 0.8 / len(groups)
    numbers: dict[tuple[str, ...], str] = {}
    for axes, (title, means) in zip(
        figure.subplots(1, len(panels), sharey=True, squeeze=False).flat,
        panels.items(),
        strict=True,
    ):
        bars = [
            axes.barh(
                np.arange(len(learners)) + (series + 0.5) * thickness - 0.4,
                means[group],
                thickness,
                **style.fill(series),
            )
            for series, group in enumerate(groups)
        ]
        axes.set_yticks(range(len(learners)), names)
        axes.set(title=title, xlabel=f"CPU {unit}", ylim=(len(learners) - 0.5, -0.5))
        style.log_axis(axes, everything[~np.isnan(everything)])
        axes.grid(axis="x")
        numbers |= {
            (title, g, n): style.plain_number(means.at[n, g])
            for g in groups
            for n in learners
            if "Search" not in (title, g) or not np.isnan(means.at[n, g])
        }
    style.add_legend(figure, bars, list(groups))
    caption = (
        f"Mean CPU {unit} to fit and to predict, on a logarithmic scale, over "
        f"{'subsets of ' * bool(item.subsets)}the {count(len(shapes), 'dataset')} on which all "
        "these learners ran."
    ) + search_note(view, list(learners), "is shown apart")
    caption += sharing_note(view.of("train_time"))
    return ReportOutput("timing", "Training and test time", caption, figure=figure, numbers=numbers)
