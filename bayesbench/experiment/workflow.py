"""Takes a study from its config to its results folder."""

import os
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

from bayesbench.config.study import Config, load_config
from bayesbench.errors import BayesbenchError
from bayesbench.experiment.progress import duration
from bayesbench.experiment.publish import (
    check_folder_is_ours,
    choose_folder,
    earlier_manifest,
    publish_scores,
    publish_study,
)
from bayesbench.experiment.runner import Runner, Scored, checked_schedule, scored
from bayesbench.experiment.summarise import version_note
from bayesbench.planning.changes import reasons
from bayesbench.planning.checks import volume_note
from bayesbench.planning.code import digest
from bayesbench.planning.plan import Plan
from bayesbench.planning.planner import Further, make_plans
from bayesbench.planning.schedule import Schedule
from bayesbench.planning.selection import Selection
from bayesbench.report.user_code import check_user_items
from bayesbench.storage.results import Results
from bayesbench.storage.store import STORE, Store, open_store
from bayesbench.support.files import safe_name

_MOST_NEIGHBOURS = 20  # so that a loop over many studies does not slow down as it goes


class PlannedStudy:
    """A study whose config is checked and whose data are loaded. Building one writes nothing."""

    def __init__(
        self,
        source: str | PathLike[str] | Mapping[str, Any] | Config,
        out: Path | None,
        selection: Selection,
        runner: Runner,
        further: Further | None = None,
    ) -> None:
        config = source if isinstance(source, Config) else load_config(source)
        check_user_items(config)
        with runner.downloader:  # whose own process need not wait for the jobs
            self.all_plans = make_plans(config, selection, runner.downloader, further)
        self.plans = [plan for plan in self.all_plans if not plan.is_further]
        self.out = out or default_folder(config, self.plans)
        self._config, self._is_placed = config, out is not None
        self._neighbours = unnamed_neighbours(self.out) if is_unnamed(config) and not out else []
        self.further: dict[Plan, Scored] = {}  # filled by the run
        self._rerun, self._runner, self._say = selection.rerun, runner, runner.console.print
        notes = (
            f"{planned.dataset.name}: {note}"
            for plan in self.plans
            for planned in plan.datasets
            for note in (*planned.dataset.notes, *planned.resampling.notes)
        )
        for note in (*config.origin.notes, *notes, *(n for plan in self.plans for n in plan.notes)):
            runner.note(note)
        for name, why in {n: w for plan in self.plans for n, w in plan.unavailable.items()}.items():
            runner.note(f"{name}: {why}", "Missing")

    def preview(self) -> Schedule:
        """Return the jobs that a run would find to do."""
        with open_store(self.out, to_write=False) as store:
            return checked_schedule(self.all_plans, store, self._rerun)

    def run(self, neighbours: Sequence[Path] = (), scratch: Path | None = None) -> Results:
        """Run the jobs that neither the store nor those of `neighbours` hold, then publish.

        With `scratch`, only the store is kept: the scores go there, and no report is made.
        """
        check_folder_is_ours(self.out)
        runner, workers = self._runner, self._runner.options.workers
        with runner.storing_in(self.out) as store:
            if not self._is_placed:
                claim_folder(self._config, self.out, store)
            folder = choose_folder(self.plans, self.out)
            schedule = self._schedule(store, [*neighbours, *self._neighbours])
            self._say(f"{self._config.study.name}: {self.describe(schedule)}.")
            self.explain(schedule)
            started = time.monotonic()
            failures = runner.run(schedule)
            if schedule.costs:
                self._say(f"The jobs took {duration(time.monotonic() - started)}.")
            self.further = {p: scored(p, store, failures) for p in self.all_plans if p.is_further}
            if scratch:
                main = self.plans[0]
                return publish_scores(main, store, scratch, failures, {}, workers, self._say)
            results = publish_study(self.all_plans, store, folder, failures, workers, self._say)
            self._note_places(store, folder)
            return results

    def _note_places(self, store: Store, folder: Path) -> None:
        """Record from where the study's paths lead, so that `pack` and `verify` need not guess."""
        with suppress(ValueError):  # one is on another drive, or its path is not text
            places = [_path_to(each, self.out) for each in (self._config.origin.folder, Path())]
            for plan in self.plans:
                store.note_places(_path_to(folder / plan.variant, self.out), *places)

    def describe(self, schedule: Schedule) -> str:
        counts = f"{len(schedule.costs):,} jobs to run, {schedule.n_stored:,} already stored"
        if schedule.n_rescored:
            counts += f" ({schedule.n_rescored:,} get new scores from their predictions)"
        reused = sum(len(plan.reused) for plan in self.plans)
        return counts + (f", {reused:,} results reused" if reused else "")

    def explain(self, schedule: Schedule) -> None:
        earlier = {plan: earlier_manifest(self.out / plan.variant) for plan in self.plans}
        for reason in reasons(schedule, earlier):
            self._say(reason)
        if schedule.costs and (note := volume_note(self.all_plans)):
            self._runner.note(note)
        sources = {reused.source for plan in self.plans for reused in plan.reused.values()}
        if note := version_note([*schedule.versions, *(s.results.facts.versions for s in sources)]):
            self._runner.note(note)

    def _schedule(self, store: Store, neighbours: list[Path]) -> Schedule:
        schedule = checked_schedule(self.all_plans, store, self._rerun)
        if not (schedule.costs and neighbours):
            return schedule
        for neighbour in neighbours:
            # One that is busy or of a later release only costs its jobs.
            with suppress(BayesbenchError), open_store(neighbour, to_write=False) as other:
                store.adopt(other, [task.key for task in schedule.results])
        return checked_schedule(self.all_plans, store, self._rerun)


