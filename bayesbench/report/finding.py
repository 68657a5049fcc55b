"""States what a study found, in at most three sentences for the top of its report.

They repeat the report's own ranks and records. The pair of learners was picked by its scores, so
only a test that is corrected for all the pairs it could have been may judge it.
"""

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

import numpy as np
import pandas as pd

from bayesbench.config.draw import DEFAULT_DRAW, DrawRule
from bayesbench.config.report import (
    CriticalDifference,
    Item,
    MetricItem,
    RankTest,
    RecordsItem,
    Wilcoxon,
    WinDrawLoss,
)
from bayesbench.metrics.table import TIMES
from bayesbench.report.items.rank_tests import friedman_of, wilcoxon_holm, wilcoxon_tests
from bayesbench.report.pairing import FEW_DATASETS
from bayesbench.report.versions import versions_among
from bayesbench.report.view import View
from bayesbench.report.wording import (
    count,
    direction_note,
    fixed,
    in_sentence,
    listing,
    p_clause,
    scope_text,
    standing,
    versions_note,
)
from bayesbench.stats.ranks import mean_ranks
from bayesbench.stats.records import Record, record
from bayesbench.storage.results import Results

_ALPHA = 0.05


class PairTest(NamedTuple):
    name: str
    p: float
    lead: int  # 1 if it favours the first learner, and -1 if the second
    alpha: float = _ALPHA

    @property
    def separates(self) -> bool:
        return self.p <= self.alpha

    def __str__(self) -> str:
        level = f", at a level of {self.alpha:g}" * (self.alpha != _ALPHA)
        return f"{self.name} ({p_clause(self.p)}{level})"


class Headline(NamedTuple):
    """The finding, and the scores that it ranks, so that a figure can show the same."""

    text: str
    notes: str  # sentences to append, on how the datasets were counted
    view: View
    values: pd.DataFrame  # datasets by learners, with no gaps
    focus: str


def sign_test(found: Record, pairs: int) -> PairTest:
    """Return the two-tailed test of a record that was picked from those of so many pairs."""
    name = "a two-tailed sign test" + f" with Bonferroni's correction for {pairs:,} pairs" * (
        pairs > 1
    )
    return PairTest(name, min(1.0, pairs * found.p_value("two")), found.lead)


def corrected_tests(view: View, a: str, b: str) -> Iterator[PairTest]:
    """Yield the corrected test of the pair that the view's item shows, if it shows one."""
    item = view.item
    if isinstance(item, Wilcoxon):
        yield from _of_pair(wilcoxon_tests(view, item), a, b, _ALPHA)
    elif isinstance(item, CriticalDifference) and item.post_hoc == "wilcoxon_holm":
        if test := friedman_of(view, item):
            yield from _of_pair(wilcoxon_holm(view, test), a, b, item.alpha)
    elif isinstance(item, RankTest) and item.kind in ("friedman", "critical_difference"):
        test = friedman_of(view, item)
        if test and {a, b} <= set(test.ranks.index):
            lead, p = int(np.sign(test.ranks[b] - test.ranks[a])), test.nemenyi(a, b)
            among = f"of all {len(test.ranks)} learners"
            if len(test.ranks) == 2:
                yield PairTest("Friedman's test", test.p, lead, item.alpha)
            elif test.p > item.alpha:  # Nemenyi's counts only after Friedman's
                yield PairTest(f"Friedman's test {among}", test.p, lead, item.alpha)
            else:
                yield PairTest(f"Nemenyi's test {among}", p, lead, item.alpha)


def _of_pair(tests: pd.DataFrame, a: str, b: str, alpha: float) -> Iterator[PairTest]:
    """Yield the pair's test, if a table of Wilcoxon's tests has it."""
    name = "Wilcoxon's test"
    if len(tests) > 1:
        name += f" with Holm's correction for {count(len(tests), 'pair')}"
    for row in tests.itertuples():
        if {row.a, row.b} == {a, b}:
            lead = int(np.sign(row.ranks_won - row.ranks_lost))
            yield PairTest(name, row.p_holm, lead if row.a == a else -lead, alpha)


