"""The package as a user gets it: built, installed elsewhere, and used as the manual says."""

import os
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import pandas as pd
import pytest

from tests.programs import needs_latex
from tests.reference import DATA, needs_reference

pytestmark = [pytest.mark.install, needs_reference]
ROOT = Path(__file__).parents[1]


def call(*line, **options):
    done = subprocess.run(list(map(str, line)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


class Environment:
    def __init__(self, folder):
        self.folder = folder
        call(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder / "dist", ROOT)
        call(sys.executable, "-m", "venv", folder / "venv")
        self.programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        self.variables = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
        self.variables["PATH"] = f"{self.programs}{os.pathsep}{os.environ['PATH']}"
        self.variables["BAYESBENCH_DATA_DIR"] = str(DATA.resolve())
        self.install("-c", ROOT / "constraints.txt", next(folder.glob("dist/*.whl")))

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


def first_steps(environment, folder):
    before = environment.files()
    steps = (
        "bayesbench init; bayesbench run study.yaml; bayesbench replicate ande --datasets iris,wine"
    )
    environment.shell(steps, folder)
    assert (folder / "results/my-study/report.html").exists()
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


def test_a_git_url(environment, tmp_path):
    with tarfile.open(next(environment.folder.glob("dist/*.tar.gz"))) as archive:
        archive.extractall(tmp_path / "source", filter="data")
    [source] = (tmp_path / "source").iterdir()
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for step in (["init"], ["add", "."], ["commit", "-m", "All"]):
        call(*git, *step)
    environment.install("--force-reinstall", "--no-deps", f"git+{source.as_uri()}")
    first_steps(environment, tmp_path)
