"""Gives each output of a report its caption, its label, its size and its place in a paper."""

from collections import Counter
from dataclasses import replace

from pydantic import ValidationError

from bayesbench.config.page import INCH, Geometry, Page
from bayesbench.config.report import Item
from bayesbench.errors import BayesbenchError
from bayesbench.report.figures import plan_fit
from bayesbench.report.latex import labelled
from bayesbench.report.output import ReportOutput
from bayesbench.storage.manifest import MANIFEST
from bayesbench.storage.results import Results

_MOST_ROWS = 30  # of a table in the section
_TALLEST = 0.6  # the share of the page's height that a figure in the section may take


def placed(results: Results, items: list[Item], outputs: list[ReportOutput]) -> list[ReportOutput]:
    page, facts = page_of(results).geometry, results.facts
    names = [*facts.learner_names, *facts.dataset_names, *(each.title for each in facts.metrics)]
    names = [name for name in names if "." in name]
    # The learner that the report is about, as a challenger is.
    subject = [name for item in items for name in _named(item, "learner")][:1]
    siblings = Counter(id(output.item) for output in outputs)
    found = []
    for output in outputs:
        item = output.item or Item()
        if item.caption:
            caption = item.caption + f" ({output.title})" * (siblings[id(item)] > 1)
            output = replace(output, caption=caption)
        elif not output.stored:
            output = output.noted(names)
        highlighted = (*(_named(item, "learner") or subject), *_named(item, "first", "against"))
        output = _fitted(replace(output, page=page, highlighted=highlighted))
        if not item.shows(output.part, [each.part for each in outputs if each.item is item]):
            output = replace(output, place="")
        elif _is_long(output, page) if item.appendix is None else item.appendix:
            output = replace(output, place="appendix")
        found.append(output)
    return labelled(found)


def page_of(results: Results) -> Page:
    try:
        return Page.model_validate(results.facts.config.get("page") or {})
    except ValidationError:
        raise BayesbenchError(
            f"{results.folder / MANIFEST}: its page is not one that this bayesbench knows. "
            "Upgrade bayesbench, or give a page with `--page`."
        ) from None


def _is_long(output: ReportOutput, page: Geometry) -> bool:
    if output.number:  # it rebuilds what a paper printed among its results
        return False
    if output.table:
        return len(output.table.rows) > _MOST_ROWS
    # A user's figure has no height on record, and its place must not depend on who rebuilds it.
    fit = None if output.stored else output.fit
    return fit is not None and fit.height * fit.parts > _TALLEST * page.text_height


def _named(item: Item, *keys: str) -> list[str]:
    return [name for place, name in item.named("learner") if place[-1] in keys]


def _fitted(output: ReportOutput) -> ReportOutput:
    if not output.figure:
        return output
    # The manifest records only the width of a user's figure, so that one stays in one part.
    fit = plan_fit(output.figure, output.page, output.caption, not output.stored, output.width)
    if output.stored:
        output.stored.figure_width = fit.width / INCH
    return replace(output, fit=fit)
