"""Sets one classifier against a shipped study, after trying it on a tiny table."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from bayesbench.config.preprocess import Preprocess, preparation_of
from bayesbench.config.report import GoalDifference, MetricItem
from bayesbench.config.study import config_from
from bayesbench.data.dataset import Dataset
from bayesbench.data.table import MISSING, Schema, Table
from bayesbench.errors import BayesbenchError, check_known
from bayesbench.experiment.publish import check_folder_is_ours, choose_folder
from bayesbench.experiment.runner import Runner
from bayesbench.experiment.workflow import PlannedStudy
from bayesbench.learners.registry import SPECS
from bayesbench.metrics.table import METRICS
from bayesbench.planning.plan import Plan
from bayesbench.planning.planner import make_plans
from bayesbench.planning.reuse import shipped_results
from bayesbench.planning.selection import Selection
from bayesbench.preprocess.preparation import takes_bins
from bayesbench.protocols.holdout import Holdout
from bayesbench.protocols.splits import Split, splitter_for
from bayesbench.report.contents import file_name
from bayesbench.report.view import View
from bayesbench.stats.ranks import mean_ranks
from bayesbench.storage.folder import is_seal_broken, sealed
from bayesbench.storage.results import Results, open_results
from bayesbench.support.documents import Origin, read_text, shorthand, to_yaml
from bayesbench.support.files import relative_path, safe_name, write_atomically
from bayesbench.support.seeds import frozen_stream
from bayesbench.usercode.reference import locate
from bayesbench.workers.executor import Failed, RunOptions

_MOST_PLOTTED = 12  # rivals; of more, only the best are drawn
HEADER = """\
# Written by `bayesbench challenge`. Add a baseline, an ablation or a dataset, then continue with
#     bayesbench run study.yaml
# Results that the shipped study holds are taken from there; only the rest is run.
"""
_SEAL = "# While this file is unedited, `challenge` may replace it: "
_ROWS, _SECONDS, _SEED = 120, 60.0, 1
_HOLDOUT = Holdout(kind="holdout")
_UNSEEN = 200  # a code this far past the training codes overruns a table, however it is laid out
_INPUTS = {
    "one_hot": "an array of floats, with nominal columns one-hot",
    "codes": "an array of small integers. A test row may hold a code that no training row has, "
    "so write `fit(self, X, y, n_values)` to get each column's number of values",
    "frame": "a DataFrame with categoricals and perhaps NaN",
}


@dataclass(frozen=True)
class Challenger:
    target: str  # module:Class, file.py:Class, or a learner of ours
    name: str | None
    params: dict[str, Any]
    input: str | None

    @property
    def default_name(self) -> str:
        return self.name or self.target.rpartition(":")[2]

    def entry(self, folder: Path, taken: list[str]) -> dict[str, Any]:
        name, target = self.default_name, self.target
        if name in taken:
            if self.name:
                raise BayesbenchError(f"--name: the paper has a learner '{name}'. Choose another.")
            name += "-new"
        if ":" in target:
            module, attribute, _ = locate(target, Path())
            if module.endswith(".py"):
                target = f"{relative_path(Path(module), folder.resolve())}:{attribute}"
        elif target not in SPECS:
            raise BayesbenchError(f"write '{target}' as file.py:Class or module:Class.")
        entry = {"name": name, "learner": target, "params": self.params, "input": self.input}
        return {key: value for key, value in entry.items() if value}


def challenge_study(
    challenger: Challenger, paper: str, folder: Path, with_times: bool, as_published: bool = False
) -> dict[str, Any]:
    """Return the config of the paper's study, with the challenger as its last learner.

    Preprocessing learns from the training rows alone, unless the study is wanted `as_published`.
    """
    check_known([paper], shipped_results(), "--paper: there is no")
    results = open_results(shipped_results()[paper])
    manifest, config = results.facts, results.facts.config
    rivals = manifest.learner_names
    entry = challenger.entry(folder, rivals)
    held = manifest.metric_names
    metrics = [name for name in held if METRICS[name].needs in ("labels", "probabilities")]
    study = {
        "name": folder.resolve().name,
        "description": f"{entry['name']} against the learners of {paper}, on the same folds.",
        "out": ".",
        "reuse": paper,
        "seed": config["seed"],
        "datasets": [shorthand(dataset, "dataset") for dataset in config["datasets"]],
        "preprocess": config.get("preprocess"),
        "protocol": config["protocol"],
        "learners": [*(shorthand(rival, "learner") for rival in config["learners"]), entry],
        "metrics": metrics,
        "report": _report(entry["name"], metrics, results, with_times),
    }
    study = {key: value for key, value in study.items() if value is not None}
    return study if as_published else _fitted_on_training_rows(study)


def _fitted_on_training_rows(part: Any) -> Any:
    """Return a part of a config with every `fit_on` set to `train`."""
    if isinstance(part, list):
        return [_fitted_on_training_rows(each) for each in part]
    if not isinstance(part, dict):
        return part
    return {
        key: "train" if key == "fit_on" else _fitted_on_training_rows(value)
        for key, value in part.items()
    }


def partial_study(study: dict[str, Any], plan: Plan) -> dict[str, Any]:
    """Return the part that was run, so that `run` goes on from there and starts nothing unasked."""
    positions = sorted({planned.request.position for planned in plan.datasets})
    datasets = study["datasets"] if plan.unavailable else [study["datasets"][p] for p in positions]
    places = sorted({int(learner.place[1]) for learner in plan.learners})
    kept = {planned.request.name for planned in plan.datasets} | {c.name for c in plan.learners}

    def trimmed(entry: Any) -> Any:
        """Return the entry without the names of what is gone."""
        if not isinstance(entry, dict):
            return entry
        lists = {key: entry[key] for key in ("skip", "without", "learners") if key in entry}
        entry = entry | {key: [n for n in names if n in kept] for key, names in lists.items()}
        entry |= {"subset": trimmed(entry["subset"])} if "subset" in entry else {}
        return {key: value for key, value in entry.items() if value != []}

    return study | {
        "datasets": datasets,
        "protocol": study["protocol"] | {"repeats": plan.protocol.repeats},
        "learners": [trimmed(study["learners"][place]) for place in places],
        "report": [trimmed(item) for item in study["report"]],
    }


def as_yaml(study: dict[str, Any]) -> str:
    return HEADER + to_yaml(study)


def _report(name: str, metrics: list[str], shipped: Results, with_times: bool) -> list[Any]:
    """Return the report's items, with the shipped study's draw rule and its ranked datasets."""
    theirs = {item["kind"]: item for item in reversed(shipped.facts.config.get("report", []))}
    rule = {key: v for key, v in theirs.get("win_draw_loss", {}).items() if key == "draw"}
    scope = {key: v for key, v in theirs.get("critical_difference", {}).items() if key == "subset"}
    view = View(shipped, MetricItem())
    plotted: dict[str, Any] = {"learner": name}
    if is_crowded := len(view.learners) > _MOST_PLOTTED:
        ranks = mean_ranks(view.values(), view.metric.lower_is_better)
        plotted["learners"] = [*ranks.nsmallest(_MOST_PLOTTED // 2).index, name]
    records = {"kind": "win_draw_loss", "learner": name, **rule, **scope}
    goals = {"kind": "goal_difference", **plotted, **rule, **scope}
    if scope:  # which would rename the files that users' papers include
        goals["name"] = file_name(GoalDifference(**rule), f"goal_difference-{metrics[0]}")
    return [
        *[{"kind": "leaderboard", "learner": name, **scope}] * is_crowded,
        {"kind": "table", "first": name, "summary": ["mean", "rank"]},
        records,
        {"kind": "wilcoxon", "learner": name, **scope},
        {"kind": "critical_difference", **scope},
        goals,
        {"kind": "scatter", **plotted},
        *({"kind": "table", "first": name, "metric": metric} for metric in metrics[1:]),
        *(records | {"metric": metric} for metric in metrics[1:]),
        *[{"kind": "timing"}] * with_times,
    ]


def plan_challenge(
    challenger: Challenger,
    paper: str,
    out: Path | None,
    with_times: bool,
    as_published: bool,
    selection: Selection,
    runner: Runner,
    is_dry: bool = False,
) -> PlannedStudy:
    """Try the challenger on a tiny table, then plan its study and write that as study.yaml."""
    paper, console = paper.lower(), runner.console
    folder = out or Path("results", safe_name(f"{challenger.default_name}-{paper}"))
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
    origin = replace(origin, file="challenge", folder=folder.resolve(), lines={})
    config = config_from(given, origin)
    name = config.learners[-1].name
    for warning in _try_out(given, origin):
        console.print(f"Warning: {name} {warning}")
    console.print(f"{name} runs on a tiny table.")
    if selection.learners:
        selection = replace(selection, learners=[*selection.learners, name])
    study = PlannedStudy(config, folder, selection, runner)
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


def _try_out(study: dict[str, Any], origin: Origin) -> Iterator[str]:
    """Run the study's last learner twice on a tiny table. Yield warnings, and refuse a failure."""
    entry = study["learners"][-1]
    tiny = _tiny_dataset(_UNSEEN if entry.get("input") == "codes" else 0)
    cut = preparation_of(Preprocess(**study.get("preprocess", {}))).cut
    few_bins = {"discretize": {"bins": 3}} if takes_bins(cut.method) else None
    trial = {
        "datasets": [{"data": tiny, "preprocess": few_bins}],
        "learners": [entry],
        "seed": _SEED,
        "protocol": _HOLDOUT,
        "metrics": ["zero_one_loss", "rmse"],
        "report": [],
    }
    config = config_from(trial | {k: study[k] for k in study.keys() & {"preprocess"}}, origin)
    runs = []
    # A runner of its own, since the trial stays on this machine and has its own time-out.
    with (
        Runner(RunOptions(1, _SECONDS), quiet=True) as runner,
        TemporaryDirectory(prefix="bayesbench-") as scratch,
        runner.storing_in(Path(scratch)),
    ):
        plans = make_plans(config, Selection(), runner.downloader)
        for _ in range(2):
            [scored] = runner.score(plans, rerun=[entry["name"]])
            if scored.failures:
                raise BayesbenchError(_explain(entry["name"], scored.failures[0]))
            runs.append(dict(zip(scored.summary["metric"], scored.summary["value"], strict=True)))
    first, second = runs
    if "rmse" not in first:
        yield "has no predict_proba, so it gets no RMSE."
    if any(first.get(metric) != second.get(metric) for metric in ("zero_one_loss", "rmse")):
        yield "answers differently each time. Give it a `random_state` argument, and use that."
    if (loss := first["zero_one_loss"]) > 0.5:
        yield (
            f"gets {loss:.0%} of an easy table wrong. See that the columns of predict_proba "
            "follow `classes_`."
        )


