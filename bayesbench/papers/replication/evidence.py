"""Plans a study's further seeds, and gathers them with its own into the runs behind verdicts."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from bayesbench.config.report import MetricItem
from bayesbench.experiment.runner import Scored
from bayesbench.metrics.table import DECOMPOSITION, TIMES
from bayesbench.papers.replication.simulation import DatasetRuns, Runs
from bayesbench.planning.plan import Plan, PlannedDataset
from bayesbench.planning.planner import Planner
from bayesbench.protocols.table import read_protocol
from bayesbench.report.view import View
from bayesbench.storage.folder import FolderWriter, Say
from bayesbench.storage.manifest import DatasetFacts, write_manifest
from bayesbench.storage.results import SEEDS, Results, write_table

RUNS = 10  # of the paper's protocol; a paper with so many repeats has them resampled
LARGE = 5000  # rows; chance moves a larger dataset's scores little, and its jobs cost most
FEW = 3  # repeats on a large dataset
_COUNTS = ("leaves",)


def repeats_wanted(printed_repeats: int, is_large: bool = False) -> int:
    if printed_repeats >= RUNS:
        return printed_repeats
    return max(FEW, printed_repeats) if is_large else RUNS * printed_repeats


def further_plans(planner: Planner, plan: Plan, printed_repeats: int) -> Iterator[Plan]:
    """Yield the plans of more runs, whose seeds and repeats follow from the study's own."""
    study, protocol = plan.config.study, plan.protocol

    def changed(datasets: list[PlannedDataset], seed: int, **keys: Any) -> Plan:
        other = study.model_copy(update={"seed": seed, "reuse": [], **keys})
        requests = [replace(planned.request, seed=seed) for planned in datasets]
        return planner.plan("", replace(plan.config, study=other, variants={}), requests)

    if not protocol.grows_by_repeats:
        yield from (changed(plan.datasets, study.seed + run) for run in range(RUNS))
        return
    for is_large in (False, True):
        repeats = repeats_wanted(printed_repeats, is_large)
        datasets = [each for each in plan.datasets if (len(each.dataset) > LARGE) == is_large]
        if datasets and repeats > protocol.repeats:
            longer = protocol.model_copy(update={"repeats": repeats})
            yield changed(datasets, study.seed, protocol=longer)


def write_seeds(
    results: Results, scored: dict[Plan, Scored], metrics: Collection[str], say: Say
) -> None:
    """Write the folds of further repeats or, of whole runs, each run's value as its one fold."""
    parts = [
        (own.folds if plan.protocol.grows_by_repeats else own.summary.assign(repeat=0, fold=0))
        .drop(columns="sd", errors="ignore")
        .assign(seed=plan.config.study.seed)
        for plan, own in scored.items()
    ]
    recorded = results.facts.data_files
    writer = FolderWriter(results.folder, recorded, say)
    if parts:
        table = pd.concat(parts)
        columns = ["dataset", "learner", "seed", "repeat", "fold", "metric", "value", "size"]
        kept = table.loc[table["metric"].isin(metrics), [name for name in columns if name in table]]
        write_table(writer, SEEDS, kept)
    else:
        writer.remove(SEEDS)
    earlier = recorded.pop(SEEDS, None)
    recorded |= writer.written
    if recorded.get(SEEDS) != earlier:
        write_manifest(results.folder, results.facts)


