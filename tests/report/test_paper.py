"""One or several studies make a section that a paper can take as it is."""

import inspect
import re
import shutil
import subprocess
from pathlib import Path
from pkgutil import resolve_name

import pandas as pd
import pytest
from matplotlib.text import Text

import bayesbench as api
from bayesbench.config.page import CLASSES
from bayesbench.config.study import load_config
from bayesbench.errors import BayesbenchError
from bayesbench.learners.registry import SPECS
from bayesbench.report import latex, style
from bayesbench.report.across import Across
from bayesbench.report.citations import Citations
from bayesbench.report.contents import build_outputs
from bayesbench.report.figures import fitted_pdf
from bayesbench.report.item_list import items_of
from bayesbench.report.latex_text import latex_prose
from bayesbench.report.lines import log_if_geometric
from bayesbench.report.methods import Study, methods
from bayesbench.report.placing import placed
from bayesbench.report.reopen import reopen
from bayesbench.report.section import appendix, section_and_references
from bayesbench.report.view import View
from tests.programs import needs_latex, pdflatex
from tests.reference import needs_reference
from tests.report.made_up import results_of
from tests.studies import bayesbench, run, write

ROOT = Path(__file__).parents[2]
FORESTS = ["RandomForest(trees=10, max_depth=5)", "RandomForest(trees=500, max_depth=5)"]
MINE = """
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from bayesbench.learners import NB

class Ours(NB):
    pass

class Theirs(GaussianNB):
    pass

def made():
    return make_pipeline(NB())
"""
needs_ieee = pytest.mark.skipif(
    not shutil.which("kpsewhich")
    or bool(subprocess.run(["kpsewhich", "IEEEtran.cls"], capture_output=True).returncode),
    reason="IEEEtran is not installed",
)


def made_up(folder, report, datasets=6, learners=("NB", "St. Louis", "Mine")):
    rmse = {
        f"d{row}": {f'"{name}"': (row + 1) * (3 + n) % 7 / 10 for n, name in enumerate(learners)}
        for row in range(datasets)
    }
    results = results_of(folder, report, rmse=rmse)
    results.facts.config["page"] = "ieee"
    return results


def outputs_of(results):
    items = items_of(results)
    with style.house_style():
        return {o.name: o for o in placed(results, items, build_outputs(results, items, {}))}


def paragraph(*studies):
    return " ".join(methods([Study(each, []) for each in studies], Citations()))


