"""A table is read rightly or refused, and a refusal has a way on."""

import random
import re
import statistics

import pandas as pd
import pytest

import bayesbench
from bayesbench.comparison.foreign import as_results
from bayesbench.comparison.reading import read_table
from bayesbench.comparison.roles import Overrides
from bayesbench.errors import BayesbenchError

KNOWN = {("iris", "A"): 0.95, ("iris", "B"): 0.9, ("vote", "A"): 0.8, ("vote", "B"): 0.85}
FOUR = "iris,0.95,0.9\nvote,0.8,0.85\nzoo,0.6,0.7\nwine,0.45,0.55\n"
FORMS = {
    "subscripts": r"D & A & B \\ iris & $0.95_{1}$ & $0.9_2$ \\ vote & $0.8_{2}$ & $.85_{1}$ \\",
    "plus deviation": "|D|A|B|\n|--|--|--|\n|iris|0.95+0.01|0.9+0.02|\n|vote|0.8+0.1|0.85+0.1|\n",
    "signs as marks": "Dataset  A       B\niris     0.95 +  0.90\nvote     0.80 -  0.85\n",
    "facts": "Data,# Dimensions,Minority %,A,B\niris,60,46.6,0.95,0.9\nvote,8,34.9,0.8,0.85\n",
    "metric first": "D,acc_A,acc_B,time_A,time_B\niris,0.95,0.9,2.5,3\nvote,0.8,0.85,4.5,6\n",
    "merged cells": ",A,,B,\nD,acc,time,acc,time\niris,0.95,2.5,0.9,3\nvote,0.8,4.5,0.85,6\n",
    "turned": "model,iris,vote,Mean\nA,0.95,0.8,0.875\nB,0.9,0.85,0.875\n",
    "fold titles": "D,A fold1,A fold2,fold1 B,fold2 B\niris,1,0.9,0.9,0.9\nvote,0.7,0.9,.8,.9\n",
    "metrics in blocks": "D,A,B\nAccuracy,,\niris,0.95,0.9\nvote,0.8,0.85\nTime,,\niris,2,3\n",
    "two parts": "Data   A\niris   0.95\nvote   0.80\nData   B\niris   0.90\nvote   0.85\n",
    "misleading corner": "Dataset,iris,vote\nA,0.95,0.8\nB,0.9,0.85\n",
    "a heading over some": "Data       Accuracy\n       A              B\n"
    "iris   0.95           0.90\nvote   0.80           0.85\n",
    "unlike groups": "         A           B\nData  acc   BS    acc   P     R\n"
    "iris  0.95  0.1   0.90  0.2   0.3\nvote  0.80  0.4   0.85  0.5   0.6\n",
    "turned under two lines": ",iris,,vote,\nMethod,acc,F1,acc,F1\n"
    "A,.95,.1,.8,.2\nB,.9,.3,.85,.4\n",
    "ruled": "+--+--+--+\n|D|A|B|\n+==+==+==+\n|iris|0.95|0.9|\n+--+--+--+\n|vote|0.8|0.85|\n",
    "links, and / for no score": "|D|[A](a/b.md)|B|\n|--|--|--|\n|iris|0.95|0.9|\n|vote|0.8|0.85|\n"
    "|zoo|/|/|\n",
    "a rank after no score": "D,A,B\niris,0.95 (1),0.9 (2)\nvote,0.8 (2),0.85 (1)\n"
    "zoo,NA (1.5),- (1.5)\n",
    "a column of ±": r"D & \multicolumn{3}{c}{A} & \multicolumn{3}{c}{B} \\ "
    r"iris & .95 & $\pm$ & .1 & .9 & $\pm$ & .2 \\ vote & .8 & $\pm$ & .1 & .85 & $\pm$ & .1 \\",
    "corners name parts": "Validation,A,B\niris,.5,.4\nvote,.3,.2\n"
    "Test,A,B\niris,.95,.9\nvote,.8,.85\n",
    "corners name metrics": "Accuracy,A,B\niris,.95,.9\nvote,.8,.85\nF1,A,B\niris,.5,.4\n",
    "an unknown metric too": "D,A_acc,A_purity,B_acc,B_purity\niris,.95,.1,.9,.2\n"
    "vote,.8,.3,.85,.4\n",
    "a difference": r"D & A acc & B acc & $\Delta$acc \\ iris & .95 & .9 & .05 \\ "
    r"vote & .8 & .85 & .05 \\",
    "tight titles": "       A accuracy score B accuracy score\n"
    "iris   0.950 (SE=0.003) 0.900 (SE=0.003)\nvote   0.800 (SE=0.003) 0.850 (SE=0.003)\n",
    "datasets as headings": "Model,acc\niris,\nA,.95\nB,.9\nvote,\nA,.8\nB,.85\n",
    "named values": "Algorithm,Instance,MetricName,ExecutionId,MetricValue\n"
    + "".join(
        f"{learner},{dataset},accuracy,{run},{value}\n{learner},{dataset},loss,{run},0.2\n"
        for (dataset, learner), value in KNOWN.items()
        for run in (1, 2)
    ),
    "learning curve": "featureset_name\tlearner_name\tmetric\ttraining_set_size\ttrain_score_mean"
    "\ttest_score_mean\n"
    + "".join(
        f"{dataset}\t{learner}\taccuracy\t{size}\t0.99\t{value * size / 100}\n"
        for (dataset, learner), value in KNOWN.items()
        for size in (50, 100)
    ),
}


