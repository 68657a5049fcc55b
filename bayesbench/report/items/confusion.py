"""One learner's confusion matrix on each dataset."""

import numpy as np
import pandas as pd

from bayesbench.config.report import PredictionsItem
from bayesbench.report.output import Entry, FormattedTable, ReportOutput
from bayesbench.report.predicted import predictions_of, source_text
from bayesbench.report.view import View
from bayesbench.report.wording import count
from bayesbench.storage.predictions import PROBABILITY

_MOST_CLASSES = 30  # that a table shows; its CSV has all


def confusion(view: View, item: PredictionsItem) -> list[ReportOutput]:
    focus = item.learner or view.learners[-1]
    return [
        _output(_matrix(learners[focus]), focus, dataset, source_text(view, item.repeat))
        for dataset, learners in predictions_of(view, item.repeat)
        if focus in learners
    ]


def _matrix(rows: pd.DataFrame) -> pd.DataFrame:
    classes = pd.Index([c.removeprefix(PROBABILITY) for c in rows if c.startswith(PROBABILITY)])
    truth, predicted = (rows[name].cat.codes.to_numpy() for name in ("truth", "predicted"))
    occurring = np.union1d(truth, predicted)
    counts = pd.crosstab(truth, predicted).reindex(index=occurring, columns=occurring, fill_value=0)
    counts = counts.set_axis(classes[occurring], axis=0).set_axis(classes[occurring], axis=1)
    return counts.rename_axis(index="truth", columns=None)


def _output(matrix: pd.DataFrame, learner: str, dataset: str, source: str) -> ReportOutput:
    errors = matrix.mask(np.eye(len(matrix), dtype=bool), 0)
    caption = (
        f"The classes that {learner} predicts on {dataset}, a column each, for {source}. Bold "
        f"marks the right ones. {_finding(errors, int(matrix.to_numpy().sum()))}"
    )
    confused = (errors.sum(axis=0) + errors.sum(axis=1)).nlargest(_MOST_CLASSES)
    shown = [name for name in matrix.index if name in confused]
    if len(shown) < len(matrix):
        caption += f" Of {len(matrix):,} classes, the {len(shown)} most confused are shown."
    rows = [
        [Entry(truth), *(Entry(f"{matrix.at[truth, name]:,}", name == truth) for name in shown)]
        for truth in shown
    ]
    table = FormattedTable(["True class", *shown], rows, matrix.reset_index(allow_duplicates=True))
    title = f"Confusion matrix: {learner}"
    return ReportOutput(f"confusion-{learner}", title, caption, table, part=dataset)


def _finding(errors: pd.DataFrame, n_rows: int) -> str:
    counts = errors.to_numpy()
    if not counts.any():
        return f"It makes no error on {count(n_rows, 'row')}."
    truth, predicted = np.unravel_index(counts.argmax(), counts.shape)
    which = "The" if np.count_nonzero(counts == counts.max()) == 1 else "One of its equally"
    kind = "most common error" + "s" * (which != "The")
    return (
        f"It errs on {counts.sum():,} of {count(n_rows, 'row')}. {which} {kind} is to take "
        f"{errors.index[truth]} for {errors.columns[predicted]} ({count(counts.max(), 'row')})."
    )
