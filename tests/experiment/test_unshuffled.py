"""Cross-validation in the file's order."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold, StratifiedKFold

from bayesbench import BayesbenchError, load_dataset
from bayesbench.protocols.cross_validation import CrossValidation
from bayesbench.protocols.splits import splitter_for
from tests.studies import SMALL, run

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def rows_of(y, **keys):
    frame = pd.DataFrame({"x": np.arange(len(y)) % 3 / 2, "class": [f"k{code}" for code in y]})
    return load_dataset({"data": frame, **keys})


@pytest.mark.parametrize(("stratified", "theirs"), [(True, StratifiedKFold), (False, KFold)])
def test_the_folds_are_scikit_learns(stratified, theirs):
    rng = np.random.default_rng(0)
    for _ in range(25):
        y = rng.choice(4, size=rng.integers(40, 90), p=[0.05, 0.5, 0.15, 0.3])
        rows, folds = rows_of(y), int(rng.integers(2, 11))
        protocol = CrossValidation(folds=folds, stratified=stratified, shuffle=False)
        made = protocol.resample(rows, int(rng.integers(99)), Path())
        splitter = splitter_for(made.settings, rows.class_codes, made.given)
        for split, (train, test) in zip(made.splits, theirs(folds).split(y, y), strict=True):
            assert splitter.training_rows(split).tolist() == train.tolist()
            assert splitter.test_rows(split).tolist() == test.tolist()


def test_shuffle_is_recorded_only_when_it_is_off():
    assert list(CrossValidation().model_dump()) == ["kind", "repeats", "folds", "stratified"]
    assert CrossValidation(shuffle=False).model_dump()["shuffle"] is False


def test_repeats_and_groups_are_refused(tmp_path):
    with pytest.raises(BayesbenchError, match="same in every repeat"):
        run(SMALL | {"protocol": {"shuffle": False, "repeats": 2}}, tmp_path)
    protocol, y = CrossValidation(folds=2, shuffle=False), [0, 1] * 6
    with pytest.raises(BayesbenchError, match="same in every repeat"):  # as --repeats sets them
        protocol.model_copy(update={"repeats": 2}).resample(rows_of(y), 1, Path())
    with pytest.raises(BayesbenchError, match="may part the groups"):
        protocol.resample(rows_of(y, groups=list(range(12))), 1, Path())


def test_only_mcnemars_test_suits_one_dataset():
    protocol = CrossValidation(shuffle=False)
    tests = "t", "corrected_t", "5x2cv", "mcnemar"
    assert [test for test in tests if not protocol.why_not(test)] == ["mcnemar"]


def test_a_file_sorted_by_class_is_never_predicted_and_the_caption_says_why(tmp_path):
    study = {"datasets": ["sklearn-iris"], "learners": ["NB", "AODE"], "metrics": ["accuracy"]}
    protocol = {"folds": 3, "stratified": False, "shuffle": False}
    summary = run(study | {"protocol": protocol}, tmp_path).summary
    assert summary.value[summary.metric == "accuracy"].tolist() == [0, 0]
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "3-fold unstratified cross-validation without shuffling" in page
