"""The best protocol as a study that `run` takes, and as a paper's folder that `replicate` takes."""

from pathlib import Path
from typing import Any

from bayesbench.papers.diagnosis.choices import Candidate
from bayesbench.papers.diagnosis.diagnosis import Diagnosis
from bayesbench.papers.diagnosis.subject import Entry
from bayesbench.papers.replication.paper import CELLS, SPEC
from bayesbench.report.wording import sentence_case
from bayesbench.support.documents import shorthand, to_yaml
from bayesbench.support.files import relative_path
from bayesbench.support.spreadsheet import to_csv

AS_STATED = "as-stated"


def best_study(diagnosis: Diagnosis, folder: Path) -> str:
    what = "fits best" if diagnosis.fits else "comes closest, although it does not fit"
    description = f"The protocol that {what}. It was chosen by looking at the printed numbers."
    return _study(diagnosis, diagnosis.best, diagnosis.entries, description, folder)


def paper_files(diagnosis: Diagnosis, folder: Path) -> dict[str, str]:
    subject = diagnosis.subject
    spec: dict[str, Any] = {"title": subject.table.title, "citation": "Add the citation here."}
    files = {"main.yaml": best_study(diagnosis, folder)}
    if subject.config:
        spec |= {"studies": ["main", AS_STATED], "as_stated": {"study": AS_STATED}}
        text = "The protocol as it is stated."
        files[f"{AS_STATED}.yaml"] = _study(
            diagnosis, subject.stated, subject.datasets, text, folder
        )
    readings = [
        (each.dataset, each.reading)
        for each in diagnosis.datasets
        if each.reading and each.is_identified
    ]
    spec["fitted"] = [
        f"{sentence_case(diagnosis.best.words(choice))}"
        f" ({'identified' if choice in diagnosis.identified else 'undetermined'})."
        for choice in diagnosis.scope.options
        if getattr(diagnosis.best, choice) is not None
    ] + [f"For {name}, {reading.words} (identified)." for name, reading in readings]
    if samples := [name for name, reading in readings if reading.is_sample]:
        spec["not_comparable"] = dict.fromkeys(
            samples, "Our sample of the rows is not the paper's."
        )
    cells = subject.cells.reset_index().assign(table="1")
    cells = cells[["table", "dataset", "learner", "metric", "value", "sd"]].dropna(
        axis=1, how="all"
    )
    return files | {SPEC: to_yaml(spec), CELLS: to_csv(cells)}


def _study(
    diagnosis: Diagnosis,
    candidate: Candidate,
    datasets: dict[str, Entry],
    description: str,
    folder: Path,
) -> str:
    subject = diagnosis.subject
    study = subject.study(candidate, [*datasets.values()], [*subject.learners], subject.repeats)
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
