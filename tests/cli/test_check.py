"""`report --check --config` sets the scores against the config, the code and the data of today."""

import shutil

import pytest

from tests.studies import bayesbench, run, write

FILES = {
    "study.yaml": """
        seed: 1
        datasets: [{path: rows.csv}]
        protocol: {folds: 3, repeats: 2}
        learners: [{learner: KDB, params: {k: 1}}, "mine.py:Mine", "late.py:Late"]
        metrics: [zero_one_loss, {metric: "score.py:misses", lower_is_better: true}]
        report: []
        """,
    "mine.py": """
        from sklearn.naive_bayes import BernoulliNB

        def Mine():
            return BernoulliNB(alpha=1.0)  # as it comes
        """,
    "late.py": """
        import runpy
        from pathlib import Path
        from sklearn.naive_bayes import BernoulliNB

        def Late():
            return BernoulliNB(alpha=runpy.run_path(Path(__file__).with_name("alpha.py"))["A"])
        """,
    "alpha.py": "A = 1.0\n",
    "score.py": "def misses(y_true, y_pred):\n    return (y_true != y_pred).sum()\n",
    "rows.csv": "a,b,class\n" + "x,u,yes\ny,u,no\nx,v,yes\ny,v,no\n" * 4,
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    home = tmp_path_factory.mktemp("study")
    for name, text in FILES.items():
        write(home / name, text)
    assert not run(home / "study.yaml", home / "out").failures
    return home


@pytest.fixture
def home(original, tmp_path):
    return shutil.copytree(original, tmp_path / "study")


def check(home, file=None, old="", new=""):
    if file:
        assert old in FILES[file]
        write(home / file, FILES[file].replace(old, new))
    return bayesbench("report", home / "out", "--check", "--config", home / "study.yaml")


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("mine.py", "1.0", "500.0", "the scores of Mine are stale, since its code changed"),
        ("alpha.py", "1.0", "500.0", "the scores of Late are stale, since alpha.py changed"),
        ("score.py", "sum", "mean", "the scores in misses are stale"),
        ("rows.csv", "y,v", "x,v", "since the data of rows changed"),
        ("study.yaml", "k: 1", "k: 0", "the scores of KDB are stale, since its parameters"),
        ("study.yaml", "seed: 1", "seed: 2", "KDB, Mine, Late are stale, since the seed"),
        ("study.yaml", "repeats: 2", "repeats: 3", "since the protocol changed"),
        ("study.yaml", '"mine.py:Mine"', '"mine.py:Mine", NB', "the config's learner NB"),
        ("study.yaml", '"mine.py:Mine", ', "", "the learner Mine, which the config no longer"),
        ("study.yaml", "[zero_one_loss,", "[zero_one_loss, rmse,", "the config's metric rmse"),
        ("study.yaml", "seed: 1", "variants: {more: {seed: 2}}", "lacks the variant more"),
    ],
)
def test_a_change_that_would_give_other_scores_fails_the_check(home, file, old, new, said):
    done = check(home, file, old, new)
    assert done.exit_code == 1 and done.stderr.count("Out of date") == 1
    assert said in done.stderr and "`bayesbench run " in done.stderr


def test_a_comment_is_no_change(home):
    done = check(home, "mine.py", "as it comes", "the default")
    assert (done.exit_code, done.stderr) == (0, "")


def test_a_narrowed_run_is_checked_for_what_it_holds(home):
    shutil.rmtree(home / "out")
    run(home / "study.yaml", home / "out", learners=["Mine"], repeats=1)
    assert check(home).exit_code == 0
    assert check(home, "mine.py", "1.0", "500.0").exit_code == 1


def test_a_clone_without_the_data_or_the_store_still_checks_the_code(home):
    (home / "out/store.sqlite").unlink()
    assert "Late is not fully checked" in check(home).stderr
    (home / "rows.csv").unlink()
    done = check(home)
    assert done.exit_code == 0 and "of rows are not checked" in done.stderr
    assert "the scores of Mine are stale" in check(home, "mine.py", "1.0", "500.0").stderr
