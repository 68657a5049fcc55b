"""Turns a config into plans. Nothing of ours here imports scikit-learn or numba."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from bayesbench.config.learners import ConfiguredLearner, grid_points
from bayesbench.config.preprocess import preparation_of
from bayesbench.config.study import Config
from bayesbench.data.altered import is_altered, marked
from bayesbench.data.dataset import Dataset
from bayesbench.data.load import Request, expected_rows, load
from bayesbench.data.remote.network import Downloader
from bayesbench.document.reader import Place
from bayesbench.errors import BayesbenchError, Unavailable
from bayesbench.jobs.job import LABELS, POOLED, PROBABILITIES, Task, Tuning
from bayesbench.learners.registry import SPECS
from bayesbench.metrics.table import METRICS
from bayesbench.planning.code import StudyCode, digest
from bayesbench.planning.defaults import defaults_of, own_params, without_defaults
from bayesbench.planning.footprint import check_footprint
from bayesbench.planning.keys import keys_of
from bayesbench.planning.leaks import check_test_rows_unseen
from bayesbench.planning.plan import Plan, PlannedDataset, Result
from bayesbench.planning.reuse import Reused, Source, sources_of
from bayesbench.planning.selection import Selection, is_named, requests_of
from bayesbench.planning.volume import check_volume
from bayesbench.preprocess.missing import columns_with_missing
from bayesbench.usercode.reference import Reference

MAX_JOBS = 5_000_000

Further = Callable[["Planner", Plan], Iterable[Plan]]
_Extras = dict[str, Reference | None]


class NothingToRun(BayesbenchError):
    """The selection leaves a study empty."""


def make_plans(
    config: Config, selection: Selection, downloader: Downloader, further: Further | None = None
) -> list[Plan]:
    """The study's plan, then its variants', then any that `further` derives from the first."""
    configs = {"": config} | config.variants
    requests = [requests_of(each, downloader) for each in configs.values()]
    planner = Planner(selection.checked(list(configs.values()), requests), downloader)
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
    if further and plans[0].results:
        plans += [replace(plan, is_further=True) for plan in further(planner, plans[0])]
    return [plan for plan in plans if plan.results]


class Planner:
    """Its plans share their datasets, and equal results share one Task, so they run once."""

    def __init__(self, selection: Selection, downloader: Downloader) -> None:
        self._selection, self._downloader = selection, downloader
        self._code = StudyCode()
        self._datasets: dict[str, tuple[Dataset, bool]] = {}
        self._tasks: dict[str, Task] = {}

    def plan(self, variant: str, config: Config, requests: list[Request]) -> Plan:
        selection = self._selection
        learners = [c for c in config.learners if is_named(c, selection.learners or [c.name])]
        protocol = selection.protocol(config.study.protocol)
        plan = Plan(variant, config, protocol, learners, self._code)
        references = [self._find_learner(plan, learner) for learner in learners]
        extras = self._find_extras(plan)
        _check_size(plan, len(requests))
        sources = list(sources_of(config, protocol))
        for planned in self._chosen_datasets(plan, requests) if learners else ():
            plan.datasets.append(planned)
            for learner, reference in zip(learners, references, strict=True):
                if not is_named(planned.request, learner.entry.skip):
                    plan.results.append(self._result(plan, planned, learner, reference))
                    plan.results[-1].task.extras.update(_within_reach(extras, learner))
        if config.study.predictions and config.study.reuse:
            plan.notes["`reuse` brings scores but no predictions, so every learner runs."] = None
        for result in plan.results:
            with _at(config, ("protocol",)):
                check_volume(result)
            if not is_named(result.learner, selection.rerun):
                _look_for_reuse(plan, result, sources)
        plan.is_partial = (
            len(plan.datasets) + len(plan.unavailable) < len(requests)
            or len(learners) < len(config.learners)
            or protocol.repeats < config.study.protocol.repeats
        )
        return plan

    def _chosen_datasets(self, plan: Plan, requests: list[Request]) -> Iterator[PlannedDataset]:
        selection, config = self._selection, plan.config
        for request in requests:
            if not is_named(request, selection.datasets or [request.name]):
                continue
            if selection.max_rows and expected_rows(request, self._downloader) > selection.max_rows:
                continue
            try:
                with _at(config, ("datasets", request.position)):
                    dataset, has_missing = self._load(request)
            except Unavailable as error:
                plan.unavailable[request.name] = str(error)
                continue
            if selection.is_too_large(len(dataset)):
                continue
            with _at(config, ("protocol",)):
                splits = plan.protocol.resample(dataset, config.study.seed, config.origin.folder)
            yield PlannedDataset(request, dataset, splits, has_missing)

    def _load(self, request: Request) -> tuple[Dataset, bool]:
        keys = request.entry.model_dump_json(exclude={"preprocess"})
        keys += str([*map(id, request.entry.objects)])  # which that gives by their shapes alone
        key = repr((request.name, keys, request.folder, request.entry.generator and request.seed))
        if key not in self._datasets:
            dataset = load(request, self._downloader)
            if is_altered(dataset.notes):
                dataset = replace(dataset, name=marked(dataset.name))
            self._datasets[key] = dataset, bool(columns_with_missing(dataset._table).any())
        return self._datasets[key]

    def _find(self, plan: Plan, place: Place, target: str) -> Reference:
        with _at(plan.config, place):
            reference = self._code.find(target, plan.config.origin.folder)
        plan.notes |= dict.fromkeys(self._code.doubts(reference))
        return reference

    def _find_learner(self, plan: Plan, learner: ConfiguredLearner) -> Reference:
        spec = SPECS.get(learner.entry.learner)
        target = spec.target if spec else learner.entry.learner
        reference = self._find(plan, (*learner.place, "learner"), target)
        plan.identities[learner.name] = self._code.identity(reference)
        return reference

    def _find_extras(self, plan: Plan) -> _Extras:
        extras: _Extras = {LABELS: None} if plan.protocol.decomposes else {}
        if plan.config.study.predictions:
            extras |= {LABELS: None, PROBABILITIES: None}
        for index, metric in enumerate(plan.config.metrics):
            name, function = metric.metric, None
            if not metric.is_built_in:
                function = self._find(plan, ("metrics", index), metric.metric)
                name = f"{function.attribute}@{digest(self._code.identity(function))}"
            if metric.pooled:
                name, extras[LABELS] = POOLED + name, None
                if function or metric.described.needs == "probabilities":
                    extras[PROBABILITIES] = None
            if function or metric.pooled or metric.described.is_extra:
                extras[name] = function
            plan.stored_as[metric.name] = name
        return extras

    def _result(
        self, plan: Plan, planned: PlannedDataset, learner: ConfiguredLearner, code: Reference
    ) -> Result:
        entry, dataset, resampling = learner.entry, planned.dataset, planned.resampling
        steps = preparation_of(
            plan.config.study.preprocess, planned.request.entry.preprocess, entry.preprocess
        ).effective(len(dataset._table.schema.numeric) > 0, planned.has_missing)
        with _at(plan.config, learner.place):
            check_test_rows_unseen(planned, steps)
            check_footprint(dataset, int(resampling.n_test), learner, steps)
        task = Task(
            dataset.fingerprint, resampling.settings, steps, code, learner.params, entry.input
        )
        if entry.tune:
            tuning = Tuning(grid_points(entry.tune), entry.tune_folds, entry.tune_on)
            task = replace(task, tuning=tuning)
        if steps.is_users:
            place = discretizer_place(planned, learner)
            task = replace(task, discretizer=self._find(plan, place, steps.method))
        task = self._without_defaults(task, learner)
        keys = keys_of(task, learner, self._code)
        task = self._tasks.setdefault(keys.job, replace(task, key=keys.job))
        return Result(planned, learner, task, keys.result)

    def _without_defaults(self, task: Task, learner: ConfiguredLearner) -> Task:
        if learner.entry.learner in SPECS:
            return replace(task, params=own_params(task.params, task.learner))
        if not task.params and task.input != "one_hot":
            return task
        # An error on import is reported later, with the other checks of outside code.
        with suppress(BayesbenchError), self._code.loaded(task.learner) as factory:
            is_plain = inspect.isclass(factory) and not hasattr(factory, "_takes_tables")
            form = None if is_plain and task.input == "one_hot" else task.input
            return replace(
                task, params=without_defaults(task.params, defaults_of(factory)), input=form
            )
        return task


def _look_for_reuse(plan: Plan, result: Result, sources: list[Source]) -> None:
    name = result.learner.name
    for source in sources:
        if there := source.names.get(result.key):
            change = source.change_of_code(there[1], plan.identities[name], plan.code.worker_digest)
            if not change:
                plan.reused[result] = Reused(source, there)
                return
            plan.notes[f"{name} is not taken from {source.name}, which has {change}."] = None


def discretizer_place(planned: PlannedDataset, learner: ConfiguredLearner) -> Place:
    """Where the config names the method that this learner gets on this dataset."""
    request = planned.request
    for place, entry in (
        (learner.place, learner.entry),
        (("datasets", request.position), request.entry),
    ):
        if entry.preprocess and entry.preprocess.discretize and entry.preprocess.discretize.method:
            return (*place, "preprocess", "discretize")
    return "preprocess", "discretize"


def _check_size(plan: Plan, n_datasets: int) -> None:
    splits = plan.protocol.repeats * plan.protocol.splits_per_repeat
    if (jobs := n_datasets * len(plan.learners) * splits) > MAX_JOBS:
        message = f"{jobs:,} jobs pass the limit of {MAX_JOBS:,}. Split the study."
        raise plan.config.origin.error(("protocol",), message)


def _within_reach(extras: _Extras, learner: ConfiguredLearner) -> _Extras:
    """Without what one of our learners does not report of itself."""
    spec = SPECS.get(learner.entry.learner)
    of_models = {name for name, metric in METRICS.items() if metric.needs == "model"}
    lacking = of_models - set(spec.measures) if spec else set()
    return {name: function for name, function in extras.items() if name not in lacking}


@contextmanager
def _at(config: Config, place: Place) -> Iterator[None]:
    """Lets an error say which line of the config asked for the work."""
    try:
        yield
    except Unavailable:
        raise  # the config is right
    except BayesbenchError as error:
        raise config.origin.error(place, str(error)) from None
