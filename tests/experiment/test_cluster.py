"""A real dask scheduler and two workers on loopback."""

import io
import json
import shutil
import subprocess
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import psutil
import pytest
from distributed import LocalCluster
from rich.console import Console
from sklearn.dummy import DummyClassifier

from bayesbench import BayesbenchError, api
from bayesbench.storage.results import open_results
from bayesbench.workers.cluster import DaskExecutor, RunPlugin
from bayesbench.workers.executor import Limits
from tests.studies import bayesbench, errors_of_predictions, run, scores, start, wait_until, write

MINE = """
    import pathlib, sys
    sys.path.insert(0, str(pathlib.Path(__file__).parent / "lib"))
    from faulty import Dies, Guesses
    from helper import WEIGHT


    def errors(y, predicted):
        return WEIGHT * (y != predicted).sum()
"""


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, and the workers."""
    (home := tmp_path / "elsewhere").mkdir()

    def dask(*arguments):
        line = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        line += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json"]
        return psutil.Popen(line, cwd=home, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    processes = [dask("scheduler", "--port", "0")]
    try:
        file = home / "scheduler.json"
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        options = ["--nthreads", "1", "--local-directory", str(home)]
        processes += [dask("worker", *options), dask("worker", *options, "--no-nanny")]
        yield json.loads(file.read_text())["address"], processes[1:]
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                for member in (*process.children(recursive=True), process):
                    member.kill()
            process.wait()


@pytest.mark.slow
def test_a_cluster_gives_the_local_summary_although_a_worker_is_killed(tmp_path, cluster):
    address, workers = cluster
    code = tmp_path / "code"
    write(code / "mine.py", MINE)
    write(code / "lib/helper.py", "WEIGHT = 2")
    shutil.copy(Path(__file__).with_name("faulty.py"), code)
    learners = [{"learner": "code/mine.py:Guesses", "params": {"gate": str(tmp_path)}}, "NB"]
    config = {"datasets": ["balance-scale", "sklearn-iris"], "learners": learners, "report": []}
    config |= {"protocol": {"kind": "bias_variance", "repeats": 6}}
    own = {"metric": "code/mine.py:errors", "lower_is_better": True}
    config |= {"metrics": ["zero_one_loss", "rmse", "variance", own]}
    config |= {"predictions": True}
    dying = {"learner": "code/mine.py:Dies", "skip": "balance-scale"}
    write(tmp_path / "a.yaml", json.dumps(config))

    client = start("run", "a.yaml", "--backend", "dask", "--scheduler", address, cwd=tmp_path)
    arrivals = tmp_path / "arrivals"

    def have_both_arrived():
        assert client.poll() is None, client.communicate()
        return arrivals.exists() and len(set(arrivals.read_text().split())) == 2

    wait_until(have_both_arrived)
    code.rename(tmp_path / "hidden")  # the workers must live on their own copies
    workers[1].kill()
    (tmp_path / "open").touch()
    _, messages = client.communicate(timeout=240)
    assert client.returncode == 0, messages
    (tmp_path / "hidden").rename(code)
    local = run(tmp_path / "a.yaml", tmp_path / "local")
    assert (
        scores(open_results(tmp_path / "results/a")) == scores(local) and len(scores(local)) == 16
    )
    remote = open_results(tmp_path / "results/a")
    errors = errors_of_predictions(remote)
    assert len(errors) == 4 and errors.items() <= scores(remote).items()
    assert remote.predictions("balance-scale").equals(local.predictions("balance-scale"))

    write(
        tmp_path / "a.yaml",
        json.dumps(
            config | {"learners": [dying, "NB"], "protocol": {"folds": 2}, "metrics": ["rmse"]}
        ),
    )
    done = bayesbench("run", tmp_path / "a.yaml", "--scheduler", address, "--out", tmp_path / "b")
    assert done.exit_code == 1 and "Dies on sklearn-iris (2 of 2 jobs)" in done.stderr
    assert set(open_results(tmp_path / "b").summary.learner) == {"NB"}

    class Constant(DummyClassifier):  # no worker can import it
        def predict_proba(self, X):
            return np.eye(3)[[0] * len(X)]

    study = {"datasets": "sklearn-iris", "learners": [Constant()], "protocol": {"folds": 2}}
    results = api.run(study | {"report": []}, scheduler=address, out=tmp_path / "c")
    assert scores(results)["sklearn-iris", "Constant", "rmse"] == pytest.approx(2 / 3)


def test_a_run_whose_last_worker_has_gone_ends_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr("bayesbench.workers.cluster._PATIENCE", 0.0)
    said = io.StringIO()
    address = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=1, processes=False, protocol="tcp", **address) as local:
        started = threading.Event()
        monkeypatch.setattr(RunPlugin, "run", lambda *_: started.set() or gone.wait(60))
        gone = threading.Event()
        executor = DaskExecutor(local.scheduler_address, Limits(), tmp_path, Console(file=said))
        with pytest.raises(BayesbenchError, match="no other has joined"), closing(executor):
            for _ in executor.run([[None]], tmp_path):
                if started.is_set() and not gone.is_set():
                    [worker] = local.workers.values()
                    local.sync(worker.close, executor_wait=False)
                    gone.set()
    assert said.getvalue().count("last worker has gone") == 1


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--backend", "dask"], "needs --scheduler"),
        (["--backend", "loky", "--scheduler", "tcp://127.0.0.1:1"], "goes with --backend dask"),
        (["--memory-limit", "4"], "Write it like 4GB"),
    ],
)
def test_faulty_options_are_refused(flags, words):
    done = bayesbench("run", "a.yaml", *flags)
    assert done.exit_code == 2 and words in done.stderr