def means(reading):
    return reading.scores.groupby(["dataset", "learner"])["value"].mean().dropna().to_dict()


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_known_scores_and_so_does_its_csv(read, tmp_path, form):
    saved = tmp_path / "saved.csv"
    assert means(read(FORMS[form], metric="accuracy", write_csv=saved)) == pytest.approx(KNOWN)
    assert saved.read_text("utf-8").startswith("dataset,learner,metric,value")
    assert means(read_table(saved)) == pytest.approx(KNOWN)


def test_an_empty_name_continues_the_one_above(read):
    text = r"Dataset & Noise & A & B \\ iris & low & .9 & .8 \\ & high & .7 & .6 \\ "
    found = means(read(text + r"vote & low & .5 & .4 \\ & high & .3 & .2 \\"))
    assert len(found) == 8 and found["vote high", "A"] == 0.3


def test_a_header_of_two_lines_gives_one_title_a_column(read):
    text = "          Single  Batch\nData Set  Tree    Bagging\niris      0.06    0.05\n"
    assert set(read(text + "wine      0.13    0.09\n").scores["learner"]) == {
        "Single Tree",
        "Batch Bagging",
    }


def test_a_heading_names_the_metric(read):
    text = r"& \multicolumn{2}{c}{Accuracy - first study} \\ D & A & B \\ iris & 0.95 & 0.9 \\"
    assert read(text).metrics["Accuracy"].lower_is_better is False


def test_the_text_of_wekas_tester_is_read(read):
    reading = read(
        "Analysing:  Percent_correct\nDatasets:   2\n\nDataset    (1) bayes.Na | (2) trees\n-----\n"
        "first   (100)   80.10 |   85.20 v\nsecond  (100)   70.30 |   71.40  \n-----\n"
        "              (v/ /*) |   (1/1/0)\n"
    )
    assert list(reading.metrics) == ["Percent_correct"]
    assert reading.scores["value"].tolist() == [80.1, 70.3, 85.2, 71.4]


def test_well_known_names_show_which_way_a_table_lies(read):
    assert means(read(",x,y\nNB,0.1,0.2\nSVM,0.3,0.4\n"))["y", "NB"] == 0.2
    assert means(read("Model,NB,SVM\niris,0.1,0.2\nwine,0.3,0.4\n"))["iris", "SVM"] == 0.2


@pytest.mark.parametrize(
    "text",
    [
        "Model,Kind,iris,vote\nA,x,.9,.5\nA,y,.8,.4\nB,z,.7,.3\n",
        "dataset,model,kind,acc\niris,A,x,.9\niris,A,y,.8\niris,B,z,.7\n"
        "vote,A,x,.5\nvote,A,y,.4\nvote,B,z,.3\n",
        "dataset,model,metric,x,y\niris,A,acc,.9,.8 $\\pm$ .1\nvote,A,acc,.5,.4\n",
    ],
)
def test_a_setting_joins_its_learners_name(read, text):
    found = means(read(text, metric="accuracy"))
    assert (found["iris", "A y"], found["vote", "A x"]) == (0.8, 0.5)


