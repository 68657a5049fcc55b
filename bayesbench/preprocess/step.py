"""What every step of preprocessing can do.

Configs read the steps, so one imports numba or another library only inside its methods.
"""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from bayesbench.data.table import Table


class Context(NamedTuple):
    """What a step may know besides the rows that it is fitted on."""

    n_classes: int
    seed: int
    # By column, over the whole dataset. Like the declared labels, it tells nothing of the classes.
    has_missing: np.ndarray
    functions: Mapping[str, Callable[..., Any]]  # a user's, by the name of the step


@dataclass(frozen=True)
class Step:
    """One stage of preprocessing. Its fields are its keys in a config.

    A bare value in a config sets the first field after `fit_on`.
    """

    name: ClassVar[str]  # its key under `preprocess`, which steps with other methods may share
    methods: ClassVar[tuple[str, ...]] = ()  # the values of its field `method` that ask for it
    off: ClassVar[str] = "none"  # the method that asks for no step
    learns: ClassVar[bool] = True  # if not, it ignores `fit_on`

    fit_on: str = field(default="train", kw_only=True)

    @property
    def changes_test_rows(self) -> bool:
        """Whether it makes another test. If so, planning applies it once, for all learners."""
        return False

    @property
    def seed_name(self) -> str:
        """What sets its random draws apart from those of other steps."""
        return self.name

    def effective(self, has_numeric: bool, has_missing: bool) -> Self | None:
        """Return the step without idle settings, or None if it does nothing to such a dataset."""
        return self

    def key(self) -> dict[str, Any]:
        """Return its entries in the keys of results and in the manifest."""
        return {self.name: asdict(self)}

    def wording(self) -> str:
        """Return a phrase for a report."""
        raise NotImplementedError

    def fit(self, table: Table, y: np.ndarray, context: Context) -> Any:
        """Return what the step learns from these rows. The other methods get it as `fitted`."""
        raise NotImplementedError

    def transform_test(self, fitted: Any, table: Table) -> Table:
        """Return the same rows, each transformed on its own."""
        raise NotImplementedError

    def transform_train(self, fitted: Any, table: Table, y: np.ndarray) -> tuple[Table, np.ndarray]:
        """Return the rows and classes to learn from. A step may add, drop or relabel rows here."""
        return self.transform_test(fitted, table), y

    def rows_taken(self, fitted: Any) -> np.ndarray | None:
        """Return the rows that `transform_train` puts before any new ones, or None for all."""
        return None
