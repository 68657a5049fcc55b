"""Each step gives what a plain loop over the library's classes gives, and leaks only on request."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE, SMOTEN, SMOTENC, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import balanced_accuracy_score, mutual_info_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder

import bayesbench
from bayesbench.config.preprocess import Preprocess, preparation_of
from bayesbench.data.dataset import Dataset
from bayesbench.data.table import Schema, Table
from bayesbench.errors import BayesbenchError
from bayesbench.preprocess.column_steps import information_gains
from bayesbench.preprocess.whole import changed
from bayesbench.protocols.splits import TEST, TRAIN, Split, SplitSettings
from bayesbench.report.wording import preprocess_text
from bayesbench.support.seeds import derive_seed
from bayesbench.workers.fold import FoldMaker
from tests.reference import DATA, ORACLES, needs_reference

SETTINGS, SPLIT = SplitSettings("folds", 1, 5, True), Split(0, 1)


def noise(kinds, sizes=(70, 20, 30), gaps=0.0, seed=0):
    """Return rows that tell nothing of their class. `kinds` has n for nominal, x for numeric."""
    random = np.random.default_rng(seed)
    y = random.permutation(np.repeat(np.arange(len(sizes), dtype=np.int32), sizes))
    columns = []
    for kind in kinds:
        values = random.integers(3, size=len(y)) if kind == "n" else random.normal(size=len(y))
        columns.append(
            np.where(random.random(len(y)) < gaps, -1 if kind == "n" else np.nan, values)
        )
    labels = tuple(("a", "b", "c") if kind == "n" else None for kind in kinds)
    schema = Schema(tuple(f"v{i}" for i in range(len(kinds))), labels)
    table = Table.from_columns(schema, columns, len(y))
    return Dataset("noise", table, y, tuple("pqrs"[: len(sizes)]), "y")


def steps_of(**keys):
    return preparation_of(Preprocess(**keys))


def maker_of(data, **keys):
    data, _ = changed(data, steps_of(**keys).of_dataset, SETTINGS.seed)
    return FoldMaker(data, SETTINGS, steps_of(**keys).of_jobs())


def matrix(table):
    return np.column_stack(table.columns()).astype(float)


@pytest.mark.parametrize(
    ("method", "kinds", "sampler"),
    [
        ("smote", "xxx", SMOTE()),
        ("smote", "nnnn", SMOTEN()),
        ("smote", "xnxn", SMOTENC([1, 3])),
        ("over", "xnxn", RandomOverSampler()),
        ("under", "xnxn", RandomUnderSampler()),
    ],
)
def test_resampling_equals_imbalanced_learns(method, kinds, sampler):
    data = noise(kinds)
    for split in (Split(0, 0), Split(1, 3)):
        plain, fold = maker_of(data).fold(split), maker_of(data, resample=method).fold(split)
        sampler.set_params(random_state=derive_seed("step", "resample", 1, *split[:2]))
        X, y = sampler.fit_resample(matrix(plain.train), plain.y_train)
        assert_array_equal(matrix(fold.train), X)
        assert_array_equal(fold.y_train, y)
        assert fold.train.schema == data.table.schema
        assert_array_equal(matrix(fold.test), matrix(plain.test))
        assert_array_equal(fold.y_test, plain.y_test)


@pytest.mark.parametrize("kinds", ["xx", "nn", "xnxn"])
def test_smote_copes_with_gaps_and_tiny_classes(kinds):
    data = noise(kinds, sizes=(20, 8, 2, 1), gaps=0.2)
    after, numbers = changed(
        data, steps_of(resample={"method": "smote", "fit_on": "all"}).steps[:1], 1
    )
    assert np.bincount(after.class_codes).tolist() == [20] * 4
    assert_array_equal(matrix(after.table)[:31], matrix(data.table))
    assert_array_equal(numbers, np.arange(80))
    alone = matrix(after.table)[after.class_codes == 3]
    assert_array_equal(alone, alone[[0] * 20])


def test_smote_refuses_infinite_values():
    data = noise("nx")
    data.table.numbers[:9] = np.inf
    with pytest.raises(BayesbenchError, match="infinite values of 'v1'"):
        maker_of(data, resample="smote").fold(SPLIT)


def test_encoding_equals_scikit_learns():
    data = noise("nnx", gaps=0.2)
    plain, declared = maker_of(data).fold(SPLIT), [[0, 1, 2]] * 2
    encoders = {
        "one_hot": OneHotEncoder(categories=declared, handle_unknown="ignore", sparse_output=False),
        "codes": OrdinalEncoder(
            categories=declared, handle_unknown="use_encoded_value", unknown_value=np.nan
        ),
    }
    for method, encoder in encoders.items():
        fold = maker_of(data, encode=method).fold(SPLIT)
        encoder.fit(plain.train.codes)
        for ours, given in ((fold.train, plain.train), (fold.test, plain.test)):
            assert_array_equal(ours.numbers, np.c_[encoder.transform(given.codes), given.numbers])


def test_selection_keeps_the_columns_of_most_mutual_information():
    data = noise("n" * 12)
    plain, fold = maker_of(data).fold(SPLIT), maker_of(data, select=4).fold(SPLIT)
    best = np.sort(
        np.argsort([mutual_info_score(c, plain.y_train) for c in plain.train.codes.T])[-4:]
    )
    assert_array_equal(fold.train.codes, plain.train.codes[:, best])
    assert_array_equal(fold.test.codes, plain.test.codes[:, best])


def test_a_selected_column_stays_numeric_and_keeps_its_own_missing_label():
    data = noise("nnxn")
    data.table.numbers[:, 0], data.table.codes[:, 2] = data.class_codes, data.class_codes
    data.table.codes[:5, 2] = -1
    fold = maker_of(data, select=2, missing="category").fold(SPLIT)
    assert fold.test.schema == Schema(("v2", "v3"), (None, ("a", "b", "c", "?")))


@needs_reference
@pytest.mark.parametrize("name", ["breast-cancer", "kr-vs-kp", "soybean", "vote"])
def test_the_gains_are_wekas(name):
    data = bayesbench.load_dataset(DATA / f"{name}.arff.gz", drop_absent_classes=False)
    even = np.arange(0, len(data), 2)
    gains = information_gains(data.table.take(even), data.class_codes[even], len(data.classes))
    assert_allclose(gains, pd.read_csv(ORACLES / name / "scores.csv")["info_gain"], atol=1e-10)


def test_label_noise_flips_its_share_of_the_training_classes_alone():
    data = noise("x", sizes=(500, 250, 500))
    plain, low, high = (maker_of(data, label_noise=s).fold(SPLIT) for s in (0, 0.1, 0.3))
    flipped = low.y_train != plain.y_train
    assert (flipped.sum(), (high.y_train != plain.y_train).sum()) == (100, 300)
    assert_array_equal(high.y_train[flipped], low.y_train[flipped])
    assert len(set(zip(plain.y_train[flipped], low.y_train[flipped], strict=True))) == 6
    assert_array_equal(high.y_test, plain.y_test)
    assert_array_equal(
        maker_of(data, label_noise=0.1, scale="minmax").fold(SPLIT).y_train, low.y_train
    )
    after, _ = changed(data, steps_of(label_noise={"share": 0.1, "fit_on": "all"}).of_dataset, 1)
    assert (after.class_codes != data.class_codes).sum() == 125


def test_a_share_of_nothing_is_no_step():
    assert steps_of(label_noise=0, missing_rate=0, select="all", steps=[]).key() == steps_of().key()


def test_inner_folds_validate_on_real_rows_with_the_noisy_classes():
    data = noise("x")
    outer = maker_of(data, label_noise=0.3).fold(SPLIT)
    given = dict(zip(outer.train.numbers[:, 0], outer.y_train, strict=True))
    inner, validated = maker_of(data, label_noise=0.3, resample="smote").within(SPLIT, 3, 7), []
    for fold in map(inner.fold, [Split(0, number) for number in range(3)]):
        validated += zip(fold.test.numbers[:, 0], fold.y_test, strict=True)
        real = [
            (x, y)
            for x, y in zip(fold.train.numbers[:, 0], fold.y_train, strict=True)
            if x in given
        ]
        assert len(fold.train) > len(real) == 64 and set(real) <= given.items()
    assert sorted(validated) == sorted(given.items())


def test_missing_rate_removes_its_share_of_the_known_values():
    data = noise("xnxn", gaps=0.1)
    whole, low, high = (
        changed(data, steps_of(missing_rate=share).of_dataset, 1)[0].X for share in (0, 0.1, 0.5)
    )
    known = whole.count().sum()
    assert [known - each.count().sum() for each in (low, high)] == [
        round(known * s) for s in (0.1, 0.5)
    ]
    assert high.equals(low.where(high.notna())) and low.equals(whole.where(low.notna()))


def test_dropping_keeps_each_rows_class_role_group_and_time():
    data, rows = noise("xn", gaps=0.2), np.arange(120)
    roles = np.where(rows < 80, TRAIN, TEST).astype(np.int8)[None, None]
    data = replace(data, own_splits=roles, groups=rows % 50, moments=119 - rows // 2)
    after, numbers = changed(data, steps_of(missing="drop").of_dataset, 1)
    assert_array_equal(numbers, data.X.dropna().index)
    assert after.X.equals(data.X.dropna().reset_index(drop=True))
    assert_array_equal(after.class_codes, data.class_codes[numbers])
    assert_array_equal(after.own_splits, roles[:, :, numbers])
    assert_array_equal(after.groups, pd.factorize(data.groups[numbers])[0])
    assert_array_equal(after.moments, pd.factorize(data.moments[numbers], sort=True)[0])
    data.table.numbers[80:] = np.nan
    with pytest.raises(BayesbenchError, match="no complete row to train on or to test"):
        changed(data, steps_of(missing="drop").of_dataset, 1)


def test_a_class_without_a_complete_row_goes_as_an_absent_one_does():
    data, steps = noise("x"), steps_of(missing="drop").of_dataset
    data.table.numbers[data.class_codes == 1] = np.nan
    after, numbers = changed(data, steps, 1, drop_absent_classes=True)
    assert after.classes == ("p", "r") and list(after.y) == list(data.y[numbers])
    data.table.numbers[data.class_codes == 2] = np.nan
    with pytest.raises(BayesbenchError, match="fewer than two classes"):
        changed(data, steps, 1)


def test_resampling_before_the_split_keeps_the_positive_class_and_refuses_groups():
    data, steps = (
        noise("x", sizes=(10, 30)),
        steps_of(resample={"method": "under", "fit_on": "all"}),
    )
    after, numbers = changed(data, steps.of_dataset, 1)
    assert (len(after), after.positive) == (20, "p")
    assert_array_equal(after.table.numbers, data.table.numbers[numbers])
    with pytest.raises(BayesbenchError, match="`groups`, which cannot hold"):
        changed(replace(data, groups=np.arange(40)), steps.of_dataset, 1)


def test_the_wording_has_the_steps_in_the_order_in_which_they_ran():
    leak = {"method": "smote", "fit_on": "all"}
    assert preprocess_text(steps_of(missing="drop", scale="minmax", resample=leak).key()) == (
        "incomplete rows dropped, training and test rows balanced by SMOTE, fitted on all rows, "
        "and then min-max scaling, fitted on the training rows"
    )


def balanced_accuracy(data, **keys):
    maker, scores = maker_of(data, **keys), []
    for fold in map(maker.fold, [Split(0, number) for number in range(5)]):
        model = KNeighborsClassifier().fit(fold.train.numbers, fold.y_train)
        scores.append(balanced_accuracy_score(fold.y_test, model.predict(fold.test.numbers)))
    return np.mean(scores)


@pytest.mark.parametrize(
    ("name", "keys", "kinds", "sizes"),
    [
        ("resample", {"method": "smote"}, "x" * 10, (450, 50)),
        ("resample", {"method": "over"}, "x" * 10, (450, 50)),
        ("select", {"k": 20}, "n" * 1000, (30, 30)),
    ],
    ids=["smote", "over", "select"],
)
def test_noise_scores_at_chance_unless_the_leak_is_asked_for(name, keys, kinds, sizes):
    datasets = [noise(kinds, sizes, seed=seed) for seed in range(4)]
    honest, leaky = (
        np.mean([balanced_accuracy(d, encode="one_hot", **{name: keys | rows}) for d in datasets])
        for rows in ({}, {"fit_on": "all"})
    )
    assert abs(honest - 0.5) < 0.1 and leaky > 0.75
