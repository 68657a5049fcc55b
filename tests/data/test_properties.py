"""Any table reads back as it was written, and no damage gives anything but our error."""

import csv
import io
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesbench import BayesbenchError, load_dataset
from tests.data.test_readers import ARFF, CLEAN, NAMES, ROWS, workbook

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

NUMBERS = st.floats(allow_infinity=False, allow_nan=False, width=64)
ANY_LABEL = st.text("ab1?,'\"\\%{} \n\té日", min_size=1, max_size=5)
# A CSV file declares nothing, so its labels must not be padded or look like a number.
CSV_LABEL = st.text("ab1?,;'\"\\% \né日", max_size=4).map(lambda text: f"x{text}y")


@st.composite
def tables(draw, label):
    """{name: (labels or None, values)}, with the class last."""
    n_rows = draw(st.integers(2, 8))
    table = {}
    for name in [*(f"column {n}" for n in range(draw(st.integers(1, 4)))), "class"]:
        is_nominal = name == "class" or draw(st.booleans())
        labels = draw(st.lists(label, min_size=1, max_size=4, unique=True)) if is_nominal else None
        value = st.sampled_from(labels) if labels else NUMBERS
        value = value if name == "class" else value | st.none()
        table[name] = labels, draw(st.lists(value, min_size=n_rows, max_size=n_rows))
    return table


def rows_of(table):
    return zip(*(values for _, values in table.values()), strict=True)


def assert_same(data, table):
    frame = data.X.assign(**{data.target: data.y})
    assert list(frame) == list(table)
    for name, (_, values) in table.items():
        assert [None if pd.isna(value) else value for value in frame[name]] == values


def quoted(value):
    if not isinstance(value, str):
        return "?" if value is None else repr(value)
    return "'" + re.sub(r"['\\]", r"\\\g<0>", value).replace("\n", r"\n") + "'"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


@given(tables(ANY_LABEL), st.booleans())
def test_a_table_written_as_arff_reads_back(folder, table, is_sparse):
    lines = ["@relation t"]
    for name, (labels, _) in table.items():
        kind = "{" + ",".join(map(quoted, labels)) + "}" if labels else "real"
        lines.append(f"@attribute {quoted(name)} {kind}")
    lines.append("@data")
    for row in rows_of(table):
        sparse = ", ".join(f"{index} {quoted(value)}" for index, value in enumerate(row))
        lines.append(f"{{{sparse}}}" if is_sparse else ",".join(map(quoted, row)))
    (folder / "t.arff").write_text("\n".join(lines), encoding="utf-8")
    data = load_dataset(folder / "t.arff", drop_absent_classes=False)
    assert_same(data, table)
    assert list(data.classes) == table["class"][0]


@given(tables(CSV_LABEL), st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-16"]))
def test_a_table_written_as_csv_reads_back(folder, table, separator, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([table, *rows_of(table)])
    (folder / "t.csv").write_bytes(text.getvalue().encode(encoding))
    assert_same(load_dataset(folder / "t.csv"), table)


@st.composite
def damaged(draw, content):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        junk = draw(st.sampled_from([b"", *(bytes([c]) for c in b",;'\"{}\\\n\0\xff%@:.|9")]))
        content = content[:start] + junk + content[start + draw(st.sampled_from([0, 1, 7, 999])) :]
    return content


@settings(max_examples=200)
@pytest.mark.parametrize("name", ["d.arff", "d.csv", "e.names", "e.data"])
@given(st.data())
def test_a_damaged_text_file_gives_our_error_with_its_line(folder, name, data):
    files = {"d.arff": ARFF, "d.csv": CLEAN, "e.names": NAMES, "e.data": ROWS}
    for file, text in files.items():
        content = text.encode()
        (folder / file).write_bytes(data.draw(damaged(content)) if file == name else content)
    try:
        loaded = load_dataset(folder / name)
    except BayesbenchError as error:
        # Only a file with no class or no attribute at all has no line to blame.
        assert re.search(r"[de]\.\w+(, line \d+|: no row has|: a class and an)", str(error))
    else:
        assert len(loaded.X) == len(loaded.y) > 0


BINARY = {
    "d.parquet": pd.DataFrame({"x": np.arange(9.0), "class": list("pqr") * 3}).to_parquet(),
    "d.xlsx": workbook(Data=[["x", "class"], [1, "p"], [2, "q"]]),
}


@settings(max_examples=60)
@pytest.mark.parametrize("name", BINARY)
@given(st.data())
def test_a_damaged_binary_file_gives_our_error(folder, name, data):
    (folder / name).write_bytes(data.draw(damaged(BINARY[name])))
    try:
        assert len(load_dataset(folder / name)) > 0
    except BayesbenchError as error:
        assert name in str(error)
