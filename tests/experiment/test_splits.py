import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesbench.protocols.splits import Split, SplitSettings, assign_folds, splitter_for

CLASSES = st.lists(st.integers(0, 4), min_size=10, max_size=80).map(np.array)


@given(CLASSES, st.integers(2, 10), st.booleans())
def test_folds_part_the_rows_evenly(y, folds, stratified):
    splitter = splitter_for(SplitSettings("folds", 1, folds, stratified), y)
    tests = [splitter.test_rows(Split(0, fold)) for fold in range(folds)]
    assert sorted(np.concatenate(tests)) == list(range(len(y)))
    assert np.ptp([len(rows) for rows in tests]) <= 1
    assert sorted([*splitter.training_rows(Split(0, 1)), *tests[1]]) == list(range(len(y)))
    if stratified:
        assert np.ptp([np.bincount(y[rows], minlength=5) for rows in tests], axis=0).max() <= 1


@given(CLASSES)
def test_folds_do_not_depend_on_what_the_classes_are_called(y):
    stratified, plain = SplitSettings("folds", 1, 3, True), SplitSettings("folds", 1, 3)
    assert (assign_folds(stratified, 0, y) == assign_folds(stratified, 0, 4 - y)).all()
    assert (assign_folds(plain, 0, y) == assign_folds(plain, 0, 0 * y)).all()


def test_the_stream_is_frozen():
    """Committed results and users' stores rest on these very splits."""
    y = np.zeros(12, int)
    found = [
        assign_folds(SplitSettings("folds", seed, 3), repeat, y)
        for seed, repeat in ((1, 0), (1, 1), (2, 0))
    ]
    assert ["".join(map(str, folds)) for folds in found] == [
        "020111022012",
        "021220101120",
        "202011220101",
    ]


@pytest.mark.parametrize("kind", ["fixed_test", "curve"])
def test_samples_never_hold_a_test_row(kind):
    splitter = splitter_for(SplitSettings(kind, 1, test_size=30), np.zeros(100, int))
    tests = [set(splitter.test_rows(Split(repeat, 0, 40))) for repeat in range(2)]
    samples = [set(splitter.training_rows(Split(repeat, 0, 40))) for repeat in range(2)]
    assert [len(rows) for rows in tests + samples] == [30, 30, 40, 40]
    assert not tests[0] & samples[0] and not tests[1] & samples[1]
    assert samples[0] != samples[1]
    assert (tests[0] == tests[1]) == (kind == "fixed_test")
    assert set(splitter.training_rows(Split(0, 0, 20))) < samples[0]
