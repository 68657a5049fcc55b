"""Refuses a reading that no table of scores could have, whatever its form."""

import pandas as pd

from bayesbench.comparison import vocabulary as names
from bayesbench.comparison.roles import Roles


def check_scores(table: pd.DataFrame, roles: Roles) -> None:
    table = table.dropna(subset="value")
    for metric, scores in table.groupby("metric", sort=False):
        if roles.across == "learner" and scores["dataset"].nunique() > 3:
            _check_columns(scores, roles)
        if roles.across == "learner" and roles.columns("dataset"):
            _check_last_rows(scores, roles)
        _check_scale(scores, str(metric), roles)


def _check_scale(scores: pd.DataFrame, metric: str, roles: Roles) -> None:
    values, marks, percent = scores["value"], scores["decimal_mark"], scores["percent"]
    is_small = ~percent & (0 < values[~percent].max() <= 1 < values[percent].median())
    top = 100 if values.median() > 1 or percent.any() else 1
    for key in ("learner", "dataset") if top == 100 and names.is_share(metric) else ():
        is_small |= values.groupby(scores[key]).transform("max").between(1e-9, 1) & ~percent
    has_point = (marks == ".").groupby(scores["column"]).transform("any")
    problems = {
        "other rows have a decimal point, but not {}": has_point & (marks == ","),
        "other scores are in per cent, but {} looks like a fraction": is_small,
        f"{{}} lies outside 0 to {top}": ~values.between(0, top + 1e-6) & names.is_share(metric),
    }
    for problem, is_odd in problems.items():
        for row in scores[is_odd & ~scores["column"].isin(roles.flags.keep)].itertuples():
            cure = f"Correct it. If it is right, pass --keep '{row.column}'; if no score, --ignore"
            raise roles.grid.error(f"{problem.format(row.text)}. {cure}", row.Index, row.column)


def _check_columns(scores: pd.DataFrame, roles: Roles) -> None:
    """Refuse columns that are unlike the other scores."""
    wide = {str(column): own["value"] for column, own in scores.groupby("column", sort=False)}
    middle = pd.Series({column: values.abs().median() for column, values in wide.items()})
    is_whole = (scores["value"] % 1 == 0) & scores["deviation"].isna()
    whole = is_whole.groupby(scores["column"]).mean()
    odd = [c for c, v in wide.items() if whole[c] == 1 and v.nunique() > 2 <= (whole < 0.6).sum()]
    odd += [column for column in wide if names.is_quality(column)]
    if not names.is_time(scores["metric"].iloc[0]) and (usual := middle.median()) > 0:
        odd += [c for c, v in wide.items() if v.min() > max(1, 10 * usual) and usual <= 1]
        odd += [c for c, v in wide.items() if 0 < v.abs().max() < min(1, usual / 50)]
    order = list(roles.rows)
    for mean in filter(names.mentions_summary, roles.columns("summary")[-1:]):
        after = [column for column in wide if order.index(column) > order.index(mean)]
        odd += after if 2 * len(after) < len(wide) else []
    if len(wide) > 3 and middle[::2].min() > 3 * middle[1::2].max():  # as deviations are
        odd += list(wide)[1::2]
    if listed := ",".join(c for c in dict.fromkeys(odd) if c not in roles.flags.keep):
        raise roles.grid.error(
            f"some columns are unlike the other scores. Pass --ignore '{listed}' or, if they are "
            "learners, list them with --keep. If they name datasets, use --dataset-column"
        )


def _check_last_rows(scores: pd.DataFrame, roles: Roles) -> None:
    """Refuse a row that seems to sum up the others, but is not named as a summary."""
    line, above = scores.index.max(), roles.summaries.index
    last, rest = scores.loc[[line]].set_index("column"), scores.drop(index=line)
    gaps = (rest.groupby("column")["value"].mean() - last["value"]).abs()
    varies = rest.groupby("column")["value"].std().min() > 5 * last["unit"].max()
    is_mean = rest.index.nunique() > 2 and varies and (gaps <= scores["unit"].median()).all()
    is_below = len(above) > 0 and 0 < (roles.rows.index > above[-1]).sum() <= min(2, len(rest) / 8)
    name = last["dataset"].iloc[0]
    is_alone = name not in (*roles.flags.keep, *rest["dataset"])
    if is_alone and (is_mean or is_below or names.mentions_summary(name)):
        why = "equals the mean of the other rows" if is_mean else "seems to sum up the other rows"
        cure = f"Pass --ignore '{name}' or, if it is a dataset, --keep '{name}'"
        raise roles.grid.error(f"'{name}' {why}. {cure}", line)
