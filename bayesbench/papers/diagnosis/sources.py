"""Turns the command's arguments into the table and the stated study."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from bayesbench.comparison.reading import Reading, read_table
from bayesbench.comparison.roles import Overrides
from bayesbench.config.paper import MAIN
from bayesbench.config.study import config_from
from bayesbench.data.catalog import catalog
from bayesbench.data.scores import without_unit
from bayesbench.errors import BayesbenchError, check_known, suggest
from bayesbench.learners.registry import SPECS
from bayesbench.metrics.directions import lower_is_better
from bayesbench.metrics.table import METRICS, is_rate
from bayesbench.papers.diagnosis.columns import column_of
from bayesbench.papers.diagnosis.names import meanings_of
from bayesbench.papers.diagnosis.stated import Stated, stated_in
from bayesbench.papers.diagnosis.subject import MatchedTable, is_searchable, subject_of
from bayesbench.papers.diagnosis.table import PrintedRecord, PrintedTable, of_paper
from bayesbench.papers.replication.paper import SPEC, load_paper, shipped_papers
from bayesbench.planning.selection import Selection
from bayesbench.stats.records import Record
from bayesbench.support.documents import read_document
from bayesbench.support.text import bare

_COEFFICIENTS = ("kappa", "mcc")  # which are no rates, since they can be below 0
_METRIC_NAMES = {bare(name): name for name in METRICS}
_METRIC_NAMES |= dict.fromkeys(
    ("error", "errorrate", "01loss", "percentincorrect"), "zero_one_loss"
)
_METRIC_NAMES |= dict.fromkeys(("acc", "percentcorrect"), "accuracy")
_ANY = {"datasets": "iris", "learners": "NB"}


def read_subject(
    source: str,
    overrides: Overrides,
    config: Path | None,
    mapped: Mapping[str, str],
    selection: Selection,
) -> MatchedTable:
    path, stated, repeats = Path(source), None, selection.repeats
    if path.is_file() and path.name != SPEC:
        table = _of_reading(read_table(path, overrides), path, overrides.metric)
    elif (path / SPEC).is_file() or path.is_file() or source.lower() in shipped_papers():
        paper = load_paper(source)
        metrics = [
            m
            for m in paper.cells[paper.cells["study"] == MAIN]["metric"].unique()
            if is_searchable(m)
        ]
        if not metrics:
            raise BayesbenchError(
                f"{source} prints no scores per dataset, so there is nothing to fit."
            )
        metric = _metric(overrides.metric or metrics[0], source)
        check_known([metric], metrics, f"--metric: {source} prints no")
        table = of_paper(paper, metric)
        if not config:
            study = paper.spec.as_stated.study if paper.spec.as_stated else MAIN
            stated = stated_in(paper.configs[study])
            repeats = repeats or paper.printed_repeats(study)
    else:
        raise BayesbenchError(
            f"there is no file or paper '{source}'. {suggest(source, shipped_papers())}"
        )
    if overrides.lower_is_better not in (None, lower_is_better(table.metric)):
        given = "lower" if overrides.lower_is_better else "higher"
        raise BayesbenchError(
            f"--{given}-is-better does not hold for {table.metric}, which diagnose would compute. "
            "Remove the flag, or say with --metric what the table holds."
        )
    if config:
        stated = _stated(config, table, mapped)
    return subject_of(table, stated, repeats, mapped, selection)


def _stated(path: Path, table: PrintedTable, mapped: Mapping[str, str]) -> Stated:
    """Read the stated study, which may leave its datasets and its learners to the table."""
    given, origin = read_document(path)
    if not isinstance(given, dict) or "extends" in given:
        return stated_in(config_from(given, origin))
    rows, titles = (table.cells[what].unique() for what in ("dataset", "learner"))
    columns = {title: column_of(title) for title in titles}
    lists: dict[str, list[str | None]] = {
        "datasets": [mapped.get(row) or meanings_of(row).usual for row in rows],
        "learners": [mapped.get(t) or (c.learners[0] if c else None) for t, c in columns.items()],
    }
    # A name that a flag gives, or a learner whose library is absent, is refused elsewhere.
    known = {*catalog(), *(name for name, spec in SPECS.items() if not spec.library)}
    stand_ins = {
        key: [name for name in dict.fromkeys(names) if name in known] or [_ANY[key]]
        for key, names in lists.items()
        if key not in given
    }
    return stated_in(config_from(stand_ins | given, origin), stand_ins)


def _metric(name: str, source: object) -> str:
    metric = _METRIC_NAMES.get(bare(without_unit(name)[0]), "")
    if not is_searchable(metric):
        hint = suggest(name, [each for each in METRICS if is_searchable(each)])
        raise BayesbenchError(
            f"{source}: diagnose cannot compute '{name}'. Say with --metric what the table "
            f"holds. {hint}"
        )
    return metric


def _of_reading(reading: Reading, path: Path, asked: str | None) -> PrintedTable:
    ours = {name: _METRIC_NAMES.get(bare(without_unit(name)[0])) for name in reading.metrics}
    usable = [name for name, metric in ours.items() if metric and is_searchable(metric)]
    metric = _metric(asked or (usable or list(ours))[0], path)
    if len(ours) == 1:
        ours = dict.fromkeys(ours, metric)
    scores, notes, scales = reading.scores, [reading.sentence, *reading.notes], {}
    for name, known in ours.items():
        scales[name] = without_unit(name)[1]
        is_over_one = scores.loc[scores["metric"] == name, "value"].max() > 1
        is_at_most_one = known in _COEFFICIENTS or is_rate(known or "")
        if is_at_most_one and (reading.metrics[name].percent or is_over_one):
            scales[name] = 0.01
            notes.append(f"Its {known} is taken to be in per cent.")
    scale = scores["metric"].map(scales)
    cells = scores.assign(
        value=scores["value"] * scale,
        sd=scores["deviation"] * scale,
        metric=scores["metric"].map(ours),
    )
    cells = (
        cells.groupby(["dataset", "learner", "metric"], sort=False)[["value", "sd"]]
        .mean()
        .round(12)
    )
    means = {
        (row.learner, str(ours[row.metric])): round(row.value * scales[row.metric], 12)
        for row in reading.summaries.itertuples()
        if ours.get(row.metric) and re.fullmatch("mean|average|avg|ave", bare(row.label))
    }
    records = [
        r._replace(metric=str(ours[r.metric])) for r in _records(reading) if ours.get(r.metric)
    ]
    shown = next((scales[name] for name in ours if ours[name] == metric), 1.0)
    return PrintedTable(
        path.name, cells.reset_index(), metric, reading.sizes, means, records, notes, shown
    )


def _records(reading: Reading) -> Iterator[PrintedRecord]:
    """Yield the printed records. A row of them sets each learner against the one that has none."""
    for (label, metric), row in reading.records.groupby(["label", "metric"]):
        others = set(reading.scores["learner"]) - set(row["learner"])
        ends_in_draws = re.search(r"(?i)(d|t|draws?|ties?)\W*$", label)
        for each in row.itertuples() if len(others) == 1 else ():
            counts = (
                (each.win, each.loss, each.draw)
                if ends_in_draws
                else (each.win, each.draw, each.loss)
            )
            yield PrintedRecord(metric, each.learner, min(others), Record(*map(int, counts)))
