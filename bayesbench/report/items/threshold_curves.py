"""ROC and precision-recall curves, with a panel per dataset and a table of their areas.

Each test fold has a curve of its own, and those are averaged. The scores of different folds come
from different models, so to rank them together would bias the curve.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bayesbench.config.report import RepeatItem
from bayesbench.report import style
from bayesbench.report.output import Entry, FormattedTable, ReportOutput
from bayesbench.report.predicted import predictions_of, source_text
from bayesbench.report.view import View
from bayesbench.report.wording import fixed, listing
from bayesbench.stats.thresholds import POINTS, Curve, mean_curve, precision_recall_curve, roc_curve
from bayesbench.storage.predictions import PROBABILITY


class _Kind(NamedTuple):
    title: str
    area: str
    x: str
    y: str
    curve: Callable[[np.ndarray, np.ndarray], Curve]
    # Precision follows the share of positive rows, which is too high in the folds that have any.
    needs_every_fold: bool


class _Panel(NamedTuple):
    dataset: str
    positive: str | None  # None for the mean of each class against the rest
    share: float  # of positive rows
    curves: dict[str, Curve]  # by learner


_ROC = _Kind(
    "ROC curves",
    "Area under the ROC curve",
    "False positive rate",
    "True positive rate",
    roc_curve,
    needs_every_fold=False,
)
_PRECISION_RECALL = _Kind(
    "Precision-recall curves",
    "Average precision",
    "Recall",
    "Precision",
    precision_recall_curve,
    needs_every_fold=True,
)


def roc(view: View, item: RepeatItem) -> list[ReportOutput]:
    return _outputs(_ROC, view, item)


def precision_recall(view: View, item: RepeatItem) -> list[ReportOutput]:
    return _outputs(_PRECISION_RECALL, view, item)


def _outputs(kind: _Kind, view: View, item: RepeatItem) -> list[ReportOutput]:
    panels, too_rare, unscored = [], [], set()
    for dataset, learners in predictions_of(view, item.repeat):
        scored = {
            n: r for n, r in learners.items() if np.isfinite(_probabilities(r)).all(axis=None)
        }
        unscored |= learners.keys() - scored.keys()
        if scored and (panel := _panel(kind, dataset, view.datasets[dataset].positive, scored)):
            panels.append(panel)
        elif scored:
            too_rare.append(dataset)
    notes = ""
    if any(panel.positive is None for panel in panels):
        notes += " Of more than two classes, each is set against the rest, and the mean is shown."
    if unscored:
        names = [name for name in view.learners if name in unscored]
        notes += f" Left out for lack of probabilities: {listing(names)}."
    if too_rare:
        notes += f" Left out, since test folds lack a class: {listing(too_rare)}."
    if not panels:
        cure = " Use fewer folds, or a holdout." * bool(too_rare)
        return [ReportOutput(item.kind, kind.title, f"There is no curve to draw.{notes}{cure}")]
    drawn = [name for name in view.learners if any(name in panel.curves for panel in panels)]
    source = f"on {source_text(view, item.repeat)}. Each is the mean of the test folds' own"
    caption = f"{kind.title} {source}, and the grey line is chance.{notes}"
    output = ReportOutput(item.kind, kind.title, caption)
    caption = f"{kind.area} {source}, and the best is bold.{notes}"
    return [
        *style.paged(output, panels, partial(_figure, kind, drawn), most=9),
        replace(output, part="areas", caption=caption, table=_table(panels, drawn)),
    ]


def _probabilities(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.filter(regex=f"^{PROBABILITY}").astype(float)


def _panel(
    kind: _Kind, dataset: str, positive: str | None, learners: dict[str, pd.DataFrame]
) -> _Panel | None:
    """Return each learner's mean curve, or None if the folds do not give a sound one."""
    curves, share = {}, 0.0
    for learner, rows in learners.items():
        table, truth = _probabilities(rows), rows["truth"].cat.codes.to_numpy()
        scores, folds = table.to_numpy(), rows.groupby("fold").indices.values()
        labels = np.unique(truth).tolist()
        if positive is not None:
            labels = [table.columns.get_loc(PROBABILITY + positive)]
        of_classes = []
        for label in labels:
            is_positive = truth == label
            mixed = [fold for fold in folds if 0 < is_positive[fold].sum() < len(fold)]
            if not mixed or (kind.needs_every_fold and len(mixed) < len(folds)):
                return None
            own = [kind.curve(is_positive[fold], scores[fold, label]) for fold in mixed]
            of_classes.append(mean_curve(own))
        curves[learner] = mean_curve(of_classes)
        share = float(np.isin(truth, labels).mean()) / len(labels)
    return _Panel(dataset, positive, share, curves)


def _table(panels: list[_Panel], learners: list[str]) -> FormattedTable:
    rows, data = [], []
    for dataset, positive, _, curves in panels:
        areas = [curves[name].area if name in curves else np.nan for name in learners]
        best = np.nanmax(areas) - 1e-12
        entries = (Entry(fixed(area, 4), bool(area >= best)) for area in areas)
        rows.append([Entry(dataset), Entry("each" if positive is None else positive), *entries])
        data += [(dataset, positive, name, curve.area) for name, curve in curves.items()]
    frame = pd.DataFrame(data, columns=["dataset", "positive", "learner", "area"])
    return FormattedTable(["Dataset", "Class", *learners], rows, frame, 2)


def _figure(kind: _Kind, learners: list[str], panels: Sequence[_Panel]) -> Figure:
    figure, all_axes = style.new_panels(len(panels), aspect=0.92)
    lines = {}
    for axes, panel in zip(all_axes, panels, strict=True):
        chance = [0, 1] if kind is _ROC else [panel.share] * 2
        axes.plot([0, 1], chance, color="#999999", linewidth=0.6, zorder=1)
        for learner, curve in panel.curves.items():
            series, x, y = learners.index(learner), POINTS, curve.heights
            if kind is _ROC:
                x, y = np.r_[0, x, 1], np.r_[0, y, 1]
            marked = 10 + 100 * series // len(learners), 100  # staggered, so that all show
            [lines[learner]] = axes.plot(x, y, markevery=marked, **style.look(series))
        axes.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), xlabel=kind.x, ylabel=kind.y)
        label = "each class" if panel.positive is None else panel.positive
        axes.set_title(style.shorten(f"{panel.dataset} ({label})"))
        axes.grid()
    shown = [name for name in learners if name in lines]
    style.add_legend(figure, [lines[name] for name in shown], shown)
    return figure
