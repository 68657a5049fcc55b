"""Statistics of the predictions for single rows."""

import numpy as np
import pandas as pd


def mcnemar(only_first: int, only_second: int) -> float:
    """Return the exact two-tailed p, from the rows that just one of two learners gets right."""
    from scipy.special import bdtr

    if only_first == only_second:
        return 1.0
    return min(1.0, 2 * float(bdtr(min(only_first, only_second), only_first + only_second, 0.5)))


def reliability_curve(confidence: np.ndarray, is_right: np.ndarray, bins: int) -> pd.DataFrame:
    """Return the mean confidence, accuracy and row count of each equal-width bin that has rows."""
    places = np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], confidence)
    rows = pd.DataFrame({"confidence": confidence, "accuracy": is_right}).groupby(places)
    return rows.mean().assign(rows=rows.size())
