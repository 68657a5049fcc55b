"""Which classes a dataset has, and which of them is positive."""

from pathlib import Path

import pandas as pd
import pytest

from bayesbench import BayesbenchError, load_dataset
from bayesbench.data.catalog import catalog, is_altered
from bayesbench.data.dataset import open_dataset, save_dataset
from bayesbench.protocols.table import read_protocol
from tests.reference import needs_reference


def with_classes(classes, **keys):
    return load_dataset(data=pd.DataFrame({"x": 0.5, "class": classes}), **keys)


@pytest.mark.parametrize(
    ("classes", "positive"),
    [
        (["disease", "healthy", "healthy"], "disease"),
        (["a", "a", "b"], "b"),
        (["a", "b"], "b"),
        ([0, 1, 1], "1"),
        ([1, 1, 2], "1"),
        ([-1, 1, 1], "1"),
        ([False, True, True], "True"),
        (["YES", "YES", "no"], "YES"),
        (["Positive", "Positive", "negative"], "Positive"),
        (pd.Categorical(["a", "c", "c"], ["a", "b", "c"]), "a"),
        (["0", "1", "2"], None),
    ],
)
def test_the_default_positive_class(classes, positive):
    assert with_classes(classes).positive == positive


def test_a_named_positive_class_is_kept_and_is_not_in_the_fingerprint(tmp_path):
    named = with_classes([0, 0, 1], positive=0)
    save_dataset(named, tmp_path)
    assert named.positive == open_dataset(tmp_path).positive == "0"
    assert load_dataset(data=named).positive == "0"
    assert named.fingerprint == with_classes([0, 0, 1]).fingerprint
    assert with_classes([False, False, True], positive=False).positive == "False"
    for _ in ("parsed", "from the cache"):
        assert load_dataset("tic-tac-toe", positive="negative").positive == "negative"


def test_a_positive_class_that_cannot_be_is_refused():
    with pytest.raises(BayesbenchError, match=r"names no class 'c'\. Give 'a' or 'b'"):
        with_classes(["a", "b"], positive="c")
    with pytest.raises(BayesbenchError, match="needs two classes, but 'class' has 3"):
        with_classes(["a", "b", "c"], positive="c")


def test_a_class_without_rows_counts_only_if_asked():
    classes = pd.Categorical(["a", "c", "c"], ["a", "b", "c"])
    assert list(with_classes(classes).y.cat.categories) == ["a", "c"]
    kept = with_classes(classes, drop_absent_classes=False)
    assert kept.classes == load_dataset(data=kept).classes == ("a", "b", "c")
    assert load_dataset(data=kept, drop_absent_classes=True).classes == ("a", "c")


@needs_reference
def test_the_catalog_knows_a_dataset_without_its_absent_classes():
    plain, declared = (load_dataset("heart-c", drop_absent_classes=flag) for flag in (True, False))
    assert (len(plain.classes), len(declared.classes)) == (2, 5)
    assert plain.fingerprint == load_dataset("heart-c-2").fingerprint
    assert declared.fingerprint == catalog()["heart-c"].fingerprint
    assert not is_altered(plain.notes + declared.notes)


@pytest.mark.parametrize(
    ("classes", "message"),
    [
        ([n / 7 for n in range(30)], "has 30 values, like a measurement or an id"),
        ([f"case {n}" for n in range(30)], "has 30 values, like a measurement or an id"),
        (["Yes", "no", "yes"], "the classes 'Yes' and 'yes' may be one"),
    ],
)
def test_doubtful_classes_are_refused_unless_declared(classes, message):
    with pytest.raises(BayesbenchError, match=message):
        with_classes(classes)
    assert len(with_classes(classes, nominal="class").classes) == len(classes)


def test_one_class_is_not_scored():
    with pytest.raises(BayesbenchError, match="every row of data has the class 'a'"):
        read_protocol({}).resample(with_classes(["a"] * 20), 1, Path())
