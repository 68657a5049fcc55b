"""Says what changed between two results folders: config, data, versions, scores and records."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import pandas as pd

from bayesbench.config.draw import DrawRule
from bayesbench.config.report import MetricItem
from bayesbench.report.output import Entry, FormattedTable, ReportOutput
from bayesbench.report.view import View
from bayesbench.report.wording import count, direction_note, fixed, p_clause
from bayesbench.stats.records import Record, record
from bayesbench.storage.manifest import Manifest
from bayesbench.storage.results import Results

_MOST_SCORES = 20
_HEADER = ["What", "First", "Second"]
ABSENT = "(none)"


def changes(
    old: Results, new: Results, metrics: list[str], draw: str, scope: MetricItem
) -> list[ReportOutput]:
    """Return a table per kind of change, each with the columns what, first and second."""
    parts = {"Config": _config, "Data": _data, "Versions": _versions}
    shown = []
    for title, part in parts.items():
        found = list(differences(part(old.facts), part(new.facts)))
        shown.append(_output(title, f"{count(len(found), 'change')}.", found))
    both = [m for m in metrics if all(m in set(each.summary["metric"]) for each in (old, new))]
    records = list(_records(View(old, scope), View(new, scope), both, DrawRule.parse(draw)))
    caption = (
        f"{count(len(records), 'change')}, over the datasets and learners that both runs have."
    )
    notes = (direction_note(View(run, scope, metric)) for metric in both for run in (old, new))
    caption += "".join(dict.fromkeys(notes)) if records else ""
    return [*shown, _scores(old, new, metrics, scope), _output("Records", caption, records)]


def _output(
    title: str, caption: str, rows: Sequence[Sequence[str]], data: Iterable[Any] | None = None
) -> ReportOutput:
    frame = pd.DataFrame(list(rows if data is None else data), columns=["what", "first", "second"])
    table = FormattedTable(
        _HEADER,
        [[*map(Entry, row)] for row in rows],
        frame,
        3,
    )
    return ReportOutput(title.lower(), title, caption, table)


def _config(manifest: Manifest) -> dict[str, Any]:
    """Return the config with learners and datasets by name, so that an added one shifts none."""
    config = manifest.config
    entries = {(e.get("name"), e["learner"]): e for e in config["learners"]}
    learners = {}
    for learner in manifest.learners:
        entry = entries.get((learner.group, learner.learner))
        entry = entry or entries.get((None, learner.learner), {})
        own = {key: value for key, value in entry.items() if key not in ("name", "grid")}
        learners[learner.name] = own | {"params": learner.params}
    datasets = {
        str(
            next(entry[key] for key in ("name", *entry) if key in entry and key != "preprocess")
        ): entry
        for entry in config["datasets"]
    }
    metrics = {metric.name: "measured" for metric in manifest.metrics}
    resolved = {"preprocess": manifest.preprocess, "learners": learners, "datasets": datasets}
    report = {"report": count(len(config["report"]), "item")} if "report" in config else {}
    return config | resolved | {"metrics": metrics} | report


def _data(manifest: Manifest) -> dict[str, str]:
    return {
        d.name: f"{d.rows:,} × {d.attributes}, fingerprint {d.fingerprint[:12]}"
        for d in manifest.datasets
    }


def _versions(manifest: Manifest) -> dict[str, Any]:
    code = {
        f"{learner.name}: {part}": version[:12]
        for learner in manifest.learners
        for part, version in learner.code.items()
    }
    return manifest.versions | {"machine": manifest.machine} | code


def _scores(old: Results, new: Results, metrics: list[str], scope: MetricItem) -> ReportOutput:
    keys = ["dataset", "learner", "metric"]
    keys += ["size"] * ("size" in old.summary and "size" in new.summary)
    tables = []
    for results in (old, new):
        rows, view = results.summary, View(results, scope)
        rows = rows[rows["dataset"].isin(view.datasets) & rows["learner"].isin(view.learners)]
        tables.append(rows[rows["metric"].isin(metrics)].groupby(keys, sort=False)["value"].last())
    table = pd.concat(tables, axis=1, keys=["first", "second"])
    distances = (table["second"] - table["first"]).abs()
    moved = distances[distances > 1e-12].sort_values(ascending=False, kind="stable").index
    listed = table.loc[moved.append(table.index[distances.isna()])]
    data = [(", ".join(map(str, key)), first, second) for key, first, second in listed.itertuples()]
    rows = [
        [what, fixed(first, 6), fixed(second, 6)] for what, first, second in data[:_MOST_SCORES]
    ]
    only = table.isna().sum()
    caption = (
        f"{len(moved):,} of {count(distances.count(), 'shared score')} changed; {only['second']:,} "
        f"are only in the first run, and {only['first']:,} only in the second."
    )
    if len(data) > _MOST_SCORES:
        caption += " The largest changes come first; --format csv lists them all."
    # Programs know this part of the CSV as "cells".
    return replace(_output("Scores", caption, rows, data), name="cells")


def _records(old: View, new: View, metrics: list[str], rule: DrawRule) -> Iterator[list[str]]:
    datasets = [name for name in old.datasets if name in new.datasets]
    learners = [name for name in old.learners if name in new.learners]

    def text(found: Record) -> str:
        return f"{found} ({p_clause(found.p_value('two'))})"

    for metric in metrics if datasets and learners else []:
        shared = MetricItem(metric=metric, datasets=datasets, learners=learners)
        scores = [View(view.results, shared).scores(rule.needs_folds) for view in (old, new)]
        for a, b in combinations(reversed(learners), 2):
            first, second = (record(each, a, b, rule) for each in scores)
            if first != second:
                yield [f"{a} against {b}, {metric}", text(first), text(second)]


def differences(old: Any, new: Any, place: str = "") -> Iterator[tuple[str, str, str]]:
    """Yield the dotted place, the old value and the new value of each leaf that differs."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            inner = f"{place}.{key}" if place else str(key)
            yield from differences(old.get(key, ABSENT), new.get(key, ABSENT), inner)
    elif old != new:
        yield place, _text(old), _text(new)


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_text(part)}" for key, part in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    return str(value)
