"""Demšar's diagram: mean ranks on an axis, with bars over those that no test separates."""

from typing import NamedTuple

from matplotlib.ticker import MaxNLocator

from bayesbench.config.report import CriticalDifference, RankTest
from bayesbench.report import style
from bayesbench.report.items.rank_tests import counting_note, friedman_of, ranked, wilcoxon_holm
from bayesbench.report.output import ReportOutput
from bayesbench.report.view import View
from bayesbench.report.wording import count, in_sentence
from bayesbench.stats.ranks import Friedman, cliques

_BAR_STEP = 0.4  # of the space between two names


class _Bars(NamedTuple):
    test: Friedman
    groups: list[tuple[int, int]]  # the first and last places of each bar
    caption: str
    basis: str  # for the axis
    numbers: dict[tuple[str, ...], str]


def _is_by_wilcoxon(item: RankTest) -> bool:
    return isinstance(item, CriticalDifference) and item.post_hoc == "wilcoxon_holm"


def _by_nemenyi(view: View, item: RankTest) -> _Bars | None:
    if not (found := ranked(view, item)):
        return None
    test, caption, numbers = found
    subject, _, method = caption.partition(" Friedman's statistic")
    caption = (
        f"{subject} A bar joins learners that Friedman's and Nemenyi's tests do not separate. "
        f"Friedman's statistic{method}"
    )
    basis = f"critical difference {numbers['critical_difference',]}"
    return _Bars(test, test.groups(item.alpha), caption, basis, numbers)


def _by_wilcoxon(view: View, item: RankTest) -> _Bars | None:
    if not (test := friedman_of(view, item)):
        return None
    tests, place = wilcoxon_holm(view, test), test.ranks.index.get_loc
    differ = tests["p_holm"] <= item.alpha
    groups = cliques(test.ranks, {*map(frozenset, tests.loc[differ, ["a", "b"]].to_numpy())})
    caption = (
        f"Mean ranks in {in_sentence(view.metric.title)} on {count(test.n_datasets, 'dataset')}; "
        f"1 is the best. A bar joins learners of which no pair differs at {item.alpha:g}, by "
        f"Wilcoxon's test with Holm's correction for {count(len(tests), 'pair')}."
    )
    # Unlike Nemenyi's test, this one need not follow the order of the ranks, as bars must.
    unjoined = [
        f"{row.a} and {row.b}"
        for row in tests[~differ].itertuples()
        if not any(first <= place(row.a) and place(row.b) <= last for first, last in groups)
    ]
    if unjoined:
        caption += f" These share no bar, but do not differ either: {'; '.join(unjoined)}."
    if len(upsets := tests[differ & (tests["ranks_won"] < tests["ranks_lost"])]):
        pairs = "; ".join(f"{row.b} over {row.a}" for row in upsets.itertuples())
        caption += f" Against the order shown, the test favours {pairs}."
    if len(tests) * 0.5 ** (test.n_datasets - 1) > item.alpha:
        caption += " On so few datasets, it can separate no pair."
    return _Bars(test, groups, caption + counting_note(view, test), "Wilcoxon-Holm", {})


def critical_difference(view: View, item: RankTest) -> ReportOutput | None:
    if not (bars := (_by_wilcoxon if _is_by_wilcoxon(item) else _by_nemenyi)(view, item)):
        return None
    test, groups, caption, basis, numbers = bars
    ranks, k = test.ranks, len(test.ranks)
    half = -(-k // 2)
    first_name = 0.9 + _BAR_STEP * len(groups)
    depth = first_name + half - 0.4
    names = [style.shorten(name, 12 if item.width == "column" else 26) for name in ranks.index]
    is_small = k <= 14 and style.longest_line(names) <= (10 if k > 6 else 15)
    is_small |= item.width == "column"
    height = 0.45 + (0.03 + 0.12 * style.most_lines(names)) * depth
    figure = style.new_figure(style.COLUMN if is_small else style.PAGE, height)
    axes = figure.subplots()
    axes.set(xlim=(1, k), ylim=(depth, 0), yticks=[])
    axes.xaxis.set(ticks_position="top", label_position="top")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_xlabel(f"Mean rank ({basis})")
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)
    for place, (name, rank) in enumerate(zip(names, ranks, strict=True)):
        on_left = place < half
        level, edge = first_name + (place if on_left else k - 1 - place), 1 if on_left else k
        axes.plot([rank, rank, edge], [0, level, level], "#555555", linewidth=0.6, clip_on=False)
        axes.annotate(
            f"{name}  {rank:.2f}" if on_left else f"{rank:.2f}  {name}",
            (edge, level),
            (-3 if on_left else 3, 0),
            textcoords="offset points",
            ha="right" if on_left else "left",
            va="center",
            fontsize=7,
        )
    for number, (first, last) in enumerate(groups):
        level = 0.5 + _BAR_STEP * number
        ends = ranks.iloc[[first, last]]
        axes.plot(ends, [level] * 2, "k", linewidth=2.2, solid_capstyle="round", clip_on=False)
    numbers |= {(name, "rank"): f"{rank:.2f}" for name, rank in ranks.items()}
    title = f"Critical differences: {in_sentence(view.metric.title)}"
    name = f"critical_difference-{view.metric.name}" + "-wilcoxon_holm" * _is_by_wilcoxon(item)
    return ReportOutput(name, title, caption, figure=figure, numbers=numbers)
