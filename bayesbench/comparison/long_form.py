"""Gathers the cells of a grid into one row per score, and numbers repeated scores."""

import pandas as pd

from bayesbench.comparison import vocabulary as names
from bayesbench.comparison.cells import Cell, parse
from bayesbench.comparison.roles import Roles
from bayesbench.comparison.titles import Titles
from bayesbench.comparison.vocabulary import UNNAMED
from bayesbench.errors import BayesbenchError, suggest

CELL = ["dataset", "learner", "metric"]


def gather(roles: Roles, rows: pd.DataFrame, titles: Titles) -> pd.DataFrame:
    """Return a row per cell, with its keys, its column and its text, and the index of the grid."""
    keys = pd.DataFrame(index=rows.index)
    for role in filter(roles.columns, (*CELL, "repeat", "seed", "fold")):
        keys[role] = roles.labels(rows, role, *(["options"] if role == "learner" else []))
    if "dataset" not in keys:
        is_each = roles.across == "learner" and not roles.columns("repeat", "seed", "fold")
        keys["dataset"] = [f"row {n + 1}" if is_each else "the dataset" for n in range(len(rows))]
    if "metric" not in keys or set(keys["metric"]) == {UNNAMED}:
        keys["metric"] = roles.flags.metric or names.metric_in(roles.grid.heading) or UNNAMED
    parts = []
    for column, title in titles.items():
        given = {key: name for key, name in title.items() if name}
        part = keys.assign(**given, column=column, text=rows[column])
        if "learner" in keys and "learner" in given:
            part["learner"] = (keys["learner"] + " " + given["learner"]).str.strip()
        parts.append(part.assign(spread=rows.get(roles.deviations.get(column), "")))
    return pd.concat(parts).reindex(columns=list(dict.fromkeys([*CELL, *parts[0]]))).fillna("")


def parse_scores(table: pd.DataFrame, roles: Roles) -> pd.DataFrame:
    """Return the cells of the metric wanted, with the fields of a `Cell`."""
    table = table[~table["dataset"].isin({*roles.flags.ignore} - {*roles.rows})]
    if wanted := roles.flags.metric:
        known = list(table["metric"].unique())
        if not (chosen := names.matching(wanted, known)):
            hint = suggest(wanted, known)
            raise BayesbenchError(f"--metric: {roles.grid.source} has no '{wanted}'. {hint}")
        table = table[table["metric"].isin(chosen)]
    for key in (key for key in CELL if (table[key] == "").any()):
        raise roles.grid.error(f"name the {key}", table.index[table[key] == ""][0])
    parsed = {text: parse(text) for text in {*table["text"], *table["spread"]}}
    for row in table.itertuples():
        for text in (text for text in (row.text, row.spread) if parsed[text] is None):
            cure = "Correct it, empty the cell, or leave out its row or column with --ignore"
            raise roles.grid.error(f"'{text}' is not a number. {cure}", row.Index, row.column)
    cells = pd.DataFrame([parsed[text] for text in table["text"]], columns=list(Cell._fields))
    if cells["is_ranked"].mean() > 0.5:  # so a shared rank, such as (2.5), is no deviation
        cells.loc[~table["text"].str.contains("±").to_numpy(), "deviation"] = float("nan")
    spreads = pd.Series([(parsed[text] or Cell()).value for text in table["spread"]])
    cells["deviation"] = spreads.fillna(cells["deviation"])
    cells["percent"] |= table["column"].str.contains("%").to_numpy()
    if cells["value"].isna().all():
        raise roles.grid.error("there are no scores. Add some")
    return table.assign(**{name: cells[name].to_numpy() for name in cells})


def number_repeats(table: pd.DataFrame, roles: Roles) -> tuple[pd.DataFrame, bool]:
    """Return the scores with distinct keys, and whether all learners share their repeats."""
    notes = roles.grid.notes
    if "seed" in table:
        seeds = table.pop("seed")
        if table.duplicated(_keys(table)).any():
            table["repeat"] = table["repeat"] + " " + seeds if "repeat" in table else seeds
        else:
            roles.give("bookkeeping", roles.columns("seed"))
    keys = _keys(table)
    distinct = table.drop_duplicates([*keys, "value"])
    if not (again := distinct.duplicated(keys, keep=False)).any():
        sharing = distinct.groupby(["dataset", "repeat"])["learner"] if "repeat" in table else None
        if is_own := bool(sharing and sharing.nunique().max() == 1 < table["learner"].nunique()):
            notes.append("Each learner has its own runs, which are averaged but not paired.")
        return distinct, not is_own
    _refuse_other_differences(distinct[again], keys, roles)
    if roles.across != "dataset" and table.groupby(keys).size().nunique() == 1:
        notes.append("Rows that differ in nothing but the score are averaged.")
        runs = table.groupby([key for key in keys if key != "repeat"]).cumcount()
        return table.assign(repeat=runs), False
    row = distinct[distinct.duplicated(keys)].iloc[0]
    order = table.groupby(keys).cumcount() + 1
    if roles.across != "learner" or keys != CELL or (order > 1).mean() > 0.25:
        raise roles.grid.error(
            f"a second {row['metric']} for {row['learner']} on {row['dataset']}, but the rows do "
            "not all repeat alike. Give each its own name, or number the runs in a column run",
            row.name,
        )
    notes.append(f"Rows of one name, such as {row['dataset']}, are kept apart.")
    apart = table["dataset"] + order.map(lambda count: f" ({count})" * (count > 1))
    return table.assign(dataset=apart), True


def _keys(table: pd.DataFrame) -> list[str]:
    return [key for key in (*CELL, "repeat", "fold") if key in table]


def _refuse_other_differences(repeated: pd.DataFrame, keys: list[str], roles: Roles) -> None:
    suspects = roles.columns("fact", "size", "part")
    if roles.across == "metric" and len(scores := roles.columns("scores")) > 1:
        suspects += [c for c in scores if not names.mentions_metric(c)]  # perhaps parameters
    for column in suspects:
        texts = repeated.assign(text=roles.rows[column].loc[repeated.index].to_numpy())
        if (differs := texts["text"] != texts.groupby(keys)["text"].transform("first")).any():
            row = texts[differs].iloc[0]
            is_free = column == "section" or any(map(names.is_quality, roles.rows))
            owners = {"dataset", "learner"} - (set() if is_free else {roles.across})
            flags = [
                f"--{r}-column '{','.join([*roles.columns(r), column])}'" for r in sorted(owners)
            ]
            raise roles.grid.error(
                f"a second {row['metric']} for {row['learner']} on {row['dataset']}, and the column"
                f" '{column}' differs. Pass {' or '.join(flags)} to keep such rows apart or, only "
                f"if they are runs of one experiment, --ignore '{column}'",
                row.name,
            )
