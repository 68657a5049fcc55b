"""Gives each column of a grid its role, and tells the rows of scores from the rest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from bayesbench.comparison import vocabulary as names
from bayesbench.comparison.cells import RECORD, is_blank, is_fraction, is_score, parse
from bayesbench.comparison.grid import Grid
from bayesbench.errors import BayesbenchError, suggest

_SINGLE = ("dataset", "learner", "metric", "value", "repeat", "seed", "fold", "size")
_PARTS = r"(?i)train(ing)?|test(ing)?|val(id(ation)?)?|dev"


@dataclass(frozen=True)
class Overrides:
    """The flags that say how to read a table."""

    metric: str | None = None
    lower_is_better: bool | None = None
    dataset_columns: Sequence[str] = ()
    learner_columns: Sequence[str] = ()
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()
    learners_in_rows: bool = False

    @property
    def names_parts(self) -> bool:
        columns = (self.dataset_columns, self.learner_columns, self.ignore, self.keep)
        return self.learners_in_rows or any(columns)


@dataclass
class Roles:
    """The role of each column of a grid: one of the vocabulary's, `scores` (of the learner or
    metric that it names), `deviation`, `curve`, `part` (training or test) or `ignored`."""

    grid: Grid
    producer: names.Producer
    of: dict[str, str] = field(default_factory=dict)
    deviations: dict[str, str] = field(default_factory=dict)  # by their column of scores
    owners: dict[str, tuple[str, str]] = field(default_factory=dict)  # of names like NB_accuracy
    rows: pd.DataFrame = field(default_factory=pd.DataFrame)  # those that hold scores
    summaries: pd.DataFrame = field(default_factory=pd.DataFrame)
    notes: list[str] = field(default_factory=list)

    def columns(self, *roles: str | None) -> list[str]:
        """Return the columns that have these roles. None stands for no role yet."""
        return [column for column in self.grid.cells if self.of.get(column) in roles]

    def give(self, role: str, columns: Sequence[str]) -> None:
        self.of |= dict.fromkeys(columns, role)

    def labels(self, rows: pd.DataFrame, *roles: str) -> pd.Series:
        """Return for each row the name that the columns of these roles make up."""
        parts = rows[self.columns(*roles)].to_numpy()
        joined = (" ".join(re.sub(r"^'(.*)'$", r"\1", text) for text in row) for row in parts)
        return pd.Series([name.strip() for name in joined], rows.index, object)


def assign_roles(grid: Grid, flags: Overrides) -> Roles:
    roles = _by_name(grid, flags)
    if flags.learners_in_rows or _has_learners_in_rows(roles):
        if not roles.columns("learner"):
            roles.give("learner", list(grid.cells)[:1])
        datasets = [c for c in roles.columns(None) if _holds_scores(grid.cells[c])]
        left_out = [c for c in grid.cells if c not in datasets + roles.columns("learner")]
        turned = grid.turned(roles.labels(grid.cells, "learner", "options"), datasets)
        roles = Roles(turned, roles.producer, {"dataset": "dataset"}, rows=turned.cells)
        roles.notes += [f"Columns left out: {', '.join(left_out)}."] if left_out else []
    is_guessed = not roles.columns("dataset")
    if is_guessed:
        _guess_dataset(roles, flags)
    _set_rows_aside(roles, flags)
    if not roles.columns("learner") and not flags.dataset_columns:
        _find_factors(roles, "dataset" if is_guessed else "fact", flags)
    _find_scores(roles, flags)
    return roles


def _by_name(grid: Grid, flags: Overrides) -> Roles:
    cells = grid.cells
    roles = Roles(grid, names.producer_of(cells), rows=cells)
    if cells.empty:
        raise BayesbenchError(f"{grid.source}: there are no scores. Add some.")
    is_named = names.role_by_name(cells.columns[0], roles.producer)
    if not is_named and 2 * sum(map(is_fraction, cells)) >= cells.shape[1]:
        raise BayesbenchError(
            f"{grid.source}: the first row holds scores. Add a first line of names, such as "
            "dataset,NB,TAN."
        )
    for flag, role, given in (
        ("--dataset-column", "dataset", flags.dataset_columns),
        ("--learner-column", "learner", flags.learner_columns),
        ("--ignore", "ignored", flags.ignore),
        ("--keep", "", flags.keep),
    ):
        for name in given:
            if name in cells and role:
                roles.give(role, [name])
            elif name not in cells and not (
                role in ("ignored", "") and (cells == name).any().any()
            ):
                raise BayesbenchError(
                    f"{flag}: {grid.source} has no column '{name}'. {suggest(name, cells)}"
                )
    for column in roles.columns(None):
        found = None if column in flags.keep else names.role_by_name(column, roles.producer)
        if cells[column].str.fullmatch(_PARTS).all():
            found = "part"
        elif found == "options" and flags.learner_columns:
            found = "fact"
        if found:
            roles.give("fact" if found in _SINGLE and roles.columns(found) else found, [column])
    return roles


def _has_learners_in_rows(roles: Roles) -> bool:
    if not roles.columns("learner") or roles.columns("dataset", "value", "fold", "repeat", "seed"):
        return False
    rest = [column for column in roles.columns(None) if not names.is_summary(column)]
    return len(rest) > 1 and all(
        _holds_scores(roles.rows[c]) and not names.mentions_metric(c) and not names.resample_of(c)
        for c in rest
    )


def _holds_scores(texts: pd.Series) -> bool:
    filled = [text for text in texts.unique() if not is_blank(text)]
    return bool(filled) and 2 * sum(map(is_score, filled)) >= len(filled)


def _guess_dataset(roles: Roles, flags: Overrides) -> None:
    """Take the first column as the datasets, unless it holds scores or only numbers the rows."""
    cells = roles.rows
    if re.match("(?i)folds?|resample", cells.columns[0]) and all(
        map(str.isdigit, cells.columns[1:])
    ):
        raise _one_learner(roles, list(cells)[1:], "resamples")
    free = [c for c in roles.columns(None, "bookkeeping") if cells[c].any() and c not in flags.keep]
    if not free or (any(map(is_fraction, cells[free[0]])) and _holds_scores(cells[free[0]])):
        return
    if roles.of.get(free[0]) and _holds_scores(cells[free[0]]):
        if len(free) > 1 and not _holds_scores(cells[free[1]]):
            del free[0]
        elif roles.columns("learner"):
            return
    if not names.is_metric(free[0]):
        roles.give("dataset", free[:1])


def _set_rows_aside(roles: Roles, flags: Overrides) -> None:
    rows = roles.rows
    datasets = roles.labels(rows, "dataset")
    is_summary = datasets.isin([name for name in datasets.unique() if names.is_summary(name)])
    if not roles.columns("learner"):
        figures = rows[roles.columns(None)].map(lambda text: bool(re.fullmatch(RECORD, text)))
        is_summary |= figures.loc[:, figures.mean() < 0.5].any(axis=1)
    is_summary &= ~datasets.isin(flags.keep)
    is_ignored = datasets.isin(flags.ignore)
    roles.summaries, rows = rows[is_summary & ~is_ignored], rows[~is_summary & ~is_ignored]
    if len(aside := datasets[is_summary | is_ignored].unique()):
        roles.notes.append(f"Left out as no dataset: {', '.join(aside)}.")
    for column in roles.columns("repeat", "fold"):
        if (totals := rows[column].map(names.is_summary).astype(bool)).any():
            roles.notes.append(f"Left out as no {column}: {rows[column][totals].iloc[0]}.")
            rows = rows[~totals]
    for column in roles.columns("part"):
        if (is_test := rows[column].str.match("(?i)test")).any() and not is_test.all():
            roles.notes.append(f"Only the rows whose {column} is test are compared.")
            rows = rows[is_test]
    for column in roles.columns("size"):
        sizes = pd.to_numeric(rows[column], errors="coerce")
        each = sizes.groupby(roles.labels(rows, "dataset"))
        if roles.columns("dataset") and (each.nunique() > 1).any() and names.bare(column) == "size":
            roles.notes.append("Of each dataset's learning curve, the largest size is compared.")
            roles.give("curve", [column])
            rows = rows[sizes == each.transform("max")]
    if rows.empty:
        raise BayesbenchError(f"{roles.grid.source}: there are no scores. Add some.")
    roles.rows = rows


def _find_factors(roles: Roles, role: str, flags: Overrides) -> None:
    """Give `role` to leading columns of few values that tell repeated rows apart: the settings."""
    keys = roles.columns("dataset", "metric", "repeat", "seed", "fold")
    if not roles.columns("dataset") or not roles.rows.drop_duplicates().duplicated(keys).any():
        return
    factors = []
    for column in roles.columns(None)[:-2]:
        if column in flags.keep or 2 * roles.rows[column].nunique() > len(roles.rows):
            return
        factors.append(column)
        if not roles.rows.duplicated(keys + factors).any():
            roles.give(role, factors)
            return


def _find_scores(roles: Roles, flags: Overrides) -> None:
    rows, is_long = roles.rows, bool(roles.columns("learner"))
    for column in roles.columns(None):
        # A learner that mostly failed is still one, and its words are refused later.
        is_learner = not is_long and any(map(is_fraction, rows[column].unique()))
        holds_scores = column in flags.keep or is_learner or _holds_scores(rows[column])
        roles.give("scores" if holds_scores else "fact", [column])
    _pair_deviations(roles, flags)
    if is_long:
        return
    roles.give("scores", roles.columns("value"))
    found = roles.columns("scores")
    unsure = [column for column in found if column not in flags.keep]
    if found and all(c in unsure and names.is_metric(c) for c in found):
        raise _one_learner(roles, found, "metrics")
    if found and all(c in unsure and names.resample_of(c) for c in found):
        raise _one_learner(roles, found, "resamples")
    roles.give("bookkeeping", [c for c in unsure if names.is_time(c) or names.is_summary(c)])
    owners = {c: pair for c in roles.columns("scores") if (pair := names.learner_and_metric(c))}
    if list(owners) == roles.columns("scores") and len({m for _, m in owners.values()}) > 1:
        if len({learner for learner, _ in owners.values()}) < len(owners):
            roles.owners = owners
    elif not names.is_time(flags.metric or ""):
        roles.give("fact", [column for column in _counts(roles) if column in unsure])


def _counts(roles: Roles) -> list[str]:
    """Return the columns of whole numbers past the range of the fractions or percentages nearby."""
    values = {
        c: pd.Series([cell.value for text in roles.rows[c] if (cell := parse(text))]).dropna()
        for c in roles.columns("scores")
    }
    whole = [column for column, each in values.items() if (each % 1 == 0).all()]
    tops = [each.max() for column, each in values.items() if column not in whole]
    if len(tops) < 2 or max(tops) > 100:
        return []
    return [column for column in whole if values[column].median() > (1 if max(tops) <= 1 else 100)]


def _pair_deviations(roles: Roles, flags: Overrides) -> None:
    """Pair each column of deviations with the scores of its name, or else those at its left."""
    columns = roles.columns("scores", "value")
    spreads = [c for c in columns if names.is_deviation(c) and c not in (*flags.keep, flags.metric)]
    means = [column for column in columns if column not in spreads]
    for column in spreads:
        stem, before = names.stem(column), columns[: columns.index(column)]
        owners = [c for c in (means if stem else before[-1:]) if stem in ("", names.stem(c))]
        if owners:
            roles.deviations[owners[0]] = column
            roles.give("deviation", [column])
        elif not stem or roles.columns("learner"):  # otherwise a learner, such as SE-NB
            roles.give("bookkeeping", [column])


def _one_learner(roles: Roles, columns: list[str], kind: str) -> BayesbenchError:
    return BayesbenchError(
        f"{roles.grid.source}: the columns {', '.join(columns[:5])} are {kind}, so there is only "
        "one learner. A comparison needs two. If a column names the learners, give it with "
        "--learner-column; if these are learners, list them with --keep."
    )
