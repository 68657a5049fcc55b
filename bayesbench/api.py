"""The functions of the Python interface."""

import re
import warnings
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bayesbench.data.dataset import Dataset
from bayesbench.data.load import load_single
from bayesbench.data.remote.network import Downloader
from bayesbench.errors import BayesbenchError
from bayesbench.report.results import ForeignResults, Results
from bayesbench.storage.results import is_paper_folder
from bayesbench.support.console import message_console

if TYPE_CHECKING:
    import pandas as pd

_KEYWORDS = {
    "lower-is-better": "lower_is_better=True",
    "higher-is-better": "lower_is_better=False",
    "learners-in-rows": "learners_in_rows=True",
    "dataset-column": "`dataset_columns`",
    "learner-column": "`learner_columns`",
    "test-share": "`test_share`",
    "(metric|ignore|keep|folds)": r"`\1`",
}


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

    A dict may hold learners and metrics as objects. The options are those of `bayesbench run`.
    Jobs that fail raise nothing: they are listed in the result's `failures`, and their cells are
    left out of its `summary` and `folds`.
    """
    from bayesbench.experiment.workflow import StudyRun
    from bayesbench.planning.selection import Selection
    from bayesbench.workers.options import RunOptions

    for name, value in {"jobs": jobs, "repeats": repeats, "timeout": timeout}.items():
        if value is not None and value <= 0:
            raise BayesbenchError(f"{name} must be above 0, not {value}.")
    datasets, learners, rerun = map(_names, (datasets, learners, rerun))
    options = RunOptions(jobs, timeout, memory_limit, backend, scheduler)
    selection = Selection(datasets, learners, repeats, max_rows, rerun)
    study = StudyRun(config, Path(out) if out else None, selection, message_console(quiet), offline)
    return Results._of(study.run(options))


def open_results(folder: str | PathLike[str]) -> Results:
    """Open a results folder, without fitting or writing. A paper's stands for its main study."""
    from bayesbench.report.reopen import reopen

    path = Path(folder).expanduser()
    return Results._of(reopen(path / "main" if is_paper_folder(path) else path))


def compare(
    scores: "pd.DataFrame | str | PathLike[str]",
    *,
    metric: str | None = None,
    lower_is_better: bool | None = None,
    dataset_columns: Sequence[str] = (),
    learner_columns: Sequence[str] = (),
    ignore: Sequence[str] = (),
    keep: Sequence[str] = (),
    learners_in_rows: bool = False,
    folds: int | None = None,
    test_share: float | None = None,
    count_versions_apart: bool = False,
    quiet: bool = False,
) -> Results:
    """Take scores that were computed elsewhere, long or wide, as results. Nothing is written.

    The options are those of `bayesbench compare`. It prints how it has read the table.
    """
    import pandas as pd

    from bayesbench.comparison.foreign import as_results
    from bayesbench.comparison.reading import read_table
    from bayesbench.comparison.roles import Overrides

    if not isinstance(scores, pd.DataFrame | str | PathLike):
        kind = type(scores).__name__
        raise BayesbenchError(f"compare takes a DataFrame or a file's path, not this {kind}.")
    table = scores if isinstance(scores, pd.DataFrame) else Path(scores).expanduser()
    if isinstance(table, Path) and table.is_dir():
        raise BayesbenchError(f"{table} is a folder. Open it with bayesbench.open_results.")
    datasets, learners, ignore, keep = map(_names, (dataset_columns, learner_columns, ignore, keep))
    flags = Overrides(metric, lower_is_better, datasets, learners, ignore, keep, learners_in_rows)
    try:
        reading = read_table(table, flags)
        results, notes = as_results(reading, folds, test_share)
    except BayesbenchError as error:
        raise BayesbenchError(_with_keywords(str(error))) from None
    results.facts.config["count_versions_apart"] = count_versions_apart
    for sentence in (reading.sentence, *reading.notes, *notes):
        message_console(quiet).print(_with_keywords(sentence))
    return ForeignResults._of(results)


def _names(given: Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given


def _with_keywords(message: str) -> str:
    """The reader of scores names the command's flags as cures."""
    for flag, keyword in _KEYWORDS.items():
        message = re.sub(rf"--{flag}\b", keyword, message)
    return message
