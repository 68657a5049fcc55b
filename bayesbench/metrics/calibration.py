"""How far a learner's confidence is from how often it is right."""

import numpy as np

_EDGES = np.arange(1, 15) / 15


def calibration_error(y: np.ndarray, predicted: np.ndarray, proba: np.ndarray) -> float:
    """Of the predicted class's probability, in 15 equal bins that include their upper edges."""
    confidence = proba[np.arange(len(y)), predicted]
    gaps = np.bincount(np.searchsorted(_EDGES, confidence), (y == predicted) - confidence)
    return float(np.abs(gaps).sum() / len(y))
