"""Turns a config into keyed tasks. Nothing here imports scikit-learn or numba."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from bayesbench.config.learners import ConfiguredLearner, grid_points
from bayesbench.config.metrics import METRICS
from bayesbench.config.preprocess import Preparation
from bayesbench.config.protocol import Protocol
from bayesbench.config.study import Config
from bayesbench.data.dataset import Dataset
from bayesbench.data.load import Request, load
from bayesbench.data.remote.network import Downloader
from bayesbench.document.reader import Place
from bayesbench.errors import BayesbenchError, Unavailable
from bayesbench.jobs.job import LABELS, Task, Tuning
from bayesbench.learners.registry import SPECS
from bayesbench.planning.footprint import check_footprint
from bayesbench.planning.reuse import Reused, sources_of
from bayesbench.planning.selection import Selection, is_named, requests_of
from bayesbench.preprocess.missing import columns_with_missing
from bayesbench.protocols.resampling import Resampling, resample
from bayesbench.usercode.identity import identify, worker_digest
from bayesbench.usercode.reference import Reference, locate

MAX_JOBS = 5_000_000


class NothingToRun(BayesbenchError):
    """The selection leaves a study empty."""


@dataclass(frozen=True, eq=False)
class PlannedDataset:
    """A loaded dataset, and how the protocol splits it."""

    request: Request
    dataset: Dataset
    resampling: Resampling
    has_missing: bool


@dataclass(frozen=True, eq=False)
class Result:
    planned: PlannedDataset
    learner: ConfiguredLearner
    task: Task
    key: str  # a digest of all that defines it but the version of the code


@dataclass(eq=False)
class Plan:
    """One study, or one of its variants."""

    variant: str  # empty for the study itself
    config: Config
    protocol: Protocol
    learners: list[ConfiguredLearner]
    datasets: list[PlannedDataset] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    stored_as: dict[str, str] = field(default_factory=dict)  # metric name: its name in the store
    code: dict[str, dict[str, str]] = field(default_factory=dict)  # learner name: what it runs
    unavailable: dict[str, str] = field(default_factory=dict)  # dataset name: why
    reused: dict[Result, Reused] = field(default_factory=dict)
    is_narrowed: bool = False


def digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:32]


def make_plans(config: Config, selection: Selection, network: Downloader) -> list[Plan]:
    """The study's plan, then its variants'. Equal results share one Task, so they run once."""
    configs = {"": config} | config.variants
    requests = [requests_of(each, network) for each in configs.values()]
    selection = selection.checked(list(configs.values()), requests)
    planner = _Planner(selection, network)
    plans = [
        planner.plan(*item, group) for item, group in zip(configs.items(), requests, strict=True)
    ]
    if not any(plan.results for plan in plans):
        if missing := {name: why for plan in plans for name, why in plan.unavailable.items()}:
            lines = (f"\n  {name}: {why}" for name, why in missing.items())
            raise Unavailable(f"none of the datasets can be had.{''.join(lines)}")
        raise NothingToRun(
            f"{config.origin.file}: nothing is left to run. Loosen --datasets, --learners, "
            "--max-rows or `skip`."
        )
    return [plan for plan in plans if plan.results]


class _Planner:
    def __init__(self, selection: Selection, network: Downloader) -> None:
        self._selection, self._network = selection, network
        self._worker_digest = worker_digest()
        self._datasets: dict[str, tuple[Dataset, bool]] = {}
        self._identities: dict[Reference, dict[str, str]] = {}
        self._tasks: dict[str, Task] = {}

    def plan(self, variant: str, config: Config, requests: list[Request]) -> Plan:
        selection = self._selection
        learners = [c for c in config.learners if is_named(c, selection.learners or [c.name])]
        plan = Plan(variant, config, selection.protocol(config.study.protocol), learners)
        references = [self._find_learner(plan, learner) for learner in learners]
        extras = self._find_extras(plan)
        self._check_size(plan, len(requests))
        sources = list(sources_of(config, plan.protocol))
        for request in requests:
            if not learners or not is_named(request, selection.datasets or [request.name]):
                continue
            if selection.is_too_large(request.known_rows):
                continue
            try:
                dataset, has_missing = _at(
                    config, ("datasets", request.position), self._load, request
                )
            except Unavailable as error:
                plan.unavailable[request.name] = str(error)
                continue
            if selection.is_too_large(len(dataset)):
                continue
            resampling = _at(
                config, ("protocol",), resample, plan.protocol, config.study.seed, dataset
            )
            planned = PlannedDataset(request, dataset, resampling, has_missing)
            plan.datasets.append(planned)
            for learner, reference in zip(learners, references, strict=True):
                if not is_named(request, learner.entry.skip):
                    plan.results.append(self._result(plan, planned, learner, reference))
                    plan.results[-1].task.extras.update(_within_reach(extras, learner))
        for source in sources:
            for result in plan.results:
                if result.key in source.names and not is_named(result.learner, selection.rerun):
                    plan.reused.setdefault(result, Reused(source, source.names[result.key]))
        plan.is_narrowed = (
            len(plan.datasets) + len(plan.unavailable) < len(requests)
            or len(learners) < len(config.learners)
            or plan.protocol.repeats < config.study.protocol.repeats
        )
        return plan

    def _check_size(self, plan: Plan, n_datasets: int) -> None:
        protocol = plan.protocol
        splits = len(getattr(protocol, "sizes", [])) or getattr(protocol, "folds", None) or 1
        if (jobs := n_datasets * len(plan.learners) * protocol.repeats * splits) > MAX_JOBS:
            message = f"{jobs:,} jobs pass the limit of {MAX_JOBS:,}. Split the study."
            raise plan.config.origin.error(("protocol",), message)

    def _load(self, request: Request) -> tuple[Dataset, bool]:
        keys = request.entry.model_dump_json(exclude={"preprocess"})
        key = repr((request.name, keys, request.entry.generator and request.seed))
        if key not in self._datasets:
            dataset = load(request, self._network)
            self._datasets[key] = dataset, bool(columns_with_missing(dataset._table).any())
        return self._datasets[key]

    def _find(self, plan: Plan, place: Place, target: str) -> tuple[Reference, dict[str, str]]:
        reference = _at(plan.config, place, locate, target, plan.config.origin.folder)
        if reference not in self._identities:
            self._identities[reference] = dict(sorted(identify(reference).items()))
        return reference, self._identities[reference]

    def _find_learner(self, plan: Plan, learner: ConfiguredLearner) -> Reference:
        spec = SPECS.get(learner.entry.learner)
        target = spec.target if spec else learner.entry.learner
        reference, plan.code[learner.name] = self._find(plan, (*learner.place, "learner"), target)
        return reference

    def _find_extras(self, plan: Plan) -> dict[str, Reference | None]:
        extras: dict[str, Reference | None] = {}
        if plan.protocol.kind == "bias_variance":
            extras[LABELS] = None
        for index, metric in enumerate(plan.config.metrics):
            plan.stored_as[metric.name] = metric.name
            if not metric.is_built_in:
                function, code = self._find(plan, ("metrics", index), metric.metric)
                plan.stored_as[metric.name] = (
                    f"{function.attribute}@{digest([metric.metric, code])}"
                )
                extras[plan.stored_as[metric.name]] = function
            elif metric.name.startswith("auc") or METRICS[metric.name].needs == "model":
                extras[metric.name] = None
        return extras

    def _result(
        self, plan: Plan, planned: PlannedDataset, learner: ConfiguredLearner, code: Reference
    ) -> Result:
        entry, data, settings = (
            learner.entry,
            planned.dataset.fingerprint,
            planned.resampling.settings,
        )
        layers = plan.config.study.preprocess, planned.request.entry.preprocess, entry.preprocess
        steps = _effective(Preparation.of(*layers), planned.dataset, planned.has_missing)
        n_test = planned.resampling.sizes(planned.resampling.splits[0])[1]
        _at(plan.config, learner.place, check_footprint, planned.dataset, n_test, learner, steps)
        tuning = None
        if entry.tune:
            tuning = Tuning(grid_points(entry.tune), entry.tune_folds, entry.tune_on)
        what = [entry.learner, sorted(learner.params.items()), entry.input, tuning]
        recipe = [data, asdict(settings), asdict(steps), what]
        key = digest([self._worker_digest, plan.code[learner.name], recipe])
        task = Task(key, data, settings, steps, code, learner.params, entry.input, {}, tuning)
        # A user's own class may change from one day to the next under the same name.
        if entry.learner not in SPECS and not entry.learner.startswith("sklearn."):
            recipe.append(plan.code[learner.name])
        return Result(planned, learner, self._tasks.setdefault(key, task), digest(recipe)[:16])


def _effective(steps: Preparation, dataset: Dataset, has_missing: bool) -> Preparation:
    """Without the settings that do nothing to this dataset, so that variants share its jobs."""
    if not has_missing:
        steps = replace(steps, missing="keep")
    if not len(dataset._table.schema.numeric):
        steps = replace(steps, method="none")
    if steps.method in ("none", "mdl"):
        steps = replace(steps, bins=Preparation.bins)
    if steps.method == "none" and steps.missing != "impute":
        steps = replace(steps, fit_on="train")
    return steps


def _within_reach(extras: dict[str, Any], learner: ConfiguredLearner) -> dict[str, Any]:
    """Without what one of our learners does not report of itself."""
    spec = SPECS.get(learner.entry.learner)
    of_models = {name for name, metric in METRICS.items() if metric.needs == "model"}
    lacking = of_models - set(spec.measures) if spec else set()
    return {name: function for name, function in extras.items() if name not in lacking}


def _at(config: Config, place: Place, action: Callable[..., Any], *arguments: Any) -> Any:
    """Do something, and let its error say which line of the config asked for it."""
    try:
        return action(*arguments)
    except Unavailable:
        raise  # no fault of the config
    except BayesbenchError as error:
        raise config.origin.error(place, str(error)) from None