@pytest.mark.parametrize("values", [("NMI ARI", "NMI ARI"), ("1 2 3", "1"), ("t1 t2", "t1")])
def test_what_learners_share_is_no_setting(read, values):
    pairs = [(n, value) for n, own in zip("AB", values, strict=True) for value in own.split()]
    rows = [f"{d},{n},{value},.{i + 1}\n" for d in "de" for i, (n, value) in enumerate(pairs)]
    with pytest.raises(BayesbenchError, match="the column 'of' differs"):
        read("dataset,model,of,value\n" + "".join(rows))


def test_a_metric_may_stand_inside_a_title(read):
    text = "D,A RMSE (old),B RMSE (new),A LL (old),B LL (new)\niris,2.8,2.9,-2.4,-2.5\n"
    assert means(read(text, metric="rmse")) == {("iris", "A (old)"): 2.8, ("iris", "B (new)"): 2.9}


def test_a_lone_repeated_name_is_kept_apart(read):
    assert means(read("D,A,B\n" + FOUR + "zoo,0.1,0.2\n"))["zoo (2)", "A"] == 0.1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("D A B C\niris 94.5 94.7 93.1\nMonks 1 75.0 85.2\nzoo 59.6 62.8 61.0\n", "line 3: 1 may"),
        ("dataset,learner,acc\nd,A,0.9\nd,A,0.7\nd,B,0.8\n", "do not all repeat alike"),
        ("D     A     B\nzoo   0.1   0.2\n      0.3   0.4\nled   0.5   0.6\n", "line 3: "),
        ("Table 1\nD,A,B\nzoo,.1,.2\nTable 2\nD,A,B\nled,.3,.4\n".replace(",", "  "), "two tables"),
        ("D,A,B\nSmall (accuracy),,\nzoo,.1,.2\nLarge (RMSE),,\nled,.3,.4\n", "different metrics"),
        ("D,X acc,Y acc,C\nzoo,0.1,0.2,0.3\n", "names no metric"),
        (",x,y,z\nU,75.1,72.4,77\nQ,73,74.2,74.4\nR,78.3,74,76.2\nS,74.5,72.2,75\n", "rows are"),
        ("NB Random Forest\nzoo 0.1 0.2\nled 0.3 0.4\n", "out of place"),
        ("D,A,B\nzoo,.1,.2\nD,C,E\nzoo,.3,.4\nled,.5,.6\n", "different rows"),
        ("Dataset,x,y,z\nU,.91,.52,.61\nQ,.93,.51,.63\nR,.92,.54,.62\n", "what the rows are"),
        ("D,A,B\niris,.68/.65,.7/.6\nzoo,.5,.4\n", "'.68/.65' is not a number"),
        ("D,A,B,A\niris,0.9,0.8,0.7\n", "a title of their own"),
        ("D,A,B\niris,0.9,0.8\nvote,0.7,7.5\n", "line 3, column 'B': 7.5 lies outside 0 to 1"),
        ("D,A,B,C\niris,90.5,80.5,0.7\n", "0.7 looks like a fraction"),
        (r"D & A & B \\ iris & 0.9{\tiny 2} & 0.8 \\", "'0.9 2' is not a number"),
    ],
)
def test_a_doubtful_table_is_refused_and_so_is_its_uncorrected_grid(read, tmp_path, text, words):
    with pytest.raises(BayesbenchError, match=rf"{words}(?s:.*)saved\.csv holds the table"):
        read(text, metric="accuracy", write_csv=tmp_path / "saved.csv")
    with pytest.raises(BayesbenchError):
        read_table(tmp_path / "saved.csv", Overrides("accuracy"))


def test_two_markdown_tables_are_refused(read):
    with pytest.raises(BayesbenchError, match="line 4: a table ends"):
        read("|D|A|B|\n|--|--|--|\n|zoo|.1|.2|\n\n|D|A|B|\n|--|--|--|\n|led|.3|.4|\n")


def test_the_first_rank_is_the_best(read):
    assert read("D,A,B\nzoo,1,2\nled,2,1\n", metric="rank").metrics["rank"].lower_is_better
    assert read("D,A,B\nzoo,1,9\n", metric="rank").metrics["rank"].lower_is_better is None


