"""What a study found, in a few sentences for the top of its report."""

from bayesbench.config.draw import DEFAULT_DRAW, DrawRule
from bayesbench.config.report import Item, MetricItem
from bayesbench.metrics.table import DECOMPOSITION, TIMES
from bayesbench.report.view import View
from bayesbench.report.wording import count, fixed, in_sentence, p_clause, scope_text
from bayesbench.stats.ranks import mean_ranks
from bayesbench.stats.records import record
from bayesbench.storage.results import Results


def finding(results: Results, items: list[Item]) -> str:
    """Of the first metric. It follows the draw rule and the learner of the report's records."""
    view = View(results, MetricItem())
    values = view.values().dropna(how="all").dropna(axis=1, how="all")
    # Whichever keeps more scores: the learners or the datasets that lack none.
    values = max(values.dropna(), values.dropna(axis=1), key=lambda table: table.size)
    if values.empty:
        return ""
    metric, lower = in_sentence(view.metric.title), view.metric.lower_is_better
    if len(values.columns) == 1:
        mean = fixed(values.iloc[:, 0].mean(), 5 if view.metric.name in TIMES else 4)
        return f"{values.columns[0]} has a mean {metric} of {mean} on {scope_text(view)}."
    ranks = mean_ranks(values, lower).sort_values(kind="stable")
    learner, draw = next((item.headline for item in items if item.headline), (None, DEFAULT_DRAW))
    focus = str(learner if learner in ranks.index else ranks.index[0])
    rival = next(name for name in ranks.index if name != focus)
    place = int(ranks.rank(method="min")[focus])
    standing = "ranks first" if place == 1 else f"takes place {place}"
    if (ranks == ranks[focus]).sum() > 1:
        standing = f"shares place {place}"
    opening = (
        f"{focus} {standing} of {len(ranks)} in {metric} on {count(len(values), 'dataset')}, "
        f"with a mean rank of {ranks[focus]:.2f}."
    )
    rule = DrawRule.parse(draw)
    if view.metric.name in DECOMPOSITION and rule.needs_folds:
        rule = DrawRule.parse(DEFAULT_DRAW)
    found = record(view.scores(rule.needs_folds), focus, rival, rule)
    p = found.p_value("two")
    verdict = "separates the two" if p <= 0.05 else "does not separate the two"
    return (
        f"{opening} Against {rival}, the best of the others ({ranks[rival]:.2f}), it wins on "
        f"{found.win}, draws on {found.draw} and loses on {found.loss}, where a draw is "
        f"{rule.describe()}. A two-tailed sign test {verdict} ({p_clause(p)})."
    )
