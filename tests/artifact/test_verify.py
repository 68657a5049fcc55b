"""`verify` passes an honest artifact, and nothing else."""

import gzip
import json
import math
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import bayesbench as package
from bayesbench.artifact import archive
from bayesbench.artifact.differences import compare_scores
from bayesbench.artifact.verifying import Verified
from bayesbench.config.study import load_config
from tests.artifact.projects import HELPER, ROWS, STUDY, edit, holding, project, reseal, unpacked
from tests.studies import bayesbench, run, write

OWN_DATA = """
    datasets: [rows.csv, sklearn-iris]
    learners: [mine.py:Nearest, NB]
    protocol: {folds: 3}
    predictions: true
    report: []
    """


def packed(folder, *flags, **study):
    run(project(folder / "work", **study), folder / "work/results/study")
    done = bayesbench("pack", folder / "work/results/study", "--out", folder / "a.zip", *flags)
    assert done.exit_code == 0, done.output
    return folder / "a.zip"


def test_it_passes_and_fails_after_an_edit_of_a_score_or_of_the_learner(tmp_path, in_process):
    file = packed(tmp_path)
    shutil.rmtree(tmp_path / "work")
    assert holding(file, tmp_path, Path(package.__file__).parent, f"{Path.home()}/") == []
    done = bayesbench("verify", file)
    assert done.exit_code == 0 and len(in_process.jobs) == 6, done.output
    assert done.output.startswith("This runs the code in")
    assert "Verified. Reran 6 of 6 jobs, and compared 12 scores within 1e-09" in done.output

    folder = unpacked(file, tmp_path / "score")
    summary = folder / "results/study/summary.csv"
    value = str(pd.read_csv(summary, dtype=str).value[0])
    edit(summary, value, "0.01")
    reseal(folder)
    done = bayesbench("verify", folder)
    assert done.exit_code == 1 and "Not verified: 1 difference." in done.output
    assert "summary.csv: Nearest on sklearn-iris, zero_one_loss: recorded 0.01, " in done.output

    folder = unpacked(file, tmp_path / "line")
    edit(folder / "studies/study/mine.py", "argmin", "argmax")
    done = bayesbench("verify", folder)
    assert done.exit_code == 1 and "studies/study/mine.py has been edited" in done.output
    assert "Nearest on sklearn-iris, zero_one_loss, repeat 0, fold 2: recorded" in done.output


def table(*rows):
    named = [("d", "L", metric, value, sd) for metric, value, sd in rows]
    return pd.DataFrame(named, columns=["dataset", "learner", "metric", "value", "sd"])


@pytest.mark.parametrize(
    ("recorded", "rerun", "said"),
    [
        ([("m", 0.5, math.nan), ("train_time", 1, 0)], [("m", 0.5 + 1e-12, math.nan)], None),
        ([("m", math.inf, 0)], [("m", math.inf, 0)], None),
        ([("m", 0.5, 0)], [("m", 0.5 + 1e-8, 0)], "m: recorded 0.5, rerun 0.50000001"),
        ([("m", 0.5, 0.1)], [("m", 0.5, 0.2)], "its sd: recorded 0.1"),
        ([("m", 0.5, math.nan)], [("m", 0.5, 0.2)], "its sd: recorded nan"),
        ([("m", math.nan, 0)], [("m", math.nan, 0)], "recorded nan"),
        ([("m", 0.5, 0)], [], "the rerun has no such score"),
        ([], [("m", 0.5, 0)], "not recorded"),
        ([("m", 0.5, 0), ("m", 0.1, 0)], [("m", 0.5, 0)], "recorded 2 times"),
    ],
)
def test_what_is_a_difference(recorded, rerun, said):
    found = compare_scores(table(*recorded), table(*rerun)).differences
    assert [said in line for line in found] == ([True] if said else [])


def test_comparing_nothing_is_no_pass():
    assert not Verified() and Verified().headline().startswith("Not verified: no scores.")


