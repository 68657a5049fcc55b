"""Runs recorded studies again with an empty store, and compares the scores."""

import math
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from bayesbench.artifact.archive import INDEX, MODULES, RESULTS, STUDIES, read_index, root_of, unzip
from bayesbench.artifact.differences import TOLERANCE, compare_scores, edited_learners, other_edits
from bayesbench.artifact.places import places_of
from bayesbench.artifact.recorded import (
    check_no_objects,
    import_folders,
    plan_again,
    study_folders,
    surroundings,
)
from bayesbench.artifact.requirements import installed_version
from bayesbench.artifact.unpacking import copy_listed, edited_files
from bayesbench.data.catalog import unmarked
from bayesbench.errors import BayesbenchError, Unavailable
from bayesbench.experiment.manifest import environment
from bayesbench.experiment.runner import Runner, Scored
from bayesbench.learners.registry import SPECS
from bayesbench.planning.plan import Plan, PlannedResult
from bayesbench.report.wording import count
from bayesbench.storage.folder import has_digest
from bayesbench.storage.manifest import MANIFEST, read_manifest
from bayesbench.storage.results import FOLDS, SUMMARY, Results, read_table, with_variants
from bayesbench.support.console import message_console
from bayesbench.support.seeds import derive_seed
from bayesbench.usercode.snapshot import versions_of
from bayesbench.workers.executor import RunOptions

DEFAULT_SHARE = 0.1


@dataclass
class Verified:
    """What a rerun showed. It is true if it `passed`."""

    differences: list[str] = field(default_factory=list)
    changed_versions: list[str] = field(default_factory=list)
    n_jobs: int = 0  # of the studies
    n_rerun: int = 0
    n_scores: int = 0  # that were compared

    @property
    def passed(self) -> bool:
        return self.n_scores > 0 and not self.differences

    def __bool__(self) -> bool:
        return self.passed

    def headline(self) -> str:
        done = f"Reran {self.n_rerun:,} of {count(self.n_jobs, 'job')}, and compared "
        done += f"{count(self.n_scores, 'score')} within {TOLERANCE:g}, times aside."
        if self.passed:
            return f"{'Verified' if self.n_rerun == self.n_jobs else 'The sample agrees'}. {done}"
        why = count(len(self.differences), "difference") if self.differences else "no scores"
        return f"Not verified: {why}. {done}"


@dataclass
class _Study:
    label: str  # its results folder, as the user knows it
    results: Results
    home: Path
    surroundings: Callable[[], AbstractContextManager[None]]
    is_packed: bool
    plans: dict[Results, Plan] = field(default_factory=dict)


