"""The probabilities that one learner is better than, as good as or worse than each rival."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from bayesbench.config.report import DEFAULT_ROPE, Bayesian
from bayesbench.metrics.table import is_rate
from bayesbench.report import style
from bayesbench.report.output import Entry, FormattedTable, ReportOutput
from bayesbench.report.pairing import FEW_DATASETS, Pairing
from bayesbench.report.view import View
from bayesbench.report.wording import count, fixed, in_sentence, listing, scope_text, versions_note
from bayesbench.stats.estimates import SAMPLES, Chances, most_probable, signed_rank_posterior
from bayesbench.stats.versions import by_majority

_SURE = 0.95
_OUTCOMES = ("better", "practically equal", "worse")
_RELATIONS = dict(
    zip(_OUTCOMES, ("better than", "practically equal to", "worse than"), strict=True)
)
_UNDECIDED = "undecided"
_HEADER = ["P(better)", "P(equal)", "P(worse)"]
_COLUMNS = ["p_better", "p_equal", "p_worse"]
_CORNERS = np.array([[1.0, 0.0], [0.5, 0.75**0.5], [0.0, 0.0]])  # of the triangle of outcomes
_POINTS = 1500


def bayesian(view: View, item: Bayesian) -> list[ReportOutput]:
    if not (pairing := Pairing.of(view, item.learner)):
        return []
    rope = item.rope or DEFAULT_ROPE
    if len(pairing.apart) == 1 and pairing.within:
        return [_per_dataset(pairing, rope, is_alone=True)]
    chances, drawn = {}, {}
    for rival, differences in pairing.differences.items():
        posterior = signed_rank_posterior(pairing.better * differences.dropna().to_numpy(), rope)
        chances[str(rival)], drawn[str(rival)] = (
            most_probable(posterior),
            posterior[:_POINTS].copy(),
        )
    outputs = [_over_datasets(pairing, rope, chances), _triangles(pairing, rope, chances, drawn)]
    return outputs + ([_per_dataset(pairing, rope)] if pairing.within else [])


def _output(pairing: Pairing, caption: str, **contents: Any) -> ReportOutput:
    metric = pairing.view.metric
    title = f"Bayesian tests: {in_sentence(metric.title)}"
    return ReportOutput(f"bayesian-{metric.name}", title, caption, **contents)


def _over_datasets(pairing: Pairing, rope: float, chances: dict[str, Chances]) -> ReportOutput:
    view, sizes = pairing.view, pairing.differences.count()
    data = pd.DataFrame(
        [(pairing.learner, rival, sizes[rival], rope, *found) for rival, found in chances.items()],
        columns=["a", "b", "datasets", "rope", *_COLUMNS],
    )
    sure = pairing.corrected(_SURE)
    rows = [
        [Entry(rival), Entry(str(n)), *_entries(found, sure, n >= FEW_DATASETS)]
        for (rival, found), n in zip(chances.items(), sizes, strict=True)
    ]
    rival = pairing.strongest[0]
    statement = _statement(pairing, rival, rope, chances[rival], "signed-rank test")
    finding = f"{pairing.opening(rival)} {statement}{_allowance(pairing)}"
    conclusion = f" {_conclusion(pairing, rival, chances[rival], sure)}"
    if sizes[rival] < FEW_DATASETS:
        finding, conclusion = f"{finding} So few datasets carry no conclusion.", ""
    if len(chances) > 1 and sizes.min() >= FEW_DATASETS:
        conclusion += _overall(pairing, [_decision(found, sure) for found in chances.values()])
    caption = (
        f"The Bayesian signed-rank test of {pairing.learner} against each rival on "
        f"{scope_text(view, versions_once=True)}. Each figure is the probability, from "
        f"{SAMPLES:,} samples, that its outcome is the most common of the three, where a "
        f"difference of up to {rope:g} counts as equal. Bold marks at least "
        f"{sure:.4g}, on {FEW_DATASETS} datasets or more.{pairing.counting_note} "
        f"{finding}{conclusion}"
    )
    if reason := pairing.why_not_within:
        caption += f" There is no test per dataset: {reason}"
    table = FormattedTable(["Against", "Datasets", *_HEADER], rows, data)
    return _output(pairing, caption, table=table, finding=finding)


def _per_dataset(pairing: Pairing, rope: float, is_alone: bool = False) -> ReportOutput:
    tests = {
        (rival, dataset): (test.mean, test.chances(rope))
        for rival in pairing.differences
        for dataset in pairing.apart.index
        if (test := pairing.within.get((rival, dataset)))
    }
    if pairing.better < 0:
        tests = {key: (mean, Chances(*reversed(found))) for key, (mean, found) in tests.items()}
    data = pd.DataFrame(
        [(pairing.learner, *key, rope, mean, *found) for key, (mean, found) in tests.items()],
        columns=["a", "b", "dataset", "rope", "difference", *_COLUMNS],
    )
    shown = list(pairing.differences) if is_alone else pairing.detailed
    sure = pairing.corrected(_SURE)
    rows = [
        [*map(Entry, (rival, dataset, fixed(mean, 4))), *_entries(found, sure)]
        for (rival, dataset), (mean, found) in tests.items()
        if rival in shown
    ]
    tested = data["b"].unique()
    rival = next((name for name in pairing.strongest if name in tested), tested[0])
    own = {dataset: found for (name, dataset), (_, found) in tests.items() if name == rival}
    if is_alone:
        [(dataset, found)] = own.items()
        finding = (
            f"On {dataset}, {_statement(pairing, rival, rope, found, 'correlated t-test')}"
            f"{_allowance(pairing)} {_conclusion(pairing, rival, found, sure)}"
        )
    else:
        decisions = pd.Series({name: _decision(found, sure) for name, found in own.items()})
        decisions = by_majority(decisions, pairing.view.counted_as, _UNDECIDED)
        finding = (
            f"Against {rival}, it is {_tally(decisions)} of "
            f"{count(len(decisions), 'dataset')}.{versions_note(pairing.view, 'this tally')}"
        )
    caption = (
        f"The Bayesian correlated t-test of {pairing.learner} on each dataset's splits. The "
        f"difference is its {in_sentence(pairing.view.metric.title)} less the rival's, and up to "
        f"{rope:g} counts as equal. Bold marks an outcome that is decided, at {sure:.4g}."
        f"{(_allowance(pairing) + pairing.choice_note) * (not is_alone)}"
    )
    if untested := [name for name in pairing.view.datasets if name not in set(data["dataset"])]:
        caption += f" Left out for lack of scores on several splits: {listing(untested)}."
    table = FormattedTable(["Against", "Dataset", "Difference", *_HEADER], rows, data, 2)
    place = {"finding": finding} if is_alone else {"part": "per dataset"}
    return _output(pairing, f"{caption} {finding}", table=table, **place)


def _triangles(
    pairing: Pairing, rope: float, chances: dict[str, Chances], drawn: dict[str, np.ndarray]
) -> ReportOutput:
    figure, panels = style.new_panels(len(pairing.detailed), aspect=0.85)
    for axes, rival in zip(panels, pairing.detailed, strict=True):
        _triangle(axes, drawn[rival], chances[rival])
        axes.set_title(style.shorten(f"{pairing.learner} against {rival}"))
    caption = (
        f"{_POINTS:,} samples from the posterior of the Bayesian signed-rank test in "
        f"{in_sentence(pairing.view.metric.title)}, where a difference of up to {rope:g} counts as "
        "equal. A sample lies nearest to the corner of the outcome that it makes most common. The "
        f"figure at a corner is the share of all samples in its region.{pairing.choice_note}"
        f"{versions_note(pairing.view)}"
    )
    return _output(pairing, caption, figure=figure, part="triangle")


def _triangle(axes: Axes, posterior: np.ndarray, chances: Chances) -> None:
    axes.plot(*_CORNERS[[0, 1, 2, 0]].T, color="black", linewidth=0.7)
    for side in (_CORNERS + np.roll(_CORNERS, 1, axis=0)) / 2:
        axes.plot(*np.transpose([side, _CORNERS.mean(axis=0)]), color="#888888", linewidth=0.6)
    dots = {"color": style.look(0)["color"], "alpha": 0.25, "markersize": 2, "markeredgewidth": 0}
    axes.plot(*(posterior @ _CORNERS).T, "o", **dots)
    places = [
        (1.0, -0.03, "right", "top"),
        (0.5, 0.89, "center", "bottom"),
        (0, -0.03, "left", "top"),
    ]
    for outcome, chance, (x, y, across, up) in zip(_OUTCOMES, chances, places, strict=True):
        axes.text(x, y, f"{outcome} {_text(chance)}", ha=across, va=up, fontsize=7)
    axes.set(xlim=(-0.03, 1.03), ylim=(-0.12, 1.0), aspect="equal")
    axes.set_axis_off()


def _text(chance: float) -> str:
    """Format a probability, but never as 0 or 1, which no finite sample shows."""
    return "<0.001" if chance < 0.001 else ">0.999" if chance > 0.999 else f"{chance:.3f}"


def _entries(chances: Chances, sure: float, may_decide: bool = True) -> list[Entry]:
    return [Entry(_text(chance), bool(may_decide and chance >= sure)) for chance in chances]


def _decision(chances: Chances, sure: float) -> str:
    return _OUTCOMES[int(np.argmax(chances))] if max(chances) >= sure else _UNDECIDED


def _allowance(pairing: Pairing) -> str:
    return (
        f" Since one of {pairing.n_rivals} rivals may stand out by chance, a decision requires a "
        f"probability of {pairing.corrected(_SURE):.4g} rather than {_SURE}."
    ) * (pairing.n_rivals > 1)


def _statement(pairing: Pairing, rival: str, rope: float, chances: Chances, test: str) -> str:
    better, equal, worse = map(_text, chances)
    metric, points = pairing.view.metric, f"{100 * rope:g}"
    # A table beside this sentence may be in percent.
    margin = f"{rope:g}" + f" ({points} percentage point{'s' * (points != '1')})" * is_rate(
        metric.name
    )
    return (
        f"the Bayesian {test} gives a probability of {better} that {pairing.learner} is better "
        f"than {rival} in {in_sentence(metric.title)} by more than {margin}, {equal} that the two "
        f"are practically equal, and {worse} that it is worse."
    )


def _conclusion(pairing: Pairing, rival: str, chances: Chances, sure: float) -> str:
    if (decision := _decision(chances, sure)) == _UNDECIDED:
        return f"None of the three reaches {sure:.4g}, so the comparison is undecided."
    return f"At {sure:.4g}, {pairing.learner} is {_RELATIONS[decision]} {rival}."


def _overall(pairing: Pairing, decisions: list[str]) -> str:
    """Return a sentence to append, on the decisions against all the rivals."""
    counts = Counter(decisions)
    decided = [f"{words} {counts[kind]}" for kind, words in _RELATIONS.items() if counts[kind]]
    if not decided:
        return f" No comparison with any of the {len(decisions)} rivals is decided."
    if len(counts) == 1:
        return f" The decision is the same against all {len(decisions)} rivals."
    left = counts[_UNDECIDED]
    rest = f"; the other {'comparison is' if left == 1 else f'{left} comparisons are'} undecided"
    return (
        f" In all, {pairing.learner} is {listing(decided)} of the {len(decisions)} rivals"
        f"{rest * bool(left)}."
    )


def _tally(decisions: Iterable[str]) -> str:
    counts = Counter(decisions)
    kinds = [kind for kind in (*_OUTCOMES, _UNDECIDED) if counts[kind]]
    return listing([f"{kind} on {counts[kind]}" for kind in kinds])
