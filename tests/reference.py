"""Access to the reference datasets and Weka's outputs, which a user's clone does not have."""

import os
from pathlib import Path

import pandas as pd
import pytest

import bayesbench
from bayesbench.data.table import typed_frame

DATA = Path(os.environ.get("BAYESBENCH_DATA_DIR") or "absent/data")  # conftest.py looks for it
ORACLES = DATA.parent / "oracles"
NOMINAL_SETS = ["breast-cancer", "kr-vs-kp", "soybean", "vote"]
NUMERIC_SETS = ["diabetes", "glass", "hepatitis", "iris"]

needs_reference = pytest.mark.skipif(
    not ORACLES.is_dir(), reason="the reference data is absent: set BAYESBENCH_DATA_DIR"
)


def oracle_split(name):
    """(X_train, y_train, X_test, y_test): Weka was fitted on the even rows."""
    data = bayesbench.load_dataset(DATA / f"{name}.arff.gz", drop_absent_classes=False)
    X = typed_frame(data.table)
    return X[::2], data.y[::2], X[1::2], data.y[1::2]


def oracle_proba(name, learner, classes):
    """Weka's probabilities for the odd rows, with columns in the order of `classes`."""
    return pd.read_csv(ORACLES / name / f"proba-{learner}.csv.gz")[list(classes)].to_numpy()