@dataclass
class Verifier:
    """Verifies an artifact, zipped or not, or a results folder."""

    sample: float | None = None  # a share below 1, or a number of jobs
    seed: int = 1
    data: Sequence[Path] = ()
    configs: Sequence[Path] = ()
    jobs: int | None = None
    offline: bool = False
    quiet: bool = False

    def verify(self, source: Path) -> Verified:
        sample, self._found = self.sample, Verified()
        if sample is not None and not (0 < sample < 1 or (sample >= 1 and sample % 1 == 0)):
            raise BayesbenchError("--sample takes a share below 1, or a whole number of jobs.")
        self._options, self._say = RunOptions(self.jobs), message_console(self.quiet).print
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            scratch = Path(folder).resolve()
            try:
                self._rerun(self._open(source, scratch), scratch)
            except BayesbenchError as error:
                message = str(error).replace(f"{scratch / 'fresh'}/", "")
                if isinstance(error, Unavailable) or not self._found.differences:
                    raise type(error)(message) from None
                self._found.differences.append(f"the rerun stopped: {message}")  # by an edit
        self._found.changed_versions = list(dict.fromkeys(self._found.changed_versions))
        return self._found

    def _open(self, source: Path, scratch: Path) -> list[_Study]:
        if not source.exists():
            raise BayesbenchError(f"there is no {source}. Name an artifact or a results folder.")
        if source.is_file():
            unzip(source, scratch / "unzipped")
        root = root_of(scratch / "unzipped" if source.is_file() else source)
        if root and not (source / MANIFEST).exists():
            return self._open_artifact(root, source, scratch / "fresh")
        if source.is_file():
            raise BayesbenchError(f"{source} has no {INDEX}. Name a file that `pack` wrote.")
        if self.data:
            raise BayesbenchError(f"--data is for an artifact, and {source} is none. Remove it.")
        return [self._open_folder(folder) for folder in study_folders(source)]

    def _open_artifact(self, root: Path, source: Path, fresh: Path) -> list[_Study]:
        index = read_index(root, source)
        self._found.differences += edited_files(index, root)
        for name, then in index.requirements.items():
            self._note_version(name, then, installed_version(name))
        copy_listed(index, root, self.data, fresh)
        self._say(f"This runs the code in {source.absolute()}, with your rights. Ctrl-C stops it.")
        studies = []
        for name in index.studies:
            home = fresh / STUDIES / name
            home.mkdir(parents=True, exist_ok=True)
            around = partial(surroundings, home, [home / MODULES], index.unset)
            results = _as_recorded(fresh / RESULTS / name)
            studies.append(_Study(f"{RESULTS}/{name}", results, home, around, True))
        return studies

    def _open_folder(self, folder: Path) -> _Study:
        study = _as_recorded(folder)
        check_no_objects(study)
        for results in with_variants(study):
            for name, digest in results.facts.data_files.items():
                if (file := results.folder / name).is_file() and not has_digest(file, digest):
                    self._found.differences.append(f"{file} has been edited")
        home, working, _ = places_of(study, self.configs)
        self._say(
            f"This runs the code that {folder} names, from {home}, with your rights. Ctrl-C "
            f"stops it. The study is the one in {MANIFEST}, whatever its config says by now."
        )
        around = partial(surroundings, working, import_folders(study, home))
        return _Study(str(folder), study, home, around, False)

    def _rerun(self, studies: list[_Study], scratch: Path) -> None:
        for study in studies:  # all are planned first, so that missing data show at once
            with study.surroundings(), self._runner() as runner:
                label = f"{study.label}/{MANIFEST}"
                study.plans = plan_again(study.results, study.home, runner.downloader, label)
                for results, plan in study.plans.items():
                    self._check_record(study, results, plan)
        everything = [r for study in studies for plan in study.plans.values() for r in plan.results]
        chosen = _sampled(everything, self.sample, self.seed) if self.sample else set(everything)
        self._found.n_jobs, n_chosen = _n_jobs(everything), _n_jobs(list(chosen))
        self._say(f"Running {n_chosen:,} of {count(self._found.n_jobs, 'job')} again.")
        for number, study in enumerate(studies):
            parts = [
                replace(plan, results=[result for result in plan.results if result in chosen])
                for plan in study.plans.values()
            ]
            store = scratch / f"store-{number}"
            with study.surroundings(), self._runner() as runner, runner.storing_in(store):
                scores = runner.score(parts)
            self._found.n_rerun += _n_jobs([result for part in parts for result in part.results])
            for (results, plan), part, scored in zip(
                study.plans.items(), parts, scores, strict=True
            ):
                self._compare(_label(study, plan), results, plan, part, scored)

    def _runner(self) -> Runner:
        """Return a new one, since workers keep the folder and the modules that they start with."""
        return Runner(self._options, self.offline, self.quiet)

    def _check_record(self, study: _Study, results: Results, plan: Plan) -> None:
        """Note what differs from the manifest, whether or not the sample holds it."""
        facts, label, found = results.facts, _label(study, plan), self._found
        now = environment(1)["versions"]
        for name, then in facts.versions.items():
            self._note_version(name, then, now.get(name))
        for learner in facts.learners:
            for name, version in versions_of(learner.code.keys() - {"code", "sklearn"}).items():
                self._note_version(name, learner.code[name], version)
        ours = (each for each in facts.learners if each.learner in SPECS)
        if facts.worker != plan.code.worker_digest or any(
            each.code.get("code") != plan.identities.get(each.name, {}).get("code") for each in ours
        ):
            found.changed_versions.append("bayesbench: its code is not that of the run")
        elif not study.is_packed:  # an artifact's index has a digest of each file
            # A manifest's digests cover our code too, and all but a learner's cover packages.
            edits = edited_learners(facts, plan)
            edits = edits if edits or found.changed_versions else other_edits(facts, plan)
            found.differences += [f"{label}: {what} has changed" for what in edits]
        found.differences += [
            f"{label}: {each.learner} on {each.dataset} failed in the recorded run"
            for each in facts.failures
            if each.learner
        ]
        found.differences += [
            f"{label}: the variant {name} is missing"
            for name in facts.variants
            if name not in results.variants
        ]

    def _note_version(self, name: str, then: str, now: str | None) -> None:
        if then != now:
            self._found.changed_versions.append(f"{name}: {then}, now {now or 'absent'}")

    def _compare(
        self, label: str, results: Results, plan: Plan, part: Plan, scored: Scored
    ) -> None:
        names = {result.task: result.names for result in part.results}
        reasons = {names[each.job.task]: each.reason.partition("\n")[0] for each in scored.failures}
        for (dataset, learner), reason in reasons.items():
            self._found.differences.append(f"{label}: {learner} on {dataset} failed: {reason}")
        left_out = {r.names for r in plan.results} - {r.names for r in part.results}
        pairs = frozenset((unmarked(dataset), learner) for dataset, learner in left_out)
        for name, rerun in ((SUMMARY, scored.summary), (FOLDS, scored.folds)):
            compared = compare_scores(read_table(results.folder / name), rerun, pairs)
            self._found.n_scores += compared.n_scores
            self._found.differences += [f"{label}/{name}: {each}" for each in compared.differences]


def _as_recorded(folder: Path) -> Results:
    """Open a study and its variants although a file is edited, so that its scores can be named."""
    study = Results(folder, read_manifest(folder))
    for name in study.facts.variants:
        if Path(name).name == name != ".." and (folder / name / MANIFEST).is_file():
            study.variants[name] = Results(folder / name, read_manifest(folder / name))
    return study


def _label(study: _Study, plan: Plan) -> str:
    return f"{study.label}/{plan.variant}" if plan.variant else study.label


def _n_jobs(results: list[PlannedResult]) -> int:
    """Count the jobs, of which a study and its variants may share some."""
    return len({(r.task, split) for r in results for split in r.planned.resampling.splits})


def _sampled(results: list[PlannedResult], sample: float, seed: int) -> set[PlannedResult]:
    """Draw whole results, since a summary needs all their jobs, until there are enough jobs.

    Learners take turns, and the user's own come first.
    """
    turns: Counter[str] = Counter()
    order = {}
    for number in sorted(range(len(results)), key=partial(derive_seed, "verify", seed)):
        learner = results[number].learner
        turns[learner.name] += 1
        order[results[number]] = turns[learner.name], learner.entry.learner in SPECS
    lacking = math.ceil(sample * _n_jobs(results)) if sample < 1 else sample
    tasks = set()
    for result in sorted(order, key=order.__getitem__):
        if lacking > 0 and result.task not in tasks:
            tasks.add(result.task)
            lacking -= _n_jobs([result])
    return {result for result in results if result.task in tasks}
