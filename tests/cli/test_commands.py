import json

import pandas as pd
import pytest

import bayesbench
from bayesbench.learners.registry import SPECS
from bayesbench.support.paths import shipped
from tests.studies import SMALL, command, write


@pytest.mark.slow
def test_the_starter_config_runs_and_is_never_overwritten(tmp_path):
    assert command("init", cwd=tmp_path).returncode == 0
    assert command("init", cwd=tmp_path).returncode == 2
    done = command("run", "study.yaml", "--repeats", 1, cwd=tmp_path)
    assert done.returncode == 0
    assert "80 jobs to run" in done.stderr and "\x1b" not in done.stderr
    loss = pd.read_csv(tmp_path / "results/my-study/summary.csv").value[0]
    assert f"{loss:.4f}" in done.stdout.splitlines()[3]
    assert done.stdout.endswith("report.html\n")


def test_a_dry_run_counts_the_quickstarts_jobs(tmp_path):
    done = command("run", shipped("configs") / "quickstart.yaml", "--dry-run", cwd=tmp_path)
    assert "560 jobs to run" in done.stdout and not list(tmp_path.iterdir())


def test_learners_are_listed_with_parameters_and_citations():
    listing = command("learners").stdout
    assert all(f"{name}: " in listing and spec.citation in listing for name, spec in SPECS.items())
    assert "smoothing=m" in listing


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run", "absent.yaml"], "absent.yaml: No such file"),
        (["run", "a.yaml", "--learners", "AOED"], "Did you mean 'AODE'?"),
        (["run", "a.yaml", "--max-rows", "5"], "nothing is left to run"),
        (["run", "a.yaml", "--out", "a.yaml"], "Choose another `--out`"),
        (["report", "."], "`bayesbench run` wrote"),
    ],
)
@pytest.mark.slow
def test_bad_usage_exits_2_without_a_traceback(tmp_path, arguments, words):
    write(tmp_path / "a.yaml", json.dumps(SMALL))
    done = command(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr and "Traceback" not in done.stderr


def test_the_python_interface(tmp_path):
    results = bayesbench.run(SMALL, out=tmp_path, jobs=1, learners="NB", quiet=True)
    assert (len(results.summary), len(results.folds), results.failures) == (8, 24, [])
