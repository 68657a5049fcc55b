"""Writes a plan's results folder from the store, unless the folder is already current."""

import hashlib
from contextlib import suppress
from pathlib import Path

from bayesbench._files import DRAFT, write_atomically
from bayesbench._paths import PACKAGE
from bayesbench.errors import BayesbenchError, NewerFormat
from bayesbench.executors.executor import Failed
from bayesbench.experiment.manifest import describe, environment
from bayesbench.experiment.predictions import export_predictions
from bayesbench.experiment.summarise import summarise
from bayesbench.planning.code import digest
from bayesbench.planning.plan import Plan
from bayesbench.report.build import file_digest, write_report
from bayesbench.report.user_code import user_code
from bayesbench.storage.manifest import MANIFEST, Manifest, read_manifest, write_manifest
from bayesbench.storage.predictions import FOLDER as PREDICTIONS
from bayesbench.storage.results import (
    CHOICES,
    FOLDS,
    SUMMARY,
    Results,
    write_table,
)
from bayesbench.storage.store import STORE, Store
from bayesbench.usercode.snapshot import take_snapshot


def earlier_manifest(folder: Path) -> Manifest | None:
    """None if there is none that can be read. One of a newer format is an error."""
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
    """What a killed run was in the middle of writing."""
    for place in (
        folder,
        folder / "tables",
        folder / "figures",
        folder / "logs",
        folder / PREDICTIONS,
    ):
        for draft in place.glob(f".*{DRAFT}"):
            draft.unlink(missing_ok=True)


def choose_folder(plans: list[Plan], out: Path) -> Path:
    """`out`, unless a partial run would replace a fuller summary there."""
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


def publish(
    plan: Plan,
    store: Store,
    folder: Path,
    failures: list[Failed],
    variants: dict[str, Results],
    workers: int,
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

    manifest = publish_scores(plan, store, folder, failures, list(variants), workers).facts
    manifest.inputs = inputs
    results = Results(folder, manifest, variants)
    write_report(results, plan.config.origin)
    return results


def publish_scores(
    plan: Plan,
    store: Store,
    folder: Path,
    failures: list[Failed],
    variants: list[str],
    workers: int,
) -> Results:
    """All but the report, which `bayesbench report` can make from these files."""
    manifest, earlier = describe(plan, failures, variants), earlier_manifest(folder)
    tables = summarise(plan, store)
    has_sizes = plan.protocol.has_sizes
    write_table(folder / SUMMARY, tables.summary, has_sizes)
    write_table(folder / FOLDS, tables.folds, has_sizes)
    written = [SUMMARY, FOLDS, *[CHOICES] * bool(tables.choices)]
    if tables.choices:
        write_table(folder / CHOICES, tables.choices, has_sizes)
    elif earlier and file_digest(folder / CHOICES) == earlier.data_files.get(CHOICES, ""):
        (folder / CHOICES).unlink()
    manifest = manifest.model_copy(update=environment(workers))
    if plan.config.study.predictions:
        manifest.predictions = export_predictions(plan, store, folder)
        written += manifest.predictions.values()
    if earlier:
        _remove_stale_predictions(folder, earlier, manifest)
    manifest.notes = tables.notes
    for dataset, learner in tables.unkeyed:
        manifest.result_keys.get(dataset, {}).pop(learner, None)
    manifest.data_files = {name: file_digest(folder / name) or "" for name in written}
    manifest.report_files = earlier.report_files if earlier else {}
    write_manifest(folder, manifest)
    return Results(folder, manifest, {})


def write_log(failures: list[Failed], plans: list[Plan], folder: Path) -> Path:
    """Each distinct failure of each result, with its traceback."""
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
    write_atomically(path, "".join(entries.values()).encode(errors="backslashreplace"))
    return path


def _remove_stale_predictions(folder: Path, earlier: Manifest, now: Manifest) -> None:
    """Only files that are still as the last run wrote them."""
    for file in (folder / PREDICTIONS).glob("*.parquet"):
        name = f"{PREDICTIONS}/{file.name}"
        if name not in now.predictions.values() and file_digest(file) == earlier.data_files.get(
            name
        ):
            file.unlink()
    if earlier.predictions and not now.predictions:
        with suppress(OSError):  # it holds something else
            (folder / PREDICTIONS).rmdir()


def _is_intact(folder: Path, manifest: Manifest) -> bool:
    files = manifest.data_files | manifest.report_files
    return all(file_digest(folder / name) == known for name, known in files.items())


def _reporting_code() -> str:
    parts = ("config", "protocols", "metrics", "storage", "experiment", "stats", "report")
    files = sorted(file for part in parts for file in (PACKAGE / part).rglob("*.[pj][y2]"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
