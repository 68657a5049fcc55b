"""The disk space that kept predictions take, known before any job runs."""

from rich.filesize import decimal

from bayesbench.errors import BayesbenchError
from bayesbench.planning.plan import Plan, Result
from bayesbench.protocols.splits import Split
from bayesbench.workers.job import PROBABILITIES

_LARGEST_BLOB = 10**9  # SQLite's limit, in bytes
_BESIDE = 4  # about the bytes of a row's position and classes, once compressed


def check_volume(result: Result) -> None:
    size = _bytes(result, result.planned.resampling.splits[:1])
    if PROBABILITIES in result.task.extras and size > _LARGEST_BLOB:
        raise BayesbenchError(
            f"one test set of {result.names[0]} has {decimal(size)} of probabilities, and the "
            f"store takes {decimal(_LARGEST_BLOB)}. Use smaller test sets, or do without "
            "`predictions` and `pooled`."
        )


def volume_note(plans: list[Plan]) -> str:
    """Empty if no probabilities are kept."""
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


def _rows(result: Result, splits: list[Split]) -> int:
    return round(result.planned.resampling.n_test * len(splits))


def _bytes(result: Result, splits: list[Split]) -> int:
    return _rows(result, splits) * (8 * len(result.planned.dataset.classes) + _BESIDE)