class Evidence:
    """The runs of one study, for a paper that ran `printed_repeats` of its repeats."""

    def __init__(self, results: Results, printed_repeats: int) -> None:
        self.results, self.printed_repeats = results, printed_repeats
        self._protocol = read_protocol(results.facts.protocol)
        self._runs: dict[tuple[str, int | None], Runs] = {}

    def runs(self, metric: str, size: int | None = None) -> Runs:
        if (metric, size) not in self._runs:
            view = View(self.results, MetricItem(metric=metric))
            if metric in TIMES or not self._protocol.grows_by_repeats:
                datasets = self._whole_runs(view, size)
            elif metric in DECOMPOSITION:
                datasets = self._jackknifed(view)
            else:
                datasets = self._repeats(view, size)
            ratios = {name: self._overlap(facts) for name, facts in view.datasets.items()}
            by_name = {each.name: each for each in datasets}
            self._runs[metric, size] = Runs(
                by_name, view.learners, view.metric.lower_is_better, ratios
            )
        return self._runs[metric, size]

    def at_sizes(self, metric: str, learner: str, sizes: list[int]) -> Runs:
        """Return one learner's curve, with each size in the place of a learner. Lower wins."""
        each = [self.runs(metric, size) for size in sizes]
        column, datasets = each[0].position(learner), {}
        for name, first in each[0].datasets.items():
            points = [runs.datasets[name] for runs in each if name in runs.datasets]
            if len(points) == len(sizes):
                arrays: dict[str, Any] = {
                    field: np.stack([getattr(point, field)[..., column] for point in points], -1)
                    for field in ("mean", "deviation", "repeats", "folds")
                }
                datasets[name] = replace(first, **arrays)
        return Runs(
            datasets, [f"{size:,} training rows" for size in sizes], True, each[0].test_train_ratios
        )

    @property
    def has_printed_repeats(self) -> bool:
        return self._protocol.repeats == self.printed_repeats

    @cached_property
    def _seeds(self) -> pd.DataFrame | None:
        return self.results.stored_table(SEEDS) if (self.results.folder / SEEDS).is_file() else None

    def _further(self, view: View) -> pd.DataFrame | None:
        rows = None if self._seeds is None else view.rows(self._seeds)
        return None if rows is None or rows.empty else rows

    def _repeats(self, view: View, size: int | None) -> Iterator[DatasetRuns]:
        folds = view.folds(size)
        if (rows := self._further(view)) is not None:
            more = view.folds(size, rows)
            kept = [name for name in more.index.unique("dataset") if _agree(folds, more, name)]
            folds = pd.concat([folds.drop(kept, level="dataset"), more.loc[kept]]).sort_index()
        is_root, per_repeat = view.pooling == "root", view.runs(folds=folds)
        for name in view.datasets:
            if name in per_repeat.index:
                repeats, step = per_repeat.loc[name].to_numpy(), self._step(view, name)
                own = folds.loc[name]
                by_fold = own.reindex(pd.MultiIndex.from_product(map(own.index.unique, (0, 1))))
                # An OpenML task's splits are the same in every run.
                theirs = len(repeats) if view.datasets[name].own_splits else self.printed_repeats
                runs = DatasetRuns.of_repeats(name, repeats, theirs, step, is_root)
                yield replace(
                    runs, folds=by_fold.to_numpy().reshape(len(repeats), -1, own.shape[1])
                )

    def _jackknifed(self, view: View) -> Iterator[DatasetRuns]:
        values, errors = view.values(), view.values("sd")
        for name in view.datasets:
            mean, error = values.loc[name].to_numpy(), errors.loc[name].to_numpy()
            yield DatasetRuns(name, mean, error, view.repeats, view.repeats, self._step(view, name))

    def _whole_runs(self, view: View, size: int | None) -> Iterator[DatasetRuns]:
        """Yield a run per seed: the study's own, and the further runs if they repeat it."""
        own = view.values(size=size)
        others: list[pd.DataFrame] = []
        if (rows := self._further(view)) is not None:
            first, *further = (
                of_seed.pivot(index="dataset", columns="learner", values="value").reindex_like(own)
                for _, of_seed in rows.groupby("seed")
            )
            others = further if np.allclose(first, own, equal_nan=True) else others
        folds = view.folds(size)
        for name in view.datasets:
            runs = pd.DataFrame([run.reindex_like(own).loc[name] for run in (own, *others)])
            runs = runs[runs.notna().sum(axis=1) >= own.loc[name].notna().sum()]
            step = self._step(view, name) / view.repeats
            whole = DatasetRuns.of_repeats(name, runs.to_numpy(), 1, step)
            if name in folds.index:  # a t-test over folds has only the study's own to go by
                whole = replace(whole, folds=np.tile(folds.loc[name].to_numpy(), (len(runs), 1, 1)))
            yield whole

    def _overlap(self, dataset: DatasetFacts) -> float:
        """Return the corrected t-test's ratio, which on a curve is that of the whole pool."""
        if self._protocol.has_sizes:
            return dataset.test_rows / (dataset.rows - dataset.test_rows)
        return dataset.test_train_ratio

    def _step(self, view: View, dataset: str) -> float:
        """Return the least move of one repeat: a leaf in one fold, or else one test row."""
        splits = 1 if self._protocol.has_sizes else self._protocol.splits_per_repeat
        return 1 / (
            splits * (1 if view.metric.name in _COUNTS else view.datasets[dataset].test_rows)
        )


def _agree(own: pd.DataFrame, more: pd.DataFrame, dataset: str) -> bool:
    """Return whether the further runs repeat the study's own, and so are of this study."""
    if dataset not in own.index:
        return False
    first = own.loc[dataset]
    return np.allclose(more.loc[dataset].reindex_like(first), first, equal_nan=True)
