import shutil

import pandas as pd
import pytest

from bayesbench.config.draw import DrawRule
from bayesbench.report import style
from bayesbench.report.figures import figure_files
from bayesbench.report.formats import markdown_text
from bayesbench.report.items.goal_difference import running_goals
from bayesbench.report.latex import latex_text
from bayesbench.stats.records import Scores
from tests.studies import SMALL, bayesbench, run, scores, write

DEFAULT = SMALL | {"report": None}


def files_of(folder):
    return {str(f.relative_to(folder)): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return run(DEFAULT, tmp_path_factory.mktemp("finished"))


@pytest.fixture
def clone(finished, tmp_path):
    """What a co-author has."""
    for name in ("summary.csv", "folds.csv.gz", "manifest.json"):
        shutil.copy(finished.folder / name, tmp_path)
    return tmp_path


def test_the_tables_hold_the_summarys_numbers(finished):
    found, tables = scores(finished), finished.folder / "tables"
    nb, aode = (found["tic-tac-toe", learner, "rmse"] for learner in ("NB", "AODE"))
    assert pd.read_csv(tables / "rmse.csv", index_col=0).NB["tic-tac-toe"] == pytest.approx(nb)
    assert (
        rf"tic-tac-toe & {nb:.4f} & \textbf{{{aode:.4f}}} \\" in (tables / "rmse.tex").read_text()
    )
    assert f"| tic-tac-toe | {nb:.4f} | **{aode:.4f}** |" in (tables / "rmse.md").read_text()
    page = (finished.folder / "report.html").read_text(encoding="utf-8")
    assert f"<td><b>{aode:.4f}</b></td>" in page and "http" not in page.replace("base64", "")[:5000]

    wins = sum(found[d, "AODE", "rmse"] < found[d, "NB", "rmse"] for d in SMALL["datasets"])
    records = pd.read_csv(tables / "win_draw_loss-rmse.csv")
    assert list(records) == ["metric", "a", "b", "win", "draw", "loss", "p"]
    assert records[["a", "win", "loss"]].values.tolist() == [
        ["NB", 2 - wins, wins],
        ["AODE", wins, 2 - wins],
    ]


def test_three_files_rebuild_the_report_byte_for_byte(finished, clone):
    assert bayesbench("report", clone, "--check").exit_code == 1
    assert bayesbench("report", clone).exit_code == 0
    original = {k: v for k, v in files_of(finished.folder).items() if "store" not in k}
    assert files_of(clone) == original
    assert original["figures/timing.pdf"].startswith(b"%PDF")
    assert original["figures/goal_difference-zero_one_loss.png"].startswith(b"\x89PNG")
    assert bayesbench("report", clone, "--check").exit_code == 0


def test_a_check_passes_under_another_renderer_but_not_with_another_file(
    finished, tmp_path, monkeypatch
):
    folder = shutil.copytree(finished.folder, tmp_path / "copy")
    monkeypatch.setattr(style, "to_bytes", lambda figure, kind: b"drawn elsewhere")
    assert bayesbench("report", folder, "--check").exit_code == 0
    shutil.copy(folder / "figures/goal_difference-zero_one_loss.png", folder / "figures/timing.png")
    done = bayesbench("report", folder, "--check")
    assert done.exit_code == 1 and "timing.png" in done.stderr and "goal" not in done.stderr


@pytest.mark.parametrize(
    "plot",
    [
        lambda axes, y: axes.plot([0, 1], [0.1, y]),
        lambda axes, y: axes.barh([0, 1], [0.1, y]),
        lambda axes, y: axes.scatter([0, 1], [0.1, y]),
        lambda axes, y: axes.errorbar([0, 1], [1, 1], [0.1, y]),
        lambda axes, y: axes.fill_between([0, 1], [0, 0], [0.1, y]),
        lambda axes, y: axes.imshow([[0.1, y]]),
        lambda axes, y: axes.annotate("name", (0, y)),
        lambda axes, y: axes.set_xticks([0], [f"{y:.5f}"]),
    ],
)
def test_a_figures_digest_follows_its_data_but_not_their_last_digits(plot, tmp_path, monkeypatch):
    def digest(y):
        figure = style.new_figure(2, 2)
        plot(figure.subplots(), y)
        return figure_files(figure, tmp_path, "figure", None)[1]

    monkeypatch.setattr(style, "to_bytes", lambda figure, kind: b"")
    assert digest(0.3) == digest(0.1 + 0.2) != digest(0.30001)


def test_an_edited_report_replaces_our_files_and_keeps_the_users(clone):
    bayesbench("report", clone)
    write(clone / "tables/mine.tex", "mine")
    write(clone / "tables/rmse.md", "edited")
    rules = ["exact", "absolute:1", "t_test:0.05", "corrected_t_test:0.05:one_tailed"]
    items = ", ".join(f"{{kind: win_draw_loss, draw: '{rule}'}}" for rule in rules)
    head = "datasets: [sklearn-iris]\nlearners: [NB]\n"
    assert (
        bayesbench(
            "report", clone, "--config", write(clone / "a.yaml", f"{head}report: [{items}]")
        ).exit_code
        == 0
    )
    names = {file.name for file in (clone / "tables").iterdir()}
    assert len(names) == 15 and {"bare", "mine.tex", "rmse.md"} < names
    assert pd.read_csv(clone / "tables/win_draw_loss-zero_one_loss-absolute-1.csv").draw[0] == 2

    write(clone / "a.yaml", head + "report: [{kind: table, metric: auc}]")
    refused = bayesbench("report", clone, "--config", clone / "a.yaml")
    assert (
        refused.exit_code == 2 and "line 3" in refused.stderr and "holds no auc" in refused.stderr
    )


def test_two_equal_learners_on_one_dataset_draw(tmp_path):
    learners = ["NB", {"name": "<b>_50%", "learner": "NB"}]
    run(DEFAULT | {"datasets": ["tic-tac-toe"], "learners": learners}, tmp_path)
    table = (tmp_path / "tables/win_draw_loss-zero_one_loss.md").read_text()
    assert r"| \<b\>\_50% | NB | 0/1/0 | 1.0000 | 1.0000 |" in table
    assert "&lt;b&gt;_50%" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_class_absent_from_a_training_fold(tmp_path, capsys):
    data = write(tmp_path / "rare.csv", "x,class\nc,alone\n" + "a,p\nb,q\n" * 6)
    config = {"datasets": [data], "metrics": ["zero_one_loss", "rmse", "log_loss", "auc"]}
    config["learners"] = ["NB", {"name": "Tree", "learner": "sklearn.tree:DecisionTreeClassifier"}]
    found = scores(run(DEFAULT | config, tmp_path))
    assert found["rare", "NB", "zero_one_loss"] == found["rare", "Tree", "zero_one_loss"] == 1 / 13
    assert found["rare", "Tree", "rmse"] == pytest.approx((2 / 39) ** 0.5)
    assert len(found) == 8 and pd.Series(found).between(0, 10).all()
    assert capsys.readouterr().err.count("'alone' (1)") == 1


def test_a_learning_curves_report(tmp_path):
    protocol = {"kind": "learning_curve", "sizes": [10, 90, 400], "repeats": 2}
    run(DEFAULT | {"protocol": protocol, "metrics": ["rmse"]}, tmp_path)
    assert (tmp_path / "figures/learning_curve-rmse.pdf").exists()
    assert pd.read_csv(tmp_path / "tables/rmse.csv")["size"].tolist() == [10, 90, 10, 90, 400]


def test_a_partial_run_never_replaces_a_fuller_summary(tmp_path):
    first = run(SMALL, tmp_path, learners=["NB"])
    assert first.folder == run(SMALL, tmp_path).folder == tmp_path
    full = (tmp_path / "summary.csv").read_bytes()
    partial = run(SMALL, tmp_path, max_rows=500)
    assert partial.folder == tmp_path / "partial" and not partial.jobs
    assert set(partial.summary.dataset) == {"sklearn-iris"}
    assert (tmp_path / "summary.csv").read_bytes() == full


def test_each_variant_has_a_folder_and_equal_jobs_run_once(tmp_path):
    variant = {"preprocess": {"discretize": {"method": "equal_width", "bins": 2}}}
    results = run(SMALL | {"variants": {"two-bins": variant}}, tmp_path)
    study, other = scores(results), scores(results.variants["two-bins"])
    assert {key[0] for key in study if study[key] != other[key]} == {"sklearn-iris"}
    assert len(results.jobs) == 18 and (tmp_path / "two-bins/report.html").exists()


def test_goals_add_up_in_the_order_given():
    values = pd.DataFrame(
        {"a": [1, 3, 2, None], "b": [2, 2, 2, 2]}, index=list("wxyz"), dtype=float
    )
    goals = running_goals(Scores(values, True), "a", "b", DrawRule("exact"), list("xzyw"))
    assert goals.tolist() == [-1, -1, -1, 0]


def test_names_are_escaped():
    assert latex_text("a_b & 50% #1") == r"a\_b \& 50\% \#1"
    assert markdown_text("a|b *c* d_e") == r"a\|b \*c\* d_e"
