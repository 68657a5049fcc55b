"""`pack` takes the code as it ran, nothing of the machine, and refuses what it cannot carry."""

import re
import shutil
import subprocess
import sys
from importlib import invalidate_caches, metadata
from pathlib import Path

import pandas as pd
import pytest

import bayesbench as package
from bayesbench import BayesbenchError
from bayesbench.artifact.archive import read_index
from bayesbench.artifact.privacy import check_no_path
from bayesbench.artifact.requirements import needs_of
from bayesbench.artifact.unpacking import edited_files
from tests.artifact.projects import (
    HELPER,
    LEARNER,
    ROWS,
    STUDY,
    edit,
    holding,
    members,
    project,
    unpacked,
)
from tests.studies import bayesbench, command, run, scores, write

slow = pytest.mark.slow
FIXTURES = Path(__file__).parents[1] / "fixtures"
READER = """
    import os
    from pathlib import Path
    from mine import Nearest

    class Reader(Nearest):
        def __init__(self, file="", factors=None):
            self.file, self.factors = file, factors

        def fit(self, X, y):
            self.scale = float({reading}) * (self.factors or {{0: 1}})[0]
            return super().fit(X * self.scale, y)
    """
PARTS = """
    from pathlib import Path
    import numpy as np

    def hits(y_true, y_pred):
        return np.mean(y_true == y_pred)

    class Halved:
        def fit(self, X, y=None):
            return self

        def transform(self, X):
            return X / 2

    class Listed:
        def split(self, X, y):
            every = int((Path(__file__).parent / "every.txt").read_text())
            for start in range(every):
                tested = np.arange(len(y)) % every == start
                yield ~tested, tested
    """


def with_reader(folder, reading, params="{}"):
    write(folder / "reader.py", READER.format(reading=reading))
    entry = f"{{learner: 'reader.py:Reader', params: {params}}}"
    return project(folder, STUDY.replace("mine.py:Nearest, NB", entry))


def test_a_path_of_this_machine_is_found_and_no_other(tmp_path):
    for text in (f"open('{tmp_path}/k.txt')", f"file://{tmp_path}", f"# {Path.home()}"):
        with pytest.raises(BayesbenchError, match=r"mine\.py would hold a path of this machine"):
            check_no_path("mine.py", text.encode())
    plain = f"#!/usr/bin/env python\na/b, /no/such, https://localhost{tmp_path}"
    assert check_no_path("mine.py", plain.encode()) is None


def test_another_file_is_never_overwritten(tmp_path):
    file = write(tmp_path / "a.zip", "mine")
    done = bayesbench("pack", tmp_path, "--out", file)
    assert done.exit_code == 2 and "is no artifact" in done.output and file.read_text() == "mine"


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_folder_of_an_older_release_is_refused(tmp_path, release):
    study = shutil.copytree(FIXTURES / f"release-{release}/study", tmp_path / "study")
    manifest = min(study.rglob("manifest.json"), key=lambda file: len(file.parts))
    with pytest.raises(BayesbenchError, match="another version of bayesbench"):
        package.pack(manifest.parent, out=tmp_path / "a.zip")
    assert not (tmp_path / "a.zip").exists()