@pytest.mark.parametrize("name", ["../out.txt", "a/../../out.txt", r"..\out.txt", "C:/x", "{full}"])
def test_an_archive_cannot_write_outside_its_folder(tmp_path, name):
    name = name.format(full=tmp_path / "out.txt")
    (file := tmp_path / "a.zip").write_bytes(archive.zipped({"first": b"", name: b"x"}))
    with pytest.raises(package.BayesbenchError, match="lies outside its folder"):
        archive.unzip(file, tmp_path / "into")
    assert list(tmp_path.iterdir()) == [file]

    index = archive.Index(studies=[], files={name: ""})
    file.write_bytes(archive.zipped({archive.INDEX: index.as_bytes()}))
    done = bayesbench("verify", file)
    assert done.exit_code == 2 and "lies outside its folder" in done.output


def test_a_link_in_an_archive_becomes_a_plain_file(tmp_path):
    link = zipfile.ZipInfo("link")
    link.create_system, link.external_attr = 3, 0o120777 << 16
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as file:
        file.writestr(link, str(tmp_path))
    archive.unzip(tmp_path / "a.zip", tmp_path / "into")
    assert (tmp_path / "into/link").is_file() and not (tmp_path / "into/link").is_symlink()


def test_a_huge_archive_is_refused_by_its_directory_alone(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as file:
        file.writestr("big", "x")
        file.getinfo("big").file_size = 10**13
    done = bayesbench("verify", tmp_path / "a.zip")
    assert done.exit_code == 2 and "would unpack to 10,000,000,000,000 bytes" in done.output


def test_what_is_no_artifact_is_refused(tmp_path):
    (tmp_path / "other.zip").write_bytes(archive.zipped({"a.txt": b""}))
    (tmp_path / "empty.zip").write_bytes(
        archive.zipped({archive.INDEX: archive.Index(studies=[], files={}).as_bytes()})
    )
    for name, code, said in [
        (write(tmp_path / "text.zip", "x"), 2, "cannot be unpacked"),
        (tmp_path / "other.zip", 2, "has no artifact.json"),
        (tmp_path / "absent", 2, "there is no"),
        (tmp_path / "empty.zip", 1, "Not verified: no scores"),
    ]:
        done = bayesbench("verify", name)
        assert done.exit_code == code and said in done.output


@pytest.mark.slow
def test_the_folds_a_failed_job_and_the_versions(tmp_path, in_process):
    file = packed(tmp_path)
    folder = unpacked(file, tmp_path / "folds")
    folds = folder / "results/study/folds.csv.gz"
    header, first, *rest = gzip.decompress(folds.read_bytes()).splitlines(True)
    folds.write_bytes(gzip.compress(b"".join([header, first.replace(b",0,0,", b",0,9,"), *rest])))
    manifest = json.loads((folder / "results/study/manifest.json").read_text())
    manifest["versions"]["numpy"] = "1.0"
    (folder / "results/study/manifest.json").write_text(json.dumps(manifest))
    reseal(folder)
    found = package.verify(folder)
    assert [line.rpartition("fold ")[2] for line in found.differences] == [
        "9: recorded, but the rerun has no such score",
        "0: not recorded",
    ]
    assert found.changed_versions[0].startswith("numpy: 1.0, now 2.")

    folder = unpacked(file, tmp_path / "fails")
    edit(folder / "studies/study/helper.py", "return", "return 1 / 0 +")
    reseal(folder)
    assert (
        "Nearest on sklearn-iris failed: ZeroDivisionError" in package.verify(folder).differences[0]
    )

    folder = unpacked(file, tmp_path / "broken")
    edit(folder / "studies/study/mine.py", "class Nearest:", "class Nearest")
    done = bayesbench("verify", folder)
    assert done.exit_code == 1 and "mine.py has been edited" in done.output


@pytest.mark.slow
def test_a_sample_is_seeded_says_its_size_and_notices_any_edit(tmp_path, in_process):
    folder = unpacked(packed(tmp_path, "--with-data", study=OWN_DATA), tmp_path / "a")
    done = bayesbench("verify", "--sample", folder)
    assert done.exit_code == 0 and "The sample agrees. Reran 3 of 12 jobs" in done.output
    assert {job.task.learner.attribute for job in in_process.jobs} == {"Nearest"}
    for seed in (1, 1, 2, 3, 4, 5, 6):
        assert package.verify(folder, sample=True, seed=seed).n_rerun == 3
    drawn = [job.task.data for job in in_process.jobs[::3]]
    assert len(set(drawn[:3])) == 1 and len(set(drawn)) == 2
    assert package.verify(folder, sample=4).n_rerun == 6
    for name in ("results/study/summary.csv", "studies/study/study.yaml", "requirements.txt"):
        before = (folder / name).read_bytes()
        (folder / name).write_bytes(before + b"\n")
        assert package.verify(folder, sample=True).differences == [f"{name} has been edited"]
        (folder / name).write_bytes(before)
    edit(folder / "artifact.json", '"numpy": "', '"numpy": "0')
    assert package.verify(folder, sample=True).differences == ["artifact.json has been edited"]


@pytest.mark.slow
def test_own_data_are_left_out_and_can_be_supplied(tmp_path, in_process):
    file = packed(tmp_path, study=OWN_DATA)
    assert holding(file, ROWS[10:60], "predictions/rows.parquet") == ["results/study/manifest.json"]
    assert not holding(file, ROWS[10:60]) and holding(file, "sklearn-iris.parquet")
    done = bayesbench("verify", file)
    assert done.exit_code == 2 and "rows.csv is missing" in done.output and "--data" in done.output
    assert not in_process.jobs

    write(tmp_path / "theirs/deep/rows.csv", ROWS.replace(",", ";"))  # the same rows
    assert bayesbench("verify", file, "--data", tmp_path / "theirs").exit_code == 0
    write(tmp_path / "theirs/deep/rows.csv", ROWS.replace("0.25", "0.75"))
    done = bayesbench("verify", file, "--data", tmp_path / "theirs")
    assert done.exit_code == 2 and "rows has the fingerprint" in done.output


@pytest.mark.slow
def test_a_results_folder_is_run_again_whatever_its_store_holds(tmp_path, in_process):
    folder = run(project(tmp_path / "work"), tmp_path / "results/study").folder
    before = {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}
    assert package.verify(folder) and len(in_process.jobs) == 6
    assert before == {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}
    edit(tmp_path / "work/helper.py", "** 2", "** 2 * 1")
    [said] = package.verify(folder, sample=True).differences
    assert said.endswith("the code of Nearest (mine.py:Nearest) has changed")


@pytest.mark.slow
def test_a_folder_leads_to_its_own_config_and_never_silently_to_another(tmp_path, in_process):
    study = STUDY.replace("report: []", "report: []\n    name: study")
    config = project(tmp_path / "far/down/deep-below/work", study)
    folder = run(config, tmp_path / "results/study").folder
    write(project(tmp_path / "other").with_name("helper.py"), HELPER + "# The other one.\n")
    config.write_text("name: renamed\nlearners: [TAN]\n")
    done = bayesbench("pack", folder, "--out", "a.zip")
    assert done.exit_code == 0 and "Note" not in done.output, done.output
    assert not holding(tmp_path / "a.zip", "The other one", "deep-below")
    assert "below" not in (folder / "manifest.json").read_text()
    done = bayesbench("verify", folder)
    assert done.exit_code == 0 and "whatever its config says" in " ".join(done.output.split())

    (folder / "store.sqlite").unlink()
    done = bayesbench("pack", folder, "--out", "a.zip")
    assert f"taken from {tmp_path / 'other'}." in " ".join(done.output.split())
    project(tmp_path / "third")
    for command in (["pack", "--out", "b.zip"], ["verify"]):
        done = bayesbench(*command, folder)
        assert done.exit_code == 2 and "may have run from" in " ".join(done.output.split())


@pytest.mark.slow
def test_a_key_of_params_keeps_its_type(tmp_path, in_process):
    learner = """
        from mine import Nearest

        class Picky(Nearest):
            def __init__(self, table):
                assert list(table) == ["0", 1, "true"], table
        """
    write(tmp_path / "work/picky.py", learner)
    entry = """{name: P, learner: 'picky.py:Picky', params: {table: {"0": a, 1: b, "true": c}}}"""
    file = packed(tmp_path, study=STUDY.replace("mine.py:Nearest, NB", entry))
    assert package.verify(file).differences == []
    config = load_config(unpacked(file, tmp_path / "a") / "studies/study/study.yaml")
    assert list(config.learners[0].params["table"]) == ["0", 1, "true"]
