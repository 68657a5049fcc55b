"""Results with scores that a test chooses, and their reports."""

import html
import re

from bayesbench.comparison.foreign import read_scores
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
    results, _ = read_scores(file, None, True)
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
