"""Decides which scores of one dataset and learner may be averaged."""

import pandas as pd

from bayesbench.comparison import vocabulary as names
from bayesbench.comparison.long_form import CELL
from bayesbench.comparison.roles import Roles
from bayesbench.errors import BayesbenchError


def number_repeats(table: pd.DataFrame, roles: Roles) -> tuple[pd.DataFrame, bool]:
    """The scores with distinct keys, and whether their repeats are the same for all learners."""
    if "seed" in table:
        seeds = table.pop("seed")
        if table.duplicated(_keys(table)).any():
            table["repeat"] = table["repeat"] + " " + seeds if "repeat" in table else seeds
        else:
            roles.give("bookkeeping", roles.columns("seed"))
    keys = _keys(table)
    distinct = table.drop_duplicates([*keys, "value"])
    if (again := distinct.duplicated(keys, keep=False)).any():
        _refuse_other_differences(distinct[again], keys, roles)
        roles.notes.append("Rows that differ in nothing but the score are averaged.")
        return table.assign(
            repeat=table.groupby([k for k in keys if k != "repeat"]).cumcount()
        ), False
    if "repeat" in table and _has_own_runs(distinct):
        roles.notes.append("Each learner has its own runs, which are averaged but not paired.")
        return distinct, False
    return distinct, True


def _has_own_runs(table: pd.DataFrame) -> bool:
    sharing = table.groupby(["dataset", "repeat"])["learner"].nunique().max()
    return bool(sharing == 1 < table["learner"].nunique())


def _keys(table: pd.DataFrame) -> list[str]:
    return [key for key in (*CELL, "repeat", "fold") if key in table]


def _refuse_other_differences(repeated: pd.DataFrame, keys: list[str], roles: Roles) -> None:
    suspects = roles.columns("fact", "size", "part")
    if roles.columns("learner") and len(scores := roles.columns("scores")) > 1:
        suspects += [c for c in scores if not names.mentions_metric(c)]  # perhaps parameters
    for column in suspects:
        texts = repeated.assign(text=roles.rows[column].loc[repeated.index].to_numpy())
        differs = texts["text"] != texts.groupby(keys)["text"].transform("first")
        if differs.any():
            row = texts[differs].iloc[0]
            dataset, learner = (
                ",".join([*roles.columns(r), column]) for r in ("dataset", "learner")
            )
            raise BayesbenchError(
                f"{roles.grid.place(row.name)}: a second {row['metric']} for {row['learner']} on "
                f"{row['dataset']}, and the column '{column}' differs. Pass --dataset-column "
                f"'{dataset}' or --learner-column '{learner}' to keep such rows apart, or "
                f"--ignore '{column}' to average them."
            )
