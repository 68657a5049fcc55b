"""Reads a table of scores that was computed elsewhere, and says how."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from bayesbench.comparison import vocabulary as names
from bayesbench.comparison.cells import RECORD, parse
from bayesbench.comparison.checks import check_scores
from bayesbench.comparison.grid import Grid, resolve, split_file, split_frame
from bayesbench.comparison.long_form import CELL, gather, number_repeats, parse_scores
from bayesbench.comparison.ratios import Ratio, stated_ratios
from bayesbench.comparison.roles import Overrides, Roles, assign_roles
from bayesbench.comparison.titles import Titles, read_titles
from bayesbench.errors import BayesbenchError, some
from bayesbench.metrics.directions import lower_is_better, words
from bayesbench.support.spreadsheet import to_csv
from bayesbench.support.text import bare

_LEFT_OUT = ("fact", "bookkeeping", "ignored", "size", "summary")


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
    """Read a table, and save what `write_csv` asks for: the scores or, if refused, the grid."""
    flags = flags or Overrides()
    target = Path(flags.write_csv).expanduser() if flags.write_csv else None
    if target and isinstance(table, Path) and target.resolve() == table.resolve():
        raise BayesbenchError(f"--write-csv would replace {table}. Give another name.")
    grid = split_frame(table) if isinstance(table, pd.DataFrame) else split_file(table)
    try:
        reading = _read(grid, flags)
    except BayesbenchError as error:
        way_on = "With --write-csv FILE, the table is saved as far as it was understood"
        if target:
            lines = pd.DataFrame([dict(enumerate(line.fields)) for line in grid.lines])
            _save(to_csv(lines).partition("\n")[2], target)
            way_on = f"{target} holds the table as far as it was understood"
        raise BayesbenchError(f"{error}\n{way_on}, for you to correct and give back.") from None
    if target:
        _save(to_csv(_plain(reading)), target)
    return reading


def _save(text: str, target: Path) -> None:
    try:
        target.write_text(text, "utf-8")
    except OSError as error:
        raise BayesbenchError(f"--write-csv: {target}: {error.strerror}.") from None


def _plain(reading: Reading) -> pd.DataFrame:
    """Return the scores in columns that claim no pairing and no ratio that the table did not."""
    scores = reading.scores.dropna(axis=1, how="all")
    if not reading.is_paired:
        scores = scores.assign(repeat=scores["learner"] + " " + scores["repeat"].astype(str))
    has_folds = any("fold" in ratio.source.lower() for ratio in reading.ratios.values())
    return scores if has_folds else scores.rename(columns={"fold": "split"})


def _read(grid: Grid, flags: Overrides) -> Reading:
    resolve(grid)
    roles = assign_roles(grid, flags)
    titles = read_titles(roles)
    scores = parse_scores(gather(roles, roles.rows, titles), roles)
    check_scores(scores, roles)
    scores, is_paired = number_repeats(scores, roles)
    metrics = _metrics(scores, roles, flags.lower_is_better)
    notes = [note[0].upper() + note[1:] for note in grid.notes]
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
        *_printed_summaries(roles, titles, list(metrics)),
    )


def _metrics(scores: pd.DataFrame, roles: Roles, flag: bool | None) -> dict[str, MetricReading]:
    """Describe each metric. `flag` fills in unknown directions or, if none is, replaces all."""
    parts = {str(name): part for name, part in scores.groupby("metric", sort=False)}
    lower = {name: _direction(name, part, roles) for name, part in parts.items()}
    if flag is not None:
        lower |= dict.fromkeys([name for name in lower if lower[name] is None] or lower, flag)
    return {
        name: MetricReading(lower[name], float(part["unit"].min()), bool(part["percent"].any()))
        for name, part in parts.items()
    }


def _direction(name: str, scores: pd.DataFrame, roles: Roles) -> bool | None:
    values = scores["value"].dropna()
    if re.fullmatch("ranks?", names.stem(name)) and values.min() == 1:
        return True if values.max() <= scores["learner"].nunique() else None
    if re.fullmatch(roles.producer.higher_is_better, bare(name) or "_"):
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
        return f"{count} {key}{'s' * (count != 1)} ({origin})"

    rows = "no column" if roles.columns("learner", "repeat", "seed", "fold") else "the rows"
    rows = "the columns" if roles.across == "dataset" else rows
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
    roles: Roles, titles: Titles, metrics: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    cells = gather(roles, roles.summaries, titles)
    if roles.across == "dataset" and (columns := roles.columns("summary")):
        cells = gather(roles, roles.rows, {column: {"dataset": column} for column in columns})
    figures, records = [], []
    for *owner, text in cells.loc[cells["metric"].isin(metrics), [*CELL, "text"]].to_numpy():
        if re.fullmatch(RECORD, text):
            records.append([*owner, *map(int, re.findall(r"\d+", text))])
        elif (cell := parse(text)) and pd.notna(cell.value):
            figures.append([*owner, cell.value, cell.unit])
    keys = ["label", "learner", "metric"]
    return (
        pd.DataFrame(figures, columns=[*keys, "value", "unit"]),
        pd.DataFrame(records, columns=[*keys, "win", "draw", "loss"]),
    )
