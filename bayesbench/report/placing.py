"""Gives each output of a report its caption, its label and its place on the study's page."""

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


def placed(results: Results, items: list[Item], outputs: list[ReportOutput]) -> list[ReportOutput]:
    page = _geometry(results)
    # The learner that the report is about, as a challenger is.
    subject = [name for item in items for name in _named(item, "learner")][:1]
    siblings = Counter(id(output.item) for output in outputs)
    found = []
    for output in outputs:
        item, caption = output.item or Item(), output.caption
        if item.caption:
            caption = item.caption + f" ({output.title})" * (siblings[id(item)] > 1)
        highlighted = (*(_named(item, "learner") or subject), *_named(item, "first", "against"))
        found.append(_fitted(replace(output, caption=caption, page=page, highlighted=highlighted)))
    return labelled(found)


def _geometry(results: Results) -> Geometry:
    try:
        return Page.model_validate(results.facts.config.get("page") or {}).geometry
    except ValidationError:
        raise BayesbenchError(
            f"{results.folder / MANIFEST}: its page is not one that this bayesbench knows. "
            "Upgrade bayesbench, or give a page with `--page`."
        ) from None


def _named(item: Item, *keys: str) -> list[str]:
    return [name for place, name in item.named("learner") if place[-1] in keys]


def _fitted(output: ReportOutput) -> ReportOutput:
    if not output.figure:
        return output
    # The manifest records only the width of a user's figure, so that one stays in one part.
    fit = plan_fit(output.figure, output.page, output.caption, can_split=not output.stored)
    if output.stored:
        output.stored.figure_width = fit.width / INCH
    return replace(output, fit=fit)
