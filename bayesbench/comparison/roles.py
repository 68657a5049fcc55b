"""Gives each column of a grid its role, and tells the rows of scores from the rest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike

import pandas as pd

from bayesbench.comparison import vocabulary as names
from bayesbench.comparison.cells import RECORD, is_blank, is_fraction, is_score
from bayesbench.comparison.grid import SECTION, Grid
from bayesbench.errors import BayesbenchError, suggest

_KEYS = ("dataset", "learner", "metric", "repeat", "seed", "fold")
_SINGLE = (*_KEYS, "value", "size")
_DECIMAL = r"\W*\d*[.,]\d"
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
    write_csv: str | PathLike[str] | None = None

    @property
    def names_parts(self) -> bool:
        columns = (self.dataset_columns, self.learner_columns, self.ignore, self.keep)
        return self.learners_in_rows or any(columns) or bool(self.write_csv)


@dataclass
class Roles:
    """The role of each column of a grid: one of the vocabulary's, `scores`, `deviation`, `summary`,
    `curve`, `part` (training or test) or `ignored`."""

    grid: Grid
    flags: Overrides
    producer: names.Producer
    rows: pd.DataFrame  # those that hold scores
    across: str = "learner"  # what the titles of scores name: a learner, a dataset or a metric
    of: dict[str, str] = field(default_factory=dict)
    deviations: dict[str, str] = field(default_factory=dict)  # by their column of scores
    summaries: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def down(self) -> str:
        """Return what the first name of a row is."""
        return "learner" if self.across == "dataset" else "dataset"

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
    roles = Roles(grid, flags, names.producer_of(grid.cells), grid.cells.copy())
    _by_name(roles)
    is_guessed = not roles.columns("dataset")
    _find_axes(roles)
    _set_rows_aside(roles)
    _complete_names(roles, is_guessed)
    if roles.across != "learner" and not flags.learner_columns:
        _add_settings(roles)
    for column in roles.columns(None):
        # A learner is one even if its cells are mostly no scores. Those are refused later.
        is_wide = roles.across != "metric" and roles.rows[column].str.match(_DECIMAL).any()
        holds_scores = column in flags.keep or is_wide or _holds_scores(roles.rows[column])
        roles.give("scores" if holds_scores else "fact", [column])
    _pair_deviations(roles)
    return roles


def _by_name(roles: Roles) -> None:
    grid, flags, cells = roles.grid, roles.flags, roles.rows
    is_named = names.role_by_name(cells.columns[0], roles.producer)
    if not is_named and 2 * sum(map(is_fraction, cells)) >= cells.shape[1]:
        raise grid.error("the first row holds scores. Add a first line of names, as dataset,NB,TAN")
    for flag, role, given in (
        ("--dataset-column", "dataset", flags.dataset_columns),
        ("--learner-column", "learner", flags.learner_columns),
        ("--ignore", "ignored", flags.ignore),
        ("--keep", "", flags.keep),
    ):
        for name in given:
            found = [c for c in cells if name == c or name in grid.parts[c]]
            if not found and not (role in ("ignored", "") and _names_row(name, cells)):
                hint = suggest(name, cells)
                raise BayesbenchError(f"{flag}: {grid.source} has no column '{name}'. {hint}")
            roles.give(role, found if role else [])
    for column in roles.columns(None):
        own, kinds = names.role_by_name(column, roles.producer), cells[column].unique()
        if column in flags.keep and own != "value":
            continue
        if cells[column].str.fullmatch(_PARTS).all() and len(kinds) > 1:
            own = "part"
        elif own in (None, "bookkeeping") or column == SECTION:
            share = pd.Series([names.is_metric(k) > names.is_summary(k) for k in kinds[:20]]).mean()
            own = "metric" if share > (0.5 if len(kinds) == len(cells) else 0.2) else own
        elif own == "options" and flags.learner_columns:
            own = "fact"
        if own:
            roles.give("fact" if own in _SINGLE and roles.columns(own) else own, [column])


def _names_row(name: str, cells: pd.DataFrame) -> bool:
    """Return whether a name is the text of a cell, or of several in a row."""
    texts = set(cells.to_numpy().ravel())
    ends = [(name[: gap.start()], name[gap.end() :]) for gap in re.finditer(" ", name)]
    return name in texts or any(a in texts and _names_row(b, cells) for a, b in ends)


def _holds_scores(texts: pd.Series) -> bool:
    filled = [text for text in texts.unique() if not is_blank(text)]
    return bool(filled) and 2 * sum(map(is_score, filled)) >= len(filled)


def _find_axes(roles: Roles) -> None:
    """Settle what the rows and the titles name. A first column that holds no scores names rows."""
    cells, flags, learners = roles.rows, roles.flags, roles.columns("learner")
    titles = [c for c in roles.columns(None) if _holds_scores(cells[c]) and not names.is_summary(c)]
    free = [c for c in roles.columns(None, "bookkeeping") if cells[c].any() and c not in flags.keep]
    if free and _holds_scores(cells[free[0]]):
        if roles.of.get(free[0]) and len(free) > 1 and not _holds_scores(cells[free[1]]):
            del free[0]  # it only numbers the rows
        elif any(map(is_fraction, cells[free[0]])) or (learners and roles.of.get(free[0])):
            free = []
    first = [c for c in free[:1] if not (names.is_metric(c) and _holds_scores(cells[c]))]
    roles.across = "metric" if learners and learners != [SECTION] else "learner"
    named = roles.columns("dataset")
    if named and (learners or flags.dataset_columns) and not flags.learners_in_rows:
        has_metric = roles.columns("metric") and not roles.columns("value")
        if has_metric and len(titles) > 1 and not any(map(names.is_figure, roles.columns(None))):
            roles.across = "learner"  # the rows name all else, so the titles are variants
        return
    is_wide = len(titles) > 1 and not roles.columns("value", "fold", "repeat", "seed")
    is_wide &= not any(names.is_metric(c) or names.resample_of(c) for c in titles)
    if learners and is_wide and all(map(names.mentions_metric, titles)):
        # `Top-1 acc` is a metric, but `Cora` over `acc` is a dataset with its metric.
        is_stacked = all(sum(map(bool, set(roles.grid.parts[c]))) > 1 for c in titles)
        has_datasets = is_stacked or names.lean(titles) < -names.CLEAR_LEAN
        is_wide = has_datasets and all(names.name_and_metric(c)[1] for c in titles)
    column = learners or named or first or list(cells)[:1]
    lean = names.lean(cells[column[0]].unique()) - names.lean(titles) if is_wide else 0
    is_turned = lean > 2 * names.CLEAR_LEAN if named else first and lean > names.CLEAR_LEAN
    if is_wide and learners and lean < -names.CLEAR_LEAN and not flags.learner_columns:
        roles.give("dataset", learners)  # the corner says what the titles are
        roles.across = "learner"
    elif flags.learners_in_rows or (is_wide and (learners or is_turned)):
        roles.give("learner", column)
        roles.across = "dataset"
    else:
        roles.give("dataset", named or first)


def _set_rows_aside(roles: Roles) -> None:
    rows, flags, notes, down = roles.rows, roles.flags, roles.grid.notes, roles.down
    for column in roles.columns("part"):
        if (is_test := rows[column].str.match("(?i)test")).any():
            notes.append(f"Only the rows whose {column} is test are compared.")
            rows = rows[is_test]
    labels = roles.labels(rows, down)
    if roles.columns(down):  # a summary's name may stand in another column
        labels = labels.where(labels != "", rows.apply(lambda r: next(filter(None, r)), axis=1))
    is_summary = labels.isin([name for name in labels.unique() if names.is_summary(name)])
    if roles.across != "metric":
        figures = rows[roles.columns(None)].map(lambda text: bool(re.fullmatch(RECORD, text)))
        is_summary |= figures.loc[:, figures.mean() < 0.5].any(axis=1)
    if roles.across == "dataset":
        is_summary |= labels.map(
            lambda n: names.role_by_name(n, roles.producer) in ("size", "fact")
        )
    is_summary &= ~labels.isin(flags.keep)
    is_ignored = labels.isin(flags.ignore) | roles.labels(rows, "learner").isin(flags.ignore)
    roles.summaries, rows = rows[is_summary & ~is_ignored], rows[~is_summary & ~is_ignored]
    if len(aside := labels[is_summary | labels.isin(flags.ignore)].unique()):
        notes.append(f"Left out as no {down}: {', '.join(aside)}.")
    for column in roles.columns("repeat", "fold"):
        if (totals := rows[column].map(names.is_summary).astype(bool)).any():
            notes.append(f"Left out as no {column}: {rows[column][totals].iloc[0]}.")
            rows = rows[~totals]
    for column in filter(names.is_curve, roles.columns("size") if roles.columns("dataset") else []):
        sizes = pd.to_numeric(rows[column], errors="coerce")
        if ((each := sizes.groupby(roles.labels(rows, "dataset"))).nunique() > 1).any():
            notes.append("Of each dataset's learning curve, the largest size is compared.")
            roles.give("curve", [column])
            rows = rows[sizes == each.transform("max")]
    if rows.empty:
        raise roles.grid.error("there are no scores. Add some")
    roles.rows = rows.copy()


def _complete_names(roles: Roles, is_guessed: bool) -> None:
    """Continue empty names, and add the leading columns that tell a dataset's rows apart."""
    rows, keys = roles.rows, roles.columns(*_KEYS)
    is_continued = (rows[roles.columns("dataset")] == "").any().any()
    is_open = (
        roles.across == "learner" and roles.columns("dataset") and (is_guessed or is_continued)
    )
    filled = rows.mask(rows == "").ffill()
    if is_open and filled.drop_duplicates().duplicated(keys).any():
        factors = []
        for column in roles.columns(None, "bookkeeping")[:-2]:
            is_varied = _holds_scores(rows[column]) and 2 * rows[column].nunique() > len(rows)
            if column in roles.flags.keep or is_varied:
                break
            factors.append(column)
            if not filled.duplicated(keys + factors).any():
                roles.give("dataset", factors)
                if any(names.is_quality(c) for c in roles.columns(None)):
                    roles.give("learner", [column])  # since the titles are metrics
                    roles.across = "metric"
                keys += factors
                break
    is_named = (rows[keys] != "").any(axis=1)  # a row with no name at all continues nothing
    for column in roles.columns("dataset", "learner", "metric"):
        rows.loc[is_named, column] = filled[column].fillna("")


