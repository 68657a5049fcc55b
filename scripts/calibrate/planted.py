"""Draws protocols at random, and prints a table of accuracies from each."""

import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bayesbench.data.dataset import Dataset
from bayesbench.data.table import Schema, Table
from bayesbench.papers.diagnosis.choices import OPTIONS, Candidate
from bayesbench.papers.diagnosis.subject import as_in_weka
from bayesbench.papers.diagnosis.trials import CELL
from bayesbench.protocols.splits import TEST, TRAIN
from bayesbench.support.seeds import frozen_stream
from scripts.calibrate.quick_trials import LEARNERS, METRIC, QuickTrials
from scripts.weka_outputs.datasets import as_arff

OURS, WEKA = "Ours", "Weka"
SMALL_TRAINING, NOISE = "A 20% training set", "15% label noise"
DROPPED, GAUSSIAN = "Half the attributes dropped", "Gaussian NB, by Weka"
OUTSIDE = [SMALL_TRAINING, NOISE, DROPPED, GAUSSIAN]

# Weka's folds are stratified, both its learners use Laplace's estimate and skip missing values,
# and 3.6 has no filter that makes those a value.
_WEKA_OPTIONS = OPTIONS | {
    "missing": ("keep", "impute"),
    "smoothing": ("laplace",),
    "stratified": (True,),
}
_CLASSIFIERS = {"NB": "classifiers.bayes.NaiveBayes", "AODE": "classifiers.bayes.AODE"}
_IMPUTE = "filters.unsupervised.attribute.ReplaceMissingValues"
_DISCRETIZE = {
    "mdl": "filters.supervised.attribute.Discretize",
    "equal_width": "filters.unsupervised.attribute.Discretize -B {bins}",
    "equal_frequency": "filters.unsupervised.attribute.Discretize -B {bins} -F",
}


@dataclass(frozen=True)
class Plant:
    kind: str
    truth: Candidate
    stated: Candidate | None
    repeats: int
    decimals: int
    seed: int

    @property
    def is_wekas(self) -> bool:
        return self.kind in (WEKA, GAUSSIAN)


def draw(series: str, kind: str, number: int) -> Plant:
    """Every second one states a protocol, with the wrong discretizer and one more wrong choice."""
    stream = frozen_stream("planted table", series, kind, number)

    def pick(values: Any) -> Any:
        return values[stream.randint(len(values))]

    def other(choice: str) -> dict[str, Any]:
        return {choice: pick([each for each in OPTIONS[choice] if each != getattr(truth, choice)])}

    options = _WEKA_OPTIONS if kind in (WEKA, GAUSSIAN) else OPTIONS
    truth = Candidate().changed(**{choice: pick(values) for choice, values in options.items()})
    wrong = other("discretizer") | other(pick([*OPTIONS][2:])) | {"bins": pick(OPTIONS["bins"])}
    stated = truth.changed(**wrong) if number % 2 else None
    seed = stream.randint(2, 2**31)  # the search's is 1
    return Plant(kind, truth, stated, stream.randint(1, 11), pick((3, 4)), seed)


def study_of(candidate: Candidate, repeats: int, datasets: list[Dataset]) -> dict[str, Any]:
    params = {"smoothing": candidate.smoothing}
    protocol = {"repeats": repeats, "folds": candidate.folds, "stratified": candidate.stratified}
    return {
        "datasets": [as_in_weka(dataset.name) for dataset in datasets],
        "preprocess": candidate.preprocess(),
        "protocol": protocol,
        "learners": [{"learner": name, "name": name, "params": params} for name in LEARNERS],
        "metrics": [METRIC],
    }


def print_tables(
    plants: list[Plant], datasets: list[Dataset], trials: QuickTrials
) -> dict[Plant, pd.Series]:
    tables = _by_weka([plant for plant in plants if plant.is_wekas], datasets)
    for plant in (each for each in plants if not each.is_wekas):
        study = study_of(plant.truth, plant.repeats, datasets) | {"seed": plant.seed}
        tables[plant] = trials.cells(study, [_altered(each, plant) for each in datasets])["mean"]
    return {plant: tables[plant].round(plant.decimals) for plant in plants}


def _altered(dataset: Dataset, plant: Plant) -> Dataset:
    stream, n_rows = frozen_stream(plant.seed, dataset.name), len(dataset)
    if plant.kind == SMALL_TRAINING:
        orders = np.array([[stream.permutation(n_rows)] for _ in range(plant.repeats)])
        return replace(dataset, own_splits=np.where(orders < 0.2 * n_rows, TRAIN, TEST))
    if plant.kind == NOISE:
        others = (dataset.class_codes + stream.randint(1, len(dataset.classes), n_rows)) % len(
            dataset.classes
        )
        y = np.where(stream.rand(n_rows) < 0.15, others, dataset.class_codes)
        return replace(dataset, class_codes=y.astype(np.int32))
    if plant.kind == DROPPED:
        schema, columns = dataset.table.schema, dataset.table.columns()
        kept = sorted(stream.permutation(len(columns))[len(columns) // 2 :])
        half = Schema(tuple(schema.names[i] for i in kept), tuple(schema.labels[i] for i in kept))
        return replace(dataset, table=Table.from_columns(half, [columns[i] for i in kept], n_rows))
    return dataset


def _by_weka(plants: list[Plant], datasets: list[Dataset]) -> dict[Plant, pd.Series]:
    jar = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
    if not (jar.is_file() and shutil.which("java")):
        sys.exit(
            "This needs a JDK and Weka 3.6: install Debian's default-jdk-headless and weka, or "
            "set WEKA_JAR. The parts verdicts and conclusions run without them."
        )
    names = [dataset.name for dataset in datasets]
    cells = pd.MultiIndex.from_product([names, LEARNERS, [METRIC]], names=CELL)
    with tempfile.TemporaryDirectory() as folder:
        for dataset in datasets:
            Path(folder, f"{dataset.name}.arff").write_text(as_arff(_plain(dataset)), "utf-8")
        requests = [
            _request(plant, Path(folder, f"{name}.arff"), learner)
            for plant in plants
            for name, learner, _ in cells
        ]
        driver = Path(__file__).with_name("WekaTables.java")
        line = ["java", "-XX:+UseSerialGC", "-cp", str(jar), str(driver)]
        done = subprocess.run(
            line, input="\n".join(requests), stdout=subprocess.PIPE, text=True, check=True
        )
    values = np.array(done.stdout.split(), dtype=float).reshape(len(plants), len(cells))
    return {plant: pd.Series(own, cells) for plant, own in zip(plants, values, strict=True)}


def _plain(dataset: Dataset) -> pd.DataFrame:
    """With names and labels that need no quotes."""
    frame = pd.concat([dataset.X, dataset.y], axis=1, ignore_index=True)
    for name, column in frame.select_dtypes("category").items():
        frame[name] = column.cat.rename_categories(
            [f"v{code}" for code in range(len(column.cat.categories))]
        )
    return frame


def _request(plant: Plant, file: Path, learner: str) -> str:
    truth = plant.truth
    filters = [_IMPUTE] if truth.missing == "impute" else []
    if (plant.kind, learner) != (GAUSSIAN, "NB"):  # given numbers, NaiveBayes fits Gaussians
        filters.append(_DISCRETIZE[truth.discretizer].format(bins=truth.bins))
    fields = file, _CLASSIFIERS[learner], truth.folds, plant.repeats, plant.seed, truth.fit_on
    return "\t".join(map(str, [*fields, *filters]))
