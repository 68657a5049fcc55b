"""Lays out the figure that opens a report's page: where each learner stands.

It shows the scores that the finding ranks, and no test. The template draws it in HTML, so that the
browser makes room for names of any length and in any script.
"""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from bayesbench.metrics.table import TIMES
from bayesbench.report.finding import Headline
from bayesbench.report.wording import count, fixed, in_sentence, listing, sentence_case
from bayesbench.stats.ranks import ranks_within

_HEIGHT = 690  # pixels, which the rows share so as to fit a laptop's window
_LOWEST_ROW, _HIGHEST_ROW = 16, 58
_LARGEST_RADIUS = 20


class Row(NamedTuple):
    name: str
    value: str
    at: float | None  # in percent of the axis; an infinite score has no place
    is_focus: bool
    circles: tuple[tuple[float, float], ...] = ()  # each with its place, and its radius in pixels


class Standings(NamedTuple):
    title: str
    caption: str
    rows: list[Row]
    ticks: list[tuple[float, str]]
    zero: float | None = None  # where bars begin; ranks have none

    @property
    def row_height(self) -> int:
        return _row_height(len(self.rows))


def standings(headline: Headline) -> Standings:
    """Return the learners' ranks; or scores, if there is only one dataset or one learner."""
    figure = _ranks(headline) if min(headline.values.shape) > 1 else _scores(headline)
    return figure._replace(caption=figure.caption + _notes(headline))


def _ranks(headline: Headline) -> Standings:
    metric = headline.view.metric
    ranks = ranks_within(headline.values, metric.lower_is_better)
    n_datasets, last = ranks.shape

    def at(rank: float) -> float:
        return round(100 * (rank - 1) / (last - 1), 2)

    counts = {name: ranks[name].value_counts().sort_index() for name in ranks}
    most = max(each.max() for each in counts.values())
    radius = min(0.44 * _row_height(last), _LARGEST_RADIUS)
    rows = [
        Row(
            str(name),
            f"{mean:.2f}",
            at(mean),
            name == headline.focus,
            tuple((at(r), round(radius * math.sqrt(n / most), 1)) for r, n in counts[name].items()),
        )
        for name, mean in ranks.mean().sort_values(kind="stable").items()
    ]
    step = 1 if last <= 15 else 5 * math.ceil(last / 50)
    ticks = [(at(rank), str(rank)) for rank in range(1, last + 1) if rank == 1 or rank % step == 0]
    caption = (
        f"A dot is a learner's mean rank over {count(n_datasets, 'dataset')}, and 1 is the best. "
        "The pale circles are its ranks on single datasets, larger where more datasets give that "
        "rank. A gap between two dots may be chance."
    )
    return Standings(f"Mean rank in {in_sentence(metric.title)}", caption, rows, ticks)


def _scores(headline: Headline) -> Standings:
    metric, values = headline.view.metric, headline.values
    has_rivals = len(values.columns) > 1
    scores = values.iloc[0] if has_rivals else values.iloc[:, 0]
    scores = scores.sort_values(ascending=metric.lower_is_better, kind="stable")
    ends = [0, *scores[np.isfinite(scores)]]
    marks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(
        min(ends), max(ends) if any(ends) else 1
    )

    def at(score: float) -> float:
        return round(float(100 * (score - marks[0]) / (marks[-1] - marks[0])), 2)

    rows = [
        Row(
            str(name),
            fixed(score, 5 if metric.name in TIMES else 4),
            at(score) if math.isfinite(score) else None,
            has_rivals and name == headline.focus,
        )
        for name, score in scores.items()
    ]
    subject = f"on {values.index[0]}" if has_rivals else f"of {headline.focus}"
    caption = f"{'Lower' if metric.lower_is_better else 'Higher'} is better."
    caption += " A gap between two bars may be chance." * has_rivals
    ticks = [(at(mark), f"{mark:zg}") for mark in marks]
    return Standings(f"{sentence_case(metric.title)} {subject}", caption, rows, ticks, at(0))


def _notes(headline: Headline) -> str:
    """Return sentences to append, on what the figure lacks and what is not as it seems."""
    view, values = headline.view, headline.values
    lacking = [name for name in view.learners if name not in values.columns]
    shown = {view.counted_as.get(name, name) for name in values.index}
    lacking += [name for name in view.datasets if view.counted_as.get(name, name) not in shown]
    notes = " The scores are those at the largest training size." * view.is_curve
    if lacking:
        notes += f" Left out for missing scores: {listing(lacking)}."
    if view.stand_ins:
        notes += f" Generated stand-ins for data that cannot be had: {listing(view.stand_ins)}."
    return notes


def _row_height(n_rows: int) -> int:
    return max(_LOWEST_ROW, min(_HIGHEST_ROW, _HEIGHT // n_rows))