@slow
def test_everything_at_once_through_real_workers(tmp_path, monkeypatch):
    work, far, home = tmp_path / "work", tmp_path / "far-away", tmp_path / "home-of-ada"
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("A_TOKEN", "s3cret-value")
    project(far)
    write(far / "reader.py", READER.format(reading="open(self.file).read() + open('k').read()"))
    write(home / "parts.py", PARTS)
    write(home / "every.txt", "3")
    write(home / "data/rows.csv", ROWS)
    write(far / "scale.txt", "1.")
    write(work / "k", "5")
    write(
        work / "configs/base.yaml",
        f"""
        datasets: [~/data/rows.csv, {{path: ../../far-away/rows.csv, name: again}}, sklearn-iris]
        learners:
          - learner: {far}/reader.py:Reader
            params: {{file: {far}/scale.txt, factors: {{0: 2}}}}
          - learner: sklearn.tree:DecisionTreeClassifier
            tune: {{max_depth: [1, 2]}}
          - {{learner: KDB, grid: {{k: [0, 1]}}}}
        metrics: [zero_one_loss, {{metric: '~/parts.py:hits', lower_is_better: false}}]
        protocol: {{folds: 2}}
        """,
    )
    write(
        work / "configs/main.yaml",
        """
        extends: base.yaml
        preprocess: {discretize: {method: equal_width, bins: 3}}
        variants:
          stepped: {preprocess: {steps: ['~/parts.py:Halved'], discretize: mdl}}
          listed: {protocol: {kind: '~/parts.py:Listed'}}
        vary: {seed: [2, 3]}
        report: [{kind: table, metric: balanced_accuracy}]
        """,
    )
    done = command("run", "configs/main.yaml", "-j", 1, cwd=work)
    assert done.returncode == 0, done.stderr
    file = tmp_path / "a.zip"
    done = command("pack", work / "results/main", "--out", file, "--with-data")
    assert done.returncode == 0, done.stderr
    original = package.open_results(work / "results/main")
    assert len(original.summary) and all(len(v.summary) for v in original.variants.values())
    for folder in (work, far, home):
        shutil.rmtree(folder)
    private = tmp_path.name, "far-away", "home-of-ada", "~/parts", "s3cret", sys.prefix, "file://"
    assert holding(file, *private, "pypi", "index-url") == []
    done = command("verify", file, "-j", 1, "--offline")
    assert done.returncode == 0 and "Reran 88 of 88 jobs" in done.stdout, done.stdout + done.stderr

    folder = unpacked(file, tmp_path / "a")
    assert bayesbench("report", folder / "results/main").exit_code == 0
    index = read_index(folder, folder)
    assert list(edited_files(index, folder)) == []
    edit(folder / "results/main/manifest.json", '"seed": 1', '"seed": 2')
    assert list(edited_files(index, folder)) == ["results/main/manifest.json has been edited"]
    monkeypatch.chdir(folder / "studies/main")
    again = run("study.yaml", tmp_path / "again")
    assert scores(again) == scores(original)
    assert {name: scores(each) for name, each in again.variants.items()} == {
        name: scores(each) for name, each in original.variants.items()
    }


@slow
@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("helper.py", "** 2", "** 4", "the code of Reader"),
        ("k.txt", "1", "2", "k.txt, which Reader read, has changed"),
        ("parts.py", "==", "!=", "the metric hits has changed"),
        ("step.py", "/ 2", "/ 3", "a step, the discretizer or the splitter of NB"),
        ("rows.csv", "0.25", "0.5", "rows has the fingerprint"),
    ],
)
def test_an_edit_since_the_run_is_refused(tmp_path, file, old, new, said):
    with_reader(tmp_path, "Path(__file__).with_name('k.txt').read_text()")
    for name, text in {"k.txt": "1", "parts.py": PARTS, "step.py": PARTS}.items():
        write(tmp_path / name, text)
    study = """
        datasets: [rows.csv]
        learners: [reader.py:Reader, {learner: NB, preprocess: {steps: [step.py:Halved]}}]
        metrics: [{metric: parts.py:hits, lower_is_better: false}]
        protocol: {folds: 2}
        report: []
        """
    folder = run(write(tmp_path / "study.yaml", study), tmp_path / "results/study").folder
    edit(tmp_path / file, old, new)
    with pytest.raises(BayesbenchError, match=rf"(?s){said}.*run the study again"):
        package.pack(folder, out=tmp_path / "a.zip")


@slow
def test_a_file_that_the_code_read_is_own_data_and_needs_the_store(tmp_path, in_process):
    config = with_reader(tmp_path, "(Path(__file__).parent / 'in/k.txt').read_text()")
    write(tmp_path / "in/k.txt", "1.0625")
    folder = run(config, tmp_path / "results/study").folder
    file = package.pack(folder, out=tmp_path / "a.zip")
    assert not holding(file, "1.0625") and package.verify(file, data=tmp_path / "in")
    with pytest.raises(BayesbenchError, match="is not the file that the study's code read"):
        package.verify(file, data=write(tmp_path / "other/k.txt", "2"))
    assert package.verify(package.pack(folder, out=file, with_data=True))
    before = file.read_bytes()
    assert package.pack([folder], out=file, with_data=True).read_bytes() == before
    (folder / "store.sqlite").unlink()
    with pytest.raises(BayesbenchError, match=r"only store\.sqlite records"):
        package.pack(folder, out=file)
    assert file.read_bytes() == before


