"""A results folder is held to its manifest, and nothing of the user's in it is overwritten."""

import gzip
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import bayesbench as api
from bayesbench.errors import BayesbenchError
from tests.studies import bayesbench, errors_of_predictions, planned, run, scores, write

IRIS = "sklearn-iris"
PREDICTIONS = f"predictions/{IRIS}.parquet"
STUDY = {
    "datasets": [IRIS],
    "learners": [{"learner": "NB"}],
    "protocol": {"folds": 3},
    "predictions": True,
    "report": [{"kind": "table"}],
}
COARSE = STUDY | {"preprocess": {"discretize": {"method": "equal_width", "bins": 2}}}
REFUSAL = "is not the file that the manifest"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return run(STUDY, tmp_path_factory.mktemp("original"))


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original.folder, tmp_path / "out")


def edit(path):
    """The bytes that it has afterwards."""
    if path.suffix == ".gz":
        path.write_bytes(gzip.compress(gzip.decompress(path.read_bytes()).replace(b"0.", b"0.1")))
    else:
        path.write_bytes(path.read_bytes() + b"My paragraph.\n")
    return path.read_bytes()


def kept(folder):
    files = folder.rglob("*.old-*")
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


@pytest.mark.parametrize("name", ["summary.csv", "folds.csv.gz", PREDICTIONS])
def test_edited_scores_are_refused_by_every_reader_until_a_run_repairs_them(
    original, folder, tmp_path, name
):
    edited = edit(folder / name)
    for command in (["report"], ["report", "--check"], ["compare"], ["compare", original.folder]):
        done = bayesbench(*command, folder)
        assert done.exit_code == 2
        assert f"{folder / name} {REFUSAL}" in done.stderr and "bayesbench run" in done.stderr
    with pytest.raises(BayesbenchError, match=REFUSAL):
        api.open_results(folder)
    with pytest.raises(BayesbenchError, match=REFUSAL):
        run(STUDY | {"reuse": str(folder), "predictions": False}, tmp_path / "other")
    assert not run(STUDY, folder).jobs
    assert scores(api.open_results(folder)) == scores(original)
    assert kept(folder) == {f"{name}.old-1": edited}


def test_a_copy_needs_the_summary_and_the_folds_but_no_predictions(original, folder):
    (folder / PREDICTIONS).unlink()
    assert scores(api.open_results(folder)) == scores(original)
    (folder / "folds.csv.gz").unlink()
    with pytest.raises(BayesbenchError, match=r"folds\.csv\.gz cannot be read"):
        api.open_results(folder)


def test_line_ends_that_git_changed_are_no_edit(original, folder):
    for file in folder.rglob("*"):
        if file.suffix in (".csv", ".json", ".tex", ".md", ".html", ".bib"):
            file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert api.open_results(folder).summary.equals(original.summary)
    assert bayesbench("report", folder, "--check").exit_code == 0
    run(COARSE, folder)
    assert not kept(folder)


def test_results_refuse_files_that_a_later_run_replaced(folder):
    lazy, opened = run(STUDY, folder), api.open_results(folder)
    before = errors_of_predictions(opened)
    run(COARSE, folder)
    for read in (lambda: opened.predictions(IRIS), lambda: lazy.summary, lambda: lazy.folds):
        with pytest.raises(BayesbenchError, match="a later run has replaced it"):
            read()
    assert before.items() <= scores(opened).items()


def test_edited_report_files_are_kept_and_named_by_run_and_by_report(folder, capsys):
    names = ["section.tex", "numbers.tex", "report.html", "tables/zero_one_loss.tex"]
    ours = {name: (folder / name).read_bytes() for name in names}
    edits = {f"{name}.old-1": edit(folder / name) for name in names}
    assert not run(STUDY, folder).jobs
    assert "kept as section.tex.old-1" in capsys.readouterr().err
    edit(folder / "section.tex")
    edits["section.tex.old-2"] = edit(folder / "section.tex")
    assert "kept as section.tex.old-2" in bayesbench("report", folder).stderr
    assert kept(folder) == edits
    assert {name: (folder / name).read_bytes() for name in names} == ours


