"""Judges each printed record and each stated conclusion."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import pandas as pd

from bayesbench.config.draw import DrawRule
from bayesbench.config.paper import (
    MAIN,
    BestClaim,
    Claim,
    FallsClaim,
    OrderClaim,
    RatioClaim,
    RecordClaim,
    ZerosClaim,
)
from bayesbench.replication.paper import Paper
from bayesbench.report.style import plain_number
from bayesbench.report.view import View
from bayesbench.report.wording import in_sentence, p_clause
from bayesbench.stats.records import Record, Scores, ratio, record
from bayesbench.storage.results import Results

HOLDS, WEAKER, REVERSED = "holds", "weaker", "reversed"
UNTESTED = "not judged"
# Of claims.csv.
COLUMNS = ["claim", "where", "kind", "published", "ours", "verdict"]
COLUMNS += ["ours_as_stated", "verdict_as_stated", "note", "note_as_stated"]
_ALPHA = 0.05


@dataclass(frozen=True)
class Ruling:
    printed: str
    ours: str
    verdict: str
    note: str = ""
    significant: bool | None = None  # our lead, by a sign test; None if no lead is at issue
    misprint: bool = False  # the paper's own cells give another record than it prints
    printed_record: Record | None = None
    our_record: Record | None = None

    @property
    def may_be_chance(self) -> bool:
        """It holds or is reversed, but by a lead that is not significant."""
        return self.significant is False and self.verdict != WEAKER


def judge_record(printed: Record | None, ours: Record, tails: str) -> Ruling:
    """With no printed record, the claim is a significant win."""
    lead = printed.lead if printed else 1
    was_significant = printed.p_of_leader(tails) <= _ALPHA if printed else True
    is_significant = bool(ours.p_of_leader(tails) <= _ALPHA)
    verdict = WEAKER if was_significant and not is_significant else HOLDS
    if ours.lead == -lead != 0 or (lead == 0 and is_significant):
        verdict = REVERSED
    ruling = Ruling(
        _record_text(printed, tails),
        _record_text(ours, tails),
        verdict,
        significant=is_significant if lead or is_significant else None,
        printed_record=printed,
        our_record=ours,
    )
    if ruling.may_be_chance:
        return replace(ruling, note="Ours is not significant.")
    if verdict == HOLDS and is_significant and not was_significant:
        return replace(ruling, note="Ours is significant.")
    return ruling


def _record_text(found: Record | None, tails: str) -> str:
    return f"{found} ({p_clause(found.p_of_leader(tails))})" if found else ""


def judge_claims(paper: Paper, studies: Mapping[str, Results]) -> pd.DataFrame:
    """A row per claim: the COLUMNS, which are text, and the two rulings behind them."""
    rows = []
    stated = paper.spec.as_stated
    for kind, claim in _claims(paper, studies) if studies else []:
        ruling = _rule(paper, claim, studies[claim.study], None)
        other = Ruling("", "", "")
        if stated and claim.study == MAIN and _has_all_of(claim, studies[stated.study]):
            other = _rule(paper, claim, studies[stated.study], stated.draw)
        facts = claim.says, claim.where, kind, ruling.printed, ruling.ours, ruling.verdict
        rows.append((*facts, other.ours, other.verdict, ruling.note, other.note, ruling, other))
    return pd.DataFrame(rows, columns=[*COLUMNS, "ruling", "ruling_as_stated"])


def table_title(name: str) -> str:
    return name if " " in name else f"Table {name}"


def _claims(paper: Paper, studies: Mapping[str, Results]) -> Iterator[tuple[str, Claim]]:
    yield from (("conclusion", claim) for claim in paper.spec.claims)
    for row in paper.records.itertuples():
        metrics = studies[row.study].facts.metrics
        title = next(metric.title for metric in metrics if metric.name == row.metric)
        details = [in_sentence(title), row.subset, row.rule and f"draws by {row.rule}"]
        claim = RecordClaim(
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
        yield "record", claim


def _has_all_of(claim: Claim, results: Results) -> bool:
    held = results.facts.learner_names + results.facts.metric_names
    return all(name in held for what in ("learner", "metric") for _, name in claim.named(what))


def _rule(paper: Paper, claim: Claim, results: Results, draw: str | None) -> Ruling:
    view = View(results, claim, claim.metric or paper.configs[claim.study].metrics[0].name)
    match claim:
        case RecordClaim():
            return _record(paper, claim, view, draw)
        case OrderClaim():
            return _order(claim, view)
        case BestClaim():
            means = _best_first(view.values(), view)
            verdict = HOLDS if means[claim.learner] == means.iloc[0] else REVERSED
            return Ruling("", _means_text(means), verdict)
        case FallsClaim():
            first, last = (view.values(size=size)[claim.learner].mean() for size in claim.sizes)
            ours = f"from {plain_number(first)} to {plain_number(last)}"
            return Ruling("", ours, HOLDS if last < first else REVERSED)
        case RatioClaim():
            return _ratio(claim, view)
        case ZerosClaim():
            zeros = int((view.values()[claim.learner] == 0).sum())
            verdict = HOLDS if zeros >= claim.printed else WEAKER if zeros else REVERSED
            return Ruling(str(claim.printed), str(zeros), verdict)


def _record(paper: Paper, claim: RecordClaim, view: View, draw: str | None) -> Ruling:
    (a, b), tails = claim.pair, paper.spec.tails
    printed_rule = DrawRule.parse(claim.draw or paper.spec.draw)
    rule = DrawRule.parse(claim.draw or draw or paper.spec.draw)
    ours = record(view.scores(rule.needs_folds), a, b, rule)
    printed = Record(*map(int, claim.printed.split("/"))) if claim.printed else None
    rebuilt = _from_printed_cells(paper, claim, view, printed_rule)
    ruling = judge_record(rebuilt or printed, ours, tails)
    if claim.kind == "level":
        verdict, note = HOLDS if ours.p_of_leader(tails) > _ALPHA else REVERSED, ""
        if Record(ours.win + ours.draw + ours.loss, 0, 0).p_value(tails) > _ALPHA:
            verdict, note = UNTESTED, "No sign test on so few datasets could be significant."
        ruling = replace(ruling, verdict=verdict, note=note, significant=None)
    if printed and rebuilt and replace(rebuilt, left_out=0) != printed:
        note = f"Printed as {printed}, but the paper's own cells give {rebuilt}. {ruling.note}"
        ruling = replace(ruling, misprint=True, note=note.strip())
    if rebuilt and (ruling.misprint or not printed):
        ruling = replace(ruling, printed=f"{ruling.printed}, counted from its cells")
    return ruling


def _from_printed_cells(
    paper: Paper, claim: RecordClaim, view: View, rule: DrawRule
) -> Record | None:
    """The record that the paper's own cells give, if it prints all those that we have."""
    cells = paper.cells
    cells = cells[(cells["study"] == claim.study) & (cells["metric"] == view.metric.name)]
    values = cells.pivot_table("value", "dataset", "learner", "first")
    values = values.reindex(index=view.values()[claim.pair].dropna().index, columns=claim.pair)
    if rule.needs_folds or values.isna().any(axis=None):
        return None
    scores = Scores(values, view.metric.lower_is_better)
    return record(scores, claim.pair[0], claim.pair[1], rule)


