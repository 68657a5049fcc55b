"""A sixth paper, made of data files alone."""

import math

import pandas as pd
import pytest

from bayesbench.replication.cells import tolerance
from bayesbench.replication.claims import judge_record
from bayesbench.replication.paper import load_paper
from bayesbench.stats.records import Record
from bayesbench.storage.results import open_results
from tests.studies import bayesbench, run, scores, write

STUDY = """
    datasets: [tic-tac-toe, sklearn-iris, balance-scale]
    learners: [NB, AODE]
    protocol: {repeats: 4, folds: 2}
    metrics: [zero_one_loss, accuracy]
    report: [{number: Table 1, kind: table}]
"""
SPEC = """
    title: A <made-up> paper
    citation: Written for a test.
    printed_repeats: {main: 1}
    not_comparable: {balance-scale: Other data.}
    left_out: {Figure 1: It is a diagram.}
    claims:
      - {where: Text, says: AODE wins., kind: record, pair: [AODE, NB], datasets: tic-tac-toe, printed: 1/0/0}
      - {where: Text, says: NB is best., kind: best, learner: NB, datasets: tic-tac-toe}
      - {where: Text, says: In order., kind: order, learners: [AODE, NB], datasets: tic-tac-toe}
      - {where: Text, says: Alike., kind: level, pair: [AODE, NB]}
      - {where: Text, says: Never errs., kind: zeros, learner: NB, printed: 2}
"""  # noqa: E501


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    """Its folder, with what we found and the standard deviation of one repeat."""
    folder = tmp_path_factory.mktemp("papers") / "sixth"
    write(folder / "paper.yaml", SPEC)
    results = run(write(folder / "main.yaml", STUDY), folder.parent / "out/sixth/main")
    folds = results.folds.query("dataset == 'tic-tac-toe' and metric == 'zero_one_loss'")
    spread = folds.groupby(["learner", "repeat"]).value.mean().groupby("learner").std()
    found = scores(results)
    nb, aode = (found["tic-tac-toe", name, "zero_one_loss"] for name in ("NB", "AODE"))
    cells = f"""
        table,dataset,learner,metric,value
        1,tic-tac-toe,NB,zero_one_loss,{nb + 4.2 * spread["NB"]}
        1,tic-tac-toe,AODE,zero_one_loss,{aode - 4.3 * spread["AODE"]}
        1,balance-scale,NB,zero_one_loss,0.5
        2,sklearn-iris,NB,accuracy_percent,{100 * found["sklearn-iris", "NB", "accuracy"]:.2f}
        3,sklearn-iris,NB,train_time_ms,5
    """
    write(folder / "printed-cells.csv", cells)
    write(
        folder / "printed-records.csv",
        "table,metric,a,b,win,draw,loss\n4,accuracy,NB,AODE,30,0,0\n",
    )
    return folder


def replicate(paper, *flags):
    return bayesbench("replicate", paper, "--out", paper.parent / "out", *flags)


def test_cells_and_claims_are_judged(paper):
    done, out = replicate(paper), paper.parent / "out/sixth"
    assert done.exit_code == 0 and "0 jobs to run" in done.stderr
    cells = pd.read_csv(out / "cells.csv")
    assert cells.verdict.tolist() == [
        "reproduced",
        "differs",
        "not comparable",
        "reproduced",
        "not comparable",
    ]
    assert cells.published[4] == 0.005 and cells.ours.notna().all()
    claims = pd.read_csv(out / "claims.csv")
    assert claims.verdict.tolist() == [
        "holds",
        "reversed",
        "holds",
        "not judged",
        "reversed",
        "weaker",
    ]
    assert "2 of 5 stated conclusions hold" in done.stdout
    assert "A &lt;made-up&gt; paper" in (out / "verdict.html").read_text("utf-8")
    text = (out / "verdict.md").read_text("utf-8")
    assert "[Table 1](main/tables/table-1.md)" in text and "It is a diagram." in text

    assert bayesbench("report", out, "--config", paper, "--check").exit_code == 0
    write(out / "verdict.md", "edited")
    assert bayesbench("report", out, "--config", paper, "--check").exit_code == 1


