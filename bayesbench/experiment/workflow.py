"""Takes a study from its config to its results folder."""

import os
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

from rich.console import Console

from bayesbench.config.study import Config, load_config
from bayesbench.data.remote.network import Downloader
from bayesbench.errors import BayesbenchError
from bayesbench.experiment.progress import duration
from bayesbench.experiment.publish import (
    check_folder_is_ours,
    choose_folder,
    earlier_manifest,
    publish,
    publish_scores,
    write_log,
)
from bayesbench.experiment.runner import Scored, run_schedule, scored
from bayesbench.experiment.summarise import version_note
from bayesbench.planning.changes import reasons
from bayesbench.planning.checks import volume_note
from bayesbench.planning.code import digest
from bayesbench.planning.plan import Plan
from bayesbench.planning.planner import Further, make_plans
from bayesbench.planning.preflight import check_outside_code
from bayesbench.planning.schedule import Schedule, make_schedule
from bayesbench.planning.selection import Selection
from bayesbench.report.user_code import check_user_items
from bayesbench.storage.results import Results
from bayesbench.storage.store import STORE, Store, open_store
from bayesbench.support.files import safe_name
from bayesbench.workers.executor import Executor, Failed
from bayesbench.workers.options import RunOptions

_MOST_NEIGHBOURS = 20  # so that a loop over many studies does not slow down as it goes


