"""Finds the files that a study's code ran and read, and refuses any that has changed since."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from bayesbench.artifact.differences import compare_scores, edited_learners, other_edits
from bayesbench.artifact.places import store_folder
from bayesbench.artifact.requirements import installed_version
from bayesbench.errors import BayesbenchError
from bayesbench.experiment.runner import scored
from bayesbench.planning.changes import change_of_identity
from bayesbench.planning.plan import Plan, PlannedResult
from bayesbench.storage.results import Results
from bayesbench.storage.store import STORE, Store, open_store
from bayesbench.support.paths import PACKAGE
from bayesbench.support.source import Sources, read_source
from bayesbench.usercode import inputs
from bayesbench.usercode.reads import Reads
from bayesbench.usercode.reference import Reference
from bayesbench.usercode.snapshot import stamp
from bayesbench.workers.job import LIBRARIES

_AGAIN = "Restore it, or run the study again, and then pack."


@dataclass
class Used:
    """One file or module that a config names, with all that it was seen to use."""

    reference: Reference
    folder: Path  # from which the names of its inputs lead
    sources: Sources
    read: dict[str, Path] = field(default_factory=dict)  # files, by their names in `inputs`


class AsRun:
    """What a study and its variants used. `working` holds the folders where it may have run."""

    def __init__(self, study: Results, plans: dict[Results, Plan], working: list[Path]) -> None:
        self.used: dict[str, Used] = {}  # by module
        self.unset: set[str] = set()
        self.unseen: set[str] = set()  # why the code may have read more
        self._study, self._working = study, working
        self._code = next(iter(plans.values())).code
        self._stamps: dict[Reference, set[tuple[str, str]]] = defaultdict(set)
        with open_store(store_folder(study.folder), to_write=False) as store:
            for results, plan in plans.items():
                self._check(results, plan, store)
                self._note_jobs(plan, store)
                self._note_splitter(plan)
                for item in results.facts.config.get("report") or []:
                    if ":" in item["kind"]:
                        self._stamps.setdefault(self._find(item["kind"], plan), set())
        for reference, stamps in self._stamps.items():
            if not reference.is_ours:
                self._add(reference, sorted(stamps))

    def _error(self, message: str) -> BayesbenchError:
        return BayesbenchError(f"{self._study.folder}: {message}")

    def _find(self, target: str, plan: Plan) -> Reference:
        return self._code.find(target, plan.config.origin.folder)

    def _check(self, results: Results, plan: Plan, store: Store) -> None:
        facts = results.facts
        self._check_versions(facts.versions)
        for what in edited_learners(facts, plan):
            raise self._error(f"{what} has changed since the run. {_AGAIN}")
        for learner in facts.learners:
            if why := change_of_identity(plan.identities.get(learner.name, {}), learner.code):
                why = why.replace("{its}", "its")
                raise self._error(f"{learner.name} is not as it ran, since {why}. {_AGAIN}")
        for what in other_edits(facts, plan):
            raise self._error(f"{what} has changed since the run. {_AGAIN}")
        failed = {(failure.dataset, failure.learner) for failure in facts.failures}
        for result in plan.results:
            dataset, name = result.names
            if name not in facts.result_keys.get(dataset, {}) and result.names not in failed:
                self._check_store_has(result, results, plan, store)

    def _check_store_has(
        self, result: PlannedResult, results: Results, plan: Plan, store: Store
    ) -> None:
        """Refuse a result that used files beyond its key, unless the store says which they were."""
        dataset, name = result.names
        stored, folds = scored(replace(plan, results=[result]), store, []), results.folds
        recorded = folds[(folds["dataset"] == dataset) & (folds["learner"] == name)]
        if compare_scores(recorded, stored.folds).differences:
            raise self._error(
                f"{name} on {dataset} used files that only {STORE} records, and that lacks these "
                "scores under today's code. Run the study again, and then pack."
            )

    def _check_versions(self, versions: Mapping[str, str]) -> None:
        for name in (*LIBRARIES, "scikit-learn"):
            if (then := versions.get(name)) and then != (now := installed_version(name)):
                raise self._error(
                    f"its scores were made under {name} {then}, but this is {now}. Install that "
                    "version, or run the study again with a new `--out`, and then pack."
                )

    def _note_jobs(self, plan: Plan, store: Store) -> None:
        for result in plan.results:
            references, jobs = result.task.references(), store.contents(result.task.key)
            for reference in references.values():
                self._stamps.setdefault(reference, set())
            for about in (jobs[s].about for s in result.planned.resampling.splits if s in jobs):
                self._check_versions(about.versions)
                for part in references.keys() & about.files.keys():
                    self._stamps[references[part]].update(about.files[part].items())

    def _note_splitter(self, plan: Plan) -> None:
        """Watch a user's splitter as it gives its rows, since no job records what it reads."""
        if ":" not in plan.protocol.kind:
            return
        reference = self._find(plan.protocol.kind, plan)
        snapshot = self._code.snapshots[reference.snapshot]
        stamps = self._stamps[reference]
        if snapshot.sources:
            reads = Reads(snapshot.folder(reference), PACKAGE, dict(os.environ))
            reads.texts |= {text.decode(errors="replace") for text in snapshot.sources.values()}
            reads.texts.add(str(plan.protocol.model_dump()))
            with self._code.loaded(reference):
                pass  # which adds the files that its import runs to the snapshot
            seed, home = plan.config.study.seed, plan.config.origin.folder
            with reads.watching():
                for planned in plan.datasets:
                    plan.protocol.resample(planned.dataset, seed, home)
            stamps.update(reads.stamps("").items())

    def _add(self, reference: Reference, stamps: list[tuple[str, str]]) -> None:
        snapshot = self._code.snapshots[reference.snapshot]
        fresh = Used(reference, snapshot.folder(reference), snapshot.sources | snapshot.found)
        used = self.used.setdefault(reference.module, fresh)
        listed = {}
        for name, then in stamps:
            if name.startswith(inputs.UNSEEN):
                self.unseen.add(f"{reference.attribute} may read more, since {name[1:]}")
            elif name.startswith(inputs.VARIABLE):
                if then != inputs.stamp_of_variable(name[1:], {}):
                    raise self._error(
                        f"{reference.attribute} read the environment variable {name[1:]}, and an "
                        "artifact holds no such value. Pass it in `params`, and run again."
                    )
                self.unset.add(name[1:])
            elif not then.startswith(inputs.CONTENT):
                file = inputs.path_of(name, used.folder)
                if not file.is_file() or stamp(file, read_source(file)) != then:
                    raise self._error(f"{file} has changed since the run. {_AGAIN}")
                used.sources[file] = read_source(file)
            elif (path := self._unchanged(name, then, used)).is_file():
                if path not in used.sources:
                    used.read[name] = path
            elif name.endswith("/") and path.is_dir():
                listed[name] = path
        for name, folder in listed.items():
            held = {part for f in (*used.read.values(), *used.sources) for part in (f, *f.parents)}
            for other in sorted({*folder.iterdir()} - held - {folder / "__pycache__"}):
                raise self._error(
                    f"{reference.attribute} lists the folder {name}, but does not read "
                    f"{other.name} there, so the artifact's would differ. Move that away, and run "
                    "the study again."
                )

    def _unchanged(self, name: str, then: str, used: Used) -> Path:
        """Return the path of an input that is still as the jobs found it."""
        for path in self._paths_of(name, used):
            if inputs.stamp_of_path(path, is_listed=name.endswith("/")) == then:
                return path
        where = " If it has not, pack from the folder where you ran." * name.startswith("./")
        raise self._error(
            f"{name}, which {used.reference.attribute} read, has changed since the run. "
            f"{_AGAIN}{where}"
        )

    def _paths_of(self, name: str, used: Used) -> Iterator[Path]:
        if name.startswith("./"):
            yield from (Path(os.path.normpath(folder / name)) for folder in self._working)
        else:
            yield inputs.path_of(name, used.folder)
