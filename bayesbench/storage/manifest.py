"""manifest.json: what a results folder records of how it was made."""

import json
import math
import re
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from bayesbench.errors import BayesbenchError, NewerFormat
from bayesbench.migrations import upgrade_manifest
from bayesbench.support.files import write_atomically

FORMAT_VERSION = 1
MANIFEST = "manifest.json"


def _stored_as(key: str, **options: Any) -> Any:
    return Field(validation_alias=key, serialization_alias=key, **options)


class _Facts(BaseModel):
    # Unknown keys are kept, since a later release may add some within the same format.
    model_config = ConfigDict(extra="allow", populate_by_name=True, defer_build=True)

    def as_json(self) -> dict[str, Any]:
        """Return the keys that it was given, under their stored names."""
        return self.model_dump(by_alias=True, exclude_unset=True)


class DatasetFacts(_Facts):
    name: str
    group: str = _stored_as("family")  # the name that the copies of a generator share
    rows: int
    attributes: int
    numeric: int
    classes: int
    missing: bool  # whether any value is
    fingerprint: str
    stand_in: bool = False
    own_splits: bool = False
    grouped: bool = False
    train_rows: int | float  # the mean over the splits
    test_rows: int | float
    test_train_ratio: float
    notes: list[str] = []
    positive: str | None = None  # of two classes


class TuningFacts(_Facts):
    grid: dict[str, list[Any] | dict[str, Any]]  # lists and ranges, as a config writes them
    metric: str  # its title, or "" if that was not recorded
    folds: int
    trials: list[dict[str, Any]] = []  # unless they are just the combinations of the lists
    is_random: bool = False
    starts_at_defaults: bool = False

    @property
    def n_trials(self) -> int:
        return len(self.trials) or math.prod(map(len, self.grid.values()))


class LearnerFacts(_Facts):
    name: str
    group: str = _stored_as("family")  # the name that the points of a grid share
    learner: str
    params: dict[str, Any] = {}
    code: dict[str, str] = {}  # digests of source, and versions of packages
    revision: int = 1  # of its scores, if it is one of ours
    tuning: TuningFacts | None = None
    takes_tables: bool | None = None  # whether an outside learner extends one of ours


class MetricFacts(_Facts):
    name: str
    title: str
    lower_is_better: bool
    pooling: Literal["rows", "root", "folds"] = "folds"  # of a user's own
    direction_assumed: bool | None = None  # from its name, which a run no longer does
    # It has one value per repeat, from all its test rows. That is no fold's, so it has fold -1.
    pooled: bool = False
    pooled_on: list[str] = []  # the datasets on which it is pooled since a fold lacks a class
    positive_on: list[str] = []  # those on which it is of the positive class


class Failure(_Facts):
    dataset: str
    learner: str | None  # None if the dataset could not be had
    failed: int = 0
    jobs: int = 0
    reason: str


class StoredTable(_Facts):
    header: list[str]
    rows: list[list[int | float | str | None]]
    n_labels: int  # the first columns, which name the rows


class UserOutput(_Facts):
    """What a user's report item gave: a table, or a figure whose files are in the folder."""

    item: dict[str, Any]  # its keys
    caption: str
    table: StoredTable | None = None
    figure_width: float = 0  # in inches


