"""Writes a plan's results folder from the store, unless the folder is already current."""

import hashlib
from pathlib import Path
from typing import Any

from bayesbench._files import DRAFT, write_atomically
from bayesbench._paths import PACKAGE
from bayesbench.errors import BayesbenchError, NewerFormat
from bayesbench.executors.executor import Failed
from bayesbench.experiment.manifest import describe, environment
from bayesbench.experiment.summarise import summarise
from bayesbench.planning.plan import Plan, digest
from bayesbench.report.build import file_digest, write_report
from bayesbench.storage.results import (
    CHOICES,
    FOLDS,
    MANIFEST,
    SUMMARY,
    Results,
    open_results,
    write_manifest,
    write_table,
)
from bayesbench.storage.store import STORE, Store


def earlier_manifest(folder: Path) -> dict[str, Any]:
    """Empty if there is none that can be read. One of a newer format is an error."""
    try:
        return open_results(folder).manifest
    except NewerFormat:
        raise
    except BayesbenchError:
        return {}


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
    for place in (folder, folder / "tables", folder / "figures", folder / "logs"):
        for draft in place.glob(f".*{DRAFT}"):
            draft.unlink(missing_ok=True)


def choose_folder(plans: list[Plan], out: Path) -> Path:
    """`out`, unless a narrowed run would replace a fuller summary there."""
    for plan in plans:
        earlier = earlier_manifest(out / plan.variant)
        if not ((plan.is_narrowed or plan.unavailable) and (out / plan.variant / SUMMARY).exists()):
            continue
        covers = (
            earlier
            and {d["name"] for d in earlier["datasets"]} <= {s.dataset.name for s in plan.datasets}
            and {c["name"] for c in earlier["learners"]} <= {c.name for c in plan.learners}
            and earlier["config"]["protocol"].get("repeats", 0) <= plan.protocol.repeats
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
    manifest = describe(plan, failures) | {"variants": list(variants)}
    jobs = [(result.task.key, store.revision(result.task.key)) for result in plan.results]
    others = [variant.manifest["inputs"] for variant in variants.values()]
    others += [reused.source.results.manifest.get("data_files") for reused in plan.reused.values()]
    manifest["inputs"] = digest([manifest, jobs, others, plan.stored_as, _reporting_code()])
    earlier = earlier_manifest(folder)
    if earlier.get("inputs") == manifest["inputs"] and _is_intact(folder, earlier):
        return Results(folder, earlier, variants)

    tables = summarise(plan, store)
    is_curve = plan.protocol.kind == "learning_curve"
    write_table(folder / SUMMARY, tables.summary, is_curve)
    write_table(folder / FOLDS, tables.folds, is_curve)
    written = [SUMMARY, FOLDS, *[CHOICES] * bool(tables.choices)]
    if tables.choices:
        write_table(folder / CHOICES, tables.choices, is_curve)
    elif file_digest(folder / CHOICES) == earlier.get("data_files", {}).get(CHOICES, ""):
        (folder / CHOICES).unlink()
    manifest |= environment(workers) | {"notes": tables.notes}
    manifest["data_files"] = {name: file_digest(folder / name) for name in written}
    # Saved before the report too, so that `bayesbench report` works if that is cut short.
    unreported = {"inputs": None, "report_files": earlier.get("report_files", {})}
    write_manifest(Results(folder, manifest | unreported))
    results = Results(folder, manifest | {"report_files": unreported["report_files"]}, variants)
    write_report(results)
    return results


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


def _is_intact(folder: Path, manifest: dict[str, Any]) -> bool:
    files = manifest.get("data_files", {}) | manifest.get("report_files", {})
    return all(file_digest(folder / name) == known for name, known in files.items())


def _reporting_code() -> str:
    parts = ("config", "protocols", "metrics", "storage", "experiment", "stats", "report")
    files = sorted(file for part in parts for file in (PACKAGE / part).rglob("*.[pj][y2]"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
