"""Tries a classifier on a tiny table, and says what is wrong with it."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace

import numpy as np

from bayesbench.data.dataset import Dataset
from bayesbench.data.table import MISSING, Schema, Table
from bayesbench.errors import BayesbenchError
from bayesbench.protocols.splits import Split, SplitSettings, splitter_for
from bayesbench.support.seeds import frozen_stream
from bayesbench.usercode.snapshot import Snapshot
from bayesbench.workers.executor import Failed, Finished, Limits
from bayesbench.workers.job import Job, Task
from bayesbench.workers.pool import LocalExecutor
from bayesbench.workers.staging import scratch_folder, stage

_ROWS, _SECONDS = 120, 60.0
_UNSEEN = 200  # a code this far past the training codes overruns a table, however it is laid out
_INPUTS = {
    "one_hot": "an array of floats, with nominal columns one-hot",
    "codes": "an array of small integers. A test row may hold a code that no training row has, "
    "so write `fit(self, X, y, n_values)` to get each column's number of values",
    "frame": "a DataFrame with categoricals and perhaps NaN",
}


def try_out(name: str, task: Task, snapshots: Mapping[str, Snapshot]) -> list[str]:
    """Warnings; a failure is an error. It runs as a job, so a hang or a crash is caught too."""
    steps = replace(task.preparation, bins=min(task.preparation.bins, 3))
    settings = SplitSettings("folds", 1, 3, True)
    dataset = _tiny_dataset(settings, _UNSEEN if task.input == "codes" else 0)
    task = replace(task, data=dataset.fingerprint, settings=settings, preparation=steps, extras={})
    runs = []
    with scratch_folder() as folder:
        stage(folder, [(task, dataset, None)], snapshots)
        executor = LocalExecutor(1, Limits(_SECONDS))
        with closing(executor.run([[Job(task, Split(0))] * 2], folder)) as stream:
            for event in (event for events in stream for event in events):
                if isinstance(event, Failed):
                    raise BayesbenchError(_explain(name, task, event))
                if isinstance(event, Finished):
                    runs.append(event.outcome.scores)
    return [f"{name} {warning}" for warning in _warnings(*runs)]


def _warnings(first: dict[str, float | None], second: dict[str, float | None]) -> Iterator[str]:
    if first["rmse"] is None:
        yield "has no predict_proba, so it gets no RMSE."
    if any(first[metric] != second[metric] for metric in ("zero_one_loss", "rmse")):
        yield "answers differently each time. Give it a `random_state` argument, and use that."
    if (loss := first["zero_one_loss"] or 0) > 0.5:
        yield (
            f"gets {loss:.0%} of an easy table wrong. See that the columns of predict_proba "
            "follow `classes_`."
        )


def _explain(name: str, task: Task, failure: Failed) -> str:
    lines = failure.details.splitlines()
    places = [i for i, line in enumerate(lines) if f'File "{task.learner.module}"' in line]
    where = "".join(f"\n{line}" for line in lines[places[-1] :][:2]) if places else ""
    return (
        f"{name} fails on a table of {_ROWS} rows and three classes: {failure.reason}{where}\n"
        f"Its X is {_INPUTS[task.input or 'one_hot']}. `--input` chooses another form."
    )


def _tiny_dataset(settings: SplitSettings, n_unseen: int) -> Dataset:
    """Easy to learn, but with missing values, a constant, and a class that has no rows."""
    stream = frozen_stream("trial")
    y = np.arange(_ROWS, dtype=np.int32) % 3
    noise = np.where(stream.random_sample(_ROWS) < 0.1, MISSING, stream.randint(2, size=_ROWS))
    size = np.where(stream.random_sample(_ROWS) < 0.05, np.nan, y + stream.normal(0, 0.2, _ROWS))
    constant = np.zeros(_ROWS)
    constant[splitter_for(settings, y).test_rows(Split(0))[0]] = n_unseen
    schema = Schema(
        ("colour", "noise", "constant", "size"),
        (
            ("red", "green", "blue", "unseen"),
            ("no", "yes"),
            tuple(map(str, range(n_unseen + 1))),
            None,
        ),
    )
    table = Table.from_columns(schema, [y, noise, constant, size], _ROWS)
    return Dataset("trial", table, y, ("c", "a", "b", "absent"), "class")
