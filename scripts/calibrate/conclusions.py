"""Plants papers with true and false conclusions, and counts the adverse verdicts on each.

A planted paper is one run of a protocol on 20 of the 30 datasets. For each pair of learners, it
concludes that the one with more wins in its own table is the better. The conclusion is true if that
learner also has more wins over the whole pool of repeats.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from bayesbench.config.draw import DEFAULT_DRAW, DrawRule
from bayesbench.papers.replication.claims import OWN_RULE, Check, scrutinise
from bayesbench.papers.replication.conclusions import ADVERSE, REVERSED
from bayesbench.papers.replication.rulings import RecordTerms, rule_on_record
from bayesbench.papers.replication.simulation import Runs
from bayesbench.stats.records import Scores, record
from bayesbench.support.seeds import frozen_stream
from scripts.calibrate.verdicts import DESIGNS, LEARNERS, PAPERS, POOLS, divide, pool, printed

DATASETS = 20
GAIN = 0.03  # enough to turn most of a learner's losing records into significant wins


def verdicts(truth: Runs, table: Scores, ours: Runs, rule: DrawRule) -> Iterator[tuple[bool, str]]:
    """Yield whether each conclusion of a paper is true, and our verdict on it.

    A false one is yielded only if the paper's own record makes it look significant.
    """
    truths = Scores(truth.values.loc[list(ours.datasets)], truth.lower_is_better)
    claims, kinds = [], []
    for pair in combinations(LEARNERS, 2):
        if (found := record(table, *pair, rule)).lead:
            terms = RecordTerms(pair, rule, "two", found, found.lead)
            check = Check((OWN_RULE,), rule_on_record(ours, replace(terms, by_tests=True)))
            claims.append((rule_on_record(ours, terms), [check]))
            is_true = record(truths, *pair, DrawRule.parse(DEFAULT_DRAW)).lead == found.lead
            kinds.append((is_true, is_true or not terms.is_not_significant))
    for (is_true, counts), ruling in zip(kinds, scrutinise(claims), strict=True):
        if counts:
            yield is_true, ruling.verdict


def error_rates() -> list[list[str]]:
    pools = {folds: pool(folds) for folds in POOLS}
    rows = [["Protocol", "Draw rule", "True conclusions", "Weaker or reversed"]]
    rows[0] += ["False conclusions", "Weaker or reversed", "Reversed"]
    overall: Counter[tuple[bool, str]] = Counter()
    for design in DESIGNS:
        everything, rule = pools[design.folds], DrawRule.parse(design.draw)
        counts: Counter[tuple[bool, str]] = Counter()
        for number in range(PAPERS):
            stream = frozen_stream("conclusions", design.draw, number)
            paper, ours = divide(_some_of(everything, stream), design.repeats, stream)
            learner = LEARNERS[number % len(LEARNERS)]
            honest, flattered = printed(paper, None), printed(paper, learner, GAIN)
            counts.update(each for each in verdicts(everything, honest, ours, rule) if each[0])
            counts.update(e for e in verdicts(everything, flattered, ours, rule) if not e[0])
        rows.append([f"{design.repeats} × {design.folds}-fold", f"`{design.draw}`", *_row(counts)])
        overall += counts
    return [*rows, ["All", "", *_row(overall)]]


def _some_of(everything: Runs, stream: np.random.RandomState) -> Runs:
    names = stream.permutation(list(everything.datasets))[:DATASETS]
    return everything.shared_by(LEARNERS, sorted(names))


def _row(counts: Counter[tuple[bool, str]]) -> Iterator[str]:
    for is_true in (True, False):
        total = sum(n for (kind, _), n in counts.items() if kind == is_true)
        yield f"{total:,}"
        yield f"{sum(counts[is_true, verdict] for verdict in ADVERSE) / total:.1%}"
    yield f"{counts[False, REVERSED] / total:.1%}"
