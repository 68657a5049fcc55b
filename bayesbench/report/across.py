"""Means over datasets at several settings, such as training sizes, all from the same datasets."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import pandas as pd

from bayesbench.metrics.table import is_rate
from bayesbench.report.output import Entry, FormattedTable, ReportOutput
from bayesbench.report.view import View
from bayesbench.report.wording import count, fixed, in_sentence, listing, versions_note
from bayesbench.stats.versions import averaged

_MOST_NAMED = 6  # datasets that a caption names as left out


@dataclass(frozen=True)
class Across:
    """Scores with a row per dataset, and a column per (setting, learner)."""

    view: View
    values: pd.DataFrame
    # Only the datasets that have every column, or else a mean would move as they come and go.
    complete: pd.DataFrame
    counted: pd.DataFrame  # the same, with the versions of one dataset averaged

    @classmethod
    def of(cls, view: View, tables: Mapping[str, pd.DataFrame]) -> "Across":
        """Join a table of datasets by learners for each setting."""
        values = pd.concat(tables, axis=1).reindex(list(view.datasets)).astype(float)
        scored = set(values.dropna(axis=1, how="all").columns.get_level_values(1))
        learners = [name for name in view.learners if name in scored]
        values = values.reindex(columns=pd.MultiIndex.from_product([list(tables), learners]))
        complete = values.loc[values.dropna(axis=1, how="all").dropna().index]
        return cls(view, values, complete, averaged(complete, view.counted_as))

    @property
    def learners(self) -> list[str]:
        return list(self.values.columns.unique(1))

    @property
    def means(self) -> pd.Series:
        return self.counted.mean()

    def scope(self, setting: str) -> str:
        """Return the end of a sentence on which datasets the means cover, and any notes."""
        text = count(len(self.counted), "dataset")
        if lacking := [name for name in self.values.index if name not in self.complete.index]:
            named = listing(lacking) if len(lacking) <= _MOST_NAMED else f"{len(lacking)} others"
            text = f"only the {text} with every score at every {setting}, so without {named}"
        return f"{text}.{versions_note(self.view)}"

    def with_leaders(self, output: ReportOutput, where: Callable[[str], str]) -> ReportOutput:
        """Give an output its sentence on the best means. `where` puts a setting into words."""
        plain, in_percent = self._leaders(where, False), self._leaders(where, True)
        return replace(output, outcome=plain, outcome_in_percent=in_percent)

    def _leaders(self, where: Callable[[str], str], in_percent: bool) -> str:
        settings, metric = list(self.values.columns.unique(0)), self.view.metric
        means = self.means.round(12)
        if len(self.learners) < 2 or len(settings) < 2 or means.isna().any():
            return ""
        clauses = []
        for setting in (settings[0], settings[-1]):
            at = means[setting]
            best = at.min() if metric.lower_is_better else at.max()
            is_percent = in_percent and is_rate(metric.name)
            value = f"{fixed(100 * best, 2)}%" if is_percent else fixed(best, 4)
            clauses.append(f"{value} ({listing(list(at.index[at == best]))}) {where(setting)}")
        return f"The best mean {in_sentence(metric.title)} is {', and '.join(clauses)}."

    def long_form(self, setting: str, **further: pd.Series) -> pd.DataFrame:
        """Return a row for each setting and learner, with its mean and any further columns."""
        data = pd.DataFrame({"datasets": len(self.counted), "mean": self.means, **further})
        data = data.rename_axis([setting, "learner"]).reset_index()
        data.insert(2, "metric", self.view.metric.name)
        return data


def by_setting(
    values: pd.Series, data: pd.DataFrame, decimals: int, lower_is_better: bool | None
) -> FormattedTable:
    """Return a row per learner and a column per setting. With a direction, its best is bold."""
    settings, learners = (list(values.index.unique(level)) for level in range(2))

    def entry(setting: str, learner: str) -> Entry:
        column = values[setting].round(12)
        best = column.min() if lower_is_better else column.max()
        is_bold = lower_is_better is not None and len(learners) > 1 and column[learner] == best
        return Entry(fixed(values[setting, learner], decimals), bool(is_bold))

    rows = [[Entry(name), *(entry(setting, name) for setting in settings)] for name in learners]
    return FormattedTable(["Learner", *settings], rows, data)
