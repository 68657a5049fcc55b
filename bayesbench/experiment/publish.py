"""Writes a plan's results folder from the store, unless the folder is already current."""

import copy
import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from bayesbench.errors import BayesbenchError, NewerFormat, printable
from bayesbench.experiment.manifest import describe, environment
from bayesbench.experiment.summarise import summarise
from bayesbench.learners.registry import SPECS
from bayesbench.planning.code import digest
from bayesbench.planning.plan import Plan, PlannedDataset
from bayesbench.protocols.splits import splitter_for
from bayesbench.report.build import write_report
from bayesbench.report.user_code import user_code
from bayesbench.storage.folder import (
    FolderWriter,
    Say,
    has_digest,
    is_seal_broken,
    keep_aside,
    sealed,
)
from bayesbench.storage.manifest import (
    MANIFEST,
    LearnerFacts,
    Manifest,
    read_manifest,
    write_manifest,
)
from bayesbench.storage.predictions import FOLDER as PREDICTIONS
from bayesbench.storage.predictions import SplitPredictions, file_names, write_predictions
from bayesbench.storage.results import (
    CHOICES,
    FOLDS,
    SEEDS,
    SUMMARY,
    Results,
    as_frame,
    write_table,
)
from bayesbench.storage.store import STORE, Store
from bayesbench.support.files import DRAFT, write_atomically
from bayesbench.support.paths import PACKAGE
from bayesbench.usercode.snapshot import take_snapshot
from bayesbench.workers.executor import Failed
from bayesbench.workers.job import KEPT, Job

_LOG_SEAL = "While this file is unedited, the next run may replace it: "


def earlier_manifest(folder: Path) -> Manifest | None:
    """Return the folder's manifest if it can be read, and refuse one of a newer format."""
    try:
        return read_manifest(folder)
    except NewerFormat:
        raise
    except BayesbenchError:
        return None


def check_folder_is_ours(out: Path) -> None:
    if (out / STORE).exists() or earlier_manifest(out):
        return
    for name in (SUMMARY, FOLDS, MANIFEST, CHOICES, "report.html", "numbers.tex"):
        if (out / name).exists():
            raise BayesbenchError(
                f"{out} holds a {name}, but no results that bayesbench can read. Move that file "
                "away, or choose another `--out`."
            )


def remove_drafts(folder: Path) -> None:
    """Remove the files that a killed run was in the middle of writing."""
    for place in (".", "tables", "tables/bare", "figures", "logs", PREDICTIONS):
        for draft in (folder / place).glob(f".*{DRAFT}"):
            draft.unlink(missing_ok=True)


def choose_folder(plans: list[Plan], out: Path) -> Path:
    """Return `out`, or `out/partial` if a partial run would replace a fuller summary there."""
    for plan in plans:
        earlier = earlier_manifest(out / plan.variant)
        if not ((plan.is_partial or plan.unavailable) and (out / plan.variant / SUMMARY).exists()):
            continue
        covers = (
            earlier
            and set(earlier.dataset_names) <= {s.dataset.name for s in plan.datasets}
            and set(earlier.learner_names) <= {c.name for c in plan.learners}
            and earlier.protocol.get("repeats", 0) <= plan.protocol.repeats
        )
        if not covers:
            return out / "partial"
    return out


def publish_study(
    plans: list[Plan], store: Store, folder: Path, failures: list[Failed], workers: int, say: Say
) -> Results:
    """Write the results folders of a study and its variants, and say what failed."""
    log = write_log(failures, plans, folder, say) if failures else None
    plans = [plan for plan in plans if not plan.is_further]
    published: dict[str, Results] = {}
    # The study itself comes last, since its report needs those of its variants.
    for plan in sorted(plans, key=lambda plan: not plan.variant):
        variants = {} if plan.variant else dict(published)
        results = publish(plan, store, folder / plan.variant, failures, variants, workers, say)
        published[plan.variant] = results
        prefix = f"{plan.variant}: " if plan.variant else ""
        for note in results.facts.notes:
            say(f"Note: {prefix}{note}")
        for failure in results.failures:
            if failure["learner"] is None:
                say(f"Left out, since it is missing: {prefix}{failure['dataset']}")
                continue
            result = f"{prefix}{failure['learner']} on {failure['dataset']}"
            jobs = f"{failure['failed']} of {failure['jobs']} jobs"
            say(f"Failed: {result} ({jobs}): {failure['reason']}")
    if log:
        say(f"The details are in {log}. A rerun tries only these again.")
    main = published.pop(plans[0].variant)
    main.variants = published
    return main


