"""Each learner's mean score against its mean time."""

from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from bayesbench.config.report import TradeOff
from bayesbench.metrics.table import FIT_TIMES
from bayesbench.report import style
from bayesbench.report.output import ReportOutput
from bayesbench.report.searches import search_note
from bayesbench.report.view import View
from bayesbench.report.wording import count, in_sentence, listing
from bayesbench.stats.ranks import pareto_front

_SIDES = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)]


def trade_off(view: View, item: TradeOff) -> ReportOutput | None:
    values = view.values().dropna(how="all")
    training, testing = (view.of(name).values() for name in FIT_TIMES)
    seconds = (training + testing).loc[values.index]
    learners = list((values + seconds).dropna(axis=1).columns)
    if not learners or values.empty:
        return None
    seconds = seconds[learners].mean().clip(lower=1e-7).sort_values(kind="stable")
    means = values[seconds.index].mean()
    losses = means if view.metric.lower_is_better else -means
    front = [seconds.index[place] for place in pareto_front(seconds.to_numpy(), losses.to_numpy())]

    is_small = len(learners) <= 14
    figure = style.new_figure(
        *((style.COLUMN, 2.7 if len(learners) > 11 else 2.2) if is_small else (4.7, 5.4))
    )
    axes = figure.subplots()
    colour = style.look(0)["color"]
    axes.plot(seconds, means, "o", color=colour, fillstyle="none")
    axes.plot(seconds[front], means[front], "o", color=colour)
    axes.step(seconds[front], means[front], where="post", color=colour, alpha=0.25, zorder=1)
    style.log_axis(axes, seconds.to_numpy())
    axes.set(xlabel="CPU seconds per split", ylabel=style.drawable(view.metric.title))
    axes.margins(y=0.08)
    _label(axes, {name: (seconds[name], means[name]) for name in seconds.index})
    metric = in_sentence(view.metric.title)
    order, them = ", from the fastest to the best", "one of these"
    if len(front) == 1:
        order, them = " alone", "it"
    caption = (
        f"Mean {metric} against mean time to fit and predict, over "
        f"{count(len(values), 'dataset')}. The line and the filled points are the Pareto front. "
        f"The Pareto front consists of {listing(front)}{order}. No other learner beats {them} in "
        f"{metric} or in time without being worse in the other."
    ) + search_note(view, learners)
    if lacking := [name for name in view.learners if name not in learners]:
        caption += f" Left out for missing scores or times: {listing(lacking)}."
    numbers: dict[tuple[str, ...], str] = {}
    for name in learners:
        numbers[name, "mean"] = f"{means[name]:.4f}"
        numbers[name, "seconds"] = style.plain_number(seconds[name])
    title = f"{view.metric.title} against time"
    return ReportOutput(f"trade_off-{view.metric.name}", title, caption, None, figure, numbers)


def _label(axes: Axes, points: dict[str, tuple[float, float]]) -> None:
    """Put each name at the nearest spot that covers no other name and no point."""
    axes.figure.draw_without_rendering()  # type: ignore[union-attr]
    taken = [
        Bbox([spot, spot]).padded(2.5) for spot in axes.transData.transform([*points.values()])
    ]
    frame = axes.get_window_extent()
    for name, point in points.items():
        text = axes.annotate(
            style.shorten(name, 20), point, textcoords="offset points", xytext=(0, 0)
        )
        text.set(fontsize=style.SMALLEST_TYPE, in_layout=False)
        for distance, (dx, dy) in ((d, side) for d in (3.5, 9, 15, 22, 30, 40) for side in _SIDES):
            text.set(ha=("center", "left", "right")[dx], va=("center", "bottom", "top")[dy])
            text.xyann = dx * distance, dy * distance
            box = text.get_window_extent().padded(0.5)
            if not box.count_overlaps(taken) and frame.count_contains(box.corners()) == 4:
                break
        taken.append(box)
        if distance > 4:
            line = {"arrowstyle": "-", "linewidth": 0.3, "shrinkA": 0, "shrinkB": 2}
            axes.annotate("", point, text.xyann, textcoords="offset points", arrowprops=line)
