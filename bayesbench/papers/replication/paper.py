"""A paper's folder: paper.yaml, a config per study, and the printed numbers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from bayesbench.config.draw import DrawRule
from bayesbench.config.paper import MAIN, Claim, PaperSpec, Reading
from bayesbench.config.report_check import check_name
from bayesbench.config.study import Config, load_config
from bayesbench.data.scores import numbers, read_texts, without_unit
from bayesbench.errors import BayesbenchError, check_known, suggest
from bayesbench.metrics.table import TIMES
from bayesbench.support.documents import Origin, read_document
from bayesbench.support.paths import shipped
from bayesbench.support.sections import validate

SPEC, CELLS, RECORDS = "paper.yaml", "printed-cells.csv", "printed-records.csv"


@dataclass(frozen=True)
class Paper:
    name: str
    spec: PaperSpec
    origin: Origin
    configs: dict[str, Config]
    cells: pd.DataFrame  # table, dataset, learner, metric, value, sd, study; in our units, by line
    records: pd.DataFrame  # table, metric, a, b, win, draw, loss, subset, rule, study; by line

    def printed_repeats(self, study: str) -> int:
        """Return the repeats of one run of the paper's protocol, as this study reads it."""
        return self.spec.printed_repeats.get(study) or self.configs[study].study.protocol.repeats

    def metric_of(self, claim: Claim) -> str:
        return claim.metric or self.configs[claim.study].metrics[0].name

    def judged_metrics(self, study: str) -> set[str]:
        """Return the metrics in which the study is set against the paper. Times never are."""
        used = [(claim.study, self.metric_of(claim)) for claim in self.spec.claims]
        for table in (self.cells, self.records):
            used += table[["study", "metric"]].drop_duplicates().itertuples(index=False)
        metrics = {metric for its_study, metric in used if its_study == study}
        for reading in self.spec.readings.values():
            metrics |= {
                reading.metrics.get(metric, metric)
                for fitted, metric in used
                if reading.studies.get(fitted) == study
            }
        return metrics - set(TIMES)

    def prints_cells_of(self, study: str) -> bool:
        stated = self.spec.as_stated.studies if self.spec.as_stated else {}
        return any(study in (each, stated.get(each)) for each in set(self.cells["study"]))


def shipped_papers() -> dict[str, Path]:
    return {file.parent.name: file for file in sorted(shipped("configs").glob(f"*/{SPEC}"))}


def load_paper(name: str) -> Paper:
    """Read one of our papers by name, or a user's by the path of its folder or its paper.yaml."""
    path = shipped_papers().get(name.lower()) or Path(name)
    path = path / SPEC if path.is_dir() else path
    if not path.is_file():
        raise BayesbenchError(
            f"there is no paper '{name}'. {suggest(name, shipped_papers())} "
            f"Give your own as a folder that holds a {SPEC}."
        )
    given, origin = read_document(path)
    spec = validate(PaperSpec, given, origin)
    configs = {}
    for index, study in enumerate(spec.studies):
        if Path(study).name != study or not (file := path.parent / f"{study}.yaml").is_file():
            raise origin.error(("studies", index), f"there is no {study}.yaml beside this file.")
        configs[study] = load_config(file)
    _check_spec(spec, configs, origin)
    cells = _printed(path.parent / CELLS, ["dataset", "learner"], ["value"], spec, configs)
    records = _printed(path.parent / RECORDS, ["a", "b"], ["win", "draw", "loss"], spec, configs)
    return Paper(path.resolve().parent.name, spec, origin, configs, cells, records)


