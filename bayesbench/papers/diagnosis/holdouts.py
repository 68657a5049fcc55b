"""Tells a single holdout by arithmetic: each of its accuracies is a whole number of test rows."""

import math
from collections.abc import Mapping

import pandas as pd

_SHARES = (0.1, 0.2, 0.25, 0.3, 1 / 3, 0.4, 0.5)
_COUNTED = ("accuracy", "zero_one_loss")
_SHARE_THAT_PASSES = 0.9  # of the telling cells; the others may be misprints or other versions
_CHANCE = 1e-6  # that so many pass without that holdout


def single_holdout(cells: pd.DataFrame, rows: Mapping[str, set[int]]) -> float | None:
    """Return the test share whose whole rows give nearly all the printed values, if one does.

    `rows` has the sizes that each dataset may have had, as with and without incomplete rows.
    """
    telling = {
        (cell.Index[0], cell.value): cell.unit
        for cell in cells.itertuples()
        if cell.Index[0] in rows and cell.Index[2] in _COUNTED and 0 < cell.value < 1
    }
    evidence = {share: _log_chance(telling, rows, share) for share in _SHARES}
    best = min(evidence, key=evidence.__getitem__)
    return best if evidence[best] <= math.log(_CHANCE) else None


def _log_chance(
    cells: Mapping[tuple[str, float], float], rows: Mapping[str, set[int]], share: float
) -> float:
    passes, total = [], 0.0
    for (dataset, value), unit in cells.items():
        sizes = {to(share * n) for n in rows[dataset] for to in (math.floor, math.ceil)} - {0}
        # A cross-validation counts all rows, and one in so many of its values passes too.
        chance = max(sum(sizes) * unit, share * len(rows[dataset]))
        if sizes and chance <= 0.5:
            passes.append(any(abs(value - round(value * n) / n) <= unit / 2 + 1e-12 for n in sizes))
            total += math.log(chance) if passes[-1] else 0
    return total if sum(passes) >= _SHARE_THAT_PASSES * len(passes) else 0.0
