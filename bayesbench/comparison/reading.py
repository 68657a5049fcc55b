"""Reads a table of scores that was computed elsewhere, and says how."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from bayesbench.comparison import vocabulary as names
from bayesbench.comparison.cells import RECORD, parse
from bayesbench.comparison.grid import frame_grid, read_grid
from bayesbench.comparison.long_form import CELL, choose_columns, gather, identify, number_repeats
from bayesbench.comparison.ratios import Ratio, stated_ratios
from bayesbench.comparison.roles import Overrides, Roles, assign_roles
from bayesbench.errors import some
from bayesbench.metrics.directions import lower_is_better, words

_LEFT_OUT = ("fact", "bookkeeping", "ignored", "size")


@dataclass(frozen=True)
class MetricReading:
    lower_is_better: bool | None  # None if neither its name nor a flag says
    unit: float  # of the last digit of its longest score, since tables drop final zeros
    percent: bool  # whether a sign was seen; scores stay as printed


@dataclass(frozen=True)
class Reading:
    source: str
    scores: pd.DataFrame  # dataset, learner, metric, value, deviation, and any repeat and fold
    is_paired: bool  # whether a repeat is the same for all learners
    metrics: dict[str, MetricReading]
    sentence: str
    notes: list[str]
    ratios: dict[str, Ratio]  # of test to training rows, for the datasets that state one
    sizes: dict[str, int]  # the rows of each dataset
    summaries: pd.DataFrame  # label, learner, metric, value, unit
    records: pd.DataFrame  # label, learner, metric, and win, draw, loss in their printed order


def read_table(table: Path | pd.DataFrame, flags: Overrides | None = None) -> Reading:
    flags = flags or Overrides()
    grid = frame_grid(table) if isinstance(table, pd.DataFrame) else read_grid(table)
    roles = assign_roles(grid, flags)
    choose_columns(roles, flags.metric)
    scores, is_paired = number_repeats(gather(roles, flags.metric), roles)
    metrics = _metrics(scores, roles, flags.lower_is_better)
    notes = [note[0].upper() + note[1:] for note in grid.notes] + roles.notes
    columns = [c for c in (*CELL, "value", "deviation", "repeat", "fold") if c in scores]
    return Reading(
        grid.source,
        scores[columns].reset_index(drop=True),
        is_paired,
        metrics,
        _sentence(scores, metrics, roles),
        notes,
        stated_ratios(scores, roles),
        _sizes(roles),
        *_printed_summaries(roles, flags.metric, list(metrics)),
    )


def _metrics(scores: pd.DataFrame, roles: Roles, flag: bool | None) -> dict[str, MetricReading]:
    """Describe each metric. `flag` fills in unknown directions or, if none is, replaces all."""
    parts = {str(name): part for name, part in scores.groupby("metric", sort=False)}
    lower = {name: _direction(name, part["value"], roles) for name, part in parts.items()}
    if flag is not None:
        lower |= dict.fromkeys([name for name in lower if lower[name] is None] or lower, flag)
    return {
        name: MetricReading(lower[name], float(part["unit"].min()), bool(part["percent"].any()))
        for name, part in parts.items()
    }


def _direction(name: str, values: pd.Series, roles: Roles) -> bool | None:
    if re.fullmatch(roles.producer.higher_is_better, names.bare(name) or "_"):
        return False
    lower = lower_is_better(name)
    # The sign may belie the name: scikit-learn negates a loss under any name that it is given, and
    # people undo that and keep the `neg`.
    if lower and values.min() < 0 and values.max() <= 0:
        return None
    if lower is False and "neg" in words(name) and values.max() > 0 and values.min() >= 0:
        return None
    return lower


def _sentence(scores: pd.DataFrame, metrics: dict[str, MetricReading], roles: Roles) -> str:
    def counted(key: str, otherwise: str, *more: str) -> str:
        count, origin = scores[key].nunique(), ", ".join(roles.columns(key, *more)) or otherwise
        if roles.grid.is_turned:
            origin = "the columns" if key == "dataset" else "the rows"
        return f"{count} {key}{'s' * (count != 1)} ({origin})"

    rows = "no column" if roles.columns("learner", "repeat", "seed", "fold") else "the rows"
    parts = [f"Read as {counted('dataset', rows)}, {counted('learner', 'the columns', 'options')}"]
    for name, metric in metrics.items():
        direction = {True: "lower is better", False: "higher is better", None: "direction unknown"}
        parts.append(f"{name}, {direction[metric.lower_is_better]}")
    if "repeat" in scores or "fold" in scores:
        parts.append(f"means over {', '.join(roles.columns('repeat', 'seed', 'fold')) or 'runs'}")
    for label, found in (
        ("deviations", roles.columns("deviation")),
        ("left out", roles.columns(*_LEFT_OUT)),
    ):
        if found:
            parts.append(f"{label}: {some(found, 12)}")
    return "; ".join(parts) + "."


def _sizes(roles: Roles) -> dict[str, int]:
    datasets = roles.labels(roles.rows, "dataset")
    return {
        dataset: int(re.sub(r"\D", "", text))
        for column in roles.columns("size")
        for dataset, text in zip(datasets, roles.rows[column], strict=True)
        if dataset and re.fullmatch(r"\d+|\d{1,3}([, ]\d{3})+", text)
    }


def _printed_summaries(
    roles: Roles, wanted: str | None, metrics: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    figures, records = [], []
    for column in roles.columns("scores"):
        owners = identify(roles, roles.summaries, column, wanted)[CELL].to_numpy()
        for owner, text in zip(owners, roles.summaries[column], strict=True):
            if owner[-1] not in metrics:
                continue
            if re.fullmatch(RECORD, text):
                records.append([*owner, *map(int, re.findall(r"\d+", text))])
            elif (cell := parse(text)) and pd.notna(cell.value):
                figures.append([*owner, cell.value, cell.unit])
    keys = ["label", "learner", "metric"]
    return (
        pd.DataFrame(figures, columns=[*keys, "value", "unit"]),
        pd.DataFrame(records, columns=[*keys, "win", "draw", "loss"]),
    )
