"""Judges the reading of each real table against the model-labelled one that comes with it."""

import re

import numpy as np
import pandas as pd

from bayesbench.comparison.foreign import as_results
from bayesbench.comparison.reading import read_table
from bayesbench.comparison.roles import Overrides
from bayesbench.errors import BayesbenchError
from tests.reference import DATA

TABLES = DATA.parent / "tables"


def label(name):
    """Return a table's file, its row of the index, and the metric that the row gives."""
    folder, stem = name.split("/")
    row = pd.read_csv(TABLES / folder / "index.csv", index_col=0, dtype=str).fillna("").loc[stem]
    if folder == "papers":
        files = (TABLES / f"{name}.{end}" for end in ("txt", "md", "tex", "csv"))
        return next(file for file in files if file.exists()), row, row["metric"]
    if stem == "skll-learning-curve.tsv":  # it holds three metrics, and its label names none
        return TABLES / name, row, "neg_mean_squared_error"
    if "adjusted mutual information" in row.get("direction", ""):
        return TABLES / name, row, "adjusted_mutual_info"
    said = row["flags" if folder == "exports" else "direction"]
    found = re.search(r"--metric (?:'(.*?)'|(\w+))|\((?:column )?(acc\w*|rank)", said)
    return TABLES / name, row, found and found[found.lastindex]


def judge(name, **flags):
    """Return "right", or "refused" or "wrong" with the reason."""
    file, row, metric = label(name)
    if "echr-multiclass" in name:  # the label counts without that learner
        flags = {"ignore": ["RBF SVC"]} | flags
    try:
        results, _ = as_results(read_table(file, Overrides(**{"metric": metric} | flags)))
    except BayesbenchError as error:
        return f"refused: {error}"
    means = results.summary.query("metric == metric.iloc[0]")
    wide = means.pivot(index="dataset", columns="learner", values="value")
    wide = wide.loc[means["dataset"].unique(), means["learner"].unique()]
    if wide.shape[1] < 2:
        return "refused: there is only one learner"
    for key, count in zip(("datasets", "learners"), wide.shape, strict=True):
        if row[key] and not re.match(rf"{count}\b", row[key]):
            return f"wrong: {count} {key}, not {row[key]}: {list(wide)}"
    if name.startswith("papers"):
        if not (right := file.with_suffix(".csv")).exists():
            return "right"
        expected = pd.read_csv(right, index_col=0)
        wide, expected = (
            each.rename(columns=lambda title: re.sub(r"^Acc\.|\W", "", title)).sort_index(axis=1)
            for each in (wide, expected)
        )
        is_same = list(wide) == list(expected) and np.allclose(wide, expected, equal_nan=True)
        return "right" if is_same else f"wrong: {list(wide)}, not {list(expected)}"
    ranks = wide.rank(axis=1, ascending=results.facts.metrics[0].lower_is_better).mean()
    best, named = ranks.idxmin(), row.get("best_learner") or row.get("true_best", "")
    is_best = any(text in named for text in (best, best.split()[-1]))
    return "right" if is_best else f"wrong: {best} is best, not {named}"