def is_unnamed(config: Config) -> bool:
    """Return whether it is a dict with neither `name` nor `out`. A file's name names its study."""
    return "name" not in config.study.model_fields_set and not config.study.out


def default_folder(config: Config, plans: list[Plan]) -> Path:
    """Return the config's `out`, or else a folder under results/ that is the study's own."""
    if config.study.out:
        return config.origin.folder / Path(config.study.out).expanduser()
    suffix = f"-{digest([*map(_definition, plans)])[:8]}" if is_unnamed(config) else ""
    return Path("results", safe_name(config.study.name) + suffix)


def claim_folder(config: Config, folder: Path, store: Store) -> None:
    """Refuse a config file without `name` the default folder of another file of that name."""
    file = Path(config.origin.file)
    if config.study.out or ("name",) in config.origin.lines or not config.origin.lines:
        return
    other = folder.resolve() / store.config_file
    if other.is_file() and not other.samefile(file):
        raise BayesbenchError(
            f"{folder} holds the results of {other.resolve()}, which those of {file} would "
            f"replace. Give {file} a `name` of its own, or choose a folder with `--out`."
        )
    with suppress(ValueError):  # it is on another drive, or its path is not text
        store.config_file = _path_to(file, folder)


def _path_to(path: Path, start: Path) -> str:
    return Path(os.path.relpath(path.resolve(), start.resolve())).as_posix()


def unnamed_neighbours(folder: Path) -> list[Path]:
    """Return the latest folders of other unnamed studies, which may be drafts of this one."""
    name = folder.name.rpartition("-")[0]
    stores = list(folder.parent.glob(f"{name}-{'[0-9a-f]' * 8}/{STORE}"))
    stores.sort(key=lambda store: store.stat().st_mtime_ns, reverse=True)
    return [store.parent for store in stores if store.parent != folder][:_MOST_NEIGHBOURS]


def _definition(plan: Plan) -> object:
    """Return what tells it from another study. Objects of one shape differ in their keys."""
    config = plan.config.study.model_dump(mode="json", exclude_defaults=True, exclude={"variants"})
    keys = [result.key for result in plan.results]
    return [plan.variant, config, plan.protocol.repeats, keys, plan.stored_as]
