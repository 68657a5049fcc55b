"""Refuses a reading that no table of scores could have, whatever its form."""

import re

import pandas as pd

from bayesbench.comparison import vocabulary as names
from bayesbench.comparison.roles import Roles
from bayesbench.metrics.directions import lower_is_better

_LAST = 3  # the rows or columns at a table's end, where summaries stand
_MOST_LEARNERS = 30  # more rows than these are taken to be what they seem
# How much more the learners may differ than the datasets, by what the rows' title calls them.
# If it calls them neither, the scores are the only evidence, so the datasets must differ more.
_TURN_LIMITS: dict[str | None, float] = {"dataset": 2.5, "learner": 4}


def check_scores(table: pd.DataFrame, roles: Roles) -> None:
    for metric, cells in table.groupby("metric", sort=False):
        if (scores := cells.dropna(subset="value")).empty:
            continue
        wide, units = (_wide(cells, key, roles) for key in ("value", "unit"))
        _check_one_metric(scores, roles)
        if roles.across != "metric":
            _refuse(roles.across, _other_figures(scores, "column"), roles)
            if roles.across == "dataset":
                _refuse("learner", _other_figures(scores, "learner"), roles)
            _refuse("learner", _odd_learners(wide, units, str(metric)), roles)
            _check_after_summary(scores, roles)
        if roles.columns("dataset") or roles.across == "dataset":
            _refuse("dataset", _odd_datasets(wide, units, roles), roles)
        _check_scale(scores, str(metric), roles)
        _check_turn(wide, scores["unit"].min(), roles)


def _wide(cells: pd.DataFrame, key: str, roles: Roles) -> pd.DataFrame:
    """Return datasets by learners in their printed order, under the names that flags take."""
    named = cells.assign(**{roles.across: cells["column"]})
    means = named.groupby(["dataset", "learner"])[key].mean().unstack()
    means = means.loc[named["dataset"].unique(), named["learner"].unique()]
    return means.dropna(how="all").dropna(how="all", axis=1)


def _refuse(role: str, odd: dict[str, str], roles: Roles) -> None:
    """Refuse the learners or datasets that seem to be none. `odd` has the reason for each."""
    if listed := [name for name in odd if name not in roles.flags.keep]:
        more = ". If they name datasets, use --dataset-column; if the rows are learners, pass "
        more = f"{more}--learners-in-rows" * (role == roles.across == "learner")
        raise roles.grid.error(
            f"'{listed[0]}' {odd[listed[0]]}. Pass --ignore '{','.join(listed)}' or, for any that "
            f"is a {role}, --keep{more}"
        )


def _check_one_metric(scores: pd.DataFrame, roles: Roles) -> None:
    """Refuse names and headings that say that the scores are of different kinds."""
    facts = roles.rows.loc[scores.index.unique(), roles.columns("fact")]
    for _, texts in (*scores[["dataset", "learner"]].items(), *facts.items()):
        kinds = {names.metric_in(t).lower() or re.sub("[^↑↓]", "", t): t for t in texts.unique()}
        if len(found := [text for kind, text in kinds.items() if kind]) > 1:
            raise roles.grid.error(
                f"'{found[0]}' and '{found[1]}' seem to hold different metrics. Keep one in the "
                "table, or give the columns dataset, learner, metric and value"
            )


def _check_scale(scores: pd.DataFrame, metric: str, roles: Roles) -> None:
    values, marks, percent = scores["value"], scores["decimal_mark"], scores["percent"]
    is_small = ~percent & (0 < values[~percent].max() <= 1 < values[percent].median())
    top = 100 if values.median() > 1 or percent.any() else 1
    for key in ("learner", "dataset") if top == 100 and names.is_share(metric) else ():
        is_small |= values.groupby(scores[key]).transform("max").between(1e-9, 1) & ~percent
    problems = {
        "other rows have a decimal point, but not {}": (marks == ",") & (marks == ".").any(),
        "other scores are in per cent, but {} looks like a fraction": is_small,
        f"{{}} lies outside 0 to {top}": ~values.between(0, top + 1e-6) & names.is_share(metric),
    }
    for problem, is_odd in problems.items():
        for row in scores[is_odd & ~scores["column"].isin(roles.flags.keep)].itertuples():
            cure = f"Correct it. If it is right, pass --keep '{row.column}'; if no score, --ignore"
            raise roles.grid.error(f"{problem.format(row.text)}. {cure}", row.Index, row.column)


def _check_turn(wide: pd.DataFrame, unit: float, roles: Roles) -> None:
    """Refuse a table that may lie the other way. As a rule, datasets differ more than learners."""
    flags, down = roles.flags, roles.columns(roles.down)
    is_told = flags.learners_in_rows or flags.dataset_columns or flags.learner_columns
    if is_told or roles.across == "metric" or len(down) != 1 or len(roles.rows) > _MOST_LEARNERS:
        return
    learners, datasets = (
        middle.quantile(0.75) - middle.quantile(0.25) for middle in (wide.median(), wide.T.median())
    )
    limit = _TURN_LIMITS.get(names.role_by_name(down[0], roles.producer), 0.67)
    lean = names.lean(wide.columns) - names.lean(wide.index)
    is_likelier = (
        len(roles.rows) > 2 and learners / limit > datasets + unit and lean < names.CLEAR_LEAN
    )
    if is_likelier or lean < -names.CLEAR_LEAN or names.is_learner(down[0]):
        raise roles.grid.error(
            f"it is not clear what the rows are. Pass --dataset-column '{down[0]}' if they are "
            "datasets, or --learners-in-rows. If the titles are out of place, correct them"
        )


