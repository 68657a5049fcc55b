import html
import re

import numpy as np
import pandas as pd
import pytest

from bayesbench.config.report import MetricItem, Scatter, Sensitivity, Subset
from bayesbench.errors import BayesbenchError
from bayesbench.report.items.scatter import scatter
from bayesbench.report.items.sensitivity import _conclusion
from bayesbench.report.view import View
from bayesbench.stats.records import Record
from bayesbench.storage.results import open_results
from tests.programs import in_browser, needs_browser, needs_latex, pdflatex
from tests.studies import SMALL, bayesbench, run, scores

ODD_NAMES = ["a_b & 50%", "<b>", "../x", "=1+1", "Größe", "日本"]
DATASETS = ["sklearn-iris", "tic-tac-toe", "sklearn-wine", "balance-scale"]
EVERY_ITEM = [
    {"kind": "table", "name": "full", "percent": True, "spread": "se", "marks": "NB"},
    {"kind": "table", "name": "ranked", "summary": ["mean", "rank"], "order": "rows"},
    {"kind": "table", "name": "both", "metrics": ["rmse", "train_time"], "per_example": True},
    {"kind": "table", "name": "repeats", "spread": "sd_repeats"},
    {"kind": "datasets", "number": "Table 1"},
    {"kind": "win_draw_loss", "name": "triangle", "layout": "triangle", "subset": {"largest": 2}},
    {
        "kind": "win_draw_loss",
        "name": "pairs",
        "pairs": [["AODE", "NB"]],
        "metrics": ["rmse", "auc"],
    },
    {"kind": "ratios", "name": "ratios", "learner": "AODE", "test": "t_test:0.05"},
    {"kind": "friedman", "name": "friedman"},
    {"kind": "wilcoxon", "name": "wilcoxon", "learner": "AODE"},
    {"kind": "sensitivity", "name": "firm", "pair": ["AODE", "NB"]},
    {"kind": "critical_difference"},
    {"kind": "scatter", "learners": ["NB", "AODE"]},
    {"kind": "paired_curves", "learners": ["NB", "AODE"]},
    {"kind": "sweep", "parameter": "m", "datasets": "tic-tac-toe"},
    {"kind": "timing", "subsets": ["all", {"fewest_attributes": 2}], "per_example": True},
    {"kind": "trade_off"},
]
STUDY = {
    "datasets": DATASETS,
    "learners": [
        "NB",
        "AODE",
        {"name": "M", "learner": "NB", "grid": {"m": [5, 50]}, "skip": "sklearn-wine"},
    ],
    "protocol": {"repeats": 3, "folds": 4},
    "variants": {
        "seed-2": {"seed": 2, "report": []},
        "two": {"protocol": {"folds": 2}, "report": []},
    },
    "report": EVERY_ITEM,
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return run(STUDY, tmp_path_factory.mktemp("items"))


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    config = {
        "name": "../<b> 50%",
        "datasets": [{"name": name, "dataset": "sklearn-iris"} for name in ODD_NAMES],
        "learners": [{"name": name, "learner": "NB"} for name in ODD_NAMES],
        "metrics": ["rmse"],
        "protocol": {"folds": 2},
        "report": [
            {"kind": "table", "name": "../x", "spread": "sd"},
            {"kind": "win_draw_loss", "name": "日本"},
            {"kind": "goal_difference", "title": "<b>"},
        ],
    }
    return run(config, tmp_path_factory.mktemp("odd") / "out")


def table(study, name):
    return pd.read_csv(study.folder / "tables" / f"{name}.csv")


def row(study, name, start):
    lines = (
        (study.folder / "tables" / f"{name}.md").read_text("utf-8").replace("**", "").split("\n")
    )
    return next(line for line in lines if line.startswith(f"| {start} |")).strip("| ").split(" | ")


def losses(study, dataset, learner):
    rows = study.folds.query("metric == 'zero_one_loss'")
    return rows[(rows.dataset == dataset) & (rows.learner == learner)]


def test_every_item_is_written(study):
    stems = {
        file.stem for part in ("tables", "figures") for file in (study.folder / part).glob("*.*")
    }
    assert len(stems) == len(EVERY_ITEM) and "table-1" in stems


def test_percentages_errors_and_marks(study):
    folds = losses(study, "tic-tac-toe", "AODE").value
    mean = 100 * scores(study)["tic-tac-toe", "AODE", "zero_one_loss"]
    assert row(study, "full", "tic-tac-toe")[2] == f"{mean:.2f} ± {100 * folds.sem():.2f} ◦"
    assert row(study, "full", "sklearn-wine")[3:] == ["–", "–"]
    assert row(study, "full", "Mean")[3:] == ["–", "–"]


@pytest.mark.parametrize(
    ("keys", "x", "y", "side"),
    [({}, "NB", "AODE", "below"), ({"axis": "x"}, "AODE", "NB", "above")],
)
def test_a_scatter_puts_its_learner_on_either_axis(study, keys, x, y, side):
    item = Scatter(learners=["NB", "AODE"], **keys)
    output = scatter(View(study, item), item)
    axes = output.figure.axes[0]
    assert (axes.get_xlabel(), axes.get_ylabel()) == (x, y)
    points = [[scores(study)[d, name, "zero_one_loss"] for name in (x, y)] for d in DATASETS]
    assert axes.lines[0].get_xydata() == pytest.approx(np.array(points))
    assert f"AODE is better {side} the line" in output.caption


def test_a_repeats_value_pools_its_rows(study):
    folds = losses(study, "sklearn-iris", "NB")
    errors = (folds.value * np.where(folds.fold < 2, 38, 37)).groupby(folds.repeat).sum()
    runs = View(study, MetricItem()).runs().loc["sklearn-iris", "NB"]
    assert runs.tolist() == pytest.approx((errors / 150).tolist())
    assert row(study, "repeats", "sklearn-iris")[1].endswith(f"± {(errors / 150).std():.4f}")
    whole = View(study, MetricItem(metric="rmse")).runs(3).at[("sklearn-iris", 0), "NB"]
    assert whole == pytest.approx(scores(study)["sklearn-iris", "NB", "rmse"], abs=1e-14)


def test_ranks_are_over_the_datasets_that_all_learners_have(study):
    values = table(study, "ranked").set_index("dataset")
    assert list(values.index) == ["sklearn-iris", "sklearn-wine", "balance-scale", "tic-tac-toe"]
    ranks = values.drop("sklearn-wine").rank(axis=1).mean()
    assert row(study, "ranked", "Mean rank")[1:] == [f"{rank:.2f}" for rank in ranks]
    assert (
        "Left out for missing scores: sklearn-wine"
        in (study.folder / "tables/friedman.md").read_text()
    )


def test_times_per_example(study):
    seconds = study.summary.set_index(["dataset", "learner", "metric"]).value
    shown = table(study, "both").set_index(["dataset", "learner"]).train_time["tic-tac-toe", "NB"]
    assert shown == pytest.approx(1e6 * seconds["tic-tac-toe", "NB", "train_time"] / (958 * 0.75))


def test_subsets_and_pairs(study):
    shapes = {facts.name: facts for facts in study.facts.datasets}
    assert Subset(largest=2).select(shapes) == ["tic-tac-toe", "balance-scale"]
    assert Subset(most_attributes=1, without="sklearn-wine").select(shapes) == ["tic-tac-toe"]
    assert set(table(study, "triangle")[["win", "draw", "loss"]].sum(axis=1)) == {2}
    assert table(study, "pairs").metric.tolist() == ["rmse", "rmse", "auc", "auc"]


def test_ratios(study):
    found = scores(study)
    aode, nb = (found["tic-tac-toe", name, "zero_one_loss"] for name in ("AODE", "NB"))
    assert row(study, "ratios", "tic-tac-toe")[1] == f"{aode / nb:.2f} ◦"


def test_sensitivity_tries_each_kind_of_change(study):
    rows = table(study, "firm")
    assert rows[rows.change == "Seed"].setting.tolist() == [
        "repeat 0",
        "repeat 1",
        "repeat 2",
        "seed-2",
    ]
    found = scores(study.variants["two"])
    wins = sum(
        found[d, "AODE", "zero_one_loss"] < found[d, "NB", "zero_one_loss"] for d in DATASETS
    )
    assert rows[rows.change == "Variant"].win.tolist() == [wins]
    assert set(rows.query("change == 'One dataset less'")[["win", "draw", "loss"]].sum(axis=1)) == {
        3
    }


@pytest.mark.parametrize(
    ("base", "changed", "words"),
    [
        ((12, 0, 1), (11, 1, 1), "of A over B in loss is firm"),
        ((1, 0, 12), (1, 1, 11), "of B over A in loss is firm"),
        ((12, 0, 1), (7, 0, 6), "It depends on the seed"),
        ((12, 0, 1), (0, 0, 13), "keeps its direction under 0 of 1"),
        ((7, 0, 6), (12, 0, 1), "is not firm: it is not significant"),
        ((6, 1, 6), (12, 0, 1), "Neither A nor B leads"),
    ],
)
def test_the_sentence_on_firmness(base, changed, words):
    item = Sensitivity(kind="sensitivity", pair=["A", "B"])
    assert words in _conclusion(Record(*base), [("Seed", "", Record(*changed))], item, "loss")


@pytest.mark.parametrize(
    ("item", "words"),
    [
        ({"kind": "win_draw_loss", "pairs": [["NB", "AOED"]]}, "Did you mean 'AODE'"),
        ({"kind": "table", "marks": "NB", "learners": ["AODE"]}, "add 'NB'"),
        ({"kind": "table", "subset": {"largest": 2, "smallest": 2}}, "only one"),
        ({"kind": "table", "subset": {"without": "iris"}}, "no dataset 'iris'"),
        ({"kind": "sweep", "parameter": "k"}, "no learner sets 'k'"),
    ],
)
def test_a_faulty_item_is_refused_before_any_work(tmp_path, item, words):
    with pytest.raises(BayesbenchError, match=words):
        run(SMALL | {"report": [item]}, tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_narrowed_run_leaves_out_what_it_cannot_show(tmp_path):
    config = STUDY | {"variants": {}, "protocol": {"folds": 2}}
    results = run(config, tmp_path, learners=["NB"], datasets=["sklearn-iris"])
    assert (results.folder / "tables/full.tex").exists()
    assert not (results.folder / "tables/ratios.tex").exists()


def test_rebuilt_files_have_the_same_bytes(study):
    assert bayesbench("report", study.folder, "--check").exit_code == 0


def test_names_stay_text_in_files_and_spreadsheets(odd):
    assert [path.name for path in odd.folder.parent.iterdir()] == ["out"]
    for file in [*odd.folder.glob("**/*.csv"), odd.folder / "folds.csv.gz"]:
        cells = pd.read_csv(file, header=None, dtype=str).to_numpy().ravel()
        assert "'=1+1" in cells and "=1+1" not in cells
    assert open_results(odd.folder).summary.learner.unique().tolist() == ODD_NAMES


@needs_latex
def test_the_latex_compiles_and_looks_numbers_up(study, odd, tmp_path):
    body = ""
    for results in (odd, study):
        body += f"\\input{{{results.folder.as_posix()}/numbers}}\n"
        body += "".join(
            f.read_text("utf-8") + "\\clearpage\n" for f in results.folder.glob("tables/*.tex")
        )
    page = html.unescape((study.folder / "report.html").read_text("utf-8"))
    body += f"\\graphicspath{{{{{study.folder.as_posix()}/}}}}\n"
    body += "\\clearpage\n".join(re.findall(r"(?s)\\begin\{figure\}.*?\\end\{figure\}", page))
    body += r"\bbresult[..-b-50]{x/=1+1/a_b-50} \showhyphens{\bbresult{ranked/tic-tac-toe/NB}}"
    log = pdflatex(tmp_path, body)
    assert f"{scores(study)['tic-tac-toe', 'NB', 'zero_one_loss']:.4f}" in log
    with pytest.raises(AssertionError, match="No result is called absent"):
        pdflatex(tmp_path, f"\\input{{{study.folder.as_posix()}/numbers}}\\bbresult{{absent}}")


@needs_browser
def test_a_scrolled_table_keeps_its_names_in_view(study, tmp_path):
    script = """
        const box = document.querySelector("#ranked .scroll"), table = box.firstElementChild;
        box.style = "width: 12rem; height: 4rem";
        box.scrollTo(40, 20);
        const edge = (part, side) => Math.round(part.getBoundingClientRect()[side]);
        const name = table.tBodies[0].rows[0].cells[0], header = table.tHead.rows[0].cells[1];
        const moved = [edge(name, "left") - edge(box, "left"), edge(header, "top") - edge(box, "top")];
        return [box.scrollLeft, box.scrollTop, ...moved].join();
    """  # noqa: E501
    assert in_browser(study.folder / "report.html", script, tmp_path) == "40,20,0,0"


@needs_browser
def test_the_page_sorts_its_tables_and_keeps_names_as_text(study, odd, tmp_path):
    script = """
        const table = document.querySelector("#ranked table");
        table.tHead.rows[0].cells[1].click();
        const broken = [...document.images].filter(image => !image.naturalWidth).length;
        return [broken, ...[...table.tBodies[0].rows].map(row => row.cells[0].textContent)].join();
    """
    ordered = table(study, "ranked").sort_values("NB").dataset
    assert in_browser(study.folder / "report.html", script, tmp_path) == ",".join(["0", *ordered])
    script = (
        'return [...document.querySelector("tbody").rows].map(r => r.cells[0].textContent).join()'
    )
    shown = in_browser(odd.folder / "report.html", script, tmp_path)
    assert shown == ",".join(ODD_NAMES).replace("&", "&amp;").replace("<b>", "&lt;b&gt;")
