"""The further seeds that a verdict needs, and seeds.csv.gz, which keeps their scores."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from bayesbench.experiment.runner import Scored
from bayesbench.planning.plan import Plan, PlannedDataset
from bayesbench.planning.planner import Planner
from bayesbench.storage.folder import FolderWriter, Say
from bayesbench.storage.manifest import write_manifest
from bayesbench.storage.results import SEEDS, Results, write_table

RUNS = 10  # of the paper's protocol; a paper with so many repeats has them resampled
LARGE = 5000  # rows; chance moves a larger dataset's scores little, and its jobs cost most
FEW = 3  # repeats on a large dataset


def repeats_wanted(printed_repeats: int, is_large: bool = False) -> int:
    if printed_repeats >= RUNS:
        return printed_repeats
    return max(FEW, printed_repeats) if is_large else RUNS * printed_repeats


def further_plans(planner: Planner, plan: Plan, printed_repeats: int) -> Iterator[Plan]:
    """Their seeds and repeats follow from the study's own, so nobody chooses them."""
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


def read_seeds(results: Results) -> pd.DataFrame | None:
    return results.stored_table(SEEDS) if (results.folder / SEEDS).is_file() else None
