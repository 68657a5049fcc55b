"""Refuses jobs that would leak, never end, or not fit in memory or in the store."""

import numpy as np
from rich.filesize import decimal

from bayesbench.config.learners import ConfiguredLearner
from bayesbench.data.dataset import Dataset
from bayesbench.data.load import Request
from bayesbench.errors import BayesbenchError
from bayesbench.learners.registry import SPECS
from bayesbench.planning.plan import Plan, PlannedResult
from bayesbench.preprocess.column_steps import Encode, Select
from bayesbench.preprocess.preparation import Preparation, takes_bins
from bayesbench.preprocess.row_steps import Resample
from bayesbench.protocols.splits import Split
from bayesbench.workers.job import PROBABILITIES

MAX_TABLE_BYTES = 16 * 2**30
MAX_DAYS = 100
_LARGEST_BLOB = 10**9  # SQLite's limit, in bytes
_BESIDE = 4  # about the bytes of a row's position and classes, once compressed


def check_test_rows_unseen(request: Request, dataset: Dataset, steps: Preparation) -> None:
    """Refuse to fit on a dataset's own test set. An OpenML task's folds do not count as one."""
    has_test_set = dataset.own_splits is not None and not request.entry.openml_task
    if has_test_set and any(step.learns for step in steps.fitted_on("all")):
        raise BayesbenchError(
            f"`fit_on: all` would learn from the test set of {dataset.name}. Set "
            "`fit_on: train`, which the dataset's own `preprocess` can do for it alone."
        )


def check_smote(dataset: Dataset, steps: Preparation) -> None:
    """Refuse SMOTE on nominal data whose distances within a class would not fit in memory."""
    is_used = any(isinstance(step, Resample) and step.method == "smote" for step in steps.steps)
    if is_used and not len(dataset.table.schema.numeric):
        n_rows = int(np.sort(np.bincount(dataset.class_codes, minlength=2))[-2])
        if 8 * n_rows**2 > MAX_TABLE_BYTES:
            raise BayesbenchError(
                f"on {dataset.name}, SMOTE would hold the distances between {n_rows:,} nominal "
                f"rows, past the limit of {MAX_TABLE_BYTES // 2**30} GiB for a table. Use "
                "`resample: over`, or `sample`."
            )


def check_footprint(
    dataset: Dataset, n_test: int, learner: ConfiguredLearner, steps: Preparation
) -> None:
    check_smote(dataset, steps)
    schema = dataset.table.schema
    kept = next((int(s.k) for s in steps.steps if isinstance(s, Select)), len(schema.names))
    if spec := SPECS.get(learner.entry.learner):
        shape = len(dataset) - n_test, n_test, min(kept, len(schema.names)), len(dataset.classes)
        if (days := spec.cost(*shape, learner.params) / 86_400) > MAX_DAYS:
            raise BayesbenchError(
                f"on {dataset.name}, one job would take about {days:,.0f} days, past the limit of "
                f"{MAX_DAYS}. Lower its parameters, or list the dataset under `skip`."
            )
    tables = {
        f"probabilities of {len(dataset.classes):,} classes": (
            n_test * len(dataset.classes),
            "Check `target`, or use `merge_classes` or `sample`",
        )
    }
    forms = [step.method for step in steps.steps if isinstance(step, Encode)]
    forms += [step.input for step in steps.outside]
    if spec is None:
        forms.append(learner.entry.input or "one_hot")
    elif spec.matrix:
        forms.append(learner.params.get("encode", "one_hot"))
    if next((form for form in forms if form != "frame"), None) == "one_hot":
        bins = steps.cut.bins if takes_bins(steps.cut.method) else 1
        width = sum(sorted([*schema.n_values.tolist(), *[bins] * len(schema.numeric)])[-kept:])
        tables[f"{width:,} one-hot columns"] = (
            len(dataset) * width,
            "Drop any id column, or set `input: codes`",
        )
    for what, (size, hint) in tables.items():
        if 8 * size > MAX_TABLE_BYTES:
            raise BayesbenchError(
                f"on {dataset.name}, the {what} would take {8 * size / 2**30:,.0f} GiB, past the "
                f"limit of {MAX_TABLE_BYTES // 2**30} GiB for a table. {hint}."
            )


def check_volume(result: PlannedResult) -> None:
    size = _bytes(result, result.planned.resampling.splits[:1])
    if PROBABILITIES in result.task.extras and size > _LARGEST_BLOB:
        raise BayesbenchError(
            f"one test set of {result.names[0]} has {decimal(size)} of probabilities, and the "
            f"store takes {decimal(_LARGEST_BLOB)}. Use smaller test sets, or do without "
            "`predictions` and `pooled`."
        )


def volume_note(plans: list[Plan]) -> str:
    """Return a sentence on the room that kept probabilities take, or "" if none are kept."""
    in_store: dict[str, int] = {}
    in_files = n_rows = 0
    for plan in plans:
        for result in plan.results:
            if PROBABILITIES in result.task.extras and result not in plan.reused:
                splits = result.planned.resampling.splits
                size = _bytes(result, splits)
                in_store[result.task.key] = max(size, in_store.get(result.task.key, 0))
                if plan.config.study.predictions and not plan.is_further:
                    in_files, n_rows = in_files + size, n_rows + _rows(result, splits)
    stored = f"about {decimal(sum(in_store.values()))} in the store"
    if n_rows:
        return (
            f"Keeping {n_rows:,} predictions takes {stored}, and up to about "
            f"{decimal(in_files)} in predictions/."
        )
    return f"Pooled metrics keep the probabilities, which take {stored}." if in_store else ""


def _rows(result: PlannedResult, splits: list[Split]) -> int:
    return round(result.planned.resampling.n_test * len(splits))


def _bytes(result: PlannedResult, splits: list[Split]) -> int:
    return _rows(result, splits) * (8 * len(result.planned.dataset.classes) + _BESIDE)
