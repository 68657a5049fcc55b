"""The tables of Friedman's test with Nemenyi's, and of Wilcoxon's with Holm's correction."""

from itertools import combinations

import pandas as pd

from bayesbench.config.report import RankTest, Wilcoxon
from bayesbench.report.output import Entry, FormattedTable, ReportOutput
from bayesbench.report.view import View
from bayesbench.report.wording import (
    count,
    in_sentence,
    listing,
    p_clause,
    p_entry,
    p_text,
    versions_note,
)
from bayesbench.stats.ranks import Friedman, friedman, holm, wilcoxon


def friedman_of(view: View, item: RankTest) -> Friedman | None:
    values = view.counted_values().dropna(how="all").dropna(axis=1, how="all")
    complete = values.dropna(axis=1 if item.leave_out == "learners" else 0)
    if len(complete) < 2 or len(complete.columns) < 2:
        return None
    return friedman(complete, view.metric.lower_is_better)


def ranked(view: View, item: RankTest) -> tuple[Friedman, str, dict[tuple[str, ...], str]] | None:
    """Return Friedman's test, a caption that states it, and its figures, or else None."""
    if not (test := friedman_of(view, item)):
        return None
    difference = test.critical_difference(item.alpha)
    caption = (
        f"Mean ranks in {in_sentence(view.metric.title)} on {count(test.n_datasets, 'dataset')}; "
        f"1 is the best. Friedman's statistic is {test.statistic:.2f} ({p_clause(test.p)}), and "
        f"Nemenyi's critical difference at {item.alpha:g} is {difference:.2f}."
    )
    numbers: dict[tuple[str, ...], str] = {
        ("statistic",): f"{test.statistic:.2f}",
        ("p",): p_text(test.p),
        ("critical_difference",): f"{difference:.2f}",
    }
    return test, caption + counting_note(view, test), numbers


def counting_note(view: View, test: Friedman) -> str:
    """Return sentences to append, on what the ranks leave out and what they count as one."""
    lacking = [name for name in view.learners if name not in test.ranks]
    values = view.counted_values()[test.ranks.index]
    lacking += list(values.index[values.isna().any(axis=1)])
    note = f" Left out for missing scores: {listing(lacking)}." * bool(lacking)
    return note + versions_note(view)


def friedman_table(view: View, item: RankTest) -> ReportOutput | None:
    if not (found := ranked(view, item)):
        return None
    test, caption, numbers = found
    best = test.ranks.index[0]
    pairs = pd.DataFrame(
        [
            (a, b, test.ranks[a], test.ranks[b], test.nemenyi(a, b), test.p)
            for a, b in combinations(test.ranks.index, 2)
        ],
        columns=["a", "b", "rank_a", "rank_b", "p_nemenyi", "p_friedman"],
    )
    rows = [[Entry(best), Entry(f"{test.ranks[best]:.2f}"), Entry("")]]
    for pair in pairs[pairs["a"] == best].itertuples():
        p = Entry(p_text(pair.p_nemenyi), bool(max(pair.p_nemenyi, test.p) <= item.alpha))
        rows.append([Entry(pair.b), Entry(f"{pair.rank_b:.2f}"), p])
    caption += (
        f" Each p is Nemenyi's, against {best}, and is bold if both it and Friedman's are at most "
        f"{item.alpha:g}."
    )
    title = f"Friedman and Nemenyi tests: {in_sentence(view.metric.title)}"
    table = FormattedTable(["Learner", "Mean rank", "p"], rows, pairs)
    return ReportOutput(f"friedman-{view.metric.name}", title, caption, table, numbers=numbers)


def wilcoxon_tests(view: View, item: Wilcoxon) -> pd.DataFrame:
    """Return Wilcoxon's test of each pair that the item compares, a row for each."""
    values = view.counted_values() * (-1 if view.metric.lower_is_better else 1)
    focus, rivals = view.focus_and_rivals(item.learner)
    pairs = [(focus, rival) for rival in rivals]
    if not item.learner:
        pairs = list(combinations(reversed(values.dropna(axis=1, how="all").columns), 2))
    return _signed_rank_tests(values, pairs)


def wilcoxon_holm(view: View, test: Friedman) -> pd.DataFrame:
    """Return Wilcoxon's test of each pair of the ranked learners, on the ranked datasets."""
    values = view.counted_values()[test.ranks.index].dropna()
    pairs = list(combinations(test.ranks.index, 2))
    return _signed_rank_tests(-values if view.metric.lower_is_better else values, pairs)


def _signed_rank_tests(values: pd.DataFrame, pairs: list[tuple[str, str]]) -> pd.DataFrame:
    data = pd.DataFrame(
        [
            (a, b, (values[a] - values[b]).count(), *wilcoxon(values[a], values[b]))
            for a, b in pairs
        ],
        columns=["a", "b", "datasets", "ranks_won", "ranks_lost", "p"],
    )
    data["p_holm"] = holm(data["p"].tolist())
    return data


def wilcoxon_table(view: View, item: Wilcoxon) -> ReportOutput | None:
    if (data := wilcoxon_tests(view, item)).empty:
        return None
    rows = [
        [*map(Entry, (a, b, str(n), f"{won:g}", f"{lost:g}", p_text(p))), p_entry(corrected)]
        for a, b, n, won, lost, p, corrected in data.itertuples(index=False)
    ]
    metric = in_sentence(view.metric.title)
    caption = (
        f"Two-tailed Wilcoxon signed-rank tests on {metric}, over the datasets that both learners "
        f"have, without ties. Holm's correction is for {count(len(data), 'comparison')}; bold "
        f"marks a corrected p of at most 0.05.{versions_note(view)}"
    )
    header = ["Learner", "Against", "Datasets", "Ranks won", "Ranks lost", "p", "p, Holm"]
    name = f"wilcoxon-{view.metric.name}"
    return ReportOutput(
        name, f"Wilcoxon tests: {metric}", caption, FormattedTable(header, rows, data, 2)
    )
