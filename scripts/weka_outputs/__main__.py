"""Runs Weka 3.6 and writes tests/fixtures/weka: `python -m scripts.weka_outputs`.

Weka is fitted on a dataset's even rows, and predicts the odd ones.
"""

import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from scripts.weka_outputs.datasets import as_arff, bundled, generated

FOLDER = Path(__file__).parents[2] / "tests" / "fixtures" / "weka"

MDL = "filters.supervised.attribute.Discretize"
IMPUTE = "filters.unsupervised.attribute.ReplaceMissingValues"
J48 = "weka.classifiers.trees.J48"
TAN_SEARCH = "weka.classifiers.bayes.net.search.local.TAN -- -S ENTROPY"
LAPLACE = "weka.classifiers.bayes.net.estimate.SimpleEstimator -- -A 1"

# Any filters, then what they feed.
RUNS = {
    "NaiveBayes": [MDL, "classifiers.bayes.NaiveBayes"],
    "NaiveBayes on numbers": ["classifiers.bayes.NaiveBayes"],
    "OneR": ["classifiers.rules.OneR"],
    "AODE": [MDL, "classifiers.bayes.AODE"],
    "AODE -M": [MDL, "classifiers.bayes.AODE -M -W 1"],
    "AODEsr": [MDL, "classifiers.bayes.AODEsr"],
    "WAODE": [IMPUTE, MDL, "classifiers.bayes.WAODE"],
    "HNB": [IMPUTE, MDL, "classifiers.bayes.HNB"],
    "TAN": [IMPUTE, MDL, f"classifiers.bayes.BayesNet -D -Q {TAN_SEARCH} -E {LAPLACE}"],
    "LBR": [MDL, "classifiers.lazy.LBR"],
    "NBTree": [MDL, "classifiers.trees.NBTree"],
    "J48": ["classifiers.trees.J48"],
    "J48 -U": ["classifiers.trees.J48 -U"],
    "J48 -S -C 0.1 -M 5": ["classifiers.trees.J48 -S -C 0.1 -M 5"],
    "AdaBoostM1": [f"classifiers.meta.AdaBoostM1 -I 20 -W {J48}"],
    "Bagging": [f"classifiers.meta.Bagging -I 1000 -W {J48}"],
    "RandomForest": ["classifiers.trees.RandomForest -I 1000 -K 3"],
    "InfoGain": [MDL, "attributeSelection.InfoGainAttributeEval"],
    "GainRatio": [MDL, "attributeSelection.GainRatioAttributeEval"],
    "ReliefF": [MDL, "attributeSelection.ReliefFAttributeEval -K 200"],
    "CFS": [MDL, "attributeSelection.CfsSubsetEval"],
    "mdl": [MDL],
    "equal_width": ["filters.unsupervised.attribute.Discretize -B 5"],
    "equal_frequency": ["filters.unsupervised.attribute.Discretize -B 5 -F"],
}


def main() -> None:
    jar = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
    if not (jar.is_file() and shutil.which("java")):
        sys.exit(
            "This needs a JDK and Weka 3.6: install Debian's default-jdk-headless and weka, or "
            "set WEKA_JAR."
        )
    datasets = generated()
    outputs = _run_weka(jar, datasets | bundled())
    FOLDER.mkdir(exist_ok=True)
    for name, frame in datasets.items():  # kept, since numpy's random streams may change
        (FOLDER / f"{name}.arff").write_bytes(as_arff(frame).encode())
    (FOLDER / "outputs.json.gz").write_bytes(gzip.compress(json.dumps(outputs).encode(), mtime=0))


def _run_weka(jar: Path, datasets: dict[str, pd.DataFrame]) -> dict[str, dict[str, Any]]:
    with tempfile.TemporaryDirectory() as scratch:
        requests = []
        for name, frame in datasets.items():
            train, test = Path(scratch, f"{name}-train.arff"), Path(scratch, f"{name}-test.arff")
            train.write_text(as_arff(frame[::2]), "utf-8")
            test.write_text(as_arff(frame[1::2]), "utf-8")
            requests += ["\t".join([str(train), str(test), *steps]) for steps in RUNS.values()]
        line = ["java", "-cp", str(jar), str(Path(__file__).with_name("WekaOutputs.java"))]
        done = subprocess.run(
            line, input="\n".join(requests), stdout=subprocess.PIPE, text=True, check=True
        )
    answers = map(_parse, done.stdout.splitlines())
    return {name: {run: next(answers) for run in RUNS} for name in datasets}


def _parse(line: str) -> dict[str, Any]:
    answer = json.loads(line)
    if "proba" in answer:
        answer["proba"] = np.round(answer["proba"], 10).tolist()
    return answer


if __name__ == "__main__":
    main()
