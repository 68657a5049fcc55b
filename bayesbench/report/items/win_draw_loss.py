"""The table of records between pairs of learners."""

from itertools import combinations, permutations

import pandas as pd

from bayesbench.config.draw import DrawRule
from bayesbench.config.report import WinDrawLoss
from bayesbench.report.output import Entry, FormattedTable, ReportOutput
from bayesbench.report.view import View
from bayesbench.report.wording import (
    in_sentence,
    listing,
    p_entry,
    scope_text,
    uncorrected_note,
    versions_note,
)
from bayesbench.stats.records import Record, record

_Records = dict[tuple[str, str, str], Record]  # by (metric, a, b)


def win_draw_loss(view: View, item: WinDrawLoss) -> ReportOutput | None:
    if not (pairs := _pairs(view.learners, item)):
        return None
    rule, views = DrawRule.parse(item.draw), view.per_metric()
    titles = {each.metric.name: each.metric.title for each in views}
    wanted = {frozenset(pair) for pair in pairs}
    records: _Records = {}
    for each in views:
        scores = each.scores(rule.needs_folds)
        for a, b in permutations(view.learners, 2):
            if {a, b} in wanted:
                records[each.metric.name, a, b] = record(scores, a, b, rule)
    data = pd.DataFrame(
        [(*key, r.win, r.draw, r.loss, r.p_value(item.tails)) for key, r in records.items()],
        columns=["metric", "a", "b", "win", "draw", "loss", "p"],
    )
    metrics = listing([in_sentence(title) for title in titles.values()])
    caption = f"Wins, draws and losses in {metrics} on {scope_text(view, versions_once=True)}. "
    caption += f"A draw is {rule.describe()}. "
    if item.layout == "triangle":
        table = _triangle(records, titles, view.learners, item.tails, data)
        caption += (
            f"Each row's learner is set against each column's. Bold marks a {item.tails}-tailed "
            "sign test with p of at most 0.05."
        )
    else:
        table = _list(records, titles, pairs, data)
        caption += (
            "The sign tests leave draws out; the one-tailed test asks whether the first learner "
            "wins more often. Bold marks p of at most 0.05."
        )
    caption += uncorrected_note(len(wanted)) + versions_note(view)
    if most := max(found.left_out for found in records.values()):
        caption += (
            f" A dataset is left out of a pair that lacks the scores to compare: at most {most}."
        )
    numbers: dict[tuple[str, ...], str] = {
        (metric if len(titles) > 1 else "", a, b, part): str(getattr(found, part))
        for metric in titles
        for a, b in pairs
        for found in [records[metric, a, b]]
        for part in ("win", "draw", "loss", "left_out")
        if part != "left_out" or found.left_out
    }
    shown = [(metric, a, b) for metric in titles for a, b in pairs]
    left_out = {key: records[key].left_out for key in shown if records[key].left_out}
    name = f"win_draw_loss-{'-'.join(titles)}"
    return ReportOutput(
        name, f"Win/draw/loss: {metrics}", caption, table, numbers=numbers, left_out=left_out
    )


def _pairs(learners: list[str], item: WinDrawLoss) -> list[tuple[str, str]]:
    # A study lists its baselines first, so each later learner is set against the earlier ones.
    pairs = [(a, b) for a, b in item.pairs] or list(combinations(reversed(learners), 2))
    if item.learner:
        pairs = [(item.learner, rival) for rival in learners]
    return [(a, b) for a, b in pairs if a != b and a in learners and b in learners]


def _list(
    records: _Records, titles: dict[str, str], pairs: list[tuple[str, str]], data: pd.DataFrame
) -> FormattedTable:
    any_left_out, several = any(found.left_out for found in records.values()), len(titles) > 1
    rows = []
    for a, b in pairs:
        for metric, title in titles.items():
            found = records[metric, a, b]
            tests = [p_entry(found.p_value(tails)) for tails in ("one", "two")]
            labels = [Entry(a), Entry(b), *[Entry(title)] * several]
            rows.append(
                [*labels, Entry(str(found)), *tests, *[Entry(str(found.left_out))] * any_left_out]
            )
    header = ["Learner", "Against", *["Metric"] * several, "W/D/L", "p, one tail", "p, two tails"]
    return FormattedTable(header + ["Left out"] * any_left_out, rows, data, 2 + several)


def _triangle(
    records: _Records, titles: dict[str, str], learners: list[str], tails: str, data: pd.DataFrame
) -> FormattedTable:
    several = len(titles) > 1
    rows = []
    for metric, title in titles.items():
        for place, a in enumerate(learners[1:], 1):
            found = [records[metric, a, b] for b in learners[:place]]
            entries = [Entry(str(each), each.p_of_leader(tails) <= 0.05) for each in found]
            blanks = [Entry("")] * (len(learners) - 1 - place)
            rows.append([*[Entry(title)] * several, Entry(a), *entries, *blanks])
    return FormattedTable(
        [*["Metric"] * several, "Learner", *learners[:-1]], rows, data, 1 + several
    )
