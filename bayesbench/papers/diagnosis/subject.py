"""A table in our names, with the study that its paper states."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from bayesbench.data.catalog import catalog
from bayesbench.errors import BayesbenchError, check_known
from bayesbench.learners.registry import SPECS
from bayesbench.metrics.table import METRICS
from bayesbench.papers.diagnosis.choices import Candidate, Space
from bayesbench.papers.diagnosis.columns import Column, Entry, column_of
from bayesbench.papers.diagnosis.names import Meanings, gives_classes, meanings_of, versions_of
from bayesbench.papers.diagnosis.stated import Stated
from bayesbench.papers.diagnosis.table import PrintedTable
from bayesbench.papers.replication.cells import names_in, printed_unit
from bayesbench.planning.selection import Selection
from bayesbench.support.documents import Origin
from bayesbench.support.text import bare

CELL = ["dataset", "learner", "metric"]  # a learner has the title of its column


@dataclass(frozen=True)
class MatchedTable:
    table: PrintedTable
    rows: dict[str, Meanings]  # by their printed names; those that --datasets leaves out are not
    space: Space
    unchecked: dict[str, str]  # why each other column is not run
    repeats: int | None = None  # of the paper's protocol, if they are known
    stated: Stated | None = None
    told: frozenset[str] = frozenset()  # the rows whose classes are known without their scores
    fitted_rows: frozenset[str] = frozenset()  # whose datasets the scores chose

    @cached_property
    def datasets(self) -> dict[str, str]:
        """The row of each dataset. Of two rows with one dataset, the fit counts only one."""
        matched = {row: each.usual for row, each in self.rows.items() if each.usual}
        surest = sorted(matched, key=lambda n: (n in self.fitted_rows, bare(n) != bare(matched[n])))
        owners = {matched[row]: row for row in reversed(surest)}
        return {name: row for row, name in matched.items() if owners[name] == row}

    @cached_property
    def cells(self) -> pd.DataFrame:
        """The printed `value`, `sd` and `unit` of the cells that we can run."""
        return self.cells_as({row: name for name, row in self.datasets.items()})

    @property
    def sizes(self) -> dict[str, int]:
        sizes = self.table.sizes
        return {name: sizes[row] for name, row in self.datasets.items() if row in sizes}

    @property
    def marked(self) -> set[str]:
        """The datasets whose rows have a footnote's mark, which often stands for a sample."""
        return {name for name, row in self.datasets.items() if re.search(r"(?i)[*†‡]|sample", row)}

    @property
    def origin(self) -> Origin:
        """The origin of the search's studies, whose paths are those of the stated one."""
        return Origin("diagnose", self.stated.folder) if self.stated else Origin("diagnose")

    @property
    def variants(self) -> dict[str, Candidate]:
        variants = self.stated.variants if self.stated else {}
        return {name: self.space.candidate(values) for name, values in variants.items() if values}

    @property
    def notes(self) -> list[str]:
        """What was assumed in reading the table."""
        notes = [*self.table.notes, *self.doubts()]
        for name, values in self.stated.variants.items() if self.stated else ():
            if not values:
                notes.append(
                    f"The variant {name} changes more than the protocol, and is not scored."
                )
        if not self.repeats:
            notes.append(
                "A cross-validation is taken to have run once, which allows it the widest gaps. "
                "`--repeats` or `--config` says otherwise."
            )
        return notes

    def cells_as(self, datasets: Mapping[str, str]) -> pd.DataFrame:
        """Return the cells of these rows, each under the name of the dataset that it is given."""
        cells = self._printed[self._printed["dataset"].isin(datasets)]
        return cells.assign(dataset=cells["dataset"].map(datasets)).set_index(CELL).sort_index()

    def entry(self, dataset: str) -> Entry:
        return (self.stated.datasets if self.stated else {}).get(dataset) or as_in_weka(dataset)

    def with_rows(self, chosen: Mapping[str, str | None]) -> "MatchedTable":
        """Return the table with the datasets that the scores chose for some rows, or refused."""
        rows = {row: self.rows[row]._replace(usual=name) for row, name in chosen.items()}
        return replace(self, rows=self.rows | rows, fitted_rows=self.fitted_rows | set(chosen))

    def may_be_merged(self, dataset: str) -> bool:
        """Return whether the dataset has more than two classes, and nothing says its row has."""
        is_told = self.datasets.get(dataset) in self.told
        is_told |= bool(self.stated and dataset in self.stated.datasets)
        return not is_told and dataset in catalog() and catalog()[dataset].classes > 2

    def with_two_classes(self) -> "MatchedTable":
        """Return the table in which no row means a dataset whose classes may have been merged."""
        rows = dict(self.rows)
        for row in rows.keys() - self.told:
            left = tuple(name for name in rows[row].candidates if not self.may_be_merged(name))
            rows[row] = (
                rows[row]._replace(candidates=left) if rows[row].usual in left else Meanings(left)
            )
        return replace(self, rows=rows)

    @cached_property
    def _printed(self) -> pd.DataFrame:
        cells = self.table.cells.dropna(subset=["value"])
        unit = cells.groupby("metric")["value"].transform(printed_unit, 2)
        # Some tables print one row with fewer decimals, which a few distinct values give away.
        by_row = cells.groupby(["metric", "dataset"])["value"]
        of_row = by_row.transform(printed_unit, 2).where(by_row.transform("nunique") >= 3)
        cells = cells.assign(unit=of_row.fillna(unit))
        is_run = cells["learner"].isin(self.space.columns)
        return cells[is_run & cells["metric"].isin(self.space.metrics)]

    def doubts(self) -> Iterator[str]:
        """Yield what is uncertain about the datasets of the rows."""
        assumed, unsettled = [], []
        for row, (candidates, usual, _) in self.rows.items():
            rivals = " or ".join(name for name in candidates if name != usual)
            if usual and self.datasets[usual] != row:
                yield f"{row} and {self.datasets[usual]} are both {usual}, which counts once."
            elif rivals and row not in self.fitted_rows:
                if usual:
                    assumed.append(f"{row} is taken as {usual}, and not {rivals}")
                else:
                    unsettled.append(f"{row} may be {rivals}")
        if assumed:
            yield f"Unless its scores say otherwise, {'; '.join(assumed)}."
        if unsettled:
            yield (
                f"{'; '.join(unsettled)}. Such a row is checked only if its scores settle that, or "
                "`--map THEIRS=OURS` does."
            )


