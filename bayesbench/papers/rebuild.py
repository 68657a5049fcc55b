"""Rebuilds or checks the report of a results folder, or a paper's verdict, without fitting."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console

from bayesbench.config.page import Page
from bayesbench.config.study import Config, load_config
from bayesbench.data.remote.network import Downloader
from bayesbench.planning.changes import outdated
from bayesbench.report.build import stale_files, write_report
from bayesbench.report.item_list import items_of
from bayesbench.report.reopen import adopt_page, adopt_report, reopen
from bayesbench.storage.results import Results, is_paper_folder, with_variants

if TYPE_CHECKING:
    from bayesbench.papers.replication.verdict import Verdict


@dataclass(eq=False)
class Rebuilt:
    """The results in a folder, a paper's verdict, and what a check found to be out of date."""

    results: Results  # of a paper or of several folders, the first study
    verdict: "Verdict | None"
    stale_scores: list[str] = field(default_factory=list)  # sentences
    stale_files: list[Path] = field(default_factory=list)  # looked for if no score is stale
    section: Path | None = None  # that was written for several studies


def join(
    folders: Sequence[Path], out: Path, page: Page | None, check: bool, console: Console
) -> Rebuilt:
    """Write or check one section for the studies of these folders, in the folder `out`."""
    from bayesbench.report.joint import JointSection  # which imports matplotlib

    joint = JointSection.of(folders, out, page)
    if kept := _users_items(joint.studies):
        console.print(
            f"Note: this runs no code that a results folder names, so what {kept} made is taken "
            "as it is, where its folder has it."
        )
    if check:
        return Rebuilt(joint.studies[0], None, stale_files=joint.stale_files())
    return Rebuilt(joint.studies[0], None, section=joint.write(console.print))


def _users_items(studies: list[Results]) -> str:
    return ", ".join({item.kind: None for each in studies for item in items_of(each) if item.call})


def rebuild(
    folder: Path, config: Path | None, page: Page | None, check: bool, console: Console
) -> Rebuilt:
    verdict = None
    if is_paper_folder(folder):  # only a paper needs these, which are slow to import
        from bayesbench.papers.replication import files
        from bayesbench.papers.replication.paper import load_paper
        from bayesbench.papers.replication.run import reopen_verdict

        verdict = reopen_verdict(load_paper(str(config or folder.resolve().name)), folder)
    tops = list(verdict.studies.values()) if verdict else [reopen(folder)]
    studies = with_variants(*tops)
    configs: dict[Results, Config] = {}
    if config and verdict:
        configs = {each: verdict.paper.configs[name] for name, each in verdict.studies.items()}
    elif config:
        configs = {tops[0]: load_config(config)}
    origins = adopt_report(tops[0], configs[tops[0]]) if config and not verdict else {}
    if page:
        for study in studies:
            adopt_page(study, page)
    if not origins and (kept := _users_items(studies)):
        console.print(
            f"Note: this runs no code that a results folder names, so what {kept} made "
            "is kept as it is, where the folder has it. To rebuild that too, "
            + ("run `bayesbench replicate`." if verdict else "pass the study's `--config`.")
        )
    done = Rebuilt(tops[0], verdict)
    if not check:
        for study in studies:
            write_report(study, origins.get(study), console.print)
        if verdict:
            files.write_verdict(verdict, folder, console.print)
        return done
    with Downloader(console, offline=True) as downloader:
        found = [outdated(results, each, downloader) for results, each in configs.items()]
    for sentence in dict.fromkeys(sentence for each in found for sentence in each.unchecked):
        console.print(f"Note: {sentence}")
    done.stale_scores = [sentence for each in found for sentence in each.stale]
    if not done.stale_scores:
        done.stale_files = [
            path for each in studies for path in stale_files(each, origins.get(each))
        ]
        done.stale_files += files.stale_files(verdict, folder) if verdict else []
    return done
