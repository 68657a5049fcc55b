"""The part of a study's results that one report item shows."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from bayesbench.config.report import Item, ScoreTable, Subset, learners_named
from bayesbench.config.report_check import has_groups, no_fold_values
from bayesbench.config.vary import Point, points_of
from bayesbench.metrics.table import DECOMPOSITION, METRICS, TIMES, Pooling
from bayesbench.protocols.table import read_protocol
from bayesbench.report.user_code import UserCode
from bayesbench.report.versions import versions_among
from bayesbench.stats.records import Scores
from bayesbench.stats.versions import averaged
from bayesbench.storage.manifest import DatasetFacts, MetricFacts
from bayesbench.storage.results import Results


@dataclass(frozen=True)
class View:
    results: Results
    item: Item
    metric_name: str | None = None  # in place of the item's
    code: UserCode | None = None  # of a user's item, if it may be run

    @cached_property
    def datasets(self) -> dict[str, DatasetFacts]:
        """Return what the manifest says of each dataset, in the item's order."""
        known = self.results.facts.datasets
        wanted = self.item.datasets or self.results.facts.dataset_names
        named = {f.name: f for name in wanted for f in known if name in (f.name, f.group)}
        names = (self.item.subset or Subset()).select(named)
        if self.item.order != "config":
            by_rows = self.item.order == "rows"
            names.sort(key=lambda name: named[name].rows if by_rows else name.casefold())
        return {name: named[name] for name in names}

    @cached_property
    def versions(self) -> list[list[str]]:
        """Return each set of its datasets that a test over datasets counts once."""
        return versions_among(self.datasets, self.results.facts)

    @cached_property
    def counted_as(self) -> dict[str, str]:
        """Return, for each dataset in a set of versions, the name of the set."""
        return {name: f"{each[0]} (+{len(each) - 1})" for each in self.versions for name in each}

    @property
    def n_counted(self) -> int:
        """Return the number of its datasets, with the versions of one counted once."""
        return len(self.datasets) - len(self.counted_as) + len(self.versions)

    @property
    def stand_ins(self) -> list[str]:
        """Return the generated datasets that take the place of ones that cannot be had."""
        return [name for name, facts in self.datasets.items() if facts.stand_in]

    @cached_property
    def learners(self) -> list[str]:
        grids = self.results.facts.grids
        names = learners_named(self.item.shown_learners or grids, grids)
        first = self.item.first if isinstance(self.item, ScoreTable) else None
        return sorted(names, key=lambda name: name != first)

    @cached_property
    def metric(self) -> MetricFacts:
        metrics = self.results.facts.metrics
        listed = [name for _, name in self.item.named("metric")]
        wanted = self.metric_name or (listed or [metrics[0].name])[0]
        return next(metric for metric in metrics if metric.name == wanted)

    def of(self, metric: str) -> "View":
        return replace(self, metric_name=metric)

    def per_metric(self) -> list["View"]:
        return [self.of(name) for _, name in self.item.named("metric")] or [self]

    def focus_and_rivals(self, learner: str | None) -> tuple[str, list[str]]:
        """Return that learner or the last, and its rivals: none, if the run left it out."""
        focus = learner or self.learners[-1]
        scored = [name for name, values in self.values().items() if values.notna().any()]
        return focus, [name for name in scored if name != focus and focus in scored]

    @property
    def is_run(self) -> bool:
        """Return whether a run made these scores, and not another program."""
        return "kind" in self.results.facts.protocol

    @property
    def is_curve(self) -> bool:
        return "size" in self.results.summary

    @property
    def repeats(self) -> int:
        return self.results.facts.protocol["repeats"]

    def rows(self, table: pd.DataFrame) -> pd.DataFrame:
        table = table[table["metric"] == self.metric.name]
        return table[table["dataset"].isin(self.datasets) & table["learner"].isin(self.learners)]

    def values(self, column: str = "value", size: int | None = None) -> pd.DataFrame:
        """Return datasets by learners; for a learning curve, at that size or the largest."""
        rows = self.rows(self.results.summary)
        rows = rows[rows["size"] == size] if size else self._at_largest_size(rows)
        return self._in_order(rows.pivot(index="dataset", columns="learner", values=column))

    def counted_values(self) -> pd.DataFrame:
        """Return the values for a test over datasets: the versions of one are averaged."""
        return averaged(self.values(), self.counted_as)

    def per_example(self, values: pd.DataFrame) -> pd.DataFrame:
        """Return times divided by the rows that one split trains or tests on."""
        if self.metric.name not in TIMES:
            return values
        key = "test_rows" if self.metric.name == "test_time" else "train_rows"
        return values.div([getattr(self.datasets[name], key) for name in values.index], axis=0)

    def folds(self, size: int | None = None, table: pd.DataFrame | None = None) -> pd.DataFrame:
        """Return a row per (dataset, repeat, fold), and a column per learner."""
        rows = self.rows(self.results.folds if table is None else table)
        rows = rows[rows["size"] == size] if size else self._at_largest_size(rows)
        wide = rows.pivot(index=["dataset", "repeat", "fold"], columns="learner", values="value")
        return wide.reindex(columns=self.learners).sort_index()

    @property
    def pooling(self) -> Pooling:
        name = self.metric.name
        is_built_in = name in METRICS and self.metric.title != name  # a user's has no other title
        return METRICS[name].pooling if is_built_in else self.metric.pooling

    def runs(self, repeats: int = 1, folds: pd.DataFrame | None = None) -> pd.DataFrame:
        """Return the values of each disjoint run of so many repeats, by (dataset, run)."""
        if folds is None:
            folds, whole = self.folds(), self.repeats // repeats * repeats
            folds = folds[folds.index.get_level_values("repeat") < whole]
        names, repeat, fold = (folds.index.get_level_values(level) for level in range(3))
        pooling = self.pooling
        weights = np.ones(len(folds))
        k = self.results.facts.protocol.get("folds")
        if k and pooling != "folds":  # the first folds hold the rows that are left over
            sizes = {n: k if f.own_splits else f.rows for n, f in self.datasets.items()}
            rows = np.array([sizes[name] for name in names], dtype=int)
            weights = rows // k + (fold.to_numpy() < rows % k)
        power = 2 if pooling == "root" else 1
        keys = [names, pd.Index(repeat // repeats, name="run")]
        sums = (folds**power).mul(weights, axis=0).groupby(keys).sum(min_count=1)
        return (sums / folds.notna().mul(weights, axis=0).groupby(keys).sum()) ** (1 / power)

    def spread(self, kind: str) -> pd.DataFrame:
        """Return `sd` over folds, `sd_repeats` or `se`; for bias and variance, the jackknife."""
        if kind == "sd" or self.metric.name in DECOMPOSITION:
            return self.values("sd")
        if kind == "sd_repeats":
            return self._in_order(self.runs().groupby("dataset").std())
        return self.values("sd") / np.sqrt(self._in_order(self.folds().groupby("dataset").count()))

    def scores(self, with_folds: bool = False) -> Scores:
        ratios = {name: facts.test_train_ratio for name, facts in self.datasets.items()}
        folds = self.folds() if with_folds else None
        return Scores(self.values(), self.metric.lower_is_better, folds, ratios, self.counted_as)

    def why_not(self, test: str, datasets: list[str] | None = None) -> str | None:
        """Return why the protocol, the metric or the splits rule out a test, or else None."""
        if self.is_run and (reason := read_protocol(self.results.facts.protocol).why_not(test)):
            return reason
        if test == "mcnemar":
            grouped = [name for name in datasets or self.datasets if self.datasets[name].grouped]
            return has_groups(grouped[0]) if grouped else None
        if self.metric.pooled or not self._splits:
            return no_fold_values(self.metric.name)
        for name in datasets or self._splits:
            if name in self.metric.pooled_on:
                return (
                    f"on {name}, a test fold lacks a class, so {no_fold_values(self.metric.name)}"
                )
            splits = self._splits.get(name, [])
            if sum(splits) < 2:
                return f"{name} has scores on only one split, and the test needs several."
            if test == "5x2cv" and splits != [2] * 5:
                return f"the 5x2cv test needs exactly 5 repeats of 2 folds, which {name} lacks."
            if test == "corrected_t" and not self.datasets[name].test_train_ratio > 0:
                return (
                    f"the share of test rows is not known for {name}. Give `--folds` or "
                    "`--test-share`, or in Python `folds=` or `test_share=`."
                )
        return None

    @cached_property
    def _splits(self) -> dict[str, list[int]]:
        """Return, by dataset, how many folds of each repeat have a value."""
        rows = self.rows(self.results.folds).dropna(subset="value")
        folds = rows.groupby(["dataset", "repeat"])["fold"].nunique()
        return {str(name): own.tolist() for name, own in folds.groupby("dataset")}

    def _in_order(self, wide: pd.DataFrame) -> pd.DataFrame:
        index = pd.Index(list(self.datasets), name="dataset")
        return wide.reindex(index=index, columns=self.learners).astype(float)

    def _at_largest_size(self, rows: pd.DataFrame) -> pd.DataFrame:
        if not self.is_curve:
            return rows
        largest = self.results.summary.groupby("dataset")["size"].max()
        return rows[rows["size"] == rows["dataset"].map(largest)]


def seed_variants(results: Results) -> dict[str, Results]:
    """Return the variants that are the same study under another seed."""

    def settings(each: Results) -> dict[str, Any]:
        config = each.facts.config
        aside = ("name", "description", "seed", "report", "page", "count_versions_apart", "vary")
        return {key: value for key, value in config.items() if key not in aside}

    return {
        name: each
        for name, each in results.variants.items()
        if settings(each) == settings(results)
        and each.facts.config["seed"] != results.facts.config["seed"]
    }


def varied(results: Results) -> list[Point]:
    """Return each value of the study's `vary`."""
    return list(points_of(results.facts.config.get("vary", {})))
