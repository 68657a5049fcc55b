"""Other readings of a dataset that stands out: its id, its codes, its version, or a sample."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from bayesbench.data.catalog import catalog
from bayesbench.data.dataset import Dataset
from bayesbench.papers.diagnosis.choices import Candidate
from bayesbench.papers.diagnosis.columns import Entry
from bayesbench.papers.diagnosis.fit import NORMAL_MEDIAN, log_density, only
from bayesbench.papers.diagnosis.names import versions_of
from bayesbench.papers.diagnosis.scope import CLIMB, Scope
from bayesbench.papers.diagnosis.search import CONFIRMED
from bayesbench.papers.diagnosis.subject import CELL, MatchedTable, as_in_weka
from bayesbench.report.wording import count

SHARES = (0.1, 0.2, 0.3, 0.5)
_SAMPLES = 4  # of each share, since the paper's sample is not ours
_FEWEST_ROWS = 1000  # of a dataset that anyone would sample
_MOST_CODES = 30
_MOST_COLUMNS = 4  # that try a reading
_ONE_DATASET = 3.0  # the log-likelihood that a reading must gain in all
_FAR = 3.0  # deviations
_SD_NOISE = 0.15  # the least by which the logarithm of a printed deviation strays


@dataclass(frozen=True, eq=False)
class DatasetVariant:
    choice: str  # ids, integers, sample or version
    stated: str
    best: str
    words: str
    entry: Entry

    @property
    def is_sample(self) -> bool:
        return self.choice == "sample"


@dataclass(frozen=True)
class DatasetFinding:
    dataset: str
    reading: DatasetVariant | None  # None if nothing that was tried fits better
    is_identified: bool = False


class DatasetSearch:
    """A search for odd datasets' variants, from the cells `measured` by the best candidate."""

    def __init__(self, scope: Scope, best: Candidate, measured: pd.DataFrame) -> None:
        self._scope, self._subject, self._fit, self._best = scope, scope.subject, scope.fit, best
        self._measured = measured = only(measured, "learner", scope.columns[:_MOST_COLUMNS])
        # A paper's deviations may be over folds or over repeats, so only their pattern is used.
        ratios = self._sd_ratios(measured).groupby(["learner", "metric"])
        self._usual_ratio = ratios.median()
        strays = (self._sd_ratios(measured) - ratios.transform("median")).abs()
        self._sd_noise = max(_SD_NOISE, 1.5 * strays.median()) if len(strays) else _SD_NOISE
        distances = (self._fit.gaps(measured) / self._fit.deviations(measured)).abs()
        typical = distances.groupby(["learner", "metric"]).median() / NORMAL_MEDIAN
        self._stretch = typical.clip(lower=1)  # for a learner that fits less well

    def run(self) -> list[DatasetFinding]:
        """Return a finding for each dataset that stands out."""
        scope, best, studies = self._scope, self._best, {}
        readings = {
            name: list(readings_of(self._subject, name, scope.loaded[name], scope.limit))
            for name in self._standouts()
            if self._columns_of(name)
        }
        for name, variants in readings.items():
            rows = {column: [name] for column in self._columns_of(name)}
            for number, variant in enumerate(variants):
                for seed in range(1, _SAMPLES + 1) if variant.is_sample else [0]:
                    entry = variant.entry | ({"seed": seed} if seed else {})
                    studies[name, number, seed] = (
                        best,
                        scope.studies(best, rows, CLIMB, {name: entry}),
                    )
        found = scope.measure(
            f"Trying other readings of {count(len(readings), 'dataset')}.", studies
        )
        findings = []
        for name, variants in readings.items():
            runs = {
                variant: _pooled([found[key] for key in found if key[:2] == (name, number)])
                for number, variant in enumerate(variants)
            }
            runs = {variant: cells for variant, cells in runs.items() if len(cells)}
            findings.append(self._judge(name, self._columns_of(name)[0], [*runs], [*runs.values()]))
        return _with_marked_samples(findings, self._subject.marked)

    def _columns_of(self, name: str) -> list[str]:
        """Return the columns that have this dataset and are quick on it, the cheapest first."""
        run = set(self._measured.loc[name].index.unique("learner"))
        columns = [column for column in self._scope.columns if column in run]
        return self._scope.quick_columns(self._best, columns, [name])

    def _standouts(self) -> list[str]:
        """List the datasets where the first or most columns are far off, or the size differs."""
        distances = self._distances(self._measured).abs()
        close = self._fit.reproduced(self._measured).reindex(distances.index.droplevel("kind"))
        is_value = distances.index.isin(["value"], level="kind")
        distances = distances.mask(is_value & close.fillna(False).to_numpy(bool), 0.0)
        of_first = distances[
            is_value & distances.index.isin(self._scope.columns[:1], level="learner")
        ]
        typical = distances.groupby(["dataset", "kind"]).median()
        far = {name for each in (of_first, typical) for name, *_ in each.index[each > _FAR]}
        far |= self._subject.marked
        sizes, run = self._subject.sizes, self._measured.index.unique("dataset")
        return [
            name
            for name, dataset in self._scope.loaded.items()
            if name in run and (name in far or sizes.get(name, len(dataset)) != len(dataset))
        ]

    def _judge(
        self, name: str, first: str, readings: list[DatasetVariant], measured: list[pd.DataFrame]
    ) -> DatasetFinding:
        """Pick the best variant. The first learner must choose it, and other cells confirm it."""
        if not readings:
            return DatasetFinding(name, None)
        plain = only(self._measured.loc[[name]], "learner", self._columns_of(name))
        gains = pd.concat([self._log_likelihoods(cells, plain) for cells in measured], axis=1)
        gains = gains.sub(self._log_likelihoods(plain, plain), axis=0).dropna(how="all").fillna(0)
        gains.columns = range(len(readings))
        chooses = gains.index.droplevel(["dataset", "kind"]) == (first, self._subject.table.metric)
        parts = gains, gains[chooses], gains[~chooses]
        total, choosing, confirming = (part.sum() / max(len(part), 1) ** 0.5 for part in parts)
        number = int(total.idxmax())
        if total[number] < CONFIRMED:
            return DatasetFinding(name, None)
        rivals = [n for n, other in enumerate(readings) if other.choice != readings[number].choice]
        is_identified = (
            choosing[number] > 0
            and confirming[number] >= CONFIRMED
            and total[number] >= max([_ONE_DATASET, *(total[rivals] + CONFIRMED)])
            and self._distances(measured[number], plain).abs().median() < _FAR
            and (readings[number].is_sample or self._is_closer(measured[number], plain))
        )
        return DatasetFinding(name, readings[number], bool(is_identified))

    def _is_closer(self, measured: pd.DataFrame, plain: pd.DataFrame) -> bool:
        """Return whether the median gap shrinks. Likelihood alone may favour a noisier variant."""
        return bool(self._fit.gaps(measured).abs().median() < self._fit.gaps(plain).abs().median())

    def _deviations(self, measured: pd.DataFrame, plain: pd.DataFrame | None = None) -> pd.Series:
        """Return each gap's deviation, at least that of `plain`: two repeats give a poor spread."""
        deviations = self._fit.deviations(measured)
        if plain is not None:
            deviations = np.fmax(deviations, self._fit.deviations(plain).reindex(deviations.index))
        stretch = self._stretch.reindex(deviations.index.droplevel("dataset")).to_numpy()
        return ((deviations * stretch) ** 2 + measured.get("between", 0) ** 2).dropna() ** 0.5

    def _distances(self, measured: pd.DataFrame, plain: pd.DataFrame | None = None) -> pd.Series:
        """Return how many deviations each printed value, and each printed sd, is from ours."""
        values = (self._fit.gaps(measured) / self._deviations(measured, plain)).dropna()
        ratios = self._sd_ratios(measured)
        usual = self._usual_ratio.reindex(ratios.index.droplevel("dataset")).to_numpy()
        kinds = {"value": values, "sd": (ratios - usual) / self._sd_noise}
        both = pd.concat(
            {kind: part for kind, part in kinds.items() if len(part) or kind == "value"},
            names=["kind"],
        )
        return both.reorder_levels([*CELL, "kind"])

    def _log_likelihoods(self, measured: pd.DataFrame, plain: pd.DataFrame) -> pd.Series:
        """Score each cell. A variant that predicts less, as a sample does, pays for its width."""
        densities = log_density(self._distances(measured, plain))
        widths = np.log(self._deviations(measured, plain)).reindex(
            densities.index.droplevel("kind")
        )
        return densities - np.where(densities.index.get_level_values("kind") == "value", widths, 0)

    def _sd_ratios(self, measured: pd.DataFrame) -> pd.Series:
        ratios = self._subject.cells["sd"] / measured["sd"]
        return np.log(ratios[(ratios > 0) & np.isfinite(ratios)])


