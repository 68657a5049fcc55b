"""All that is judged of one paper."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import pandas as pd

from bayesbench.config.paper import MAIN
from bayesbench.metrics.table import DECOMPOSITION, TIMES
from bayesbench.replication.cells import NOT_COMPARABLE, REPRODUCED, judge_cells
from bayesbench.replication.claims import HOLDS, REVERSED, WEAKER, judge_claims
from bayesbench.replication.paper import Paper
from bayesbench.storage.results import Results, with_variants


@dataclass(frozen=True)
class Verdict:
    paper: Paper
    studies: Mapping[str, Results]  # those that the run covered

    @cached_property
    def is_partial(self) -> bool:
        every = with_variants(*self.studies.values())
        lacks_one = len(self.studies) < len(self.paper.configs)
        return lacks_one or any(results.facts.is_partial for results in every)

    @cached_property
    def is_complete(self) -> bool:
        """A claim is about all the datasets, so a part of them cannot judge it."""
        return not self.is_partial and not any(r.failures for r in self.studies.values())

    @cached_property
    def cells(self) -> pd.DataFrame:
        return judge_cells(self.paper, self.studies, not self.is_partial)

    @cached_property
    def cells_as_stated(self) -> pd.DataFrame | None:
        """The main study's compared cells, with `stated`: the value as the paper words it."""
        stated = self.paper.spec.as_stated
        if stated is None or not {MAIN, stated.study} <= self.studies.keys():
            return None
        cells = self.cells[self.cells["verdict"] != NOT_COMPARABLE]
        cells = cells[[self.paper.spec.table(name).study == MAIN for name in cells["table"]]]
        repeats = {self.studies[s].facts.protocol["repeats"] for s in (MAIN, stated.study)}
        if len(repeats) > 1:  # bias and variance move with the repeats
            cells = cells[~cells["metric"].isin(DECOMPOSITION)]
        values = self.studies[stated.study].summary.rename(columns={"value": "stated"})
        return cells.merge(values, on=["dataset", "learner", "metric"]) if len(cells) else None

    @cached_property
    def claims(self) -> pd.DataFrame:
        return judge_claims(self.paper, self.studies if self.is_complete else {})

    def time_orders(self) -> list[tuple[str, str, list[str], list[str], int, int]]:
        """(table, metric, printed order, our order, pairs alike, pairs), fastest first by mean."""
        times = self.cells[self.cells["metric"].isin(TIMES)]
        orders = []
        for (table, metric), cells in times.groupby(["table", "metric"], sort=False):
            wide = cells.pivot(index="dataset", columns="learner", values=["published", "ours"])
            means = wide.dropna().mean().dropna()
            if len(means) > 2:
                printed, ours = (list(means[k].sort_values().index) for k in ("published", "ours"))
                alike = [ours.index(a) < ours.index(b) for a, b in combinations(printed, 2)]
                orders.append((table, metric, printed, ours, sum(alike), len(alike)))
        return orders

    def headline(self) -> str:
        parts = []
        for kind, noun in (("conclusion", "stated conclusions"), ("record", "printed records")):
            claims = self.claims[self.claims["kind"] == kind]
            if found := claims["verdict"].tolist():
                holds, weaker, turned = map(found.count, (HOLDS, WEAKER, REVERSED))
                rulings = claims.loc[claims["verdict"] == REVERSED, "ruling"]
                unclear = sum(ruling.may_be_chance for ruling in rulings)
                rest = f"{weaker} weaker, {turned} reversed"
                if unclear:
                    rest += f", {unclear} of them not significantly"
                parts.append(f"{holds} of {len(found)} {noun} hold ({rest}).")
        if not self.is_complete:
            parts.append("This run lacks some of the paper's results, so it judges no claims.")
        if compared := self.cells.loc[self.cells["verdict"] != NOT_COMPARABLE, "verdict"].tolist():
            n, total = compared.count(REPRODUCED), len(compared)
            parts.append(f"{n:,} of {total:,} comparable cells are reproduced ({n / total:.0%}).")
        return " ".join(parts)
