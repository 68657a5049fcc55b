"""Which classes a dataset has, and which of them is positive."""

import pandas as pd
import pytest

from bayesbench import BayesbenchError, load_dataset
from bayesbench.data.dataset import open_dataset, save_dataset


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
