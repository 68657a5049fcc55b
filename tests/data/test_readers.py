import bz2
import gzip
import io
import lzma
import unicodedata
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from bayesbench import BayesbenchError, load_dataset
from bayesbench.data.readers import archives

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

CLEAN = "size,colour,class\n1.5,grün,yes\n1234.25,sky blue,no\n,grün,no\n4,,yes\n"
ARFF = """@relation sample
@attribute size numeric
@attribute colour {grün, 'sky blue'}
@attribute class {no,yes}
@data
1.5,grün,yes
1234.25,'sky blue',no
?,grün,no
4,?,yes
"""
NAMES = "| a comment\nno, yes.\nsize: continuous.\ncolour: grün,\n  sky blue.\n"
ROWS = "1.5, grün, yes.\n1234.25,sky blue,no\n?,grün,no | why\n4,?,yes\n"


def assert_is_the_sample(data):
    assert list(data.X) == ["size", "colour"]
    np.testing.assert_array_equal(data.X["size"], [1.5, 1234.25, np.nan, 4])
    assert list(data.X.colour.cat.categories) == ["grün", "sky blue"]
    assert list(data.X.colour.cat.codes) == [0, 1, 0, -1]
    assert list(data.y) == ["yes", "no", "no", "yes"]


def zipped(text):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("folder/d.csv", text)
        archive.writestr("__MACOSX/._d.csv", "junk")
    return buffer.getvalue()


