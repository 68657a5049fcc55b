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
    is_decimal = (scores["value"] % 1 != 0).mean() > 0.4
    odd = [c for c, v in wide.items() if is_decimal and (v % 1 == 0).all() and v.nunique() > 2]
    if not names.is_time(scores["metric"].iloc[0]) and 0 < middle.median() <= 1:
        odd += [c for c, v in wide.items() if v.min() > 1 and middle[c] > 10 * middle.median()]
    if len(wide) > 3 and middle[::2].min() > 3 * middle[1::2].max():  # as deviations are
        odd += list(wide)[1::2]
    if listed := ",".join(c for c in dict.fromkeys(odd) if c not in roles.flags.keep):
        raise roles.grid.error(
            f"some columns are on another scale than the rest. Pass --ignore '{listed}' or, if "
            f"they do hold scores like the others, --keep '{listed}'"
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
