"""Rules on a paper's claims. An adverse verdict stands only if it survives every check."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from bayesbench.config.draw import DrawRule
from bayesbench.config.paper import (
    AS_STATED,
    BestClaim,
    Claim,
    FallsClaim,
    OrderClaim,
    RatioClaim,
    RecordClaim,
    ZerosClaim,
)
from bayesbench.metrics.table import TIMES
from bayesbench.papers.replication import rulings
from bayesbench.papers.replication.cells import names_in, printed_unit
from bayesbench.papers.replication.conclusions import (
    ADVERSE,
    ALPHA,
    HOLDS,
    NOT_JUDGED,
    UNDECIDED,
    VERDICTS,
)
from bayesbench.papers.replication.evidence import Evidence
from bayesbench.papers.replication.paper import Paper
from bayesbench.papers.replication.rulings import Ruling
from bayesbench.papers.replication.simulation import Runs
from bayesbench.papers.replication.terms import PrintedRecord, doubtful_datasets, lacking_datasets
from bayesbench.report.view import View
from bayesbench.report.wording import count, in_sentence
from bayesbench.stats.ranks import holm
from bayesbench.stats.records import Record

CONCLUSION, RECORD = "conclusion", "record"
OWN_RULE = "the paper's own rule for ties"
_IN_DOUBT = "the benefit of the doubt on datasets that we lack or may have in another version"
_AS_FITTED = "as fitted"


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


@dataclass(frozen=True)
class JudgedClaim:
    kind: str  # CONCLUSION or RECORD
    claim: Claim
    metric: str
    ruling: Ruling
    as_stated: Ruling  # empty unless a study follows the paper's words

    @property
    def printed_record(self) -> tuple[object, ...] | None:
        """A key that claims about the same printed record share, or None without a record."""
        claim = self.claim
        if not isinstance(claim, RecordClaim) or not claim.printed:
            return None
        scope = claim.model_dump_json(include={"study", "datasets", "subset", "draw"})
        return scope, self.metric, frozenset(claim.pair)


@dataclass(frozen=True)
class _Hearing:
    """One claim under one reading of the paper."""

    paper: Paper
    claim: Claim
    evidence: Evidence
    metric: str
    tails: str
    draw: str | None = None  # in place of the paper's
    by_tests: bool = False
    concedes: bool = False  # the datasets that are in doubt

    @property
    def view(self) -> View:
        """The claim's datasets, in whichever version this reading has them."""
        claim, known = self.claim, self.evidence.results.facts.dataset_names
        if claim.datasets:
            claim = claim.model_copy(
                update={"datasets": [*names_in(claim.datasets, known).values()]}
            )
        if subset := claim.subset:
            without = [*names_in(subset.without, known).values()]
            claim = claim.model_copy(
                update={"subset": subset.model_copy(update={"without": without})}
            )
        return View(self.evidence.results, claim, self.metric)


def judge_claims(paper: Paper, studies: Mapping[str, Evidence]) -> list[JudgedClaim]:
    """Rule on every conclusion and printed record, as fitted and as stated."""
    judged = []
    records = list(_printed_records(paper, studies))
    for kind, claims in ((CONCLUSION, paper.spec.claims), (RECORD, records)):
        hearings = [_hearings(paper, claim, studies) for claim in claims]
        fitted, stated = (_final_rulings(hearings, name) for name in (_AS_FITTED, AS_STATED))
        for claim, ruling, other in zip(claims, fitted, stated, strict=True):
            judged.append(JudgedClaim(kind, claim, paper.metric_of(claim), ruling, other))
    return judged


def judge_records_so_far(paper: Paper, studies: Mapping[str, Evidence]) -> list[JudgedClaim]:
    """Judge each record that the paper's cells give on the datasets of a run that lacks results.

    A subset, such as the ten largest, would name other datasets than the paper's.
    """
    judged = []
    for claim in (each for each in _printed_records(paper, studies) if not each.subset):
        found = {name: _record_so_far(h) for name, h in _hearings(paper, claim, studies).items()}
        if ruling := found.get(_AS_FITTED):
            stated = found.get(AS_STATED) or Ruling()
            judged.append(JudgedClaim(RECORD, claim, paper.metric_of(claim), ruling, stated))
    return judged


