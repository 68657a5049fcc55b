"""Says what has changed since a folder's last run: why jobs run, and which scores are stale."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from bayesbench.config.study import Config
from bayesbench.data.catalog import unmarked
from bayesbench.data.remote.network import Downloader
from bayesbench.errors import BayesbenchError
from bayesbench.learners.registry import SPECS
from bayesbench.planning.plan import Plan, PlannedResult
from bayesbench.planning.planner import Planner
from bayesbench.planning.reuse import is_of_this_revision, packages_of
from bayesbench.planning.schedule import Schedule
from bayesbench.planning.selection import Selection, requests_of
from bayesbench.protocols.table import read_protocol
from bayesbench.storage.manifest import LearnerFacts, Manifest
from bayesbench.storage.results import Results
from bayesbench.storage.store import Store, open_store
from bayesbench.support.paths import shipped
from bayesbench.usercode.snapshot import DOUBT
from bayesbench.workers.job import KEPT

_MOST_NAMES = 4


def reasons(schedule: Schedule, earlier: Mapping[Plan, Manifest | None]) -> Iterator[str]:
    """Return a sentence for each reason why jobs run again, from what the last run recorded."""
    pending = Counter(job.task for job in schedule.costs)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for plan, manifest in earlier.items():
        for result in plan.results if manifest else ():
            if manifest and pending[result.task] and schedule.results[result.task] is result:
                why = _reason(result, plan, manifest, schedule)
                counts[why][result.learner.name] += pending[result.task]
    for why, of_learner in counts.items():
        names, total = list(of_learner), of_learner.total()
        who = ", ".join(names) if len(names) <= _MOST_NAMES else f"{len(names)} learners"
        why = why.replace("{its}", "its" if len(names) == 1 else "their")
        why = why.replace("{it is}", "it is" if len(names) == 1 else "they are")
        yield f"{who}: {total:,} job{'s' * (total > 1)} to run, since {why}."


def _reason(result: PlannedResult, plan: Plan, earlier: Manifest, schedule: Schedule) -> str:
    dataset, name = result.names
    learner = next((each for each in earlier.learners if each.name == name), None)
    fingerprint = {unmarked(d.name): d.fingerprint for d in earlier.datasets}.get(unmarked(dataset))
    if why := schedule.causes.get(result.task):
        return why
    if lacking := [
        m
        for m, each in result.planned.metrics.items()
        if each.stored_as in schedule.lacking[result.task]
    ]:
        return f"the metric {lacking[0]} is new, has changed or has failed"
    if schedule.lacking[result.task] & KEPT:
        return "{its} predictions are needed, and were not kept"
    if learner is None:
        return "{it is} new"
    if fingerprint != result.task.data:
        return "the data changed" if fingerprint else "there are new datasets"
    if why := _change_of_code(result, plan, learner, earlier):
        return why
    if any((failure.dataset, failure.learner) == result.names for failure in earlier.failures):
        return "they failed before"
    if learner.params != result.learner.params:
        return "{its} parameters changed"
    if earlier.result_keys.get(dataset, {}).get(name, result.key) != result.key:
        return "the splits, the preprocessing or {its} settings changed"
    if earlier.protocol != plan.protocol.model_dump(exclude_none=True):
        return "the protocol asks for more"
    return "the store lacks them"


def change_of_identity(now: Mapping[str, str], then: Mapping[str, str]) -> str:
    """Return how a learner's code or packages differ from those recorded, or "" if they do not."""
    for part in sorted(now.keys() | then.keys(), key=lambda part: (part != "code", part)):
        if now.get(part) != then.get(part):
            return "{its} code changed" if part == "code" else f"the package {part} changed"
    return ""


def _change_of_code(
    result: PlannedResult, plan: Plan, then: LearnerFacts, earlier: Manifest
) -> str:
    now = plan.identities[result.learner.name]
    if DOUBT in now:
        return "no key can be sure of {its} code"
    if earlier.worker != plan.code.worker_digest:
        return "the code that runs every job changed, as it does with an upgrade"
    return change_of_identity(now, then.code)


@dataclass
class Outdated:
    """Sentences on each kind of stale score, and on each thing that could not be checked."""

    stale: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)


def outdated(results: Results, config: Config, downloader: Downloader) -> Outdated:
    """Set a study and its variants against the config, the code and the data of today."""
    found, planner = Outdated(), Planner(Selection(), downloader)
    pairs = [(results, config)]
    for name, variant in config.variants.items():
        if name in results.variants:
            pairs.append((results.variants[name], variant))
        elif not results.facts.is_partial:
            found.stale.append(f"{results.folder} lacks the variant {name}.")
    for name in sorted(results.variants.keys() - config.variants.keys()):
        found.stale.append(f"{results.folder} has the variant {name}, which the config lacks.")
    with open_store(results.folder, to_write=False) as store:
        for each, its_config in pairs:
            plan = _plan_of_what_is_here(planner, its_config, downloader)
            check = _Check(each, plan, store)
            found.stale += [f"{each.folder}: {sentence}" for sentence in check.stale()]
            found.unchecked += check.unchecked()
    found.unchecked = list(dict.fromkeys(found.unchecked))
    return found


