"""The functions of the Python interface."""

import warnings
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from bayesbench._console import message_console
from bayesbench.data.dataset import Dataset
from bayesbench.data.remote.network import Downloader
from bayesbench.data.single import load_single
from bayesbench.errors import BayesbenchError
from bayesbench.storage.results import Results


def load_dataset(
    source: str | PathLike[str] | dict[str, Any] | None = None,
    *,
    offline: bool = False,
    **keys: Any,
) -> Dataset:
    """Load one dataset, by its name in the catalog, by its path, or by a config's dataset keys.

    >>> load_dataset("sklearn-iris")
    <Dataset sklearn-iris: 150 rows, 4 attributes, 3 classes>
    >>> load_dataset(generator="led", rows=200).X.shape
    (200, 7)
    """
    with Downloader(message_console(), offline) as network:
        dataset = load_single(source, keys, network, "load_dataset")
    for note in dataset.notes:
        warnings.warn(f"{dataset.name}: {note}", stacklevel=2)
    return dataset


def run(
    config: str | PathLike[str] | Mapping[str, Any],
    *,
    out: str | PathLike[str] | None = None,
    jobs: int | None = None,
    datasets: Sequence[str] = (),
    learners: Sequence[str] = (),
    repeats: int | None = None,
    max_rows: int | None = None,
    rerun: Sequence[str] = (),
    offline: bool = False,
    timeout: float | None = None,
    memory_limit: str | int | None = None,
    backend: str | None = None,
    scheduler: str | None = None,
    quiet: bool = False,
) -> Results:
    """Run a study, given as the path of a YAML file or as a dict, and write its results folder.

    The options are those of `bayesbench run`. Jobs that fail raise nothing: they are listed in
    the result's `failures`, and their cells are left out of its `summary` and `folds`.
    """
    from bayesbench.executors.options import RunOptions
    from bayesbench.experiment.workflow import StudyRun
    from bayesbench.planning.selection import Selection

    for name, value in {"jobs": jobs, "repeats": repeats, "timeout": timeout}.items():
        if value is not None and value <= 0:
            raise BayesbenchError(f"{name} must be above 0, not {value}.")
    datasets, learners, rerun = (
        [v] if isinstance(v, str) else v for v in (datasets, learners, rerun)
    )
    options = RunOptions(jobs, timeout, memory_limit, backend, scheduler)
    selection = Selection(datasets, learners, repeats, max_rows, rerun)
    study = StudyRun(config, Path(out) if out else None, selection, message_console(quiet), offline)
    return study.run(options)
