"""Runs the studies of some papers, and judges each paper as it finishes."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console

from bayesbench.config.report_check import check_name
from bayesbench.data.catalog import catalog
from bayesbench.data.listed import copy_at_hand
from bayesbench.data.load import Request
from bayesbench.data.remote.network import Downloader
from bayesbench.errors import BayesbenchError, Unavailable, check_known
from bayesbench.experiment.workflow import StudyRun
from bayesbench.metrics.table import TIMES
from bayesbench.papers.replication.evidence import LARGE, further_plans, write_seeds
from bayesbench.papers.replication.paper import CELLS, Paper
from bayesbench.papers.replication.verdict import Verdict
from bayesbench.planning.planner import NothingToRun
from bayesbench.planning.selection import Selection, requests_of
from bayesbench.report.reopen import reopen
from bayesbench.report.wording import count
from bayesbench.storage.manifest import MANIFEST
from bayesbench.storage.results import SUMMARY, Results, open_results
from bayesbench.support.paths import shipped
from bayesbench.workers.options import RunOptions

QUICK_ROWS = 500  # so that the six papers take under ten minutes on two cores
_OVERHEAD = 1.25  # preprocessing and scoring, as a factor on the learners' own time
_PER_JOB = 0.001  # seconds


class Replication:
    """Building one checks the papers and loads their data, and writes no results.

    A quick one keeps the small datasets, and the studies whose cells the paper prints.
    """

    def __init__(
        self,
        papers: list[Paper],
        out: Path,
        selection: Selection,
        console: Console,
        offline: bool,
        is_quick: bool = False,
        said: set[str] | None = None,
    ) -> None:
        # Without cells, only a whole study can be judged, so little is left out.
        only_cells = is_quick and any(not paper.cells.empty for paper in papers)
        if is_quick and not selection.max_rows:
            selection = replace(selection, max_rows=QUICK_ROWS if only_cells else LARGE)
        self._out, self._selection, self._console = out, selection, console
        requests = []
        with Downloader(console, offline) as downloader:
            for paper in papers:
                own = {
                    study: requests_of(config, downloader)
                    for study, config in paper.configs.items()
                }
                _check_datasets(paper, own)
                requests += [request for group in own.values() for request in group]
        configs = [c for p in papers for s in p.configs.values() for c in (s, *s.variants.values())]
        selection.check_flags(configs, requests)
        if not offline and (wanted := _to_download(requests, selection)):
            console.print(f"To download: {count(len(wanted), 'dataset')}: {', '.join(wanted)}.")

        self._said = said = set() if said is None else said
        shared, unavailable = replace(selection, is_shared=True), None
        self.runs: list[tuple[Paper, dict[str, StudyRun]]] = []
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
                    runs[study] = StudyRun(
                        config, folder, shared, console, offline, said, further, downloader
                    )
                except NothingToRun:
                    continue
                except Unavailable as error:
                    unavailable = unavailable or error
                    console.print(f"Left out: {paper.name}: {study}: {error}")
            if runs:
                self.runs.append((paper, runs))
        self.is_flawed = unavailable is not None
        if not self.runs:
            cure = "Leave out --quick, or loosen" if is_quick else "Loosen"
            raise unavailable or NothingToRun(
                f"nothing is left to run. {cure} --datasets, --learners or --max-rows."
            )

    def first_answers(self, options: RunOptions) -> Iterator[Verdict]:
        """Runs a quick replication's jobs, which the whole run then finds stored."""
        if self._selection.max_rows or self._selection.rerun:
            return
        papers = [paper for paper, _ in self.runs]
        try:
            first = Replication(
                papers,
                self._out,
                self._selection,
                self._console,
                offline=True,
                is_quick=True,
                said=self._said,
            )
        except (NothingToRun, Unavailable):
            return
        for paper, runs in first.runs:
            with TemporaryDirectory(prefix="bayesbench-") as scratch:
                studies = {}
                for study, run in runs.items():
                    folder = Path(scratch, study)
                    studies[study] = run.glance(options, self._neighbours(paper, study), folder)
                    metrics = paper.judged_metrics(study)
                    write_seeds(studies[study], run.further, metrics, self._console.print)
                yield Verdict(paper, studies)

    def run(self, options: RunOptions) -> Iterator[tuple[Verdict, Path]]:
        """Each verdict, and the folder for it."""
        for paper, runs in self.runs:
            home = self._out / paper.name
            studies = {}
            for study, run in runs.items():
                studies[study] = run.run(options, neighbours=self._neighbours(paper, study))
                self._keep_seeds(run, studies[study], paper.judged_metrics(study))
            is_partial = any(results.folder != home / study for study, results in studies.items())
            hides_one = any(
                (home / s / SUMMARY).exists() for s in paper.configs.keys() - runs.keys()
            )
            yield Verdict(paper, studies), home / "partial" if is_partial or hides_one else home

    def _neighbours(self, paper: Paper, study: str) -> list[Path]:
        return [self._out / paper.name / other for other in paper.configs if other != study]

    def _keep_seeds(self, run: StudyRun, results: Results, metrics: set[str]) -> None:
        write_seeds(results, run.further, metrics, self._console.print)
        if failed := {failure for each in run.further.values() for failure in each.failures}:
            self.is_flawed = True
            reason = next(iter(failed)).reason.partition("\n")[0]
            self._console.print(f"Failed: {count(len(failed), 'job')} of further seeds: {reason}")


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


def forecast(paper: str, runs: Mapping[str, StudyRun]) -> Iterator[tuple[str, int, float]]:
    """(study, jobs, CPU seconds). A job that two studies share runs in the first."""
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
    """Of one job of each result, in our own run. That is a better guide than a cost model."""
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
