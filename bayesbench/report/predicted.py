"""The predictions that a report item shows."""

from collections.abc import Iterator

import pandas as pd

from bayesbench.report.view import View
from bayesbench.report.wording import protocol_text


def predictions_of(view: View, repeat: int) -> Iterator[tuple[str, dict[str, pd.DataFrame]]]:
    """Yield each dataset with its predictions by learner, without learners that failed there."""
    for dataset in view.datasets:
        if dataset not in view.results.facts.predictions:
            continue
        rows = view.results.predictions(dataset, learner=view.learners, repeat=repeat)
        if "size" in rows:
            rows = rows[rows["size"] == rows["size"].max()]
        failed = [each.learner for each in view.results.facts.failures if each.dataset == dataset]
        found = dict(iter(rows[~rows["learner"].isin(failed)].groupby("learner")))
        yield dataset, {name: found[name] for name in view.learners if name in found}


def is_right(rows: pd.DataFrame) -> pd.Series:
    return rows["truth"] == rows["predicted"]


def source_text(view: View, repeat: int) -> str:
    which = f"repeat {repeat} of " * (view.repeats > 1)
    return f"the test rows under {which}{protocol_text(view.results.facts)}" + (
        ", at full size" * view.is_curve
    )
