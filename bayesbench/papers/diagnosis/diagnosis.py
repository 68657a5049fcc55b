"""Diagnoses a table: its protocol, then its rows, then each column."""

from dataclasses import dataclass, field, replace

import pandas as pd

from bayesbench.errors import BayesbenchError
from bayesbench.experiment.progress import duration
from bayesbench.metrics.table import is_rate
from bayesbench.papers.diagnosis.choices import Candidate, split
from bayesbench.papers.diagnosis.classes import keeps_classes
from bayesbench.papers.diagnosis.columns import Entry
from bayesbench.papers.diagnosis.fit import ColumnFit, only, without
from bayesbench.papers.diagnosis.protocol import Found, ProtocolSearch
from bayesbench.papers.diagnosis.readings import DatasetFinding, DatasetSearch
from bayesbench.papers.diagnosis.rows import rows_out_of_step, settle_names, swapped_rows
from bayesbench.papers.diagnosis.scope import CLIMB, FEWEST_DATASETS, FINAL, GLANCE, Scope
from bayesbench.papers.diagnosis.soundness import Excess, Leak, Means, excess_of, leak_of, means_of
from bayesbench.papers.diagnosis.subject import MatchedTable
from bayesbench.papers.diagnosis.trials import Trials
from bayesbench.planning.selection import Selection
from bayesbench.report.wording import listing

_WORTH_A_SEARCH = 1.25  # times as many datasets as the first search had
_OTHER_UNIT = 30  # times our scores, in the median
# For the estimate of time: the work in units of a first round and of a run on all datasets, what a
# job takes beside its learner, and what a column takes outside its jobs.
_ROUNDS_IF_IT_FITS, _ROUNDS, _WHOLE_RUNS = 1.5, 3.0, 3.0
_JOB_SECONDS, _OWN_SECONDS = 0.002, 10.0


@dataclass
class RowFindings:
    """What is amiss with single rows, by the names of their datasets."""

    out_of_step: dict[str, str] = field(default_factory=dict)  # whose scores each one has
    moved: list[str] = field(default_factory=list)  # all that are far off, in such a table
    swapped: list[tuple[str, str]] = field(default_factory=list)
    readings: list[DatasetFinding] = field(default_factory=list)
    merged: list[str] = field(default_factory=list)  # rows that may have only two classes
    refused: dict[str, str] = field(default_factory=dict)  # a row, and the dataset that it is not

    @property
    def misplaced(self) -> list[str]:
        return [*self.moved, *(name for pair in self.swapped for name in pair)]

    @property
    def uncompared(self) -> list[str]:
        """The datasets whose printed scores say nothing of a column."""
        return [*self.misplaced, *self.samples]

    @property
    def entries(self) -> dict[str, Entry]:
        """The datasets that have an identified reading."""
        return {f.dataset: f.reading.entry for f in self.readings if f.reading and f.is_identified}

    @property
    def samples(self) -> list[str]:
        """The datasets whose scores are of a sample, which cannot be ours."""
        return [
            f.dataset
            for f in self.readings
            if f.is_identified and f.reading and f.reading.is_sample
        ]


@dataclass(frozen=True)
class ColumnFinding:
    fit: ColumnFit
    as_stated: ColumnFit
    with_defaults: Means | None  # the same learner's, under the table's protocol
    excess: Excess | None


@dataclass(frozen=True)
class Diagnosis:
    scope: Scope
    found: Found
    rows: RowFindings
    columns: dict[str, ColumnFinding]  # in their printed order; one that is too slow is not here
    as_stated: pd.DataFrame
    as_best: pd.DataFrame  # with each dataset as it fits
    variants: dict[str, pd.DataFrame]
    leak: Leak | None
    is_mirrored: bool  # whether the table looks like one less its metric
    failures: list[str]

    @property
    def subject(self) -> MatchedTable:
        return self.scope.subject

    @property
    def best(self) -> Candidate:
        return self.found.best

    @property
    def fitting(self) -> list[str]:
        return [title for title, each in self.columns.items() if each.fit.fits]

    @property
    def identified(self) -> set[str]:
        """The choices that were confirmed, by columns that fit."""
        return self._of_fitting(self.found.identified)

    @property
    def present(self) -> set[str]:
        """The steps that are clearly there, although their method may be undetermined."""
        return self._of_fitting(self.found.present)

    @property
    def has_protocol(self) -> bool:
        return self.found.is_borne_out({title: each.fit for title, each in self.columns.items()})

    def _of_fitting(self, choices: set[str]) -> set[str]:
        return {
            c
            for c in choices
            if (split(c)[0] in self.fitting if split(c)[0] else self.has_protocol)
        }