def _order(claim: OrderClaim, view: View) -> Ruling:
    values = view.values(size=claim.size)
    means = _best_first(view.per_example(values) * 1e6 if claim.per_example else values, view)
    losses = means[claim.learners] * (1 if view.metric.lower_is_better else -1)
    verdict = WEAKER if losses.iloc[0] < losses.iloc[-1] else REVERSED
    if all(better < worse for better, worse in pairwise(losses)):
        verdict = HOLDS
    unit = " microseconds per example" if claim.per_example else ""
    return Ruling(", ".join(claim.learners), _means_text(means) + unit, verdict)


def _ratio(claim: RatioClaim, view: View) -> Ruling:
    """It holds unless its 95% interval over the datasets lies wholly nearer to 1."""
    from scipy.stats import t

    ratios = ratio(view.scores(), claim.pair[0], claim.pair[1]).dropna()
    margin = t.ppf(0.975, len(ratios) - 1) * ratios.sem()
    effect, claimed = ratios.mean() - 1, claim.printed - 1
    verdict = HOLDS if abs(effect) + margin >= abs(claimed) and abs(effect) > margin else WEAKER
    ours = f"{ratios.mean():.2f} ± {margin:.2f}"
    return Ruling(f"{claim.printed:g}", ours, verdict if effect * claimed > 0 else REVERSED)


def _best_first(values: pd.DataFrame, view: View) -> pd.Series:
    return values.dropna().mean().sort_values(ascending=view.metric.lower_is_better, kind="stable")


def _means_text(means: pd.Series) -> str:
    digits = 4 if means.abs().between(0.01, 1).all() else 3
    return ", ".join(f"{name} {plain_number(mean, digits=digits)}" for name, mean in means.items())