def _plan_of_what_is_here(planner: Planner, config: Config, downloader: Downloader) -> Plan:
    """Plan each dataset alone, since a co-author's clone may have the code but not the data."""
    config = replace(config, study=config.study.model_copy(update={"reuse": []}))
    plan = planner.plan("", config, [])
    for request in requests_of(config, downloader):
        try:
            part = planner.plan("", config, [request])
        except BayesbenchError as error:
            plan.unavailable[request.name] = str(error)
            continue
        plan.datasets += part.datasets
        plan.results += part.results
        plan.unavailable |= part.unavailable
    return plan


class _Check:
    """Compares one study's manifest with its plan."""

    def __init__(self, results: Results, plan: Plan, store: Store) -> None:
        self._facts, self._plan, self._store = results.facts, plan, store
        self._is_shipped = shipped("results").resolve() in results.folder.resolve().parents
        self._learners = {each.name: each for each in self._facts.learners}
        self._data = {unmarked(each.name): each for each in self._facts.datasets}
        self._failed = {(each.dataset, each.learner) for each in self._facts.failures}

    def stale(self) -> Iterator[str]:
        by_reason: dict[str, dict[str, None]] = defaultdict(dict)
        for learner, why in self._stale_learners():
            by_reason[why][learner] = None
        for why, names in by_reason.items():
            why = why.replace("{its}", "its" if len(names) == 1 else "their")
            yield f"the scores of {', '.join(names)} are stale, since {why}."
        for metric, key in getattr(self._facts, "metric_keys", {}).items():
            if self._plan.stored_as.get(metric, key) != key:
                yield f"the scores in {metric} are stale, since that metric changed."
        yield from self._other_members()
        if new := [name for name in self._plan.stored_as if name not in self._facts.metric_names]:
            yield f"it has no scores in the config's metric {', '.join(new)}."

    def unchecked(self) -> Iterator[str]:
        for name, why in self._plan.unavailable.items():
            yield f"the data and the folds of {name} are not checked: {why}"
        for result in self._shared_results():
            if self._is_unkeyed(result) and not self._store.contents(result.task.key):
                name = result.learner.name
                yield f"{name} is not fully checked: only the store knows which files it ran."

    def _stale_learners(self) -> Iterator[tuple[str, str]]:
        plan, changed = self._plan, set()
        for learner in (each for each in plan.learners if each.name in self._learners):
            then = self._learners[learner.name]
            why = change_of_identity(plan.identities[learner.name], then.code)
            if self._is_shipped and learner.entry.learner in SPECS:
                now = packages_of(plan.identities[learner.name])
                why = change_of_identity(now, packages_of(then.code))
                why = why if is_of_this_revision(self._facts, then) else "{its} revision changed"
            if not (why or plan.results) and then.params != learner.params:
                why = "{its} parameters changed"
            if why := self._change_of_protocol() or why:
                changed.add(learner.name)
                yield learner.name, why
        for result in self._shared_results():
            if result.learner.name not in changed and (why := self._change_of(result)):
                yield result.learner.name, why

    def _change_of_protocol(self) -> str:
        then, now = read_protocol(self._facts.protocol), self._plan.protocol
        if self._facts.is_partial or then.repeats > now.repeats:  # as `--repeats` leaves it
            then = then.model_copy(update={"repeats": now.repeats})
        if self._facts.config["seed"] != self._plan.config.study.seed:
            return "the seed changed"
        return "" if then.model_dump() == now.model_dump() else "the protocol changed"

    def _shared_results(self) -> Iterator[PlannedResult]:
        for result in self._plan.results:
            if unmarked(result.names[0]) in self._data and result.learner.name in self._learners:
                yield result

    def _recorded_key(self, result: PlannedResult) -> str | None:
        dataset, learner = result.names
        return self._facts.result_keys.get(dataset, {}).get(learner)

    def _is_unkeyed(self, result: PlannedResult) -> bool:
        """Return whether it ran files beyond its key, so that the manifest has none for it."""
        return not self._recorded_key(result) and result.names not in self._failed

    def _change_of(self, result: PlannedResult) -> str:
        dataset = unmarked(result.names[0])
        if self._data[dataset].fingerprint != result.task.data:
            return f"the data of {dataset} changed"
        key = self._recorded_key(result)
        if key == result.key:
            return ""
        if self._learners[result.learner.name].params != result.learner.params:
            return "{its} parameters changed"
        if key:
            return "the splits, the preprocessing or {its} settings changed"
        jobs = self._store.contents(result.task.key).values()
        files = (self._plan.code.changed_file(result.task, job.about) for job in jobs)
        return next((f"{file} changed" for file in files if file), "")

    def _other_members(self) -> Iterator[str]:
        """Yield what only the folder or only the config has."""
        plan, facts = self._plan, self._facts
        datasets = [unmarked(each.dataset.name) for each in plan.datasets]
        missing = {each.dataset for each in facts.failures}
        # A dataset that is not here may have had another name, which only its service knows.
        held = [name for name in self._data if name in datasets or not plan.unavailable]
        for what, then, now in (
            ("learner", facts.learner_names, [each.name for each in plan.learners]),
            ("dataset", held, [name for name in datasets if name in held or name not in missing]),
        ):
            if gone := [name for name in then if name not in now]:
                yield f"it holds the {what} {', '.join(gone)}, which the config no longer has."
            if not facts.is_partial and (new := [name for name in now if name not in then]):
                yield f"it has no scores for the config's {what} {', '.join(new)}."
