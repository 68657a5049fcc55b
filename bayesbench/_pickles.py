"""The format version that a pickled model carries."""

from typing import Any

from bayesbench.errors import BayesbenchError

FORMAT = 2  # release 0.2.0 wrote 1, and release 0.1.0 none, which counts as 0


class Versioned:
    """Comes before `BaseEstimator` among a model's bases."""

    def _upgrade(self, state: dict[str, Any]) -> dict[str, Any]:
        """The attributes that release 0.1.0 pickled, as today's. The model may be unfitted."""
        return state

    def __getstate__(self) -> dict[str, Any]:
        state: Any = super().__getstate__()
        return {**state, "_format": FORMAT}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state)
        found = state.pop("_format", 0)
        if found > FORMAT:
            raise BayesbenchError(
                f"This {type(self).__name__} was saved by a newer bayesbench, in format {found}. "
                f"This one reads formats up to {FORMAT}. Upgrade bayesbench, or fit it again."
            )
        super().__setstate__(state if found else self._upgrade(state))  # type: ignore[misc]
