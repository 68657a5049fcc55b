"""predictions/<dataset>.parquet: what each learner said of each test row."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bayesbench.errors import BayesbenchError

if TYPE_CHECKING:
    import pandas as pd

FOLDER = "predictions"
PROBABILITY = "p:"  # before a class, in the name of its column


def read_predictions(path: Path, learners: Sequence[str], repeat: int | None) -> "pd.DataFrame":
    """Of all learners if none is named. `truth` and `predicted` list every declared class."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    filters: list[Any] = [("learner", "in", list(learners))] if learners else []
    filters += [] if repeat is None else [("repeat", "==", repeat)]
    try:
        with path.open("rb") as file:
            table = pq.read_table(file, filters=filters or None).to_pandas()
    except (OSError, pa.ArrowException) as error:
        why = getattr(error, "strerror", None) or str(error).rstrip(".")
        raise BayesbenchError(f"{path} cannot be read: {why}. Restore it, or run again.") from None
    classes = [name.removeprefix(PROBABILITY) for name in table if name.startswith(PROBABILITY)]
    for column in ("truth", "predicted"):
        table[column] = table[column].astype("category").cat.set_categories(classes)
    return table.astype({"learner": str})
