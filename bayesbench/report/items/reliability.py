"""Accuracy against confidence, with a panel per dataset and a curve per learner."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bayesbench.config.report import Reliability
from bayesbench.report import style
from bayesbench.report.output import ReportOutput
from bayesbench.report.predicted import is_right, predictions_of, source_text
from bayesbench.report.style import paged
from bayesbench.report.view import View
from bayesbench.report.wording import count, listing
from bayesbench.stats.rows import reliability_curve

_FEWEST_ROWS = 5  # of a bin that is drawn
_Curves = dict[str, pd.DataFrame]  # by learner


def reliability(view: View, item: Reliability) -> list[ReportOutput]:
    panels: dict[str, _Curves] = {}
    for dataset, learners in predictions_of(view, item.repeat):
        for learner, rows in learners.items():
            probabilities = rows.filter(regex="^p:").to_numpy(float)
            confidence = probabilities[np.arange(len(rows)), rows["predicted"].cat.codes]
            if not np.isnan(confidence).any():
                curve = reliability_curve(confidence, is_right(rows).to_numpy(), item.bins)
                panels.setdefault(dataset, {})[learner] = curve
    drawn = [name for name in view.learners if any(name in curves for curves in panels.values())]
    if not drawn:
        return []
    caption = (
        f"Accuracy against the probability of the predicted class, in {item.bins} bins of equal "
        f"width, on {source_text(view, item.repeat)}. A point below the diagonal is overconfident. "
        f"A bin of fewer than {_FEWEST_ROWS} rows is not drawn."
    )
    if lacking := [name for name in view.learners if name not in drawn]:
        caption += f" Left out for lack of probabilities: {listing(lacking)}."
    finding = _finding(panels, item.learner if item.learner in drawn else drawn[-1])
    output = ReportOutput("reliability", "Reliability", f"{caption} {finding}", finding=finding)
    return paged(output, list(panels.items()), partial(_figure, drawn), most=9)


def _finding(panels: dict[str, _Curves], learner: str) -> str:
    means = pd.DataFrame(
        {
            dataset: curve[["confidence", "accuracy"]].T @ curve["rows"] / curve["rows"].sum()
            for dataset, curves in panels.items()
            if (curve := curves.get(learner)) is not None
        }
    ).T
    excess = (means["confidence"] - means["accuracy"]).round(3)
    widest = excess.abs().idxmax()
    figures = "{confidence:.3f} and its accuracy {accuracy:.3f}".format_map(means.loc[widest])
    if len(means) == 1:
        return f"On {widest}, the mean confidence of {learner} is {figures}."
    return (
        f"The mean confidence of {learner} is above its accuracy on {(excess > 0).sum()} of "
        f"{count(len(means), 'dataset')}, and below it on {(excess < 0).sum()}. The gap is widest "
        f"on {widest}, where its confidence is {figures}."
    )


def _figure(learners: list[str], panels: Sequence[tuple[str, _Curves]]) -> Figure:
    figure, all_axes = style.new_panels(len(panels), aspect=0.92)
    lines = {}
    for axes, (dataset, curves) in zip(all_axes, panels, strict=True):
        axes.plot([0, 1], [0, 1], color="#999999", linewidth=0.6, zorder=1)
        for learner, curve in curves.items():
            filled = curve[curve["rows"] >= _FEWEST_ROWS]
            look = style.look(learners.index(learner))
            [lines[learner]] = axes.plot(filled["confidence"], filled["accuracy"], **look)
        axes.set(xlim=(0, 1.03), ylim=(-0.03, 1.03), xlabel="Confidence", ylabel="Accuracy")
        axes.set_title(style.shorten(dataset))
        axes.grid()
    style.add_legend(figure, list(lines.values()), list(lines))
    return figure
