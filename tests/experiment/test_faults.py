"""Each fault, with real processes. After any of them a study ends as an unbroken one does."""

import json
import os
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from bayesbench.errors import BayesbenchError, NewerFormat
from bayesbench.experiment.runner import scratch_folder
from bayesbench.storage.results import open_results
from bayesbench.storage.store import open_store
from tests.studies import (
    SMALL,
    bayesbench,
    command,
    errors_of_predictions,
    run,
    scores,
    start,
    wait_until,
    write,
)

FAULTY = Path(__file__).with_name("faulty.py")
FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1"


def study(folder, learners, **keys):
    entries = [f"{FAULTY}:{each}" if isinstance(each, str) else each for each in learners]
    config = {"datasets": ["balance-scale"], "learners": entries, "protocol": {"folds": 2}}
    config |= {"report": [{"kind": "table"}]} | keys
    write(folder / "a.yaml", json.dumps(config))
    return config


def gated(folder):
    """Eight fits pass, of which a worker's first job takes two. The others wait for `open`."""
    params = {"gate": str(folder), "after": 8}
    return study(
        folder, [{"learner": f"{FAULTY}:Guesses", "params": params}], protocol={"folds": 20}
    )


def stored(folder):
    with closing(sqlite3.connect(folder / "store.sqlite")) as db:
        return db.execute("SELECT count(*) FROM jobs").fetchone()[0]


def held_at_the_gate(folder):
    def heed_ctrl_c():  # a shell's background job inherits SIGINT as ignored
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    process = start("run", "a.yaml", "--jobs", 2, cwd=folder, preexec_fn=heed_ctrl_c)
    wait_until(lambda: (folder / "turn-10").exists() or process.poll() is not None)
    assert process.poll() is None, process.communicate()
    wait_until(lambda: stored(folder / "results/a") >= 6)
    return process, process.children(recursive=True)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.slow
def test_a_faulty_learner_costs_only_its_own_jobs(tmp_path):
    study(tmp_path, ["Raises", "Exits", "Invalid", "Dies", "Guesses", "Hangs", "FailsOnce"])
    done = command("run", "a.yaml", "--timeout", 2, "--jobs", 2, cwd=tmp_path)
    folder = tmp_path / "results/a"
    page = (folder / "report.html").read_text("utf-8")
    assert done.returncode == 1 and "Traceback" not in done.stderr
    for words in ("no luck", "SystemExit", "add up to 1", "process died", "time-out", "odd split"):
        assert words in done.stderr and words in page
    assert 'raise RuntimeError("no luck")' in (folder / "logs/failures.log").read_text()
    assert set(open_results(folder).summary.learner) == {"Guesses"}  # and no mean of half the folds
    assert (folder / "tables/zero_one_loss.md").read_text("utf-8").count("| –") == 6
    assert "11 jobs to run, 3 already" in command("run", "a.yaml", "--dry-run", cwd=tmp_path).stdout


@pytest.mark.slow
def test_a_learner_that_passes_the_memory_limit_costs_only_its_own_jobs(tmp_path):
    study(tmp_path, ["Hogs", "Guesses"])
    done = command("run", "a.yaml", "--memory-limit", "700MB", "--jobs", 1, cwd=tmp_path)
    assert done.returncode == 1
    [failure] = open_results(tmp_path / "results/a").failures
    assert (failure["learner"], failure["failed"]) == ("Hogs", 2)
    assert "memory limit of 0.7 GB" in failure["reason"]


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
@pytest.mark.slow
def test_a_stopped_run_leaves_no_worker_and_resumes_to_the_unbroken_result(tmp_path, name):
    config = gated(tmp_path)
    process, workers = held_at_the_gate(tmp_path)
    if name == "SIGINT":
        with pytest.raises(BayesbenchError, match="another run is using"):
            run(config, tmp_path / "results/a")
    process.send_signal(getattr(signal, name))
    _, messages = process.communicate(timeout=120)
    wait_until(lambda: all(map(is_gone, workers)))
    if name != "SIGKILL":
        assert process.returncode == 130 and "run the same command to resume" in messages
        assert "Traceback" not in messages
    (tmp_path / "open").touch()
    resumed = run(config, tmp_path / "results/a")
    assert 12 <= len(resumed.jobs) <= 14
    assert scores(resumed) == scores(run(config, tmp_path / "unbroken"))


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_unbroken_predictions(tmp_path):
    config = gated(tmp_path) | {"predictions": True}
    write(tmp_path / "a.yaml", json.dumps(config))
    process, workers = held_at_the_gate(tmp_path)
    process.kill()
    process.communicate(timeout=120)
    wait_until(lambda: all(map(is_gone, workers)))
    (tmp_path / "open").touch()
    resumed, unbroken = run(config, tmp_path / "results/a"), run(config, tmp_path / "unbroken")
    assert 0 < len(resumed.jobs) < len(unbroken.jobs)
    [dataset] = resumed.facts.dataset_names
    assert resumed.predictions(dataset).equals(unbroken.predictions(dataset))
    [(key, error)] = errors_of_predictions(resumed).items()
    assert scores(resumed)[key] == error


def test_a_busy_worker_and_its_own_process_end_with_a_killed_parent(tmp_path):
    study(tmp_path, ["Stubborn"])
    process = start("run", "a.yaml", "--jobs", 1, cwd=tmp_path)
    wait_until((tmp_path / "started").exists)
    others = process.children(recursive=True)
    assert any("sleep(600)" in " ".join(each.cmdline()) for each in others)
    process.kill()
    wait_until(lambda: all(map(is_gone, others)), 30)
    process.communicate()