def as_in_weka(dataset: str) -> Entry:
    """Return the entry of a catalog dataset that keeps the declared classes which no row has."""
    has_some = dataset in catalog() and catalog()[dataset].declares_absent_classes
    return {"dataset": dataset} | ({"drop_absent_classes": False} if has_some else {})


def is_searchable(metric: str) -> bool:
    """Return whether one cross-validation yields the metric."""
    known = METRICS.get(metric)
    return bool(known and known.needs in ("labels", "probabilities") and known.pooling != "repeats")


def subject_of(
    table: PrintedTable,
    stated: Stated | None,
    repeats: int | None,
    mapped: Mapping[str, str],
    selection: Selection,
) -> MatchedTable:
    row_names, titles = (list(table.cells[what].unique()) for what in ("dataset", "learner"))
    check_known(mapped, row_names + titles, "--map: the table has no name")
    rows = _match_rows(row_names, stated.datasets if stated else {}, mapped, table.sizes)
    chosen = _chosen(
        {n: each.candidates for n, each in rows.items()}, selection.datasets, "dataset"
    )
    rows = {name: rows[name] for name in chosen}
    columns, unchecked = _match_columns(titles, stated.learners if stated else {}, mapped)
    wanted = _chosen(
        {n: each.learners for n, each in columns.items()}, selection.learners, "learner"
    )
    unchecked |= {title: "`--learners` leaves it out" for title in columns if title not in wanted}
    metrics = [*filter(is_searchable, dict.fromkeys([table.metric, *table.cells["metric"]]))]
    choices: tuple[Any, ...] = (stated.choices, stated.kept) if stated else ()
    space = Space({title: columns[title] for title in wanted}, metrics, *choices)
    repeats = repeats or (stated and stated.repeats) or None
    told = frozenset(row for row in rows if row in mapped or gives_classes(row))
    subject = MatchedTable(table, rows, space, unchecked, repeats, stated, told)
    if not subject.datasets or not space.columns:
        lacking, names = ("learner", titles) if subject.datasets else ("dataset", row_names)
        doubts = list(subject.doubts()) if lacking == "dataset" else []
        reasons = [f"{title}: {why}." for title, why in unchecked.items() if why != _NOT_OURS]
        raise BayesbenchError(
            f"{table.title}: no {lacking} could be matched among {', '.join(names)}. "
            + " ".join(["Settle one with --map THEIRS=OURS.", *reasons, *doubts])
        )
    return subject


