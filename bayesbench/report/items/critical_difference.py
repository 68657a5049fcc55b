"""Demšar's diagram: mean ranks on an axis, with bars over those that no test separates."""

from matplotlib.ticker import MaxNLocator

from bayesbench.config.report import RankTest
from bayesbench.report import style
from bayesbench.report.items.rank_tests import ranked
from bayesbench.report.output import ReportOutput
from bayesbench.report.view import View
from bayesbench.report.wording import in_sentence

_BAR_STEP = 0.4  # of the space between two names


def critical_difference(view: View, item: RankTest) -> ReportOutput | None:
    if not (found := ranked(view, item)):
        return None
    test, caption, numbers = found
    ranks, groups, k = test.ranks, test.groups(item.alpha), len(test.ranks)
    half = -(-k // 2)
    first_name = 0.9 + _BAR_STEP * len(groups)
    depth = first_name + half - 0.4
    names = [style.shorten(name, 26) for name in ranks.index]
    is_small = k <= 10 and max(map(len, names)) <= 10
    figure = style.new_figure(style.COLUMN if is_small else style.PAGE, 0.45 + 0.15 * depth)
    axes = figure.subplots()
    axes.set(xlim=(1, k), ylim=(depth, 0), yticks=[])
    axes.xaxis.set(ticks_position="top", label_position="top")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_xlabel(f"Mean rank (critical difference {numbers['critical_difference',]})")
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)
    for place, (name, rank) in enumerate(zip(names, ranks, strict=True)):
        on_left = place < half
        level, edge = first_name + (place if on_left else k - 1 - place), 1 if on_left else k
        axes.plot([rank, rank, edge], [0, level, level], "#555555", linewidth=0.6, clip_on=False)
        axes.annotate(
            f"{name}  {rank:.2f}" if on_left else f"{rank:.2f}  {name}",
            (edge, level),
            (-3 if on_left else 3, 0),
            textcoords="offset points",
            ha="right" if on_left else "left",
            va="center",
            fontsize=7,
        )
    for number, (first, last) in enumerate(groups):
        level = 0.5 + _BAR_STEP * number
        ends = ranks.iloc[[first, last]]
        axes.plot(ends, [level] * 2, "k", linewidth=2.2, solid_capstyle="round", clip_on=False)
    caption += " A bar joins learners that these tests do not separate."
    numbers |= {(name, "rank"): f"{rank:.2f}" for name, rank in ranks.items()}
    title = f"Critical differences: {in_sentence(view.metric.title)}"
    name = f"critical_difference-{view.metric.name}"
    return ReportOutput(name, title, caption, figure=figure, numbers=numbers)
