"""Renders a report's files from a results folder, and writes or checks them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from bayesbench.report.user_code import user_code
from bayesbench.storage.folder import FolderWriter, Say, bytes_digest, has_digest
from bayesbench.storage.manifest import UserOutput, write_manifest
from bayesbench.storage.results import Results
from bayesbench.support.documents import Origin

TEXTS = "section.tex", "references.bib", "appendix.tex"


@dataclass
class Report:
    files: dict[str, bytes] = field(default_factory=dict)  # by their paths within the folder
    figures: dict[str, str] = field(default_factory=dict)  # their digests
    user_outputs: list[UserOutput] = field(default_factory=list)
    taken_over: set[str] = field(default_factory=set)  # files read from the folder, and not made


def render(results: Results, origin: Origin | None, known: Mapping[str, str]) -> Report:
    """Return all the files of a report, without writing them.

    `origin` is the config that the report section came from, if the user has just named it.
    Without one, no user's item is run: a results folder may be a stranger's. A figure that still
    has its `known` digest is not drawn again.
    """
    # Imported here, since a run that finds its report current should not wait for matplotlib.
    from bayesbench.report import formats, latex, style
    from bayesbench.report.contents import build_outputs
    from bayesbench.report.figures import figure_files, read_files
    from bayesbench.report.formats import render_page
    from bayesbench.report.item_list import items_of
    from bayesbench.report.latex import numbers_tex
    from bayesbench.report.placing import placed
    from bayesbench.report.section import SIGNATURE, appendix, section_and_references

    report, items, shown = Report(), items_of(results), []
    files, code = report.files, user_code(items, origin) if origin else {}
    tables: dict[str, str] = {}
    with style.house_style():
        for output in placed(results, items, build_outputs(results, items, code)):
            if table := output.table:
                tables[output.name] = latex.to_latex(output, table)
                files[f"tables/{output.name}.tex"] = tables[output.name].encode()
                files[f"tables/bare/{output.name}.tex"] = latex.to_bare_latex(table).encode()
                files[f"tables/{output.name}.md"] = formats.to_markdown(output, table).encode()
                files[f"tables/{output.name}.csv"] = formats.to_csv(table).encode()
            name = f"figures/{output.name}"
            if output.figure:
                drawn, report.figures[name] = figure_files(
                    output.figure, results.folder, name, known.get(name), output.fit
                )
                files |= drawn
            elif output.figure_width:
                if not (kept := read_files(results.folder, name)):
                    continue
                files |= kept
                report.taken_over |= kept.keys()
                if name in results.facts.figures:
                    report.figures[name] = results.facts.figures[name]
            shown.append(output)
    report.user_outputs = [output.stored for output in shown if output.stored]
    files["numbers.tex"] = numbers_tex(results.facts.config["name"], shown).encode()
    texts = *section_and_references(results, shown, tables), appendix(shown, tables)
    for name, text in zip(TEXTS, texts, strict=True):
        files[free_name(results.folder / name, SIGNATURE)] = text.encode()
    files["report.html"] = render_page(results, shown, files).encode()
    return report


def free_name(path: Path, signature: str) -> str:
    """Return the file's name, with a prefix if a file that is not ours has it, as a paper's may."""
    is_theirs = path.is_file() and not path.read_bytes().startswith(signature.encode())
    return "bayesbench-" * is_theirs + path.name


def write_report(results: Results, origin: Origin | None, say: Say) -> None:
    report, recorded = render(results, origin, {}), results.facts.report_files
    writer = FolderWriter(results.folder, recorded, say)
    for name in leftovers(results.folder, results.facts.report_files, report.files):
        writer.remove(name)
    for name, content in report.files.items():
        if name not in report.taken_over:
            writer.write(name, content)
        elif name in recorded:  # the user may have edited it since, which must still show
            writer.written[name] = recorded[name]
    results.facts.report_files = writer.written
    if report.figures != results.facts.figures:
        results.facts.figures = report.figures
    if origin and report.user_outputs != results.facts.user_outputs:
        results.facts.user_outputs = report.user_outputs
    write_manifest(results.folder, results.facts)


def stale_files(results: Results, origin: Origin | None) -> list[Path]:
    files = render(results, origin, results.facts.figures).files
    return out_of_date(results.folder, results.facts.report_files, files)


def out_of_date(
    folder: Path, recorded: Mapping[str, str], files: Mapping[str, bytes]
) -> list[Path]:
    """Return the files that writing a report would change or remove. `recorded` has digests."""
    changed = [n for n in files if not has_digest(folder / n, bytes_digest(files[n]))]
    return [folder / name for name in changed + leftovers(folder, recorded, files)]


def leftovers(folder: Path, recorded: Mapping[str, str], files: Mapping[str, bytes]) -> list[str]:
    """Return the files of an earlier report that this one lacks, unless a user has edited them."""
    return [
        name
        for name, digest in recorded.items()
        if name not in files
        and Path(name).parent in (Path("tables"), Path("tables/bare"), Path("figures"))
        and has_digest(folder / name, digest)
    ]
