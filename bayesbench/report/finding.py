"""What a study found, in a few sentences for the top of its report.

They repeat the report's own ranks and records, so each follows the item that shows those.
"""

import pandas as pd

from bayesbench.config.draw import DEFAULT_DRAW, DrawRule
from bayesbench.config.report import Item, MetricItem, RecordsItem, WinDrawLoss
from bayesbench.metrics.table import TIMES
from bayesbench.report.view import View
from bayesbench.report.wording import (
    count,
    direction_note,
    fixed,
    in_sentence,
    p_clause,
    scope_text,
    standing,
)
from bayesbench.stats.ranks import mean_ranks
from bayesbench.stats.records import record
from bayesbench.storage.results import Results


def finding_metric(results: Results, items: list[Item]) -> str:
    """The study's first, unless the report compares learners only in others."""
    compared = [view.metric.name for view in _comparisons(results, items)]
    first = results.facts.metric_names[0]
    return first if first in compared or not compared else compared[0]


def finding(results: Results, items: list[Item]) -> str:
    metric = finding_metric(results, items)
    views = [view for view in _comparisons(results, items) if view.metric.name == metric]
    records = [view for view in views if isinstance(view.item, RecordsItem)]
    tables = [view.item for view in records if isinstance(view.item, WinDrawLoss)]
    learner = tables[0].learner if tables else None
    ranked = _ranking(views, records, learner) or View(results, MetricItem(metric=metric))
    values = _complete(ranked)
    if values.empty:
        return ""
    title = in_sentence(ranked.metric.title)
    if len(values.columns) == 1:
        mean = fixed(values.iloc[:, 0].mean(), 5 if metric in TIMES else 4)
        scope = scope_text(View(results, MetricItem(datasets=list(values.index))))
        return f"{values.columns[0]} has a mean {title} of {mean} on {scope}."
    ranks = mean_ranks(values, ranked.metric.lower_is_better).sort_values(kind="stable")
    focus = str(learner if learner in ranks.index else ranks.index[0])
    rival = next(name for name in ranks.index if name != focus)
    counted = next((view for view in records if {focus, rival} <= set(view.learners)), ranked)
    draw = counted.item.draw if isinstance(counted.item, RecordsItem) else DEFAULT_DRAW
    rule = DrawRule.parse(draw)
    found = record(counted.scores(rule.needs_folds), focus, rival, rule)
    ranked_on = _datasets(ranked, len(values))
    counted_on = _datasets(counted, found.win + found.draw + found.loss)
    chosen = " chosen learners" * (len(ranked.learners) < len(results.facts.learners))
    p = found.p_value("two")
    verdict = "separates the two" if p <= 0.05 else "does not separate the two"
    return (
        f"{focus} {standing(ranks, focus)} of {len(ranks)}{chosen} in {title} on {ranked_on}, "
        f"with a mean rank of {ranks[focus]:.2f}. Against {rival}, the best of the others "
        f"({ranks[rival]:.2f}), it wins on {found.win}, draws on {found.draw} and loses on "
        f"{found.loss}{f', counted on {counted_on}' * (counted_on != ranked_on)}, where a draw is "
        f"{rule.describe()}. A two-tailed sign test {verdict} ({p_clause(p)})."
        f"{direction_note(ranked)}"
    )


def _comparisons(results: Results, items: list[Item]) -> list[View]:
    """Of each metric of each item with records or ranks. Tables of records come first."""
    comparing = [item for item in items if isinstance(item, RecordsItem) or item.ranks_without]
    comparing.sort(key=lambda item: not isinstance(item, WinDrawLoss))
    views = (view for item in comparing for view in View(results, item).per_metric())
    return [view for view in views if min(_complete(view).shape) and len(view.learners) > 1]


def _ranking(views: list[View], records: list[View], learner: str | None) -> View | None:
    """An item with ranks, at best over the same scores as the first records; else those records."""

    def scope(view: View) -> tuple[set[str], set[str]]:
        return set(view.datasets), set(view.learners)

    rankings = [view for view in views if view.item.ranks_without]
    if records:
        rankings = [view for view in rankings if learner is None or learner in _complete(view)]
        rankings.sort(key=lambda view: scope(view) != scope(records[0]))
    return next(iter(rankings + records), None)


def _complete(view: View) -> pd.DataFrame:
    """Without the datasets or the learners that lack a score: as its item says, or the fewer."""
    values = view.values().dropna(how="all").dropna(axis=1, how="all")
    without = {"datasets": values.dropna(), "learners": values.dropna(axis=1)}
    fewer = max(without, key=lambda what: without[what].size)
    return without[view.item.ranks_without or fewer]


def _datasets(view: View, number: int) -> str:
    total = len(view.results.facts.datasets)
    if len(view.datasets) == total:
        return count(number, "dataset")
    subset = f" ({view.item.subset.title})" if view.item.subset else ""
    return f"{number:,} of the {total:,} datasets{subset}"
