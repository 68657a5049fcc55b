import gzip
from pathlib import Path

import pandas as pd
import pytest

from bayesbench.papers.challenge import Challenger, as_yaml, challenge_study
from bayesbench.storage.results import open_results
from tests.reference import DATA, needs_reference
from tests.studies import SMALL, bayesbench, run, scores, write

FAULTY = Path(__file__).parents[1] / "experiment" / "faulty.py"
SHIPPED = Path(__file__).parents[2] / "results" / "kdf" / "main"
MINE = """
    from bayesbench.learners import KDB

    class Mine(KDB):
        pass
"""


def challenge(target, out, *flags):
    return bayesbench("challenge", target, "--paper", "kdf", "--out", out, "--jobs", 1, *flags)


@needs_reference
@pytest.mark.slow
def test_our_own_kdb_draws_with_the_shipped_one_and_run_continues(tmp_path):
    target, out = f"{write(tmp_path / 'mine.py', MINE)}:Mine", tmp_path / "out"
    done = challenge(target, out, "--max-rows", 160, "--param", "k=2")
    assert (
        done.exit_code == 0
        and "300 jobs to run, 0 already stored, 54 results reused" in done.stderr
    )
    found, shipped = scores(open_results(out)), scores(open_results(SHIPPED))
    assert len(found) == 6 * 10 * 2
    for (dataset, learner, metric), value in found.items():
        assert value == shipped[dataset, "KDB" if learner == "Mine" else learner, metric]
    records = pd.read_csv(next(out.glob("tables/win_draw_loss-zero_one_loss*.csv")))
    assert records.query("a == 'Mine' and b == 'KDB'").draw.tolist() == [6]

    study = out / "study.yaml"
    text = study.read_text().replace("learners:\n", "learners:\n  - HNB\n")
    write(study, text.replace("\nreport:", "\nreport: []\n_:").partition("_:")[0])
    added = run(study, out)
    assert {job.task.learner.attribute for job in added.jobs} == {"HNB"}
    assert scores(added).items() > found.items()
    refused = challenge(target, out)
    assert refused.exit_code == 2 and "has been edited" in refused.stderr


@needs_reference
@pytest.mark.slow
def test_the_rivals_run_again_on_other_data_or_for_times(tmp_path, monkeypatch):
    flags = "--datasets", "zoo,hepatitis", "--dry-run"
    assert "1,000 jobs to run" in challenge("HNB", tmp_path / "a", *flags, "--times").stdout
    zoo = gzip.decompress((DATA / "zoo.arff.gz").read_bytes()).decode()
    head, mark, rows = zoo.partition("@DATA" if "@DATA" in zoo else "@data")
    write(tmp_path / "data/zoo.arff", head + mark + rows.replace("true", "false", 1))
    (tmp_path / "data/hepatitis.arff.gz").write_bytes((DATA / "hepatitis.arff.gz").read_bytes())
    monkeypatch.setenv("BAYESBENCH_DATA_DIR", str(tmp_path / "data"))
    done = challenge("HNB", tmp_path / "b", *flags)
    assert (
        "differ: zoo (altered)." in done.stderr
        and "550 jobs to run, 0 already stored, 9 results" in done.stdout
    )


@pytest.mark.parametrize(
    ("target", "words"),
    [
        (f"{FAULTY}:Raises", 'RuntimeError: no luck\n  File "'),
        (f"{FAULTY}:Guess", "Did you mean 'Guesses'?"),
        (f"{FAULTY}:Path", "needs the method `fit`"),
        ("sklearn.linear_model:Ridge", "is not a classifier"),
        ("mine.py", "write 'mine.py' as file.py:Class"),
    ],
)
def test_what_is_wrong_is_said_before_any_work(tmp_path, target, words):
    done = challenge(target, tmp_path / "out")
    assert done.exit_code == 2 and words in done.stderr and not (tmp_path / "out").exists()


def test_the_tiny_table_has_a_code_that_no_training_row_has(tmp_path):
    code = """
        class Mine:
            def fit(self, X, y):
                self.top = X.max()

            def predict(self, X):
                raise IndexError(f"{X.max()} is past {self.top}")
    """
    target = f"{write(tmp_path / 'mine.py', code)}:Mine"
    done = challenge(target, tmp_path / "out", "--input", "codes")
    assert "IndexError: 200 is past 2" in done.stderr and "n_values" in done.stderr


@pytest.mark.slow
def test_reused_cells_equal_cells_that_are_run_also_with_fewer_repeats(tmp_path):
    config = SMALL | {"protocol": {"folds": 4, "repeats": 3}}
    run(config, tmp_path / "old")
    reusing = config | {"reuse": str(tmp_path / "old")}
    reused = run(reusing, tmp_path / "a", repeats=2)
    assert not reused.jobs and scores(reused) == scores(run(config, tmp_path / "b", repeats=2))
    for change in (
        {"seed": 2},
        {"metrics": ["auc"]},
        {"learners": [{"learner": "NB", "params": {"m": 2}}]},
    ):
        assert run(reusing | change, tmp_path / next(iter(change))).jobs


def test_a_crowded_challenge_leads_with_the_leaderboard_and_the_challenger(tmp_path):
    study = challenge_study(Challenger("NB", "Mine", {}, None), "field", tmp_path, False)
    board, table, *_ = study["report"]
    assert (board["kind"], board["learner"], table["first"]) == ("leaderboard", "Mine", "Mine")
    items = [{"kind": "leaderboard", "learner": "AODE"}, {"kind": "table", "first": "AODE"}]
    config = write(tmp_path / "a.yaml", as_yaml(SMALL | {"report": items}))
    run(config, tmp_path / "out")
    done = bayesbench("run", config, "--out", tmp_path / "out")
    assert done.stdout.startswith("Leaderboard") and "AODE *" in done.stdout
    table = pd.read_csv(tmp_path / "out/tables/zero_one_loss.csv")
    assert list(table) == ["dataset", "AODE", "NB"]


@needs_reference
@pytest.mark.slow
def test_the_papers_leak_is_handed_on_only_when_asked_for(tmp_path):
    flags = "--paper", "wanbia", "--datasets", "sonar", "--learners", "NB", "--repeats", 5
    errors = {}
    for name, more in (("sound", []), ("published", ["--as-published"])):
        done = challenge("NB", tmp_path / name, *flags, *more)
        found = scores(open_results(tmp_path / name))
        errors[name] = found["sonar", "NB", "zero_one_loss"]
        assert found["sonar", "NB-new", "zero_one_loss"] == errors[name]
        assert ("learnt from the test rows" in done.stderr) == (not more)
        assert ("fit_on: all" in (tmp_path / name / "study.yaml").read_text()) == bool(more)
    assert errors == pytest.approx({"sound": 0.2750, "published": 0.1558}, abs=1e-4)
