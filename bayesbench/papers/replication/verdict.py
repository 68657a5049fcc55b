"""All that is judged of one paper."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import pandas as pd

from bayesbench.metrics.table import TIMES
from bayesbench.papers.replication.cells import REPRODUCED, compared, judge_cells, judge_columns
from bayesbench.papers.replication.claims import (
    CONCLUSION,
    JudgedClaim,
    judge_claims,
    judge_records_so_far,
)
from bayesbench.papers.replication.conclusions import (
    AGREES,
    HOLDS,
    REVERSED,
    UNDECIDED,
    VERDICTS,
    WEAKER,
)
from bayesbench.papers.replication.evidence import Evidence
from bayesbench.papers.replication.paper import Paper
from bayesbench.report.wording import count, listing
from bayesbench.storage.results import Results, with_variants

_IN_A_COUNT = {  # of one conclusion, and of several
    HOLDS: ("holds", "hold"),
    AGREES: ("agrees (no significant difference)", "agree (no significant difference)"),
    UNDECIDED: ("is undecided", "are undecided"),
    WEAKER: ("is weaker", "are weaker"),
    REVERSED: ("is reversed", "are reversed"),
}
INCOMPLETE = "This run lacks some of the paper's results, so it judges no conclusion."


@dataclass(frozen=True)
class Tally:
    """The counts under one reading of the paper."""

    reading: str  # "As fitted", "As stated", or empty if nothing was fitted
    conclusions: Counter[str]  # by verdict
    records: tuple[int, int]  # reproduced, of all
    cells: tuple[int, int]

    def verdicts(self) -> str:
        """Count the conclusions in words, such as "3 hold and 1 is undecided"."""
        counts = ((self.conclusions[each], _IN_A_COUNT[each]) for each in VERDICTS)
        return listing([f"{n} {words[n > 1]}" for n, words in counts if n])

    def sentences(self) -> Iterator[str]:
        if total := self.conclusions.total():
            yield f"Of {count(total, 'conclusion')}, {self.verdicts()}."
        if total := self.records[1]:
            yield f"{self.records[0]} of {total} printed records are reproduced."
        if total := self.cells[1]:
            share = self.cells[0] / total
            yield f"{self.cells[0]:,} of {total:,} comparable cells are reproduced ({share:.0%})."

    def text(self) -> str:
        said = " ".join(self.sentences())
        return f"{self.reading}: {said}" if self.reading and said else said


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
        """Whether the run has every result, as it must to judge a claim about all datasets."""
        return not self.is_partial and not any(r.failures for r in self.studies.values())

    @cached_property
    def evidence(self) -> dict[str, Evidence]:
        studies = self.studies.items()
        return {name: Evidence(each, self.paper.printed_repeats(name)) for name, each in studies}

    @cached_property
    def cells(self) -> pd.DataFrame:
        return judge_cells(self.paper, self.evidence, not self.is_partial)

    @cached_property
    def cells_as_stated(self) -> pd.DataFrame:
        """The judged cells of the studies that have a twin which follows the paper's words."""
        stated = self.paper.spec.as_stated
        twins, metrics = (stated.studies.items(), stated.metrics) if stated else ((), {})
        evidence = {study: self.evidence[twin] for study, twin in twins if twin in self.evidence}
        return judge_cells(self.paper, evidence, False, metrics)

    @cached_property
    def columns(self) -> pd.DataFrame:
        return judge_columns(compared(self.cells))

    @cached_property
    def claims(self) -> list[JudgedClaim]:
        judge = judge_claims if self.is_complete else judge_records_so_far
        return judge(self.paper, self.evidence)

    @cached_property
    def tallies(self) -> list[Tally]:
        spec = self.paper.spec
        reading = "As fitted" if spec.fitted or spec.as_stated else ""
        tallies = [self._tally(reading, "ruling", self.cells)]
        if spec.as_stated:
            tallies.append(self._tally("As stated", "as_stated", self.cells_as_stated))
        return [tally for tally in tallies if tally.text()]

    def _tally(self, reading: str, side: str, cells: pd.DataFrame) -> Tally:
        ruled = [(judged, getattr(judged, side)) for judged in self.claims]
        verdicts = [ruling.verdict for judged, ruling in ruled if judged.kind == CONCLUSION]
        records = {
            judged.printed_record: ruling.reproduced
            for judged, ruling in ruled
            if judged.printed_record and ruling.reproduced is not None
        }
        fits = compared(cells)["verdict"] == REPRODUCED
        conclusions = Counter(verdict for verdict in verdicts if verdict in VERDICTS)
        counts = (sum(records.values()), len(records)), (int(fits.sum()), len(fits))
        return Tally(reading, conclusions, *counts)

    @property
    def fits_badly(self) -> bool:
        """Whether, under the reading that fits best, more than a tenth of the cells differ."""
        fitting, total = self.tallies[0].cells if self.tallies else (0, 0)
        return fitting < 0.9 * total

    def headlines(self) -> list[str]:
        lines = [tally.text() for tally in self.tallies]
        if not self.is_complete:
            lines.append(INCOMPLETE)
        return lines

    def time_orders(self) -> list[tuple[str, str, list[str], list[str], int, int]]:
        """Return (table, metric, printed order, ours, pairs alike, pairs), fastest mean first."""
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
