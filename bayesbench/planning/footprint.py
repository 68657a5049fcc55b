"""Refuses a job whose tables could not fit in memory, or that could never end."""

from bayesbench.config.learners import ConfiguredLearner
from bayesbench.data.dataset import Dataset
from bayesbench.errors import BayesbenchError
from bayesbench.learners.registry import SPECS
from bayesbench.preprocess.preparation import Preparation, takes_bins

MAX_TABLE_BYTES = 16 * 2**30
MAX_DAYS = 100


def check_footprint(
    dataset: Dataset, n_test: int, learner: ConfiguredLearner, steps: Preparation
) -> None:
    schema = dataset._table.schema
    if spec := SPECS.get(learner.entry.learner):
        shape = len(dataset) - n_test, n_test, len(schema.names), len(dataset.classes)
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
    if learner.entry.learner not in SPECS and learner.entry.input in (None, "one_hot"):
        bins = steps.bins if takes_bins(steps.method) else 1
        width = int(schema.n_values.sum()) + bins * len(schema.numeric)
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