def _match_rows(
    names: list[str],
    stated: Mapping[str, Entry],
    mapped: Mapping[str, str],
    sizes: Mapping[str, int],
) -> dict[str, Meanings]:
    """Return what each row may mean, once --map, the stated study and its size are heard."""
    named = [mapped[name] for name in names if name in mapped]
    check_known(named, [*stated, *catalog()], "--map: there is no dataset")
    found = {
        name: Meanings.only(mapped[name]) if name in mapped else meanings_of(name, stated)
        for name in names
    }
    # A stated dataset that has its own row says nothing of what another row means.
    claimed = set(names_in([m.usual for m in found.values() if m.usual], stated).values())
    for name, meanings in found.items():
        if name not in mapped:
            others = claimed - set(names_in(filter(None, [meanings.usual]), stated).values())
            found[name] = _narrowed(
                meanings, [n for n in stated if n not in others], sizes.get(name)
            )
    # Beside a row that surely is its usual dataset, a name must mean another.
    sure = {each.usual for each in found.values() if each.is_sure}
    for name, (candidates, usual, is_sure) in found.items():
        if usual in sure and not is_sure:
            found[name] = Meanings(tuple(each for each in candidates if each != usual))
    return found


def _narrowed(meanings: Meanings, stated: list[str], size: int | None) -> Meanings:
    """Keep the candidates that the stated study has, or else those of the printed size."""
    candidates, usual, _ = meanings
    if usual in stated:
        return meanings
    if usual:
        candidates = (*candidates, *versions_of(usual))
    in_study = [n for n in dict.fromkeys(names_in(candidates, stated).values()) if n in stated]
    of_size = [n for n in dict.fromkeys(candidates) if n in catalog() and catalog()[n].rows == size]
    left = [n for n in in_study if n in of_size] or in_study or of_size
    if len(left) == 1:
        return Meanings.only(left[0])
    if left and usual not in left:
        return Meanings(tuple(left))
    return meanings._replace(
        candidates=tuple(n for n in meanings.candidates if n in left or not left)
    )


_NOT_OURS = "we have no learner of that name"


def _match_columns(
    titles: list[str], stated: Mapping[str, Entry], mapped: Mapping[str, str]
) -> tuple[dict[str, Column], dict[str, str]]:
    """Return the columns that we can run, and for each other one the reason."""
    named = [mapped[name] for name in titles if name in mapped and ":" not in mapped[name]]
    check_known(named, [*stated, *SPECS], "--map: there is no learner")
    columns, unchecked = {}, {}
    for title in titles:
        if ours := mapped.get(title):
            entry = stated.get(ours)
            columns[title] = Column((entry["learner"] if entry else ours,), {}, entry)
        elif column := column_of(title, stated):
            try:
                if (spec := SPECS.get(column.learners[0])) and spec.library:
                    spec.require_library()
                columns[title] = column
            except BayesbenchError as error:
                unchecked[title] = str(error).rstrip(".")
        else:
            unchecked[title] = _NOT_OURS
    return columns, unchecked


def _chosen(matches: Mapping[str, tuple[str, ...]], names: Any, what: str) -> list[str]:
    """Return the printed names that a flag selects, by those names or by ours."""
    ours = [name for each in matches.values() for name in each]
    check_known(names, [*ours, *matches], f"--{what}s: the table has no {what}")
    return [theirs for theirs, each in matches.items() if not names or {theirs, *each} & set(names)]