def _explain(name: str, failure: Failed) -> str:
    task, lines = failure.job.task, failure.details.splitlines()
    places = [i for i, line in enumerate(lines) if f'File "{task.learner.module}"' in line]
    where = "".join(f"\n{line}" for line in lines[places[-1] :][:2]) if places else ""
    return (
        f"{name} fails on a table of {_ROWS} rows and three classes: {failure.reason}{where}\n"
        f"Its X is {_INPUTS[task.input or 'one_hot']}. `--input` chooses another form."
    )


def _tiny_dataset(n_unseen: int) -> Dataset:
    """Return an easy table, but with missing values, a constant, and a class that has no rows."""
    stream = frozen_stream("trial")
    y = np.arange(_ROWS, dtype=np.int32) % 3
    noise = np.where(stream.random_sample(_ROWS) < 0.1, MISSING, stream.randint(2, size=_ROWS))
    size = np.where(stream.random_sample(_ROWS) < 0.05, np.nan, y + stream.normal(0, 0.2, _ROWS))
    constant = np.zeros(_ROWS)
    schema = Schema(
        ("colour", "noise", "constant", "size"),
        (
            ("red", "green", "blue", "unseen"),
            ("no", "yes"),
            tuple(map(str, range(n_unseen + 1))),
            None,
        ),
    )

    def dataset() -> Dataset:
        table = Table.from_columns(schema, [y, noise, constant, size], _ROWS)
        return Dataset("trial", table, y, ("c", "a", "b", "absent"), "class")

    settings = _HOLDOUT.resample(dataset(), _SEED, Path()).settings
    constant[splitter_for(settings, y).test_rows(Split(0))[0]] = n_unseen
    return dataset()
