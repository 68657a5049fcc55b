"""Each learner's score against the values of a varied key. Values are never pooled."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from bayesbench.config.report import Robustness
from bayesbench.config.vary import Point
from bayesbench.report.across import Across, by_setting
from bayesbench.report.lines import Panel, draw_lines
from bayesbench.report.output import ReportOutput
from bayesbench.report.style import paged
from bayesbench.report.view import View, varied
from bayesbench.report.wording import count, in_sentence, key_text, sentence_case
from bayesbench.stats.ranks import mean_ranks


def robustness(view: View, item: Robustness) -> list[ReportOutput]:
    by_key: dict[str, list[tuple[Point, View]]] = {}
    for point in varied(view.results):
        results = view.results.variants.get(point.variant)
        is_scored = results is not None and view.metric.name in results.facts.metric_names
        if results and is_scored and item.key in (None, point.key):
            by_key.setdefault(point.key, []).append((point, View(results, item, view.metric.name)))
    return [output for key, points in by_key.items() for output in _of_key(item, key, points)]


def _of_key(item: Robustness, key: str, points: list[tuple[Point, View]]) -> list[ReportOutput]:
    view = points[0][1]
    across = Across.of(view, {point.text: each.values() for point, each in points})
    if not across.learners:
        return []
    metric, title = in_sentence(view.metric.title), view.metric.title
    word, stem = key_text(key), key.split(".", 1)[-1].replace(".params.", ".")
    is_numeric = all(type(point.value) in (int, float) for point, _ in points)
    places: dict[Any, str] = {p.value if is_numeric else p.text: p.text for p, _ in points}
    lines = {name: {x: (text, name) for x, text in places.items()} for name in across.learners}

    is_name = key.startswith(("learners.", "datasets."))
    draw = partial(draw_lines, lines, word if is_name else sentence_case(word))
    full = " The scores are those at full size." * view.is_curve
    output = ReportOutput(
        f"robustness-{stem}-{view.metric.name}",
        f"Robustness to {word}: {metric}",
        f"{sentence_case(metric)} against {word}, on each dataset.{full}",
    )
    panels = [Panel(name, title, row) for name, row in across.values.dropna(how="all").iterrows()]
    apart = paged(replace(output, part="per dataset"), panels, draw)
    if across.counted.empty:
        return apart
    is_lower, scope = view.metric.lower_is_better, across.scope("value") + full
    ranks = pd.concat(
        {
            text: mean_ranks(across.counted[text].dropna(axis=1), is_lower)
            for text in places.values()
        }
    ).reindex(across.means.index)
    data = across.long_form("value", rank=ranks)
    data["value"] = data["value"].map({text: x for x, text in places.items()})
    data.insert(0, "key", key)
    caption = f"Mean {metric} at each value of {word}, over {scope}"
    bold = " The best at a value is bold." * (len(across.learners) > 1)
    table = by_setting(across.means, data, item.decimals, is_lower)
    outputs = [replace(output, caption=caption + bold, table=table)]
    if len(panels) > 1:
        mean = Panel(f"Mean of {count(len(across.counted), 'dataset')}", title, across.means)
        drawn = replace(output, part="mean", caption=caption, figure=draw([mean]))
        outputs.append(across.with_leaders(drawn, lambda value: f"when {word} is {value}"))
    if len(across.counted) > 1 and len(across.learners) > 1:
        caption = f"Mean ranks in {metric} within each value of {word}, over {scope}"
        table = by_setting(ranks, data, 2, True)
        outputs.append(replace(output, part="ranks", caption=caption, table=table))
    return outputs + apart
