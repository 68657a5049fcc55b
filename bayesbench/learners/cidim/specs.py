"""The names of the CIDIM learners."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from bayesbench.learners.spec import NONE, LearnerSpec, choice, integer, number
from bayesbench.learners.specs import NOMINAL

_PAPER = (
    "Ramos-Jiménez, del Campo-Ávila and Morales-Bueno (2006). FE-CIDIM: fast ensemble of CIDIM "
    "classifiers. International Journal of Systems Science 37(13)."
)

_TREE = {"grouping": choice("entropy", "control"), "random_state": NONE | integer(0), **NOMINAL}
_ENSEMBLE = {
    "n_trees": integer(1),
    "attempts": integer(0),
    "voting": choice("uniform", "tree", "rule"),
    **_TREE,
}


def _cost(
    factor: float | None,
    train: int,
    test: int,
    attributes: int,
    classes: int,
    params: Mapping[str, Any],
) -> float:
    """`factor` is the ensemble's default, or None for a single tree."""
    grown = 1.0
    if factor is not None:
        size, attempts = params.get("n_trees", 20), params.get("attempts", 5)
        grown = size / 2 + attempts * (1 + 0.4 * size * params.get("factor", factor) ** 3)
    return 5e-4 + (grown + 3) * (2e-5 + 3e-9 * train * (attributes + 15)) + 3e-7 * test


SPECS = [
    LearnerSpec(
        name="CIDIM",
        target="bayesbench.learners.cidim.cidim:CIDIM",
        summary="A small tree, built on half of the rows and held in check by the other half",
        citation=_PAPER,
        params=_TREE,
        cost=partial(_cost, None),
        measures=("leaves",),
    ),
    LearnerSpec(
        name="E-CIDIM",
        target="bayesbench.learners.cidim.ecidim:ECIDIM",
        summary="Averages CIDIM trees, replacing the worst while better ones turn up",
        citation=_PAPER,
        params=_ENSEMBLE,
        cost=partial(_cost, 1.0),
        measures=("leaves",),
    ),
    LearnerSpec(
        name="FE-CIDIM",
        target="bayesbench.learners.cidim.fecidim:FECIDIM",
        summary="E-CIDIM that admits only much better trees, and so stops sooner",
        citation=_PAPER,
        params={"factor": number(0, 1, low_allowed=False), **_ENSEMBLE},
        cost=partial(_cost, 0.5),
        measures=("leaves",),
    ),
]