def _check_spec(spec: PaperSpec, configs: dict[str, Config], origin: Origin) -> None:
    studies: dict[tuple[str | int, ...], str] = {("studies",): MAIN}
    studies |= {("printed_repeats", study): study for study in spec.printed_repeats}
    studies |= {("tables", name, "study"): table.study for name, table in spec.tables.items()}
    studies |= {("claims", index, "study"): claim.study for index, claim in enumerate(spec.claims)}
    places: dict[tuple[str, ...], Reading] = (
        {("as_stated",): spec.as_stated} if spec.as_stated else {}
    )
    places |= {("other_readings", name): each for name, each in spec.other_readings.items()}
    for at, reading in places.items():
        studies[*at, "study"] = reading.study
        for fitted, other in reading.others.items():
            studies |= {(*at, "others", fitted): other, (*at, fitted): fitted}
    for place, study in studies.items():
        if study not in configs:
            raise origin.error(place, f"`studies` lacks '{study}'. {suggest(study, configs)}")
    for at, reading in places.items():
        for side, metrics in enumerate(zip(*reading.metrics.items(), strict=True)):
            its_studies = [pair[side] for pair in reading.studies.items()]
            known = dict.fromkeys(name for each in its_studies for name in _metrics(configs[each]))
            for name in metrics:
                check_name(name, known, "metric", (*at, "metrics"), origin)
    for index, reason in enumerate(spec.reasons):
        for what, names in (("learner", _learners), ("metric", _metrics)):
            known = dict.fromkeys(name for config in configs.values() for name in names(config))
            for name in getattr(reason, f"{what}s"):
                check_name(name, known, what, ("reasons", index, f"{what}s"), origin)
    for index, claim in enumerate(spec.claims):
        config = configs[claim.study]
        for within, name in claim.named("learner"):
            check_name(name, _learners(config), "learner", ("claims", index, *within), origin)
        for within, name in claim.named("metric"):
            check_name(name, _metrics(config), "metric", ("claims", index, *within), origin)
        for size in filter(None, getattr(claim, "sizes", [getattr(claim, "size", None)])):
            sizes = [str(size) for size in getattr(config.study.protocol, "sizes", [])]
            check_name(str(size), sizes, "training size", ("claims", index), origin)


def _printed(
    path: Path, names: list[str], figures: list[str], spec: PaperSpec, configs: dict[str, Config]
) -> pd.DataFrame:
    required = ["table", "metric", *names, *figures]
    table = read_texts(path) if path.exists() else pd.DataFrame(columns=required)
    table = table.rename(columns=str.casefold)
    for column in required:
        if column not in table:
            raise BayesbenchError(f"{path}, line 1: add the column '{column}'.")
    table = table.reindex(columns=[*required, "subset", "rule", "sd"], fill_value="")
    units = [without_unit(metric) for metric in table["metric"]]
    table["metric"] = [metric for metric, _ in units]
    table["study"] = [spec.table(name).study for name in table["table"]]
    for column in figures:
        table[column] = numbers(table, column, path)
    if "value" in figures:
        table["value"] = (table["value"] * [scale for _, scale in units]).round(14)
        table["sd"] = numbers(table, "sd", path) * [scale for _, scale in units]
        table = table.dropna(subset="value")
    for row in table.itertuples():
        try:
            _check_row(row, spec, configs[row.study])
        except BayesbenchError as error:
            raise BayesbenchError(f"{path}, line {row.Index}: {error}") from None
    return table


def _check_row(row: Any, spec: PaperSpec, config: Config) -> None:
    check_known([row.metric], _metrics(config), f"{row.study}.yaml has no metric")
    learners = [row.learner] if hasattr(row, "learner") else [row.a, row.b]
    check_known(learners, _learners(config), f"{row.study}.yaml has no learner")
    check_known([row.subset], ["", *spec.subsets], f"{SPEC} has no subset")
    DrawRule.parse(row.rule or spec.draw)
    if hasattr(row, "win") and not all(
        n >= 0 and n % 1 == 0 for n in (row.win, row.draw, row.loss)
    ):
        raise BayesbenchError("win, draw and loss must be whole numbers.")


def _learners(config: Config) -> list[str]:
    return [learner.name for learner in config.learners]


def _metrics(config: Config) -> list[str]:
    return [metric.name for metric in config.metrics]
