"""Two learners' scores over the datasets, sorted so that the curves cross once."""

from bayesbench.config.report import PairwiseItem
from bayesbench.report import style
from bayesbench.report.output import ReportOutput
from bayesbench.report.view import View
from bayesbench.report.wording import in_sentence


def paired_curves(view: View, item: PairwiseItem) -> ReportOutput | None:
    focus, rivals = view.focus_and_rivals(item.learner)
    if not rivals:
        return None
    values, errors = view.values(), view.spread("se").fillna(0)
    width = style.COLUMN if len(values) <= 16 else style.PAGE
    figure = style.new_figure(width, 2.7 * len(rivals))
    for axes, rival in zip(figure.subplots(len(rivals), squeeze=False).flat, rivals, strict=True):
        order = (values[focus] - values[rival]).dropna().sort_values(kind="stable").index
        bars = [
            axes.errorbar(
                range(len(order)),
                values.loc[order, name],
                errors.loc[order, name],
                elinewidth=0.6,
                fillstyle="none",
                **style.look(series),
            )
            for series, name in enumerate((focus, rival))
        ]
        names = [style.shorten(name, 22) for name in (focus, rival)]
        axes.legend(bars, names, loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=2)
        style.name_ticks(axes, list(order))
        axes.set_ylabel(style.drawable(view.metric.title))
        axes.grid(axis="y")
    metric = view.metric.title
    caption = (
        f"{metric} of {focus} and of each rival, with the datasets sorted by the difference. "
        "A bar is one standard error to each side."
    )
    title = f"Paired curves: {in_sentence(metric)}"
    return ReportOutput(f"paired_curves-{view.metric.name}", title, caption, figure=figure)
