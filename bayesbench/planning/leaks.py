"""Refuses preprocessing that would learn from a dataset's own test set."""

from bayesbench.errors import BayesbenchError
from bayesbench.planning.plan import PlannedDataset
from bayesbench.preprocess.preparation import Preparation


def check_test_rows_unseen(planned: PlannedDataset, steps: Preparation) -> None:
    """An OpenML task's folds are like any others, over which papers do fit on all rows."""
    has_test_set = planned.dataset._splits is not None and not planned.request.entry.openml_task
    if has_test_set and steps.fit_on == "all":
        raise BayesbenchError(
            f"`fit_on: all` would learn from the test set of {planned.dataset.name}. Set "
            "`fit_on: train`, which the dataset's own `preprocess` can do for it alone."
        )
