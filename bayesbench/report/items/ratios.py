"""One learner's score divided by each rival's."""

import pandas as pd

from bayesbench.config.draw import DrawRule
from bayesbench.config.report import Ratios
from bayesbench.report.output import BETTER, NO_VALUE, WORSE, Entry, FormattedTable, ReportOutput
from bayesbench.report.view import View
from bayesbench.report.wording import fixed, in_sentence, p_entry, uncorrected_note, versions_note
from bayesbench.stats.records import outcomes, ratio, record


def ratios(view: View, item: Ratios) -> ReportOutput | None:
    focus, rivals = view.focus_and_rivals(item.learner)
    if not rivals:
        return None
    rules = {"": DrawRule.parse(item.draw)}
    if item.test:
        rules["Tested "] = DrawRule.parse(item.test)
    scores = view.scores(any(rule.needs_folds for rule in rules.values()))
    quotients = pd.DataFrame({rival: ratio(scores, focus, rival) for rival in rivals})
    marks = quotients * 0
    if item.test:
        marks = pd.DataFrame({r: outcomes(scores, focus, r, rules["Tested "]) for r in rivals})
    symbols = {1: BETTER, -1: WORSE}
    rows = [
        [
            Entry(name),
            *(Entry(fixed(row[r], 2), mark=symbols.get(marks.at[name, r], "")) for r in rivals),
        ]
        for name, row in quotients.iterrows()
    ]
    footer = [[Entry("Mean"), *(Entry(fixed(mean, 2)) for mean in quotients.mean())]]
    for prefix, rule in rules.items():
        found = [record(scores, focus, rival, rule) for rival in rivals]
        footer.append([Entry(f"{prefix}W/D/L"), *(Entry(str(each)) for each in found)])
        footer.append([Entry(f"{prefix}p"), *(p_entry(each.p_value(item.tails)) for each in found)])

    metric = in_sentence(view.metric.title)
    asked = " of whether it wins more often" * (item.tails == "one")
    caption = (
        f"The {metric} of {focus} divided by that of each rival, and its records with "
        f"{item.tails}-tailed sign tests{asked}. A draw is {rules[''].describe()}."
    )
    if item.test:
        caption += (
            f" In the tested records a draw is {rules['Tested '].describe()}; by that test "
            f"{focus} is better at {BETTER} and worse at {WORSE}."
        )
    caption += uncorrected_note(len(rivals)) + versions_note(view, "the records")
    if quotients.isna().any(axis=None):
        caption += f" The mean leaves out each dash ({NO_VALUE}): a missing score, or a rival's 0."
    table = FormattedTable(
        ["Dataset", *rivals], rows, quotients.reset_index(allow_duplicates=True), 1, footer
    )
    return ReportOutput(f"ratios-{view.metric.name}", f"Ratios of {metric}", caption, table)
