"""Lets an adverse verdict stand only if it survives every check, and else says what it turns on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bayesbench.replication.rulings import Ruling
from bayesbench.replication.truth import ADVERSE, ALPHA, HOLDS, UNDECIDED
from bayesbench.report.wording import count
from bayesbench.stats.ranks import holm


@dataclass(frozen=True)
class Check:
    """The same claim, ruled on again after some changes."""

    changes: tuple[str, ...]  # each in words, such as "the reading as stated"
    ruling: Ruling


def scrutinise(claims: Sequence[tuple[Ruling, Sequence[Check]]]) -> list[Ruling]:
    """Return the final ruling on each of a paper's claims, from the first one and its checks.

    A verdict's p is the largest of its checks'. Holm's correction then covers all the claims.
    """
    correction = f"Holm's correction for testing {count(len(claims), 'claim')} at once"
    corrected = {
        verdict: holm([_worst_p(verdict, ruling, checks) for ruling, checks in claims])
        for verdict in ADVERSE
    }
    final = []
    for place, (ruling, checks) in enumerate(claims):
        standing = [verdict for verdict in ADVERSE if corrected[verdict][place] <= ALPHA]
        if standing:
            changes = dict.fromkeys(change for check in checks for change in check.changes)
            ruling = replace(ruling, verdict=standing[0], survived=(*changes, correction))
        elif ruling.against:
            grounds = _overturning(checks) or (correction,)
            note = f"Taken alone, this result would make the claim {ruling.verdict}."
            ruling = replace(ruling, verdict=UNDECIDED, depends_on=grounds).noting(note)
        final.append(ruling)
    return final


def _worst_p(verdict: str, ruling: Ruling, checks: Sequence[Check]) -> float:
    return max(each.against.get(verdict, 1.0) for each in (ruling, *(c.ruling for c in checks)))


def _overturning(checks: Sequence[Check]) -> tuple[str, ...]:
    """Name the smallest sets of changes that leave nothing against the claim."""
    passed = [check for check in checks if not check.ruling.against]
    named = (
        " together with ".join(check.changes)
        + ", under which it holds" * (check.ruling.verdict == HOLDS)
        for check in passed
        if not any(set(other.changes) < set(check.changes) for other in passed)
    )
    return tuple(dict.fromkeys(named))
