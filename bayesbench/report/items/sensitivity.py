"""How the record of a pair moves with choices that should not matter."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from bayesbench.config.draw import DEFAULT_DRAW, DrawRule
from bayesbench.config.report import Sensitivity
from bayesbench.metrics.table import is_rate
from bayesbench.report.output import Entry, FormattedTable, ReportOutput
from bayesbench.report.view import View, seed_variants, varied
from bayesbench.report.wording import (
    count,
    in_sentence,
    listing,
    p_clause,
    p_entry,
    scope_text,
    versions_note,
)
from bayesbench.stats.records import Record, record

_RULES_OF_RATES = (DEFAULT_DRAW, "absolute:0.01")
_RULES = ("relative:0.05", "corrected_t_test:0.05")
_MOST_RUNS = 10

_Change = tuple[str, str, Record]  # what is changed, to what, and the record then


def sensitivity(view: View, item: Sensitivity) -> ReportOutput | None:
    a, b = item.pair
    if not {a, b} <= set(view.learners):
        return None
    rule = DrawRule.parse(item.draw)
    base = record(view.scores(rule.needs_folds), a, b, rule)
    changes = [
        *_seeds(view, item, rule),
        *_draw_rules(view, item),
        *_without_one(base),
        *_without_stand_ins(view, item, rule),
        *_variants(view, item, rule),
    ]
    changes.sort(key=lambda change: change[0] != "Seed")
    shown = [("Nothing", "", base), *changes]
    rows = [
        [Entry(what), Entry(how), Entry(str(found)), p_entry(found.p_of_leader(item.tails))]
        for what, how, found in shown
    ]
    data = pd.DataFrame(
        [(w, h, r.win, r.draw, r.loss, r.p_of_leader(item.tails)) for w, h, r in shown],
        columns=["change", "setting", "win", "draw", "loss", "p"],
    )
    metric = in_sentence(view.metric.title)
    finding = _conclusion(base, changes, item, metric)
    caption = (
        f"The record of {a} against {b} in {metric} on {scope_text(view, versions_once=True)}, "
        f"under one change at a time, with {item.tails}-tailed sign tests for the one ahead, which "
        f"are of this pair alone. Unless changed, a draw is {rule.describe()}."
        f"{versions_note(view)} {finding}"
    )
    table = FormattedTable(["Change", "Setting", "W/D/L", "p"], rows, data, 2)
    subject = f"{a} against {b} in {metric}"
    return ReportOutput(
        f"sensitivity-{a}-{b}",
        f"Sensitivity: {subject}",
        caption,
        table,
        finding=finding,
        question=f"Is it firm? {subject}",
    )


def _seeds(view: View, item: Sensitivity, rule: DrawRule) -> Iterator[_Change]:
    """Yield the record on each disjoint set of repeats, which is a run with another seed."""
    runs, scores = view.runs(item.repeats), view.scores(rule.needs_folds)
    numbers = runs.index.unique("run")
    for run in numbers[:_MOST_RUNS] if len(numbers) > 1 else []:
        own = replace(scores, values=runs.xs(run, level="run").reindex(scores.values.index))
        if scores.folds is not None:
            in_run = scores.folds.index.get_level_values("repeat") // item.repeats == run
            own = replace(own, folds=scores.folds[in_run])
        found = record(own, item.pair[0], item.pair[1], rule)
        if not found.win + found.draw + found.loss:  # a run has too few splits for the rule's test
            continue
        first, last = run * item.repeats, (run + 1) * item.repeats - 1
        setting = f"repeat {first}" if first == last else f"repeats {first} to {last}"
        yield "Seed", setting, found


def _draw_rules(view: View, item: Sensitivity) -> Iterator[_Change]:
    scores = view.scores(with_folds=True)
    for text in (_RULES_OF_RATES if is_rate(view.metric.name) else ("exact",)) + _RULES:
        rule = DrawRule.parse(text)
        if rule != DrawRule.parse(item.draw) and not (rule.test and view.why_not(rule.test)):
            yield "Draw rule", text, record(scores, item.pair[0], item.pair[1], rule)


def _without_one(base: Record) -> Iterator[_Change]:
    """Yield the record less one win, draw or loss. To the sign test, any two wins are alike."""
    if base.win:
        yield "One dataset less", "any win", replace(base, win=base.win - 1)
    if base.draw:
        yield "One dataset less", "any draw", replace(base, draw=base.draw - 1)
    if base.loss:
        yield "One dataset less", "any loss", replace(base, loss=base.loss - 1)


def _without_stand_ins(view: View, item: Sensitivity, rule: DrawRule) -> Iterator[_Change]:
    if stand_ins := view.stand_ins:
        scores = view.scores(rule.needs_folds)
        real = replace(scores, values=scores.values.drop(stand_ins))
        yield "Stand-ins", "left out", record(real, item.pair[0], item.pair[1], rule)


def _variants(view: View, item: Sensitivity, rule: DrawRule) -> Iterator[_Change]:
    seeds = seed_variants(view.results)
    # Each value of `vary` asks a question of its own, so no conclusion may count them together.
    apart = {point.variant for point in varied(view.results)} - seeds.keys()
    for name, results in view.results.variants.items():
        if name not in apart and view.metric.name in results.facts.metric_names:
            other = View(results, item, view.metric.name)
            is_testable = not (rule.test and other.why_not(rule.test))
            if set(item.pair) <= set(other.learners) and is_testable:
                scores = other.scores(rule.needs_folds)
                what = "Seed" if name in seeds else "Variant"
                yield what, name, record(scores, item.pair[0], item.pair[1], rule)


def _conclusion(base: Record, changes: list[_Change], item: Sensitivity, metric: str) -> str:
    a, b = item.pair if base.lead >= 0 else reversed(item.pair)
    p = base.p_of_leader(item.tails)
    if base.lead == 0:
        return f"Neither {a} nor {b} leads in {metric}: the record is {base}."
    same = [change for change in changes if change[2].lead == base.lead]
    firm = [change for change in same if change[2].p_of_leader(item.tails) <= 0.05]
    subject = f"The lead of {a} over {b} in {metric}"
    total = count(len(changes), "change")
    if p <= 0.05 and len(firm) == len(changes):
        return (
            f"{subject} is firm: it is significant ({p_clause(p)}), and stays so under all {total}."
        )
    counts = (
        f"keeps its direction under {len(same)} of {total}, and is significant under {len(firm)}"
    )
    if p > 0.05:
        return f"{subject} is not firm: it is not significant ({p_clause(p)}). It {counts}."
    weak = dict.fromkeys(change[0] for change in changes if change not in firm)
    causes = {"Variant": "the variant", "One dataset less": "single datasets"}
    return (
        f"{subject} is significant ({p_clause(p)}) but not firm: it {counts}. It depends on "
        f"{listing([causes.get(what, f'the {what.lower()}') for what in weak])}."
    )
