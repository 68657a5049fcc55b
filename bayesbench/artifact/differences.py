"""Says how scores and code differ from what a results folder records."""

import math
from collections import defaultdict
from typing import Any, NamedTuple

import pandas as pd

from bayesbench.data.catalog import unmarked
from bayesbench.learners.registry import SPECS
from bayesbench.metrics.table import TIMES
from bayesbench.planning.plan import Plan
from bayesbench.storage.manifest import Manifest
from bayesbench.usercode.snapshot import versions_of

TOLERANCE = 1e-9  # absolute, or relative for a score above 1
_SCORES = ("value", "sd")
_PLACE = ("size", "repeat", "fold")

Pair = tuple[str, str]  # the names of a dataset and a learner


class Compared(NamedTuple):
    n_scores: int  # that both sides have
    differences: list[str]


def compare_scores(
    recorded: pd.DataFrame, rerun: pd.DataFrame, left_out: frozenset[Pair] = frozenset()
) -> Compared:
    """Compare two summaries, or two tables of folds, row by row and times aside."""
    then, now = _by_place(recorded, left_out), _by_place(rerun, left_out)
    found = []
    for place in then | now:
        if len(then.get(place, ())) != 1:
            n_rows = len(then.get(place, ()))
            found.append(f"{place}: {f'recorded {n_rows} times' if n_rows else 'not recorded'}")
        elif place not in now:
            found.append(f"{place}: recorded, but the rerun has no such score")
        else:
            for column, old, new in zip(_SCORES, then[place][0], now[place][0], strict=False):
                has_no_spread = column == "sd" and math.isnan(old) and math.isnan(new)
                is_close = math.isclose(old, new, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
                if not (is_close or has_no_spread):
                    what = place if column == "value" else f"{place}, its {column}"
                    found.append(f"{what}: recorded {old:.12g}, rerun {new:.12g}")
    return Compared(len(then.keys() & now.keys()), found)


def _by_place(table: pd.DataFrame, left_out: frozenset[Pair]) -> dict[str, list[list[float]]]:
    rows = defaultdict(list)
    row: dict[Any, Any]
    for row in table[~table["metric"].isin(TIMES)].to_dict("records"):
        dataset, learner = unmarked(row["dataset"]), row["learner"]
        if (dataset, learner) not in left_out:
            where = "".join(f", {column} {row[column]}" for column in _PLACE if column in row)
            scores = [float(row[column]) for column in _SCORES if column in row]
            rows[f"{learner} on {dataset}, {row['metric']}{where}"].append(scores)
    return dict(rows)


def edited_learners(facts: Manifest, plan: Plan) -> list[str]:
    """Name each outside learner whose source is not that of the run."""
    found = []
    for learner in (each for each in facts.learners if each.learner not in SPECS):
        now = plan.identities.get(learner.name, {})
        parts = now.keys() | learner.code.keys()
        if any(now.get(part) != learner.code.get(part) for part in parts - {*versions_of(parts)}):
            found.append(f"the code of {learner.name} ({learner.learner})")
    return found


def other_edits(facts: Manifest, plan: Plan) -> list[str]:
    """Name each metric and result whose key is not that of the run. A key covers packages too."""
    keys = getattr(facts, "metric_keys", {})
    found = [f"the metric {name}" for name, key in keys.items() if plan.stored_as.get(name) != key]
    for result in plan.results if not found else ():
        dataset, learner = result.names
        if facts.result_keys.get(dataset, {}).get(learner, result.key) != result.key:
            found.append(f"a step, the discretizer or the splitter of {learner} on {dataset}")
    return found
