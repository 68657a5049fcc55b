"""Metrics against the values of one parameter: on each dataset, and their mean."""

from collections import defaultdict
from dataclasses import replace
from functools import partial
from typing import Any

from bayesbench.config.report import Sweep
from bayesbench.report.lines import Panel, draw_lines
from bayesbench.report.output import ReportOutput
from bayesbench.report.style import paged
from bayesbench.report.view import View
from bayesbench.report.wording import (
    count,
    fixed,
    in_sentence,
    listing,
    metrics_text,
    sentence_case,
)

_Series = dict[str, dict[Any, str]]  # by the name of a curve, the learner at each setting


def sweep(view: View, item: Sweep) -> list[ReportOutput]:
    if not (series := _series(view, item.parameter)):
        return []
    views = view.per_metric()
    tables = [(each.metric.title, each.values(), each.spread("se")) for each in views]
    panels = [
        Panel(dataset, title, values.loc[dataset], errors.loc[dataset].fillna(0))
        for dataset in view.datasets
        for title, values, errors in tables
    ]
    metrics = metrics_text(views)
    subject = f"{sentence_case(metrics)} against the parameter {item.parameter}"
    has_bars = any(errors.notna().any(axis=None) for _, _, errors in tables)
    output = ReportOutput(
        f"sweep-{item.parameter}",
        f"Sweep of {item.parameter}: {metrics}",
        f"{subject}." + " A bar is one standard error to each side." * has_bars,
    )
    draw = partial(draw_lines, series, item.parameter)
    means = [found for each in views if (found := _mean(each, series))]
    caption = f"{subject}, as a mean over the datasets on which every point has a score."
    caption = " ".join([caption, *(sentence for _, sentence in means)])
    mean = replace(output, caption=caption, part="mean")
    return paged(output, panels, draw) + paged(mean, [panel for panel, _ in means], draw)


def _mean(view: View, series: _Series) -> tuple[Panel, str] | None:
    """Return the panel of the mean over datasets, and a sentence on its best point, or None."""
    learners = [name for points in series.values() for name in points.values()]
    complete = view.values()[learners].dropna(axis=1, how="all").dropna()
    if len(complete) < 2 or complete.empty:
        return None
    means, is_lower = complete.mean().reindex(learners), view.metric.lower_is_better
    best = means.min() if is_lower else means.max()
    sentence = (
        f"The {'lowest' if is_lower else 'highest'} mean {in_sentence(view.metric.title)} is "
        f"{fixed(best, 4)}, for {listing(list(means.index[(means - best).abs() < 1e-12]))}."
    )
    return Panel(f"Mean of {count(len(complete), 'dataset')}", view.metric.title, means), sentence


def _series(view: View, parameter: str) -> _Series:
    """Group the learners that differ only in the parameter, and key each group by its value."""
    groups: dict[tuple[str, str], dict[Any, str]] = defaultdict(dict)
    for learner in view.results.facts.learners:
        others = dict(learner.params)
        if learner.name in view.learners and parameter in others:
            setting = others.pop(parameter)
            setting = setting if type(setting) in (int, float) else str(setting)
            rest = ", ".join(f"{key}={value}" for key, value in others.items())
            key = learner.learner.rpartition(":")[2], rest
            if setting in groups.get(key, {}):  # the same but for its preprocessing
                key = learner.group, rest
            groups[key][setting] = learner.name
    kinds = [kind for kind, _ in groups]
    return {
        f"{kind}({rest})" if kinds.count(kind) > 1 and rest else kind: points
        for (kind, rest), points in groups.items()
    }
