"""A paper's folder: paper.yaml, a config per study, and the printed numbers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from bayesbench._paths import shipped
from bayesbench.config.draw import DrawRule
from bayesbench.config.paper import MAIN, PaperSpec
from bayesbench.config.report_check import check_name
from bayesbench.config.study import Config, load_config
from bayesbench.data.scores import numbers, read_texts, without_unit
from bayesbench.document.reader import Origin, read_document
from bayesbench.document.section import validate
from bayesbench.errors import BayesbenchError, check_known, suggest
from bayesbench.metrics.table import TIMES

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
        """Those of one run of the paper's protocol."""
        fitted = self._fitted_twin(study)
        given = self.spec.printed_repeats
        return given.get(study) or given.get(fitted) or self.configs[study].study.protocol.repeats

    def judged_metrics(self, study: str) -> set[str]:
        """Those in which the study is set against the paper. Times never are."""
        twins = {study, self._fitted_twin(study)}
        metrics = {
            m for table in (self.cells, self.records) for m in table[table.study.isin(twins)].metric
        }
        for claim in (claim for claim in self.spec.claims if claim.study in twins):
            metrics.add(claim.metric or self.configs[claim.study].metrics[0].name)
        return metrics - set(TIMES)

    def prints_cells_of(self, study: str) -> bool:
        return self._fitted_twin(study) in set(self.cells["study"])

    def _fitted_twin(self, study: str) -> str:
        twins = self.spec.as_stated.studies.items() if self.spec.as_stated else ()
        return next((fitted for fitted, stated in twins if stated == study), study)


def shipped_papers() -> dict[str, Path]:
    return {file.parent.name: file for file in sorted(shipped("configs").glob(f"*/{SPEC}"))}


def load_paper(name: str) -> Paper:
    """One of ours by name, or a user's by the path of its folder or its paper.yaml."""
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
    if spec.as_stated:
        studies["as_stated", "study"] = spec.as_stated.study
        for fitted, stated in spec.as_stated.others.items():
            studies |= {("as_stated", "others", fitted): stated, ("as_stated", fitted): fitted}
    for place, study in studies.items():
        if study not in configs:
            raise origin.error(place, f"`studies` lacks '{study}'. {suggest(study, configs)}")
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
