"""A job runs again when a file or a variable that it read has changed."""

import re
import shutil
import sqlite3
from contextlib import closing

import pandas as pd
import pytest

from bayesbench.support.paths import PACKAGE
from tests.experiment.test_keys import HERE, HIGHER, learner, losses, study
from tests.studies import run, scores, write

TOP = f"{HERE}; import os, sqlite3, pandas as pd"
TEXT = (".py", ".md", ".ipynb", ".yml", ".yaml", ".sh", ".html")
READS = {
    "int((here / 'k').read_text())": "k",
    "int(open('k').read())": "k",
    "int(np.loadtxt(here / 'k'))": "k",
    "pd.read_csv(here / '../shared', header=None).iat[0, 0]": "../shared",
    "int((here / 'flags/on').exists())": "flags/on",
    "len(os.listdir(here / 'flags'))": "flags/",
    "int(os.environ['ANSWER'] != 'a secret')": "$ANSWER",
    "int('FLAG' in os.environ)": "$FLAG",
}


@pytest.mark.parametrize(("read", "on_import"), [(r, n % 2) for n, r in enumerate(READS)])
def test_a_change_reruns_and_a_move_does_not(tmp_path, monkeypatch, capsys, read, on_import):
    first, moved = tmp_path / "first/study", tmp_path / "far/moved/study"
    learner(first / "mine.py", *(("A", f"{TOP}; A = {read}") if on_import else (read, TOP)))
    write(first / "k", "0")
    write(first / "../shared", "0")
    (first / "flags").mkdir()
    monkeypatch.setenv("ANSWER", "a secret")
    monkeypatch.chdir(first)
    assert losses(run(study(first), first / "out")) == [0.25]
    stored = (first / "out/store.sqlite").read_bytes()
    assert READS[read].encode() in stored
    assert b"a secret" not in stored and str(tmp_path).encode() not in stored
    monkeypatch.chdir(tmp_path)
    shutil.move(first.parent, moved.parent)
    monkeypatch.chdir(moved)
    assert not run(study(moved), moved / "out").jobs
    for name in ("k", "../shared", "flags/on"):
        write(moved / name, "1")
    monkeypatch.setenv("ANSWER", "another")
    monkeypatch.setenv("FLAG", "")
    assert losses(run(study(moved), moved / "out")) == [0.75]
    assert f"since {READS[read]} changed." in capsys.readouterr().err


def test_the_files_of_a_metric_and_a_discretizer_count(tmp_path):
    text = "def cost(y, y_pred): return float((here / 'price').read_text())\n"
    text += "def cuts(values): return [float((here / 'cut').read_text())]"
    write(tmp_path / "m.py", f"{HERE}\n{text}")
    keys = {"metrics": ["zero_one_loss", {"metric": "m.py:cost", **HIGHER}]}
    keys |= {"datasets": ["sklearn-iris"], "preprocess": {"discretize": {"method": "m.py:cuts"}}}
    config, found = study(tmp_path, ["NB"], **keys), []
    for price, cut in ((1, 99), (7, 99), (7, 2)):
        write(tmp_path / "price", str(price))
        write(tmp_path / "cut", str(cut))
        found.append(list(scores(run(config, tmp_path / "out")).values()))
    assert [cost for _, cost in found] == [1, 7, 7] and found[2][0] < 0.4 < found[1][0]


@pytest.mark.parametrize(
    ("read", "why"),
    [
        ("pd.read_parquet(here / 'k.parquet').k[0]", "mine.py uses `read_parquet`"),
        ("sqlite3.connect(here / 'db').execute('pragma user_version').fetchone()[0]", "database"),
        ("int(dict(os.environ)['ANSWER'])", "the whole environment"),
    ],
)
@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_code_whose_reads_are_not_seen_runs_each_time(tmp_path, monkeypatch, capsys, read, why):
    learner(tmp_path / "mine.py", read, TOP)
    for answer, loss in enumerate((0.25, 0.75)):
        pd.DataFrame({"k": [answer]}).to_parquet(tmp_path / "k.parquet")
        with closing(sqlite3.connect(tmp_path / "db")) as database:
            database.execute(f"pragma user_version = {answer}")
        monkeypatch.setenv("ANSWER", str(answer))
        assert losses(run(study(tmp_path), tmp_path / "out")) == [loss]
    assert f"{why}, which is not tracked" in " ".join(capsys.readouterr().err.split())


def test_what_libraries_read_and_what_the_code_writes_is_no_input(tmp_path):
    text = f"""
        {HERE}
        import numba, tempfile
        from sklearn.ensemble import RandomForestClassifier

        @numba.njit
        def trees(): return 2

        def make():
            with (here / "log").open("a") as log, tempfile.TemporaryDirectory() as folder:
                log.write("built")
                pathlib.Path(folder, "t").write_text("1")
                pathlib.Path(folder, "t").read_text()
            return RandomForestClassifier(trees(), n_jobs=2)
    """
    write(tmp_path / "mine.py", text)
    config = study(tmp_path, ["mine.py:make"])
    assert run(config, tmp_path / "out").facts.result_keys["d"]
    assert not run(config, tmp_path / "out").jobs


def test_nothing_advises_installing_by_the_name_that_is_anothers():
    advice = re.compile(r"(?i)bayesbench\[|\b(install|add) (-\S+ )*[`'\"]?bayesbench(?![-/\w])")
    root = PACKAGE.parent
    files = [*root.glob("*.md"), *root.glob("*.toml"), *root.glob("Makefile")]
    for folder in ("bayesbench", "docs", "examples", "scripts", ".github"):
        files += [f for f in (root / folder).rglob("*") if f.suffix in TEXT]
    found = [file.name for file in files if advice.search(file.read_text("utf-8"))]
    assert len(files) > 100 and not found
