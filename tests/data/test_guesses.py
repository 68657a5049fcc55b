"""What a reader guesses about rows, headers and quotes is said, and a key undoes it."""

import pytest

from bayesbench import BayesbenchError
from tests.data.test_readers import workbook

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

NUMBERS = "3,7.5,0\n1,6.1,1\n4,8.0,0\n1,5.9,1\n3,7.7,0\n2,6.4,1\n"
COSTS = "operation,cost,class\nmin,1,yes\nsort,9,no\nmax,2,yes\njoin,8,no\n"


def said(data):
    return " ".join(data.notes)


@pytest.mark.parametrize(
    ("text", "target"),
    [
        (NUMBERS, 3),
        ("5,7.5,0\n" + NUMBERS, 3),
        (NUMBERS, 4),
        (NUMBERS + "1,2,3\n", 3),
        ("1,2,p\n3,4,q\n5,6,p\n", "p"),
    ],
)
def test_a_row_that_holds_the_target_is_no_header(load, text, target):
    with pytest.raises(BayesbenchError, match="line 1: this looks like data"):
        load(text, target=target)


def test_a_number_as_the_target_leads_to_the_name(load):
    with pytest.raises(BayesbenchError, match="column 3 is 'V3'"):
        load(NUMBERS, header=False, target=3)
    assert load(NUMBERS, header=False, target="V3").y.tolist() == list("010101")


@pytest.mark.parametrize("names", ["1,2,3", "400,410,class", "1990,2000,2010", "a,b,3"])
@pytest.mark.parametrize("title", ["", "A survey\n"])
def test_numbers_may_be_names(load, names, title):
    data = load(f"{title}{names}\n{NUMBERS}", target=names.split(",")[-1])
    assert data.y.tolist() == list("010101")


@pytest.mark.parametrize(
    ("text", "note", "keys", "rows"),
    [
        (COSTS + "Total,20,\n", "`keep_lines: [6]`", {"keep_lines": 6, "target": "cost"}, (4, 5)),
        (COSTS + "sum,20,yes\n", "`keep_lines: [6]`", {"keep_lines": 6}, (4, 5)),
        (COSTS + "sum,3,maybe\n", "`keep_lines: [6]`", {"keep_lines": 6}, (4, 5)),
        ("a,class\nx,p\na,class\ny,q\na,class\n", "[3, 5]`", {"keep_lines": [3, 5]}, (2, 4)),
        ("class,a,b\np,x,y\n#q,x\nq,y,y\n", "`keep_lines: [3]`", {"keep_lines": 3}, (2, 3)),
        (
            "a,class\nd,d\n,class\nx,p\ny,q\n",
            "`keep_lines: [2, 3]`",
            {"keep_lines": [2, 3]},
            (2, 4),
        ),
        ("Ann,Rome,3,p\nBo,Oslo,4,q\nCy,Bern,5,p\n", "`header: false`", {"header": False}, (2, 3)),
        ("0,1,2\n" + NUMBERS, "`header: false`", {"header": False}, (6, 7)),
        ("u,,p\nv,w,q\nx,y,r\nz,y,r\n", "above it is left out", {"header": False}, (2, 4)),
        (
            "x,class\n1,NA\n2,EU\n3,OC\n",
            "'NA' is read as a missing value; with `missing_values: []`",
            {"missing_values": []},
            (2, 3),
        ),
    ],
)
def test_a_row_left_out_is_noted_with_the_key_that_keeps_it(load, text, note, keys, rows):
    guessed = load(text)
    assert note in said(guessed)
    assert (len(guessed), len(load(text, **keys))) == rows


def test_a_row_called_sum_is_data_if_it_has_a_class_and_does_not_add_up(load):
    text = COSTS + "sum,3,yes\n"
    book = workbook(Data=[line.split(",") for line in text.split()])
    for data in load(text), load(book, "d.xlsx"):
        assert data.X.cost.tolist() == [1, 9, 2, 8, 3] and "left out" not in said(data)


def column_of(values):
    return "x,class\n" + "".join(f"{value},{'pq'[n % 2]}\n" for n, value in enumerate(values))


def test_codes_among_serial_numbers_are_labels(load):
    tickets = ["QX 4410", "B/2 918", "ZK 77", *map(str, range(70110, 70230, 10))]
    data = load(column_of(tickets), keep_ids=True)
    assert data.X.x.tolist() == tickets
    assert "read as labels" in said(data)
    assert load(column_of(tickets), numeric="x", missing_values=tickets[:3]).X.x.min() == 70110


@pytest.mark.parametrize(
    "strays", [["O12"], ["5 kg", "7 kg"], ["ca. 5", "ca. 7"], ["EUR 5", "EUR 7"], ["A1", "B2", 0.5]]
)
def test_a_slip_or_a_unit_among_numbers_is_refused(load, strays):
    with pytest.raises(BayesbenchError, match=r"line 2, column 'x'.* is not a number"):
        load(column_of([*strays, *range(100, 112)]))


@pytest.mark.parametrize("separator", [",", ", ", ";", "\t", " "])
def test_values_in_single_quotes(load, separator):
    values = ["'a, b'", r"'it\'s'", "'it''s'", "'it's'", '''"it's"''', """'5"'""", "plain"]
    rows = [
        ["'the size'", "word", "class"],
        *([f"'{n}.5'", v, "'p'"] for n, v in enumerate(values)),
    ]
    data = load("\n".join(map(separator.join, rows)))
    assert data.X["the size"].tolist() == [n + 0.5 for n in range(7)]
    assert data.X.word.tolist() == ["a, b", *["it's"] * 4, '5"', "plain"]
    assert data.classes == ("p",) and "`single_quotes: false`" in said(data)


def test_apostrophes_stay_and_the_key_decides(load):
    assert load("a,b,class\n'90s,5',p\nnow,6,q\n").X.a.tolist() == ["'90s", "now"]
    assert load(column_of(["'a'", "b"]), single_quotes=False).X.x.tolist() == ["'a'", "b"]
    mixed = column_of(["'a'", "'90s"])
    assert load(mixed).X.x.tolist() == ["'a'", "'90s"] and "`single_quotes" in said(load(mixed))
    assert load(mixed, single_quotes=True).X.x.tolist() == ["a", "'90s"]