def _other_figures(scores: pd.DataFrame, key: str) -> dict[str, str]:
    """Return the columns or learners that hold counts, or the training or best scores of others."""
    each = scores.assign(whole=scores["unit"] >= 1).groupby(key, sort=False)
    whole, kinds = each["whole"].mean(), each["value"].nunique()
    counts = whole.index[(whole == 1) & (kinds > 2) & ((whole < 0.6).sum() > 1)]
    odd = dict.fromkeys(names.restatements(list(whole.index)), "seems to restate other scores")
    return odd | dict.fromkeys(counts, "holds counts, unlike the other scores")


def _odd_learners(wide: pd.DataFrame, units: pd.DataFrame, metric: str) -> dict[str, str]:
    """Return the learners whose numbers seem to be facts, deviations or sums of the others."""
    odd = {name: "is a metric" for name in wide if names.is_quality(name)}
    if len(wide) < 3 or wide.shape[1] < 2 or wide.abs().median().median() == 0:
        return odd
    size, ranks, digits = wide.abs().median(), wide.rank(), units.min()
    is_varied = len(wide) > 5 and ranks.std().min() > 0
    agreement = ranks.corrwith(ranks.median(axis=1)) if is_varied else size * 0
    limit = 12 if names.is_share(metric) else 30 if len(size) > 2 else float("inf")
    for name in (name for name in wide if not names.is_learner(name)):
        others, usual = size.drop(name), size.drop(name).median()
        factor = max(size[name], usual) / max(min(size[name], usual), digits[name])
        # A poor learner may be far from the others and unrelated to them, but a good one is not.
        is_poor = lower_is_better(metric) == (size[name] > usual)
        rest = agreement.drop(name)
        signs = [
            factor > 2.5 and not names.is_time(metric),
            factor > limit and not names.is_time(metric),
            not is_poor
            and len(others) > 1
            and not others.min() / 4 <= size[name] <= others.max() * 4,
            not is_poor and agreement[name] < 0.3 < 0.7 < rest.median(),
            digits.drop(name).nunique() == 1 < digits.nunique(),
            (wide[name] < 0).any() and not (wide.drop(columns=name) < 0).any().any(),
            names.mentions_fact(name),
        ]
        # Where all others agree on which datasets are hard, one that does not needs no more signs.
        is_unrelated = len(others) > 2 and agreement[name] < 0.6 < 0.85 < rest.min()
        if sum(signs) > 1 or is_unrelated:
            odd[name] = "is unlike the other scores"
    if len(size) > 3 and size.iloc[::2].min() > 3 * size.iloc[1::2].max():
        odd = dict.fromkeys(size.index[1::2], "is as small as a deviation")
    return odd | _derived(wide.T.drop(list(odd)), units.T.drop(list(odd)), ["mean", "max", "min"])


def _odd_datasets(wide: pd.DataFrame, units: pd.DataFrame, roles: Roles) -> dict[str, str]:
    """Return the datasets that seem to sum up the others, but are not plainly named so."""
    is_odd = names.mentions_summary if roles.across == "metric" else names.is_no_dataset
    odd = dict.fromkeys(filter(is_odd, wide.index), "seems to be no dataset")
    count = wide.shape[1]
    is_ranks = (wide.mean(axis=1) - (count + 1) / 2).abs().lt(0.02) & wide.ge(1).all(axis=1)
    is_wins = units.ge(1).all(axis=1) & wide.le(len(wide)).all(axis=1) & wide.std(axis=1).gt(0)
    for kind, is_kind in (("ranks", is_ranks), ("counts", is_wins)):
        if count > 1 and 3 * is_kind.sum() < len(wide) and not is_kind.iloc[:-_LAST].any():
            odd |= dict.fromkeys(wide.index[is_kind], f"seems to hold {kind}")
    return odd | _derived(wide, units, ["mean", "median", "sum", "std"])


def _derived(wide: pd.DataFrame, units: pd.DataFrame, statistics: list[str]) -> dict[str, str]:
    """Return those of the last rows that equal a statistic of the rows above them."""
    odd = {}
    for at in range(max(2, len(wide) - _LAST), len(wide)):
        above, unit = wide.iloc[:at], units.iloc[: at + 1].median().clip(lower=1e-9)
        is_telling = above.std() > 5 * unit  # since close rows equal their mean by chance
        is_copy = above.eq(wide.iloc[at]).mean(axis=1).max() >= 0.8
        for statistic in statistics if is_telling.sum() > 1 and not is_copy else ():
            is_equal = (above.agg(statistic) - wide.iloc[at]).abs() <= 1.01 * unit
            if is_equal[is_telling].mean() >= 0.8 and is_equal.mean() >= 0.8:
                odd[wide.index[at]] = f"equals the {statistic} of those before it"
    return odd


def _check_after_summary(scores: pd.DataFrame, roles: Roles) -> None:
    """Refuse a few columns or rows that follow a mean, where only more summaries belong."""
    place = roles.rows.columns.get_loc
    columns = {place(column): column for column in scores["column"].unique()}
    means = [place(c) for c in roles.columns("summary") if names.mentions_summary(c)]
    for role, found, ends in (
        (roles.across, columns, means[-1:]),
        (roles.down, scores[roles.down].to_dict(), roles.summaries.index[:1]),
    ):
        after = [name for at, name in found.items() for end in ends if at > end]
        if len(after) <= _LAST and 2 * len(after) < len(found):
            _refuse(role, dict.fromkeys(after, "follows a summary"), roles)
