"""The rules of the design, as docs/architecture.md states them."""

import json
import os
import pickle
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import numba
import numpy as np
import pandas as pd
import pytest
from numba.core.dispatcher import Dispatcher

from bayesbench.support.paths import PACKAGE
from bayesbench.workers.executor import Compiling, Finished, Limits, Started
from bayesbench.workers.fitting import Clock
from bayesbench.workers.pool import Pool
from tests.studies import SMALL, command, planned, run, scores, write

KERNEL_LINE = "return (f + pseudocount + mass / k) / (n + pseudocount * k + mass)"
RANDOM_TREE = {"name": "Tree", "learner": "sklearn.tree:ExtraTreeClassifier"}
MINE = """
    import numpy as np
    from helper import CHOICE

    class Mine:
        def fit(self, X, y):
            return self

        def predict(self, X):
            return np.full(len(X), CHOICE)
"""


def stored(folder):
    with closing(sqlite3.connect(folder / "store.sqlite")) as store:
        return store.execute("SELECT scores, labels FROM jobs").fetchall()


@pytest.mark.slow
def test_results_are_the_same_for_any_workers_order_or_subset(tmp_path):
    config = SMALL | {"learners": ["NB", "AODE", RANDOM_TREE]}
    config |= {"protocol": {"kind": "bias_variance", "repeats": 3}}
    write(tmp_path / "a.yaml", json.dumps(config))
    texts = []
    for jobs in (1, 2):
        assert command("run", "a.yaml", "--jobs", jobs, "--out", jobs, cwd=tmp_path).returncode == 0
        lines = (tmp_path / str(jobs) / "summary.csv").read_text().splitlines()
        texts.append([line for line in lines if "_time," not in line])
    assert texts[0] == texts[1]

    whole = scores(run(config, tmp_path / "1"))
    reverse = config | {key: config[key][::-1] for key in ("datasets", "learners")}
    assert scores(run(reverse, tmp_path / "reverse")) == whole
    part = scores(run(config, tmp_path / "part", datasets=["tic-tac-toe"], learners=["Tree"]))
    assert len(part) == 4 and part.items() <= whole.items()
    assert scores(run(config | {"seed": 2}, tmp_path / "seed")) != whole


def test_only_what_is_new_runs(tmp_path):
    def new_jobs(changes, **selection):
        return len(run(SMALL | changes, tmp_path, **selection).jobs)

    assert new_jobs({}) == 12
    assert new_jobs({}) == 0
    assert new_jobs({"learners": ["AODE", {"name": "Renamed", "learner": "NB"}]}) == 0
    assert new_jobs({"report": [{"kind": "table", "metric": "macro_f1"}]}) == 0
    assert new_jobs({"learners": ["NB", "AODE", "A2DE"]}) == 6
    assert new_jobs({"datasets": ["sklearn-iris", "sklearn-wine"]}) == 6
    assert new_jobs({"protocol": {"folds": 3, "repeats": 3}}) == 24
    assert new_jobs({"learners": [{"learner": "NB", "params": {"m": 2}}]}) == 6
    assert new_jobs({"preprocess": {"discretize": "equal_width"}}) == 6  # one set is all nominal
    assert new_jobs({"seed": 2}) == 12
    assert new_jobs({}, rerun=["NB"]) == 6


@pytest.mark.slow
def test_an_edit_to_data_or_to_a_users_imports_reruns_their_jobs(tmp_path):
    data = write(tmp_path / "d.csv", "x,class\n" + "a,p\nb,q\nb,q\n" * 4)
    write(tmp_path / "mine.py", MINE)
    write(tmp_path / "helper.py", "CHOICE = 0")
    write(
        tmp_path / "a.yaml",
        "{datasets: [d.csv], learners: [mine.py:Mine], report: [], protocol: {folds: 2}}",
    )

    def loss():
        assert command("run", "a.yaml", "--jobs", 1, cwd=tmp_path).returncode == 0
        return pd.read_csv(tmp_path / "results/a/summary.csv").value[0]

    assert loss() == pytest.approx(2 / 3)
    write(tmp_path / "helper.py", "CHOICE = 1")
    assert loss() == pytest.approx(1 / 3)
    data.write_text(data.read_text().replace("a,p", "a,q", 1))
    assert loss() == pytest.approx(1 / 4)


