"""A row per learner, best first: its mean rank and win rate, and how firm those are."""

import numpy as np
import pandas as pd

from bayesbench.config.report import Leaderboard
from bayesbench.metrics.table import FIT_TIMES
from bayesbench.report.output import Entry, FormattedTable, ReportOutput
from bayesbench.report.pairing import FEW_DATASETS
from bayesbench.report.searches import search_note
from bayesbench.report.view import View
from bayesbench.report.wording import count, in_sentence, listing, percent, standing, versions_note
from bayesbench.stats.estimates import RESAMPLES, middle, resampled_means
from bayesbench.stats.ranks import ranks_within

_MARK = "*"
_ROUGH = 20  # on fewer datasets, a percentile interval falls well short of its level


def leaderboard(view: View, item: Leaderboard) -> ReportOutput | None:
    counted = view.counted_values()
    values = counted.dropna(how="all").dropna(axis=1, how="all")
    complete = values.dropna(axis=1 if item.leave_out == "learners" else 0)
    if complete.empty or len(complete.columns) < 2:
        return None
    level, metric = 1 - item.alpha, in_sentence(view.metric.title)
    data = _standings(ranks_within(complete, view.metric.lower_is_better), level)
    caption = (
        f"Mean ranks in {metric} on {count(len(complete), 'dataset')}; 1 is the best. The win rate "
        "is the share of the other learners that one beats on a dataset, with a tie as half."
    )
    if "rank_low" in data:
        caption += (
            f" The {percent(level)} intervals are from {RESAMPLES:,} bootstrap samples of the "
            f"datasets{', and tend to be too narrow on so few' * (len(complete) < _ROUGH)}."
        )
    else:
        caption += f" Intervals need {FEW_DATASETS} datasets."
    if (seconds := _seconds(view, complete)) is not None:
        data["seconds"] = seconds
        caption += " Seconds are the mean CPU time to fit and predict one split."
        caption += search_note(view, list(data.index))
    if item.learner in data.index:
        caption += f" {_MARK} marks {item.learner}."
    lacking = [name for name in view.learners if name not in complete.columns]
    lacking += [name for name in counted.index if name not in complete.index]
    if lacking:
        caption += f" Left out for missing scores: {listing(lacking)}."
    name = str(item.learner if item.learner in data.index else data.index[0])
    finding = (
        f"On the leaderboard of {len(data)} learners in {metric}, {name} "
        f"{standing(data['rank'], name)} over {count(len(complete), 'dataset')}, with a win rate "
        f"of {data.at[name, 'win_rate']:.3f}."
    )
    return ReportOutput(
        f"leaderboard-{view.metric.name}",
        f"Leaderboard: {metric}",
        f"{caption}{versions_note(view)} {finding}{_places(data, name, level)}",
        _table(data, item.learner),
        finding=finding,
    )


def _standings(ranks: pd.DataFrame, level: float) -> pd.DataFrame:
    def win_rate(rank: pd.Series) -> pd.Series:
        return (len(ranks.columns) - rank) / (len(ranks.columns) - 1)

    means = ranks.mean()
    data = pd.DataFrame({"place": means.rank(method="min").astype(int), "rank": means})
    data["win_rate"] = win_rate(means)
    if len(ranks) >= FEW_DATASETS:
        samples = resampled_means(ranks.sort_index().to_numpy())
        data["rank_low"], data["rank_high"] = middle(samples, level)
        data["win_rate_low"] = win_rate(data["rank_high"])
        data["win_rate_high"] = win_rate(data["rank_low"])
        places = pd.DataFrame(samples).rank(axis=1, method="min").to_numpy(int)
        data["place_low"], data["place_high"] = middle(places, level)
    return data.sort_values("rank", kind="stable").rename_axis("learner")


def _seconds(view: View, complete: pd.DataFrame) -> pd.Series | None:
    """Return each learner's mean time, or None unless all were timed here and none was reused."""
    if not (view.is_run and set(FIT_TIMES) <= set(view.results.facts.metric_names)):
        return None
    training, testing = (view.of(name).counted_values() for name in FIT_TIMES)
    seconds = (training + testing).reindex_like(complete)
    return seconds.mean() if seconds.notna().all(axis=None) else None


def _table(data: pd.DataFrame, marked: str | None) -> FormattedTable:
    forms = {
        "Place": ("place", "{place:.0f}"),
        "Mean rank": ("rank", "{rank:.2f}"),
        "Rank interval": ("rank_low", "{rank_low:.2f}–{rank_high:.2f}"),
        "Win rate": ("win_rate", "{win_rate:.3f}"),
        "Rate interval": ("win_rate_low", "{win_rate_low:.3f}–{win_rate_high:.3f}"),
        "Seconds": ("seconds", "{seconds:.4f}"),
    }
    shown = {title: form for title, (column, form) in forms.items() if column in data}
    rows = [
        [
            Entry(str(name), name == marked, mark=_MARK * (name == marked)),
            *(Entry(form.format_map(row), name == marked) for form in shown.values()),
        ]
        for name, row in data.iterrows()
    ]
    return FormattedTable(["Learner", *shown], rows, data.reset_index())


def _places(data: pd.DataFrame, name: str, level: float) -> str:
    if "place_low" not in data:
        return ""
    best, worst = np.asarray(data.loc[name, ["place_low", "place_high"]], dtype=int)
    places = f"place {best}" if best == worst else f"a place from {best} to {worst}"
    return (
        f" It has {places} in at least {percent(level)} of the bootstrap samples, which is no "
        "test of a difference."
    )
