"""What a reader should know of a study's scores, in a sentence each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from bayesbench.jobs.job import LIBRARIES, About, library_versions
from bayesbench.planning.plan import Plan, PlannedDataset, Result
from bayesbench.protocols.splits import splitter_for

_MOST_NAMED = 5
_RANKS = re.compile(r"(?i)[:_](au(c|roc|prc?)|average_precision)(_\w*)?$")  # of users' metrics


def metric_notes(plan: Plan) -> Iterator[str]:
    metrics = plan.config.metrics
    if names := [e.name for e in metrics if e.described.needs_every_class and not e.pooled]:
        lacking = [each.dataset.name for each in plan.datasets if _a_fold_lacks_a_class(each)]
        if lacking:
            yield (
                f"{_some(lacking)}: some test folds lack a class, which distorts the mean over "
                f"folds of {' and '.join(names)}. To score all of a repeat's rows together, write "
                f"{{metric: {names[0]}, pooled: true}}."
            )
    ranking = [e.name for e in metrics if e.described.ranks_rows or _RANKS.search(e.metric)]
    if ranking and plan.protocol.pools_every_metric:
        yield (
            f"Pooling biases {' and '.join(ranking)} downwards under this protocol: each row is "
            "scored by a model that saw one row fewer of its class, and is then ranked against "
            "the others. Use stratified cross-validation instead."
        )
    if any(entry.metric.startswith("sklearn.") for entry in metrics):
        datasets = [each.dataset for each in plan.datasets]
        if positive := [f"'{d.classes[1]}' in {d.name}" for d in datasets if len(d.classes) == 2]:
            yield (
                "Where a metric of scikit-learn needs a positive class, it gets the one declared "
                f"second: {_some(positive)}. A dataset's `labels` sets the order."
            )


def warning_notes(about_jobs: Mapping[Result, list[About]]) -> Iterator[str]:
    """One for each warning of each learner, however many folds gave it."""
    texts: dict[tuple[str, str], str] = {}
    folds: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for result, jobs in about_jobs.items():
        dataset, learner = result.names
        for job in jobs:
            for pattern, text in {re.sub(r"[\d.]+", "", w): w for w in job.warnings}.items():
                texts.setdefault((learner, pattern), text)
                folds[learner, pattern][dataset] += 1
    for (learner, pattern), counts in folds.items():
        where = _some([f"{name} ({n:,} fold{'s' * (n > 1)})" for name, n in counts.items()])
        yield f"{learner} warned on {where}: {texts[learner, pattern]}"


def version_note(then: Iterable[Mapping[str, str]]) -> str:
    """`then` has the versions under which stored or reused scores were made."""
    now, recorded = library_versions(), list(then)
    changes = [
        f"{name} {' and '.join(sorted(others))} (now {now[name]})"
        for name in LIBRARIES
        if (others := {each.get(name, now[name]) for each in recorded} - {now[name]})
    ]
    if not changes:
        return ""
    return (
        f"some scores were made under {', '.join(changes)}. They are kept, although a near-tie "
        "may now fall the other way; `--rerun` replaces a learner's."
    )


def _a_fold_lacks_a_class(planned: PlannedDataset) -> bool:
    y, resampling = planned.dataset._y, planned.resampling
    splitter, n_present = splitter_for(resampling.settings, y, resampling.given), len(np.unique(y))
    return any(len(np.unique(y[splitter.test_rows(s)])) < n_present for s in resampling.splits)


def _some(names: list[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {rest} more" if rest > 0 else "")
