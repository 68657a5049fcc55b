"""Which items a report has. This imports no plotting, so that the terminal need not wait."""

from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter, ValidationError

from bayesbench.config.report import Item, ReportItem
from bayesbench.errors import BayesbenchError
from bayesbench.metrics.table import TIMES
from bayesbench.storage.manifest import MANIFEST
from bayesbench.storage.results import Results


def items_of(results: Results) -> list[Item]:
    given = results.facts.config.get("report")
    try:
        items = list(_default_items(results)) if given is None else given
        return TypeAdapter(list[ReportItem]).validate_python(items)
    except ValidationError:
        raise BayesbenchError(
            f"{results.folder / MANIFEST}: its report section is not one that this bayesbench "
            "knows. Upgrade bayesbench, or give a config with `--config`."
        ) from None


def _default_items(results: Results) -> Iterator[dict[str, Any]]:
    """Yield the items of a study that lists none. All but its main results go to the appendix."""
    items = list(_default_report(results))
    main = {"robustness"} if results.facts.config.get("vary") else set()
    main |= {"learning_curve"} if "size" in results.summary else set()
    has_diagram = any(item["kind"] == "critical_difference" for item in items)
    main = main or {"table", "critical_difference" if has_diagram else "win_draw_loss"}
    for item in items:
        is_main = item["kind"] in main and item["metric"] == items[0]["metric"]
        yield item if is_main else item | {"appendix": True}


def _default_report(results: Results) -> Iterator[dict[str, Any]]:
    manifest = results.facts
    metrics = manifest.metric_names
    scores = [name for name in metrics if name not in TIMES] or metrics[:1]
    for metric in scores:
        yield {"kind": "table", "metric": metric}
        if "size" in results.summary:
            yield {"kind": "learning_curve", "metric": metric}
        yield {"kind": "win_draw_loss", "metric": metric}
        if metric == scores[0]:
            yield {"kind": "goal_difference", "metric": metric}
            if len(manifest.learners) > 2 and len(manifest.datasets) >= 5:
                yield {"kind": "critical_difference", "metric": metric}
    if manifest.config.get("vary"):
        yield {"kind": "robustness", "metric": scores[0]}
    if manifest.tunings:
        yield {"kind": "tuning"}
    yield {"kind": "timing"}
    yield from ({"kind": "table", "metric": name} for name in metrics if name not in scores)