def table_title(name: str) -> str:
    return name if " " in name else f"Table {name}"


def _printed_records(paper: Paper, studies: Mapping[str, Evidence]) -> Iterator[RecordClaim]:
    for row in paper.records[paper.records["study"].isin(list(studies))].itertuples():
        metrics = studies[row.study].results.facts.metrics
        title = next(metric.title for metric in metrics if metric.name == row.metric)
        details = [in_sentence(title), row.subset, row.rule and f"draws by {row.rule}"]
        printed = Record(int(row.win), int(row.draw), int(row.loss))
        yield RecordClaim(
            kind="record",
            says=f"{row.a} against {row.b}: {', '.join(filter(None, details))}",
            where=table_title(row.table),
            study=row.study,
            metric=row.metric,
            subset=paper.spec.subsets.get(row.subset),
            pair=[row.a, row.b],
            draw=row.rule or None,
            printed=str(printed),
            # A bare record claims no more than its own sign test shows.
            significant=printed.p_of_leader(paper.spec.tails) <= ALPHA,
        )


def _hearings(paper: Paper, claim: Claim, studies: Mapping[str, Evidence]) -> dict[str, _Hearing]:
    """Return the claim under each reading whose study has its learners and its metric."""
    metric, tails = paper.metric_of(claim), paper.spec.tails
    found = {_AS_FITTED: _Hearing(paper, claim, studies[claim.study], metric, tails)}
    for name, reading in () if metric in TIMES else paper.spec.readings.items():
        if evidence := studies.get(reading.studies.get(claim.study, "")):
            its_metric, its_tails = reading.metrics.get(metric, metric), reading.tails or tails
            found[name] = _Hearing(paper, claim, evidence, its_metric, its_tails, reading.draw)
    learners = {name for _, name in claim.named("learner")}
    return {
        name: hearing
        for name, hearing in found.items()
        if learners <= set(hearing.evidence.results.facts.learner_names)
        and hearing.metric in hearing.evidence.results.facts.metric_names
    }


def _final_rulings(claims: list[dict[str, _Hearing]], reading: str) -> list[Ruling]:
    """Rule on each claim under that reading, and put every adverse verdict through the checks."""
    first = [_rule(hearings[reading]) if reading in hearings else Ruling() for hearings in claims]
    tested = [place for place, ruling in enumerate(first) if ruling.verdict in VERDICTS]
    checked = [
        (first[place], list(_checks(claims[place], reading)) if first[place].against else [])
        for place in tested
    ]
    final = dict(zip(tested, scrutinise(checked), strict=True))
    return [final.get(place, ruling) for place, ruling in enumerate(first)]


def _checks(hearings: dict[str, _Hearing], reading: str) -> Iterator[Check]:
    """Rule again under every mix of another reading, the paper's draw rule and doubtful data."""
    own = hearings[reading]
    paper, claim = own.paper, own.claim
    draws: list[str | None] = [None]
    if isinstance(claim, RecordClaim):
        stated = (each.draw for each in paper.spec.readings.values() if each.draw)
        draws += dict.fromkeys([paper.spec.draw, *stated])
    for (name, hearing), draw, concedes in product(hearings.items(), draws, (False, True)):
        changes = [f"the reading {name}"] * (name != reading)
        changes += [OWN_RULE] * bool(draw) + [_IN_DOUBT] * concedes
        changed = replace(
            hearing, draw=draw or hearing.draw, by_tests=bool(draw), concedes=concedes
        )
        if changes and (ruling := _rule(changed)).verdict != NOT_JUDGED:
            yield Check(tuple(changes), ruling)


