import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from bayesbench.errors import BayesbenchError
from bayesbench.preprocess.encoding import Encoder

FRAME = pd.DataFrame(
    {
        "text": ["b", None, "a"],
        "flag": [True, True, True],
        "kind": pd.Categorical(["low", "high", None], ["low", "mid", "high"]),
        "count": [3.5, 1, 2],
        "nullable": pd.array([1, None, 2.5], dtype="Float64"),
        "maybe": pd.array([True, None, False], dtype="boolean"),
    }
)
CODES = [[1, 1, 0, 1], [-1, 1, 2, -1], [0, 1, -1, 0]]


def test_types_decide_what_is_nominal():
    table = Encoder.fit(FRAME)[1]
    flags = (False, True)
    assert table.schema.labels == (("a", "b"), flags, ("low", "mid", "high"), None, None, flags)
    assert table.codes.tolist() == CODES
    assert_array_equal(table.numbers, [[3.5, 1], [1, np.nan], [2, 2.5]])


def test_a_list_keeps_its_numbers_and_its_missing_values():
    table = Encoder.fit([["a", 1.5], [np.nan, 2]])[1]
    assert table.schema.labels == (("a",), None)
    assert table.codes.tolist() == [[0], [-1]]


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "i4", "i8", "u8"])
def test_an_integer_array_holds_codes(dtype):
    encoder, table = Encoder.fit(np.asfortranarray([[0, 5], [2, 1]], dtype=dtype))
    assert table.schema.labels == ((0, 2), (1, 5))
    assert table.codes.flags.c_contiguous
    limits = np.iinfo(dtype)
    later = np.array([[2, 6], [limits.max, limits.min]], dtype=dtype)
    assert encoder.encode(later, "").codes.tolist() == [[1, -1], [-1, -1]]
    assert later[0, 1] == 6


def test_a_masked_code_is_missing_and_a_negative_one_is_not():
    assert Encoder.fit(np.array([[-7], [1], [-(2**16)]]))[1].codes.tolist() == [[1], [2], [0]]
    assert Encoder.fit(np.ma.masked_equal([[9], [1]], 9))[1].codes.tolist() == [[-1], [0]]


def test_a_huge_code_adds_one_value():
    encoder, table = Encoder.fit(np.array([[2], [10**9], [-3]]))
    assert table.schema.labels == ((-3, 2, 10**9),)
    assert encoder.encode([[10**9], [3], [2]], "").codes.tolist() == [[2], [-1], [1]]


@pytest.mark.parametrize(
    ("nominal", "expected"),
    [
        (True, [0, 1, 2]),
        ("all", [0, 1, 2]),
        (False, []),
        (["b"], [1, 2]),
        ([0], [0, 2]),
        ([], [2]),
        (np.array([False, True, False]), [1]),
    ],
)
def test_nominal_overrides_the_types(nominal, expected):
    X = pd.DataFrame({"a": [1, 2], "b": [0.5, np.nan], "c": pd.Categorical([10, 20])})
    assert Encoder.fit(X, nominal)[1].schema.nominal.tolist() == expected


@pytest.mark.parametrize(
    ("X", "nominal", "message"),
    [
        (FRAME, ["cuont"], "Did you mean 'count'"),
        (FRAME, [6], "position 6"),
        (FRAME, [True], "1 flags"),
        (FRAME, False, "'text' is taken as numeric"),
        (FRAME[["text", "text"]], None, "two columns"),
        ([[np.inf]], None, "infinity"),
        ([[1, 2], [1]], None, "differ in length"),
    ],
)
def test_bad_input_is_explained(X, nominal, message):
    with pytest.raises(BayesbenchError, match=message):
        Encoder.fit(X, nominal)


def test_columns_are_matched_by_name_and_values_by_label():
    encoder, table = Encoder.fit(FRAME)
    shuffled = FRAME.assign(kind=FRAME["kind"].cat.set_categories(["new", "high", "low"]))
    for X in (shuffled.iloc[:, ::-1], FRAME.to_numpy(), Encoder.fit(shuffled)[1]):
        assert encoder.encode(X, "").codes.tolist() == CODES
        assert_array_equal(encoder.encode(X, "").numbers, table.numbers)
    with pytest.raises(BayesbenchError, match=r"Missing columns: \['kind'\].*\['sort'\]"):
        encoder.encode(FRAME.rename(columns={"kind": "sort"}), "")


def test_a_table_passes_through():
    table = Encoder.fit(FRAME)[1]
    encoder, same = Encoder.fit(table)
    assert same is table
    assert encoder.encode(table, "") is table


def test_integers_are_labels_if_they_can_be_and_otherwise_positions():
    X = pd.DataFrame({"a": pd.Categorical([2, 1]), "b": ["p", "q"]})
    later = np.array([[1, 1], [2, 2]], dtype=np.uint8)
    assert Encoder.fit(X)[0].encode(later, "").codes.tolist() == [[0, 1], [1, -1]]


def test_codes_can_come_back_as_a_frame():
    encoder = Encoder.fit(np.array([[0, 2], [1, 0]]))[0]
    X = pd.DataFrame({"a": [1, 0], "b": [2.0, np.nan]})
    assert encoder.encode(X, "").codes.tolist() == [[1, 1], [0, -1]]


def test_a_column_that_changes_kind_is_refused():
    with pytest.raises(BayesbenchError, match="now holds text"):
        Encoder.fit(np.array([[0], [1]]))[0].encode([["a"]], "")
    with pytest.raises(BayesbenchError, match="now holds numbers"):
        Encoder.fit([["a"], ["b"]])[0].encode(pd.DataFrame([[1]]), "")