class Manifest(_Facts):
    format_version: int
    config: dict[str, Any]  # resolved, and as plain as in a config file
    # The places in `config` of keys such as "0" that were text. JSON makes text of a number too.
    quoted_keys: list[list[str | int]] = []
    preprocess: dict[str, Any]
    datasets: list[DatasetFacts]
    learners: list[LearnerFacts]
    metrics: list[MetricFacts]
    is_partial: bool = _stored_as("narrowed", default=False)  # a flag left some of the study out
    failures: list[Failure]
    result_keys: dict[str, dict[str, str]] = _stored_as("cells", default={})  # by dataset, learner
    variants: list[str] = []
    worker: str | None = None  # the digest of the code that ran every job
    revision: int = 1  # of splitting, preprocessing and scoring
    inputs: str | None = None  # the digest of all that the files follow from
    versions: dict[str, str] = {}
    machine: dict[str, Any] = {}
    notes: list[str] = []
    data_files: dict[str, str] = {}  # the digest of each, by its path within the folder
    predictions: dict[str, str] = {}  # by dataset, the path of its file within the folder
    report_files: dict[str, str] = {}
    figures: dict[str, str] = {}  # the digest of each one's plotted data and files
    user_outputs: list[UserOutput] = []
    variant_folds: dict[str, str | None] = {}  # by variant, the digest of its file of folds

    @field_validator("config")
    @classmethod
    def _has_protocol(cls, config: dict[str, Any]) -> dict[str, Any]:
        if not isinstance(config.get("protocol"), dict):
            raise ValueError("it has no protocol")
        return config

    @property
    def protocol(self) -> dict[str, Any]:
        return self.config["protocol"]

    @property
    def dataset_names(self) -> list[str]:
        return [dataset.name for dataset in self.datasets]

    @property
    def learner_names(self) -> list[str]:
        return [learner.name for learner in self.learners]

    @property
    def grids(self) -> dict[str, str]:
        """Return, by learner, the name that it shares with the other points of its grid."""
        return {learner.name: learner.group for learner in self.learners}

    @property
    def metric_names(self) -> list[str]:
        return [metric.name for metric in self.metrics]

    @property
    def tunings(self) -> dict[str, TuningFacts]:
        """Return the search of each tuned learner. An early manifest has it only in its config."""
        if recorded := {each.name: each.tuning for each in self.learners if each.tuning}:
            return recorded
        entries = {each.name: self.entry_of(each) for each in self.learners}
        return {
            name: TuningFacts(grid=entry["tune"], metric="", folds=entry.get("tune_folds", 5))
            for name, entry in entries.items()
            if isinstance(entry.get("tune"), dict)
        }

    def entry_of(self, learner: LearnerFacts) -> dict[str, Any]:
        """Return the entry of the config that made a learner, or {} if there is none."""
        entries = [e for e in self.config.get("learners", []) if e["learner"] == learner.learner]
        if named := [entry for entry in entries if entry.get("name") == learner.group]:
            entries = named
        alike = [
            entry
            for entry in entries
            if (named or not entry.get("name"))
            and learner.params.keys() == {*entry.get("params", ()), *entry.get("grid", ())}
            and all(learner.params[key] == value for key, value in entry.get("params", {}).items())
            and all(learner.params[key] in values for key, values in entry.get("grid", {}).items())
        ]
        if len(alike) > 1:  # then the learner's name says which parameters were tuned
            tuned = set(re.findall(r"(\w+)=tuned", learner.name))
            tune = "auto" if "tune=auto" in learner.name else tuned
            alike = [entry for entry in alike if set(entry.get("tune", ())) == set(tune)]
        return alike[0] if alike else {}


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        stored = json.loads(path.read_text(encoding="utf-8-sig"))
        version = int(stored["format_version"])
    except OSError as error:
        raise BayesbenchError(
            f"{path}: {error.strerror}. Name a folder that `bayesbench run` wrote."
        ) from None
    except (ValueError, TypeError, KeyError) as error:
        raise BayesbenchError(f"{path} is damaged ({error}). Restore it, or run again.") from None
    if version > FORMAT_VERSION:
        raise NewerFormat(
            f"{path} has format {version}, but this bayesbench reads up to {FORMAT_VERSION}. "
            "Upgrade bayesbench."
        )
    try:
        manifest = Manifest.model_validate(stored)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        problem = f"is damaged ({key}: {first['msg']})"
        if first["type"] == "missing":
            problem = f"lacks '{key}'"
        raise BayesbenchError(f"{path} {problem}. Restore it, or run again.") from None
    upgrade_manifest(manifest)
    return manifest


def write_manifest(folder: Path, manifest: Manifest) -> None:
    text = json.dumps(manifest.as_json(), indent=1, ensure_ascii=False) + "\n"
    write_atomically(folder / MANIFEST, text.encode())
