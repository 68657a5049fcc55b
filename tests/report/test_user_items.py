import json
import shutil

import pandas as pd
import pytest
from PIL import Image

from bayesbench.config.report import ITEMS
from bayesbench.errors import BayesbenchError
from tests.studies import bayesbench, run, scores, write

MINE = '''
    from pathlib import Path

    Path(__file__).with_name("ran").touch()

    def hardest(scores, datasets, lower_is_better, top=3, learner=None):
        """Where all do
        worst, by 50%.

        Not in the caption.
        """
        order = scores.mean(axis=1).sort_values(ascending=not lower_is_better).index
        return scores.join(datasets["rows"]).loc[order[:top]]

    def bars(scores, folds, summary, metric):
        assert (len(folds), len(summary), metric) == (4, 4, "zero_one_loss")
        return scores.plot.bar(figsize=(3, 2))

    def fails(scores):
        return scores["Nobody"]

    def forgets(scores):
        scores.mean()

    def needs(scores, level):
        pass

    LIMIT = 3
'''
HEAD = """\
datasets: [sklearn-iris, sklearn-wine]
learners:
  - {name: Prior, learner: "sklearn.dummy:DummyClassifier"}
  - {name: Bayes, learner: "sklearn.naive_bayes:GaussianNB"}
protocol: {folds: 2}
report:
"""
HARDEST = "{kind: mine.py:hardest, metric: rmse, params: {top: 1, learner: 7}, decimals: 2}"


def study(folder, *items):
    write(folder / "mine.py", MINE)
    return write(folder / "study.yaml", HEAD + "".join(f"  - {item}\n" for item in items))


def files_of(folder):
    return {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*.*")}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    return run(study(folder, HARDEST, "{kind: mine.py:bars, name: mine}"), folder / "out")


@pytest.fixture
def copy(finished, tmp_path):
    shutil.copytree(finished.folder.parent, tmp_path, dirs_exist_ok=True)
    (tmp_path / "ran").unlink()
    return tmp_path


def test_a_function_gives_a_table_or_a_figure(finished):
    prior, bayes = (scores(finished)["sklearn-iris", name, "rmse"] for name in ("Prior", "Bayes"))
    table = finished.folder / "tables/hardest-rmse"
    [row] = pd.read_csv(table.with_suffix(".csv")).values.tolist()
    assert row == ["sklearn-iris", pytest.approx(prior), pytest.approx(bayes), 150]
    latex = table.with_suffix(".tex").read_text()
    assert rf"sklearn-iris & {prior:.2f} & {bayes:.2f} & 150 \\" in latex
    assert r"\caption{Where all do worst, by 50\%.}" in latex
    assert (finished.folder / "figures/mine.pdf").read_bytes().startswith(b"%PDF")
    picture = Image.open(finished.folder / "figures/mine.png").convert("L")
    bottom = picture.crop((0, picture.height - 1, picture.width, picture.height))
    assert bottom.getextrema()[0] > 240, "the datasets' names run off the figure"
    assert 'alt="Bars: zero-one loss"' in (finished.folder / "report.html").read_text("utf-8")


def test_a_folder_alone_runs_no_code_and_keeps_what_it_made(copy):
    out = copy / "out"
    before = files_of(out)
    manifest = (out / "manifest.json").read_text("utf-8")
    absolute = json.dumps(f"{copy / 'mine.py'}:hardest")
    (out / "manifest.json").write_text(manifest.replace('"mine.py:hardest"', absolute), "utf-8")
    assert bayesbench("report", out).exit_code == 0
    edited = (out / "manifest.json").read_text("utf-8")
    (out / "manifest.json").write_text(edited.replace(absolute, '"mine.py:hardest"'), "utf-8")

    shutil.rmtree(out / "tables")
    done = bayesbench("report", out)
    assert "mine.py:hardest, mine.py:bars made is kept" in done.stderr and files_of(out) == before
    assert bayesbench("report", out, "--check").exit_code == 0
    shutil.rmtree(out / "figures")
    assert bayesbench("report", out).exit_code == 0 and not (copy / "ran").exists()

    done = bayesbench("report", out, "--config", copy / "study.yaml")
    assert (copy / "ran").exists() and (out / "figures/mine.png").exists()
    assert "Note" not in done.stderr


def test_an_edit_rebuilds_the_report_and_runs_no_job(copy):
    write(copy / "mine.py", MINE.replace('["rows"]', '["classes"]'))
    assert not run(copy / "study.yaml", copy / "out").jobs
    assert pd.read_csv(copy / "out/tables/hardest-rmse.csv")["classes"].tolist() == [3]


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ("{kind: yours.py:hardest}", "there is no file"),
        ("{kind: mine.py}", "file.py:Name"),
        ("{kind: mine.py:hardst}", "Did you mean 'hardest'"),
        ("{kind: mine.py:LIMIT}", "not a function"),
        ("{kind: mine.py:hardest, params: {tpo: 1}}", "Did you mean 'top'"),
        ("{kind: mine.py:bars, params: {metric: rmse}}", "passes 'metric' itself"),
        ("{kind: mine.py:bars, params: {aaa: 1, zzz: 2}}", "no parameter 'zzz'"),
        ("{kind: mine.py:needs}", r"mine.py, line 24\) cannot be called.*'level'"),
        ("{kind: broken.py:any}", "broken.py, line 2, fails on import: ZeroDivisionError"),
        ("{kind: unparsed.py:any}", r"SyntaxError.*unparsed.py, line 1"),
        ("table", "expected `key: value` pairs"),
        ("{name: table}", "'kind' is required"),
    ],
)
def test_an_error_shows_before_any_job(tmp_path, item, message):
    write(tmp_path / "broken.py", "import math\n1 / 0\n")
    write(tmp_path / "unparsed.py", "def any(scores:\n")
    with pytest.raises(BayesbenchError, match=f"study.yaml, line 7: .*{message}"):
        run(study(tmp_path, item), tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("function", "message"),
    [("fails", "line 19, fails: KeyError: 'Nobody'"), ("forgets", r"line 21\) returned NoneType")],
)
def test_a_later_error_names_its_line_and_loses_no_job(tmp_path, function, message):
    with pytest.raises(BayesbenchError, match=f"study.yaml, line 7: .*mine.py, {message}"):
        run(study(tmp_path, f"{{kind: mine.py:{function}}}"), tmp_path / "out")
    assert not run(study(tmp_path, HARDEST), tmp_path / "out").jobs


def test_the_schema_offers_every_item():
    from bayesbench.config.schema import json_schema

    offered = json.dumps(json_schema()["properties"]["report"])
    assert [name for name in ITEMS if f'"const": "{name}"' not in offered] == ["file.py:Name"]
