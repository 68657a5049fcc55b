"""A dataset's `test`, `groups` and `order_by`, and data given from Python."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.load import load_single
from bayesbench.data.remote.network import Downloader
from bayesbench.errors import BayesbenchError

TRAIN = "size,kind,class\n1.5,1,a\n2.5,x,b\n3.5,1,a\n4.5,2,b\n"


def load(**keys):
    return load_single(None, keys, Downloader(None, True), "load_dataset")


@pytest.fixture
def pair(tmp_path):
    def load_pair(test, train=TRAIN, suffix="csv", **keys):
        paths = [tmp_path / f"{side}.{suffix}" for side in ("train", "test")]
        for path, text in zip(paths, (train, test), strict=True):
            path.write_text(text)
        return load(path=paths[0], test=paths[1], **keys)

    return load_pair


@pytest.mark.parametrize(
    "test",
    [
        "size,kind,class\n7,1,b\n8,2,a\n",
        "CLASS;Kind;size\nb;1;7,0\na;2;8,0\n",
        "size,kind,class\n7,1.0,b\n8,2.0,a\n",
        "@relation r\n@attribute size real\n@attribute kind real\n@attribute class {b,a}\n"
        "@data\n7,1,b\n8,2,a\n",
    ],
)
def test_test_rows_follow_in_the_training_files_types(pair, test):
    data = pair(test)
    assert data.X.to_dict("list") == {"size": [1.5, 2.5, 3.5, 4.5, 7, 8], "kind": list("1x1212")}
    assert (list(data.y), data.classes) == (list("ababba"), ("a", "b"))
    assert data.own_splits.tolist() == [[[1, 1, 1, 1, 2, 2]]]


def test_what_only_the_test_rows_have_is_declared_last_and_told(pair):
    data = pair("size,kind,class\n7,0,A0\n8,2,a\n")
    assert data.classes == ("a", "b", "A0")
    assert "have the class 'A0'" in data.notes[0] and "'0' in 'kind'" in data.notes[1]


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ("size,sort,class\n7,1,a\n8,1,b\n", "lacks 'kind' and adds 'sort'"),
        ("size,kind\n7,1\n8,2\n", "lacks the class"),
        ("size,kind,class\n7,1,a\nbig,1,b\n", r"test.csv, line 3, column 'size': 'big'"),
        ("size,kind,class\n7,1,a.\n8,1,b.\n", "none of its classes.*merge_classes"),
        ("size,kind,class\n7,1,?\n8,1,?\n", "test.csv: no row has a value of 'class'"),
        ("size,kind,class\n2024-01-05,1,a\n2024-01-06,1,b\n", "dates in only one"),
    ],
)
def test_a_test_file_that_does_not_fit(pair, test, message):
    with pytest.raises(BayesbenchError, match=message):
        pair(test)


def test_line_numbers_and_samples_are_of_the_training_file(pair):
    data = pair("id,size,class\n1,7,b\n2,8,a\n", skip_lines=2, sample=2, drop=["kind", "id"])
    assert list(data.X["size"][2:]) == [7, 8] and 1.5 not in set(data.X["size"])


def test_a_sparse_file_may_lack_a_column(pair):
    data = pair("1 1:5\n0 1:6\n", "1 1:1 2:2\n0 2:3\n", "svm")
    assert data.X.to_numpy().tolist() == [[1, 2], [0, 3], [5, 0], [6, 0]]


@pytest.mark.parametrize(
    "times",
    [
        ["10", "9", "10", "2"],
        ["010", "009", "010", "002"],
        ["2024-10-01", "2024-09-30", "2024-10-01", "2023-12-31"],
        ["1/10/2024", "30/9/2024", "1/10/2024", "31/12/2023"],
        ["10/01/2024 09:30", "09/30/2024 17:00", "10/01/2024 09:30", "12/31/2023 08:00"],
        ["Oct 1, 2024", "Sep 30, 2024", "Oct 1, 2024", "Dec 31, 2023"],
        ["2024-10", "2024-09", "2024-10", "2023-12"],
    ],
)
@pytest.mark.parametrize("drop", [[], ["when"]])
def test_order_by_is_stable_and_reads_dates(tmp_path, times, drop):
    frame = pd.DataFrame({"x": [0.5, 1.5, 2.5, 3.5], "ok": list("abab"), "when": times})
    frame.to_csv(tmp_path / "d.csv", index=False)
    for source in ({"path": tmp_path / "d.csv"}, {"data": frame}):
        data = load(**source, order_by="when", drop=drop)
        assert list(data.X["x"]) == [3.5, 1.5, 0.5, 2.5]
        assert (data.target, "when" in data.X) == ("ok", not drop)


@pytest.mark.parametrize(
    ("key", "values", "message"),
    [
        ("order_by", ["01/02/2024 10:00", "03/02/2024 10:00"], "day or its month first"),
        ("order_by", ["2024-01-02", "soon"], "row 2, column 'c'.*cannot place 'soon'"),
        ("order_by", [1, None], "row 2, column 'c': `order_by` needs a value in every row"),
        ("groups", ["p", None], "row 2, column 'c': `groups` needs a value in every row"),
    ],
)
def test_rows_that_cannot_be_placed(key, values, message):
    with pytest.raises(BayesbenchError, match=message):
        load(data=pd.DataFrame({"c": values, "x": [1, 2], "class": ["a", "b"]}), **{key: "c"})


def test_groups_are_no_attribute_and_long_ids_stay_apart(tmp_path):
    ids = [2**60 + 1, 2**60, 2**60 + 1, 5]
    frame = pd.DataFrame({"x": [1, 2, 3, 4], "ok": list("abab"), "who": ids})
    frame.to_csv(tmp_path / "d.csv", index=False)
    data = load(path=tmp_path / "d.csv", groups="who")
    assert (list(data.X), data.target, list(data.groups)) == (["x"], "ok", [0, 1, 0, 2])
    for keys in ({"data": frame, "groups": "who"}, {"data": data}):
        assert load(**keys).fingerprint == data.fingerprint
    assert load(X=frame[["x"]], y=frame.ok, groups=ids).fingerprint == data.fingerprint
    assert load(data=frame, drop="who").fingerprint != data.fingerprint


def test_a_frame_is_read_as_its_parquet_file_is_and_left_alone(tmp_path):
    frame = pd.DataFrame(
        {
            "n": pd.array([1, None, 3], "Int64"),
            "text": ["u", None, "t"],
            "flag": [True, False, True],
            "level": pd.Categorical(["lo", "hi", "lo"], ["lo", "mid", "hi"]),
            "day": pd.to_datetime(["2024-01-03", "2024-01-01", "2024-01-02"]),
            "won": [1, 0, 1],
        },
        index=[7, 3, 5],
    )
    before = frame.copy()
    frame.to_parquet(tmp_path / "d.parquet")
    wanted = load(path=tmp_path / "d.parquet", order_by="day").fingerprint
    assert load(data=frame, order_by="day").fingerprint == wanted
    assert load(X=frame.drop(columns="won"), y=frame.won, order_by="day").fingerprint == wanted
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("form", [np.array, list, sparse.csr_matrix])
def test_x_and_y(form):
    data = load(X=form([[0, 1.5], [2, 0]]), y=["b", "a"], test=(form([[3, 4]]), np.array(["a"])))
    assert data.X.to_dict("list") == {"V1": [0, 2, 3], "V2": [1.5, 0, 4]}
    assert list(data.y) == ["b", "a", "a"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"X": [[1], [2]]}, "go together"),
        ({"X": [[1], [2]], "y": [1]}, "each of the 2 rows"),
        ({"X": [[1], [2, 3]], "y": [1, 2]}, "differ in length"),
        ({"X": np.zeros((2, 2, 2)), "y": [1, 2]}, "no table"),
        (
            {"X": pd.DataFrame({"a": [1], "b": [1]}), "y": pd.Series([1], name="b")},
            "give the class",
        ),
        ({"X": sparse.csr_matrix((9, 10**6)), "y": range(9)}, "Use part of it"),
        ({"data": pd.DataFrame([[1, 2]], columns=["a", "a"])}, "two columns are called"),
        ({"data": "loans.csv"}, "under `path`"),
        ({"dataset": "vote", "test": "t.csv"}, "goes with `path`"),
        ({"path": "a.csv", "groups": ["a", "b"]}, "name one column"),
    ],
)
def test_objects_that_are_no_dataset(keys, message):
    with pytest.raises(BayesbenchError, match=message):
        load(**keys)


def test_an_entry_dumps_a_description_and_unused_keys_not_at_all():
    frame = pd.DataFrame({"a": [1, 2, 3], "b": [1, 2, 3]})
    entry = DatasetEntry.model_validate({"data": frame, "test": frame[:1], "groups": "a"})
    assert entry.model_dump(exclude_defaults=True) == {
        "data": "<DataFrame in memory, 3 x 2>",
        "test": "<DataFrame in memory, 1 x 2>",
        "groups": "a",
    }
    files = {"path": "a.csv", "test": {"path": "b.csv"}}
    assert DatasetEntry.model_validate(files).model_dump(exclude_defaults=True) == files
