"""A table in our names, with the study that its paper states."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from bayesbench.config.preprocess import preparation_of
from bayesbench.config.study import Config
from bayesbench.data.catalog import catalog
from bayesbench.data.load import default_name
from bayesbench.errors import BayesbenchError, check_known
from bayesbench.learners.registry import SPECS
from bayesbench.metrics.table import METRICS
from bayesbench.papers.diagnosis.choices import Candidate
from bayesbench.papers.diagnosis.names import Meanings, match_learner, meanings_of, versions_of
from bayesbench.papers.diagnosis.table import PrintedTable
from bayesbench.papers.replication.cells import names_in
from bayesbench.planning.selection import Selection
from bayesbench.preprocess.preparation import NO_CUTS, PLAIN_KEY
from bayesbench.support.documents import Origin
from bayesbench.support.text import bare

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
    rivals: dict[str, tuple[str, ...]] = field(default_factory=dict)  # all that a row may be
    doubts: list[str] = field(default_factory=list)  # about the rows' names

    @property
    def notes(self) -> list[str]:
        """Return what was assumed in reading the table."""
        notes = [*self.table.notes, *self.doubts]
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
    meanings = _match_datasets(theirs["dataset"], stated_datasets, mapped, table.sizes)
    datasets = _once({name: each.usual for name, each in meanings.items()}, mapped)
    doubts = _doubts(meanings, datasets)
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
            + " ".join(["Settle one with --map THEIRS=OURS.", *doubts * (lacking == "dataset")])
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
        {ours: meanings[name].candidates for name, ours in datasets.items() if ours},
        doubts,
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
    if not getattr(protocol, "shuffle", True):
        raise config.origin.error(
            ("protocol",), "diagnose searches shuffled folds only. Remove `shuffle`."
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
) -> dict[str, Meanings]:
    """Return what each row may mean, once --map, the stated study and its size are heard."""
    named = [mapped[name] for name in theirs if name in mapped]
    check_known(named, [*stated, *catalog()], "--map: there is no dataset")
    found = {
        name: Meanings((mapped[name],), mapped[name])
        if name in mapped
        else meanings_of(name, stated)
        for name in theirs
    }
    # A stated dataset that has its own row says nothing of what another row means.
    claimed = set(names_in([m.usual for m in found.values() if m.usual], stated).values())
    for name, meanings in found.items():
        if name not in mapped:
            others = claimed - set(names_in(filter(None, [meanings.usual]), stated).values())
            found[name] = _narrowed(
                meanings, [n for n in stated if n not in others], sizes.get(name)
            )
    return found


def _narrowed(meanings: Meanings, stated: list[str], size: int | None) -> Meanings:
    """Keep the candidates that the stated study has, or else those of the printed size."""
    candidates, usual = meanings
    if usual in stated:
        return meanings
    if usual:
        candidates = (*candidates, *versions_of(usual))
    in_study = [n for n in dict.fromkeys(names_in(candidates, stated).values()) if n in stated]
    of_size = [n for n in dict.fromkeys(candidates) if catalog()[n].rows == size]
    left = [n for n in in_study if n in of_size] or in_study or of_size
    if len(left) == 1:
        return Meanings((left[0],), left[0])
    if left and usual not in left:
        return Meanings(tuple(left))
    return Meanings(tuple(n for n in meanings.candidates if n in left or not left), usual)


def _doubts(meanings: Mapping[str, Meanings], matched: Mapping[str, str | None]) -> list[str]:
    """Say why each row with a known name is skipped, or may be another dataset."""
    owners = {ours: name for name, ours in matched.items()}
    doubts = []
    for name, (candidates, usual) in meanings.items():
        rivals = " or ".join(n for n in candidates if n != usual)
        cure = f"`--map {shlex.quote(f'{name}=NAME')}`"
        if usual and not matched[name]:
            doubts.append(
                f"{name} is skipped, since {owners[usual]} is {usual} too, and a dataset counts "
                f"once. If it is another, {cure} says which."
            )
        elif usual and rivals:
            doubts.append(
                f"{name} is taken as {usual}. It may be {rivals}, which the search tries if the "
                "row stands out."
            )
        elif rivals:
            doubts.append(f"{name} is skipped, since it may be {rivals}. {cure} says which.")
    return doubts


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
