"""Opens a results folder with its variants, and checks report items against it."""

from pathlib import Path

from bayesbench.config.page import Page
from bayesbench.config.report import Item
from bayesbench.config.report_check import check_report, check_report_names, check_varied
from bayesbench.config.study import Config
from bayesbench.errors import BayesbenchError
from bayesbench.protocols.table import read_protocol
from bayesbench.report.view import View, varied
from bayesbench.storage.manifest import MANIFEST
from bayesbench.storage.results import FOLDS, Results, open_results
from bayesbench.support.documents import Origin


def reopen(folder: Path) -> Results:
    """Open a study and its variants, and refuse them unless one run wrote them all."""
    results = open_results(folder)
    recorded = results.facts.variant_folds
    for name in results.facts.variants:
        is_inside = (folder / name).resolve().parent == folder.resolve()
        if is_inside and (folder / name / MANIFEST).is_file():
            results.variants[name] = variant = open_results(folder / name)
            if name in recorded and recorded[name] != variant.facts.data_files.get(FOLDS):
                raise BayesbenchError(
                    f"{folder / name / FOLDS} is of another run than {folder / MANIFEST}, as when "
                    "a run is stopped while it writes the folder. Run the study again, which "
                    "rebuilds both from the store."
                )
    return results


def adopt_report(results: Results, config: Config) -> dict[Results, Origin]:
    """Give a study and its variants that config's report sections, and say where each is."""
    check_varied(config.study.report, results.facts.config.get("vary", {}), config.origin)
    dropped = {point.variant for point in varied(results)} - config.variants.keys()
    configs = {
        each: config.variants.get(name, config)
        for name, each in results.variants.items()
        if name not in dropped
    }
    configs[results] = config
    for each, its_config in configs.items():
        _adopt(each, its_config)
    return {each: its_config.origin for each, its_config in configs.items()}


def adopt_page(results: Results, page: Page) -> None:
    results.facts.config["page"] = page.model_dump(mode="json", exclude_defaults=True)
    results.facts.inputs = None  # the next run must not take this report for its own


def _adopt(results: Results, config: Config) -> None:
    manifest, origin, items = results.facts, config.origin, config.study.report
    metrics = manifest.metric_names
    for index, item in enumerate(items or []):
        for within, metric in item.named("metric"):
            if metric not in metrics:
                raise origin.error(
                    ("report", index, *within),
                    f"{results.folder} holds no {metric}. `bayesbench run {origin.file}` adds it, "
                    "from the store where it can.",
                )
    datasets = [name for facts in manifest.datasets for name in (facts.name, facts.group)]
    datasets += [entry["dataset"] for entry in manifest.config["datasets"] if "dataset" in entry]
    check_report_names(items, "dataset", dict.fromkeys(datasets), origin)
    check_items(results, items or [], origin)
    if config.study.page:
        adopt_page(results, config.study.page)
    manifest.config.pop("report", None)
    if items is not None:
        dumps = [item.model_dump(mode="json", exclude_defaults=True) for item in items]
        manifest.config["report"] = dumps
    manifest.inputs = None  # the next run must not take this report for its own


def check_items(results: Results, items: list[Item], origin: Origin) -> None:
    facts, is_run = results.facts, View(results, Item()).is_run
    check_report(
        items,
        {learner.name: learner.params for learner in facts.learners},
        facts.grids,
        facts.metric_names,
        read_protocol(facts.protocol) if is_run else None,
        origin,
        results.has_predictions,
        [metric.name for metric in facts.metrics if metric.pooled],
    )
    for index, item in enumerate(items if is_run else []):
        for within, test in item.tests().items():
            for view in View(results, item).per_metric():
                if view.values().notna().any(axis=None) and (reason := view.why_not(test)):
                    raise origin.error(("report", index, *within), reason)
