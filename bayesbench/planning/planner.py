"""Turns a config into plans. Nothing of ours here imports scikit-learn or numba."""

import inspect
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from bayesbench.config.learners import ConfiguredLearner
from bayesbench.config.metrics import MetricEntry, tuning_metric
from bayesbench.config.preprocess import preparation_of
from bayesbench.config.study import Config
from bayesbench.data.catalog import is_altered, marked
from bayesbench.data.dataset import Dataset
from bayesbench.data.load import Request, expected_rows, load
from bayesbench.data.remote.network import Downloader
from bayesbench.errors import BayesbenchError, Unavailable, suggest
from bayesbench.learners.registry import SPECS
from bayesbench.metrics.table import METRICS, TUNE_TIME
from bayesbench.planning.checks import check_footprint, check_test_rows_unseen, check_volume
from bayesbench.planning.code import StudyCode
from bayesbench.planning.keys import defaults_of, keys_of, own_params, without_defaults
from bayesbench.planning.metrics import plan_metric, scoring_of, stored_name, untestable
from bayesbench.planning.plan import Plan, PlannedDataset, PlannedResult
from bayesbench.planning.reuse import Reused, Source, sources_of
from bayesbench.planning.selection import Selection, is_named, requests_of
from bayesbench.planning.steps import Prepared, dataset_after_steps, steps_of_jobs
from bayesbench.planning.trials import search_of
from bayesbench.preprocess.missing import columns_with_missing
from bayesbench.support.documents import Place
from bayesbench.usercode.reference import Reference
from bayesbench.workers.job import LABELS, PROBABILITIES, Task, Tuning

MAX_JOBS = 5_000_000

Further = Callable[["Planner", Plan], Iterable[Plan]]


class NothingToRun(BayesbenchError):
    """The selection leaves a study empty."""


