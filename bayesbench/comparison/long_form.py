"""Gathers the cells of a grid into one row per score, and numbers repeated scores."""

import re

import pandas as pd

from bayesbench.comparison import vocabulary as names
from bayesbench.comparison.cells import Cell, parse
from bayesbench.comparison.roles import Roles
from bayesbench.data.scores import without_unit
from bayesbench.errors import BayesbenchError, suggest

UNNAMED = "score"
CELL = ["dataset", "learner", "metric"]


def choose_columns(roles: Roles, wanted: str | None) -> None:
    """Leave the role `scores` only to the columns that will be compared."""
    columns = roles.columns("scores")
    if roles.columns("learner"):
        resamples = [column for column in columns if names.resample_of(column)]
        metrics = {c: (names.resample_of(c) or ("", c))[1] for c in resamples or columns}
        asked = _matching(wanted, list(metrics.values())) if wanted else []
        if roles.columns("value") and not asked:
            columns = roles.columns("value")
        else:
            main = [
                m
                for m in metrics.values()
                if re.fullmatch(roles.producer.main_metric, names.bare(m))
            ]
            chosen = asked or (None if wanted else main) or list(metrics.values())
            columns = [column for column, metric in metrics.items() if metric in chosen]
            if asked:
                roles.give("bookkeeping", roles.columns("value", "metric"))
        for column in roles.columns("scores"):
            is_outcome = roles.producer.signature or names.mentions_metric(column)
            roles.give("bookkeeping" if is_outcome else "fact", [column])
        roles.give("scores", columns)
    if not columns:
        raise BayesbenchError(
            f"{roles.grid.source}: give the columns dataset, learner and value, or a column per "
            "learner."
        )


def _matching(wanted: str, known: list[str]) -> list[str]:
    if wanted in known:
        return [wanted]
    return [m for m in known if m and names.stem(without_unit(m)[0]) == names.stem(wanted)]


def identify(roles: Roles, rows: pd.DataFrame, column: str, wanted: str | None) -> pd.DataFrame:
    """Return the dataset, learner, metric and any repeat, seed and fold of a column's cells."""
    table = pd.DataFrame(index=rows.index)
    for role in (*CELL, "repeat", "seed", "fold"):
        if roles.columns(role):
            table[role] = roles.labels(rows, role, *(["options"] if role == "learner" else []))
    metric = ""
    if "learner" not in table:
        has_deviation = column in roles.deviations
        learner = re.sub(r"(?i)[ _.](mean|avg)$", "", column) if has_deviation else column
        table["learner"], metric = roles.owners.get(column, (learner, ""))
        if not roles.columns("dataset", "repeat", "seed", "fold"):
            table["dataset"] = [f"row {number + 1}" for number in range(len(rows))]
    elif resample := names.resample_of(column):
        table["fold"], metric = resample
    elif names.role_by_name(column, roles.producer) != "value" and names.stem(column):
        metric = column
    if metric or "metric" not in table:
        table["metric"] = metric or wanted or UNNAMED
    if "dataset" not in table:
        table["dataset"] = "the dataset"
    return table


def gather(roles: Roles, wanted: str | None) -> pd.DataFrame:
    """Return a row per score, with the fields of a `Cell` and the index of the grid."""
    parts = []
    for column in roles.columns("scores"):
        part = identify(roles, roles.rows, column, wanted).join(_cells(roles, column))
        if column in roles.deviations:
            part["deviation"] = _cells(roles, roles.deviations[column])["value"]
        parts.append(part.assign(percent=part["percent"] | ("%" in column)))
    table = pd.concat(parts)
    for key in CELL:
        if (blank := table[key] == "").any():
            raise BayesbenchError(f"{roles.grid.place(table.index[blank][0])}: name the {key}.")
    if wanted:
        known = list(table["metric"].unique())
        if not (chosen := _matching(wanted, known)):
            raise BayesbenchError(
                f"--metric: {roles.grid.source} has no '{wanted}'. {suggest(wanted, known)}"
            )
        table = table[table["metric"].isin(chosen)]
    if table["value"].isna().all():
        raise BayesbenchError(f"{roles.grid.source}: there are no scores. Add some.")
    for _, scores in table.groupby("metric"):
        plain, marked = scores["value"][~scores["percent"]], scores["value"][scores["percent"]]
        if 0 < plain.max() <= 1 < marked.median():
            raise BayesbenchError(
                f"{roles.grid.place(plain.idxmax())}: other scores are in per cent, but this "
                "looks like a fraction. Write them one way."
            )
    return table


def _cells(roles: Roles, column: str) -> pd.DataFrame:
    texts = roles.rows[column]
    parsed = {text: parse(text) for text in texts.unique()}
    for text in (text for text, cell in parsed.items() if cell is None):
        raise BayesbenchError(
            f"{roles.grid.place(texts.index[texts == text][0], column)}: '{text}' is not a number. "
            "Correct it, empty the cell, or leave out its row or column with --ignore."
        )
    cells = pd.DataFrame([parsed[text] for text in texts], texts.index, list(Cell._fields))
    if {".", ","} <= set(marks := cells.pop("decimal_mark")):
        raise BayesbenchError(
            f"{roles.grid.place(marks.index[marks == ','][0], column)}: other rows have a decimal "
            "point, but this has a comma. Write numbers one way, without thousands separators."
        )
    return cells


def number_repeats(table: pd.DataFrame, roles: Roles) -> tuple[pd.DataFrame, bool]:
    """Return the scores with distinct keys, and whether all learners share their repeats."""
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
