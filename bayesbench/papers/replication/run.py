"""Runs the studies of some papers, and judges each paper as it finishes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bayesbench.config.report_check import check_name
from bayesbench.data.catalog import catalog
from bayesbench.data.listed import copy_at_hand
from bayesbench.data.load import Request
from bayesbench.errors import BayesbenchError, Unavailable, check_known
from bayesbench.experiment.progress import duration
from bayesbench.experiment.runner import Runner
from bayesbench.experiment.workflow import PlannedStudy
from bayesbench.metrics.table import TIMES
from bayesbench.papers.replication.evidence import LARGE, further_plans, write_seeds
from bayesbench.papers.replication.files import write_verdict
from bayesbench.papers.replication.paper import CELLS, Paper
from bayesbench.papers.replication.verdict import Verdict
from bayesbench.planning.planner import NothingToRun
from bayesbench.planning.selection import Selection, requests_of
from bayesbench.report.reopen import reopen
from bayesbench.report.wording import count
from bayesbench.storage.manifest import MANIFEST
from bayesbench.storage.results import SUMMARY, open_results, with_variants
from bayesbench.support.paths import shipped

QUICK_ROWS = 500  # so that the six papers take under ten minutes on two cores
_LONG = 300  # seconds of jobs, from which the small datasets of all papers go first
_OVERHEAD = 1.25  # preprocessing and scoring, as a factor on the learners' own time
_PER_JOB = 0.001  # seconds


@dataclass(frozen=True, eq=False)
class Replicated:
    """One paper's verdict, and the folder with its page and its studies."""

    folder: Path
    verdict: Verdict
    has_failures: bool  # of a job or a dataset, also in the further seeds


class Replication:
    """Some papers, checked and with their data loaded. Building one writes nothing.

    A quick one keeps the small datasets, and the studies whose cells the paper prints.
    """

    def __init__(
        self, papers: list[Paper], out: Path, selection: Selection, runner: Runner, is_quick: bool
    ) -> None:
        # Without cells, only a whole study can be judged, so little is left out.
        only_cells = is_quick and any(not paper.cells.empty for paper in papers)
        if is_quick and not selection.max_rows:
            selection = replace(selection, max_rows=QUICK_ROWS if only_cells else LARGE)
        self._out, self._selection, self._runner = out, selection, runner
        console, downloader, requests = runner.console, runner.downloader, []
        for paper in papers:
            own = {study: requests_of(each, downloader) for study, each in paper.configs.items()}
            _check_datasets(paper, own)
            requests += [request for group in own.values() for request in group]
        configs = [c for p in papers for s in p.configs.values() for c in (s, *s.variants.values())]
        selection.check_flags(configs, requests)
        if not downloader.offline and (wanted := _to_download(requests, selection)):
            console.print(f"To download: {count(len(wanted), 'dataset')}: {', '.join(wanted)}.")

        shared, unavailable = replace(selection, is_shared=True), None
        self.runs: list[tuple[Paper, dict[str, PlannedStudy]]] = []
        for paper in papers:
            runs = {}
            for study, config in paper.configs.items():
                if only_cells and not paper.prints_cells_of(study):
                    continue
                folder = out / paper.name / study
                further = None
                if paper.judged_metrics(study) and not selection.repeats:
                    further = partial(further_plans, printed_repeats=paper.printed_repeats(study))
                try:
                    runs[study] = PlannedStudy(config, folder, shared, runner, further)
                except NothingToRun:
                    continue
                except Unavailable as error:
                    unavailable = unavailable or error
                    console.print(f"Left out: {paper.name}: {study}: {error}")
            if runs:
                self.runs.append((paper, runs))
        self.lacks_a_study, self._seconds = unavailable is not None, 0.0
        if not self.runs:
            cure = "Leave out --quick, or loosen" if is_quick else "Loosen"
            raise unavailable or NothingToRun(
                f"nothing is left to run. {cure} --datasets, --learners or --max-rows."
            )

    def forecast(self) -> list[tuple[str, str, int, float]]:
        """Say how long the run will take, and return (paper, study, jobs, seconds) for each."""
        workers = self._runner.options.workers
        rows = [
            (paper.name, study, jobs, seconds / workers)
            for paper, runs in self.runs
            for study, jobs, seconds in _forecast(paper.name, runs)
        ]
        self._seconds = sum(row[3] for row in rows)
        if jobs := sum(row[2] for row in rows):
            self._runner.console.print(
                f"{jobs:,} jobs to run: roughly {duration(self._seconds)} with {workers} at a time."
            )
        return rows

    def first_answers(self) -> Iterator[str]:
        """Run the small datasets of a long forecast first, and yield a line for each tally."""
        if self._seconds <= _LONG or self._selection.max_rows or self._selection.rerun:
            return
        papers, say = [paper for paper, _ in self.runs], self._runner.console.print
        self._runner.downloader.offline = True  # all that can be had is loaded by now
        try:
            first = Replication(papers, self._out, self._selection, self._runner, is_quick=True)
        except (NothingToRun, Unavailable):
            return
        for paper, runs in first.runs:
            with TemporaryDirectory(prefix="bayesbench-") as scratch:
                studies = {}
                for study, run in runs.items():
                    studies[study] = run.run(self._neighbours(paper, study), Path(scratch, study))
                    write_seeds(studies[study], run.further, paper.judged_metrics(study), say)
                for tally in Verdict(paper, studies).tallies:
                    yield f"{paper.name}, so far, on the small datasets. {tally.text()}"

    def run(self) -> Iterator[Replicated]:
        """Run each paper's studies, write its verdict and yield it."""
        say = self._runner.console.print
        for paper, runs in self.runs:
            home, studies, has_failures = self._out / paper.name, {}, False
            for study, run in runs.items():
                studies[study] = run.run(self._neighbours(paper, study))
                write_seeds(studies[study], run.further, paper.judged_metrics(study), say)
                if failed := {f for each in run.further.values() for f in each.failures}:
                    has_failures, reason = True, next(iter(failed)).reason.partition("\n")[0]
                    say(f"Failed: {count(len(failed), 'job')} of further seeds: {reason}")
            is_partial = any(results.folder != home / study for study, results in studies.items())
            hides_one = any(
                (home / s / SUMMARY).exists() for s in paper.configs.keys() - runs.keys()
            )
            folder = home / "partial" if is_partial or hides_one else home
            write_verdict(verdict := Verdict(paper, studies), folder, say)
            has_failures |= any(each.failures for each in with_variants(*studies.values()))
            yield Replicated(folder, verdict, has_failures)

    def _neighbours(self, paper: Paper, study: str) -> list[Path]:
        return [self._out / paper.name / other for other in paper.configs if other != study]


