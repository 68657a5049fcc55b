"""The table of one metric or several, with a row per dataset."""

import numpy as np
import pandas as pd

from bayesbench.config.draw import DrawRule
from bayesbench.config.report import ScoreTable
from bayesbench.metrics.table import DECOMPOSITION, TIMES, is_rate
from bayesbench.report.output import BETTER, NO_VALUE, WORSE, Entry, FormattedTable, ReportOutput
from bayesbench.report.view import View
from bayesbench.report.wording import (
    count,
    fixed,
    listing,
    protocol_text,
    uncapitalised,
    versions_note,
)
from bayesbench.stats.ranks import mean_ranks
from bayesbench.stats.records import outcomes
from bayesbench.stats.versions import averaged

_DECIMALS = {"cll": 2, "leaves": 1, "rule_length": 2} | dict.fromkeys(TIMES, 5)
_SPREADS = {
    "sd": "the standard deviation over folds",
    "sd_repeats": "the standard deviation over repeats",
    "se": "the standard error over folds",
}


def score_table(view: View, item: ScoreTable) -> ReportOutput:
    panels = [_Panel(each, item) for each in view.per_metric()]
    labels = ["Dataset", "Size"] if view.is_curve else ["Dataset"]
    if len(panels) == 1:
        [panel] = panels
        rows = [[*map(Entry, key), *entries] for key, entries in panel.rows.items()]
        footer = [[Entry(key), *entries] for key, entries in panel.footer.items()]
        data = panel.values.rename_axis(columns=None).reset_index(allow_duplicates=True)
        table = FormattedTable([*labels, *view.learners], rows, data, len(labels), footer)
    else:
        table = _by_learner(panels, labels, view.learners)
    name = "-".join(panel.view.metric.name for panel in panels)
    title = listing([p.title if p is panels[0] else uncapitalised(p.title) for p in panels])
    return ReportOutput(name, title, _caption(title, panels, view, item), table)


class _Panel:
    """The entries of one metric."""

    def __init__(self, view: View, item: ScoreTable) -> None:
        self.view, name = view, view.metric.name
        self.title, self._decimals = view.metric.title, _DECIMALS.get(name, 4)
        self._item, self._scale = item, 1.0
        if item.percent and is_rate(name):
            self.title, self._scale, self._decimals = f"{self.title} (%)", 100.0, 2
        if item.per_example and name in TIMES and not view.is_curve:
            self.title = self.title.replace("(s)", "(microseconds per example)")
            self._scale, self._decimals = 1e6, 2
        self._decimals = self._decimals if item.decimals is None else item.decimals

        self.values = self._scaled(_by_size(view, "value") if view.is_curve else view.values())
        spreads = self._spreads().reindex_like(self.values)
        marks = self._marks().reindex_like(self.values)
        self.rows: dict[tuple[str, ...], list[Entry]] = {}
        for key, row in self.values.iterrows():
            label = (key[0], f"{key[1]:,}") if view.is_curve else (key,)
            self.rows[label] = [
                entry._replace(
                    spread="" if np.isnan(spread) else fixed(spread, self._decimals),
                    mark={1: BETTER, -1: WORSE}.get(mark, ""),
                )
                for entry, spread, mark in zip(
                    self._entries(row), spreads.loc[key], marks.loc[key], strict=True
                )
            ]
        self.footer: dict[str, list[Entry]] = {}
        if len(self.values) > 1 and not view.is_curve:
            if "mean" in item.summary:
                # A learner that lacks a dataset gets no mean: it would not compare with the rest.
                self.footer["Mean"] = self._entries(self.values.mean(skipna=False))
            if "rank" in item.summary:
                ranks = mean_ranks(self.ranked, view.metric.lower_is_better)
                self.footer["Mean rank"] = best_in_bold(ranks.reindex(view.learners), 2, True)

    @property
    def ranked(self) -> pd.DataFrame:
        """The values from which the mean ranks are taken."""
        return averaged(self.values, self.view.counted_as).dropna(axis=1, how="all").dropna()

    def _scaled(self, values: pd.DataFrame) -> pd.DataFrame:
        if self._item.per_example and not self.view.is_curve:
            values = self.view.per_example(values)
        return values * self._scale

    def _entries(self, row: pd.Series) -> list[Entry]:
        return best_in_bold(row, self._decimals, self.view.metric.lower_is_better)

    def _spreads(self) -> pd.DataFrame:
        kind, view = self._item.spread, self.view
        if kind is None:
            return self.values * np.nan
        if not view.is_curve:
            return self._scaled(view.spread(kind))
        return self._scaled(_by_size(view, "sd")) / (np.sqrt(view.repeats) if kind == "se" else 1)

    def _marks(self) -> pd.DataFrame:
        marks, view = self._item.marks, self.view
        if marks is None or marks.against not in view.learners or view.is_curve:
            return self.values * np.nan
        rule = DrawRule.parse(marks.draw)
        scores = view.scores(rule.needs_folds)
        return pd.DataFrame({n: outcomes(scores, n, marks.against, rule) for n in view.learners})


