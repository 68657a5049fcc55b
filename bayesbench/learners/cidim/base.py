"""What CIDIM and its ensembles share."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from bayesbench.data.table import Table
from bayesbench.learners.base import NominalLearner
from bayesbench.learners.cidim.growth import Grower
from bayesbench.learners.cidim.halves import make_halves
from bayesbench.learners.trees.base import TreeLearner


class CIDIMLearner(TreeLearner, NominalLearner):
    """A learner made of CIDIM trees."""

    _exemptions: ClassVar[Mapping[str, str]] = {
        "test_column_order": "the draw of the halves, and ties, follow the order of the columns",
    }

    def __init__(
        self,
        *,
        grouping: str = "entropy",
        random_state: int | None = None,
        discretize: str = "mdl",
        bins: int = 10,
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        super().__init__(discretize=discretize, bins=bins, nominal=nominal, classes=classes)
        self.grouping = grouping
        self.random_state = random_state

    def _grower(self, table: Table, y: np.ndarray, weights: np.ndarray) -> Grower:
        rows = make_halves(table, y, weights, self.n_classes_)
        return Grower(rows, self.grouping, self.random_state)
