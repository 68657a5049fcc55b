"""How near the root C4.5 tests each attribute, over samples of the rows."""

import numpy as np

from bayesbench.counts import Rows
from bayesbench.data.table import Schema, Table
from bayesbench.learners.trees.bootstrap import bootstraps
from bayesbench.learners.trees.c45 import grow_c45
from bayesbench.learners.trees.growth import Grower
from bayesbench.learners.trees.rows import make_tree_rows


def sampled_depths(
    rows: Rows, n_trees: int, fraction: float, prune: bool, random_state: int | None
) -> np.ndarray:
    """The least depths, of shape (trees, attributes): 1 at the root, infinity if never tested."""
    schema = Schema(("",) * rows.n_attributes, tuple(map(range, rows.n_values)))
    table = Table(schema, rows.codes.copy(), np.empty((len(rows), 0)))
    data, copies, _ = make_tree_rows(
        table, rows.y.copy(), rows.weights.copy(), rows.n_classes, sort=True
    )
    grower = Grower(data)
    samples = bootstraps(copies * fraction, n_trees, random_state)
    trees = (grow_c45(grower, counts, prune=prune) for counts, _ in samples)
    return np.array([tree.least_depths(rows.n_attributes) for tree in trees])