def make_plans(
    config: Config, selection: Selection, downloader: Downloader, further: Further | None = None
) -> list[Plan]:
    """Return the study's plan, its variants', and any that `further` derives from the first."""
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
    """Makes plans that share their datasets. Equal results share one Task, so they run once."""

    def __init__(self, selection: Selection, downloader: Downloader) -> None:
        self._selection, self._downloader = selection, downloader
        self._code = StudyCode()
        self._datasets: dict[str, tuple[Dataset, bool]] = {}
        self._changed: dict[Hashable, Prepared] = {}
        self._tasks: dict[str, Task] = {}

    def plan(self, variant: str, config: Config, requests: list[Request]) -> Plan:
        selection, config = self._selection, _with_search_time(config)
        learners = [c for c in config.learners if is_named(c, selection.learners or [c.name])]
        protocol = selection.protocol(config.study.protocol)
        plan = Plan(variant, config, protocol, learners, self._code)
        references = [self._find_learner(plan, learner) for learner in learners]
        functions = self._find_metrics(plan)
        _check_size(plan, len(requests))
        sources = list(sources_of(config, protocol))
        for planned in self._chosen_datasets(plan, requests) if learners else ():
            plan.datasets.append(planned)
            self._plan_metrics(plan, planned, functions)
            for learner, reference in zip(learners, references, strict=True):
                if not is_named(planned.request, learner.entry.skip):
                    plan.results.append(self._result(plan, planned, learner, reference))
                    _add_extras(plan, plan.results[-1])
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
            with _at(config, ("datasets", request.position)):
                dataset, has_missing, rows = self._prepared(config, request, dataset, has_missing)
            with _at(config, ("protocol",)):
                splits = plan.protocol.resample(dataset, config.study.seed, config.origin.folder)
            yield PlannedDataset(request, dataset, splits, has_missing, rows)

    def _load(self, request: Request) -> tuple[Dataset, bool]:
        keys = request.entry.model_dump_json(exclude={"preprocess"})
        keys += str([*map(id, request.entry.objects)])  # which that gives by their shapes alone
        key = repr((request.name, keys, request.folder, request.entry.generator and request.seed))
        if key not in self._datasets:
            dataset = load(request, self._downloader)
            if is_altered(dataset.notes):
                dataset = replace(dataset, name=marked(dataset.name))
            self._datasets[key] = dataset, bool(columns_with_missing(dataset.table).any())
        return self._datasets[key]

    def _prepared(
        self, config: Config, request: Request, dataset: Dataset, has_missing: bool
    ) -> Prepared:
        """Return the dataset after the steps that change it, which SMOTE makes worth keeping."""
        steps = preparation_of(config.study.preprocess, request.entry.preprocess).of_dataset
        key = id(dataset), steps, config.study.seed  # `_datasets` keeps the id alive
        if key not in self._changed:
            self._changed[key] = dataset_after_steps(config, request, dataset, has_missing)
        return self._changed[key]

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
        if learner.entry.tune:
            _choose_tuning_metric(plan, learner)
            with _at(plan.config, (*learner.place, "tune")):
                search = search_of(learner, reference, plan.config.study, self._code)
            plan.searches[learner.name] = search
        return reference

    def _find_metrics(self, plan: Plan) -> list[Reference | None]:
        """Return the function of each metric that is a user's."""
        functions = []
        for index, entry in enumerate(plan.config.metrics):
            place = ("metrics", index)
            functions.append(None if entry.is_built_in else self._find(plan, place, entry.metric))
            plan.stored_as[entry.name] = stored_name(entry, functions[-1], self._code)
        return functions

    def _plan_metrics(
        self, plan: Plan, planned: PlannedDataset, functions: list[Reference | None]
    ) -> None:
        dataset = planned.dataset
        for index, (entry, function) in enumerate(zip(plan.config.metrics, functions, strict=True)):
            with _at(plan.config, ("metrics", index)):
                scoring = scoring_of(entry, function, dataset, self._code)
                planned.metrics[entry.name] = plan_metric(
                    entry, scoring, plan.stored_as[entry.name], dataset, planned.resampling
                )
        _check_tests_over_folds(plan, planned)

    def _tuning(self, plan: Plan, planned: PlannedDataset, learner: ConfiguredLearner) -> Tuning:
        entry, metric = learner.entry, plan.tuned_on[learner.name]
        if metric.name in planned.metrics:
            scoring = planned.metrics[metric.name].scoring
        else:
            scoring = scoring_of(metric, None, planned.dataset, self._code)
        return Tuning(
            plan.searches[learner.name].trials,
            entry.tune_folds,
            scoring,
            metric.described.lower_is_better,
            metric.described.pooling,
            metric.pooled,
        )

    def _result(
        self, plan: Plan, planned: PlannedDataset, learner: ConfiguredLearner, code: Reference
    ) -> PlannedResult:
        entry, dataset, resampling = learner.entry, planned.dataset, planned.resampling
        steps = steps_of_jobs(plan, planned, learner)
        with _at(plan.config, learner.place):
            check_test_rows_unseen(planned.request, dataset, steps)
            check_footprint(dataset, int(resampling.n_test), learner, steps)
        task = Task(
            dataset.fingerprint, resampling.settings, steps, code, learner.params, entry.input
        )
        if entry.tune:
            task = replace(task, tuning=self._tuning(plan, planned, learner))
        if steps.cut.is_users:
            place = discretizer_place(planned, learner)
            task = replace(task, discretizer=self._find(plan, place, steps.cut.method))
        if _is_told_not_to_scale(plan, planned, learner):
            task = replace(task, params=task.params | {"scale": "none"})
        task = self._without_defaults(task, learner)
        stored = {name: metric.stored_as for name, metric in planned.metrics.items()}
        own = [each for name, each in stored.items() if each != plan.stored_as[name]]
        keys = keys_of(task, learner, self._code, own)
        task = self._tasks.setdefault(keys.job, replace(task, key=keys.job))
        return PlannedResult(planned, learner, task, keys.result)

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