def test_a_corrected_grid_is_read(read, tmp_path):
    saved = tmp_path / "saved.csv"
    with pytest.raises(BayesbenchError):
        read("D A B\niris 0.95 0.9\nvote 0.8\nzoo 0.6 0.7\n", write_csv=saved)
    assert means(read(saved.read_text("utf-8").replace("0.8 ?,", ",0.8")))["vote", "B"] == 0.8


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("D,A,B\n" + FOUR + "Alle,0.70,0.75\n", 8),
        ("D,A,B\n" + FOUR + "Mean gain,0.1,0.2\n", 8),
        ("D,A,B,K\n" + "".join(f"d{k},{k}9.5,{k}8.5,{k}\n" for k in range(2, 6)), 8),
        ("D,A,Ad,B,Bd\n" + "".join(f"d{k},0.{k}9,0.02,0.{k}8,0.03\n" for k in range(5, 9)), 8),
        ("D,Z,A,B\nzoo,low,.9,.8\n,high,.7,.6\n,mean gain,.2,.2\nled,low,.5,.4\n", 6),
        ("D,A train,A test,B train,B test\nzoo,.99,.8,.98,.7\nled,.97,.6,.96,.5\n", 4),
        ("Method,Layers,x,y\nA,2,70.5,90.5\nB,8,71.5,91.5\nC,50,73.5,92.5\n", 6),
        ("dataset,learner,k,acc\nd,A,1,0.1\nd,A,2,0.3\n", 2),
        ("D,A,B\nclean,,\n" + FOUR + "noisy,,\n" + FOUR.replace("0.", "0.1"), 16),
    ],
)
def test_the_advice_of_a_refusal_leads_to_the_right_reading(read, text, count):
    with pytest.raises(BayesbenchError) as refusal:
        read(text, metric="accuracy")
    flag, given = re.search(r"--([\w-]+) '(.*?)'", str(refusal.value)).groups()
    key = flag.replace("-column", "_columns")
    assert len(means(read(text, metric="accuracy", **{key: given.split(",")}))) == count


def test_a_learners_row_can_be_ignored(read):
    text = "model,iris,vote\nA,0.95,0.8\nB,0.9,0.85\nSVM,0.96,failed\n"
    assert means(read(text, learners_in_rows=True, ignore=["SVM"])) == KNOWN


def test_saved_runs_are_no_more_paired_than_they_were(tmp_path):
    runs = pd.DataFrame({"dataset": "d", "learner": [*"AABB"], "auc": [0.5, 0.7, 0.6, 0.9]})
    bayesbench.compare(runs, write_csv=tmp_path / "a.csv", quiet=True)
    again = read_table(tmp_path / "a.csv")
    assert not again.is_paired and as_results(again)[0].summary["value"].tolist() == [0.6, 0.75]
    with pytest.raises(BayesbenchError, match="would replace"):
        bayesbench.compare(tmp_path / "a.csv", write_csv=tmp_path / "a.csv")


# What authors put beside their scores: a title, and its cell for a row of accuracies in per cent.
COLUMNS = {
    "Promedio": lambda row, rng: f"{statistics.mean(row):.1f}",
    "Oracle": lambda row, rng: f"{max(row):.1f}",
    "Δ": lambda row, rng: f"{row[-1] - row[0]:.1f}",
    "s": lambda row, rng: f"{rng.uniform(0.5, 4):.1f}",
    "k": lambda row, rng: str(rng.randrange(1, 90)),
    "Noise (%)": lambda row, rng: f"{rng.uniform(5, 30):.1f}",
    "Skew": lambda row, rng: f"{rng.uniform(5, 30):.2f}",
    "Purity": lambda row, rng: f"{150 - row[0]:.1f}",  # in the scores' range, and printed alike
    "Ours": lambda row, rng: f"{row[0] / 100:.3f}",  # a learner, but on another scale
}
# And below them: a name, and its cells for the rows of the table.
ROWS = {
    "Moyenne": lambda table: table.mean().map("{:.1f}".format),
    "Mediana": lambda table: table.median().map("{:.1f}".format),
    "Streuung": lambda table: table.std().map("{:.1f}".format),
    "Rang": lambda table: table.rank(axis=1, ascending=False).mean().map("{:.2f}".format),
    "Siege": lambda table: table.eq(table.max(axis=1), axis=0).sum().map(str),
    "Time (s)": lambda table: (table.iloc[0] / 3).map("{:.1f}".format),
    "Avg. (small sets)": lambda table: table[:3].mean().map("{:.1f}".format),
    "boston (RMSE) ↓": lambda table: (table.iloc[0] / 9).map("{:.1f}".format),
}