def readings_of(
    subject: MatchedTable, name: str, dataset: Dataset, limit: int
) -> Iterator[DatasetVariant]:
    entry = subject.entry(name) | {"name": name}
    listing = catalog().get(entry.get("dataset", ""))
    if (
        listing
        and listing.base().ids
        and not listing.recipe.get("keep_ids")
        and not entry.get("keep_ids")
    ):
        yield DatasetVariant(
            "ids", "dropped", "kept", "the id column kept", entry | {"keep_ids": True}
        )
    if codes := _code_columns(dataset):
        nominal = {"nominal": [*entry.get("nominal", []), *codes]}
        yield DatasetVariant(
            "integers", "numeric", "nominal", "integer codes read as nominal", entry | nominal
        )
    own = entry.get("dataset", "")
    for other in (each for each in versions_of(own) if catalog()[each].rows <= limit):
        words = f"the version {other}" + (f" in place of {own}" if own != name else "")
        yield DatasetVariant("version", own, other, words, {"name": name} | as_in_weka(other))
    if 1 < (rows := subject.sizes.get(name, 0)) < len(dataset):
        yield DatasetVariant(
            "sample",
            "all rows",
            str(rows),
            f"a sample of {rows:,} rows",
            entry | {"sample": rows},
        )
    elif len(dataset) >= _FEWEST_ROWS and not rows:
        for share in SHARES:
            words = f"a sample of about {share:.0%} of the rows"
            yield DatasetVariant("sample", "all rows", str(share), words, entry | {"sample": share})


def _with_marked_samples(findings: list[DatasetFinding], marked: set[str]) -> list[DatasetFinding]:
    """Take a marked row's likely sample as identified, if two with a mark are clearly samples."""
    samples = [f for f in findings if f.dataset in marked and f.reading and f.reading.is_sample]
    if sum(each.is_identified for each in samples) < 2:
        return findings
    return [replace(each, is_identified=True) if each in samples else each for each in findings]


def _pooled(samples: list[pd.DataFrame]) -> pd.DataFrame:
    """Average the samples, and add as `between` the deviation that a new sample would add."""
    cells = pd.concat(samples).groupby(level=CELL)
    between = cells["mean"].std().fillna(0) * (1 + 1 / len(samples)) ** 0.5
    return cells.mean().assign(between=between)


def _code_columns(dataset: Dataset) -> list[str]:
    names = []
    for name, column in dataset.X.select_dtypes("number").items():
        values = column.dropna().unique()
        if 2 < len(values) <= _MOST_CODES and (values % 1 == 0).all():
            names.append(str(name))
    return names
