"""The table of the datasets' shapes."""

import pandas as pd

from bayesbench.config.report import Item
from bayesbench.report.output import Entry, FormattedTable, ReportOutput
from bayesbench.report.view import View
from bayesbench.report.wording import count

_FACTS = ["rows", "attributes", "numeric", "classes"]


def dataset_table(view: View, item: Item) -> ReportOutput:
    data = pd.DataFrame(map(dict, view.datasets.values()))[["name", *_FACTS, "missing"]]
    rows = [
        [
            Entry(name),
            *(Entry(f"{getattr(facts, key):,}") for key in _FACTS),
            Entry("yes" if facts.missing else "no"),
        ]
        for name, facts in view.datasets.items()
    ]
    header = ["Dataset", "Rows", "Attributes", "Numeric", "Classes", "Missing values"]
    caption = (
        f"The {count(len(rows), 'dataset')}. Attributes leave out the class; classes are those "
        "that the data declare."
    )
    table = FormattedTable(header, rows, data.rename(columns={"name": "dataset"}))
    return ReportOutput(
        "datasets", "Datasets", caption, table, numbers={("count",): str(len(rows))}
    )