@pytest.mark.slow
def test_what_a_learner_prints_stays_out_of_the_results(tmp_path):
    study(tmp_path, ["Prints"])
    done = command("run", "a.yaml", "--jobs", 1, cwd=tmp_path)
    assert "noise from C" in done.stderr and "noise" not in done.stdout


def test_a_full_scratch_disk_is_named(tmp_path):
    resource = pytest.importorskip("resource")
    study(tmp_path, ["Guesses"], datasets=[{"generator": "led", "rows": 20_000}])

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    done = command("run", "a.yaml", cwd=tmp_path, preexec_fn=small_disk)
    assert done.returncode == 2 and "bayesbench-data-" in done.stderr
    assert "disk is full" in done.stderr and "TMPDIR" in done.stderr


@pytest.mark.slow
def test_a_full_disk_is_named_and_the_run_resumes(tmp_path):
    resource = pytest.importorskip("resource")
    config = study(tmp_path, ["Guesses"], protocol={"folds": 10, "repeats": 30})

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    done = command("run", "a.yaml", "--jobs", 1, cwd=tmp_path, preexec_fn=small_disk)
    assert done.returncode == 2 and "Traceback" not in done.stderr
    assert "store.sqlite" in done.stderr and "disk's space" in done.stderr
    assert scores(run(config, tmp_path / "results/a")) == scores(run(config, tmp_path / "unbroken"))


@pytest.mark.parametrize(("share", "is_partly_kept"), [(0.63, True), (0.999, True), (0.001, False)])
def test_a_store_that_was_cut_off_keeps_its_intact_jobs(tmp_path, capsys, share, is_partly_kept):
    config = study(tmp_path, ["Guesses"], protocol={"folds": 10, "repeats": 10})
    unbroken = scores(run(config, tmp_path))
    for name in ("store.sqlite", "summary.csv", "manifest.json"):
        content = (tmp_path / name).read_bytes()
        (tmp_path / name).write_bytes(content[: int(len(content) * share) - 2])
    resumed = run(config, tmp_path)
    assert scores(resumed) == unbroken and (len(resumed.jobs) < 100) == is_partly_kept
    assert "was damaged" in capsys.readouterr().err
    assert (tmp_path / "store.sqlite.damaged-1").exists()


def test_files_that_are_not_ours_are_left_alone(tmp_path):
    write(tmp_path / "summary.csv", "mine")
    with pytest.raises(BayesbenchError, match=r"holds a summary\.csv"):
        run(SMALL, tmp_path)
    (tmp_path / "summary.csv").rename(tmp_path / ".mine.tmp")
    write(tmp_path / ".summary.csv.1.bayesbench-draft", "half")
    run(SMALL, tmp_path)
    assert [file.name for file in tmp_path.glob(".*")] == [".mine.tmp"]


def test_the_scratch_of_a_killed_run_is_removed_and_that_of_a_live_one_kept(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with scratch_folder() as live:
        dead = write(tmp_path / "bayesbench-data-dead" / "in-use.lock", "").parent
        for folder in (live, dead):
            os.utime(folder, (0, 0))
        with scratch_folder():
            assert live.exists() and not dead.exists()
    assert not list(tmp_path.iterdir())


def test_a_newer_store_or_manifest_is_refused_and_untouched(tmp_path):
    run(SMALL, tmp_path)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    write(tmp_path / "manifest.json", json.dumps(manifest | {"format_version": 99}))
    with pytest.raises(NewerFormat, match=r"manifest\.json has format 99"):
        run(SMALL, tmp_path)
    with closing(sqlite3.connect(tmp_path / "store.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    before = (tmp_path / "store.sqlite").read_bytes()
    with pytest.raises(NewerFormat, match=r"store\.sqlite has format 99"):
        run(SMALL, tmp_path)
    assert (tmp_path / "store.sqlite").read_bytes() == before


def test_a_folder_of_format_1_opens_whole(tmp_path):
    """Never remake this fixture: it stands for what users have stored."""
    folder = shutil.copytree(FIXTURE, tmp_path / "old")
    with closing(sqlite3.connect(folder / "store.sqlite")) as db:
        tasks = [task for [task] in db.execute("SELECT DISTINCT task FROM jobs")]
    with open_store(folder, to_write=True) as store:
        outcomes = [outcome for task in tasks for outcome in store.outcomes(task).values()]
    assert not store.repair and all(outcome.labels for outcome in outcomes)
    recorded = open_results(folder).folds.query("metric == 'rmse'").value
    assert sorted(outcome.scores["rmse"] for outcome in outcomes) == sorted(recorded)
    assert len(outcomes) == 16 and bayesbench("report", folder).exit_code == 0


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (
            {"learners": [{"learner": "NB", "grid": {"m": range(1, 200), "bins": range(2, 200)}}]},
            "10,000",
        ),
        ({"protocol": {"repeats": 10**7}}, "5,000,000"),
        (
            {
                "datasets": ["sklearn-digits"],
                "learners": [{"learner": "AnDE", "params": {"n": 12}}],
            },
            "days, past the limit of 100",
        ),
        ({"datasets": [{"generator": "led", "rows": 10**8, "irrelevant": 99}]}, "2,000,000,000"),
        (
            {
                "datasets": [{"generator": "waveform", "rows": 20_000}],
                "preprocess": {"discretize": {"method": "equal_width", "bins": 10_000}},
                "learners": ["sklearn.dummy:DummyClassifier"],
            },
            "210,000 one-hot columns would take 31 GiB",
        ),
    ],
)
def test_a_study_past_a_limit_is_refused(tmp_path, keys, words):
    with pytest.raises(BayesbenchError, match=words):
        run(json.loads(json.dumps(SMALL | keys, default=list)), tmp_path)