@slow
@pytest.mark.parametrize(
    ("reading", "said"),
    [
        ("os.environ['A_SCALE']", "read the environment variable A_SCALE"),
        ("open('{folder}/k.txt').read()", "a path that another machine lacks"),
        ("len('{folder}')", "reader.py would hold a path of this machine"),
        ("len(os.listdir(Path(__file__).parent / 'in'))", "does not read unread.txt"),
    ],
)
def test_code_that_depends_on_the_machine_is_refused(tmp_path, monkeypatch, reading, said):
    monkeypatch.setenv("A_SCALE", "2")
    write(tmp_path / "k.txt", "1")
    write(tmp_path / "in/unread.txt", "")
    results = run(with_reader(tmp_path, reading.format(folder=tmp_path)), tmp_path / "results")
    with pytest.raises(BayesbenchError, match=said):
        package.pack(results.folder, out=tmp_path / "a.zip")


@slow
def test_a_variable_that_was_unset_is_unset_again(tmp_path, monkeypatch, in_process):
    results = run(with_reader(tmp_path, "os.environ.get('A_SCALE', 1)"), tmp_path / "results")
    file = package.pack(results.folder, out=tmp_path / "a.zip")
    monkeypatch.setenv("A_SCALE", "-3")
    assert package.verify(file)


@slow
def test_texts_of_failures_and_warnings_are_left_out(tmp_path, monkeypatch, in_process):
    monkeypatch.setenv("A_TOKEN", "s3cret")
    noisy = """
        import os, warnings
        from mine import Nearest

        class Fails(Nearest):
            def fit(self, X, y):
                raise ValueError(f"{__file__} {os.environ['A_TOKEN']}")

        class Warns(Nearest):
            def fit(self, X, y):
                warnings.warn(f"{__file__}: (a row): {X[0, 0] * 1000:.0f}ish")
                return super().fit(X, y)
        """
    write(tmp_path / "fails.py", noisy)
    write(tmp_path / "warns.py", noisy)
    study = STUDY.replace("mine.py:Nearest, NB", "fails.py:Fails, 'warns.py:Warns'")
    edit(tmp_path / "warns.py", "os.environ['A_TOKEN']", "1")
    results = run(project(tmp_path, study), tmp_path / "results")
    assert "s3cret" in str(results.manifest) and "00ish" in str(results.manifest)
    file = package.pack(results.folder, out=tmp_path / "a.zip")
    assert holding(file, tmp_path.name, "s3cret", "00ish") == []
    found = package.verify(file)
    assert not found and "Fails on sklearn-iris failed in the recorded run" in found.differences[0]


@slow
def test_a_partial_run_and_reuse_and_two_studies_of_one_name(tmp_path, in_process):
    study = STUDY.replace("sklearn-iris", "sklearn-iris, rows.csv").replace("3}", "3, repeats: 2}")
    config = project(tmp_path / "a", study)
    whole = run(config, tmp_path / "a/results")
    part = run(config, whole.folder, datasets=["sklearn-iris"], learners=["Nearest"], repeats=1)
    assert part.folder.name == "partial"
    reusing = run(project(tmp_path / "b", f"{STUDY}reuse: {whole.folder}"), tmp_path / "b/results")
    assert not reusing.jobs
    file = package.pack(part.folder, reusing.folder, out=tmp_path / "a.zip")
    assert not holding(file, tmp_path.name)
    assert package.verify(file).n_rerun == len(in_process.jobs) == 3 + 6


@slow
def test_every_file_of_a_dataset_and_of_a_report_item_is_packed(tmp_path, monkeypatch, in_process):
    study = """
        datasets: [{path: ./rows.csv, test: ../test.csv}, pair.data, secret]
        learners: ['mine:Nearest']
        protocol: {folds: 2}
        report: [{kind: 'item.py:means'}]
        """
    work, body = project(tmp_path / "work", study).parent, ROWS.partition("\n")[2]
    write(tmp_path / "test.csv", ROWS.replace(".25", ".3"))
    write(work / "pair.data", body)
    write(work / "pair.names", "sick, well.\nx: continuous.\nz: continuous.\n")
    header = "@attribute x real\n@attribute z real\n@attribute class {sick,well}\n@data\n"
    write(tmp_path / "copies/secret.arff", f"@relation r\n{header}{body}")
    write(work / "item.py", "def means(scores):\n    return scores.mean().to_frame('mean')\n")
    monkeypatch.setenv("BAYESBENCH_DATA_DIR", "copies")
    folder = run(work / "study.yaml", work / "results").folder
    file = package.pack(folder, out="a.zip", with_data=True, config=work / "study.yaml")
    shutil.rmtree(work)
    shutil.rmtree("copies")
    assert "studies/study/item.py" in members(file.read_bytes()) and package.verify(file)


