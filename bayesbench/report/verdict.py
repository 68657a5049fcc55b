"""Whether two learners differ: the one verdict at the top of a report.

The pair was picked by its scores, so only a test that is corrected for all the pairs it could have
been may judge it. The report's own such tests do, so that the verdict cannot contradict them.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bayesbench.config.report import RankTest, Wilcoxon
from bayesbench.report.items.rank_tests import friedman_of, wilcoxon_tests
from bayesbench.report.pairing import FEW_DATASETS
from bayesbench.report.view import View
from bayesbench.report.wording import count, listing, p_clause
from bayesbench.stats.records import Record

_ALPHA = 0.05


class PairTest(NamedTuple):
    name: str
    p: float
    lead: int  # 1 if it favours the first learner, and -1 if the second
    alpha: float = _ALPHA

    @property
    def separates(self) -> bool:
        return self.p <= self.alpha

    def __str__(self) -> str:
        level = f", at a level of {self.alpha:g}" * (self.alpha != _ALPHA)
        return f"{self.name} ({p_clause(self.p)}{level})"


def sign_test(found: Record, pairs: int) -> PairTest:
    """Return the two-tailed test of a record that was picked from those of so many pairs."""
    name = "a two-tailed sign test" + f" with Bonferroni's correction for {pairs:,} pairs" * (
        pairs > 1
    )
    return PairTest(name, min(1.0, pairs * found.p_value("two")), found.lead)


def corrected_tests(view: View, a: str, b: str) -> Iterator[PairTest]:
    """Yield the corrected test of the pair that the view's item shows, if it shows one."""
    item = view.item
    if isinstance(item, Wilcoxon):
        tests = wilcoxon_tests(view, item)
        name = "Wilcoxon's test"
        if len(tests) > 1:
            name += f" with Holm's correction for {count(len(tests), 'pair')}"
        for row in tests.itertuples():
            if {row.a, row.b} == {a, b}:
                lead = int(np.sign(row.ranks_won - row.ranks_lost))
                yield PairTest(name, row.p_holm, lead if row.a == a else -lead)
    elif isinstance(item, RankTest) and item.kind in ("friedman", "critical_difference"):
        test = friedman_of(view, item)
        if test and {a, b} <= set(test.ranks.index):
            lead, p = int(np.sign(test.ranks[b] - test.ranks[a])), test.nemenyi(a, b)
            among = f"of all {len(test.ranks)} learners"
            if len(test.ranks) == 2:
                yield PairTest("Friedman's test", test.p, lead, item.alpha)
            elif test.p > item.alpha:  # Nemenyi's counts only after Friedman's
                yield PairTest(f"Friedman's test {among}", test.p, lead, item.alpha)
            else:
                yield PairTest(f"Nemenyi's test {among}", p, lead, item.alpha)


def verdict(tests: list[PairTest], a: str, b: str, n_datasets: int) -> str:
    """Return the sentence, which claims a difference only if every test finds the same one."""
    tests = list(dict.fromkeys(tests))
    finding = [test for test in tests if test.separates]
    named = listing([str(test) for test in tests])
    if not finding:
        if n_datasets < FEW_DATASETS:
            return "So few datasets carry no conclusion about others."
        return f"The difference is not significant by {named}."
    if len({test.lead for test in finding}) > 1:
        return f"The difference is not established, since {named} disagree on who is better."
    if len(finding) < len(tests):
        others = listing([str(test) for test in tests if not test.separates])
        return (
            "The difference is not established, since the tests disagree: it is found by "
            f"{listing([str(test) for test in finding])}, but not by {others}."
        )
    return f"{a if tests[0].lead > 0 else b} is significantly better, by {named}."