def with_a_trap(rng, trap):
    """Return a known table of unknown names, and its text with something that is no score."""
    levels = {f"set{letter}": rng.uniform(55, 95) for letter in "abcdefgh"}
    table = pd.DataFrame(
        {f"L{n}": {d: round(x + rng.uniform(-4, 4), 1) for d, x in levels.items()} for n in "wxyz"}
    )
    shown, corner = table.map("{:.1f}".format), rng.choice(["Dataset", ""])
    if trap in COLUMNS:
        shown[trap] = [COLUMNS[trap](list(row), rng) for row in table.to_numpy()]
    elif trap in ROWS:
        shown.loc[trap] = ROWS[trap](table)
    if "↓" in trap:
        shown = shown.rename(index={"seta": "seta (accuracy) ↑"})
    if trap == "turned" or rng.random() < 0.4:
        shown, corner = shown.T, corner if trap == "turned" else "Method"
    elif trap == "corner":
        corner = "Method"
    rows = [[corner, *shown], *map(list, shown.itertuples())]
    return table.stack().to_dict(), text_of(rows, rng.choice(["csv", "latex", "aligned"]))


@pytest.mark.parametrize("trap", [*COLUMNS, *ROWS, "turned", "corner", "none"])
def test_what_is_no_score_is_never_compared(read, trap):
    rng = random.Random(trap)
    for _ in range(3):
        known, text = with_a_trap(rng, trap)
        try:
            assert means(read(text, metric="accuracy")) == known, text
        except BayesbenchError:
            assert trap != "none", text


def text_of(rows, form):
    lines = {
        "csv": ",".join,
        "markdown": lambda row: f"| {' | '.join(row)} |",
        "latex": lambda row: " & ".join(row) + r" \\",
        "aligned": lambda row: "".join(text.ljust(20) for text in row),
        "blanks": lambda row: " ".join(filter(None, row)),
    }
    text = [lines[form](row) for row in rows]
    return "\n".join(text[:1] + ["|---|---|"] * (form == "markdown") + text[1:]) + "\n"


def written(rng):
    """Return a known table, and its text in a random combination of forms."""
    datasets = rng.sample(["iris", "Monks 1", "heart disease", "wine", "zoo", "led7", "glass"], 5)
    learners = rng.sample(["NB", "Random Forest", "1-NN", "SVM", "TAN"], 3)
    form = rng.choice(["csv", "markdown", "latex", "aligned", "blanks"])
    scale, digits = rng.choice([(1, 3), (100, 1)])
    known = {(d, n): round(rng.uniform(0.5, 1) * scale, digits) for d in datasets for n in learners}
    if rng.random() < 0.4:
        del known[rng.choice(list(known))]
    styles = ["{}", "{} ± 0.02", "{}+0.02", "{} (0.02)", "{} (2)", "{} (0.02) (1)", "{}*", "{} +"]
    styles += {"latex": ["${}_{{2}}$", r"\textbf{{{}}}$^a$"], "markdown": ["**{}**"]}.get(form, [])
    style, blank = rng.choice(styles), rng.choice(["", "n/a"])
    cell = {key: style.format(f"{value:.{digits}f}") for key, value in known.items()}
    rows = [["Dataset", *learners]]
    rows += [[d, *(cell.get((d, n), blank) for n in learners)] for d in datasets]
    if rng.random() < 0.4:
        mean = pd.Series(known).groupby(level=1).mean()
        rows.append([rng.choice(["Mean", "Moyenne"]), *(f"{mean[n]:.{digits}f}" for n in learners)])
    if rows[-1][0] != "Moyenne" and rng.random() < 0.3:
        rows = [list(column) for column in zip(*rows, strict=True)]
        rows[0][0] = rng.choice(["Method", ""])
    elif rng.random() < 0.4:
        rows = [[r[0], str(150 + 7 * i) if i else "Size", *r[1:]] for i, r in enumerate(rows)]
    if form != "blanks" and rng.random() < 0.3:  # without positions, it would be a caption
        rows[:1] = [[title.rpartition(" ")[part] for title in rows[0]] for part in (0, 2)]
    return known, text_of(rows, form)


def test_a_known_table_in_random_forms_is_read_rightly_or_refused(read):
    rng, right, wrong = random.Random(0), 0, []
    for _ in range(80):
        known, text = written(rng)
        try:
            found = means(read(text, metric="accuracy"))
        except BayesbenchError:
            continue
        right += found == known
        wrong += [text] * (found != known)
    assert not wrong, "\n".join(wrong)
    assert right > 40  # refusing everything will not do