def test_a_file_that_we_never_wrote_is_kept_and_our_own_are_just_replaced(folder):
    write(folder / "tables/rmse.tex", "mine")
    run(COARSE | {"report": [{"kind": "table", "metric": "rmse"}]}, folder)
    assert kept(folder) == {"tables/rmse.tex.old-1": b"mine"}
    assert not (folder / "tables/zero_one_loss.tex").exists()


def test_an_edited_log_of_failures_is_kept(tmp_path):
    source = "def broken(y_true, y_pred):\n    raise ValueError('a\\r\\nb')\n"
    metric = {"metric": f"{write(tmp_path / 'm.py', source)}:broken", "lower_is_better": True}
    study = STUDY | {"metrics": ["zero_one_loss", metric], "predictions": False, "report": []}
    assert run(study, tmp_path).failures and run(study, tmp_path).failures
    assert not kept(tmp_path)
    edited = edit(tmp_path / "logs/failures.log")
    run(study, tmp_path)
    assert kept(tmp_path) == {"logs/failures.log.old-1": edited}


class Killed(BaseException):
    pass


def run_until(config, folder, last, monkeypatch):
    """Stop as a kill would, just before the file `last` takes its place."""
    replace = Path.replace

    def replace_or_stop(draft, target):
        if target == folder / last:
            raise Killed
        return replace(draft, target)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Path, "replace", replace_or_stop)
        run(config, folder)


@pytest.mark.parametrize(
    "last", ["folds.csv.gz", "manifest.json", "tables/zero_one_loss.md", "section.tex"]
)
def test_a_kill_while_publishing_passes_no_check_and_loses_no_edit(folder, monkeypatch, last):
    edited = edit(folder / "section.tex")
    run_until(COARSE, folder, last, monkeypatch)
    assert bayesbench("report", folder, "--check").exit_code != 0
    assert not run(COARSE, folder).jobs
    assert bayesbench("report", folder, "--check").exit_code == 0
    assert kept(folder) == {"section.tex.old-1": edited}


def test_a_study_and_its_variant_of_two_runs_are_refused(tmp_path, monkeypatch):
    extra = {"variants": {"again": {"seed": 2}}, "report": []}
    run(STUDY | extra, tmp_path)
    run_until(COARSE | extra, tmp_path, "summary.csv", monkeypatch)
    with pytest.raises(BayesbenchError, match="is of another run"):
        api.open_results(tmp_path)
    run(COARSE | extra, tmp_path)
    assert list(api.open_results(tmp_path).variants) == ["again"]


def run_in_default_folder(config):
    return run(config, None)


def test_each_unnamed_study_has_its_own_folder_and_resumes_there(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, second = run_in_default_folder(STUDY), run_in_default_folder(COARSE)
    assert first.folder != second.folder and scores(first) != scores(second)
    assert errors_of_predictions(first).items() <= scores(first).items()
    again = run_in_default_folder(STUDY)
    assert (again.folder, again.jobs) == (first.folder, [])
    grown = run_in_default_folder(STUDY | {"learners": ["NB", "AODE"]})
    assert {job.task.learner.attribute for job in grown.jobs} == {"AODE"}
    assert grown.predictions(IRIS, learner="NB").equals(first.predictions(IRIS))
    assert run_in_default_folder(STUDY | {"name": "study"}).folder == Path("results/study")


def test_unnamed_studies_of_objects_are_told_apart_by_content(tmp_path, monkeypatch):
    from sklearn.naive_bayes import GaussianNB

    def folder(shift, smoothing):
        data = {"X": np.arange(24.0).reshape(12, 2) + shift, "y": [0, 1] * 6}
        config = STUDY | {"datasets": [data], "learners": [GaussianNB(var_smoothing=smoothing)]}
        with planned(config, None) as study:
            return study.out

    monkeypatch.chdir(tmp_path)
    assert folder(0, 0.1) == folder(0, 0.1)
    assert len({folder(0, 0.1), folder(1, 0.1), folder(0, 0.2)}) == 3


def test_two_config_files_of_one_name_do_not_share_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = write(Path("a/study.yaml"), json.dumps(STUDY))
    second = write(Path("b/study.yaml"), json.dumps(COARSE))
    before = scores(run_in_default_folder(first))
    with pytest.raises(BayesbenchError, match="a `name` of its own"):
        run_in_default_folder(second)
    assert scores(api.open_results("results/study")) == before
    Path("a").rename("moved")
    assert not run_in_default_folder("moved/study.yaml").jobs
