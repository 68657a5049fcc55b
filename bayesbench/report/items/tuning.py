"""A row for each tuned parameter: what was searched, what was chosen, and if that is an edge."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

import pandas as pd

from bayesbench.config.ranges import Range
from bayesbench.config.report import Item
from bayesbench.learners.registry import SPECS
from bayesbench.report.output import NO_VALUE, Entry, FormattedTable, ReportOutput
from bayesbench.report.searches import search_seconds, values_text
from bayesbench.report.view import View
from bayesbench.report.wording import count, fixed, in_sentence, listing, percent
from bayesbench.storage.manifest import TuningFacts
from bayesbench.storage.results import CHOICES

_MARGIN = 0.1  # the share of a range, at each end, that is its edge
_WIDE_MARGIN = 0.25  # within which the outermost draw stands for the edge
_FEWEST_SPLITS = 3  # of a dataset, to say that its choices keep landing somewhere
_MOST_NAMED = 5
_MARK = "*"
_HEADER = ["Learner", "Parameter", "Searched", "Most chosen", "Share", "Trials"]


def tuning(view: View, item: Item) -> ReportOutput | None:
    facts = view.results.facts
    if not (tuned := {n: facts.tunings[n] for n in view.learners if n in facts.tunings}):
        return None
    choices, seconds = _choices(view), search_seconds(view).mean(skipna=False)
    kinds = {each.name: each.learner for each in facts.learners}
    records, warnings = [], []
    for name, search in tuned.items():
        for key, values in search.grid.items():
            chosen = choices.get((name, key), {})
            edges = dict(_edges(search, key, kinds[name], chosen))
            counts = Counter(value for each in chosen.values() for value in each)
            value, times = counts.most_common(1)[0] if counts else (None, math.nan)
            records.append(
                {
                    "learner": name,
                    "parameter": key,
                    "searched": values_text(values),
                    "most_chosen": value,
                    "share": times / (counts.total() or 1),
                    "trials": search.n_trials,
                    "search_seconds": seconds.get(name, math.nan),
                    "edge": " and ".join(edges),
                }
            )
            warnings += [
                f"{name}'s {key} is at the {side} edge on {_some(datasets)}"
                for side, datasets in edges.items()
            ]
    caption = _methods(tuned) + " The share is that of all splits which chose the value."
    if is_timed := bool(seconds.notna().any()):
        caption += (
            " Seconds are the mean CPU time of one split's search, which training time leaves out."
        )
    if warnings:
        caption += (
            f" {_MARK} marks a parameter that lands on an edge in most splits of a dataset, so "
            f"that a wider search may do better: {'; '.join(warnings)}."
        )
    rows = [_row(record, is_timed) for record in records]
    table = FormattedTable(_HEADER + ["Seconds"] * is_timed, rows, pd.DataFrame(records), 3)
    return ReportOutput("tuning", "Tuning", caption, table)


def _row(record: dict[str, Any], is_timed: bool) -> list[Entry]:
    value, share = record["most_chosen"], record["share"]
    return [
        Entry(record["learner"]),
        Entry(record["parameter"], mark=_MARK * bool(record["edge"])),
        Entry(record["searched"]),
        Entry(NO_VALUE if value is None else value),
        Entry(NO_VALUE if value is None else percent(round(share, 2))),
        Entry(f"{record['trials']:,}"),
        *[Entry(fixed(record["search_seconds"], 4))] * is_timed,
    ]


def _methods(tuned: dict[str, TuningFacts]) -> str:
    """Return a sentence for each way in which some of the learners were tuned."""
    ways: dict[str, list[str]] = {}
    for name, search in tuned.items():
        way = "trials drawn at random" if search.is_random else "all combinations"
        way = "the defaults and " * search.starts_at_defaults + way
        goal = f" in {in_sentence(search.metric)}" if search.metric else ""
        way += f" are compared{goal} by {search.folds}-fold cross-validation"
        ways.setdefault(way, []).append(name)
    sentences = (f"For {listing(n)}, {way} within the training rows." for way, n in ways.items())
    return " ".join(sentences)


def _choices(view: View) -> dict[tuple[str, str], dict[str, list[str]]]:
    """Return the value that each split chose, by learner and parameter, and then by dataset."""
    results = view.results
    if not (results.folder / CHOICES).is_file():  # a copy of a folder may leave it out
        return {}
    table = results.stored_table(CHOICES)
    table = table[table["dataset"].isin(view.datasets)]
    if "size" in table:  # as in the other tables, a learning curve counts at its largest size
        table = table[table["size"] == table.groupby("dataset")["size"].transform("max")]
    found: dict[tuple[str, str], dict[str, list[str]]] = {}
    for dataset, learner, key, value in table[["dataset", "learner", "parameter", "value"]].values:
        found.setdefault((learner, key), {}).setdefault(dataset, []).append(value)
    return found


def _edges(
    search: TuningFacts, key: str, learner: str, chosen: dict[str, list[str]]
) -> Iterator[tuple[str, list[str]]]:
    """Yield "lower" or "upper", with the datasets most of whose splits choose that edge."""
    for side, edge in _edge_values(search, key, learner):
        texts = set(map(str, edge))
        if datasets := [
            name
            for name, values in chosen.items()
            if len(values) >= _FEWEST_SPLITS and 2 * sum(v in texts for v in values) > len(values)
        ]:
            yield side, datasets


def _edge_values(search: TuningFacts, key: str, learner: str) -> Iterator[tuple[str, list[float]]]:
    """Yield each side on which the search could be widened, with the tried values at its edge."""
    values = search.grid[key]
    drawn = None if isinstance(values, list) else Range(**values)
    stated = _numbers(drawn.ends if drawn else values)
    tried = _numbers([trial[key] for trial in search.trials] or values)
    tried = [value for value in tried if stated and stated[0] <= value <= stated[-1]]
    if len(tried) < 3:  # then every value is at an edge
        return
    for side, end, step in (("lower", 0, -1), ("upper", -1, 1)):
        beyond = stated[end] + step, math.nextafter(stated[end], step * math.inf)
        if (spec := SPECS.get(learner)) and all(spec.fault(key, value) for value in beyond):
            continue  # the learner takes nothing beyond it
        if not drawn:
            yield side, [stated[end]]
            continue
        gaps = {value: abs(drawn.share_of(value) + end) for value in tried}
        margin = min(max(gaps[tried[end]], _MARGIN), _WIDE_MARGIN)
        yield side, [value for value in tried if gaps[value] <= margin]


def _numbers(values: Any) -> list[Any]:
    return sorted({value for value in values if type(value) in (int, float)})


def _some(datasets: list[str]) -> str:
    return listing(datasets) if len(datasets) <= _MOST_NAMED else count(len(datasets), "dataset")