def _record_so_far(hearing: _Hearing) -> Ruling | None:
    paper, claim, view = hearing.paper, hearing.claim, hearing.view
    assert isinstance(claim, RecordClaim)
    if hearing.metric in TIMES or DrawRule.parse(claim.draw or paper.spec.draw).needs_folds:
        return None  # no cell has folds
    runs = hearing.evidence.runs(hearing.metric)
    printed = PrintedRecord(paper, claim, paper.metric_of(claim), view, runs).cells.index
    runs = runs.shared_by(claim.pair, [name for name in view.datasets if name in printed])
    if not runs.datasets or not runs.knows_spread(claim.pair):
        return None
    return replace(_on_record(hearing, claim, runs), verdict=NOT_JUDGED, share=math.nan)


def _rule(hearing: _Hearing) -> Ruling:
    claim, view, evidence, tails = hearing.claim, hearing.view, hearing.evidence, hearing.tails
    learners = list(dict.fromkeys(name for _, name in claim.named("learner")))
    if isinstance(claim, BestClaim):
        learners = list(dict.fromkeys([claim.learner, *view.learners]))
    if hearing.metric in TIMES:
        return _shown(claim, view, learners)
    if isinstance(claim, FallsClaim):
        runs = evidence.at_sizes(hearing.metric, claim.learner, claim.sizes[::-1])
        learners = list(runs.learners)
    else:
        runs = evidence.runs(hearing.metric, getattr(claim, "size", None))
    runs = runs.shared_by(learners, list(view.datasets))
    if not runs.datasets:
        return Ruling(NOT_JUDGED).noting("No dataset has a score of each of these learners.")
    if not runs.knows_spread(learners):
        return Ruling(NOT_JUDGED).noting("There are too few seeds: run `bayesbench replicate`.")

    left_out = 0
    if hearing.concedes and claim.kind != "record":  # a record takes the paper's outcomes instead
        doubtful = doubtful_datasets(hearing.paper, view)
        sure = [name for name in runs.datasets if name not in doubtful]
        if not sure or lacking_datasets(hearing.paper, claim, view):
            return Ruling(UNDECIDED)  # scores that we do not have could move a mean anywhere
        if not (left_out := len(runs.datasets) - len(sure)):
            return Ruling(NOT_JUDGED)
        runs = runs.shared_by(learners, sure)
    match claim:
        case RecordClaim():
            return _on_record(hearing, claim, runs)
        case OrderClaim() | FallsClaim():
            return rulings.rule_on_order(runs, learners, tails, claim.significant)
        case BestClaim():
            return rulings.rule_on_best(runs, claim.learner, learners[1:], tails, claim.significant)
        case RatioClaim():
            pair, rounding = (claim.pair[0], claim.pair[1]), printed_unit([claim.printed], 2) / 2
            return rulings.rule_on_ratio(
                runs, pair, claim.printed, rounding, tails, claim.significant
            )
        case ZerosClaim():
            return rulings.rule_on_zeros(runs, claim.learner, claim.printed - left_out)


def _shown(claim: Claim, view: View, learners: list[str]) -> Ruling:
    """Show our times without judging them, since they say nothing of the authors' programs."""
    values, unit = view.values(size=getattr(claim, "size", None))[learners].dropna(), "seconds"
    if getattr(claim, "per_example", False):
        values, unit = view.per_example(values) * 1e6, "microseconds per example"
    ours = f"{rulings.best_first(values.mean(), True)}, in {unit}"
    return Ruling(NOT_JUDGED, ours=ours).noting("The times are of our programs, not the paper's.")


def _on_record(hearing: _Hearing, claim: RecordClaim, runs: Runs) -> Ruling:
    paper, view = hearing.paper, hearing.view
    printed = PrintedRecord(paper, claim, paper.metric_of(claim), view, runs)
    terms = replace(printed.terms(hearing.draw, hearing.tails), by_tests=hearing.by_tests)
    if claim.kind == "level":
        ruling = rulings.rule_on_level(
            runs, terms, claim.margin, claim.margin_is_theirs, claim.or_better
        )
        return printed.explain(ruling, terms)
    if hearing.concedes:
        terms = printed.conceding(terms, doubtful_datasets(paper, view))
        if not terms.conceded:
            return Ruling(NOT_JUDGED)
    return printed.explain(rulings.rule_on_record(runs, terms), terms)
