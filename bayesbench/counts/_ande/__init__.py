"""The engine of the averaged learners, behind `count_parent_sets` and `sum_joints`.

It gives what a table per parent set and child would, many times faster. In the order of the data:

- `layout` lists each row's values that are not modes, and `groups` sorts rows by their parents.
- `counting` fills a `batch` of counts through `group_counts` or `one_hot`; `frequencies` keeps it.
- `estimates` turns a group's counts into probabilities, which `scoring` and `pooling` add up.
- `held_out` and `mixture` fit MAPLMG's weights; `nested` and `nested_sums` give SAnDE's losses.
"""

from bayesbench.counts._ande.estimates import Models
from bayesbench.counts._ande.frequencies import Frequencies, count_parent_sets
from bayesbench.counts._ande.pooling import JOINTS, POSTERIORS, VOTES
from bayesbench.counts._ande.scoring import log_sum_joints, sum_joints

__all__ = [
    "JOINTS",
    "POSTERIORS",
    "VOTES",
    "Frequencies",
    "Models",
    "count_parent_sets",
    "log_sum_joints",
    "sum_joints",
]
