"""The printed numbers that are to be explained, from a score table or from a paper's folder."""

from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from bayesbench.config.paper import MAIN
from bayesbench.replication.paper import Paper
from bayesbench.stats.records import Record


class PrintedRecord(NamedTuple):
    metric: str
    a: str
    b: str
    record: Record


@dataclass(frozen=True)
class PrintedTable:
    """Under the table's own names."""

    title: str
    cells: pd.DataFrame  # dataset, learner, metric, value, sd; rates are fractions
    metric: str  # the one that was asked for
    sizes: dict[str, int] = field(default_factory=dict)  # the rows of each dataset
    means: dict[tuple[str, str], float] = field(default_factory=dict)  # by learner and metric
    records: list[PrintedRecord] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # how it was read


def of_paper(paper: Paper, metric: str) -> PrintedTable:
    """The cells of its main study, and its records over all of that study's datasets."""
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
