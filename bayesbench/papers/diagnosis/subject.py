"""A table in our names, with the study that its paper states."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from bayesbench.comparison.vocabulary import bare
from bayesbench.config.preprocess import preparation_of
from bayesbench.config.study import Config
from bayesbench.data.catalog import catalog
from bayesbench.data.load import default_name
from bayesbench.errors import BayesbenchError, check_known
from bayesbench.learners.registry import SPECS
from bayesbench.metrics.table import METRICS
from bayesbench.papers.diagnosis.choices import Candidate
from bayesbench.papers.diagnosis.names import match_dataset, match_learner, versions_of
from bayesbench.papers.diagnosis.table import PrintedTable
from bayesbench.papers.replication.cells import names_in
from bayesbench.planning.selection import Selection
from bayesbench.preprocess.preparation import NO_CUTS, PLAIN_KEY
from bayesbench.support.documents import Origin

Entry = dict[str, Any]  # of a config's `datasets` or `learners`


@dataclass(frozen=True)
class MatchedTable:
    table: PrintedTable
    cells: pd.DataFrame  # `value` and `sd`, by our dataset, learner and metric
    datasets: dict[str, Entry]
    learners: dict[str, Entry]
    matches: dict[str, dict[str, str | None]]  # "datasets" and "learners": theirs to ours
    sizes: dict[str, int]  # the printed rows of each of our datasets
    stated: Candidate
    repeats: int  # of the paper's protocol
    config: Config | None  # the study as stated, if one was given
    variants: dict[str, Candidate] = field(default_factory=dict)  # of that config

    @property
    def notes(self) -> list[str]:
        """Return what was assumed in reading the table."""
        notes = list(self.table.notes)
        if not self.config and self.repeats == 1:
            notes.append(
                "The table is taken to be from one cross-validation, which allows the widest gaps. "
                "`--repeats` or `--config` says otherwise."
            )
        return notes

    @property
    def origin(self) -> Origin:
        """Return the origin of the search's studies, whose paths are those of the stated one."""
        return Origin("diagnose", self.config.origin.folder) if self.config else Origin("diagnose")

    def study(
        self, candidate: Candidate, datasets: list[Entry], learners: list[str], repeats: int
    ) -> dict[str, Any]:
        return {
            "datasets": datasets,
            "preprocess": candidate.preprocess(),
            "protocol": {
                "repeats": repeats,
                "folds": candidate.folds,
                "stratified": candidate.stratified,
            },
            "learners": [self._smoothed(self.learners[name], candidate) for name in learners],
            "metrics": self.metrics,
        }

    @property
    def metrics(self) -> list[str]:
        return list(dict.fromkeys([self.table.metric, *self.cells.index.unique("metric")]))

    def _smoothed(self, entry: Entry, candidate: Candidate) -> Entry:
        if candidate.smoothing == self.stated.smoothing or not takes(entry, "smoothing"):
            return entry
        return entry | {"params": entry.get("params", {}) | {"smoothing": candidate.smoothing}}


def as_in_weka(dataset: str) -> Entry:
    """Return the entry of a catalog dataset that keeps the declared classes which no row has."""
    has_some = dataset in catalog() and catalog()[dataset].declares_absent_classes
    return {"dataset": dataset} | ({"drop_absent_classes": False} if has_some else {})


def takes(learner: Entry, param: str) -> bool:
    return learner["learner"] in SPECS and param in SPECS[learner["learner"]].params


def is_searchable(metric: str) -> bool:
    """Return whether one cross-validation yields the metric."""
    known = METRICS.get(metric)
    return bool(known and known.needs in ("labels", "probabilities") and known.pooling != "repeats")


def subject_of(
    table: PrintedTable,
    config: Config | None,
    repeats: int | None,
    mapped: Mapping[str, str],
    selection: Selection,
) -> MatchedTable:
    theirs = {what: list(table.cells[what].unique()) for what in ("dataset", "learner")}
    check_known(mapped, theirs["dataset"] + theirs["learner"], "--map: the table has no name")
    stated_datasets, stated_learners = _entries(config) if config else ({}, {})
    datasets = _match_datasets(theirs["dataset"], stated_datasets, mapped, table.sizes)
    learners = _match_learners(theirs["learner"], stated_learners, mapped)
    cells = table.cells.assign(
        dataset=table.cells["dataset"].map(_chosen(datasets, selection.datasets, "dataset")),
        learner=table.cells["learner"].map(_chosen(learners, selection.learners, "learner")),
    ).dropna(subset=["dataset", "learner", "value"])
    cells = cells[cells["metric"].map(is_searchable).astype(bool)]
    if cells.empty:
        lacking, names = ("learner", learners) if any(datasets.values()) else ("dataset", datasets)
        raise BayesbenchError(
            f"{table.title}: no {lacking} could be matched among {', '.join(list(names)[:8])}. "
            "Settle one with --map THEIRS=OURS."
        )
    own_datasets = {n: stated_datasets.get(n) or as_in_weka(n) for n in cells["dataset"].unique()}
    own_learners = {n: stated_learners.get(n, {"learner": n}) for n in cells["learner"].unique()}
    own_learners = {name: entry | {"name": name} for name, entry in own_learners.items()}
    return MatchedTable(
        table,
        cells.set_index(["dataset", "learner", "metric"]).sort_index(),
        own_datasets,
        own_learners,
        {"datasets": datasets, "learners": learners},
        {
            ours: table.sizes[name]
            for name, ours in datasets.items()
            if ours and name in table.sizes
        },
        candidate_of(config) if config else Candidate(),
        repeats or (config.study.protocol.repeats if config else 1),
        config,
        {name: candidate_of(variant) for name, variant in config.variants.items()}
        if config
        else {},
    )