def plan_replication(
    papers: list[Paper], out: Path | None, selection: Selection, runner: Runner, is_quick: bool
) -> Replication:
    """Return the replication, and say which papers a quick one leaves out."""
    planned = Replication(papers, out or Path("results"), selection, runner, is_quick)
    if is_quick and (idle := {p.name for p in papers} - {p.name for p, _ in planned.runs}):
        names = ", ".join(sorted(idle))
        runner.console.print(f"Left out, with no printed cell to judge here: {names}.")
    return planned


def reopen_verdict(paper: Paper, folder: Path) -> Verdict:
    found = [study for study in paper.configs if (folder / study / MANIFEST).is_file()]
    if not found:
        raise BayesbenchError(
            f"{folder} holds no study of {paper.name}. Run `bayesbench replicate`."
        )
    return Verdict(paper, {study: reopen(folder / study) for study in found})


def _check_datasets(paper: Paper, requests: dict[str, list[Request]]) -> None:
    known = {
        study: dict.fromkeys(name for r in group for name in (r.name, r.family))
        for study, group in requests.items()
    }
    lacking = paper.spec.not_comparable
    for cell in paper.cells[~paper.cells["dataset"].isin(lacking)].itertuples():
        place = f"{paper.origin.folder / CELLS}, line {cell.Index}"
        check_known([cell.dataset], known[cell.study], f"{place}: {cell.study}.yaml has no dataset")
    for index, claim in enumerate(paper.spec.claims):
        for within, name in claim.named("dataset"):
            check_name(
                name, known[claim.study], "dataset", ("claims", index, *within), paper.origin
            )
    everywhere = {name: None for names in known.values() for name in names}
    for index, reason in enumerate(paper.spec.reasons):
        for name in reason.datasets:
            check_name(name, everywhere, "dataset", ("reasons", index, "datasets"), paper.origin)
    everywhere |= dict.fromkeys(paper.cells["dataset"])
    for name in lacking:
        check_name(name, everywhere, "dataset", ("not_comparable", name), paper.origin)
    for name in paper.spec.unsure:
        check_name(name, everywhere, "dataset", ("unsure", name), paper.origin)


def _to_download(requests: list[Request], selection: Selection) -> list[str]:
    wanted = set()
    for request in requests:
        if listing := catalog().get(request.entry.dataset or ""):
            names = {request.name, listing.base().name}
            is_named = not selection.datasets or not names.isdisjoint(selection.datasets)
            is_small = not selection.is_too_large(request.known_rows)
            if is_named and is_small and not copy_at_hand(listing.base()):
                wanted.add(listing.base().name)
    return sorted(wanted)


def _forecast(paper: str, runs: Mapping[str, PlannedStudy]) -> Iterator[tuple[str, int, float]]:
    """Yield (study, jobs, CPU seconds). A job that two studies share runs in the first."""
    seen: set[object] = set()
    for study, run in runs.items():
        schedule = run.preview()
        measured = _shipped_seconds(shipped("results") / paper / study) if schedule.costs else {}
        seconds = [
            # A learning curve's sizes share a result, so one measured time would not serve.
            cost if job.split.size else measured.get(schedule.results[job.task].key, cost)
            for job, cost in schedule.costs.items()
            if (job.task.key, job.split) not in seen
        ]
        for result in (result for plan in run.all_plans for result in plan.results):
            seen.update((result.task.key, split) for split in result.planned.resampling.splits)
        yield study, len(seconds), sum(seconds)


def _shipped_seconds(folder: Path) -> dict[str, float]:
    """Return the seconds of one job of each shipped result, a better guide than a cost model."""
    if not (folder / MANIFEST).is_file():
        return {}
    results = open_results(folder)
    times = results.summary[results.summary["metric"].isin(TIMES)]
    keys = results.facts.result_keys
    return {
        keys[dataset][learner]: _PER_JOB + _OVERHEAD * seconds
        for (dataset, learner), seconds in times.groupby(["dataset", "learner"])["value"]
        .sum()
        .items()
        if learner in keys.get(dataset, {})
    }
