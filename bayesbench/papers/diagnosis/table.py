"""The printed numbers that are to be explained, and checks of them against each other."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from bayesbench.config.draw import DrawRule
from bayesbench.config.paper import MAIN
from bayesbench.metrics.table import METRICS
from bayesbench.papers.replication.cells import printed_unit
from bayesbench.papers.replication.paper import Paper
from bayesbench.report.wording import count, listing
from bayesbench.stats.records import Record, Scores, record

_RULES = ["exact", *(f"decimals:{n}" for n in (4, 3, 2))]
_AMOUNTS = (0.005, 0.01, 0.02, 0.05, 0.1)
_RULES += [f"{kind}:{amount}" for kind in ("absolute", "relative") for amount in _AMOUNTS]
_MOST_NAMED = 5


class PrintedRecord(NamedTuple):
    metric: str
    a: str
    b: str
    record: Record


@dataclass(frozen=True)
class PrintedTable:
    """The numbers that a table prints, under its own names for datasets and learners."""

    title: str
    cells: pd.DataFrame  # dataset, learner, metric, value, sd; rates are fractions
    metric: str  # the one that was asked for
    sizes: dict[str, int] = field(default_factory=dict)  # the rows of each dataset
    means: dict[tuple[str, str], float] = field(default_factory=dict)  # by learner and metric
    records: list[PrintedRecord] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # how it was read
    scale: float = 1.0  # of its metric as printed: 0.01 for per cent


def of_paper(paper: Paper, metric: str) -> PrintedTable:
    """Return the cells of a paper's main study, and its records over all that study's datasets."""
    cells, records = (rows[rows["study"] == MAIN] for rows in (paper.cells, paper.records))
    whole = records[(records["subset"] == "") & (records["rule"] == "")]
    return PrintedTable(
        paper.spec.title,
        cells[["dataset", "learner", "metric", "value", "sd"]].drop_duplicates(
            ["dataset", "learner", "metric"]
        ),
        metric,
        records=[
            PrintedRecord(
                row.metric, row.a, row.b, Record(int(row.win), int(row.draw), int(row.loss))
            )
            for row in whole.itertuples()
        ],
    )


def check_arithmetic(table: PrintedTable) -> list[str]:
    wide = {
        str(metric): own.pivot(index="dataset", columns="learner", values="value")
        for metric, own in table.cells.groupby("metric")
    }
    return [*_records(table.records, wide), *_decomposition(wide), *_means(table, wide)]


def _records(records: list[PrintedRecord], wide: dict[str, pd.DataFrame]) -> Iterator[str]:
    records = [r for r in records if r.metric in wide and {r.a, r.b} <= set(wide[r.metric])]
    if not records:
        return

    def rebuilt(printed: PrintedRecord, rule: str) -> Record:
        scores = Scores(wide[printed.metric], METRICS[printed.metric].lower_is_better)
        found = record(scores, printed.a, printed.b, DrawRule.parse(rule))
        return Record(found.win, found.draw, found.loss)

    # A row of records does not say whose wins it counts.
    turned = [r._replace(a=r.b, b=r.a) for r in records]
    tried = (
        (rule, [r for r in side if rebuilt(r, rule) != r.record])
        for side in (records, turned)
        for rule in _RULES
    )
    rule, misses = min(tried, key=lambda each: len(each[1]))
    fitting = len(records) - len(misses)
    if 2 * fitting <= len(records):
        yield (
            f"No draw rule on the cells rebuilds most of the {count(len(records), 'record')}. "
            "They may rest on a test over folds."
        )
        return
    yield (
        f"The cells rebuild {fitting} of {count(len(records), 'record')} if a draw is "
        f"{DrawRule.parse(rule).describe()}, and no other rule rebuilds more."
    )
    for r in misses:
        pair = f"{r.a} against {r.b} in {r.metric}"
        yield f"{pair} is printed as {r.record}, but its cells give {rebuilt(r, rule)}."


def _decomposition(wide: dict[str, pd.DataFrame]) -> Iterator[str]:
    if not {"bias", "variance", "zero_one_loss"} <= wide.keys():
        return
    gaps = (wide["bias"] + wide["variance"] - wide["zero_one_loss"]).stack().dropna().abs()
    rounding = 1.5 * max(_unit(wide[metric]) for metric in ("bias", "variance", "zero_one_loss"))
    off = gaps[gaps > rounding + 1e-12].nlargest(len(gaps))
    text = f"Bias and variance add up to the error in {len(gaps) - len(off)} of {len(gaps)} cells."
    named = [f"{learner} on {dataset}" for dataset, learner in off.index[:_MOST_NAMED]]
    yield text + (f" The furthest off: {listing(named)}." if named else "")


def _means(table: PrintedTable, wide: dict[str, pd.DataFrame]) -> Iterator[str]:
    means = {key: mean for key, mean in table.means.items() if key[0] in wide.get(key[1], ())}
    if not means:
        return
    found = {(learner, metric): wide[metric][learner].mean() for learner, metric in means}
    unit = printed_unit(means.values())
    off = [key for key in means if abs(means[key] - found[key]) > (unit + _unit(wide[key[1]])) / 2]
    yield f"{len(means) - len(off)} of {count(len(means), 'printed mean')} follow from the cells."
    for key in off:
        scale = table.scale if key[1] == table.metric else 1
        printed, ours = means[key] / scale, found[key] / scale
        yield f"{key[0]}'s mean is printed as {printed:.4g}; its cells give {ours:.4g}."


def _unit(values: pd.DataFrame) -> float:
    return printed_unit(values.stack().dropna())