class StudyRun:
    """Building one checks the config and loads the data, and writes no results."""

    def __init__(
        self,
        source: str | PathLike[str] | Mapping[str, Any] | Config,
        out: Path | None,
        selection: Selection,
        console: Console,
        offline: bool = False,
        said: set[str] | None = None,
        further: Further | None = None,
        downloader: Downloader | None = None,
    ) -> None:
        """`said` has the notes that the user has seen already, and gets the new ones.

        The studies of one command share a `downloader`, which knows the services that are down.
        """
        config = source if isinstance(source, Config) else load_config(source)
        check_user_items(config)
        self.name = config.study.name
        with downloader or Downloader(console, offline) as network:
            self.all_plans = make_plans(config, selection, network, further)
        self.plans = [plan for plan in self.all_plans if not plan.is_further]
        self.out = out or default_folder(config, self.plans)
        self._config, self._is_placed = config, out is not None
        self._neighbours = unnamed_neighbours(self.out) if is_unnamed(config) and not out else []
        self.further: dict[Plan, Scored] = {}  # filled by the run
        self._selection, self._console = selection, console
        notes = (
            f"{planned.dataset.name}: {note}"
            for plan in self.plans
            for planned in plan.datasets
            for note in (*planned.dataset.notes, *planned.resampling.notes)
        )
        self._said = set() if said is None else said
        for note in (*config.origin.notes, *notes, *(n for plan in self.plans for n in plan.notes)):
            self._say(note)
        for name, why in {n: w for plan in self.plans for n, w in plan.unavailable.items()}.items():
            self._say(f"{name}: {why}", "Missing")

    def preview(self) -> Schedule:
        with open_store(self.out, to_write=False) as store:
            return self._schedule(store)

    def run(
        self,
        options: RunOptions | None = None,
        executor: Executor | None = None,
        neighbours: Sequence[Path] = (),
    ) -> Results:
        """`neighbours` are results folders whose stores may hold some of the same jobs."""
        options = options or RunOptions()
        check_folder_is_ours(self.out)
        with open_store(self.out, to_write=True) as store:
            if not self._is_placed:
                claim_folder(self._config, self.out, store)
            folder = choose_folder(self.plans, self.out)
            failures = self._run_jobs(store, options, executor, neighbours)
            return self._publish(store, folder, failures, options.workers)

    def glance(self, options: RunOptions, neighbours: Sequence[Path], scratch: Path) -> Results:
        """`run`, but only the store is kept: the scores go to `scratch`, and no report is made."""
        check_folder_is_ours(self.out)
        with open_store(self.out, to_write=True) as store:
            failures = self._run_jobs(store, options, None, neighbours)
            say = self._console.print
            return publish_scores(self.plans[0], store, scratch, failures, {}, options.workers, say)

    def _run_jobs(
        self,
        store: Store,
        options: RunOptions,
        executor: Executor | None,
        neighbours: Sequence[Path],
    ) -> list[Failed]:
        if store.repair:
            self._console.print(f"Note: {store.repair}")
        schedule = self._schedule(store)
        if schedule.costs and (neighbours := [*neighbours, *self._neighbours]):
            for neighbour in neighbours:
                # One that is busy or of a later release only costs its jobs.
                with suppress(BayesbenchError), open_store(neighbour, to_write=False) as other:
                    store.adopt(other, [task.key for task in schedule.results])
            schedule = self._schedule(store)
        self._console.print(f"{self.name}: {self.describe(schedule)}.")
        self.explain(schedule)
        started = time.monotonic()
        executor = executor or options.executor(self.out, self._console)
        failures = run_schedule(schedule, store, executor, options.workers, self._console)
        if schedule.costs:
            self._console.print(f"The jobs took {duration(time.monotonic() - started)}.")
        self.further = {p: scored(p, store, failures) for p in self.all_plans if p.is_further}
        return failures

    def describe(self, schedule: Schedule) -> str:
        counts = f"{len(schedule.costs):,} jobs to run, {schedule.n_stored:,} already stored"
        if schedule.n_rescored:
            counts += f" ({schedule.n_rescored:,} get new scores from their predictions)"
        reused = sum(len(plan.reused) for plan in self.plans)
        return counts + (f", {reused:,} results reused" if reused else "")

    def explain(self, schedule: Schedule) -> None:
        earlier = {plan: earlier_manifest(self.out / plan.variant) for plan in self.plans}
        for reason in reasons(schedule, earlier):
            self._console.print(reason)
        if schedule.costs and (note := volume_note(self.all_plans)):
            self._say(note)
        sources = {reused.source for plan in self.plans for reused in plan.reused.values()}
        if note := version_note([*schedule.versions, *(s.results.facts.versions for s in sources)]):
            self._say(note)

    def _say(self, note: str, heading: str = "Note") -> None:
        if note not in self._said:
            self._said.add(note)
            self._console.print(f"{heading}: {note}")

    def _schedule(self, store: Store) -> Schedule:
        schedule = make_schedule(self.all_plans, store, self._selection.rerun)
        check_outside_code(self.all_plans, set(schedule.results))
        return schedule

    def _publish(self, store: Store, folder: Path, failures: list[Failed], workers: int) -> Results:
        say = self._console.print
        log = write_log(failures, self.all_plans, folder, say) if failures else None
        published: dict[str, Results] = {}
        # The study itself comes last, since its report needs those of its variants.
        for plan in sorted(self.plans, key=lambda plan: not plan.variant):
            variants = {} if plan.variant else dict(published)
            results = publish(plan, store, folder / plan.variant, failures, variants, workers, say)
            published[plan.variant] = results
            prefix = f"{plan.variant}: " if plan.variant else ""
            for note in results.facts.notes:
                self._console.print(f"Note: {prefix}{note}")
            for failure in results.failures:
                if failure["learner"] is None:
                    self._console.print(
                        f"Left out, since it is missing: {prefix}{failure['dataset']}"
                    )
                    continue
                result = f"{prefix}{failure['learner']} on {failure['dataset']}"
                jobs = f"{failure['failed']} of {failure['jobs']} jobs"
                self._console.print(f"Failed: {result} ({jobs}): {failure['reason']}")
        if log:
            self._console.print(f"The details are in {log}. A rerun tries only these again.")
        main = published.pop(self.plans[0].variant)
        main.variants = published
        return main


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
        store.config_file = Path(os.path.relpath(file.resolve(), folder.resolve())).as_posix()


def unnamed_neighbours(folder: Path) -> list[Path]:
    """Return the latest folders of other unnamed studies, which may be drafts of this one."""
    name = folder.name.rpartition("-")[0]
    patterns = name, f"{name}-{'[0-9a-f]' * 8}"  # releases up to 0.2.0 wrote to the first
    stores = [store for each in patterns for store in folder.parent.glob(f"{each}/{STORE}")]
    stores.sort(key=lambda store: store.stat().st_mtime_ns, reverse=True)
    return [store.parent for store in stores if store.parent != folder][:_MOST_NEIGHBOURS]


def _definition(plan: Plan) -> object:
    """Return what tells it from another study. Objects of one shape differ in their keys."""
    config = plan.config.study.model_dump(mode="json", exclude_defaults=True, exclude={"variants"})
    keys = [result.key for result in plan.results]
    return [plan.variant, config, plan.protocol.repeats, keys, plan.stored_as]
