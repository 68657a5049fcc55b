"""Which datasets, learners and repeats of a config a run covers."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from bayesbench.config.learners import ConfiguredLearner
from bayesbench.config.report_check import check_name, check_report_names, check_tests
from bayesbench.config.study import Config
from bayesbench.data.catalog import catalog
from bayesbench.data.load import Request, check_entry, expand_entry
from bayesbench.data.remote.network import Downloader
from bayesbench.errors import BayesbenchError, check_each, check_known
from bayesbench.protocols.base import Protocol


@dataclass(frozen=True)
class Selection:
    """The command line's options. Empty ones select everything."""

    datasets: Sequence[str] = ()
    learners: Sequence[str] = ()
    repeats: int | None = None
    max_rows: int | None = None
    rerun: Sequence[str] = ()
    is_shared: bool = False  # by several studies, so that a name may be another's

    def checked(self, configs: list[Config], requests: list[list[Request]]) -> "Selection":
        """Refuse unknown names, and let a file that no study has stand for its variants."""
        flat = [request for group in requests for request in group]
        datasets = dict.fromkeys(name for r in flat for name in (r.name, r.family))
        if not self.is_shared:
            self.check_flags(configs, flat)
        for config in configs:
            if self.repeats and "protocol.repeats" in config.study.vary:
                raise BayesbenchError("--repeats would undo the config's `vary`. Leave it out.")
            _check_skipped(config, datasets)
            check_report_names(config.study.report, "dataset", datasets, config.origin)
        for config, group in zip(configs, requests, strict=True):
            once = [r.name for r in group if r.entry.test]
            grouped = [r.name for r in group if r.entry.groups]
            protocol = self.protocol(config.study.protocol)
            check_tests(config.study.report, protocol, config.origin, once, grouped)
        absent = [name for name in self.datasets if name not in datasets]
        variants = [request.name for request in flat if _file_name(request) in absent]
        return replace(self, datasets=[*self.datasets, *variants])

    def check_flags(self, configs: list[Config], requests: list[Request]) -> None:
        """Refuse a name in a flag that none of the configs has."""
        datasets = dict.fromkeys(n for r in requests for n in (r.name, r.family, _file_name(r)))
        learners = dict.fromkeys(n for c in configs for e in c.learners for n in (e.name, e.family))
        check_known(self.datasets, datasets, "--datasets: the study has no dataset")
        check_known(self.learners, learners, "--learners: the study has no learner")
        check_known(self.rerun, learners, "--rerun: the study has no learner")

    def is_too_large(self, n_rows: int) -> bool:
        return bool(self.max_rows and n_rows > self.max_rows)

    def protocol(self, given: Protocol) -> Protocol:
        if self.repeats == 1 and given.decomposes:
            raise BayesbenchError("--repeats: bias and variance need at least 2 repeats.")
        return given.model_copy(update={"repeats": self.repeats or given.repeats})


def _check_skipped(config: Config, datasets: Collection[str]) -> None:
    skipped = [
        (name, (*learner.place, "skip", index))
        for learner in config.learners
        for index, name in enumerate(learner.entry.skip)
    ]
    check_each(
        lambda each: check_name(each[0], datasets, "dataset", each[1], config.origin), skipped
    )


def is_named(item: Request | ConfiguredLearner, names: Sequence[str]) -> bool:
    """Return whether it is named, by itself or through its grid or its generator."""
    return item.name in names or item.family in names


def requests_of(config: Config, downloader: Downloader) -> list[Request]:
    entries, origin = list(enumerate(config.study.datasets)), config.origin

    def check(index: int) -> None:
        try:
            check_entry(config.study.datasets[index])
        except BayesbenchError as error:
            raise origin.error(("datasets", index), str(error)) from None

    check_each(check, range(len(entries)))  # before anything is downloaded
    placed = [
        replace(request, position=index)
        for index, entry in entries
        for request in expand_entry(entry, origin.folder, config.study.seed, downloader)
    ]
    uses = Counter(request.name for request in placed)
    named: dict[str, Request] = {}
    for request in placed:
        if uses[request.name] > 1 and request.name != request.family and not request.entry.copies:
            request = replace(request, name=f"{request.name} ({request.family})")
        if named.setdefault(request.name, request) is not request:
            message = f"two datasets are called '{request.name}'. Give each its own `name`."
            raise origin.error(("datasets", request.position), message)
    return list(named.values())


def _file_name(request: Request) -> str:
    listing = catalog().get(request.entry.dataset or "")
    return listing.base().name if listing else request.name