def compiled(folder):
    pdflatex(folder)
    subprocess.run(["bibtex", "paper"], cwd=folder, check=True, capture_output=True)
    pdflatex(folder)
    log = pdflatex(folder)
    assert not re.findall("undefined|multiply|Overfull", log)
    return log


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A study of data with every kind of value, and two variants."""
    root = tmp_path_factory.mktemp("paper")
    rows = [f"{n * 7 % 11 + 0.5 if n % 9 else ''},{'abc'[n % 3]},{'ny'[n % 2]}" for n in range(40)]
    data = write(root / "data.csv", "\n".join(["x,z,class", *rows]))
    mine = write(root / "mine.py", MINE)
    config = {
        "name": "study",
        "datasets": [{"path": str(data), "target": "class"}],
        "protocol": {"folds": 2},
        "metrics": ["zero_one_loss"],
        "learners": [
            "TAN",
            "sklearn.linear_model:LogisticRegression",
            {"name": "M", "learner": "NB", "tune": {"m": [1, 2]}, "tune_folds": 2},
            *(f"{mine}:{name}" for name in ("Ours", "Theirs", "made")),
        ],
        "report": [{"kind": "table"}],
        "variants": {
            "plain": {"seed": 2, "learners": [{"name": "M", "learner": "NB"}]},
            "grid": {
                "preprocess": {"missing": "impute"},
                "learners": [
                    {"name": "Mine", "learner": "KDB", "grid": {"k": [1, 2], "m": [0.5, 5, 50]}}
                ],
                "report": [{"kind": "sweep", "parameter": "m"}],
            },
        },
    }
    assert not run(config, root / "study").failures
    return root / "study"


def test_the_paragraph_states_what_each_learner_got(folder):
    text = paragraph(reopen(folder))
    for words in (
        r"Numeric attributes are discretized by MDL~\bbcite{bb-fayyad1993} for TAN and M; left "
        "unscaled for LogisticRegression and Theirs; left to the learner for Ours;",
        "one-hot encoded for LogisticRegression and Theirs",
        "Missing values are replaced by the mean or the mode for TAN; replaced by the mean or by "
        "all-zero indicators for LogisticRegression and Theirs; left to the learner for M and Ours",
        r"M (m in \{1, 2\}) is tuned for zero-one loss by 2-fold cross-validation within the",
        "% State how the input of made was prepared.",
    ):
        assert words in text
    assert "kept" not in text


def test_the_defaults_that_the_paragraph_assumes_are_the_learners():
    assumed = {"discretize": "mdl", "bins": 10, "missing": "impute", "encode": "one_hot"}
    for spec in SPECS.values():
        if (keys := assumed.keys() & spec.params.keys()) and spec.library in ("", "sklearn"):
            defaults = inspect.signature(resolve_name(spec.target)).parameters
            assert {k: defaults[k].default for k in keys} == {k: assumed[k] for k in keys}


@pytest.mark.slow
def test_a_study_and_its_variants_make_one_section(folder, tmp_path):
    before = {file: file.read_bytes() for file in folder.rglob("*.*")}
    out = tmp_path / "section"
    assert bayesbench("report", folder, folder / "plain", "--out", out).exit_code == 0
    assert before == {file: file.read_bytes() for file in folder.rglob("*.*")}
    text = (out / "section.tex").read_text()
    for words in (
        "We report 3 studies.",
        r"\emph{study: plain} is like \emph{study}, but runs M (NB; not tuned). It has the seed 2.",
        "compares Mine (KDB; k = 1, 2; m = 0.5, 5, 50)",
        "It has these steps: missing values imputed, fitted on the training rows.",
    ):
        assert words in text
    assert text.count("uses 1 dataset") == text.count("2-fold stratified") == 1
    keys = re.findall(r"@\w+\{(.*),", (out / "references.bib").read_text())
    assert len(keys) == len(set(keys)) > 3
    tables = "".join(file.read_text() for file in sorted(out.glob("tables/*.tex")))
    labels = re.findall(r"\\label\{(.*?)\}", tables)
    assert labels == ["tab:study-plain-zero-one-loss", "tab:study-zero-one-loss"]
    assert r"\caption{Study: plain: Zero-one loss" in tables

    numbers = (out / "numbers.tex").read_text()
    for study, results in (("study", reopen(folder)), ("study-plain", reopen(folder / "plain"))):
        [value] = results.summary.query("learner == 'M' and metric == 'zero_one_loss'").value
        assert rf"\bbdefinewithin{{{study}}}{{zero_one_loss/data/M}}{{{value:.4f}}}" in numbers
    assert r"\bbdefine{zero_one_loss/data/TAN}" in numbers
    assert r"\bbdefine{zero_one_loss/data/M}" not in numbers

    assert api.rebuild_report([folder], out=out, check=True).stale_files == []
    with pytest.raises(BayesbenchError, match="several and `out`"):
        api.rebuild_report([folder, folder / "plain"])
    (out / "section.tex").write_text(edited := text + "My paragraph.\n")
    assert bayesbench("report", folder, "--out", out, "--check").exit_code == 1
    done = bayesbench("report", folder / "plain", "--out", out)
    assert "kept as section.tex.old-1" in done.stderr
    assert (out / "section.tex.old-1").read_text() == edited
    assert [file.name for file in out.glob("tables/*.tex")] == ["study-plain-zero_one_loss.tex"]


@pytest.mark.slow
def test_wrong_calls_are_refused_with_their_cure(folder, tmp_path):
    for name, page in (("a", "ieee"), ("b", "acm")):
        copy = shutil.copytree(folder / "plain", tmp_path / name)
        assert bayesbench("report", copy, "--page", page).exit_code == 0
    both, out = (tmp_path / "a", tmp_path / "b"), tmp_path / "out"
    for arguments, cure in (
        (both, "--out DIR"),
        ((*both, "--out", folder), "is a results folder"),
        ((*both, "--out", out, "--config", "study.yaml"), "Apply it first"),
        ((*both, "--out", out), "with `--page`"),
        ((tmp_path / "none", "--out", out), "Name a folder that"),
    ):
        done = bayesbench("report", *arguments)
        assert done.exit_code == 2 and cure in " ".join(done.stderr.split())
    assert not out.exists()
    assert bayesbench("report", *both, "--out", out, "--page", "acm").exit_code == 0
    assert r"The study \emph{b} has the same set-up." in (out / "section.tex").read_text()


@needs_latex
@needs_ieee
@pytest.mark.slow
def test_variants_and_older_folders_compile_in_one_paper(folder, tmp_path):
    old = [ROOT / f"tests/fixtures/release-{each}/study/results" for each in ("0.1.0", "0.2.0")]
    done = bayesbench("report", folder, *old, "--out", tmp_path / "section", "--page", "ieee")
    assert done.exit_code == 0
    body = r"\input{section/numbers}\bbresult[study-plain]{zero_one_loss/data/M}"
    body += r"\appendices\input{section/appendix}\bibliographystyle"
    text = (ROOT / "examples/paper/paper.tex").read_text()
    write(tmp_path / "paper.tex", text.replace(r"\bibliographystyle", body))
    assert "Output written" in compiled(tmp_path)


@needs_latex
@needs_ieee
@needs_reference
@pytest.mark.slow
def test_the_five_studies_of_the_example_fill_at_most_four_pages(tmp_path):
    names = ["main", "ablation", "robustness", "learning-curve", "imbalance"]
    for name in names:
        assert not run(load_config(ROOT / f"examples/paper/{name}.yaml"), tmp_path / name).failures
    folders = [tmp_path / name for name in names]
    assert bayesbench("report", *folders, "--out", tmp_path / "section").exit_code == 0
    text = (ROOT / "examples/paper/paper.tex").read_text()
    write(tmp_path / "paper.tex", text.replace(r"\bibliography{", r"\label{end}\bibliography{"))
    assert int(re.search(r"paper.pdf \((\d+) pages", compiled(tmp_path))[1]) <= 4
    labels = re.findall(
        r"newlabel\{(.*?)\}\{\{.*?\}\{(\d+)\}", (tmp_path / "paper.aux").read_text()
    )
    assert len(labels) == 11 and labels[-1][0] == "end"  # in the order of printing


def test_curves_that_differ_only_in_their_sizes_are_told_apart(folder):
    first, second = reopen(folder), reopen(folder)
    first.facts.config["protocol"] = {"kind": "learning_curve", "sizes": [0.5, 1.0]}
    second.facts.config["protocol"] = {"kind": "learning_curve", "sizes": [4, 8], "test_size": 9}
    text = paragraph(first, second)
    assert r"a third of the rows, and training on 50\% and 100\% of the remaining rows" in text
    assert "(testing on 9 rows, and training on 4 and 8 rows)" in text


@pytest.mark.parametrize(("percent", "words"), [(False, "is 0.2000 (A)"), (True, r"20.00\% (A)")])
def test_the_text_gives_a_rate_in_the_unit_of_the_tables(tmp_path, percent, words):
    scores = {"d": {"A": 0.1, "B": 0.2}, "e": {"A": 0.3, "B": 0.4}}
    results = results_of(tmp_path, [{"kind": "table", "percent": percent}], zero_one_loss=scores)
    [table] = outputs_of(results).values()
    view = View(results, table.item)
    across = Across.of(view, {"0": view.values(), "1": view.values()})
    assert words in section_and_references(results, [across.with_leaders(table, str)], {})[0]


def test_a_sweep_has_the_learners_name_and_a_log_axis(folder):
    figure = api.open_results(folder / "grid").figure("sweep", parameter="m")
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ["Mine(k=1)", "Mine(k=2)"]
    assert figure.axes[0].get_xscale() == "log"


@pytest.mark.parametrize(
    ("settings", "scale"),
    [
        ([1, 2, 4], "log"),
        ([1, 2, 5, 10, 20], "log"),
        ([0, 0.01, 0.1, 1], "symlog"),
        ([1, 2, 3, 5], "linear"),
        ([*range(1, 11)], "linear"),
        ([0, 0.1, 0.2, 0.3, 0.4], "linear"),
        ([-1, 1, 10, 100], "linear"),
    ],
)
def test_only_a_geometric_grid_gets_a_log_axis(settings, scale):
    axes = style.new_figure(3, 2).subplots()
    log_if_geometric(axes, settings)
    assert axes.get_xscale() == scale


def test_names_stay_whole(tmp_path):
    names = [*FORESTS, "HistGradientBoostingClassifier"]
    scores = pd.DataFrame({"dataset": [*"abc"]} | {n: [len(n), 35.5, 60] for n in names})
    found = api.compare(scores, metric="accuracy")
    for kind in ("critical_difference", "scatter"):
        texts = [text.get_text() for text in found.figure(kind).findobj(Text)]
        for name in names:
            assert any(re.sub(r"\s", "", name) in re.sub(r"\s", "", text) for text in texts)
        assert not any(re.search("…|[a-z]\n[a-zA-Z]", text) for text in texts)
    [table] = outputs_of(made_up(tmp_path, [{"kind": "table"}], learners=names)).values()
    assert names[2] in latex.to_latex(table, table.table)
    assert latex_prose(names[2]) == names[2]


@pytest.mark.slow
def test_no_name_runs_off_its_figure(tmp_path):
    names = [f"HistGradientBoostingClassifier{n}" for n in range(5)]
    results = made_up(tmp_path, [{"kind": "effect_size"}], learners=names)
    forest = outputs_of(results)["effect_size-rmse-forest"].figure
    with style.house_style():
        fitted_pdf(forest, latex.FigureFit(style.PAGE * 72.27, 150))
        forest.draw_without_rendering()
    boxes = [axes.title.get_window_extent() for axes in forest.axes]
    assert boxes[-1].x1 <= forest.bbox.x1 + 1 and boxes[0].x1 < boxes[1].x0


def test_a_caption_is_short_and_loses_nothing(tmp_path):
    kinds = ["table", "win_draw_loss", "friedman", "wilcoxon", "leaderboard", "ratios"]
    kinds += ["critical_difference"]
    report = [{"kind": kind} for kind in kinds] + [{"kind": "ratios", "learner": "St. Louis"}]
    results = made_up(tmp_path, report)
    whole = build_outputs(results, items_of(results), {})
    outputs = list(outputs_of(results).values())
    section, _ = section_and_references(results, outputs, {})
    for output, original in zip(outputs, whole, strict=True):
        assert f"{output.caption} {output.note}" == original.caption
        assert output.caption.replace("St. Louis", "").count(". ") == (0 if output.table else 1)
        assert not output.caption.endswith("St.")
        below = latex.to_latex(output, output.table) if output.table else ""
        for sentence in output.note.split(". "):
            assert latex_prose(sentence)[1:] in below.partition(r"\bottomrule")[2] + section


def test_parts_and_length_decide_where_an_output_goes(tmp_path):
    report = [
        {"kind": "effect_size", "name": "main"},
        {"kind": "effect_size", "name": "more", "parts": "forest", "subset": {"smallest": 5}},
        {"kind": "table", "name": "long"},
        {"kind": "table", "name": "kept", "appendix": False},
        {"kind": "friedman", "name": "sent", "appendix": True},
    ]
    results = made_up(tmp_path, report, datasets=31)
    outputs = outputs_of(results)
    tables = {name: latex.to_latex(o, o.table) for name, o in outputs.items() if o.table}
    section, _ = section_and_references(results, list(outputs.values()), tables)
    texts = section, appendix(list(outputs.values()), tables)
    held = [set(re.findall(r"bbfolder \w+/(.*?)\.", text)) for text in texts]
    assert held == [{"main", "more", "more-forest", "kept"}, {"long", "sent"}]
    assert "main-forest" in outputs


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ({"kind": "bayesian", "parts": "triangel"}, "'triangle'"),
        ({"kind": "table", "parts": "mean"}, "no further parts"),
        ({"kind": "table", "width": "wide"}, "column"),
    ],
)
def test_a_wrong_part_or_width_is_refused(item, message):
    with pytest.raises(BayesbenchError, match=message):
        load_config({"datasets": ["sklearn-iris"], "learners": ["NB"], "report": [item]})


def test_width_overrides_the_fit(tmp_path):
    learners = [f"Learner number {n}" for n in range(8)]
    report = [
        {"kind": "table", "name": "narrowed", "width": "column"},
        {"kind": "friedman", "name": "widened", "width": "page"},
        {"kind": "goal_difference", "name": "wide", "width": "page"},
        {"kind": "critical_difference", "name": "narrow", "width": "column"},
    ]
    outputs = outputs_of(made_up(tmp_path, report, learners=learners))
    for name, kind in (("narrowed", "table"), ("widened", "table*")):
        text = latex.to_latex(outputs[name], outputs[name].table)
        assert set(re.findall(r"\\begin\{(table\*?)\}", text)) == {kind}
    page = CLASSES["ieee"]
    assert outputs["wide"].fit.width == page.text_width
    assert outputs["narrow"].fit.width == page.column_width


def test_a_legend_is_narrowed_with_its_figure():
    with style.house_style():
        figure = style.new_figure(style.PAGE, 2)
        lines = figure.subplots().plot([[0] * 5, [1] * 5])
        style.add_legend(figure, lines, [f"Rival {n}" for n in range(5)])
        fitted_pdf(figure, latex.FigureFit(200, 150))
        assert figure.legends[0].get_window_extent().width / figure.dpi * 72 < 200


def test_marks_follow_their_number_and_the_table_can_be_read_again(tmp_path):
    item = {"kind": "table", "marks": {"against": "NB", "draw": "exact"}, "summary": []}
    [output] = outputs_of(made_up(tmp_path, [item], datasets=7)).values()
    text = latex.to_latex(output, output.table)
    assert r"d0 & \textbf{0.3000} & 0.4000$\bullet$ &" in text
    assert r"\textbf{0.0000}\phantom{" in text
    read = api.compare(write(tmp_path / "table.tex", text), metric="rmse").table()
    pd.testing.assert_frame_equal(read, output.table.data)