def verdict(tests: list[PairTest], a: str, b: str, n_datasets: int) -> str:
    """Return a sentence on a pair, claiming a difference only if every test finds the same one."""
    tests = list(dict.fromkeys(tests))
    finding = [test for test in tests if test.separates]
    named = listing([str(test) for test in tests])
    if not finding:
        if n_datasets < FEW_DATASETS:
            return "So few datasets carry no conclusion about others."
        return f"The difference is not significant by {named}."
    if len({test.lead for test in finding}) > 1:
        return f"The difference is not established, since {named} disagree on who is better."
    if len(finding) < len(tests):
        others = listing([str(test) for test in tests if not test.separates])
        return (
            "The difference is not established, since the tests disagree: it is found by "
            f"{listing([str(test) for test in finding])}, but not by {others}."
        )
    return f"{a if tests[0].lead > 0 else b} is significantly better, by {named}."


def finding_metric(results: Results, items: list[Item]) -> str:
    """Return the study's first metric, unless the report compares learners only in others."""
    compared = [view.metric.name for view in _comparisons(results, items)]
    first = results.facts.metric_names[0]
    return first if first in compared or not compared else compared[0]


def finding(results: Results, items: list[Item]) -> str:
    """Return the finding with its notes as one paragraph, or nothing if there are no scores."""
    found = headline(results, items)
    return found.text + found.notes if found else ""


def headline(results: Results, items: list[Item]) -> Headline | None:
    metric = finding_metric(results, items)
    views = [view for view in _comparisons(results, items) if view.metric.name == metric]
    records = [view for view in views if isinstance(view.item, RecordsItem)]
    tables = [view.item for view in records if isinstance(view.item, WinDrawLoss)]
    learner = tables[0].learner if tables else None
    ranked = _ranking(views, records, learner) or View(results, MetricItem(metric=metric))
    values = _complete(ranked)
    if values.empty:
        return None
    title = in_sentence(ranked.metric.title)
    if len(values.columns) == 1:
        values = ranked.values()[values.columns].dropna()
        mean = fixed(values.iloc[:, 0].mean(), 5 if metric in TIMES else 4)
        scope = scope_text(View(results, MetricItem(datasets=list(values.index))))
        text = f"{values.columns[0]} has a mean {title} of {mean} on {scope}."
        return Headline(text, "", ranked, values, values.columns[0])
    ranks = mean_ranks(values, ranked.metric.lower_is_better).sort_values(kind="stable")
    focus = str(learner if learner in ranks.index else ranks.index[0])
    rival = next(name for name in ranks.index if name != focus)
    counted = next((view for view in records if {focus, rival} <= set(view.learners)), ranked)
    draw = counted.item.draw if isinstance(counted.item, RecordsItem) else DEFAULT_DRAW
    rule = DrawRule.parse(draw)
    found = record(counted.scores(rule.needs_folds), focus, rival, rule)
    games = found.win + found.draw + found.loss
    ranked_on, counted_on = _datasets(ranked, len(values)), _datasets(counted, games)
    chosen = " chosen" * (len(ranked.learners) < len(results.facts.learners))
    role = "the best of the others at" if len(ranks) > 2 else "at"
    pairs = len(ranks) - 1 if learner in ranks.index else comb(len(ranks), 2)
    tests, are_corrected = _shown_tests(items, [ranked, counted], focus, rival)
    if not are_corrected:
        tests.append(sign_test(found, pairs))
    notes = [note(view) for note in (_subset_note, versions_note) for view in (ranked, counted)]
    text = (
        f"Of {len(ranks)}{chosen} learners, {focus} {standing(ranks, focus)} in {title} over "
        f"{ranked_on}, at {ranks[focus]:.2f}. Against {rival}, {role} {ranks[rival]:.2f}, it has "
        f"{count(found.win, 'win')}, {count(found.draw, 'draw')} and {found.loss:,} "
        f"{'loss' if found.loss == 1 else 'losses'}"
        f"{f', counted on {counted_on}' * (counted_on != ranked_on)}, where a draw is "
        f"{rule.describe()}. {verdict(tests, focus, rival, games)}"
    )
    notes.append(direction_note(ranked))
    return Headline(text, "".join(dict.fromkeys(notes)), ranked, values, focus)


