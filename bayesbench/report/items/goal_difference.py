"""One learner's wins less its losses, summed over datasets of growing size."""

import pandas as pd
from matplotlib.ticker import MaxNLocator

from bayesbench.config.draw import DrawRule
from bayesbench.config.report import GoalDifference
from bayesbench.report import style
from bayesbench.report.output import ReportOutput
from bayesbench.report.view import View
from bayesbench.report.wording import in_sentence, versions_note
from bayesbench.stats.records import Scores, counted_outcomes


def running_goals(scores: Scores, a: str, b: str, rule: DrawRule, order: list[str]) -> pd.Series:
    return counted_outcomes(scores, a, b, rule)[order].fillna(0).cumsum()


def goal_difference(view: View, item: GoalDifference) -> ReportOutput | None:
    focus, rivals = view.focus_and_rivals(item.learner)
    if not rivals:
        return None
    rule = DrawRule.parse(item.draw)
    scores = view.scores(rule.needs_folds)
    by_size = sorted(view.datasets, key=lambda name: view.datasets[name].rows)
    order = list(dict.fromkeys(view.counted_as.get(name, name) for name in by_size))

    figure = style.new_figure(style.COLUMN if len(order) <= 18 else style.PAGE, 2.9)
    axes = figure.subplots()
    axes.axhline(0, color="#999999", linewidth=0.6)
    lines = []
    numbers: dict[tuple[str, ...], str] = {}
    for rival in rivals:
        goals = running_goals(scores, focus, rival, rule, order).to_numpy()
        lines += axes.plot(goals, fillstyle="none", **style.look(view.learners.index(rival)))
        numbers[focus, rival] = f"{goals[-1]:z.0f}"
    style.name_ticks(axes, order)
    low, high = axes.get_ylim()
    axes.set(xlabel="Datasets, smallest first", ylabel="Wins less losses")
    axes.set_ylim(min(low, -0.5), max(high, 1.2))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(axis="y")
    style.add_legend(figure, lines, [f"Against {rival}" for rival in rivals])

    metric = in_sentence(view.metric.title)
    caption = (
        f"Wins less losses of {focus} in {metric}, summed over the datasets in order of their "
        f"rows. A draw is {rule.describe()}.{versions_note(view)}"
    )
    name = f"goal_difference-{view.metric.name}"
    return ReportOutput(name, f"Goal difference: {metric}", caption, figure=figure, numbers=numbers)
