"""Columns and test files that would give the classes away."""

import numpy as np
import pandas as pd
import pytest

from bayesbench import BayesbenchError, load_dataset

pytestmark = pytest.mark.filterwarnings("ignore:data. ")

_random = np.random.RandomState(0)
SORTED = pd.DataFrame({"noise": _random.normal(size=100), "class": np.repeat(["ill", "well"], 50)})
ROWS = np.arange(100)
SPREAD = np.sort(_random.choice(100_000, 100, replace=False))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("id", ROWS + 1),
        ("PassengerId", SPREAD),
        ("patient_id", [*SPREAD[:98], SPREAD[0], np.nan]),
        ("Sample No.", ROWS + 1001),
        ("n", ROWS),
        ("name", [f"P{n:03}" for n in ROWS]),
    ],
)
def test_an_id_is_left_out_unless_kept(name, values):
    frame = SORTED.assign(**{name: values})
    data = load_dataset(data=frame)
    assert data.fingerprint == load_dataset(data=SORTED).fingerprint
    assert data.notes == (f"column '{name}' is left out as an id; `keep_ids` keeps it.",)
    assert list(load_dataset(data=frame, keep_ids=True).X) == ["noise", name]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("income", SPREAD),
        ("acid", SPREAD),
        ("price_index", _random.permutation(SPREAD)),
        ("id", ROWS / 7),
        ("store_id", ROWS // 10),
        ("rank", _random.permutation(100)),
        ("day", pd.date_range("2024-01-01", periods=100)),
    ],
)
def test_a_measurement_is_kept(name, values):
    assert list(load_dataset(data=SORTED.assign(**{name: values})).X) == ["noise", name]


def test_a_serial_number_that_the_classes_follow_is_refused_until_it_is_explained():
    frame = SORTED.assign(patient=ROWS + 1901).sample(frac=1, random_state=0)
    with pytest.raises(BayesbenchError, match="column 'patient': it numbers the rows"):
        load_dataset(data=frame)
    for keys in ({"numeric": "patient"}, {"order_by": "patient"}, {"keep_ids": True}):
        assert "patient" in load_dataset(data=frame, **keys).X


def test_an_id_that_starts_again_in_the_test_set_is_left_out():
    train = SORTED.assign(id=ROWS)
    assert list(load_dataset(data=train, test=train.assign(noise=ROWS / 7)).X) == ["noise"]


@pytest.mark.parametrize(
    ("train", "test", "counts"),
    [
        (SORTED, SORTED[30:70], "40 of the 40"),
        (SORTED[:70], SORTED[55:], "15 of the 45"),
        (SORTED[::2], SORTED, "50 of the 100"),
        (SORTED[48:52], SORTED[48:52][::-1], "4 of the 4"),
    ],
)
def test_test_rows_that_also_train_are_refused_unless_allowed(train, test, counts):
    with pytest.raises(BayesbenchError, match=f"{counts} test rows are training rows too"):
        load_dataset(data=train, test=test)
    allowed = load_dataset(data=train, test=test, allow_overlap=True)
    assert len(load_dataset(data=allowed)) == len(train) + len(test)


@pytest.mark.parametrize("width", [2, 6, 10, 14])
def test_rows_that_repeat_by_chance_are_no_overlap(width):
    for seed in range(5):
        cells = np.random.RandomState(seed).randint(2, size=(400, width))
        X, y = cells[:, 1:], cells[:, 0]
        assert not load_dataset(X=X[:250], y=y[:250], test=(X[250:], y[250:])).notes


def test_groups_that_may_be_one_are_refused():
    frame = SORTED.assign(who=["Ann", "ann", "Bo", "Cy"] * 25)
    with pytest.raises(BayesbenchError, match="the groups 'Ann' and 'ann' may be one"):
        load_dataset(data=frame, groups="who")
    assert load_dataset(data=frame, groups="who", nominal="who").groups.max() == 3


def test_x_and_y_in_different_orders_are_refused():
    with pytest.raises(BayesbenchError, match="the same index in different orders"):
        load_dataset(X=SORTED[["noise"]][::-1], y=SORTED["class"])
