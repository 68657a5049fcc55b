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
    facts = view.results.facts
    learners = [e for e in facts.learners if e.name in view.learners and parameter in e.params]
    values = defaultdict(set)
    for learner in learners:
        values[learner.group].add(str(learner.params[parameter]))
    groups: dict[tuple[str, frozenset[str]], dict[Any, str]] = defaultdict(dict)
    for learner in learners:
        setting = learner.params[parameter]
        setting = setting if type(setting) in (int, float) else str(setting)
        rest = frozenset(f"{k}={value}" for k, value in learner.params.items() if k != parameter)
        # Learners that are listed one by one have a name each, so their curve takes their class's.
        is_grid = len(values[learner.group]) > 1
        name = learner.group if is_grid else learner.learner.rpartition(":")[2]
        if setting in groups.get((name, rest), {}):  # the same but for its preprocessing
            name = learner.group if learner.group != name else learner.name
        groups[name, rest][setting] = learner.name
    series = {}
    for (name, rest), points in groups.items():
        own = sorted(rest - frozenset.intersection(*(r for other, r in groups if other == name)))
        series[f"{name}({', '.join(own)})" if own else name] = points
    return series
