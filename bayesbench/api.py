"""The functions of the Python interface."""

import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from inspect import signature
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bayesbench.config.page import Page
from bayesbench.data.dataset import Dataset
from bayesbench.data.load import load_single
from bayesbench.data.remote.network import Downloader
from bayesbench.errors import BayesbenchError, check_known
from bayesbench.experiment.runner import Runner
from bayesbench.planning.selection import Selection
from bayesbench.report.results import ForeignResults, Results
from bayesbench.storage.results import study_folder
from bayesbench.support.console import message_console
from bayesbench.support.documents import Origin
from bayesbench.support.sections import validate
from bayesbench.workers.executor import RunOptions

if TYPE_CHECKING:
    import pandas as pd

    from bayesbench.artifact.verifying import Verified
    from bayesbench.papers.diagnosis.run import Diagnosed
    from bayesbench.papers.rebuild import Rebuilt
    from bayesbench.papers.replication.run import Replicated

PathName = str | PathLike[str]
_KEYWORDS = {
    "lower-is-better": "lower_is_better=True",
    "higher-is-better": "lower_is_better=False",
    "learners-in-rows": "learners_in_rows=True",
    "dataset-column": "`dataset_columns`",
    "learner-column": "`learner_columns`",
    "test-share": "`test_share`",
    "write-csv( FILE)?": "`write_csv`",
    "max-rows": "`max_rows`",
    "map THEIRS=OURS": "map={THEIRS: OURS}",
    "(metric|ignore|keep|folds|map)": r"`\1`",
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
    from bayesbench.experiment.workflow import PlannedStudy

    options = RunOptions(jobs, timeout, memory_limit, backend, scheduler)
    selection = _selection(datasets, learners, repeats, max_rows, rerun)
    with Runner(options, offline, quiet) as runner:
        return Results._of(PlannedStudy(config, _path(out), selection, runner).run())


def replicate(
    *papers: PathName, quick: bool = False, out: PathName | None = None, **options: Any
) -> dict[str, "Replicated"]:
    """Rerun papers, given by name or folder, and return their verdicts by name. By default, all.

    The other `options` are those of `run`.
    """
    from bayesbench.papers.replication.paper import load_paper, shipped_papers
    from bayesbench.papers.replication.run import plan_replication

    chosen = [load_paper(name) for name in dict.fromkeys(map(str, papers or shipped_papers()))]
    selection, runner = _prepare(**options)
    with runner:
        planned = plan_replication(chosen, _path(out), selection, runner, quick)
        planned.forecast()
        for line in planned.first_answers():
            runner.console.print(line)
        return {done.verdict.paper.name: done for done in planned.run()}


def diagnose(
    table: PathName,
    *,
    config: PathName | None = None,
    map: Mapping[str, str] | None = None,
    out: PathName | None = None,
    **options: Any,
) -> "Diagnosed":
    """Find the protocol that a table of scores fits. `table` is a file, or a paper's name.

    `config` is the study as stated, and `map` gives our names for the table's. The other `options`
    are those of `run`, and those by which `compare` reads a table.
    """
    from bayesbench.comparison.roles import Overrides
    from bayesbench.papers.diagnosis.run import match_notes, run_diagnosis
    from bayesbench.papers.diagnosis.sources import read_subject

    reading = {key: options.pop(key) for key in options.keys() & vars(Overrides())}
    lists = reading.keys() - {"metric", "write_csv"}
    reading |= {key: _names(reading[key]) for key in lists}
    selection, runner = _prepare(**options)
    with runner, _naming_keywords():
        subject = read_subject(
            str(table), Overrides(**reading), _path(config), map or {}, selection
        )
        for line in match_notes(subject):
            runner.console.print(_with_keywords(line))
        return run_diagnosis(subject, str(table), _path(out), selection, runner)


def challenge(
    target: str,
    *,
    paper: str,
    params: Mapping[str, Any] | None = None,
    name: str | None = None,
    input: str | None = None,
    times: bool = False,
    as_published: bool = False,
    out: PathName | None = None,
    **options: Any,
) -> Results:
    """Run one classifier, named as "file.py:Class" or "module:Class", against a paper's results.

    The other `options` are those of `run`. The folder also gets the study, as study.yaml.
    """
    from bayesbench.papers.challenge import Challenger, plan_challenge

    if not isinstance(target, str):
        raise BayesbenchError('challenge takes a name, such as "file.py:Class", and no object.')
    entry = Challenger(target, name, dict(params or {}), input)
    selection, runner = _prepare(**options)
    with runner:
        study = plan_challenge(entry, paper, _path(out), times, as_published, selection, runner)
        return Results._of(study.run())


def rebuild_report(
    folder: PathName | Sequence[PathName],
    *,
    out: PathName | None = None,
    config: PathName | None = None,
    page: str | dict[str, Any] | None = None,
    check: bool = False,
    quiet: bool = False,
) -> "Rebuilt":
    """Rebuild a folder's tables and figures without fitting, as `bayesbench report` does.

    With `out`, write there one section of a paper, for one folder or a list of them.
    """
    from bayesbench.papers.rebuild import join, rebuild

    given = [folder] if isinstance(folder, str | PathLike) else folder
    folders = [Path(each).expanduser() for each in given]
    if not folders or (len(folders) > 1 and not out):
        raise BayesbenchError("rebuild_report: give one folder, or several and `out`.")
    if out and config:
        raise BayesbenchError(
            "rebuild_report: `config` changes one folder's report. Apply it first, without `out`."
        )
    chosen = None if page is None else validate(Page, page, Origin("page"))
    console = message_console(quiet)
    if out:
        done = join(folders, Path(out).expanduser(), chosen, check, console)
    else:
        done = rebuild(folders[0], _path(config), chosen, check, console)
    done.results = Results._of(done.results)
    return done


def open_results(folder: str | PathLike[str]) -> Results:
    """Open a results folder, without fitting or writing. A paper's stands for its main study."""
    from bayesbench.report.reopen import reopen

    return Results._of(reopen(study_folder(Path(folder).expanduser())))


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
    write_csv: PathName | None = None,
    folds: int | None = None,
    test_share: float | None = None,
    count_versions_apart: bool = False,
    quiet: bool = False,
) -> Results:
    """Take scores that were computed elsewhere, long or wide, as results.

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
    flags = Overrides(
        metric, lower_is_better, datasets, learners, ignore, keep, learners_in_rows, write_csv
    )
    with _naming_keywords():
        reading = read_table(table, flags)
        results, notes = as_results(reading, folds, test_share)
    results.facts.config["count_versions_apart"] = count_versions_apart
    for sentence in (reading.sentence, *reading.notes, *notes):
        message_console(quiet).print(_with_keywords(sentence))
    return ForeignResults._of(results)


def pack(
    *folders: PathName | Sequence[PathName],
    out: PathName,
    with_data: bool = False,
    config: PathName | Sequence[PathName] = (),
    quiet: bool = False,
) -> Path:
    """Pack results folders into the zip file `out`, as `bayesbench pack` does, and return it."""
    from bayesbench.artifact import packing

    named = [path for each in folders for path in _paths(each)]
    return packing.pack(named, Path(out).expanduser(), with_data, _paths(config), quiet)


def verify(
    source: PathName,
    *,
    sample: bool | float = False,
    seed: int = 1,
    data: PathName | Sequence[PathName] = (),
    config: PathName | Sequence[PathName] = (),
    jobs: int | None = None,
    offline: bool = False,
    quiet: bool = False,
) -> "Verified":
    """Run an artifact or a results folder again, as `bayesbench verify` does. This runs its code.

    The result is true only if all agrees. Data that are missing or differ raise an error.
    """
    from bayesbench.artifact.verifying import DEFAULT_SHARE, Verifier

    size = DEFAULT_SHARE if sample is True else None if sample is False else sample
    verifier = Verifier(size, seed, _paths(data), _paths(config), jobs, offline, quiet)
    return verifier.verify(Path(source).expanduser())


def _prepare(
    *, offline: bool = False, quiet: bool = False, **given: Any
) -> tuple[Selection, Runner]:
    """Return the selection and the runner that the keywords of `run` describe."""
    chosen = {key: given.pop(key) for key in given.keys() & signature(_selection).parameters}
    check_known(given, signature(run).parameters.keys() - {"config"}, "there is no option")
    return _selection(**chosen), Runner(RunOptions(**given), offline, quiet)


def _selection(
    datasets: Sequence[str] = (),
    learners: Sequence[str] = (),
    repeats: int | None = None,
    max_rows: int | None = None,
    rerun: Sequence[str] = (),
) -> Selection:
    if repeats is not None and repeats <= 0:
        raise BayesbenchError(f"repeats must be above 0, not {repeats}.")
    return Selection(_names(datasets), _names(learners), repeats, max_rows, _names(rerun))


def _path(given: PathName | None) -> Path | None:
    return Path(given) if given else None


def _paths(given: PathName | Sequence[PathName]) -> list[Path]:
    names = [given] if isinstance(given, str | PathLike) else given
    return [Path(name).expanduser() for name in names]


def _names(given: Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given


@contextmanager
def _naming_keywords() -> Iterator[None]:
    try:
        yield
    except BayesbenchError as error:
        raise BayesbenchError(_with_keywords(str(error))) from None


def _with_keywords(message: str) -> str:
    """Return the message with a keyword in place of each flag that it names as a cure."""
    for flag, keyword in _KEYWORDS.items():
        message = re.sub(rf"--{flag}\b", keyword, message)
    return message