def diagnose(subject: MatchedTable, trials: Trials, selection: Selection) -> Diagnosis:
    scope, rows = Scope(subject, trials, selection), RowFindings()
    start = scope.space.start
    what = "Running the stated study." if subject.stated else "Running our defaults."
    first = scope.run(what, [start], scope.affordable(start), CLIMB)[start]
    if _is_mirrored(scope, first):
        return _concluded(scope, Found(start), rows, is_mirrored=True)
    _check_unit(scope, first)
    rows.out_of_step, rows.moved = rows_out_of_step(scope, first)
    search = ProtocolSearch(scope, rows.moved)
    seconds = _seconds(scope, search, _fits(scope, without(first, rows.moved)))
    trials.runner.console.print(f"The search takes about {duration(seconds)}.")
    found = search.run()
    if not keeps_classes(scope, found.best, without(_run(scope, found.best), rows.moved)):
        rows.merged = [row for n, row in subject.datasets.items() if subject.may_be_merged(n)]
        scope = _with_two_classes(scope, rows.merged)
        found = ProtocolSearch(scope, rows.moved).run()

    measured = _run(scope, found.best)
    rows.swapped = [] if rows.moved else swapped_rows(scope, measured)
    if not _any_fits(scope, without(measured, rows.misplaced)):
        rows.swapped = []  # among many rows that are far off, two fit each other's by chance
    kept = without(measured, rows.misplaced)
    if not rows.moved and (settled := settle_names(scope, found.best, kept)):
        before, scope = scope, scope.of(scope.subject.with_rows(settled))
        sure = before.loaded.keys() & scope.loaded.keys()
        if len(sure) * _WORTH_A_SEARCH <= len(scope.loaded):
            found = ProtocolSearch(scope, rows.misplaced).run()
        kept = without(_run(scope, found.best), rows.misplaced)
    rows.readings = DatasetSearch(scope, found.best, kept).run() if len(kept) else []
    if not _any_fits(scope, _kept(scope, found.best, rows)):
        rows.readings = [replace(each, is_identified=False) for each in rows.readings]
    if refused := _refused_names(scope, found.best, rows):
        rows.refused = refused
        rows.readings = [each for each in rows.readings if each.dataset not in refused.values()]
        scope = scope.of(scope.subject.with_rows(dict.fromkeys(refused)))
    return _concluded(scope, found, rows)


def _run(
    scope: Scope, candidate: Candidate, entries: dict[str, Entry] | None = None
) -> pd.DataFrame:
    rows = scope.affordable(candidate)
    return scope.run("Running all datasets.", [candidate], rows, FINAL, entries)[candidate]


def _with_two_classes(scope: Scope, merged: list[str]) -> Scope:
    subject = scope.subject.with_two_classes()
    if len(subject.datasets.keys() & scope.loaded.keys()) < FEWEST_DATASETS:
        raise BayesbenchError(
            f"{subject.table.title}: the scores of {listing(merged)} are nearer to tasks of two "
            "classes than to ours. State those datasets in a config, with `merge_classes` if the "
            "paper merged their classes."
        )
    return scope.of(subject)


def _is_mirrored(scope: Scope, measured: pd.DataFrame) -> bool:
    metric = scope.subject.table.metric
    measured = only(measured, "metric", [metric])
    gaps, mirrored = (
        scope.fit.gaps(each).abs().median()
        for each in (measured, measured.assign(mean=1 - measured["mean"]))
    )
    return is_rate(metric) and 2 * mirrored < gaps


def _check_unit(scope: Scope, measured: pd.DataFrame) -> None:
    """Refuse a table whose scores are of another order of size than any learner would make them."""
    table = scope.subject.table
    ours = only(measured, "metric", [table.metric])["mean"]
    ratio = (scope.fit.printed.reindex(ours.index) / ours[ours != 0]).abs().median()
    if ratio > _OTHER_UNIT:
        raise BayesbenchError(
            f"{table.title}: its {table.metric} is about {ratio:,.0f} times ours, so it seems to "
            "be in another unit. Divide the table's numbers to match, or check --metric."
        )


