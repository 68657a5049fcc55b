"""Takes finished results from other results folders, such as the shipped ones, in place of jobs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bayesbench.config.study import Config
from bayesbench.errors import BayesbenchError, check_each, suggest
from bayesbench.learners.registry import SPECS
from bayesbench.metrics.table import TIMES
from bayesbench.planning import revisions
from bayesbench.protocols.base import Protocol
from bayesbench.protocols.table import read_protocol
from bayesbench.storage.manifest import MANIFEST, LearnerFacts, Manifest
from bayesbench.storage.results import Results, open_results
from bayesbench.support.paths import shipped

if TYPE_CHECKING:
    import pandas as pd


@cache
def shipped_results() -> dict[str, Path]:
    """Return the main study of each paper, and the field, by name."""
    root = shipped("results")
    found = {file.parents[1].name: file.parent for file in root.glob(f"*/main/{MANIFEST}")}
    if (root / "field" / MANIFEST).is_file():
        found["field"] = root / "field"
    return dict(sorted(found.items()))


def is_of_this_revision(manifest: Manifest, learner: LearnerFacts) -> bool:
    """Return whether the golden scores vouch that today's code gives that learner's scores."""
    is_learner_current = learner.revision == revisions.revision_of(learner.learner)
    return is_learner_current and manifest.revision == revisions.SCORING


def packages_of(identity: dict[str, str]) -> dict[str, str]:
    """Return the part of a learner's identity that its revision does not stand for."""
    return {part: version for part, version in identity.items() if part != "code"}


class Source:
    def __init__(self, name: str, results: Results) -> None:
        self.name, self.results = name, results
        keys = results.facts.result_keys
        self.names = {key: (d, learner) for d, row in keys.items() for learner, key in row.items()}

    @cached_property
    def summary(self) -> dict[Any, "pd.DataFrame"]:
        return dict(iter(self.results.summary.groupby(["dataset", "learner"])))

    @cached_property
    def folds(self) -> dict[Any, "pd.DataFrame"]:
        return dict(iter(self.results.folds.groupby(["dataset", "learner"])))

    @property
    def repeats(self) -> int:
        return self.results.facts.protocol["repeats"]

    def change_of_code(self, learner: str, now: dict[str, str], worker: str) -> str:
        """Return how the code behind that learner's scores differs from today's, or ""."""
        facts = self.results.facts
        held = next(each for each in facts.learners if each.name == learner)
        then = held.code
        if self.name in shipped_results():
            if not is_of_this_revision(facts, held):
                return "scores of an earlier revision"
            if held.learner in SPECS:
                now, then = packages_of(now), packages_of(then)
        elif facts.worker != worker:
            return "another version of the code that runs every job"
        for part in sorted(now.keys() | then.keys()):
            if now.get(part) != then.get(part):
                if part == "code":
                    return "another version of its code"
                return f"{part} {then.get(part, 'absent')}, not {now.get(part, 'absent')}"
        return ""

    def serves(self, config: Config, protocol: Protocol) -> bool:
        """Return whether it holds every metric and repeat of that study."""
        manifest = self.results.facts
        wanted = [metric for metric in config.metrics if metric.name not in TIMES]
        held = {(metric.name, metric.pooled) for metric in manifest.metrics}
        if not all(
            metric.is_built_in and (metric.name, metric.pooled) in held for metric in wanted
        ):
            return False
        return protocol.is_part_of(read_protocol(manifest.protocol))


@dataclass(frozen=True)
class Reused:
    source: Source
    names: tuple[str, str]  # of its dataset and its learner there


def sources_of(config: Config, protocol: Protocol) -> Iterator[Source]:
    """Yield the results that a study may reuse.

    There are none if it compares times or keeps predictions, which must come from its own run.
    """
    study = config.study
    asked = [entry.name for entry in study.metrics or []]
    asked += [name for item in study.report or [] for _, name in item.named("metric")]
    is_timed = any(item.needs_times for item in study.report or [])

    def opened(index: int) -> Source:
        name = study.reuse[index]
        folder = shipped_results().get(name) or config.origin.folder / Path(name).expanduser()
        try:
            if not folder.is_dir():
                hint = suggest(name, shipped_results())
                raise BayesbenchError(f"'{name}' is neither a folder nor shipped. {hint}")
            return Source(name, open_results(folder))
        except BayesbenchError as error:
            raise config.origin.error(("reuse", index), str(error)) from None

    for source in check_each(opened, range(len(study.reuse))):
        if not (study.predictions or is_timed or set(TIMES) & set(asked)) and source.serves(
            config, protocol
        ):
            yield source
