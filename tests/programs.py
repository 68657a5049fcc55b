"""pdflatex and Chromium, which judge the reports as a reader's own tools would."""

import os
import re
import shutil
import subprocess

import pytest

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
needs_browser = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")

PREAMBLE = (
    "\\documentclass{article}\n\\usepackage{booktabs,longtable,graphicx}\n\\begin{document}\n"
)
_QUIET = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


def pdflatex(folder, body=None, name="paper"):
    """The log. Nothing may pass the margin or the foot of the page."""
    if body is not None:
        (folder / f"{name}.tex").write_text(f"{PREAMBLE}{body}\n\\end{{document}}\n", "utf-8")
    line = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", name]
    done = subprocess.run(line, cwd=folder, capture_output=True, errors="replace", timeout=200)
    assert done.returncode == 0, done.stdout[-2000:]
    assert not re.findall(r"(?s)(?:Overfull \\hbox|Float too large).{0,300}", done.stdout)
    return done.stdout


def in_browser(page, script, folder, width=1200):
    """What the script returns, run at the end of the page. An error on the page is a failure."""
    watch = "<script>const errors = []; onerror = message => errors.push(message);</script>"
    probe = (
        f"<script>onload = () => document.title = errors.join() + (() => {{{script}}})()</script>"
    )
    text = page.read_text("utf-8").replace("<head>", f"<head>{watch}")
    (folder / "probe.html").write_text(text.replace("</body>", f"{probe}</body>"), "utf-8")
    line = ["chromium", *_QUIET, f"--user-data-dir={folder / 'profile'}"]
    line += [f"--window-size={width},900"]
    line += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    line += ["--dump-dom", (folder / "probe.html").as_uri()]
    done = subprocess.run(line, capture_output=True, encoding="utf-8", timeout=200)
    return re.search(r"<title>(.*?)</title>", done.stdout)[1]