def _with_search_time(config: Config) -> Config:
    """Return the config with the time of the search among its metrics, if it tunes a learner."""
    is_tuned = any(learner.entry.tune for learner in config.learners)
    if not is_tuned or any(entry.name == TUNE_TIME for entry in config.metrics):
        return config
    return replace(config, metrics=[*config.metrics, MetricEntry(metric=TUNE_TIME)])


def _is_told_not_to_scale(plan: Plan, planned: PlannedDataset, learner: ConfiguredLearner) -> bool:
    """Return whether `preprocess.scale`, even as `none`, replaces a baseline's default scaling."""
    spec = SPECS.get(learner.entry.learner)
    if not (spec and spec.matrix and spec.matrix.scale != "none") or learner.params.get("scale"):
        return False
    owners = plan.config.study, planned.request.entry, learner.entry
    return any(each.preprocess and "scale" in each.preprocess.stated() for each in owners)


def _look_for_reuse(plan: Plan, result: PlannedResult, sources: list[Source]) -> None:
    name = result.learner.name
    for source in sources:
        if there := source.names.get(result.key):
            change = source.change_of_code(there[1], plan.identities[name], plan.code.worker_digest)
            if not change:
                plan.reused[result] = Reused(source, there)
                return
            plan.notes[f"{name} is not taken from {source.name}, which has {change}."] = None


def discretizer_place(planned: PlannedDataset, learner: ConfiguredLearner) -> Place:
    """Return where the config names the method that this learner gets on this dataset."""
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


def _choose_tuning_metric(plan: Plan, learner: ConfiguredLearner) -> None:
    config, name = plan.config, learner.entry.tune_on
    if (metric := tuning_metric(name, config.study.metrics, config.metrics)) is None:
        described = METRICS | {entry.name: entry.described for entry in config.metrics}
        known = [each for each in described if described[each].is_of_predictions]
        raise config.origin.error(
            (*learner.place, "tune_on"),
            f"'{name}' is no score of predictions. {suggest(str(name), known)}",
        )
    plan.tuned_on[learner.name] = metric


def _check_tests_over_folds(plan: Plan, planned: PlannedDataset) -> None:
    """Refuse a report item that tests the folds of a metric which is pooled on this dataset."""
    names = {planned.request.name, planned.request.family}
    for index, item in enumerate(plan.config.study.report or []):
        without = item.subset.without if item.subset else []
        if names.isdisjoint(item.datasets or names) or not names.isdisjoint(without):
            continue
        metrics = [name for _, name in item.named("metric")] or [plan.config.metrics[0].name]
        pooled = [name for name in metrics if planned.metrics[name].is_pooled]
        for within, test in item.tests().items():
            if pooled and test != "mcnemar":
                reason = untestable(pooled[0], planned.dataset.name)
                raise plan.config.origin.error(("report", index, *within), reason)


def _add_extras(plan: Plan, result: PlannedResult) -> None:
    """Tell the result's task what its jobs must store for this study."""
    task, spec = result.task, SPECS.get(result.learner.entry.learner)
    if plan.protocol.decomposes or plan.config.study.predictions:
        task.extras[LABELS] = None
    if plan.config.study.predictions:
        task.extras[PROBABILITIES] = None
    for entry in plan.config.metrics:
        scoring, name, is_pooled = result.planned.metrics[entry.name]
        if scoring.takes == "model" and spec and name not in spec.measures:
            continue
        is_of_probabilities = scoring.takes in ("probabilities", "positive_probability")
        if is_pooled:
            task.extras[LABELS] = None
            if is_of_probabilities:
                task.extras[PROBABILITIES] = None
        # A job lacks even the cheap metrics of probabilities if those were invalid.
        if scoring.function or is_pooled or is_of_probabilities or entry.described.is_extra:
            task.extras[name], task.scorings[name] = scoring.function, scoring


@contextmanager
def _at(config: Config, place: Place) -> Iterator[None]:
    """Let an error say which line of the config asked for the work."""
    try:
        yield
    except Unavailable:
        raise  # the config is right
    except BayesbenchError as error:
        raise config.origin.error(place, str(error)) from None
