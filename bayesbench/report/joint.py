"""One section of a paper from several studies and their variants, in a folder of its own."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from bayesbench.config.page import Page
from bayesbench.errors import BayesbenchError
from bayesbench.report import latex, style
from bayesbench.report.build import TEXTS, free_name, leftovers, out_of_date
from bayesbench.report.contents import build_outputs
from bayesbench.report.figures import figure_files, read_files
from bayesbench.report.item_list import items_of
from bayesbench.report.methods import Study
from bayesbench.report.output import ReportOutput, distinct
from bayesbench.report.placing import page_of, placed
from bayesbench.report.reopen import adopt_page, reopen
from bayesbench.report.section import SIGNATURE, appendix, section_and_references
from bayesbench.report.view import varied
from bayesbench.report.wording import sentence_case
from bayesbench.storage.folder import FolderWriter, Say
from bayesbench.storage.manifest import MANIFEST
from bayesbench.storage.results import Results, is_paper_folder
from bayesbench.support.files import safe_name, write_atomically

RECORD = "section.json"


class _Record(BaseModel):
    """The digests of what was last written, by which an edited file is told from one of ours."""

    model_config = ConfigDict(extra="forbid")  # or a user's file of that name would be replaced

    files: dict[str, str] = {}
    figures: dict[str, str] = {}


@dataclass
class JointSection:
    """The studies of one paper, in order, and the folder of their section."""

    studies: list[Results]
    out: Path
    _recorded: _Record = field(repr=False)

    @classmethod
    def of(cls, folders: Sequence[Path], out: Path, page: Page | None) -> "JointSection":
        """Open the studies, and give them one page and distinct names. No folder is changed."""
        if (out / MANIFEST).exists() or is_paper_folder(out):
            raise BayesbenchError(
                f"{out} is a results folder, which has a section of its own. Give `--out` another."
            )
        if out.exists() and not out.is_dir():
            raise BayesbenchError(f"{out} is a file. Give `--out` a folder.")
        found = [study for folder in folders for study in _studies_in(folder)]
        studies = list({study.folder.resolve(): study for study in reversed(found)}.values())
        studies.sort(key=found.index)
        page = page or _common_page(studies)
        for study, name in zip(studies, _names(studies), strict=True):
            adopt_page(study, page)
            study.facts.config["name"] = name
        return cls(studies, out, _read_record(out))

    def write(self, say: Say) -> Path:
        """Write the files, keep aside any that the user has edited, and return the section."""
        files, figures = self._render()
        writer = FolderWriter(self.out, self._recorded.files, say)
        for name in leftovers(self.out, self._recorded.files, files):
            writer.remove(name)
        for name, content in files.items():
            writer.write(name, content)
        record = _Record(files=writer.written, figures=figures).model_dump()
        write_atomically(self.out / RECORD, (json.dumps(record, indent=1) + "\n").encode())
        return self.out / free_name(self.out / TEXTS[0], SIGNATURE)

    def stale_files(self) -> list[Path]:
        files, _ = self._render()
        return out_of_date(self.out, self._recorded.files, files)

    def _render(self) -> tuple[dict[str, bytes], dict[str, str]]:
        """Return the files by their paths within the folder, and the digests of the figures."""
        files: dict[str, bytes] = {}
        figures: dict[str, str] = {}
        tables: dict[str, str] = {}
        with style.house_style():
            own = [Study(results, _outputs(results)) for results in self.studies]
            studies = _told_apart(own)
            for study, source in zip(studies, own, strict=True):
                for output, original in zip(study.outputs, source.outputs, strict=True):
                    name = f"figures/{output.name}"
                    if not output.place:
                        continue
                    if table := output.table:
                        tables[output.name] = latex.to_latex(output, table)
                        files[f"tables/{output.name}.tex"] = tables[output.name].encode()
                        files[f"tables/bare/{output.name}.tex"] = latex.to_bare_latex(
                            table
                        ).encode()
                    elif output.figure:
                        known = self._recorded.figures.get(name)
                        drawn, figures[name] = figure_files(
                            output.figure, self.out, name, known, output.fit
                        )
                        files |= drawn
                    elif output.figure_width:
                        kept = read_files(study.results.folder, f"figures/{original.name}")
                        files |= {name + Path(path).suffix: kept[path] for path in kept}
        first, *others = studies
        outputs = [output for study in studies for output in study.outputs]
        texts = *section_and_references(*first, tables, others), appendix(outputs, tables)
        for name, text in zip(TEXTS, texts, strict=True):
            files[free_name(self.out / name, SIGNATURE)] = text.encode()
        numbers = latex.joint_numbers_tex({study.name: study.outputs for study in own})
        files[free_name(self.out / "numbers.tex", "% Written by bayesbench")] = numbers.encode()
        return files, figures


def _studies_in(folder: Path) -> Iterator[Results]:
    """Yield a folder's study and its variants, but not the values of `vary`, which it shows."""
    if is_paper_folder(folder):
        inside = sorted(file.parent for file in folder.glob(f"*/{MANIFEST}"))
        for each in sorted(inside, key=lambda each: each.name != "main"):
            yield from _studies_in(each)
        return
    results = reopen(folder)
    values = {point.variant for point in varied(results)}
    yield results
    yield from (each for name, each in results.variants.items() if name not in values)


