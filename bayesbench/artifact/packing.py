"""Makes an artifact of results folders."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path

from bayesbench.artifact.archive import (
    INDEX,
    MODULES,
    RESULTS,
    STUDIES,
    Files,
    Index,
    is_untouched_artifact,
    manifest_digest,
    zipped,
)
from bayesbench.artifact.as_run import AsRun
from bayesbench.artifact.layout import Layout, imported_by
from bayesbench.artifact.places import Places, places_of
from bayesbench.artifact.privacy import check_no_path, without_free_text
from bayesbench.artifact.recorded import (
    check_no_objects,
    config_of,
    import_folders,
    plan_again,
    study_folders,
    surroundings,
)
from bayesbench.artifact.requirements import needs_of
from bayesbench.artifact.texts import CONFIG, config_text, readme
from bayesbench.data.catalog import is_altered, unmarked
from bayesbench.data.remote.network import Downloader
from bayesbench.errors import BayesbenchError, some
from bayesbench.planning.code import StudyCode
from bayesbench.planning.plan import Plan
from bayesbench.report.reopen import reopen
from bayesbench.storage.folder import bytes_digest
from bayesbench.storage.manifest import MANIFEST, Manifest
from bayesbench.storage.results import Results, with_variants
from bayesbench.support.console import message_console
from bayesbench.support.files import safe_name, write_atomically
from bayesbench.usercode.snapshot import versions_of


def pack(
    folders: Sequence[Path], out: Path, with_data: bool, configs: Sequence[Path], quiet: bool
) -> Path:
    """Write the artifact, or refuse with the cause and write nothing."""
    console = message_console(quiet)
    if not folders:
        raise BayesbenchError("name at least one results folder.")
    if (replaces := out.exists() or out.is_symlink()) and not is_untouched_artifact(out):
        raise BayesbenchError(
            f"{out} exists, and is no artifact as `pack` wrote it. Move it, or choose another name."
        )
    artifact = _Artifact(with_data)
    studies = {each.resolve(): each for folder in folders for each in study_folders(folder)}
    with Downloader(console, True) as downloader:
        for folder in studies.values():
            study = reopen(folder)
            _check_can_be_packed(study)
            places = places_of(study, configs)
            artifact.add(study, places, downloader)
            if places.is_guess:
                console.print(
                    f"Note: {folder} does not lead to its config, so its files are taken from "
                    f"{places.home}. If that is wrong, name the config with --config."
                )
    files = artifact.finished()
    write_atomically(out, zipped(files))
    for note in artifact.notes:
        console.print(f"Note: {note}")
    if withheld := sorted(artifact.own.keys() - files.keys()):
        names = some([path.split("/", 2)[2] for path in withheld])
        console.print(f"Note: your own data are left out ({names}). --with-data puts them in.")
    if replaces:
        console.print(f"Note: this replaces the earlier artifact {out}.")
    return out


@dataclass
class _Artifact:
    with_data: bool
    files: Files = field(default_factory=dict)
    own: Files = field(default_factory=dict)  # the user's data
    index: Index = field(default_factory=lambda: Index(studies=[], files={}))
    manifests: dict[str, Manifest] = field(default_factory=dict)  # as packed, by folder
    imported: set[str] = field(default_factory=set)  # the installed modules that ran
    notes: dict[str, None] = field(default_factory=dict)

    def add(self, study: Results, places: Places, downloader: Downloader) -> None:
        name, home = self._free_name(study), places.home
        layout = Layout(home, [each.facts.config for each in with_variants(study)])
        with surroundings(Path.cwd(), import_folders(study, home)):
            plans = _planned(study, home, downloader)
            working = [places.working, Path.cwd(), home, *study.folder.resolve().parents]
            as_run = AsRun(study, plans, working)
            for used in as_run.used.values():
                layout.add_code(used)
                self.imported.update(versions_of(imported_by(used)))
            for snapshot in plans[study].code.snapshots.values():
                self.imported.update(snapshot.versions)
            packed = {
                plan.variant: self._add_results(Path(name, plan.variant), results, plan, layout)
                for results, plan in plans.items()
            }
        facts = packed.pop("")
        if facts.config.get("vary") != study.facts.config.get("vary"):
            raise _named_after_a_path(study, "a variant", "`variants`")
        has_modules = any(place.startswith(f"{MODULES}/") for place in layout.code)
        layout.add_config(CONFIG, config_text(facts, packed, has_modules).encode())
        self._add_files(f"{STUDIES}/{name}", layout)
        self.index.studies.append(name)
        self.index.unset = sorted({*self.index.unset, *as_run.unset})
        for why in sorted(as_run.unseen):
            self.notes[f"{why}. The artifact lacks any file that it reads in that way."] = None

    def finished(self) -> Files:
        index, needs = self.index, needs_of(self.imported)
        files = self.files | (self.own if self.with_data else {}) | needs.wheels
        files["requirements.txt"] = needs.text.encode()
        index.files = dict.fromkeys(files, "")  # so that the README knows what is withheld
        files = {"README.md": readme(index, self.manifests, list(self.notes)).encode()} | files
        index.files = {name: bytes_digest(content) for name, content in files.items()}
        index.requirements = needs.versions
        files[INDEX] = index.as_bytes()
        ours = next(iter(needs.wheels))  # whose examples of paths no user could change
        for name in sorted(files.keys() - {ours}, key=lambda name: (name.endswith(".json"), name)):
            check_no_path(name, files[name])
        return files

    def _free_name(self, study: Results) -> str:
        stem = safe_name(study.facts.config["name"])
        names = chain([stem], (f"{stem}-{number}" for number in count(2)))
        taken = {name.casefold() for name in self.index.studies}
        return next(name for name in names if name.casefold() not in taken)

    def _add_results(self, name: Path, results: Results, plan: Plan, layout: Layout) -> Manifest:
        facts, place = results.facts, f"{RESULTS}/{name.as_posix()}"
        own = {each.request.name for each in plan.datasets if layout.add_dataset(each.request)}
        self._note_altered(results)
        stored = without_free_text(layout.rewritten(facts.as_json()), own)
        packed = self.manifests[name.as_posix()] = Manifest.model_validate(stored)
        if len(config_of(Results(results.folder, packed), Path()).learners) < len(plan.learners):
            raise _named_after_a_path(results, "a learner", "an entry of its own")
        text = json.dumps(stored, indent=1, ensure_ascii=False)
        self.files[f"{place}/{MANIFEST}"] = f"{text}\n".encode()
        self.index.manifests[f"{place}/{MANIFEST}"] = manifest_digest(text.encode())
        own |= {unmarked(each.name) for each in facts.datasets if is_altered(each.notes)}
        private = {file for each, file in facts.predictions.items() if unmarked(each) in own}
        for file in facts.data_files:  # which were checked when the folder was opened
            if (results.folder / file).is_file() and (self.with_data or file not in private):
                self.files[f"{place}/{file}"] = (results.folder / file).read_bytes()
        if failed := [f"{f.learner} on {f.dataset}" for f in facts.failures if f.learner]:
            self.notes[f"In {name}, {some(failed)} failed, so `verify` will exit 1."] = None
        return packed

    def _note_altered(self, results: Results) -> None:
        """Point out the user's own copies of the catalog's datasets, which no download gives."""
        for name in (unmarked(d.name) for d in results.facts.datasets if is_altered(d.notes)):
            if self.with_data:
                raise BayesbenchError(
                    f"{results.folder}: your copy of {name} is not the catalog's, and cannot be "
                    "packed under its name. Name its file under `path`, and run the study again."
                )
            where = "in the folder that BAYESBENCH_DATA_DIR names"
            self.notes[f"{name} is not the catalog's copy. `verify` needs it {where}."] = None

    def _add_files(self, place: str, layout: Layout) -> None:
        self.files |= {f"{place}/{path}": content for path, content in layout.code.items()}
        index = self.index
        for digests, files in ((index.datasets, layout.datasets), (index.inputs, layout.inputs)):
            for path, content in files.items():
                self.own[f"{place}/{path}"] = content
                digests[f"{place}/{path}"] = bytes_digest(content)


def _check_can_be_packed(study: Results) -> None:
    check_no_objects(study)
    if study.facts.worker != StudyCode().worker_digest:
        raise BayesbenchError(
            f"{study.folder} was made by another version of bayesbench, and an artifact carries "
            "the code that ran. Run the study again with this one, and then pack."
        )
    if lacking := [name for name in study.facts.variants if name not in study.variants]:
        raise BayesbenchError(
            f"{study.folder} lacks the folder of its variant {some(lacking)}. Run the study "
            "again, which rebuilds it from the store."
        )


def _planned(study: Results, home: Path, downloader: Downloader) -> dict[Results, Plan]:
    try:
        return plan_again(study, home, downloader)
    except BayesbenchError as error:
        raise BayesbenchError(
            f"{error}\nThe files of {study.folder} must be as they ran, and were looked for in "
            f"{home}. Restore them or run the study again. If its config is elsewhere, name that "
            "with --config."
        ) from None


def _named_after_a_path(results: Results, what: str, where: str) -> BayesbenchError:
    return BayesbenchError(
        f"{results.folder}: {what} is named after a path that the artifact must change. Give it "
        f"a name under {where}, and run the study again."
    )
