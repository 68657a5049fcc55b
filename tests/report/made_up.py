"""Results with scores that a test chooses, and their reports."""

import html
import re

from bayesbench.comparison.foreign import as_results
from bayesbench.comparison.reading import read_table
from bayesbench.comparison.roles import Overrides
from bayesbench.report.build import render


def results_of(folder, report, **metrics):
    """Each metric is {dataset: {learner: score}}, and lower is better."""
    lines = [
        f"{dataset},{learner},{metric},{value}"
        for metric, table in metrics.items()
        for dataset, row in table.items()
        for learner, value in row.items()
    ]
    file = folder / "scores.csv"
    file.write_text("\n".join(["dataset,learner,metric,value", *lines]))
    results, _ = as_results(read_table(file, Overrides(lower_is_better=True)))
    results.folder = folder
    results.facts.config |= {
        "name": "study",
        "seed": 1,
        "datasets": [],
        "learners": [],
        "protocol": {"kind": "cross_validation", "folds": 2, "repeats": 1},
        "report": report,
    }
    results.facts.preprocess = {"missing": "keep", "method": "mdl", "bins": None, "fit_on": "all"}
    return results


def texts_of(results):
    files = render(results, None, {}).files
    return {name: text.decode() for name, text in files.items() if "figures/" not in name}


def headline_of(texts):
    return html.unescape(re.search('"finding"><p>(.*?)</p>', texts["report.html"])[1])
