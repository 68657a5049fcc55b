"""Lists a paper's printed records and stated conclusions, and has each one ruled on."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import pandas as pd

from bayesbench.config.draw import DrawRule
from bayesbench.config.paper import (
    BestClaim,
    Claim,
    FallsClaim,
    OrderClaim,
    RatioClaim,
    RecordClaim,
    ZerosClaim,
)
from bayesbench.metrics.table import TIMES
from bayesbench.replication import rulings
from bayesbench.replication.cells import names_in, printed_unit, why_data_differ
from bayesbench.replication.evidence import Evidence
from bayesbench.replication.paper import Paper
from bayesbench.replication.rulings import RecordTerms, Ruling
from bayesbench.replication.runs import Runs
from bayesbench.replication.truth import NOT_JUDGED, UNDECIDED, WEAKER
from bayesbench.report.view import View
from bayesbench.report.wording import in_sentence
from bayesbench.stats.records import Record, Scores, outcomes, record

CONCLUSION, RECORD = "conclusion", "record"


@dataclass(frozen=True)
class JudgedClaim:
    kind: str  # CONCLUSION or RECORD
    claim: Claim
    metric: str
    ruling: Ruling
    as_stated: Ruling  # empty unless a study follows the paper's words

    @property
    def printed_record(self) -> tuple[object, ...] | None:
        """What makes it the same printed record as another, if it is one."""
        claim = self.claim
        if not isinstance(claim, RecordClaim) or not claim.printed:
            return None
        scope = claim.model_dump_json(include={"study", "datasets", "subset", "draw"})
        return scope, self.metric, frozenset(claim.pair)


def judge_claims(paper: Paper, studies: Mapping[str, Evidence]) -> list[JudgedClaim]:
    stated, judged = paper.spec.as_stated, []
    for kind, claim in _claims(paper, studies):
        metric = claim.metric or paper.configs[claim.study].metrics[0].name
        ruling, other = _rule(paper, claim, metric, studies[claim.study], None), Ruling()
        if stated and claim.study in stated.studies and metric not in TIMES:
            evidence = studies[stated.studies[claim.study]]
            if _has_all_of(claim, metric, evidence):
                other = _rule(paper, claim, metric, evidence, stated.draw)
        judged.append(JudgedClaim(kind, claim, metric, ruling, other))
    return judged


def judge_records_so_far(paper: Paper, studies: Mapping[str, Evidence]) -> list[JudgedClaim]:
    """For a run that lacks results: each record that the paper's cells give on our datasets.

    A subset, such as the ten largest, would name other datasets than the paper's.
    """
    stated, judged = paper.spec.as_stated, []
    for claim in _printed_records(paper, studies):
        assert claim.metric
        if not claim.subset and (ruling := _record_so_far(paper, claim, studies[claim.study])):
            other = None
            if stated and (twin := studies.get(stated.studies.get(claim.study, ""))):
                other = _record_so_far(paper, claim, twin, stated.draw)
            judged.append(JudgedClaim(RECORD, claim, claim.metric, ruling, other or Ruling()))
    return judged


def _record_so_far(
    paper: Paper, claim: RecordClaim, evidence: Evidence, draw: str | None = None
) -> Ruling | None:
    metric = claim.metric or ""
    if metric in TIMES or not _has_all_of(claim, metric, evidence):
        return None
    view = View(evidence.results, claim, metric)
    printed = _printed_cells(paper, claim, view).index
    runs = evidence.runs(metric).shared_by(claim.pair, [n for n in view.datasets if n in printed])
    needs_folds = DrawRule.parse(claim.draw or paper.spec.draw).needs_folds  # which no cell has
    if needs_folds or not runs.datasets or not runs.knows_spread(claim.pair):
        return None
    return replace(_record(paper, claim, view, runs, draw), verdict=NOT_JUDGED, share=math.nan)


def table_title(name: str) -> str:
    return name if " " in name else f"Table {name}"


def _claims(paper: Paper, studies: Mapping[str, Evidence]) -> Iterator[tuple[str, Claim]]:
    yield from ((CONCLUSION, claim) for claim in paper.spec.claims)
    yield from ((RECORD, claim) for claim in _printed_records(paper, studies))


def _printed_records(paper: Paper, studies: Mapping[str, Evidence]) -> Iterator[RecordClaim]:
    for row in paper.records[paper.records["study"].isin(list(studies))].itertuples():
        metrics = studies[row.study].results.facts.metrics
        title = next(metric.title for metric in metrics if metric.name == row.metric)
        details = [in_sentence(title), row.subset, row.rule and f"draws by {row.rule}"]
        yield RecordClaim(
            kind="record",
            says=f"{row.a} against {row.b}: {', '.join(filter(None, details))}",
            where=table_title(row.table),
            study=row.study,
            metric=row.metric,
            subset=paper.spec.subsets.get(row.subset),
            pair=[row.a, row.b],
            draw=row.rule or None,
            printed=f"{row.win:g}/{row.draw:g}/{row.loss:g}",
        )


def _has_all_of(claim: Claim, metric: str, evidence: Evidence) -> bool:
    facts = evidence.results.facts
    has_learners = all(name in facts.learner_names for _, name in claim.named("learner"))
    return has_learners and metric in facts.metric_names


def _rule(paper: Paper, claim: Claim, metric: str, evidence: Evidence, draw: str | None) -> Ruling:
    view, tails = View(evidence.results, claim, metric), paper.spec.tails
    learners = list(dict.fromkeys(name for _, name in claim.named("learner")))
    if isinstance(claim, BestClaim):
        learners = list(dict.fromkeys([claim.learner, *view.learners]))
    if metric in TIMES:
        return _shown(claim, view, learners)
    if isinstance(claim, FallsClaim):
        runs = evidence.at_sizes(metric, claim.learner, claim.sizes[::-1])
        learners = list(runs.learners)
    else:
        runs = evidence.runs(metric, getattr(claim, "size", None))
    runs = runs.shared_by(learners, list(view.datasets))
    if not runs.datasets:
        return Ruling(NOT_JUDGED).noting("No dataset has a score of each of these learners.")
    if not runs.knows_spread(learners):
        return Ruling(NOT_JUDGED).noting("There are too few seeds: run `bayesbench replicate`.")
    match claim:
        case RecordClaim():
            return _record(paper, claim, view, runs, draw)
        case OrderClaim() | FallsClaim():
            return rulings.rule_on_order(runs, learners, tails)
        case BestClaim():
            return rulings.rule_on_best(runs, claim.learner, learners[1:], tails)
        case RatioClaim():
            pair, rounding = (claim.pair[0], claim.pair[1]), printed_unit([claim.printed], 2) / 2
            return rulings.rule_on_ratio(runs, pair, claim.printed, rounding, tails)
        case ZerosClaim():
            return rulings.rule_on_zeros(runs, claim.learner, claim.printed)


def _shown(claim: Claim, view: View, learners: list[str]) -> Ruling:
    """Our kernels' times say nothing of the authors' programs."""
    values, unit = view.values(size=getattr(claim, "size", None))[learners].dropna(), " s"
    if getattr(claim, "per_example", False):
        values, unit = view.per_example(values) * 1e6, " microseconds per example"
    ours = rulings.best_first(values.mean(), True) + unit
    return Ruling(NOT_JUDGED, ours=ours).noting("The times are of our programs, not the paper's.")


def _record(paper: Paper, claim: RecordClaim, view: View, runs: Runs, draw: str | None) -> Ruling:
    pair, rule = (claim.pair[0], claim.pair[1]), DrawRule.parse(claim.draw or paper.spec.draw)
    printed = Record(*map(int, claim.printed.split("/"))) if claim.printed else None
    cells = _printed_cells(paper, claim, view)
    shared = Scores(cells.reindex(list(runs.datasets)), runs.lower_is_better)
    on_ours, on_all, theirs = None, None, pd.Series()
    if not rule.needs_folds and shared.values.notna().all(axis=None):
        on_ours, theirs = record(shared, *pair, rule), outcomes(shared, *pair, rule)
        if (counted := _counted_by(claim, view, cells)) is not None:
            on_all = record(Scores(counted, runs.lower_is_better), *pair, rule)
    our_rule = DrawRule.parse(claim.draw or draw or paper.spec.draw)
    if our_rule != rule and on_ours != on_all:
        on_ours = None  # a recount of a part is not what the paper printed, nor by our rule
    others = {
        name: theirs.get(name, math.nan)
        for name in runs.datasets
        if why_data_differ(paper, view.datasets[name])
    }
    terms = RecordTerms(
        pair,
        our_rule,
        paper.spec.tails,
        on_ours or printed,
        (on_all or printed).lead if printed else 1,
        others,
    )
    if claim.kind == "level":
        ruling = rulings.rule_on_level(runs, terms, claim.margin)
    else:
        ruling = rulings.rule_on_record(runs, terms)

    if printed and on_all and on_all != printed:
        note = f"Printed as {printed}, but the paper's own cells give {on_all}."
        ruling = replace(ruling, misprint=True, notes=(note, *ruling.notes))
    if on_ours and on_ours != on_all:
        whole = on_all or printed
        ruling = ruling.noting(
            (f"The paper's whole record is {whole}. " if whole else "")
            + f"We have a part of its datasets, and compare with its cells on our {_size(on_ours)}."
        )
    if on_ours and on_ours != printed:
        return replace(ruling, printed=f"{ruling.printed}, counted from its cells")
    if printed and (n := _size(printed)) != len(runs.datasets):
        # A lead on other datasets is no measure of ours, so ours cannot fall short of it.
        is_short = claim.kind == "record" and ruling.verdict == WEAKER
        verdict = UNDECIDED if is_short else ruling.verdict
        note = f"The printed record counts {n} datasets, and we have {len(runs.datasets)}."
        ruling = replace(ruling, verdict=verdict, printed_value=None, detectable=math.nan)
        return ruling.noting(note)
    return ruling


def _size(found: Record) -> int:
    return found.win + found.draw + found.loss


def _printed_cells(paper: Paper, claim: RecordClaim, view: View) -> pd.DataFrame:
    """Datasets by the pair, wherever the paper prints both; by our names, where we have them."""
    cells = paper.cells
    cells = cells[(cells["study"] == claim.study) & (cells["metric"] == view.metric.name)]
    names = names_in(cells["dataset"], view.results.facts.dataset_names)
    cells = cells.assign(dataset=cells["dataset"].map(names))
    values = cells.pivot_table("value", "dataset", "learner", "first")
    return values.reindex(columns=claim.pair).dropna()


def _counted_by(claim: RecordClaim, view: View, cells: pd.DataFrame) -> pd.DataFrame | None:
    """The cells behind the paper's record, unless its subset may hold datasets that we lack."""
    lacking = [] if claim.datasets else cells.index.difference(view.results.facts.dataset_names)
    if claim.subset and len(lacking):
        return None
    return cells[cells.index.isin([*view.datasets, *lacking])]
