"""The revisions by which the shipped results outlast edits that move no score.

Raise one when its scores move, and run `make golden`. Shipped scores of the old revision then stand
for no job until they are made again.
"""

SCORING = 1  # of splitting, preprocessing and the metrics that the shipped results hold
_LEARNERS = {"LazyTree": 2}  # by name, of those that are past their first


def revision_of(learner: str) -> int:
    """Return the revision of one of our learners."""
    return _LEARNERS.get(learner, 1)