def publish(
    plan: Plan,
    store: Store,
    folder: Path,
    failures: list[Failed],
    variants: dict[str, Results],
    workers: int,
    say: Say,
) -> Results:
    remove_drafts(folder)
    manifest = describe(plan, failures, list(variants))
    jobs = [(result.task.key, store.revision(result.task.key)) for result in plan.results]
    others: list[object] = [variant.facts.inputs for variant in variants.values()]
    others += [reused.source.results.facts.data_files for reused in plan.reused.values()]
    functions = user_code(plan.config.study.report, plan.config.origin).values()
    others += [take_snapshot(function.reference).identity for function in functions]
    inputs = digest([manifest.as_json(), jobs, others, plan.stored_as, _reporting_code()])
    earlier = earlier_manifest(folder)
    if earlier and earlier.inputs == inputs and _is_intact(folder, earlier):
        return Results(folder, earlier, variants)

    manifest = publish_scores(plan, store, folder, failures, variants, workers, say).facts
    manifest.inputs = inputs
    for learner in manifest.learners:  # only now, since a run with nothing to do imports no code
        if learner.learner not in SPECS and (found := _takes_tables(plan, learner)) is not None:
            learner.takes_tables = found
    results = Results(folder, manifest, variants)
    write_report(results, plan.config.origin, say)
    return results


def _takes_tables(plan: Plan, learner: LearnerFacts) -> bool | None:
    """Return whether an outside learner extends one of ours, which decides the form of its input.

    It is None for one that holds one of ours, since its own steps then have a say.
    """
    tasks = [result.task for result in plan.results if result.learner.name == learner.name]
    trial = plan.searches[learner.name].trials[0] if learner.name in plan.searches else {}
    # A learner that cannot be built has failed in its jobs, which say why.
    with suppress(Exception), plan.code.loaded(tasks[0].learner) as factory:
        model = factory(**copy.deepcopy(learner.params | trial))
        if getattr(model, "_takes_tables", False):
            return True
        parts = model.get_params(deep=True).values() if hasattr(model, "get_params") else ()
        return None if any(getattr(part, "_takes_tables", False) for part in parts) else False
    return None


def publish_scores(
    plan: Plan,
    store: Store,
    folder: Path,
    failures: list[Failed],
    variants: dict[str, Results],
    workers: int,
    say: Say,
) -> Results:
    """Write all but the report, which `bayesbench report` can make from these files.

    The manifest comes last, so that a folder whose writing was stopped does not match it.
    """
    manifest, earlier = describe(plan, failures, list(variants)), earlier_manifest(folder)
    manifest = manifest.model_copy(update=environment(workers))
    writer = FolderWriter(folder, earlier.data_files if earlier else {}, say)
    tables = summarise(plan, store)
    files: dict[str, list[Any]] = {
        SUMMARY: tables.summary,
        FOLDS: tables.folds,
        CHOICES: tables.choices,
    }
    for name, rows in files.items():
        if rows or name != CHOICES:
            write_table(writer, name, as_frame(name, rows, plan.protocol.has_sizes))
    if plan.config.study.predictions:
        manifest.predictions = export_predictions(plan, store, writer)
    _remove_unneeded(writer)
    manifest.notes = tables.notes
    for dataset, learner in tables.unkeyed:
        manifest.result_keys.get(dataset, {}).pop(learner, None)
    manifest.data_files = writer.written
    if SEEDS in writer.recorded and (folder / SEEDS).is_file():  # `replicate` writes it after this
        manifest.data_files[SEEDS] = writer.recorded[SEEDS]
    manifest.report_files = earlier.report_files if earlier else {}
    if variants:
        folds = {name: each.facts.data_files[FOLDS] for name, each in variants.items()}
        manifest = manifest.model_copy(update={"variant_folds": folds})
    # A user's metric is stored under the digest of its code, by which a check sees an edit.
    if own := {e.name: plan.stored_as[e.name] for e in plan.config.metrics if not e.is_built_in}:
        manifest = manifest.model_copy(update={"metric_keys": own})
    if not earlier and (folder / MANIFEST).is_file():
        keep_aside(folder / MANIFEST, say)
    write_manifest(folder, manifest)
    return Results(folder, manifest, {})