def candidate_of(config: Config) -> Candidate:
    protocol, steps = config.study.protocol, preparation_of(config.study.preprocess)
    cut, key = steps.cut, steps.key()
    has_other_step = key.keys() - PLAIN_KEY or steps.of_dataset
    if not (folds := getattr(protocol, "folds", None)) or cut.is_users or has_other_step:
        raise config.origin.error(
            ("protocol",) if not folds else ("preprocess",),
            "diagnose searches cross-validations with our own discretizers, one `fit_on`, and no "
            "other step than `missing: impute` or `category`. State one of those.",
        )
    entries = [{"learner": each.entry.learner} for each in config.learners]
    own_cuts = cut.method == NO_CUTS and all(takes(entry, "discretize") for entry in entries)
    smoothing = next(
        (c.params["smoothing"] for c in config.learners if "smoothing" in c.params), "m"
    )
    # Left alone, such learners cut by MDL on their training rows.
    method, fit_on = ("mdl", "train") if own_cuts else (cut.method, cut.fit_on)
    stratified = getattr(protocol, "stratified", True)
    return Candidate(
        method, cut.bins, fit_on, key["missing"], smoothing, folds, stratified
    ).changed()


def _entries(config: Config) -> tuple[dict[str, Entry], dict[str, Entry]]:
    datasets = {}
    for entry in config.study.datasets:
        if name := entry.name or entry.dataset or (entry.path and default_name(entry)):
            datasets[name] = entry.model_dump(exclude_defaults=True)
    learners = {}
    for each in config.learners:
        keys = each.entry.model_dump(exclude_defaults=True, exclude={"grid", "skip", "params"})
        learners[each.name] = keys | ({"params": each.params} if each.params else {})
    return datasets, learners


def _match_datasets(
    theirs: list[str],
    stated: Mapping[str, Entry],
    mapped: Mapping[str, str],
    sizes: Mapping[str, int],
) -> dict[str, str | None]:
    found: dict[str, str | None] = {}
    for name in theirs:
        ours = mapped[name] if name in mapped else match_dataset(name, stated)
        if name in mapped:
            check_known([mapped[name]], [*stated, *catalog()], "--map: there is no dataset")
        elif ours and ours not in stated:
            ours = names_in([ours], stated)[ours]  # the stated study's version of it
            versions = [n for n in (ours, *versions_of(ours)) if n in stated or n in catalog()]
            fitting = [
                n for n in versions if n in catalog() and catalog()[n].rows == sizes.get(name)
            ]
            ours = ([n for n in versions if n in stated] or fitting or [ours])[0]
        found[name] = ours
    return _once(found, mapped)


def _match_learners(
    theirs: list[str], stated: Mapping[str, Entry], mapped: Mapping[str, str]
) -> dict[str, str | None]:
    named = [mapped[name] for name in theirs if name in mapped and ":" not in mapped[name]]
    check_known(named, [*stated, *SPECS], "--map: there is no learner")
    return _once({name: mapped.get(name) or match_learner(name, stated) for name in theirs}, mapped)


def _once(found: dict[str, str | None], mapped: Mapping[str, str]) -> dict[str, str | None]:
    """Give each match to one name: that of --map, or else the one that is spelt alike."""
    surest = sorted(found, key=lambda n: (n not in mapped, bare(n) != bare(found[n] or "")))
    owners = {found[name]: name for name in reversed(surest)}
    return {name: ours if owners[ours] == name else None for name, ours in found.items()}


def _chosen(matches: Mapping[str, str | None], names: Any, what: str) -> dict[str, str | None]:
    ours = [name for name in matches.values() if name]
    check_known(names, [*ours, *matches], f"--{what}s: the table has no {what}")
    return {theirs: n for theirs, n in matches.items() if not names or {theirs, n} & set(names)}
