"""Each command as a Python function, and the workers that its studies share."""

import json

import pandas as pd
import pytest

import bayesbench
from bayesbench.papers.diagnosis.choices import OPTIONS
from bayesbench.workers import pool
from bayesbench.workers.executor import RunOptions
from tests.reference import needs_reference
from tests.studies import SMALL, run, scores, write

CONSTANT = """
    import numpy as np

    class Constant:
        def fit(self, X, y):
            pass

        def predict(self, X):
            return np.full(len(X), {})
"""


@pytest.fixture
def started(monkeypatch):
    """The process id of each worker."""
    found, start_guard = [], pool._start_guard
    monkeypatch.setattr(
        pool, "_start_guard", lambda pid, folder: found.append(pid) or start_guard(pid, folder)
    )
    return found


def paper(folder, **studies):
    write(folder / "paper.yaml", json.dumps({"title": "T", "citation": "C", "studies": [*studies]}))
    for name, study in studies.items():
        write(folder / f"{name}.yaml", json.dumps(study))
    return folder


@pytest.mark.slow
def test_the_papers_and_studies_of_a_replication_start_their_worker_once(tmp_path, started):
    other = SMALL | {"seed": 2, "datasets": ["balance-scale"]}
    papers = paper(tmp_path / "p", main=SMALL, other=other), paper(tmp_path / "q", main=other)
    done = bayesbench.replicate(*papers, out=tmp_path / "out", jobs=1, learners="NB", quiet=True)
    assert len(started) == 1 and list(done) == ["p", "q"] and not done["p"].has_failures
    assert (done["p"].folder / "verdict.html").is_file()
    alone = run(other, tmp_path / "alone", learners=["NB"])
    assert scores(done["p"].verdict.studies["other"]) == scores(alone)


@pytest.mark.slow
def test_a_worker_is_kept_for_the_same_code_of_a_user_and_no_other(tmp_path, started):
    write(tmp_path / "d.csv", "x,class\n" + "a,p\nb,p\nc,p\nd,q\n" * 4)
    study = {"datasets": ["../d.csv"], "learners": ["mine.py:Constant"], "report": []}
    study |= {"protocol": {"folds": 2}, "metrics": ["zero_one_loss"]}
    for answer, name in enumerate("pq"):
        paper(tmp_path / name, main=study, other=study | {"seed": 2})
        write(tmp_path / name / "mine.py", CONSTANT.format(answer))
    done = bayesbench.replicate(tmp_path / "p", tmp_path / "q", out=tmp_path / "out", jobs=1)
    studies = [study for each in done.values() for study in each.verdict.studies.values()]
    assert [study.summary.value[0] for study in studies] == [0.25, 0.25, 0.75, 0.75]
    assert len(started) == 2


@pytest.mark.slow
def test_all_rounds_of_a_diagnosis_start_their_worker_once(tmp_path, started, monkeypatch, capsys):
    for choice, values in OPTIONS.items():  # so that it is quick
        monkeypatch.setitem(OPTIONS, choice, (10, 2) if choice == "folds" else values[:1])
    table = "dataset,Mine,AODE\ntic-tac-toe,0.70,0.73\nbalance-scale,0.91,0.89\n"
    file, keys = write(tmp_path / "t.csv", table), {"metric": "accuracy", "map": {"Mine": "NB"}}
    found = bayesbench.diagnose(file, out=tmp_path / "out", jobs=1, **keys)
    said = capsys.readouterr().err
    assert len(started) == 1 and "Mine = NB" in said and "Confirming" in said
    assert found.paragraphs[-1].startswith("The search ran") and not found.failures
    assert list(found.findings) == list(pd.read_csv(found.folder / "findings.csv"))
    with pytest.raises(bayesbench.BayesbenchError, match="`max_rows`"):
        bayesbench.diagnose(file, out=tmp_path / "out", max_rows=5, **keys)
    with pytest.raises(bayesbench.BayesbenchError, match="Did you mean 'jobs'"):
        bayesbench.diagnose(file, job=1)


@needs_reference
def test_a_challenge_returns_its_results(tmp_path):
    keys = {"datasets": "zoo", "learners": "KDB", "jobs": 1, "out": tmp_path}
    found = scores(bayesbench.challenge("KDB", paper="kdf", name="Mine", params={"k": 2}, **keys))
    assert found["zoo", "Mine", "zero_one_loss"] == found["zoo", "KDB", "zero_one_loss"]
    assert (tmp_path / "study.yaml").is_file()


def test_a_report_is_checked_and_rebuilt(tmp_path):
    results = run(SMALL | {"report": [{"kind": "table"}]}, tmp_path)
    (file := tmp_path / "tables/zero_one_loss.md").unlink()
    assert bayesbench.rebuild_report(tmp_path, check=True).stale_files == [file]
    assert not file.exists()
    assert scores(bayesbench.rebuild_report(tmp_path, page="ieee").results) == scores(results)
    assert file.exists()


@pytest.mark.parametrize(
    ("size", "memory"),
    [("4GB", 4e9), ("4g", 4e9), ("512 MiB", 2**29), ("1.5Gi", 1.5 * 2**30), (10**9, 1e9)],
)
def test_a_memory_limit_is_read(size, memory):
    assert RunOptions(memory_limit=size).limits().memory == memory