def best_in_bold(row: pd.Series, decimals: int, lower_is_better: bool) -> list[Entry]:
    texts = [fixed(value, decimals) for value in row]
    best = fixed(row.min() if lower_is_better else row.max(), decimals)
    return [Entry(text, text == best and row.count() > 1) for text in texts]


def _by_learner(panels: list[_Panel], labels: list[str], learners: list[str]) -> FormattedTable:
    """Return a table with a column per metric, and a row per dataset and learner."""
    blank = [Entry(NO_VALUE)] * len(learners)
    rows, footer = (
        [
            [
                *map(Entry, (*key, learner) if isinstance(key, tuple) else (key, learner)),
                *(getattr(panel, part).get(key, blank)[column] for panel in panels),
            ]
            for key in getattr(panels[0], part)
            for column, learner in enumerate(learners)
        ]
        for part in ("rows", "footer")
    )
    columns = {
        panel.view.metric.name: panel.values.rename_axis(columns="learner").stack(future_stack=True)
        for panel in panels
    }
    header = [*labels, "Learner", *(panel.title for panel in panels)]
    return FormattedTable(
        header, rows, pd.DataFrame(columns).reset_index(), len(labels) + 1, footer
    )


def _by_size(view: View, column: str) -> pd.DataFrame:
    rows = view.rows(view.results.summary)
    wide = rows.pivot(index=["dataset", "size"], columns="learner", values=column)
    order = {name: position for position, name in enumerate(view.datasets)}
    index = sorted(wide.index, key=lambda key: (order[key[0]], key[1]))
    return wide.loc[index].reindex(columns=view.learners)


def _ranked_datasets(panels: list[_Panel]) -> str:
    sizes = [len(panel.ranked) for panel in panels]
    if len(set(sizes)) == 1:
        return f"Ranks are over the {count(sizes[0], 'dataset')} that all learners have."
    each = [f"{n} in {uncapitalised(p.title)}" for n, p in zip(sizes, panels, strict=True)]
    return f"Ranks are over the datasets that all learners have: {listing(each)}."


def _caption(title: str, panels: list[_Panel], view: View, item: ScoreTable) -> str:
    spread = f", ± {_SPREADS[item.spread]}" if item.spread else ""
    if pooled := [panel.view.metric.name for panel in panels if panel.view.metric.pooled]:
        mixed = f"over folds (over repeats for {listing(pooled)})"
        spread = spread.replace(
            "over folds", "over repeats" if len(pooled) == len(panels) else mixed
        )
    best = "lowest" if view.metric.lower_is_better else "highest"
    parts = [
        f"{title} under {protocol_text(view.results.facts)}{spread}.",
        f"The {best} of each row is in bold." if len(panels) == 1 else "The best is in bold.",
    ]
    if item.spread and any(p.view.metric.name in DECOMPOSITION for p in panels):
        parts.append("For bias and variance, ± is the jackknife error over repeats.")
    if item.marks and item.marks.against in view.learners and not view.is_curve:
        parts.append(
            f"{BETTER} is better than {item.marks.against} and {WORSE} worse. A draw is "
            f"{DrawRule.parse(item.marks.draw).describe()}."
        )
    if any(panel.values.isna().any(axis=None) for panel in panels):
        parts.append(
            f"A dash ({NO_VALUE}) marks a value that was skipped, failed or does not apply."
        )
        if "Mean rank" in panels[0].footer:
            parts.append(_ranked_datasets(panels))
    if "Mean rank" in panels[0].footer and view.versions:
        parts.append(versions_note(view, "the mean rank").strip())
    if stand_ins := view.stand_ins:
        parts.append(f"Generated stand-ins for data that cannot be had: {', '.join(stand_ins)}.")
    return " ".join(parts)
