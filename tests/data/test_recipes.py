"""The steps that a dataset's keys ask for, and the notes about traps."""

import pytest

from bayesbench import BayesbenchError, load_dataset
from tests.studies import SMALL, run, write

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def file(tmp_path):
    rows = "".join(f"{n % 3},{n % 7}.5,{'abcd'[n % 4]}\n" for n in range(40))
    return write(tmp_path / "d.csv", "grade,size,class\n" + rows)


def test_columns_can_be_retyped_declared_and_dropped(file):
    data = load_dataset(file, labels={"grade": [2, 1, 0, 9]}, missing_values=["0.5"])
    assert list(data.X.grade.cat.categories) == ["2", "1", "0", "9"]
    assert data.X["size"].isna().sum() == 6
    data = load_dataset(file, nominal="SIZE", target="grade", drop="class")
    assert (list(data.X), data.X["size"].nunique(), data.classes) == (["size"], 7, ("0", "1", "2"))


def test_classes_can_be_merged(file):
    data = load_dataset(file, merge_classes={"late": ["c", "d"]})
    assert data.classes == ("late", "a", "b")
    assert data.y[:4].tolist() == ["a", "b", "late", "late"]


def test_a_sample_depends_on_its_own_seed_alone(file):
    first = load_dataset(file, sample=0.25)
    assert len(first) == 10 and first.fingerprint == load_dataset(file, sample=10).fingerprint
    assert first.fingerprint != load_dataset(file, sample=10, seed=2).fingerprint


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"target": "clas"}, "Did you mean 'class'"),
        ({"drop": ["grade", "size"]}, "a class and an attribute are needed"),
        ({"labels": {"grade": [0, 1]}}, "line 4, column 'grade': add '2'"),
        ({"merge_classes": {"x": ["a"], "y": ["a"]}}, "names 'a' twice"),
        ({"merge_classes": {"x": ["A"]}}, "Did you mean 'a'"),
        ({"sample": 41}, "41 of 40 rows"),
    ],
)
def test_a_step_that_cannot_be_taken_says_why(file, keys, message):
    with pytest.raises(BayesbenchError, match=message):
        load_dataset(file, **keys)


def test_each_trap_is_told_once(tmp_path, capsys, file):
    rows = "".join(f"{n},{n % 2},{'' if n == 4 else n % 13 // 6}\n" for n in range(30))
    trapped = write(tmp_path / "trapped.csv", "patient_id,x,class\n" + rows)
    config = SMALL | {"datasets": [trapped, file], "variants": {"again": {"seed": 2}}}
    run(config, tmp_path / "out")
    said = capsys.readouterr().err
    for note in (
        "trapped: column 'patient_id' is left out as an id",
        "trapped: 1 of 30 rows have no class and are left out (the first is line 6)",
        "trapped: some folds lack a class that has fewer rows than the 3 folds",
    ):
        assert said.count(note) == 1
    assert "Note: d:" not in said
