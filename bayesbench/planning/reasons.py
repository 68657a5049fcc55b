"""Says why jobs run in a folder that already has results."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from bayesbench.data.altered import unmarked
from bayesbench.planning.plan import Plan, Result
from bayesbench.planning.schedule import Schedule
from bayesbench.storage.manifest import LearnerFacts, Manifest
from bayesbench.usercode.snapshot import DOUBT
from bayesbench.workers.job import KEPT

_MOST_NAMES = 4


def reasons(schedule: Schedule, earlier: Mapping[Plan, Manifest | None]) -> Iterator[str]:
    """A sentence for each reason, from what each plan's last run recorded."""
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


def _reason(result: Result, plan: Plan, earlier: Manifest, schedule: Schedule) -> str:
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


def _change_of_code(result: Result, plan: Plan, then: LearnerFacts, earlier: Manifest) -> str:
    now = plan.identities[result.learner.name]
    if DOUBT in now:
        return "no key can be sure of {its} code"
    if earlier.worker != plan.code.worker_digest:
        return "the code that runs every job changed, as it does with an upgrade"
    return change_of_identity(now, then.code)