@slow
def test_a_challenge(tmp_path, in_process):
    project(tmp_path)
    options = {"paper": "kdf", "datasets": "tic-tac-toe", "learners": "NB", "jobs": 1}
    results = package.challenge("mine.py:Nearest", **options)
    file = package.pack(results.folder, out=tmp_path / "a.zip")
    (tmp_path / "mine.py").unlink()
    assert package.verify(file)
    assert {job.task.learner.attribute for job in in_process.jobs} == {"Nearest", "NB"}


@slow
def test_a_study_from_python(tmp_path, monkeypatch, in_process):
    from sklearn.linear_model import RidgeClassifier

    write(tmp_path / "lib/adas/__init__.py", LEARNER.replace("from helper", "from .helper"))
    write(tmp_path / "lib/adas/helper.py", HELPER)
    write(tmp_path / "rows.csv", ROWS)
    keys = {"datasets": ["sklearn-iris"], "protocol": {"folds": 2}, "report": []}
    for number, objects in enumerate(
        [
            {"learners": [RidgeClassifier(alpha=2)]},
            {"learners": ["NB"], "datasets": [pd.read_csv(tmp_path / "rows.csv")]},
        ]
    ):
        with pytest.raises(BayesbenchError, match="was run with a Python object"):
            package.pack(run(keys | objects, f"objects-{number}").folder, out="a.zip")
    with monkeypatch.context() as patch:
        patch.syspath_prepend(tmp_path / "lib")
        results = run(keys | {"learners": ["adas:Nearest", RidgeClassifier]}, "results")
        file = package.pack(results.folder, out="a.zip")
        edit(tmp_path / "lib/adas/helper.py", "return", "return -")  # which must not be run
        assert package.verify(file)
    assert "studies/study/modules/adas/helper.py" in members(file.read_bytes())
    assert command("verify", file.resolve(), "-j", 1).returncode == 0


@slow
def test_the_requirements_are_exact_and_name_no_place(tmp_path, monkeypatch):
    site = tmp_path / "site-packages"
    wants = "Requires-Dist: bayesbench\nRequires-Dist: toolz\n"
    about = {
        "METADATA": "Name: lab-tools\nVersion: 1.5\n" + wants,
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "direct_url.json": f'{{"url": "{tmp_path.as_uri()}", "dir_info": {{}}}}',
    }
    files = {f"lab_tools-1.5.dist-info/{name}": text for name, text in about.items()}
    files["lab_tools.py"] = "X = 1\n"
    files["lab_tools-1.5.dist-info/RECORD"] = "".join(f"{name},,\n" for name in files)
    for name, text in files.items():
        write(site / name, text)
    monkeypatch.syspath_prepend(site)
    invalidate_caches()
    needs = needs_of(["lab_tools", "lightgbm"])
    ours, theirs, *pins = needs.text.split()
    assert ours == f"./wheels/bayesbench-{package.__version__}-py3-none-any.whl"
    assert theirs == "./wheels/lab_tools-1.5-py3-none-any.whl"
    assert all(re.fullmatch(r"[a-z0-9-]+==[\w.]+", pin) for pin in pins)
    wanted = ("lightgbm", "toolz", "numpy", "beautifulsoup4", "soupsieve")
    assert {f"{name}=={metadata.version(name)}" for name in wanted} <= set(pins)
    assert not [pin for pin in pins if pin.startswith(("bayesbench", "pytest", "lab"))]
    for path, content in needs.wheels.items():
        assert not any(str(tmp_path).encode() in each for each in members(content).values())
        (tmp_path / Path(path).name).write_bytes(content)
    install = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile"]
    subprocess.run([*install, "-t", tmp_path / "installed", *tmp_path.glob("*.whl")], check=True)
    assert (tmp_path / "installed/lab_tools.py").read_text() == "X = 1\n"
    assert (tmp_path / "installed/bayesbench/_shipped/datasets/catalog.yaml").is_file()
