"""Holdout, leave-one-out, and the splits of datasets with `test`, `groups` or `order_by`."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import (
    KFold,
    LeaveOneOut,
    LeavePOut,
    PredefinedSplit,
    RepeatedKFold,
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB

from bayesbench import load_dataset
from bayesbench.data.catalog import catalog
from bayesbench.errors import BayesbenchError
from bayesbench.preprocess.preparation import Cut, Preparation
from bayesbench.protocols.splits import Split, splitter_for
from bayesbench.protocols.table import read_protocol
from bayesbench.workers.fold import FoldMaker
from tests.studies import bayesbench, run, scores

pytestmark = pytest.mark.filterwarnings("ignore:data. ")

SKLEARN = "sklearn.model_selection:"
_random = np.random.RandomState(0)
FRAME = pd.DataFrame({"x": _random.normal(size=60), "who": _random.randint(12, size=60)})
FRAME["class"] = np.where(FRAME.x + _random.normal(size=60) > 0.5, "yes", "no")
STUDY = {"learners": ["sklearn.naive_bayes:GaussianNB"], "metrics": ["accuracy"], "report": []}


def splits(protocol, frame=FRAME, **keys):
    data = load_dataset(data=frame, **keys)
    made = read_protocol(protocol).resample(data, 1, Path())
    splitter = splitter_for(made.settings, data.class_codes, made.given)
    return made, [(splitter.training_rows(s), splitter.test_rows(s)) for s in made.splits]


@pytest.mark.parametrize("size", [0.25, 15])
def test_a_holdout_is_stratified_and_more_repeats_keep_the_first(size):
    once, [first] = splits({"kind": "holdout", "test_size": size})
    made, pairs = splits({"kind": "holdout", "test_size": size, "repeats": 200})
    assert once.settings == made.settings and np.array_equal(first[1], pairs[0][1])
    is_yes = (FRAME["class"] == "yes").to_numpy()
    for train, test in pairs:
        assert len(test) == 15 and sorted([*train, *test]) == list(range(60))
        assert abs(is_yes[test].sum() - is_yes.sum() / 4) < 1
    shares = np.bincount(np.concatenate([test for _, test in pairs])) / 200
    assert np.abs(shares - 0.25).max() < 0.125  # four standard errors


def test_leave_one_out_equals_scikit_learns(tmp_path):
    config = STUDY | {"datasets": [{"data": FRAME}], "protocol": "leave_one_out"}
    wanted = cross_val_score(GaussianNB(), FRAME[["x", "who"]], FRAME["class"], cv=LeaveOneOut())
    assert list(scores(run(config, tmp_path)).values()) == [pytest.approx(wanted.mean())]


@pytest.mark.parametrize(
    "protocol",
    [
        {"folds": 3, "repeats": 2},
        {"folds": 3, "repeats": 2, "stratified": False},
        {"kind": "holdout", "repeats": 3},
        {"kind": "leave_one_out"},
        {"kind": "bias_variance", "repeats": 3},
        {"kind": SKLEARN + "LeaveOneGroupOut"},
    ],
)
def test_no_group_is_parted(protocol):
    for train, test in splits(protocol, groups="who")[1]:
        assert len(test) and sorted([*train, *test]) == list(range(60))
        assert not set(FRAME.who[train]) & set(FRAME.who[test])


def test_tuning_parts_no_group():
    data = load_dataset(data=FRAME.assign(copy=FRAME.who), groups="who", target="class")
    made = read_protocol({"folds": 3}).resample(data, 1, Path())
    inner = FoldMaker(data, made.settings, Preparation(), made.given).within(Split(0), 4, 1)
    for fold in (inner.fold(Split(0, number)) for number in range(4)):
        assert len(fold.test) and not set(fold.train.numbers[:, 1]) & set(fold.test.numbers[:, 1])


@pytest.mark.parametrize(
    ("protocol", "keys", "message"),
    [
        ({"folds": 13}, {"groups": "who"}, "11 groups, too few for 13 folds"),
        ({"folds": 11, "repeats": 2, "stratified": False}, {"groups": "who"}, "the same splits"),
        ({"kind": "learning_curve", "sizes": 9}, {"groups": "who"}, "would part the groups"),
        ({"kind": "bias_variance", "train_size": 9}, {"groups": "who"}, "would part the groups"),
        (SKLEARN + "KFold", {"groups": "who"}, "among both the training and the test"),
        ({}, {"groups": "who", "test": FRAME[:9].assign(x=0.5)}, "The split is its own"),
        (SKLEARN + "GroupKFold", {}, "Set `groups`"),
        ("leave_one_out", {"test": FRAME[:9].assign(x=0.5)}, "Remove its `test`"),
        ("leave_one_out", {"frame": pd.concat([FRAME] * 334)}, "limit of 20,000"),
        ({"kind": "holdout", "test_size": 60}, {}, "too few"),
    ],
)
def test_refusals(protocol, keys, message):
    with pytest.raises(BayesbenchError, match=message):
        splits(protocol, **keys)


@pytest.mark.parametrize(
    ("protocol", "allowed"),
    [
        ({}, "t corrected_t mcnemar"),
        ({"repeats": 5, "folds": 2}, "t corrected_t 5x2cv mcnemar"),
        ({"repeats": 6, "folds": 2}, "t corrected_t mcnemar"),
        ("holdout", "mcnemar"),
        ({"kind": "holdout", "repeats": 5}, "t corrected_t mcnemar"),
        ("leave_one_out", "mcnemar"),
        ("forward", "mcnemar"),
        (KFold(3), "t corrected_t mcnemar"),
        ({"kind": "learning_curve", "sizes": [5, 9]}, "t corrected_t"),
        (SKLEARN + "TimeSeriesSplit", "mcnemar"),
        (SKLEARN + "ShuffleSplit", "t corrected_t"),
        ("mine.py:Bootstrap", ""),
    ],
)
def test_which_tests_a_protocol_allows(protocol, allowed):
    tests, why_not = ["t", "corrected_t", "5x2cv", "mcnemar"], read_protocol(protocol).why_not
    assert [test for test in tests if not why_not(test)] == allowed.split()


def test_a_study_of_frames_is_keyed_by_content_and_reports_afterwards(tmp_path):
    train, test = FRAME[:40], FRAME[40:]
    config = STUDY | {"datasets": [{"name": "d", "data": train, "test": test}], "report": None}
    config["variants"] = {
        "flipped": {"datasets": [{"name": "d", "data": FRAME[20:], "test": FRAME[:20]}]}
    }
    results = run(config, tmp_path)
    model = GaussianNB().fit(train[["x", "who"]], train["class"])
    assert list(scores(results).values()) == [model.score(test[["x", "who"]], test["class"])]
    assert len(results.jobs) == 2
    config["datasets"] = [{"name": "d", "data": train.copy(), "test": test.copy()}]
    assert not run(config, tmp_path).jobs
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert manifest["config"]["datasets"][0]["data"] == "<DataFrame in memory, 40 x 3>"
    assert bayesbench("report", tmp_path).exit_code == 0
    assert "own training and test rows" in (tmp_path / "report.html").read_text()


def test_the_keys_of_a_job_without_the_new_settings_are_as_released():
    data = load_dataset("tic-tac-toe")
    assert data.fingerprint == catalog()["tic-tac-toe"].fingerprint
    settings = read_protocol({}).resample(data, 1, Path()).settings
    wanted = {"kind": "folds", "seed": 1, "folds": 10, "stratified": True, "test_size": 0}
    assert list(settings.key().items()) == list(wanted.items())


def test_preprocessing_learns_nothing_from_a_test_set(tmp_path):
    folds = []
    for test in (FRAME[40:], FRAME[40:].assign(x=1e6)):
        data = load_dataset(data=FRAME[:40], test=test)
        settings = read_protocol({}).resample(data, 1, Path()).settings
        steps = Preparation((Cut("equal_width", 4),))
        folds.append(FoldMaker(data, settings, steps).fold(Split(0)))
    assert np.array_equal(folds[0].train.codes, folds[1].train.codes)
    config = STUDY | {"datasets": [{"data": FRAME[:40], "test": FRAME[40:]}]}
    config["preprocess"] = {"discretize": {"method": "equal_width", "fit_on": "all"}}
    with pytest.raises(BayesbenchError, match="would learn from the test set"):
        run(config, tmp_path)


@pytest.mark.parametrize(
    "splitter",
    [
        KFold(3),
        RepeatedKFold(n_splits=2, n_repeats=3, random_state=4),
        KFold(3, shuffle=True, random_state=np.random.RandomState(4)),
        PredefinedSplit(np.arange(60) % 3),
    ],
)
def test_a_splitter_object_gives_its_own_splits_and_is_not_changed(splitter):
    _, found = splits(splitter)
    np.testing.assert_equal(found, list(splitter.split(FRAME)))


def test_a_study_takes_a_splitter_object_and_seeds_its_repeats(tmp_path):
    class Halves:
        random_state = None

        def split(self, X, y):
            yield np.split(np.random.RandomState(self.random_state).permutation(len(X)), 2)

    study = STUDY | {"datasets": [FRAME], "protocol": {"kind": Halves(), "repeats": 2}}
    assert len(run(study, tmp_path).jobs) == 2
    assert not run(study, tmp_path).jobs
    assert "2 repeats of the splits of Halves" in (tmp_path / "section.tex").read_text()


def test_a_splitter_that_promises_too_many_splits_is_refused_at_the_first():
    class Endless(LeavePOut):
        def split(self, X, y):
            yield next(super().split(X))
            pytest.fail("a second split was asked for")

    with pytest.raises(BayesbenchError, match="500,000,000 rows, which is the limit"):
        splits(Endless(8))
