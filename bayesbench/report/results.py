"""The results that Python's users get. Storage cannot offer these methods: it imports no report."""

from functools import partial
from html import escape
from typing import TYPE_CHECKING, Any, Self

from bayesbench.errors import BayesbenchError
from bayesbench.storage import results as stored

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from bayesbench.report.output import Entry, FormattedTable

_SCREEN_DPI = 130
_MOST_ROWS = 70


class Results(stored.Results):
    """The results of a study: the DataFrames `summary` and `folds`, and any table or figure.

    `variants` holds the Results of each variant by name. `failures` is empty if all went well.
    """

    _has_folder = True  # scores from elsewhere have none, and tell nothing of their datasets

    @classmethod
    def _of(cls, results: stored.Results) -> Self:
        own = cls(results.folder, results.facts)
        vars(own).update(vars(results))
        own.variants = {name: cls._of(each) for name, each in results.variants.items()}
        # Read now, since the next run of a notebook's cell writes over this folder.
        for table, file in (("summary", stored.SUMMARY), ("folds", stored.FOLDS)):
            if (own.folder / file).is_file():
                getattr(own, table)
        return own

    def table(self, kind: str = "table", **keys: Any) -> "pd.DataFrame":
        """Return a report item's numbers in full precision. `keys` are as in a config."""
        from bayesbench.report.one_item import output_of

        output = output_of(self, "table", {"kind": kind} | keys, self._has_folder)
        if output.table is None:
            raise BayesbenchError(f"table: {kind} is a figure. Call figure({kind!r}).")
        data = output.table.data
        if kind == "win_draw_loss" and (keys.get("learner") or keys.get("pairs")):
            asked = {key[1:3] for key in output.numbers}  # its CSV has each pair both ways round
            data = data[[pair in asked for pair in zip(data["a"], data["b"], strict=True)]]
            return data.reset_index(drop=True)
        return data

    def figure(self, kind: str, **keys: Any) -> "Figure":
        """Return the figure of a report item. `keys` are those of its config entry."""
        from bayesbench.report.one_item import output_of

        figure = output_of(self, "figure", {"kind": kind} | keys, self._has_folder).figure
        if figure is None:
            raise BayesbenchError(f"figure: {kind} is a table. Call table({kind!r}).")
        # Without pyplot, a notebook knows no way to show a figure. With it, it would show twice.
        vars(figure)["_repr_png_"] = partial(_as_png, figure)
        return figure

    def _repr_html_(self) -> str:
        from bayesbench.report.finding import finding, finding_metric
        from bayesbench.report.item_list import items_of
        from bayesbench.report.one_item import output_of

        items, parts = items_of(self), []
        if not self.summary.empty:
            parts.append(_paragraph(finding(self, items)))
            keys = {"kind": "table", "metric": finding_metric(self, items)}
            if (output := output_of(self, "table", keys, self._has_folder)).table:
                parts += [_as_html(output.table), _paragraph(output.caption)]
        for failure in self.facts.failures:
            where = " on ".join(filter(None, [failure.learner, failure.dataset]))
            parts.append(_paragraph(f"Failed: {where}: {failure.reason}"))
        # These classes keep a $ in a name from being set as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


class ForeignResults(Results):
    """Scores that were computed elsewhere."""

    _has_folder = False

    def __repr__(self) -> str:
        facts = self.facts
        return f"<Results of {len(facts.learners)} learners on {len(facts.datasets)} datasets>"

    def predictions(self, *_: Any, **__: Any) -> Any:
        raise BayesbenchError("predictions: a table of scores holds none. Only a run keeps them.")


def _as_png(figure: "Figure") -> tuple[bytes, dict[str, int]]:
    from bayesbench.report import style

    with style.house_style():
        return style.to_bytes(figure, "png"), {"width": round(figure.get_figwidth() * _SCREEN_DPI)}


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>" if text else ""


def _as_html(table: "FormattedTable") -> str:
    def cell(entry: "Entry") -> str:
        return (
            f"<td><b>{escape(entry.text)}</b></td>"
            if entry.bold
            else f"<td>{escape(entry.text)}</td>"
        )

    def line(entries: list["Entry"]) -> str:
        return f"<tr>{''.join(map(cell, entries))}</tr>"

    header = "".join(f"<th>{escape(name)}</th>" for name in table.header)
    body, footer = ("".join(map(line, rows)) for rows in (table.rows[:_MOST_ROWS], table.footer))
    if (more := len(table.rows) - _MOST_ROWS) > 0:
        body += f'<tr><td colspan="{len(table.header)}">and {more:,} more</td></tr>'
    return f"<table><thead><tr>{header}</tr></thead><tbody>{body}{footer}</tbody></table>"