def _shown_tests(
    items: list[Item], quoted: list[View], a: str, b: str
) -> tuple[list[PairTest], bool]:
    """Return the report's tests of the pair, and whether one allows for all the ranked learners.

    `quoted` begins with the ranking. A test on other datasets than theirs asks another question.
    """
    ranked, scopes = quoted[0], [set(view.datasets) for view in quoted]
    tests, are_corrected = [], False
    for item in items:
        view = View(ranked.results, item)
        if view.metric.name == ranked.metric.name and set(view.datasets) in scopes:
            tests += (own := list(corrected_tests(view, a, b)))
            are_corrected |= bool(own) and set(view.learners) >= set(ranked.learners)
    return tests, are_corrected


def _subset_note(view: View) -> str:
    """Return a sentence on a subset whose own name does not say what it holds."""
    subset, facts = view.item.subset, view.results.facts
    if not (subset and subset.name):
        return ""
    left_out = [name for name in facts.dataset_names if name not in view.datasets]
    sets = versions_among(facts.dataset_names, facts)
    repeated = {name for each in sets if view.datasets.keys() & each for name in each}
    if left_out and repeated >= set(left_out):
        why = "a version of another" if len(left_out) == 1 else "versions of others"
        return f" The subset '{subset.name}' leaves out {listing(left_out)}, as {why}."
    if 0 < len(left_out) <= len(view.datasets):
        return f" The subset '{subset.name}' leaves out {listing(left_out)}."
    return f" The subset '{subset.name}' holds {listing(list(view.datasets))}." * bool(left_out)


def _comparisons(results: Results, items: list[Item]) -> list[View]:
    """Return a view per metric of each item with records, ranks or tests, record tables first."""
    comparing = [i for i in items if isinstance(i, RecordsItem | Wilcoxon) or i.ranks_without]
    comparing.sort(key=lambda item: not isinstance(item, WinDrawLoss))
    views = (view for item in comparing for view in View(results, item).per_metric())
    return [view for view in views if min(_complete(view).shape) and len(view.learners) > 1]


def _ranking(views: list[View], records: list[View], learner: str | None) -> View | None:
    """Choose the view to rank by: ranks, best on the first records' scores, or else records."""

    def scope(view: View) -> tuple[set[str], set[str]]:
        return set(view.datasets), set(view.learners)

    rankings = [view for view in views if view.item.ranks_without]
    if records:
        rankings = [view for view in rankings if learner is None or learner in _complete(view)]
        rankings.sort(key=lambda view: scope(view) != scope(records[0]))
    return next(iter(rankings + records + views), None)


def _complete(view: View) -> pd.DataFrame:
    """Drop the datasets or learners that lack a score: as the item says, or what loses less."""
    values = view.counted_values().dropna(how="all").dropna(axis=1, how="all")
    without = {"datasets": values.dropna(), "learners": values.dropna(axis=1)}
    fewer = max(without, key=lambda what: without[what].size)
    return without[view.item.ranks_without or fewer]


def _datasets(view: View, number: int) -> str:
    total = len(view.results.facts.datasets)
    if len(view.datasets) == total:
        return count(number, "dataset")
    subset = f" ({view.item.subset.title})" if view.item.subset else ""
    return f"{number:,} of the {total:,} datasets{subset}"
