"""How near the root C4.5 tests each attribute, over samples of the rows."""

import numpy as np

from bayesbench.learners.trees.bootstrap import bootstraps
from bayesbench.learners.trees.c45 import grow_c45
from bayesbench.learners.trees.growth import Grower
from bayesbench.learners.trees.rows import make_tree_rows
from bayesbench.learners.weighted.training import Training


def sampled_depths(
    training: Training, n_trees: int, fraction: float, prune: bool, random_state: int | None
) -> np.ndarray:
    """The least depths, of shape (trees, attributes): 1 at the root, infinity if never tested."""
    data, copies, _ = make_tree_rows(
        training.table, training.y, training.copies, training.n_classes, sort=True
    )
    grower = Grower(data)
    samples = bootstraps(copies * fraction, n_trees, random_state)
    trees = (grow_c45(grower, counts, prune=prune) for counts, _ in samples)
    return np.array([tree.least_depths(training.n_attributes) for tree in trees])
