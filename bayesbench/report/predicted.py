"""The predictions that a report item shows."""

from collections.abc import Iterator

import pandas as pd

from bayesbench.report.view import View
from bayesbench.report.wording import protocol_text


def predictions_of(view: View, repeat: int) -> Iterator[tuple[str, dict[str, pd.DataFrame]]]:
    """One dataset at a time, by learner. A learner that failed on a split has none."""
    scored = set(view.results.summary[["dataset", "learner"]].itertuples(index=False, name=None))
    for dataset in view.datasets if view.results.has_predictions else ():
        if not (learners := [name for name in view.learners if (dataset, name) in scored]):
            continue
        rows = view.results.predictions(dataset)
        rows = rows[rows["repeat"] == repeat]
        if "size" in rows:
            rows = rows[rows["size"] == rows["size"].max()]
        found = dict(iter(rows.groupby("learner", observed=True)))
        yield dataset, {name: found[name] for name in learners if name in found}


def is_right(rows: pd.DataFrame) -> pd.Series:
    return rows["truth"].astype(object) == rows["predicted"].astype(object)


def source_text(view: View, repeat: int) -> str:
    which = f"repeat {repeat} of " * (view.repeats > 1)
    return f"the test rows of {which}{protocol_text(view.results.facts)}" + (
        ", at full size" * view.is_curve
    )
