"""Copies a plan's predictions from the store into its folder, a job at a time."""

from collections.abc import Iterator
from itertools import groupby

from bayesbench.planning.plan import Plan, PlannedDataset
from bayesbench.protocols.splits import splitter_for
from bayesbench.storage.folder import FolderWriter
from bayesbench.storage.predictions import SplitPredictions, file_names, write_predictions
from bayesbench.storage.store import Store
from bayesbench.workers.job import KEPT, Job


def export_predictions(plan: Plan, store: Store, writer: FolderWriter) -> dict[str, str]:
    """By dataset, the path of its file within the folder."""
    files = file_names([planned.dataset.name for planned in plan.datasets])
    for planned in plan.datasets:
        dataset, splits = planned.dataset, _of_dataset(plan, planned, store)
        with writer.drafted(files[dataset.name]) as file:
            write_predictions(file, splits, dataset.classes, plan.protocol.has_sizes)
    return files


def _of_dataset(plan: Plan, planned: PlannedDataset, store: Store) -> Iterator[SplitPredictions]:
    """As in the summary, a result that lacks any of its jobs is left out."""
    dataset, resampling = planned.dataset, planned.resampling
    splitter = splitter_for(resampling.settings, dataset._y, resampling.given)
    for result in (result for result in plan.results if result.planned is planned):
        stored = store.contents(result.task.key)
        for _, group in groupby(resampling.splits, lambda split: split.size):
            splits = list(group)
            if all(split in stored and stored[split].holds >= KEPT for split in splits):
                for split in splits:
                    rows = splitter.test_rows(split)
                    kept = store.predictions(Job(result.task, split), len(dataset.classes))
                    yield SplitPredictions(
                        result.learner.name,
                        split,
                        rows,
                        dataset._y[rows],
                        kept.predicted,
                        kept.proba,
                    )
