"""McNemar's test of one learner against each rival, on each dataset's test rows."""

import pandas as pd

from bayesbench.config.report import McNemar
from bayesbench.report.output import Entry, FormattedTable, ReportOutput
from bayesbench.report.predicted import is_right, predictions_of, source_text
from bayesbench.report.view import View
from bayesbench.report.wording import count, listing, p_clause, p_entry, p_text
from bayesbench.stats.ranks import holm
from bayesbench.stats.rows import mcnemar

_ALPHA = 0.05


def mcnemar_table(view: View, item: McNemar) -> ReportOutput | None:
    focus, tests, has_folds = item.learner or view.learners[-1], [], False
    for dataset, learners in predictions_of(view, item.repeat):
        if (own := learners.pop(focus, None)) is None or own["row"].duplicated().any():
            continue
        has_folds |= own["fold"].nunique() > 1
        first = is_right(own).set_axis(own["row"])
        for rival, rows in learners.items():
            second = is_right(rows).set_axis(rows["row"]).reindex(first.index)
            wins, losses = int((first & ~second).sum()), int((second & ~first).sum())
            tests.append((dataset, focus, rival, len(own), wins, losses, mcnemar(wins, losses)))
    if not tests:
        return None
    data = pd.DataFrame(tests, columns=["dataset", "a", "b", "rows", "only_a", "only_b", "p"])
    data["p_holm"] = holm(data["p"].tolist())
    entries = [
        [
            *map(Entry, (dataset, rival, *(f"{n:,}" for n in counts), p_text(p))),
            p_entry(corrected, _ALPHA),
        ]
        for dataset, _, rival, *counts, p, corrected in data.itertuples(index=False)
    ]
    finding = _finding(data, focus)
    caption = (
        f"McNemar's exact two-tailed test of {focus} against each rival, on "
        f"{source_text(view, item.repeat)}. Won counts the rows that only {focus} gets right, and "
        "lost those that only the rival does. Holm's correction is for the whole table, and bold "
        f"marks a corrected p of at most {_ALPHA}. The test compares the fitted models, and "
        "does not see how they would vary with other training rows."
    )
    if has_folds:
        caption += " It takes the rows of all folds for independent, which is an approximation."
    if lacking := [name for name in view.datasets if name not in set(data["dataset"])]:
        caption += f" Left out for lack of one prediction per row: {listing(lacking)}."
    header = ["Dataset", "Against", "Rows", "Won", "Lost", "p", "p, Holm"]
    table = FormattedTable(header, entries, data, 2)
    return ReportOutput(
        "mcnemar", "McNemar's tests", f"{caption} {finding}", table, finding=finding
    )


def _finding(data: pd.DataFrame, focus: str) -> str:
    if len(data) == 1:
        test = data.iloc[0]
        verdict = "separates" if test["p"] <= _ALPHA else "does not separate"
        return (
            f"On {test['dataset']}, only {focus} is right on {count(test['only_a'], 'row')}, and "
            f"only {test['b']} on {test['only_b']:,}. McNemar's test {verdict} the two "
            f"({p_clause(test['p'])})."
        )
    found = data[data["p_holm"] <= _ALPHA]
    fewer = int((found["only_a"] > found["only_b"]).sum())
    return (
        f"Of {len(data)} McNemar's tests with Holm's correction, {focus} errs significantly less "
        f"than its rival in {fewer}, and significantly more in {len(found) - fewer}."
    )
