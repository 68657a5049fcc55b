"""Writes the study that sets a challenger against a shipped one."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bayesbench.config.report import GoalDifference, MetricItem
from bayesbench.errors import BayesbenchError, suggest
from bayesbench.learners.registry import SPECS
from bayesbench.metrics.table import METRICS
from bayesbench.planning.plan import Plan
from bayesbench.planning.reuse import shipped_results
from bayesbench.report.contents import file_name
from bayesbench.report.view import View
from bayesbench.stats.ranks import mean_ranks
from bayesbench.storage.results import Results, open_results
from bayesbench.support.documents import to_yaml
from bayesbench.usercode.reference import locate

_MOST_PLOTTED = 12  # rivals; of more, only the best are drawn
HEADER = """\
# Written by `bayesbench challenge`. Add a baseline, an ablation or a dataset, then continue with
#     bayesbench run study.yaml
# Results that the shipped study holds are taken from there; only the rest is run.
"""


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
                target = f"{_relative(Path(module), folder)}:{attribute}"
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
    if paper not in shipped_results():
        raise BayesbenchError(
            f"--paper: there is no '{paper}'. {suggest(paper, shipped_results())}"
        )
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
        "datasets": [_short(dataset, "dataset") for dataset in config["datasets"]],
        "preprocess": config.get("preprocess"),
        "protocol": config["protocol"],
        "learners": [*(_short(rival, "learner") for rival in config["learners"]), entry],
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
    """The part that was run, so that `run` goes on from there and starts nothing unasked."""
    positions = sorted({planned.request.position for planned in plan.datasets})
    datasets = study["datasets"] if plan.unavailable else [study["datasets"][p] for p in positions]
    places = sorted({int(learner.place[1]) for learner in plan.learners})
    kept = {planned.request.name for planned in plan.datasets} | {c.name for c in plan.learners}

    def trimmed(entry: Any) -> Any:
        """Without the names of what is gone."""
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
    """Under the shipped study's own draw rule, and on the datasets that it ranks on."""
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


def _short(entry: dict[str, Any], key: str) -> Any:
    return entry[key] if list(entry) == [key] else entry


def _relative(file: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(file, folder.resolve())).as_posix()
    except ValueError:  # another drive
        return file.as_posix()
