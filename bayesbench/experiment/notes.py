"""What a reader should know of a study's scores, in a sentence each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from bayesbench.planning.plan import Plan, Result
from bayesbench.workers.job import LIBRARIES, About, library_versions

_MOST_NAMED = 5


def metric_notes(plan: Plan) -> Iterator[str]:
    """Yield a note for each metric that ranks rows and that the config asks to have pooled."""
    for entry in plan.config.metrics:
        if entry.pooled and any(d.metrics[entry.name].scoring.ranks_rows for d in plan.datasets):
            yield (
                f"{entry.name} is pooled as the config asks, so it ranks rows that different "
                "models scored. That biases it downwards."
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


def _some(names: list[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {rest} more" if rest > 0 else "")
