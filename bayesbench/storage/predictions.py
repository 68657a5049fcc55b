"""predictions/<dataset>.parquet: what each learner said of each test row."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, groupby
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

import numpy as np

from bayesbench.errors import BayesbenchError
from bayesbench.protocols.splits import Split
from bayesbench.support.files import safe_name
from bayesbench.workers.classes import class_values

if TYPE_CHECKING:
    import pandas as pd

FOLDER = "predictions"
PROBABILITY = "p:"  # before a class, in the name of its column
_GROUP_VALUES, _GROUP_SPLITS = 1_000_000, 2_000  # either ends a row group


class SplitPredictions(NamedTuple):
    """One split's predictions, with classes as positions in their declared order."""

    learner: str
    split: Split
    rows: np.ndarray
    truth: np.ndarray
    predicted: np.ndarray
    proba: np.ndarray | None


def read_predictions(file: BinaryIO, learners: Sequence[str], repeat: int | None) -> "pd.DataFrame":
    """Read the predictions of these learners, or all. Every declared class is a category."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    filters: list[Any] = [("learner", "in", list(learners))] if learners else []
    filters += [] if repeat is None else [("repeat", "==", repeat)]
    try:
        table = pq.read_table(file, filters=filters or None).to_pandas()
    except (OSError, pa.ArrowException) as error:
        why = getattr(error, "strerror", None) or str(error).rstrip(".")
        raise BayesbenchError(
            f"{file.name} cannot be read: {why}. Restore it, or run again."
        ) from None
    classes = [name.removeprefix(PROBABILITY) for name in table if name.startswith(PROBABILITY)]
    values = class_values(tuple(classes)).tolist()
    for column in ("truth", "predicted"):
        labels = table[column].astype("category").cat.set_categories(classes)
        table[column] = labels.cat.rename_categories(values)
    return table.astype({"learner": str})


def file_names(datasets: list[str]) -> dict[str, str]:
    """Return, by dataset, a legal path that is its own even where case is ignored."""
    files: dict[str, str] = {}
    taken = set()
    for dataset in datasets:
        stem = safe_name(dataset)
        stems = chain([stem], (f"{stem}-{number}" for number in count(2)))
        stem = next(each for each in stems if each.casefold() not in taken)
        taken.add(stem.casefold())
        files[dataset] = f"{FOLDER}/{stem}.parquet"
    return files


def write_predictions(
    file: BinaryIO, splits: Iterable[SplitPredictions], classes: Sequence[str], with_size: bool
) -> None:
    """Write a dataset's predictions, one row group at a time, each of one learner."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    numbers = ["repeat", "fold", *["size"] * with_size]
    label, labels = pa.dictionary(pa.int32(), pa.string()), pa.array(classes, pa.string())
    schema = pa.schema(
        {"learner": pa.string()}
        | dict.fromkeys([*numbers, "row"], pa.int32())
        | {"truth": label, "predicted": label}
        | {PROBABILITY + name: pa.float64() for name in classes}
    )

    def batch(each: SplitPredictions) -> Any:
        n = len(each.rows)
        columns = [pa.repeat(each.learner, n)]
        columns += [np.full(n, getattr(each.split, name), np.int32) for name in numbers]
        columns.append(each.rows.astype(np.int32))
        for codes in (each.truth, each.predicted):
            columns.append(pa.DictionaryArray.from_arrays(codes.astype(np.int32), labels))
        lacking = [pa.nulls(n, pa.float64())] * len(classes)
        columns += lacking if each.proba is None else list(each.proba.T)
        return pa.record_batch(columns, schema=schema)

    repetitive = ["learner", *numbers, "truth", "predicted"]
    options = {"compression": "zstd", "use_dictionary": repetitive}
    with pq.ParquetWriter(file, schema, **options) as writer:
        for group in _row_groups(splits, _GROUP_VALUES // len(schema)):
            writer.write_table(pa.Table.from_batches(map(batch, group), schema).combine_chunks())


def _row_groups(
    splits: Iterable[SplitPredictions], enough: int
) -> Iterator[list[SplitPredictions]]:
    for _, of_learner in groupby(splits, lambda each: each.learner):
        group, n_rows = [], 0
        for each in of_learner:
            group.append(each)
            n_rows += len(each.rows)
            if n_rows >= enough or len(group) >= _GROUP_SPLITS:
                yield group
                group, n_rows = [], 0
        if group:
            yield group