def workbook(**sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "grouped digits": CLEAN.replace(",", ";").replace(".", ",").replace("1234", "1.234"),
    "separator line": "sep=|\n" + CLEAN.replace(",", "|"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "UTF-16": CLEAN.encode("utf-16"),
    "separate accents": unicodedata.normalize("NFD", CLEAN),
    "title rows": "Survey of 2024,,\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,\n\n"),
    "padding": CLEAN.replace(",", " , "),
    "quotes": CLEAN.replace("sky blue", '"sky blue"').replace("1.5", '"1.5"'),
    "index": "".join(f"{n - 1 if n else ''},{row}\n" for n, row in enumerate(CLEAN.splitlines())),
    "question marks": CLEAN.replace("\n,", "\n?,").replace(",,", ",?,"),
    "NA": CLEAN.replace("\n,", "\nNA,").replace(",,", ",NA,"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zip": zipped(CLEAN),
    "ARFF": ARFF,
    "ARFF from Windows": ARFF.replace("@a", "@A").replace("\n", " \r\n").encode("cp1252"),
    "ARFF with mixed accents": ARFF.replace("ü", "u\u0308", 1).replace("y b", "y\xa0b", 1),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_result(load, form):
    data = load(SAVED[form], target="CLASS")
    assert_is_the_sample(data)
    assert data.fingerprint == load(CLEAN).fingerprint


@pytest.mark.parametrize("named", ["d.names", "d.data.gz"])
def test_c45_files_are_found_from_either_name(tmp_path, named):
    (tmp_path / "d.names").write_text(unicodedata.normalize("NFD", NAMES), encoding="utf-8")
    (tmp_path / "d.data.gz").write_bytes(gzip.compress(ROWS.encode()))
    assert_is_the_sample(load_dataset(tmp_path / named))


def test_c45_escapes_ignored_columns_and_prose(load, tmp_path):
    (tmp_path / "d.names").write_text("p, q.\nid: ignore.\nmark: a\\,b, \\?.\n")
    data = load("1,a\\,b,p\n2,\\?,q\n3,?,q\n", "d.data")
    assert list(data.X.mark.cat.categories) == ["a,b", "?"]
    assert list(data.X.mark.cat.codes) == [0, 1, -1]
    (tmp_path / "d.names").write_text("1. Title: Some plants\n2. Sources: a botanist\n")
    assert load("1,2,p\n3,4,q\n", "d.data", header=False).X.V2.tolist() == [2, 4]


def test_parquet_keeps_types_and_declared_order(load):
    frame = pd.read_csv(io.StringIO(CLEAN))
    assert_is_the_sample(load(frame.to_parquet(), "d.parquet"))
    frame["class"] = pd.Categorical(frame["class"], ["yes", "maybe", "no"])
    frame["day"] = pd.to_datetime(["1970-01-02", None, "1970-01-03", "1970-02-01"])
    data = load(gzip.compress(frame.to_parquet()), "d.parquet.gz", drop_absent_classes=False)
    assert data.classes == ("yes", "maybe", "no")
    np.testing.assert_array_equal(data.X.day, [1, np.nan, 2, 31])


def test_a_workbook_with_a_cover_titles_and_numbers_typed_as_text(load):
    rows = [["Survey"], [], [None, "size", "colour", "class"], [0, "1,5", "grün ", "yes"]]
    rows += [[1, 1234.25, "sky blue", "no"], [], [2, "NA", "grün", "no"], [3, 4, None, "yes"]]
    assert_is_the_sample(load(workbook(Cover=[["Read me"]], Data=rows), "d.xlsx"))
    two = workbook(Old=[["a", "b"], [1, "p"]], Data=rows)
    with pytest.raises(BayesbenchError, match="Set `sheet` to one of: Old, Data"):
        load(two, "d.xlsx")
    assert_is_the_sample(load(two, "d.xlsx", sheet="data"))


def test_arff_sparse_rows_dates_strings_and_ranges(load):
    data = load(
        "@attribute n integer [1,10]\n@attribute day date 'yyyy-MM-dd HH'\n@attribute s string\n"
        "@attribute v {'?',NA,na}\n@attribute class {p,q,absent}\n@data\n"
        "1.7,'1970-01-02 12','it\\'s, % so','?',q % a comment\n"
        "{1 ?, 2 b, 3 na}\n"
        "3,?,?,?,p\n",
        "d.arff",
        drop_absent_classes=False,
    )
    assert data.X.n.tolist() == [1.7, 0, 3]
    np.testing.assert_array_equal(data.X.day, [1.5, np.nan, np.nan])
    assert data.X.s[:2].tolist() == ["it's, % so", "b"]
    assert data.X.v.cat.codes.tolist() == [0, 2, -1]
    assert (data.classes, data.y.tolist()) == (("p", "q", "absent"), ["q", "p", "p"])


def test_labels_that_look_alike_stay_apart(load):
    data = load("code,class\nNone,01\n01,1\n1,None\n")
    assert data.X.code.tolist() == ["None", "01", "1"]
    assert data.y.tolist() == ["01", "1", "None"]


@pytest.mark.parametrize(
    ("text", "message", "keys", "values"),
    [
        ('x,class\n"1,234",p\n5,q\n', "line 2, column 'x'.*`decimal", {"decimal": ","}, [1.234, 5]),
        (
            "x,class\n01/02/1970,p\n01/01/1970,q\n",
            "line 2, column 'x'.*`date_format",
            {"date_format": "%d/%m/%Y"},
            [31, 0],
        ),
        (
            "x,class\n1.5,p\n2.5,q\nlost,q\n",
            "line 4, column 'x'.*`missing_values`",
            {"missing_values": "lost"},
            [1.5, 2.5, np.nan],
        ),
        ("1,2,p\n3,4,q\n", "line 1.*`header: false`", {"header": False}, [1, 3]),
        ("x,class\n1,p\n2,q,3\n4,q\n", r"line 3.*`skip_lines: \[3\]`", {"skip_lines": 3}, [1, 4]),
    ],
)
def test_what_is_ambiguous_names_the_key_that_settles_it(load, text, message, keys, values):
    with pytest.raises(BayesbenchError, match=rf"d\.csv, {message}"):
        load(text)
    np.testing.assert_array_equal(load(text, **keys).X.iloc[:, 0], values)


@pytest.mark.parametrize("form", ["gzip", "bzip2", "xz", "zip"])
def test_a_cut_or_oversized_archive_is_refused(load, form, monkeypatch):
    with pytest.raises(BayesbenchError, match="damaged or cut off"):
        load(SAVED[form][:-9])
    monkeypatch.setattr(archives, "MAX_UNPACKED", 20)
    with pytest.raises(BayesbenchError, match="unpacks to more than"):
        load(SAVED[form])
