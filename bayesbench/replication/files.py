"""Renders a verdict's files, and writes or checks them."""

from pathlib import Path

from bayesbench._files import write_atomically
from bayesbench._spreadsheet import to_csv
from bayesbench.replication.agreement import agreement
from bayesbench.replication.claims import COLUMNS
from bayesbench.replication.sections import conclusions, details
from bayesbench.replication.verdict import Verdict
from bayesbench.report import style
from bayesbench.report.formats import markdown_table, markdown_text
from bayesbench.report.page import templates


def render(verdict: Verdict, folder: Path) -> dict[str, bytes]:
    cells = verdict.cells.copy()
    for column in ("ours", "tolerance"):
        cells[column] = [float(f"{value:.9g}") for value in cells[column]]
    files = {
        "cells.csv": to_csv(cells).encode(),
        "claims.csv": to_csv(verdict.claims[COLUMNS]).encode(),
    }
    with style.house_style():
        if figure := agreement(verdict.cells, verdict.claims):
            files |= {f"agreement.{kind}": style.to_bytes(figure, kind) for kind in ("pdf", "png")}
    environment = templates(Path(__file__).parent / "templates")
    environment.filters |= {"markdown": markdown_text, "markdown_table": markdown_table}
    parts = {
        "spec": verdict.paper.spec,
        "headline": verdict.headline(),
        "conclusions": conclusions(verdict),
        "picture": files.get("agreement.png"),
        "picture_width": int(figure.get_figwidth() * 145) if figure else 0,
        "details": list(details(verdict, folder)),
    }
    for name in ("verdict.html", "verdict.md"):
        files[name] = environment.get_template(f"{name}.j2").render(parts).encode()
    return files


def stale_files(verdict: Verdict, folder: Path) -> dict[Path, bytes]:
    files = {folder / name: content for name, content in render(verdict, folder).items()}
    return {p: new for p, new in files.items() if not p.is_file() or p.read_bytes() != new}


def write_verdict(verdict: Verdict, folder: Path) -> None:
    for path, content in stale_files(verdict, folder).items():
        write_atomically(path, content)