def write_log(failures: list[Failed], plans: list[Plan], folder: Path, say: Say) -> Path:
    """Write each distinct failure of each result with its traceback, and return the log's path."""
    results = {result.task: result for plan in reversed(plans) for result in plan.results}
    entries: dict[object, str] = {}
    for failure in failures:
        result, split = results[failure.job.task], failure.job.split
        heading = f"{result.learner.name} on {result.planned.dataset.name}"
        entries.setdefault(
            (failure.job.task, failure.reason),
            f"== {heading}, repeat {split.repeat}, fold {split.fold}: {failure.reason}\n"
            f"{failure.details}\n",
        )
    path = folder / "logs" / "failures.log"
    if is_seal_broken(path, _LOG_SEAL):
        keep_aside(path, say)
    text = re.sub(r"\r\n?", "\n", printable("".join(entries.values())))  # as it is read back
    write_atomically(path, sealed(text, _LOG_SEAL).encode())
    return path


def _remove_unneeded(writer: FolderWriter) -> None:
    """Delete the choices and predictions that the last run wrote and this one has not."""
    for name in writer.recorded.keys() - writer.written.keys():
        if name == CHOICES:
            writer.remove(name)
        elif Path(name).parent == Path(PREDICTIONS):
            writer.remove(name)
            with suppress(OSError):  # it holds something else
                (writer.folder / PREDICTIONS).rmdir()


def _is_intact(folder: Path, manifest: Manifest) -> bool:
    files = manifest.data_files | manifest.report_files
    return all(has_digest(folder / name, known) for name, known in files.items())


def _reporting_code() -> str:
    parts = ("config", "protocols", "metrics", "storage", "experiment", "stats", "report")
    files = sorted(file for part in parts for file in (PACKAGE / part).rglob("*.[pj][y2]"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def export_predictions(plan: Plan, store: Store, writer: FolderWriter) -> dict[str, str]:
    """Write each dataset's predictions, and return the paths of the files within the folder."""
    files = file_names([planned.dataset.name for planned in plan.datasets])
    for planned in plan.datasets:
        dataset, splits = planned.dataset, _of_dataset(plan, planned, store)
        with writer.drafted(files[dataset.name]) as file:
            write_predictions(file, splits, dataset.classes, plan.protocol.has_sizes)
    return files


def _of_dataset(plan: Plan, planned: PlannedDataset, store: Store) -> Iterator[SplitPredictions]:
    """Yield each split's predictions, leaving out a result that lacks any of its jobs."""
    dataset, resampling = planned.dataset, planned.resampling
    splitter = splitter_for(resampling.settings, dataset.class_codes, resampling.given)
    for result in (result for result in plan.results if result.planned is planned):
        stored = store.contents(result.task.key)
        for _, group in groupby(resampling.splits, lambda split: split.size):
            splits = list(group)
            if all(split in stored and stored[split].holds >= KEPT for split in splits):
                for split in splits:
                    rows = splitter.test_rows(split)
                    kept = store.predictions(Job(result.task, split), len(dataset.classes))
                    yield SplitPredictions(
                        result.learner.name,
                        split,
                        rows if planned.row_numbers is None else planned.row_numbers[rows],
                        dataset.class_codes[rows],
                        kept.predicted,
                        kept.proba,
                    )
