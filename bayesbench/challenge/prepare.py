"""The steps of a challenge before its run: the trial, then study.yaml."""

from dataclasses import replace
from pathlib import Path

from rich.console import Console

from bayesbench.challenge.study import Challenger, as_yaml, challenge_study, partial_study
from bayesbench.challenge.trial import try_out
from bayesbench.config.preprocess import preparation_of
from bayesbench.config.study import Config, config_from
from bayesbench.errors import BayesbenchError
from bayesbench.experiment.publish import check_folder_is_ours, choose_folder
from bayesbench.experiment.workflow import StudyRun
from bayesbench.learners.registry import SPECS
from bayesbench.planning.code import StudyCode
from bayesbench.planning.preflight import check_learner
from bayesbench.planning.selection import Selection
from bayesbench.protocols.splits import SplitSettings
from bayesbench.storage.folder import is_seal_broken, sealed
from bayesbench.support.documents import read_text
from bayesbench.support.files import write_atomically
from bayesbench.workers.job import Task

_SEAL = "# While this file is unedited, `challenge` may replace it: "


def prepare(
    challenger: Challenger,
    paper: str,
    folder: Path,
    with_times: bool,
    as_published: bool,
    selection: Selection,
    offline: bool,
    is_dry: bool,
    console: Console,
) -> StudyRun:
    file = folder / "study.yaml"
    whole = challenge_study(challenger, paper, folder, with_times, as_published)
    if is_seal_broken(file, _SEAL):
        raise BayesbenchError(
            f"{file} has been edited. Continue it with `bayesbench run {file}`, or choose "
            "another `--out`."
        )
    check_folder_is_ours(folder)
    given, origin = read_text(as_yaml(whole), str(file))
    # Mistakes in it are those of the command line, since the file is not there yet.
    config = config_from(
        given, replace(origin, file="challenge", folder=folder.resolve(), lines={})
    )
    name = config.learners[-1].name
    for warning in _check(config):
        console.print(f"Warning: {warning}")
    console.print(f"{name} runs on a tiny table.")
    if selection.learners:
        selection = replace(selection, learners=[*selection.learners, name])
    study = StudyRun(config, folder, selection, console, offline)
    [plan] = study.plans
    rerun = [c for c in plan.results if c not in plan.reused and c.learner.name != name]
    if rerun and not (with_times or selection.rerun):
        datasets = ", ".join(dict.fromkeys(result.planned.dataset.name for result in rerun))
        why = "where the data, the repeats or a library differ"
        if whole != challenge_study(challenger, paper, folder, with_times, as_published=True):
            why = (
                "where the paper's preprocessing learnt from the test rows too, which it does not "
                "here (`--as-published` follows the paper), or where the data differ"
            )
        console.print(f"The rivals run again {why}: {datasets}.")
    if not is_dry and choose_folder(study.plans, folder) == folder:
        write_atomically(file, sealed(as_yaml(partial_study(whole, plan)), _SEAL).encode())
    return study


def _check(config: Config) -> list[str]:
    learner = config.learners[-1]
    code, spec = StudyCode(), SPECS.get(learner.entry.learner)
    reference = code.find(spec.target if spec else learner.entry.learner, config.origin.folder)
    if spec is None:
        check_learner(code, learner, reference, config.origin)
    steps = preparation_of(config.study.preprocess)
    task = Task(
        "", SplitSettings("folds", 1), steps, reference, learner.params, learner.entry.input
    )
    return try_out(learner.name, task, code.snapshots)
