"""The package as a user gets it: built, installed elsewhere, and used as the manual says."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
from pathlib import Path

import pandas as pd
import pytest

from tests.artifact.projects import STUDY, holding, project, unpacked
from tests.data.stand_in import StandIn
from tests.programs import needs_latex
from tests.reference import DATA, needs_reference

pytestmark = [pytest.mark.install, needs_reference]
ROOT = Path(__file__).parents[1]


def call(*line, **options):
    done = subprocess.run(list(map(str, line)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


class Environment:
    def __init__(self, folder, constraints=ROOT / "constraints.txt"):
        self.folder = folder
        call(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder / "dist", ROOT)
        call(sys.executable, "-m", "venv", folder / "venv")
        self.programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        self.variables = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
        self.variables["PATH"] = f"{self.programs}{os.pathsep}{os.environ['PATH']}"
        self.variables["BAYESBENCH_DATA_DIR"] = str(DATA.resolve())
        self.install("-c", constraints, next(folder.glob("dist/*.whl")))

    def install(self, *arguments):
        call(self.programs / "python", "-m", "pip", "install", *arguments)

    def shell(self, script, folder):
        return call("bash", "-euc", script, cwd=folder, env=self.variables)

    def files(self):
        package = next(self.folder.glob("venv/**/site-packages/bayesbench"))
        return {file: file.stat().st_mtime_ns for file in package.rglob("*")}


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """With the wheel installed, which `build` makes from the source distribution."""
    return Environment(tmp_path_factory.mktemp("installed"))


def first_block(page, language):
    text = (ROOT / "docs" / f"{page}.md").read_text("utf-8")
    return re.search(rf"(?ms)^```{language}\n(.*?)^```", text)[1]


def first_steps(environment, folder):
    before = environment.files()
    (folder / "mine.py").write_text(first_block("tutorial", "python"), "utf-8")
    (folder / "table.txt").write_text(first_block("diagnose", "text"), "utf-8")
    steps = """
        bayesbench init
        bayesbench run study.yaml
        bayesbench challenge mine.py:Agreement --paper kdf --max-rows 200 --out results/mine
        bayesbench diagnose table.txt --metric accuracy --repeats 10 --out diagnosis
        bayesbench replicate ande --datasets iris,wine
        """
    assert "The numbers fit 3 equal-width bins" in environment.shell(steps, folder)
    assert (folder / "results/my-study/report.html").exists()
    assert {"Agreement", "KDF"} < set(pd.read_csv(folder / "results/mine/summary.csv").learner)
    cells = pd.read_csv(folder / "results/ande/cells.csv")
    assert len(cells) == 2 * 9 * 6 and (cells.verdict == "reproduced").sum() > 50
    assert environment.files() == before  # so an install may be read-only


def test_the_wheel(environment, tmp_path):
    assert "py.typed" in {file.name for file in environment.files()}
    first_steps(environment, tmp_path)


@needs_latex
@pytest.mark.parametrize(
    ("page", "product"), [("tutorial", "paper.pdf"), ("own-data", "aode.joblib")]
)
def test_a_page_of_the_manual_works_as_written(environment, tmp_path, page, product):
    text = (ROOT / "docs" / f"{page}.md").read_text("utf-8")
    for file, language, block in re.findall(r"(?ms)(?:`(\S+)`:\n\n)?^```(\w+)\n(.*?)^```", text):
        if file:
            (tmp_path / file).write_text(block, "utf-8")
        elif language == "sh":
            environment.shell(block, tmp_path)
    assert (tmp_path / product).stat().st_size > 1000


def test_an_artifact_is_verified_in_a_new_environment_by_its_readme(environment, tmp_path):
    project(tmp_path / "work", STUDY.replace("sklearn-iris", "sklearn-iris, rows.csv"))
    steps = """
        bayesbench run study.yaml -j 1
        bayesbench pack results/study --out ../artifact.zip --with-data
        """
    environment.shell(steps, tmp_path / "work")
    shutil.rmtree(tmp_path / "work")
    assert holding(tmp_path / "artifact.zip", tmp_path, environment.folder, ROOT, "file://") == []
    folder = unpacked(tmp_path / "artifact.zip", tmp_path / "reviewer")
    [commands] = re.findall(r"(?ms)^```sh\n(.*?)^```", (folder / "README.md").read_text("utf-8"))
    said = environment.shell(f"{commands}command -v bayesbench", folder)
    assert "Verified. Reran 12 of 12 jobs" in said and "Versions that changed" not in said
    assert Path(said.splitlines()[-1]).is_relative_to(folder)


def test_the_lowest_versions_that_are_declared(tmp_path):
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    lowest = tmp_path / "lowest.txt"
    lowest.write_text("\n".join("==".join(re.split(">=|,", need)[:2]) for need in needs))
    environment = Environment(tmp_path, lowest)
    (tmp_path / "study.yaml").write_text(
        """
        datasets: [sklearn-iris, sklearn-wine, {openml: 7}, {uci: 7}]
        learners: [NB, {name: Laplace, learner: NB, params: {smoothing: laplace}}]
        protocol: {folds: 2}
        report: [{kind: table}, {kind: win_draw_loss}, {kind: timing}]
        """
    )
    (tmp_path / "scores.csv").write_text(
        "dataset,A,B,C\n" + "".join(f"d{n},0.{n}1,0.{n}2,0.{n}3\n" for n in range(1, 9))
    )
    rows = "a,p\nb,q\n" * 10
    with StandIn() as server:
        header = "@relation r\n@attribute x {a,b}\n@attribute class {p,q}\n@data\n"
        server.add_openml(7, "first", header + rows)
        columns = [("x", "Feature", "Categorical"), ("y", "Target", "Binary")]
        server.add_uci(7, "second", "x,y\n" + rows, columns)
        folders = ("BAYESBENCH_CACHE_DIR", "XDG_CONFIG_HOME", "OPENML_CACHE_DIR")
        environment.variables |= server.variables | {f: str(tmp_path / f.lower()) for f in folders}
        environment.shell("bayesbench run study.yaml -j 1 --out results", tmp_path)
    summary = pd.read_csv(tmp_path / "results/summary.csv").query("metric == 'zero_one_loss'")
    losses = summary.groupby("dataset").value.max()
    assert len(summary) == 8 and losses["first"] == losses["second"] == 0 and losses.max() < 0.15
    assert "Laplace" in (tmp_path / "results/report.html").read_text("utf-8")
    assert list(tmp_path.glob("results/**/*.pdf"))
    compare = "bayesbench compare scores.csv --lower-is-better"
    assert "Friedman" in environment.shell(compare, tmp_path)


def test_a_git_url(environment, tmp_path):
    with tarfile.open(next(environment.folder.glob("dist/*.tar.gz"))) as archive:
        archive.extractall(tmp_path / "source", filter="data")
    [source] = (tmp_path / "source").iterdir()
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for step in (["init"], ["add", "."], ["commit", "-m", "All"]):
        call(*git, *step)
    environment.install("--force-reinstall", "--no-deps", f"git+{source.as_uri()}")
    first_steps(environment, tmp_path)
