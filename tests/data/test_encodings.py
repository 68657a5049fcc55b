"""Data files and configs in the encodings that people save them in."""

import pytest

from bayesbench import BayesbenchError, load_dataset
from bayesbench.config.study import load_config

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]
ALL = [*UNICODE, "cp1252"]


def table(labels, copies=2):
    return "x,class\n" + "".join(f"{n % 2},{label}\n" for n, label in enumerate(labels)) * copies


def encoding_notes(data):
    return [note for note in data.notes if "`encoding" in note]


@pytest.mark.parametrize("encoding", ALL)
@pytest.mark.parametrize("copies", [1, 2, 500])
@pytest.mark.parametrize("labels", [["a", "b"], ["café", "tea"], ["€", "m²"], ["é", "±"]])
def test_western_text_loads_and_any_encoding_but_utf_8_is_named(load, labels, copies, encoding):
    content = table(labels, copies).encode(encoding)
    data = load(content)
    assert list(data.y) == labels * copies
    is_utf_8 = encoding.startswith("utf-8") or (encoding == "cp1252" and content.isascii())
    named = [f"read as {encoding}" in note for note in encoding_notes(data)]
    assert named == ([] if is_utf_8 else [True])


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("labels", [["да", "нет"], ["是", "否"], ["✓", "✗"], ["😀", "≤5"]])
def test_other_scripts_and_symbols(load, labels, encoding):
    assert list(load(table(labels).encode(encoding)).y) == labels * 2


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("labels", [["a", "b"], ["café", "€"], ["да", "нет"], ["丁", "否"]])
def test_utf_16_without_a_mark_needs_the_key(load, labels, encoding):
    content = table(labels).encode(encoding)
    with pytest.raises(BayesbenchError, match=r"d\.csv, line 1: this is not UTF-8.*`encoding"):
        load(content)
    assert list(load(content, encoding=encoding).y) == labels * 2


def test_one_accent_far_down_decides(load):
    data = load((table(["a", "b"], 5000) + "1,é\n").encode("cp1252"))
    assert data.y.iloc[-1] == "é"


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [("cp1250", ["złoty", "biały"]), ("cp1251", ["да", "нет"]), ("cp1251", ["белый", "синий"])],
)
def test_what_passes_for_western_text_is_settled_by_the_key(load, encoding, labels):
    content = table(labels).encode(encoding)
    with pytest.warns(UserWarning, match="read as cp1252.*`encoding"):
        load(content)
    data = load(content, encoding=encoding)
    assert list(data.y) == labels * 2 and not encoding_notes(data)


def test_a_file_of_two_encodings_is_noted_and_the_key_finds_the_line(load):
    content = table(["café", "tea"]).encode() + "1,café\n".encode("cp1252")
    assert encoding_notes(load(content))
    with pytest.raises(BayesbenchError, match=r"d\.csv, line 6: this is not utf-8"):
        load(content, encoding="utf-8")


@pytest.mark.parametrize("ending", ["", "\n"])  # an even number of bytes may pass for UTF-16
def test_a_file_that_cannot_be_read_names_the_key(load, ending):
    content = (table(["はい、", "いいえ"]) + ending).encode("shift_jis")
    with pytest.raises(BayesbenchError, match=r"(?s)d\.csv.*`encoding"):
        load(content)
    assert load(content, encoding="shift_jis").y.iloc[0] == "はい、"


def test_a_c45_pair_is_noted_once(tmp_path):
    (tmp_path / "d.names").write_bytes("sí, no.\nx: a, b.\n".encode("cp1252"))
    (tmp_path / "d.data").write_bytes("a,sí\nb,no\n".encode("cp1252"))
    data = load_dataset(tmp_path / "d.data")
    assert list(data.y) == ["sí", "no"] and len(encoding_notes(data)) == 1


def test_a_config_and_the_one_it_extends_are_noted(tmp_path):
    base = "description: Größe\ndatasets: [sklearn-iris]\nlearners: [NB]\n"
    (tmp_path / "base.yaml").write_bytes(base.encode("cp1252"))
    (tmp_path / "study.yaml").write_bytes("extends: base.yaml\n".encode("utf-16"))
    own, inherited = load_config(tmp_path / "study.yaml").origin.notes
    assert "study.yaml" in own and "utf-16" in own
    assert "base.yaml" in inherited and "cp1252" in inherited


def test_the_key_in_a_config_does_not_apply_to_the_config(tmp_path):
    text = "datasets: [{encoding: cp1252, path: é.csv}]\nlearners: [NB]\n"
    (tmp_path / "study.yaml").write_bytes(text.encode())
    config = load_config(tmp_path / "study.yaml")
    assert config.study.datasets[0].path == "é.csv" and not config.origin.notes
