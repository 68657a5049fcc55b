"""Draws protocols at random, and prints a table of accuracies from each."""

import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bayesbench.data.dataset import Dataset
from bayesbench.data.table import Schema, Table
from bayesbench.papers.diagnosis.choices import Space
from bayesbench.papers.diagnosis.columns import Column
from bayesbench.papers.diagnosis.subject import CELL, as_in_weka
from bayesbench.preprocess.cuts import METHODS
from bayesbench.support.seeds import frozen_stream
from scripts.calibrate.quick_trials import LEARNERS, METRIC, QuickTrials
from scripts.weka_outputs.datasets import as_arff

OURS, WEKA, SCIKIT_LEARN = "Ours", "Weka", "scikit-learn"
LEAKY, GAUSSIAN = "Ours, with a leak", "Gaussian NB, by Weka"
NOISE, DROPPED = "15% label noise", "Half the attributes dropped"
OUTSIDE = [NOISE, DROPPED]

_OPTIONS: dict[str, tuple[Any, ...]] = {
    "discretizer": tuple(METHODS),
    "bins": (2, 3, 4, 5, 7, 10, 15, 20),
    "fit_on": ("train", "all"),
    "missing": ("keep", "impute", "category"),
    "smoothing": ("m", "laplace"),
    "folds": (2, 3, 5, 10),
    "stratified": (True, False),
}
# Weka's folds are stratified, both its learners use Laplace's estimate and skip missing values,
# and 3.6 has no filter that makes those a value.
_WEKA_OPTIONS = _OPTIONS | {
    "missing": ("keep", "impute"),
    "smoothing": ("laplace",),
    "stratified": (True,),
}
_SPACE = Space({name: Column((name,)) for name in LEARNERS}, [METRIC])
_CLASSIFIERS = {"NB": "classifiers.bayes.NaiveBayes", "AODE": "classifiers.bayes.AODE"}
_IMPUTE = "filters.unsupervised.attribute.ReplaceMissingValues"
_DISCRETIZE = {
    "mdl": "filters.supervised.attribute.Discretize",
    "equal_width": "filters.unsupervised.attribute.Discretize -B {bins}",
    "equal_frequency": "filters.unsupervised.attribute.Discretize -B {bins} -F",
}


@dataclass(frozen=True, eq=False)
class Plant:
    kind: str
    truth: dict[str, Any]  # by the names of findings.csv; any other choice is at its default
    stated: dict[str, Any] | None  # a config without datasets
    repeats: int
    decimals: int
    seed: int

    @property
    def is_wekas(self) -> bool:
        return self.kind in (WEKA, GAUSSIAN)


def draw(series: str, kind: str, number: int) -> Plant:
    """Draw a table of NB and AODE. Every second states a wrong discretizer and one more fault."""
    stream = frozen_stream("planted table", series, kind, number)

    def pick(values: Any) -> Any:
        return values[stream.randint(len(values))]

    def other(choice: str) -> dict[str, Any]:
        return {choice: pick([each for each in _OPTIONS[choice] if each != truth[choice]])}

    options = _WEKA_OPTIONS if kind in (WEKA, GAUSSIAN) else _OPTIONS
    truth = {choice: pick(values) for choice, values in options.items()}
    truth |= {"discretizer": "mdl", "fit_on": "all"} if kind == LEAKY else {}
    wrong = other("discretizer") | other(pick([*_OPTIONS][2:])) | {"bins": pick(_OPTIONS["bins"])}
    seed, repeats = stream.randint(2, 2**31), stream.randint(1, 11)  # the search's seed is 1
    stated = study_of(truth | wrong, repeats, []) if number % 2 else None
    truth |= {"NB: learner": "GaussianNB"} if kind == GAUSSIAN else {}
    return Plant(kind, truth, stated, repeats, pick((3, 4)), seed)


def study_of(choices: dict[str, Any], repeats: int, datasets: list[Dataset]) -> dict[str, Any]:
    entries = [as_in_weka(dataset.name) for dataset in datasets]
    return _SPACE.study(_SPACE.candidate(choices), entries, LEARNERS, repeats)


def print_tables(
    plants: list[Plant], datasets: list[Dataset], trials: QuickTrials
) -> dict[Plant, pd.Series]:
    tables = _by_weka([plant for plant in plants if plant.is_wekas], datasets)
    for plant in (each for each in plants if not each.is_wekas):
        study = study_of(plant.truth, plant.repeats, datasets) | {"seed": plant.seed}
        cells = trials.cells(study, partial(_altered, plant=plant))
        tables[plant] = pd.Series({cell: each[0] for cell, each in cells.items()}).rename_axis(CELL)
    return {plant: tables[plant].round(plant.decimals) for plant in plants}


def _altered(dataset: Dataset, plant: Plant) -> Dataset:
    stream, n_rows = frozen_stream(plant.seed, dataset.name), len(dataset)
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
    filters = [_IMPUTE] if truth["missing"] == "impute" else []
    if (plant.kind, learner) != (GAUSSIAN, "NB"):  # given numbers, NaiveBayes fits Gaussians
        filters.append(_DISCRETIZE[truth["discretizer"]].format(bins=truth["bins"]))
    fields = file, _CLASSIFIERS[learner], truth["folds"], plant.repeats, plant.seed, truth["fit_on"]
    return "\t".join(map(str, [*fields, *filters]))