@pytest.mark.slow
def test_an_edit_to_a_shared_kernel_changes_the_stored_result_and_one_to_the_report_does_not(
    tmp_path,
):
    copy = tmp_path / "bayesbench"
    shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(PACKAGE.parent / "datasets", tmp_path / "datasets")
    write(
        tmp_path / "a.yaml", json.dumps(SMALL | {"datasets": ["tic-tac-toe"], "learners": ["NB"]})
    )

    def run_copy():
        done = command("run", "a.yaml", "--jobs", 1, cwd=tmp_path)  # finds the copy first
        assert done.returncode == 0, done.stderr
        summary = pd.read_csv(tmp_path / "results/a/summary.csv", index_col="metric")
        return done.stderr, summary.value["rmse"]

    _, before = run_copy()
    for file in ("report/items/score_table.py", "config/report.py", "stats/records.py"):
        (copy / file).write_text((copy / file).read_text() + "# edited\n")
    messages, same = run_copy()
    assert "0 jobs to run" in messages and same == before

    kernel = copy / "counts" / "_smoothing.py"
    source = kernel.read_text()
    assert KERNEL_LINE in source
    kernel.write_text(
        source.replace(KERNEL_LINE, KERNEL_LINE.replace("pseudocount", "(pseudocount + 5000)"))
    )
    messages, after = run_copy()
    assert "3 jobs to run" in messages and abs(after - before) > 1e-3


def test_an_outside_packages_version_is_in_the_key(tmp_path, monkeypatch):
    config = SMALL | {"learners": ["NB", RANDOM_TREE]}
    run(config, tmp_path)
    monkeypatch.setattr("bayesbench.usercode.snapshot._version", lambda name: "99")
    assert {job.task.learner.attribute for job in run(config, tmp_path).jobs} == {
        "ExtraTreeClassifier"
    }


def test_a_job_stores_metrics_and_labels_but_no_probabilities(tmp_path):
    config = SMALL | {"datasets": [{"generator": "led", "rows": 8000}], "learners": ["NB"]}
    config |= {"protocol": {"kind": "bias_variance", "repeats": 2}}
    run(config, tmp_path)
    for text, labels in stored(tmp_path):
        assert {"accuracy", "macro_f1", "log_loss"} <= json.loads(text).keys()
        assert len(text) + len(labels) < 4000  # under a byte for each test row
    assert not run(config | {"metrics": ["cll", "variance"]}, tmp_path).jobs
    with_auc = run(config | {"metrics": ["auc"]}, tmp_path)
    assert len(with_auc.jobs) == 4 and scores(with_auc)["led-8000", "NB", "auc"] > 0.9


def test_jobs_are_small_longest_first_and_reported_as_they_start_and_end(tmp_path):
    config = SMALL | {"datasets": ["sklearn-iris", {"generator": "led", "rows": 50_000}]}
    events = []

    class Watched(Pool):
        def run(self, batches, folder):
            assert max(len(pickle.dumps(batch)) for batch in batches) < 2000
            for news in super().run(batches, folder):
                events.extend(event for event in news if not isinstance(event, Compiling))
                yield news

    pool = Watched(1, Limits(), tmp_path / "scratch")
    with planned(config | {"learners": ["NB"]}, tmp_path, pool) as study:
        study.run()
    assert [type(event) for event in events] == [Started, Finished] * 6
    small, large = (each.dataset.fingerprint for each in study.plans[0].datasets)
    assert [event.job.task.data for event in events[::2]] == [large] * 3 + [small] * 3