def _common_page(studies: list[Results]) -> Page:
    stated = {page_of(each).geometry: each for each in studies if each.facts.config.get("page")}
    if len(stated) > 1:
        first, second, *_ = (each.folder for each in stated.values())
        raise BayesbenchError(
            f"{first} and {second} are fitted to different pages. Give the paper's with `--page`."
        )
    return page_of(next(iter(stated.values()), studies[0]))


def _names(studies: list[Results]) -> list[str]:
    """Return the studies' names, or their folders' where those are equal, numbered if need be."""

    def fold(name: str) -> str:
        return latex.study_key(name).casefold()

    names = [str(each.facts.config["name"]) for each in studies]
    uses = Counter(map(fold, names))
    folders = {each: each.folder.resolve().name for each in studies}
    for study in studies:
        for name, variant in study.variants.items():
            folders[variant] = f"{folders[study]}: {name}"
    wanted = [n if uses[fold(n)] == 1 else folders[s] for n, s in zip(names, studies, strict=True)]
    return distinct(wanted, range(len(wanted)), fold)


def _outputs(results: Results) -> list[ReportOutput]:
    """Return a study's outputs. A user's figure is not drawn again, so its files must be there."""
    items = items_of(results)
    return [
        output
        for output in placed(results, items, build_outputs(results, items, {}))
        if output.figure
        or not output.figure_width
        or read_files(results.folder, f"figures/{output.name}")
    ]


def _told_apart(studies: list[Study]) -> list[Study]:
    """Put each study's name into its files' names, its labels and, but for the first, captions."""
    pairs = [(study, output) for study in studies for output in study.outputs]
    wanted = [f"{safe_name(study.name).replace('.', '_')}-{output.name}" for study, output in pairs]
    renamed = []
    for name, (study, output) in zip(
        distinct(wanted, range(len(wanted)), str.casefold), pairs, strict=True
    ):
        opening = f"{sentence_case(study.name)}: " * (study is not studies[0])
        caption, title = opening + output.caption, opening + output.title
        renamed.append(replace(output, name=name, label="", caption=caption, title=title))
    outputs = iter(latex.labelled(renamed))
    return [Study(study.results, [next(outputs) for _ in study.outputs]) for study in studies]


def _read_record(out: Path) -> _Record:
    if not (out / RECORD).exists():
        return _Record()
    try:
        return _Record.model_validate_json((out / RECORD).read_bytes())
    except (OSError, ValidationError):
        raise BayesbenchError(
            f"{out / RECORD} is not as bayesbench wrote it. Move it away, or give `--out` another "
            "folder."
        ) from None