def _add_settings(roles: Roles) -> None:
    """Add to the learners' names the columns that tell their rows apart, if all are settings."""
    rows, is_long = roles.rows.drop_duplicates(), roles.across == "metric"
    has_headings = is_long and roles.of.get(SECTION) == "fact" and not roles.columns("dataset")
    if has_headings and rows.groupby(roles.labels(rows, "learner"))[SECTION].nunique().min() > 1:
        roles.give("dataset", [SECTION])  # since each learner comes under several
    keys, own = roles.columns(*_KEYS), roles.columns("learner")
    for column in roles.columns(None) if own else ():
        if not (repeats := rows.duplicated(keys).sum()):
            break
        pairs = rows[[*own, column]].drop_duplicates()
        # Unlike a score, a setting comes again on the other datasets.
        is_name = 2 * len(pairs) <= len(rows) if is_long else not _holds_scores(rows[column])
        is_name &= not names.mentions_metric(column) and column not in roles.flags.keep
        if is_name and rows.duplicated([*keys, column]).sum() < repeats and _is_setting(pairs):
            keys, own = [*keys, column], [*own, column]
    if not rows.duplicated(keys).any():
        roles.give("learner", own)


def _is_setting(pairs: pd.DataFrame) -> bool:
    """Return whether learners have their own values in the last column.

    Runs, metrics and versions of a dataset are shared by most learners. One default may be too.
    """
    pairs = pairs[~pairs.iloc[:, -1].map(is_blank)]
    counts = pairs.iloc[:, -1].value_counts()
    shared = counts.index[counts >= 0.75 * len(pairs.iloc[:, :-1].drop_duplicates())]
    return len(shared) < 2 and not re.search(r"\d", "".join(shared))


def _pair_deviations(roles: Roles) -> None:
    """Pair each column of deviations with the scores of its name, or else those at its left."""
    columns, asked = roles.columns("scores", "value"), (*roles.flags.keep, roles.flags.metric)
    spreads = [column for column in columns if names.is_deviation(column) and column not in asked]
    means = [column for column in columns if column not in spreads]
    for column in spreads:
        stem, before = names.stem(column), columns[: columns.index(column)]
        owners = [c for c in (means if stem else before[-1:]) if stem in ("", names.stem(c))]
        if owners:
            roles.deviations[owners[0]] = column
            roles.give("deviation", [column])
        elif not stem or roles.across == "metric":  # otherwise a learner, such as SE-NB
            roles.give("bookkeeping", [column])
