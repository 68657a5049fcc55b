"""Turns a config into keyed tasks. Nothing here imports scikit-learn or numba."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from bayesbench.config.learners import Contender, grid_points
from bayesbench.config.metrics import METRICS
from bayesbench.config.preprocess import Preparation
from bayesbench.config.protocol import Protocol
from bayesbench.config.study import Config
from bayesbench.data.dataset import Dataset
from bayesbench.data.load import Request, load
from bayesbench.data.remote.network import Network
from bayesbench.document.reader import Place
from bayesbench.errors import BayesbenchError, Unavailable
from bayesbench.jobs.job import LABELS, Reference, Task, Tuning
from bayesbench.learners.registry import SPECS
from bayesbench.planning.footprint import check_footprint
from bayesbench.planning.reuse import Reused, sources_of
from bayesbench.planning.selection import Selection, is_named, requests_of
from bayesbench.preprocess.missing import columns_with_gaps
from bayesbench.protocols.resampling import Design, design_for
from bayesbench.usercode.identity import harness, identify, locate

MAX_JOBS = 5_000_000


class NothingToRun(BayesbenchError):
    """The selection leaves a study empty."""


@dataclass(frozen=True, eq=False)
class Subject:
    """A loaded dataset, and how the protocol splits it."""

    request: Request
    dataset: Dataset
    design: Design
    has_gaps: bool


@dataclass(frozen=True, eq=False)
class Cell:
    subject: Subject
    learner: Contender
    task: Task
    recipe: str  # a digest of all that defines it but the version of the code


@dataclass(eq=False)
class Plan:
    """One study, or one of its variants."""

    variant: str  # empty for the study itself
    config: Config
    protocol: Protocol
    learners: list[Contender]
    subjects: list[Subject] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    stored_as: dict[str, str] = field(default_factory=dict)  # metric name: its name in the store
    code: dict[str, dict[str, str]] = field(default_factory=dict)  # learner name: what it runs
    unavailable: dict[str, str] = field(default_factory=dict)  # dataset name: why
    reused: dict[Cell, Reused] = field(default_factory=dict)
    is_narrowed: bool = False


def digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:32]


def make_plans(config: Config, selection: Selection, network: Network) -> list[Plan]:
    """The study's plan, then its variants'. Equal cells share one Task, so they run once."""
    configs = {"": config} | config.variants
    requests = [requests_of(each, network) for each in configs.values()]
    selection = selection.checked(list(configs.values()), requests)
    planner = _Planner(selection, network)
    plans = [
        planner.plan(*item, group) for item, group in zip(configs.items(), requests, strict=True)
    ]
    if not any(plan.cells for plan in plans):
        if missing := {name: why for plan in plans for name, why in plan.unavailable.items()}:
            lines = (f"\n  {name}: {why}" for name, why in missing.items())
            raise Unavailable(f"none of the datasets can be had.{''.join(lines)}")
        raise NothingToRun(
            f"{config.origin.file}: nothing is left to run. Loosen --datasets, --learners, "
            "--max-rows or `skip`."
        )
    return [plan for plan in plans if plan.cells]


class _Planner:
    def __init__(self, selection: Selection, network: Network) -> None:
        self._selection, self._network = selection, network
        self._harness = harness()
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
                dataset, has_gaps = _at(config, ("datasets", request.position), self._load, request)
            except Unavailable as error:
                plan.unavailable[request.name] = str(error)
                continue
            if selection.is_too_large(len(dataset)):
                continue
            design = _at(
                config, ("protocol",), design_for, plan.protocol, config.study.seed, dataset
            )
            subject = Subject(request, dataset, design, has_gaps)
            plan.subjects.append(subject)
            for learner, reference in zip(learners, references, strict=True):
                if not is_named(request, learner.entry.skip):
                    plan.cells.append(self._cell(plan, subject, learner, reference))
                    plan.cells[-1].task.extras.update(_within_reach(extras, learner))
        for source in sources:
            for cell in plan.cells:
                if cell.recipe in source.names and not is_named(cell.learner, selection.rerun):
                    plan.reused.setdefault(cell, Reused(source, source.names[cell.recipe]))
        plan.is_narrowed = (
            len(plan.subjects) + len(plan.unavailable) < len(requests)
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
            self._datasets[key] = dataset, bool(columns_with_gaps(dataset._table).any())
        return self._datasets[key]

    def _find(self, plan: Plan, place: Place, target: str) -> tuple[Reference, dict[str, str]]:
        reference = _at(plan.config, place, locate, target, plan.config.origin.folder)
        if reference not in self._identities:
            self._identities[reference] = dict(sorted(identify(reference).items()))
        return reference, self._identities[reference]

    def _find_learner(self, plan: Plan, learner: Contender) -> Reference:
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

    def _cell(self, plan: Plan, subject: Subject, learner: Contender, code: Reference) -> Cell:
        entry, data, scheme = learner.entry, subject.dataset.fingerprint, subject.design.scheme
        layers = plan.config.study.preprocess, subject.request.entry.preprocess, entry.preprocess
        steps = _effective(Preparation.of(*layers), subject.dataset, subject.has_gaps)
        n_test = subject.design.sizes(subject.design.slots[0])[1]
        _at(plan.config, learner.place, check_footprint, subject.dataset, n_test, learner, steps)
        tuning = None
        if entry.tune:
            tuning = Tuning(grid_points(entry.tune), entry.tune_folds, entry.tune_on)
        what = [entry.learner, sorted(learner.params.items()), entry.input, tuning]
        recipe = [data, asdict(scheme), asdict(steps), what]
        key = digest([self._harness, plan.code[learner.name], recipe])
        task = Task(key, data, scheme, steps, code, learner.params, entry.input, {}, tuning)
        # A user's own class may change from one day to the next under the same name.
        if entry.learner not in SPECS and not entry.learner.startswith("sklearn."):
            recipe.append(plan.code[learner.name])
        return Cell(subject, learner, self._tasks.setdefault(key, task), digest(recipe)[:16])


def _effective(steps: Preparation, dataset: Dataset, has_gaps: bool) -> Preparation:
    """Without the settings that do nothing to this dataset, so that variants share its jobs."""
    if not has_gaps:
        steps = replace(steps, missing="keep")
    if not len(dataset._table.schema.numeric):
        steps = replace(steps, method="none")
    if steps.method in ("none", "mdl"):
        steps = replace(steps, bins=Preparation.bins)
    if steps.method == "none" and steps.missing != "impute":
        steps = replace(steps, fit_on="train")
    return steps


def _within_reach(extras: dict[str, Any], learner: Contender) -> dict[str, Any]:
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
