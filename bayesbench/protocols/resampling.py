"""The splits that a protocol makes of one dataset, from settings or as listed rows."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from bayesbench.errors import BayesbenchError
from bayesbench.protocols.groups import Pairs
from bayesbench.protocols.splits import Split, SplitSettings, pack_listing

MAX_LISTED_ROWS = 500_000_000


@dataclass(frozen=True, eq=False)
class Resampling:
    settings: SplitSettings
    splits: list[Split]
    # The mean rows of a split; of the largest size, for a learning curve.
    n_train: float
    n_test: float
    test_train_ratio: float  # for the corrected t-test
    notes: tuple[str, ...] = ()
    given: np.ndarray | None = None  # the rows, where the settings alone do not decide them

    def sizes(self, split: Split) -> tuple[int, int]:
        """Return roughly how many rows of a split train, and how many test."""
        return split.size or round(self.n_train), int(self.n_test)


def all_folds(repeats: int, folds: int) -> list[Split]:
    return [Split(repeat, fold) for repeat in range(repeats) for fold in range(folds)]


def digest_of(listing: np.ndarray) -> str:
    return hashlib.sha256(listing.data).hexdigest()[:32]


def check_listed_rows(n_listed: int, name: str) -> None:
    """Refuse splits of the dataset `name` that list too many rows in all."""
    if n_listed > MAX_LISTED_ROWS:
        raise BayesbenchError(
            f"the splits of {name} list over {MAX_LISTED_ROWS:,} rows, which is the limit. Make "
            "fewer splits."
        )


def listed(repeats: Iterable[Pairs], name: str, seed: int, maker: str, cure: str) -> Resampling:
    """Store the splits that `maker` gives of dataset `name`. Refuse equal repeats, with `cure`."""
    parts: list[np.ndarray] = []
    of_repeats: list[list[bytes]] = []
    n_listed = 0
    for pairs in repeats:
        of_repeats.append([])
        for pair in pairs:
            train, test = (part.astype(np.int32) for part in pair)
            n_listed += len(train) + len(test)
            check_listed_rows(n_listed, name)
            parts += [train, test]
            of_repeats[-1].append(hashlib.sha256(pack_listing([train, test]).data).digest())
    first, *others = of_repeats
    if not first or any(len(other) != len(first) for other in others):
        raise BayesbenchError(
            f"{maker} must split {name} at least once, and as often in each repeat."
        )
    if others and all(sorted(first) == sorted(other) for other in others):
        raise BayesbenchError(
            f"{maker} gives the same splits in every repeat, which would overstate their number "
            f"in each test. Remove `repeats`, or {cure}."
        )
    listing = pack_listing(parts)
    n_train, n_test = (float(np.mean([*map(len, parts[side::2])])) for side in (0, 1))
    settings = SplitSettings("listed", seed, len(first), listing=digest_of(listing))
    splits = all_folds(len(of_repeats), len(first))
    return Resampling(settings, splits, n_train, n_test, n_test / n_train, given=listing)
