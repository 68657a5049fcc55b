import pandas as pd
import pytest

from tests.comparison.real_tables import TABLES, judge
from tests.reference import needs_reference

HIGHER = {"lower_is_better": False}
# These are refused with no flag but the metric, and right with the flags that the refusal names.
FLAGS = {
    "allwein-2000": {"learner_columns": ["section"]},
    "critdd-2d.csv": {"dataset_columns": ["dataset", "diagram"]},
    "saes-ml.csv": {"keep": ["MetricValue"]},  # it has accuracies above 1
    "pyod-roc-df.csv": {"ignore": ["without note", "with note"]},
    "dl4tsc-theme.csv": HIGHER,
    "amlb-1h-score-summary.csv": HIGHER,
    "mcm-example.csv": HIGHER,
    "scmamp-rgg.csv": HIGHER | {"dataset_columns": ["Size", "Radius"], "keep": ["FruitFly"]},
}
NO_COMPARISON = "tsml-rocket-accuracy.csv tsml-summary.csv rocket-ucr.csv inceptiontime-128.csv"
TO_CORRECT = """
    corani-2008 oza-2001 sugahara-2020 mihaljevic-2018 tomita-2020
    xai-accuracy.xlsx amlb-1h-result-summary.csv
"""


@needs_reference
@pytest.mark.slow
@pytest.mark.parametrize("folder", ["papers", "exports", "benchmarks"])
def test_real_tables_are_read_rightly_or_refused(folder):
    faults = {}
    for name in pd.read_csv(TABLES / folder / "index.csv").iloc[:, 0]:
        is_refused = name in (*FLAGS, *NO_COMPARISON.split(), *TO_CORRECT.split())
        found = judge(f"{folder}/{name}")
        if not found.startswith("refused" if is_refused else "right") or (
            name in FLAGS and (found := judge(f"{folder}/{name}", **FLAGS[name])) != "right"
        ):
            faults[name] = found
    assert not faults, "\n".join(f"{name}: {found}" for name, found in faults.items())