@pytest.mark.slow
def test_the_progress_line_says_when_kernels_are_compiled(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("BAYESBENCH_CACHE_DIR", str(tmp_path / "cache"))
    config = SMALL | {"datasets": ["tic-tac-toe"], "learners": ["sklearn.dummy:DummyClassifier"]}
    for out, is_cold in (("first", True), ("second", False)):
        with planned(config, tmp_path / out, Pool(1, Limits(), tmp_path / "scratch")) as study:
            study.run()
        assert ("0/3 jobs, compiling" in capsys.readouterr().err) == is_cold


def test_finished_jobs_survive_an_interruption(tmp_path, monkeypatch):
    from tests.studies import InProcess

    class Interrupted(InProcess):
        def run(self, batches, folder):
            for news in super().run(batches, folder):
                if len(self.jobs) > 5:
                    raise KeyboardInterrupt
                yield news

    with pytest.raises(KeyboardInterrupt), planned(SMALL, tmp_path, Interrupted()) as study:
        study.run()
    assert len(run(SMALL, tmp_path).jobs) == 7


@pytest.mark.slow
def test_a_worker_has_one_math_thread_and_leaves_the_store_alone(tmp_path):
    write(tmp_path / "mine.py", """
        import sys
        import numpy as np
        from threadpoolctl import threadpool_info

        class Mine:
            def fit(self, X, y):
                assert {pool["num_threads"] for pool in threadpool_info()} == {1}
                assert "bayesbench.storage.store" not in sys.modules

            def predict(self, X):
                return np.zeros(len(X), int)
    """)  # fmt: skip
    write(tmp_path / "a.yaml", json.dumps(SMALL | {"learners": ["mine.py:Mine"]}))
    done = command(
        "run", "a.yaml", "-j", 1, cwd=tmp_path, env=os.environ | {"OMP_NUM_THREADS": "2"}
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("arguments", "absent"),
    [
        (["run", "a.yaml", "--dry-run"], {"sklearn", "numba", "matplotlib"}),
        (["--help"], {"numpy", "pydantic", "rich", "yaml"}),
    ],
)
def test_planning_and_help_import_nothing_heavy(tmp_path, arguments, absent):
    write(tmp_path / "a.yaml", json.dumps(SMALL))
    script = "import atexit, sys, bayesbench.cli; atexit.register(lambda: print(*sys.modules))"
    script += f"; bayesbench.cli.main({arguments})"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    modules = set(done.stdout.splitlines()[-1].split())
    assert "click" in modules and not absent & modules
    assert not (tmp_path / "results").exists()


def test_a_learners_time_is_its_own_fit_and_prediction(tmp_path, monkeypatch):
    """On a clock that only the test moves, so that nothing here depends on speed."""
    write(tmp_path / "mine.py", """
        import time
        import numpy as np

        time.spend(100)

        class Mine:
            def __init__(self):
                time.spend(100)

            def fit(self, X, y):
                time.spend(3)

            def predict_proba(self, X):
                time.spend(2)
                return np.full((len(X), 2), 0.5)
    """)  # fmt: skip
    spent = []
    monkeypatch.setattr(time, "spend", spent.append, raising=False)
    monkeypatch.setattr(time, "process_time", lambda: sum(spent))
    config = SMALL | {"datasets": ["tic-tac-toe"], "learners": [f"{tmp_path}/mine.py:Mine"]}
    times = run(config, tmp_path).summary.set_index("metric").value
    assert (times["train_time"], times["test_time"]) == (3, 2)

    clock = Clock(lambda compiling: spent.append(7 * compiling))
    before = clock.now()
    numba.njit(lambda x: x + 1)(1)
    assert sum(spent) > before and clock.now() == before


def test_hot_loops_are_cached_kernels():
    from bayesbench.counts._rows import first_best

    first_best(np.ones((1, 1)))
    script = (
        "import numpy as np; from bayesbench.counts._rows import first_best as f;"
        "f(np.ones((1, 1))); print(len(f.stats.cache_hits), len(f.stats.cache_misses))"
    )
    assert isinstance(first_best, Dispatcher)
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["1", "0"]
