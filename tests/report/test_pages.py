"""A report fits the page of a paper, and says truly how its study was run."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from matplotlib.text import Text

from bayesbench.config.page import CLASSES, INCH, Page
from bayesbench.config.study import load_config
from bayesbench.errors import BayesbenchError
from bayesbench.learners.registry import SPECS
from bayesbench.report import style
from bayesbench.report.build import render
from bayesbench.report.citations import key_of, library
from bayesbench.report.contents import build_outputs
from bayesbench.report.figures import fitted_pdf, plan_fit
from bayesbench.report.item_list import items_of
from bayesbench.report.section import section_and_references
from tests.programs import needs_latex, pdflatex
from tests.report.made_up import results_of, texts_of
from tests.studies import SMALL, bayesbench, run

LEARNERS = ["NB", "AODE", "TAN", "KDB", "W" * 40, "Pipeline(Scaler,Forest_v2)", *"ABC", "Mine"]
DATASETS = [*(f"set-{n}" for n in range(60)), "census_income_1994_with_missing", "日本語の資料"]
TABLE = {"kind": "table", "decimals": 8, "name": "wide"}
RECORDS = {"kind": "win_draw_loss", "learner": "Mine"}


def study(folder, page, report, datasets=DATASETS):
    values = np.random.default_rng(1).random((len(datasets), len(LEARNERS)))
    names = [f'"{name}"' for name in LEARNERS]
    rmse = {d: dict(zip(names, row, strict=True)) for d, row in zip(datasets, values, strict=True)}
    results = results_of(folder, report, rmse=rmse)
    results.facts.config["page"] = page
    return results


def cited(texts):
    keys = set(",".join(re.findall(r"~\\bbcite\{(.*?)\}", texts["section.tex"])).split(","))
    assert keys - {""} == set(re.findall(r"@\w+\{(.*),", texts["references.bib"]))
    return {key.removeprefix("bb-") for key in keys - {""}}


@needs_latex
@pytest.mark.parametrize(
    ("page", "tex_class", "bst"), [("ieee", "IEEEtran", "IEEEtran"), ("lncs", "llncs", "splncs04")]
)
def test_the_section_compiles_from_another_folder(tmp_path, page, tex_class, bst):
    if subprocess.run(["kpsewhich", f"{tex_class}.cls"], capture_output=True).returncode:
        pytest.skip(f"{tex_class} is not installed")
    many = [{"kind": "table", "datasets": "set-1", "learners": "NB"}] * 60
    report = [TABLE, RECORDS, {"kind": "wilcoxon"}, {"kind": "critical_difference"}, *many]
    for name, content in render(study(tmp_path, page, report), None, {}).files.items():
        (file := tmp_path / "my_results" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    (paper := tmp_path / "paper").mkdir()
    (paper / "paper.tex").write_text(
        rf"\documentclass{{{tex_class}}}\usepackage{{booktabs,graphicx}}\begin{{document}}"
        rf"\input{{../my_results/section}}\bibliographystyle{{{bst}}}"
        r"\bibliography{../my_results/references}\end{document}"
    )
    pdflatex(paper)
    subprocess.run(["bibtex", "paper"], cwd=paper, check=True, capture_output=True)
    pdflatex(paper)
    assert not re.findall("undefined|multiply|Overfull", pdflatex(paper))


@pytest.mark.parametrize("page", CLASSES)
def test_a_split_table_loses_no_score_and_keeps_the_highlighted_learner(tmp_path, page):
    results = study(tmp_path, page, [TABLE | {"decimals": 12}, RECORDS])
    texts = texts_of(results)
    text, bare = texts["tables/wide.tex"], texts["tables/bare/wide.tex"]
    heads = re.findall(r"\\toprule\n(.*)", text)
    assert len(set(heads)) > 1 and all(head.endswith(r"& Mine \\") for head in heads)
    for value in results.summary["value"]:
        assert f"{value:.12f}" in text and f"{value:.12f}" in bare
    assert ("longtable" in text) == (page == "article")
    assert text.count(r"\label") == bare.count(r"\begin") == 1


def test_a_table_takes_both_columns_only_if_it_must(tmp_path):
    texts = texts_of(study(tmp_path, "ieee", [TABLE, TABLE | {"name": "slim", "learners": "NB"}]))
    assert "{table*}" in texts["tables/wide.tex"] and "{table}" in texts["tables/slim.tex"]


@pytest.mark.parametrize("panels", [1, 4])
def test_a_tall_figure_is_cut_into_pages_and_keeps_its_type(panels):
    page = CLASSES["lncs"]
    with style.house_style():
        figure = style.new_figure(style.PAGE, 12)
        for axes in figure.subplots(panels, squeeze=False).flat:
            axes.set_title("Small", fontsize=5)
        if panels == 1:
            axes.set_yticks(range(70), map(str, range(70)))
        fit = plan_fit(figure, page, "A caption.", can_split=True)
        pdf = fitted_pdf(figure, fit)
    sizes = np.array(re.findall(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", pdf), float) * INCH / 72
    assert len(sizes) == fit.parts == 2
    assert sizes[:, 0] == pytest.approx(page.text_width, abs=0.02)
    assert sizes[:, 1].max() < page.text_height
    assert min(text.get_fontsize() for text in figure.findobj(Text)) == 7


def test_captions_stay_text_and_labels_stay_apart(tmp_path):
    own = {"kind": "table", "caption": r"50% <b> \input", "label": "tab:my_own"}
    report = [{"kind": "table"}, own | {"name": "a"}, own | {"name": "b"}]
    report += [own | {"name": "c", "label": "tab:rmse"}, own | {"name": "d", "label": "%}"}]
    texts = texts_of(study(tmp_path, None, report, DATASETS[:2]))
    labels = [re.search(r"\\label\{(.*)\}", texts[f"tables/{n}.tex"])[1] for n in ("rmse", *"abcd")]
    assert labels == ["tab:rmse-2", "tab:my_own", "tab:my_own-2", "tab:rmse", "--"]
    assert (
        r"\caption{50\% \textless{}b\textgreater{} \textbackslash{}input}" in texts["tables/a.tex"]
    )
    assert r'caption">50% &lt;b&gt; \input<' in texts["report.html"]


def test_one_length_in_every_unit():
    widths = [
        Page(text_width=w).geometry.text_width for w in ("5in", "12.7 cm", "127MM", "361.35pt")
    ]
    assert widths == pytest.approx([361.35] * 4)
    assert Page(like="ieee", columns=1).geometry.column_width == 516


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("iee", "'ieee'"),
        ({"text_width": 345}, "like 3.5in"),
        ({"text_width": "17mm"}, "Check its unit"),
        ({"columns": 3}, "1 or 2"),
        ({"column_width": "3.5in"}, "both together"),
    ],
)
def test_a_wrong_page_is_refused_with_its_cure(page, message):
    with pytest.raises(BayesbenchError, match=message):
        load_config(SMALL | {"page": page})


def test_the_page_is_set_afterwards_and_the_paragraph_follows_the_run(tmp_path):
    grid = {"name": "M", "learner": "NB", "grid": {"m": [5, 50]}, "skip": "tic-tac-toe"}
    config = SMALL | {"learners": ["NB", grid], "report": [{"kind": "table", "marks": "NB"}]}
    out = tmp_path / "out"
    first = run(config, out)
    texts = {name: (out / name).read_text() for name in ("section.tex", "references.bib")}
    assert cited(texts) == {"duda1973", "fayyad1993", "nadeau2003"}
    for words in ("2 datasets", "M (NB; m = 5, 50)", "cross-validation", "2 have no score"):
        assert words in texts["section.tex"]

    assert bayesbench("report", out, "--page", "ieee", "--check").exit_code == 1
    assert bayesbench("report", out, "--page", "{like: ieee, text_width: 18cm}").exit_code == 0
    assert bayesbench("report", out, "--check").exit_code == 0
    assert r"\fontsize{8}" in (out / "tables/zero_one_loss.tex").read_text()
    assert "'ieee'" in bayesbench("report", out, "--page", "iee").stderr
    assert run(config | {"page": "jmlr"}, out).facts.result_keys == first.facts.result_keys

    shutil.copy(out / "summary.csv", out / "references.bib")  # the paper's own
    assert bayesbench("report", out).exit_code == 0
    assert (out / "references.bib").read_bytes() == (out / "summary.csv").read_bytes()
    assert "duda1973" in (out / "bayesbench-references.bib").read_text()


def test_scores_from_elsewhere_get_no_protocol_and_no_learners_citations(tmp_path):
    results = study(tmp_path, None, [RECORDS], DATASETS[:3])
    results.facts.config["protocol"] = {"repeats": 1}
    outputs = build_outputs(results, items_of(results), {})
    section, references = section_and_references(results, outputs, {})
    texts = {"section.tex": section, "references.bib": references}
    assert cited(texts) == {"demsar2006"} and "cross-validation" not in texts["section.tex"]


def test_every_learner_has_its_reference():
    def letters(text):
        return re.sub("[^a-z]", "", text.lower())

    for spec in SPECS.values():
        title = re.search(r" title = (.*)", library()[key_of(spec.citation)])[1]
        assert letters(title) in letters(spec.citation)
