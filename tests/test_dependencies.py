"""What the package imports is declared, and what is declared is pinned."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def names(requirements):
    return {re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", line)[0]).lower() for line in requirements}


EXTRAS = [lines for name, lines in PROJECT["optional-dependencies"].items() if name != "dev"]
DECLARED = names(line for lines in (PROJECT["dependencies"], *EXTRAS) for line in lines)


def imported_modules():
    for file in (ROOT / "bayesbench").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


def test_every_third_party_import_is_declared():
    tops = {module.partition(".")[0] for module in imported_modules()}
    standard = sys.stdlib_module_names | {"annotationlib"}  # which came with Python 3.14
    third_party = tops - standard - {"bayesbench"}
    providers = packages_distributions()
    assert "numpy" in third_party
    assert {top for top in third_party if not names(providers.get(top, [top])) & DECLARED} == set()


def test_every_dependency_is_pinned():
    lines = (ROOT / "constraints.txt").read_text("utf-8").splitlines()
    assert DECLARED - names(line for line in lines if "==" in line) == set()