def test_a_part_of_the_datasets_judges_cells_but_no_claims_and_replaces_nothing(paper):
    out = paper.parent / "out/sixth"
    replicate(paper)
    whole = (out / "cells.csv").read_bytes()
    assert "judges no claims" in replicate(paper, "--datasets", "sklearn-iris").stdout
    assert set(pd.read_csv(out / "partial/cells.csv").dataset) == {"sklearn-iris"}
    assert pd.read_csv(out / "partial/claims.csv").empty
    assert (out / "cells.csv").read_bytes() == whole


def test_studies_share_their_jobs(tmp_path):
    write(tmp_path / "p/paper.yaml", "title: T\ncitation: C\nstudies: [main, again]\n")
    write(tmp_path / "p/main.yaml", STUDY.replace("4, folds", "1, folds"))
    write(tmp_path / "p/again.yaml", "extends: main.yaml\nlearners: [AODE]\nreport: []\n")
    done = replicate(tmp_path / "p", "--jobs", 1)
    assert (
        "12 jobs to run: roughly" in done.stderr
        and "again: 0 jobs to run, 6 already" in done.stderr
    )
    main, again = (scores(open_results(tmp_path / "out/p" / name)) for name in ("main", "again"))
    assert again and again.items() < main.items()


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("1,tic-tac-toe,AOED,accuracy,1", "line 2: main.yaml has no learner 'AOED'. Did you mean"),
        ("1,tictactoe,NB,accuracy,1", "line 2: main.yaml has no dataset 'tictactoe'. Did you mean"),
        ("1,tic-tac-toe,NB,rmse,1", "line 2: main.yaml has no metric 'rmse'"),
        ("1,tic-tac-toe,NB,accuracy,high", "line 2, column 'value': 'high' is not a number"),
    ],
)
def test_a_faulty_printed_cell_is_named(tmp_path, row, words):
    write(tmp_path / "paper.yaml", "title: T\ncitation: C\n")
    write(tmp_path / "main.yaml", STUDY)
    write(tmp_path / "printed-cells.csv", f"table,dataset,learner,metric,value\n{row}\n")
    done = replicate(tmp_path)
    assert done.exit_code == 2 and words in done.stderr


def test_the_tolerance_has_a_floor():
    assert tolerance("rmse", 0.3, 0.0001) == tolerance("bias", 0.3, math.nan) == 0.005
    assert tolerance("rmse", 0.3, 0.01) == pytest.approx(0.03 * 2**0.5)
    assert tolerance("leaves", 50, 0.1) == 5


@pytest.mark.parametrize(
    ("printed", "ours", "verdict"),
    [
        ((20, 0, 2), (18, 1, 3), "holds"),
        ((2, 0, 20), (3, 1, 18), "holds"),
        ((20, 0, 2), (12, 0, 10), "weaker"),
        ((20, 0, 2), (11, 0, 11), "weaker"),
        ((20, 0, 2), (10, 0, 12), "reversed"),
        ((12, 0, 10), (20, 0, 2), "holds"),
        ((12, 0, 10), (10, 0, 12), "reversed"),
        ((0, 22, 0), (1, 21, 0), "holds"),
        ((0, 22, 0), (20, 2, 0), "reversed"),
    ],
)
def test_a_record_is_judged_by_direction_and_significance(printed, ours, verdict):
    assert judge_record(Record(*printed), Record(*ours), "two").verdict == verdict


@pytest.mark.parametrize(
    ("printed", "ours", "significant", "may_be_chance"),
    [
        ((20, 0, 2), (19, 0, 3), True, False),
        ((20, 0, 2), (12, 0, 10), False, False),
        ((20, 0, 2), (10, 0, 12), False, True),
        ((12, 0, 10), (13, 0, 9), False, True),
        ((0, 22, 0), (1, 21, 0), None, False),
    ],
)
def test_a_ruling_says_whether_our_lead_is_significant(printed, ours, significant, may_be_chance):
    ruling = judge_record(Record(*printed), Record(*ours), "two")
    assert (ruling.significant, ruling.may_be_chance) == (significant, may_be_chance)


def test_an_unknown_paper_gets_a_suggestion():
    done = bayesbench("replicate", "adne")
    assert done.exit_code == 2 and "Did you mean 'ande'?" in done.stderr
    assert len(load_paper("AnDE").records) == 72
