"""A further paper, made of data files alone."""

import pandas as pd
import pytest

from bayesbench.papers.replication.paper import load_paper
from bayesbench.papers.replication.run import reopen_verdict
from bayesbench.storage.results import open_results
from tests.studies import bayesbench, run, scores, write

STUDY = """
    datasets: [tic-tac-toe, sklearn-iris, balance-scale]
    learners: [NB, AODE]
    protocol: {repeats: 10, folds: 2}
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
      - {where: Text, says: Faster., kind: order, metric: train_time, learners: [NB, AODE]}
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
        1,tic-tac-toe,NB,zero_one_loss,{nb + 3.3 * spread["NB"]}
        1,tic-tac-toe,AODE,zero_one_loss,{aode - 3.5 * spread["AODE"]}
        1,balance-scale,NB,zero_one_loss,0.5
        2,sklearn-iris,NB,accuracy_percent,{100 * found["sklearn-iris", "NB", "accuracy"]:.2f}
        3,sklearn-iris,NB,train_time_ms,5
    """
    write(folder / "printed-cells.csv", cells)
    write(
        folder / "printed-records.csv",
        "table,metric,a,b,win,draw,loss\n4,accuracy,NB,AODE,3,0,0\n",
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
    verdicts = ["holds", "reversed", "holds", "undecided", "not judged", "undecided", "agrees"]
    assert claims.verdict.tolist() == verdicts
    assert claims.reproduced.fillna("").tolist() == ["yes", "", "", "", "", "no", "no"]
    assert "Of 5 conclusions, 2 hold, 2 are undecided and 1 is reversed." in done.stdout
    assert "Holm's correction for testing 5 claims" in claims.survived[1]
    assert "may have in another version" in claims.depends_on[5]
    assert (out / "verdict.html").read_text("utf-8").count("<svg") == 6
    assert "A &lt;made-up&gt; paper" in (out / "verdict.html").read_text("utf-8")
    text = (out / "verdict.md").read_text("utf-8")
    assert "[Table 1](main/tables/table-1.md)" in text and "It is a diagram." in text

    assert bayesbench("report", out, "--config", paper, "--check").exit_code == 0
    write(out / "verdict.md", "edited")
    assert bayesbench("report", out, "--config", paper, "--check").exit_code == 1
    assert bayesbench("report", out, "--config", paper).exit_code == 0
    assert [file.read_text("utf-8").strip() for file in out.glob("*.old-*")] == ["edited"]


def test_a_part_of_the_datasets_judges_cells_but_no_conclusion_and_replaces_nothing(paper):
    out = paper.parent / "out/sixth"
    replicate(paper)
    whole = (out / "cells.csv").read_bytes()
    assert "judges no conclusion" in replicate(paper, "--datasets", "sklearn-iris").stdout
    assert set(pd.read_csv(out / "partial/cells.csv").dataset) == {"sklearn-iris"}
    assert pd.read_csv(out / "partial/claims.csv").empty
    assert (out / "cells.csv").read_bytes() == whole


@pytest.fixture
def with_a_large_dataset(tmp_path):
    """On tic-tac-toe, the printed errors of the two learners are the wrong way round."""
    datasets = "[tic-tac-toe, {generator: led, rows: 5001, name: led}]"
    study = STUDY.replace("[tic-tac-toe, sklearn-iris, balance-scale]", datasets)
    write(tmp_path / "p/main.yaml", study.replace("[{number: Table 1, kind: table}]", "[]"))
    claim = "{where: Text, says: NB is best., kind: best, learner: NB}"
    spec = f"title: T\ncitation: C\nsubsets: {{top: {{largest: 1}}}}\nclaims: [{claim}]\n"
    write(tmp_path / "p/paper.yaml", spec)
    cells = """
        table,dataset,learner,metric,value
        1,tic-tac-toe,NB,zero_one_loss,0.25
        1,tic-tac-toe,AODE,zero_one_loss,0.29
        1,led,NB,zero_one_loss,0.27
        1,led,AODE,zero_one_loss,0.26
    """
    write(tmp_path / "p/printed-cells.csv", cells)
    records = """
        table,metric,a,b,win,draw,loss,subset
        2,zero_one_loss,NB,AODE,1,0,1,
        2,zero_one_loss,NB,AODE,0,0,1,top
        2,accuracy,NB,AODE,1,0,1,
    """
    write(tmp_path / "p/printed-records.csv", records)
    return tmp_path / "p"


def test_a_quick_run_judges_the_records_that_the_cells_give_on_its_datasets(with_a_large_dataset):
    done = replicate(with_a_large_dataset, "--quick", "--max-rows", 5000, "--jobs", 1)
    assert "judges no conclusion" in done.stdout and "Of 1 conclusion" not in done.stdout
    [record] = pd.read_csv(with_a_large_dataset.parent / "out/p/claims.csv").itertuples()
    assert record.published.startswith("1/0/0") and record.ours.startswith("0/0/1")
    assert record.verdict == "not judged" and record.expected == "[-1, 1]"


@pytest.mark.slow
def test_a_record_recounted_by_one_draw_rule_is_not_held_to_another(with_a_large_dataset):
    paper = with_a_large_dataset
    stated = 'studies: [main, words]\nas_stated: {study: words, draw: "t_test:0.05"}\n'
    write(paper / "paper.yaml", (paper / "paper.yaml").read_text("utf-8") + stated)
    write(paper / "words.yaml", "extends: main.yaml\n")
    replicate(paper, "--quick", "--max-rows", 5000, "--jobs", 1)
    [record] = pd.read_csv(paper.parent / "out/p/claims.csv").itertuples()
    assert record.reproduced == "yes" and pd.isna(record.reproduced_as_stated)
    assert "counts 2 datasets, and we have 1" in record.note_as_stated


@pytest.mark.slow
def test_a_quick_run_keeps_the_small_datasets_of_the_studies_with_printed_cells(tmp_path):
    for name in ("p", "bare"):
        write(tmp_path / name / "main.yaml", STUDY)
    write(tmp_path / "bare/paper.yaml", "title: T\ncitation: C\n")
    studies = "studies: [main, stated, other]\nas_stated: {study: stated}"
    write(tmp_path / "p/paper.yaml", f"title: T\ncitation: C\n{studies}\n")
    for seed, study in enumerate(("stated", "other"), 2):
        write(tmp_path / f"p/{study}.yaml", f"extends: main.yaml\nseed: {seed}\n")
    cells = "table,dataset,learner,metric,value\n1,sklearn-iris,NB,accuracy,0.5\n"
    write(tmp_path / "p/printed-cells.csv", cells)

    done = replicate(tmp_path / "p", tmp_path / "bare", "--quick", "--jobs", 1)
    assert "As stated: 0 of 1 comparable cells" in done.stdout
    assert "no printed cell to judge here: bare." in done.stderr
    ran = {path.parent.name: path.parent for path in tmp_path.glob("out/*/*/summary.csv")}
    assert ran.keys() == {"main", "stated"}
    assert open_results(ran["main"]).facts.dataset_names == ["sklearn-iris"]

    assert replicate(tmp_path / "bare", "--quick", "--jobs", 1).exit_code == 0
    assert len(open_results(tmp_path / "out/bare/main").facts.dataset_names) == 3


@pytest.mark.slow
def test_a_long_run_answers_first_from_the_small_datasets(with_a_large_dataset, monkeypatch):
    monkeypatch.setattr("bayesbench.papers.replication.run._LONG", 0)
    monkeypatch.setattr("bayesbench.papers.replication.run.QUICK_ROWS", 1000)
    done = replicate(with_a_large_dataset, "--jobs", 1)
    assert done.stdout.startswith("p, so far, on the small datasets. ")
    assert "0 of 2 comparable cells" in done.stdout.splitlines()[0]
    assert "Of 1 conclusion, 1 is undecided" in done.stdout
    assert "40 jobs to run, 0 already" in done.stderr and "40 jobs to run, 40 al" in done.stderr
    assert not list(with_a_large_dataset.parent.rglob("partial"))


def test_studies_share_their_jobs(tmp_path):
    write(tmp_path / "p/paper.yaml", "title: T\ncitation: C\nstudies: [main, again]\n")
    write(tmp_path / "p/main.yaml", STUDY.replace("10, folds", "1, folds"))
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


def one_run_paper(folder, cells, study="", spec=""):
    main = "datasets: [sklearn-iris, tic-tac-toe]\nlearners: [NB]\nreport: []\n"
    write(folder / "p/main.yaml", main + (study or "metrics: [accuracy]"))
    write(folder / "p/paper.yaml", f"title: T\ncitation: C\n{spec}")
    write(folder / "p/printed-cells.csv", f"table,dataset,learner,metric,value\n{cells}")
    return folder / "p"


FAR_AND_NEAR = "1,sklearn-iris,NB,accuracy_percent,10.00\n1,tic-tac-toe,NB,accuracy_percent,70.01\n"


def test_a_paper_of_one_repeat_gets_nine_more(tmp_path):
    copy = "2,tic-tac-toe,NB,accuracy_percent,70.01"
    paper = one_run_paper(tmp_path, FAR_AND_NEAR + copy, spec="fitted: [Our bins.]")
    done, out = replicate(paper, "--jobs", 1), tmp_path / "out/p"
    assert "200 jobs to run" in done.stderr
    assert "As fitted: 1 of 2 comparable cells are reproduced" in done.stdout
    cells = pd.read_csv(out / "cells.csv", keep_default_na=False)
    assert cells.verdict.tolist() == ["differs", "reproduced", "reproduced"]
    assert cells.reason[0] == "unexplained" and cells.repeats_table.tolist() == ["", "", "1"]
    assert open_results(out / "main").folds.repeat.max() == 0
    ten = scores(run(paper / "main.yaml", out / "main", repeats=10))
    assert cells.ours[1] == pytest.approx(ten["tic-tac-toe", "NB", "accuracy"])


def test_without_a_spread_no_cell_counts_and_seeds_of_another_study_are_not_used(tmp_path):
    paper, out = one_run_paper(tmp_path, FAR_AND_NEAR), tmp_path / "out/p"
    replicate(paper, "--jobs", 1)
    run(
        one_run_paper(tmp_path, FAR_AND_NEAR, "metrics: [accuracy]\nseed: 2") / "main.yaml",
        out / "main",
    )
    done = bayesbench("report", out, "--config", paper)
    assert "reproduced" not in done.stdout
    assert set(pd.read_csv(out / "cells.csv").reason) == {"Too few repeats to tell chance."}


def test_edited_seeds_are_refused(tmp_path):
    paper, out = one_run_paper(tmp_path, FAR_AND_NEAR), tmp_path / "out/p"
    replicate(paper, "--jobs", 1)
    seeds = pd.read_csv(out / "main/seeds.csv.gz")
    seeds[seeds.repeat < 5].to_csv(out / "main/seeds.csv.gz", index=False)
    done = bayesbench("report", out, "--config", paper)
    assert done.exit_code == 2 and "seeds.csv.gz is not the file" in done.stderr


def test_a_fixed_test_set_gets_whole_runs_with_other_seeds(tmp_path):
    study = "metrics: [bias]\nprotocol: {kind: bias_variance, repeats: 3, train_size: 50}"
    spec = "reasons: [{datasets: sklearn-iris, says: A misprint.}]"
    paper = one_run_paper(tmp_path, "1,sklearn-iris,NB,bias,0.9", study, spec)
    replicate(paper, "--jobs", 1)
    seeds = pd.read_csv(tmp_path / "out/p/main/seeds.csv.gz").query("dataset == 'sklearn-iris'")
    [cell] = pd.read_csv(tmp_path / "out/p/cells.csv").itertuples()
    assert seeds.seed.tolist() == list(range(1, 11)) and cell.reason == "A misprint."
    assert cell.ours == pytest.approx(seeds.value.mean())


def test_the_paper_as_stated_stands_beside_the_fitted_one(tmp_path):
    spec = "studies: [main, words]\nas_stated: {study: words}"
    paper = one_run_paper(tmp_path, "1,sklearn-iris,NB,accuracy,0.93", spec=spec)
    words = "extends: main.yaml\npreprocess: {discretize: {method: equal_width, bins: 2}}"
    write(paper / "words.yaml", f"{words}\nreport: []")
    done = replicate(paper, "--jobs", 1)
    assert "As fitted: 1 of 1" in done.stdout and "As stated: 0 of 1" in done.stdout


TWO_READINGS = """
    title: T
    citation: C
    studies: [main, words]
    printed_repeats: {main: 1}
    claims: [{where: Text, says: Plain wins., kind: best, learner: Plain, datasets: tic-tac-toe}]
"""


@pytest.mark.parametrize(
    ("keys", "column", "words"),
    [
        ("as_stated: {study: main}", "survived", "the reading as stated"),
        ("as_stated: {study: words}", "depends_on", "the reading as stated, under which it holds"),
        ("other_readings: {of Figure 2: {study: words}}", "depends_on", "the reading of Figure 2"),
        ("unsure: {tic-tac-toe: It has two versions.}", "depends_on", "in another version"),
    ],
)
def test_an_adverse_verdict_must_survive_each_reading_and_the_doubtful_data(
    tmp_path_factory, keys, column, words
):
    folder = tmp_path_factory.getbasetemp() / "readings/p"  # shared, so that the jobs run once
    study = "datasets: [tic-tac-toe]\nprotocol: {repeats: 10, folds: 2}\nreport: []\nlearners: "
    write(
        folder / "main.yaml", study + "[{name: Plain, learner: NB}, {name: Rival, learner: AODE}]"
    )
    write(
        folder / "words.yaml", study + "[{name: Plain, learner: AODE}, {name: Rival, learner: NB}]"
    )
    write(folder / "paper.yaml", f"{TWO_READINGS}    {keys}\n")
    assert replicate(folder, "--jobs", 1).exit_code == 0
    out = folder.parent / "out/p"
    [claim] = pd.read_csv(out / "claims.csv").to_dict("records")
    assert claim["verdict"] == ("reversed" if column == "survived" else "undecided")
    assert all(words in text for text in (claim[column], (out / "verdict.md").read_text("utf-8")))


def test_a_study_as_stated_has_its_own_metric_and_repeats(tmp_path):
    spec = "studies: [main, words]\nprinted_repeats: {main: 1}\n"
    spec += "as_stated: {study: words, metrics: {accuracy: zero_one_loss}}"
    paper = one_run_paper(tmp_path, "1,sklearn-iris,NB,accuracy,0.06", spec=spec)
    write(
        paper / "words.yaml",
        "extends: main.yaml\nmetrics: [zero_one_loss]\nprotocol: {repeats: 10}",
    )
    assert [load_paper(str(paper)).printed_repeats(study) for study in ("main", "words")] == [1, 10]
    done = replicate(paper, "--jobs", 1, "--datasets", "sklearn-iris")
    assert "As fitted: 0 of 1" in done.stdout and "As stated: 1 of 1" in done.stdout


def test_only_a_count_moves_by_whole_steps(tmp_path):
    paper = one_run_paper(tmp_path, "1,tic-tac-toe,NB,kappa,0.33", "metrics: [kappa]")
    replicate(paper, "--jobs", 1)
    [cell] = pd.read_csv(tmp_path / "out/p/cells.csv").itertuples()
    assert cell.tolerance < abs(cell.published - cell.ours) < 0.1 and cell.verdict == "differs"


@pytest.mark.slow
def test_records_on_a_part_of_the_papers_datasets(tmp_path):
    """AODE wins on tic-tac-toe, for us and the paper. NB wins on the two that we lack."""
    main = "datasets: [tic-tac-toe]\nlearners: [NB, AODE, TAN]\nreport: []\n"
    write(tmp_path / "p/main.yaml", main + "protocol: {repeats: 10, folds: 2}")
    spec = "title: T\ncitation: C\nsubsets: {top: {largest: 1}}\n"
    write(tmp_path / "p/paper.yaml", spec + "not_comparable: {Yeast: No copy., Musk: No copy.}")
    cells = "table,dataset,learner,metric,value\n"
    for dataset, aode in {"tic-tac-toe": 0.26, "Yeast": 0.4, "Musk": 0.4}.items():
        cells += f"1,{dataset},NB,zero_one_loss,0.3\n1,{dataset},AODE,zero_one_loss,{aode}\n"
    write(tmp_path / "p/printed-cells.csv", cells)
    records = """
        table,metric,a,b,win,draw,loss,subset
        2,zero_one_loss,AODE,NB,1,0,2,
        3,zero_one_loss,AODE,NB,3,0,0,
        4,zero_one_loss,AODE,NB,0,0,1,top
        5,zero_one_loss,TAN,AODE,30,0,0,
    """
    write(tmp_path / "p/printed-records.csv", records)
    assert replicate(tmp_path / "p", "--jobs", 1).exit_code == 0
    verdict = reopen_verdict(load_paper(str(tmp_path / "p")), tmp_path / "out/p")
    right, misprinted, of_subset, without_cells = (judged.ruling for judged in verdict.claims)

    for ruling in (right, misprinted, of_subset):
        assert ruling.reproduced and ruling.printed.startswith("1/0/0")
        assert "from its table on the 1 dataset that" in ruling.notes[-1]
    assert [right.misprint, misprinted.misprint, of_subset.misprint] == [False, True, False]
    assert misprinted.notes[0] == "Printed as 3/0/0, but the paper's own cells give 1/0/2."
    assert right.verdict == "undecided"  # 1/0/2 is no significant lead, so nothing reverses it
    assert without_cells.reproduced is None and without_cells.verdict == "undecided"
    assert verdict.cells.reason[verdict.cells.ours.isna()].tolist() == ["No copy."] * 4

    write(tmp_path / "p/paper.yaml", spec + "not_comparable: {Yeast: No copy.}")
    assert "main.yaml has no dataset 'Musk'" in replicate(tmp_path / "p").stderr


def test_an_unknown_paper_gets_a_suggestion():
    done = bayesbench("replicate", "adne")
    assert done.exit_code == 2 and "Did you mean 'ande'?" in done.stderr
    assert len(load_paper("AnDE").records) == 72
