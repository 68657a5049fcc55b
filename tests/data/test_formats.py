"""The files of Orange, KEEL and LIBSVM."""

import gzip

import numpy as np
import pytest

from bayesbench import BayesbenchError

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

KITES = "yes\t1.5\t2\tAda\nno\t?\t1\tBee\nyes\t1.9\t2\tCat\n"
KEEL = """@relation kites
@attribute Flies {yes, no}
@attribute Span real [0.6, 1.9]
@attribute Lines integer[1,4]
@attribute Serial integer [1, 3]
@inputs Span, Lines
@outputs Flies
@data
yes, 1.5, 2, 1
no, <null>, 1, 2
yes, 1.9, ?, 3
"""
LIBSVM = "# kites\n+1 1:0.5 3:0.25\n-1 2:1e-1 # light\n\n1\n"


@pytest.mark.parametrize(
    "declarations",
    [
        "d\tc\td\ts\nclass\t\t\tmeta\n",
        "\nd\tc\td\ts\n\nclass\t\t\tmeta\n",
        "d\tc\td\td\nc\t\t\ti\n",
        "discrete\tcontinuous\tdiscrete\tstring\nclass\n",
        "no yes\tcontinuous\t1 2\tstring\nclass\tunit=m\t\tmeta\n",
    ],
)
def test_orange_declares_the_types_and_the_class(load, declarations):
    text = "flies\tspan\tlines\tname\n" + declarations + KITES
    data = load(text, "d.tab")
    assert (data.target, data.y.tolist()) == ("flies", ["yes", "no", "yes"])
    assert list(data.X) == ["span", "lines"] and data.X.lines.tolist() == ["2", "1", "2"]
    np.testing.assert_array_equal(data.X.span, [1.5, np.nan, 1.9])
    other = load(text, "d.tab", target="name", numeric="lines")
    assert other.classes == ("Ada", "Bee", "Cat") and other.X.lines.tolist() == [2, 1, 2]


def test_orange_with_no_class_or_with_two(load):
    names = "flies\tspan\tlines\tname\nd\tc\td\ts\n"
    assert load(names + "\n" + KITES, "d.tab").target == "lines"
    with pytest.raises(BayesbenchError, match=r"several classes: flies, lines. Set `target`"):
        load(names + "class\t\tclass\n" + KITES, "d.tab")


@pytest.mark.parametrize("rows", ["c,d\nc,m\nx,y\n", "c,d\n\nc,y\nx,y\n", "c,d\n,c\nx,d\n"])
def test_letters_that_are_data_are_not_taken_for_orange(load, rows):
    assert len(load("a,class\n" + rows)) == 3


def test_keel_names_its_inputs_and_its_class(load):
    data = load(KEEL, "d.dat")
    assert (data.target, data.y.tolist()) == ("Flies", ["yes", "no", "yes"])
    np.testing.assert_array_equal(data.X, [[1.5, 2], [np.nan, 1], [1.9, np.nan]])
    assert list(load(KEEL, "d.dat", keep_ids=True).X) == ["Span", "Lines", "Serial"]
    assert len(load(KEEL, "d.dat", skip_lines=9)) == 2
    with pytest.raises(BayesbenchError, match=r"line 7: .* Did you mean 'Flies'"):
        load(KEEL.replace("s Flies", "s Flys"), "d.dat")
    with pytest.raises(BayesbenchError, match="several classes"):
        load(KEEL.replace("s Flies", "s Flies, Serial"), "d.dat")


@pytest.mark.parametrize(
    "content", [LIBSVM, LIBSVM.replace(" ", "\t"), gzip.compress(LIBSVM.encode())], ids=range(3)
)
def test_libsvm_rows_are_filled_with_zeros(load, content):
    data = load(content, "d")
    assert list(data.X) == ["V1", "V2", "V3"] and data.y.tolist() == ["+1", "-1", "+1"]
    np.testing.assert_array_equal(data.X, [[0.5, 0, 0.25], [0, 0.1, 0], [0, 0, 0]])


def test_libsvm_may_count_from_zero_and_times_are_not_libsvm(load):
    assert list(load("1 0:2 1:3\n2 1:4\n").X) == ["V0", "V1"]
    times = "1\t12:30\n2\t13:45\n"
    assert load("n\tclass\n" + times).classes == ("12:30", "13:45")
    assert load(times, separator="tab", header=False).classes == ("12:30", "13:45")


@pytest.mark.parametrize("row", ["1 2:1 1:1", "1 1:x", "1,2 1:1", "1 7", "1 99999999999:1"])
def test_a_bad_libsvm_row_is_named(load, row):
    with pytest.raises(BayesbenchError, match="line 6: LIBSVM's format"):
        load(LIBSVM + row)
    assert len(load(LIBSVM + row, skip_lines=6)) == 3


def test_a_libsvm_file_too_wide_to_fill_is_refused(load):
    with pytest.raises(BayesbenchError, match="4 rows of 1,355,191 attributes"):
        load(LIBSVM + "1 1355191:1")
