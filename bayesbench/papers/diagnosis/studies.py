"""The best protocol as a study that `run` takes, and as a paper's folder that `replicate` takes."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bayesbench.papers.diagnosis.choices import Candidate, split
from bayesbench.papers.diagnosis.columns import Entry
from bayesbench.papers.diagnosis.diagnosis import Diagnosis
from bayesbench.papers.diagnosis.fit import only
from bayesbench.papers.diagnosis.phrases import phrase
from bayesbench.papers.replication.paper import CELLS, SPEC
from bayesbench.report.wording import sentence_case
from bayesbench.support.documents import shorthand, to_yaml
from bayesbench.support.files import relative_path
from bayesbench.support.spreadsheet import to_csv

AS_STATED = "as-stated"


def best_study(diagnosis: Diagnosis, folder: Path) -> str:
    what = "fits best" if diagnosis.fitting else "comes closest, although it does not fit"
    description = f"The protocol that {what}. It was chosen by looking at the printed numbers."
    return _study(diagnosis, diagnosis.best, diagnosis.rows.entries, description, folder)


def paper_files(diagnosis: Diagnosis, folder: Path) -> dict[str, str]:
    subject, rows = diagnosis.subject, diagnosis.rows
    spec: dict[str, Any] = {"title": subject.table.title, "citation": "Add the citation here."}
    files = {"main.yaml": best_study(diagnosis, folder)}
    if subject.stated:
        spec |= {"studies": ["main", AS_STATED], "as_stated": {"study": AS_STATED}}
        text = "The protocol as it is stated."
        files[f"{AS_STATED}.yaml"] = _study(diagnosis, subject.space.start, {}, text, folder)
    spec["fitted"] = list(_fitted(diagnosis))
    datasets = _datasets(diagnosis)
    reasons = dict.fromkeys(rows.samples, "Our sample of the rows is not the paper's.")
    reasons |= dict.fromkeys(rows.misplaced, "The scores seem to be those of another row.")
    if reasons:
        spec["not_comparable"] = reasons
    cells = only(subject.cells, "dataset", datasets).reset_index().assign(table="1")
    cells = cells[["table", "dataset", "learner", "metric", "value", "sd"]].dropna(
        axis=1, how="all"
    )
    return files | {SPEC: to_yaml(spec), CELLS: to_csv(cells)}


def _fitted(diagnosis: Diagnosis) -> Iterator[str]:
    subject, best = diagnosis.subject, diagnosis.best
    options = subject.space.options(best)
    for choice in (each for each in best if len(options[each]) > 1):
        column, words = split(choice)[0], phrase(best, choice)
        status = "identified" if choice in diagnosis.identified else "undetermined"
        yield f"{f'For {column}, {words}' if column else sentence_case(words)} ({status})."
    for name, row in subject.datasets.items():
        if row in subject.fitted_rows:
            yield f"For {row}, the dataset {name} (identified)."
    for each in diagnosis.rows.readings:
        if each.reading and each.is_identified:
            yield f"For {each.dataset}, {each.reading.words} (identified)."


def _datasets(diagnosis: Diagnosis) -> list[str]:
    """Return the table's datasets: those that we did not run too, unless --max-rows says no."""
    scope = diagnosis.scope
    return [
        n for n in diagnosis.subject.datasets if n in scope.loaded or not scope.selection.max_rows
    ]


def _study(
    diagnosis: Diagnosis,
    candidate: Candidate,
    readings: dict[str, Entry],
    description: str,
    folder: Path,
) -> str:
    subject, repeats = diagnosis.subject, diagnosis.scope.repeats(candidate)
    datasets = [readings.get(name) or subject.entry(name) for name in _datasets(diagnosis)]
    study = subject.space.study(candidate, datasets, subject.space.columns, repeats)
    home = subject.origin.folder
    study["datasets"] = [dict(entry) for entry in study["datasets"]]
    for entry in study["datasets"]:
        if test := entry.get("test"):
            keys = test if isinstance(test, dict) else {"path": test}
            entry["test"] = shorthand(_moved(keys, "path", home, folder), "path")
    study["datasets"] = [
        shorthand(_moved(e, "path", home, folder), "dataset") for e in study["datasets"]
    ]
    study["learners"] = [
        shorthand(_moved(e, "learner", home, folder), "learner") for e in study["learners"]
    ]
    return to_yaml({"description": description} | study)


def _moved(entry: Entry, key: str, home: Path, folder: Path) -> Entry:
    """Return the entry with its file's path made relative to the new config's folder."""
    file, colon, name = (
        entry.get(key, "").rpartition(":") if key == "learner" else (entry.get(key), "", "")
    )
    if not file or (key == "learner" and not file.endswith(".py")):
        return entry
    path = relative_path((home / Path(file).expanduser()).resolve(), folder.resolve())
    return entry | {key: f"{path}{colon}{name}"}
