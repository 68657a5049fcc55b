"""FE-CIDIM: E-CIDIM with a stricter test for new trees."""

from typing import Any

from bayesbench.learners.cidim.ecidim import ECIDIM


class FECIDIM(ECIDIM):
    """E-CIDIM that admits a tree only if it is much better than the worst, and so stops sooner.

    See `ECIDIM` and `CIDIM` for our reading of the points that the paper leaves open.

    Parameters
    ----------
    n_trees : int, default=20
        The most trees that are kept.
    factor : float, default=0.5
        A new tree's error rate must be below this fraction of the worst member's. It is above 0
        and at most 1, which gives E-CIDIM.
    attempts, voting
        As for `ECIDIM`.
    grouping, random_state, discretize, bins, nominal, classes
        As for `CIDIM`.

    Attributes
    ----------
    classes_, n_trees_, n_grown_, tree_errors_, n_leaves_
        As for `ECIDIM`.

    References
    ----------
    Ramos-Jiménez, del Campo-Ávila and Morales-Bueno (2006). FE-CIDIM: fast ensemble of CIDIM
    classifiers. International Journal of Systems Science 37(13). Algorithm 3.

    Examples
    --------
    >>> model = FECIDIM(random_state=0).fit([["sun"], ["rain"]] * 20, ["out", "in"] * 20)
    >>> print(model.to_text(9))
    x0 = rain: in (10)
    x0 = sun: out (10)
    """

    def __init__(
        self,
        n_trees: int = 20,
        *,
        factor: float = 0.5,
        attempts: int = 5,
        voting: str = "uniform",
        grouping: str = "entropy",
        random_state: int | None = None,
        discretize: str = "mdl",
        bins: int = 10,
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        super().__init__(
            n_trees,
            attempts=attempts,
            voting=voting,
            grouping=grouping,
            random_state=random_state,
            discretize=discretize,
            bins=bins,
            nominal=nominal,
            classes=classes,
        )
        self.factor = factor

    def _error_to_beat(self, worst: float) -> float:
        return float(self.factor) * worst
