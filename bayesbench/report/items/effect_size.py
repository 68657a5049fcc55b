"""How large one learner's differences from its rivals are: a table, and a forest plot."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bayesbench.config.report import EffectSize
from bayesbench.report import style
from bayesbench.report.output import Entry, FormattedTable, ReportOutput
from bayesbench.report.pairing import FEW_DATASETS, Pairing
from bayesbench.report.style import paged
from bayesbench.report.view import View
from bayesbench.report.wording import fixed, in_sentence, percent, scope_text, versions_note
from bayesbench.stats.estimates import Estimate, mean_estimate, median_estimate

_SUMMARIES = ("Mean", "Median")
_MOST_ROWS = 62  # datasets in one figure
_Estimates = dict[str, tuple[Estimate, Estimate]]  # the mean and the median, by rival


def effect_size(view: View, item: EffectSize) -> list[ReportOutput]:
    if not (pairing := Pairing.of(view, item.learner)):
        return []
    level, estimates = 1 - item.alpha, {}
    for rival in pairing.differences:
        gaps = pairing.differences[rival].dropna().to_numpy()
        estimates[rival] = mean_estimate(gaps, level), median_estimate(gaps, level)
    metric = in_sentence(view.metric.title)
    subject = (
        f"The {metric} of {pairing.learner} less each rival's on "
        f"{scope_text(view, versions_once=True)}; a "
        f"{'negative' if pairing.better < 0 else 'positive'} difference favours {pairing.learner}."
    )
    finding, conclusion = _finding(pairing, level, item.decimals)
    caption = (
        f"{subject} The {percent(level)} intervals are over datasets: Student's for the mean, and "
        "the sign test's for the median. They are not corrected for the number of rivals, and a "
        f"dash stands where there are too few datasets.{pairing.counting_note} "
        f"{finding}{conclusion}"
    )
    output = ReportOutput(f"effect_size-{view.metric.name}", f"Effect sizes: {metric}", caption)
    bars = f"A dataset's bar is Nadeau and Bengio's {percent(level)} interval over its splits."
    if reason := pairing.why_not_within:
        bars = f"A dataset has no interval: {reason}"
    forest = replace(
        output,
        part="forest",
        caption=f"{subject} {bars} The mean and the median are over all the datasets, with their "
        f"{percent(level)} intervals.{pairing.choice_note}"
        f"{versions_note(view, 'the mean and the median')}",
    )
    order = pairing.apart[pairing.strongest[0]].sort_values(kind="stable").index
    return [
        replace(output, table=_table(pairing, estimates, item.decimals), finding=finding),
        *paged(forest, list(order), partial(_forest, pairing, estimates, level), _MOST_ROWS),
    ]


def _table(pairing: Pairing, estimates: _Estimates, decimals: int) -> FormattedTable:
    sizes = pairing.differences.count()
    figures = {rival: [*mean, *median] for rival, (mean, median) in estimates.items()}
    names = [f"{kind}{end}" for kind in _SUMMARIES for end in ("", ", low", ", high")]
    data = pd.DataFrame(
        [(pairing.learner, rival, sizes[rival], *row) for rival, row in figures.items()],
        columns=["a", "b", "datasets", *(name.lower().replace(", ", "_") for name in names)],
    )
    rows = [
        [*map(Entry, (rival, str(sizes[rival]), *(fixed(value, decimals) for value in row)))]
        for rival, row in figures.items()
    ]
    return FormattedTable(["Against", "Datasets", *names], rows, data)


def _finding(pairing: Pairing, level: float, decimals: int) -> tuple[str, str]:
    """Return the estimates against the strongest rival, and a conclusion for the caption."""

    def stated(found: Estimate) -> str:
        value, low, high = (fixed(number, decimals) for number in found)
        return value + f" ({interval} {low} to {high})" * (not math.isnan(found.low))

    rival, corrected = pairing.strongest[0], pairing.corrected(level)
    interval = f"{percent(level)} interval"
    if pairing.n_rivals > 1:
        interval += f", widened for the choice among {pairing.n_rivals} rivals:"
    gaps = pairing.differences[rival].dropna().to_numpy()
    mean, median = pairing.mean(rival, corrected), median_estimate(gaps, corrected)
    opening = f"{pairing.opening(rival)} the"
    metric = in_sentence(pairing.view.metric.title)
    subject = f"difference in {metric}, {pairing.learner} minus {rival}, is"
    if len(gaps) == 1:
        return f"{opening} {subject} {stated(mean)}.", ""
    finding = f"{opening} mean {subject} {stated(mean)}, and the median {stated(median)}."
    if len(gaps) < FEW_DATASETS:
        return f"{finding} So few datasets carry no conclusion.", ""
    if mean.low <= 0 <= mean.high:
        return finding, " The mean's interval includes zero."
    favoured = pairing.learner if pairing.better * mean.value > 0 else rival
    return finding, f" All of the mean's interval favours {favoured}."


def _forest(
    pairing: Pairing, estimates: _Estimates, level: float, datasets: Sequence[str]
) -> Figure:
    rivals, n = pairing.detailed, len(datasets)
    width = style.COLUMN if len(rivals) == 1 else style.PAGE
    names = [style.shorten(name, 28) for name in datasets]
    figure = style.new_figure(width, 1.0 + 0.125 * style.most_lines(names) * (n + 2))
    titles = [style.shorten(f"Against {rival}", 32 if len(rivals) < 3 else 18) for rival in rivals]
    shares = [max(14, style.longest_line([title])) for title in titles]
    panels = figure.subplots(1, len(rivals), sharey=True, squeeze=False, width_ratios=shares)[0]
    places = [*range(n), n + 0.5, n + 1.5]
    for axes, rival, title in zip(panels, rivals, titles, strict=True):
        tests = [pairing.within.get((rival, name)) for name in datasets]
        ends = [test.interval(level) if test else (np.nan, np.nan) for test in tests]
        own = np.column_stack([pairing.apart.loc[list(datasets), rival], ends])
        for series, (rows, found) in enumerate([(places[:n], own), (places[n:], estimates[rival])]):
            values, low, high = np.array(found).T
            colour = style.look(series)["color"]
            axes.hlines(rows, low, high, colour, linewidth=0.8)
            axes.plot(values, rows, "oD"[series], color=colour, markersize=3)
        axes.axvline(0, color="#555555", linewidth=0.6, zorder=1)
        axes.set_title(title)
        axes.locator_params(axis="x", nbins=4 if len(rivals) < 3 else 3)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="y")
    panels[0].set_yticks(places, [*names, *_SUMMARIES])
    panels[0].set_ylim(n + 2.2, -0.8)
    label = f"Difference in {in_sentence(pairing.view.metric.title)}"
    figure.supxlabel(style.drawable(label), fontsize=8)
    return figure