def _seconds(scope: Scope, search: ProtocolSearch, first: dict[str, ColumnFit]) -> float:
    """Estimate the time of the rest, if none of it is stored, by the pace of the first run."""
    start, total = scope.space.start, 0.0
    for column, names in scope.affordable(start).items():
        took = scope.trials.seconds(scope.studies(start, {column: names}, CLIMB))
        expected = sum(scope.cost(start, column, name) for name in names)
        pace = (took + _JOB_SECONDS * len(names)) / expected if names else 1.0
        whole = sum(scope.seconds(start, column, name, FINAL) for name in names)
        rounds = _ROUNDS_IF_IT_FITS if column in first and first[column].fits else _ROUNDS
        total += pace * (rounds * search.seconds(column) + _WHOLE_RUNS * whole)
    return total / scope.trials.runner.options.workers + _OWN_SECONDS * len(scope.columns)


def _kept(scope: Scope, best: Candidate, rows: RowFindings) -> pd.DataFrame:
    """Return the best candidate's cells, without the rows that cannot be compared."""
    return without(_run(scope, best, rows.entries), rows.uncompared)


def _fits(scope: Scope, measured: pd.DataFrame) -> dict[str, ColumnFit]:
    """Judge each column that has a cell."""
    fits = {t: scope.fit.judge(only(measured, "learner", [t])) for t in scope.space.columns}
    return {title: fit for title, fit in fits.items() if fit.cells}


def _any_fits(scope: Scope, measured: pd.DataFrame) -> bool:
    return any(fit.fits for fit in _fits(scope, measured).values())


def _refused_names(scope: Scope, best: Candidate, rows: RowFindings) -> dict[str, str]:
    """Return the rows whose name only usually means a dataset, and that no column confirms."""
    kept, subject = _kept(scope, best, rows), scope.subject
    is_confirmed = scope.fit.reproduced(kept).groupby("dataset").any()
    far = [*is_confirmed.index[~is_confirmed], *standing_out(_fits(scope, kept), kept)]
    owners = {subject.datasets[name]: name for name in far}
    return {row: name for row, name in owners.items() if not subject.rows[row].is_sure}


def standing_out(fits: dict[str, ColumnFit], measured: pd.DataFrame) -> list[str]:
    """Return the datasets that stand out in most of their columns."""
    columns = measured.index.to_frame(index=False).groupby("dataset")["learner"].nunique()
    far = pd.Series([name for fit in fits.values() for name in fit.left_out]).value_counts()
    return [str(name) for name, times in far.items() if 2 * times > columns[name]]


def _concluded(
    scope: Scope, found: Found, rows: RowFindings, is_mirrored: bool = False
) -> Diagnosis:
    space, best, entries = scope.space, found.best, rows.entries
    as_best = _run(scope, best, entries)
    # Our defaults are no claim of the paper's, so the first run of them will do.
    stated = [space.start, *scope.subject.variants.values()]
    effort = FINAL if scope.subject.stated or best == space.start else CLIMB
    runs = scope.run("Running the stated study.", stated, scope.affordable(space.start), effort)
    judged = without(as_best, rows.uncompared)
    fits = _fits(scope, judged)
    left_out = [*rows.uncompared, *standing_out(fits, judged)]
    compared = {
        title: [name for name in names if name not in left_out]
        for title, names in scope.affordable(best, fits).items()
    }

    has_protocol = found.is_borne_out(fits)
    defaults = space.sound(best if has_protocol else space.start, best)
    usual = scope.run("Running each learner's defaults.", [defaults], compared, GLANCE, entries)
    columns = {}
    for title, fit in fits.items():
        is_ahead = best.is_leaky or (fit.lean > 0 and not fit.fits)
        tried = found.tried.get(title, {})
        columns[title] = ColumnFinding(
            fit,
            scope.fit.judge(without(only(runs[space.start], "learner", [title]), rows.misplaced)),
            None if is_mirrored else means_of(scope, only(usual[defaults], "learner", [title])),
            excess_of(scope, title, best, tried, compared[title], entries)
            if is_ahead and not is_mirrored
            else None,
        )

    leak = None
    is_compared = any(each.with_defaults for each in columns.values())
    if has_protocol and is_compared and best.get("fit_on") == "all":
        sound = space.changed(best, {"fit_on": "train"})
        both = scope.run("Running it without the leak.", [best, sound], compared, GLANCE, entries)
        leak = leak_of(both[best], both[sound], scope.subject.table.metric)
    studies = [
        *scope.studies(best, scope.affordable(best), FINAL, entries),
        *scope.studies(space.start, scope.affordable(space.start), effort),
    ]
    failures = [each.reason for each in dict.fromkeys(scope.trials.failures(studies))]
    variants = {name: runs[each] for name, each in scope.subject.variants.items()}
    return Diagnosis(
        scope,
        found,
        rows,
        columns,
        runs[space.start],
        as_best,
        variants,
        leak,
        is_mirrored,
        failures,
    )
