"""One learner's scores against each rival's, a point per dataset."""

from bayesbench.config.report import Scatter
from bayesbench.report import style
from bayesbench.report.output import ReportOutput
from bayesbench.report.view import View
from bayesbench.report.wording import in_sentence


def scatter(view: View, item: Scatter) -> ReportOutput | None:
    focus, rivals = view.focus_and_rivals(item.learner)
    if not rivals:
        return None
    values = view.values()
    names = {name: style.shorten(name, 16) for name in (focus, *rivals)}
    widest = 5 if style.longest_line(names.values()) <= 16 else 4
    figure, panels = style.new_panels(len(rivals), widest, aspect=0.95)
    for axes, rival in zip(panels, rivals, strict=True):
        x, y = (focus, rival) if item.axis == "x" else (rival, focus)
        axes.plot(values[x], values[y], "o", color=style.look(0)["color"], fillstyle="none")
        style.add_diagonal(axes)
        axes.set(xlabel=names[x], ylabel=names[y])
    metric = view.metric.title
    side = "below" if view.metric.lower_is_better == (item.axis == "y") else "above"
    caption = (
        f"{metric} of {focus} against that of each rival, a point per dataset. "
        f"{focus} is better {side} the line."
    )
    title = f"{focus} against its rivals: {in_sentence(metric)}"
    return ReportOutput(f"scatter-{view.metric.name}", title, caption, figure=figure)
