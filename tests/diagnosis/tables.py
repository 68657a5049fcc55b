"""Tables for the tests of diagnose, and a stand-in for the jobs that score them."""

import numpy as np

from bayesbench.comparison.roles import Overrides
from bayesbench.papers.diagnosis.sources import read_subject
from bayesbench.planning.selection import Selection
from bayesbench.support.seeds import frozen_stream
from tests.studies import write

ROWS = 400


def subject(folder, text, metric="accuracy", config=None, mapped=None):
    table = str(write(folder / "t.csv", text))
    config = config and write(folder / "stated.yaml", config)
    return read_subject(table, Overrides(metric), config, mapped or {}, Selection())


def datasets_of(found):
    return [each.usual for each in found.rows.values()]


def small_files(folder, names):
    """Write a dataset for each name, and return the config that lists them."""
    rows = "".join(f"{n % 7}.5,k{n % 2}\n" for n in range(ROWS))
    for name in names:
        write(folder / f"{name}.csv", f"x,class\n{rows}")
    return f"datasets: [{', '.join(f'{name}.csv' for name in names)}]\n"


def made_up_scores(monkeypatch, accuracy):
    """Replace the jobs by `accuracy(dataset's entry, learner's entry, study)`, with some noise."""

    def score(_, studies):
        return [dict(cell(d, study) for d in study["datasets"]) for study in studies]

    def cell(dataset, study):
        [learner], repeats = study["learners"], study["protocol"]["repeats"]
        name = dataset.get("name") or dataset.get("dataset") or dataset["path"][:-4]
        noise = frozen_stream(name, learner["name"], repr(study["protocol"])).randn()
        mean = accuracy(name, learner, study) + 0.005 * noise / repeats**0.5
        spread = 0.005 if repeats > 1 else np.nan
        return (name, learner["name"], "accuracy"), [mean, 0.05, spread, repeats, ROWS]

    monkeypatch.setattr("bayesbench.papers.diagnosis.trials.Trials.score", score)
