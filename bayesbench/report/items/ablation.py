"""What each part of a learner adds: its gain over a form that lacks the part."""

from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bayesbench.config.report import Ablation
from bayesbench.report import style
from bayesbench.report.output import Entry, FormattedTable, ReportOutput
from bayesbench.report.pairing import FEW_DATASETS, Pairing
from bayesbench.report.view import View
from bayesbench.report.wording import fixed, in_sentence, listing, percent, scope_text

_FIGURES = ["with", "without", "gain", "low", "high"]


def ablation(view: View, item: Ablation) -> list[ReportOutput]:
    if not (pairing := Pairing.of(view, item.learner)):
        return []
    data = _gains(pairing, pairing.corrected(1 - item.alpha))
    metric = in_sentence(view.metric.title)
    caption = (
        f"The gain in {metric} of {item.learner} over each form that lacks a part, on "
        f"{scope_text(view, versions_once=True)}. A gain is positive where the part helps. "
        f"{_method(pairing, data, 1 - item.alpha)}{pairing.counting_note}"
    )
    output = ReportOutput(f"ablation-{view.metric.name}", f"Ablation: {metric}", caption)
    is_few = data["datasets"].between(2, FEW_DATASETS - 1)
    is_clear = ((data["low"] > 0) | (data["high"] < 0)) & ~is_few
    rows = [
        [
            Entry(row["form"]),
            Entry(str(row["datasets"])),
            *(Entry(fixed(row[n], item.decimals), bool(bold) and n == "gain") for n in _FIGURES),
        ]
        for (_, row), bold in zip(data.iterrows(), is_clear, strict=True)
    ]
    table = FormattedTable(["Form", "Datasets", *map(str.title, _FIGURES)], rows, data)
    caption += " A gain is bold if its interval excludes zero." * bool(is_clear.any())
    caption += f" Fewer than {FEW_DATASETS} datasets carry no conclusion." * bool(is_few.any())
    outcome = "" if is_few.any() or data["low"].isna().any() else _outcome(data, item.learner)
    return [
        replace(output, caption=caption, table=table, outcome=outcome),
        replace(output, part="gains", figure=_figure(data, metric)),
    ]


def _outcome(data: pd.DataFrame, learner: str) -> str:
    forms = {"better": data["form"][data["low"] > 0], "worse": data["form"][data["high"] < 0]}
    clear = [f"{word} than {listing(list(each))}" for word, each in forms.items() if len(each)]
    if not clear:
        return "Every interval includes zero, so no part is shown to help or to harm."
    return f"The intervals show {learner} to be {', and '.join(clear)}."


def _gains(pairing: Pairing, level: float) -> pd.DataFrame:
    values, rows = pairing.view.counted_values(), []
    for form, gaps in pairing.differences.items():
        scores = values.loc[gaps.dropna().index, [pairing.learner, form]]
        gain, *ends = pairing.better * np.array(pairing.mean(form, level)) + 0.0
        rows.append((pairing.learner, form, len(scores), *scores.mean(), gain, *sorted(ends)))
    return pd.DataFrame(rows, columns=["learner", "form", "datasets", *_FIGURES])


def _method(pairing: Pairing, data: pd.DataFrame, level: float) -> str:
    if data["low"].isna().all():
        reason = pairing.why_not_within or "the versions of one dataset count as one."
        return f"There is no interval: {reason}"
    given = data.dropna(subset="low")["datasets"]
    kinds = ["Student's, over the datasets"] * bool((given > 1).any())
    kinds += ["Nadeau and Bengio's, over a single dataset's splits"] * bool((given == 1).any())
    corrected = f", with Bonferroni's correction for {len(data)} parts" * (len(data) > 1)
    return f"The {percent(level)} intervals are {', or '.join(kinds)}{corrected}."


def _figure(data: pd.DataFrame, metric: str) -> Figure:
    names = [style.shorten(name, 22) for name in data["form"]]
    height = 0.7 + (0.06 + 0.12 * style.most_lines(names)) * len(data)
    figure = style.new_figure(style.COLUMN, height)
    axes, places, colour = figure.subplots(), range(len(data)), style.look(0)["color"]
    axes.hlines(places, data["low"], data["high"], colour, linewidth=0.8)
    axes.plot(data["gain"], places, "o", color=colour)
    axes.axvline(0, color="#555555", linewidth=0.6, zorder=1)
    axes.set_yticks(places, names)
    axes.set(ylim=(len(data) - 0.4, -0.6), xlabel=style.drawable(f"Improvement in {metric}"))
    axes.locator_params(axis="x", nbins=4)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y")
    return figure
