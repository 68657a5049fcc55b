"""When the classes are noise, no default path scores better than chance allows."""

import warnings

import numpy as np
import pandas as pd
import pytest

from bayesbench import load_dataset
from bayesbench.papers.challenge import Challenger, challenge_study
from bayesbench.planning.reuse import shipped_results
from tests.studies import run

ROWS, FILES = 40, 10
# Chance is 0.5. The mean error of ten such files has a deviation of about 0.025, so this is more
# than three below. The controls show that a leak falls well under it.
LEAST_ERROR = 0.41
TREE = "sklearn.tree:DecisionTreeClassifier"
LEARNERS = [
    "NB",
    {
        "name": "tuned",
        "learner": "NB",
        "tune": {"discretize": ["mdl", "equal_width"]},
        "tune_folds": 2,
    },
    {"name": "tree", "learner": TREE, "tune": {"max_depth": [1, None]}, "tune_folds": 2},
]


def noise_files(folder, n_columns):
    """Sorted by class, each with a row number and a text id among columns of noise."""
    for seed in range(FILES):
        rng = np.random.RandomState(seed)
        table = pd.DataFrame(rng.normal(size=(ROWS, n_columns)).round(4)).add_prefix("x")
        table = table.mask(rng.random_sample(table.shape) < 0.02)
        table.insert(0, "id", np.arange(ROWS) + 1)
        table.insert(1, "case", [f"case {row:03}" for row in range(ROWS)])
        table["class"] = np.repeat(["no", "yes"], ROWS // 2)
        table.to_csv(folder / f"noise-{seed}.csv", index=False)
    return [str(file) for file in sorted(folder.iterdir())]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return noise_files(tmp_path_factory.mktemp("narrow"), 5)


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    """So many columns that cuts chosen on all rows find some that follow the classes."""
    with warnings.catch_warnings(action="ignore"):  # that the ids are left out
        return [load_dataset(file) for file in noise_files(tmp_path_factory.mktemp("wide"), 400)]


def least_error(study, folder):
    results = run(study | {"metrics": ["zero_one_loss"], "report": []}, folder)
    assert not results.failures
    errors = results.summary.query("metric == 'zero_one_loss'")
    return errors.groupby("learner").value.mean().min()


@pytest.mark.parametrize(
    ("protocol", "learners"),
    [
        ({"folds": 3}, LEARNERS),
        ({"kind": "holdout", "repeats": 3}, LEARNERS),
        ({"kind": "bias_variance", "repeats": 2}, LEARNERS),
        ({"kind": "learning_curve", "sizes": [20], "test_size": 20, "repeats": 2}, LEARNERS),
        ({"kind": "sklearn.model_selection:ShuffleSplit", "params": {"n_splits": 10}}, ["NB"]),
        ({"kind": "leave_one_out"}, ["NB"]),
    ],
    ids=lambda given: given.get("kind", "folds") if isinstance(given, dict) else "",
)
def test_no_protocol_or_tuning_learns_noise(tmp_path, files, protocol, learners):
    study = {"datasets": files, "protocol": protocol, "learners": learners}
    assert least_error(study, tmp_path) > LEAST_ERROR


def challenge_on(files, paper, folder, **options):
    study = challenge_study(Challenger("NB", None, {}, None), paper, folder, False, **options)
    protocol = study["protocol"] | {"repeats": 2, "folds": 2}
    learners = study["learners"][-1:]
    return study | {"datasets": files, "protocol": protocol, "learners": learners, "reuse": []}


@pytest.mark.parametrize("paper", shipped_results())
def test_no_challenge_learns_noise(tmp_path, wide, paper):
    assert least_error(challenge_on(wide, paper, tmp_path), tmp_path) > LEAST_ERROR


def test_the_same_files_show_a_leak_that_is_asked_for(tmp_path, files, wide):
    published = challenge_on(wide, "wanbia", tmp_path, as_published=True)
    assert least_error(published, tmp_path / "cuts") < LEAST_ERROR - 0.05
    with_ids = {"datasets": [{"path": file, "keep_ids": True} for file in files], "learners": "NB"}
    assert least_error(with_ids, tmp_path / "ids") < LEAST_ERROR - 0.05
