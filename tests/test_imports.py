"""No modules import each other in a circle, and packages import one way."""

import ast
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name

import pytest

import bayesbench
from bayesbench import learners, migrations
from bayesbench.config.report import ITEMS
from bayesbench.support.paths import PACKAGE

# Each may import those before it. "" is the package's own `__init__.py`. migrations.py has no
# place: it serves several packages and imports from several, so only circles are forbidden to it.
ORDER = [
    *("errors", "support", "usercode", "protocols", "metrics", "config", "data", "preprocess"),
    *("counts", "learners", "workers", "storage", "planning", "stats", "report", "experiment"),
    *("comparison", "artifact", "papers", "api", "", "cli", "__main__"),
]
# Tables of names and parameters, by which earlier packages check what a user wrote.
TABLES = {"bayesbench.learners.registry", "bayesbench.learners.specs"}
TABLES |= {"bayesbench.preprocess.cuts", "bayesbench.preprocess.preparation"}
IMPORTERS = {"import_module", "resolve_name", "__import__"}

SOURCES = {
    ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts): file.read_text("utf-8")
    for file in PACKAGE.rglob("*.py")
}
MODULES = {name.removesuffix(".__init__") for name in SOURCES}
# These packages hand out names from other modules. The version is a constant, and needs none.
LAZY_NAMES = {
    "bayesbench": bayesbench._HOMES | {"__version__": ""},
    "bayesbench.learners": learners._HOMES,
}
# What each module that imports by name may import, from the table that feeds it.
BY_NAME = {
    "bayesbench": [*bayesbench._HOMES.values(), "bayesbench.counts", "bayesbench.learners"],
    "bayesbench.learners": list(learners._HOMES.values()),
    "bayesbench.learners.registry": [
        name for name in SOURCES if name.endswith(".specs") and name.count(".") == 3
    ],
    "bayesbench.migrations": list(migrations.MOVED.values()),
    "bayesbench.report.contents": [f"bayesbench.report.items.{k.builder}" for k in ITEMS.values()],
    # These two import what a user names.
    "bayesbench.usercode.in_memory": [],
    "bayesbench.usercode.loading": [],
}


def import_graph(sources):
    """Return the modules of ours that each imports, in any place and for any purpose."""
    graph = {}
    for name, source in sources.items():
        module = name.removesuffix(".__init__")
        targets = [target.partition(":")[0] for target in BY_NAME.get(module, [])]
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                targets += [alias.name for alias in node.names if alias.name != "bayesbench"]
            elif isinstance(node, ast.ImportFrom):
                base = resolve_name("." * node.level + (node.module or ""), name.rpartition(".")[0])
                targets += [home_of(base, alias.name) for alias in node.names]
            elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "bayesbench":
                targets.append(home_of("bayesbench", node.attr))
            elif {getattr(node, "id", ""), getattr(node, "attr", "")} & IMPORTERS:
                assert module in BY_NAME, f"{module} imports by name. Add its table to BY_NAME."
        graph[module] = {target for target in targets if target.split(".")[0] == "bayesbench"}
        assert graph[module] <= MODULES, f"{module} imports {graph[module] - MODULES}"
    return graph


def home_of(base, name):
    """Return the module that `from base import name` needs."""
    if f"{base}.{name}" in MODULES:
        return f"{base}.{name}"
    return LAZY_NAMES.get(base, {}).get(name, base)


def circle(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return []


def backward_imports(graph):
    def place(module):
        return ORDER.index(module.partition(".")[2].partition(".")[0])

    return [
        f"{module} imports {target}"
        for module, targets in graph.items()
        for target in sorted(targets - TABLES)
        if "bayesbench.migrations" not in (module, target) and place(target) > place(module)
    ]


def with_import(module, lines):
    """Return the graph as it would be if the module ended in these lines."""
    return GRAPH | import_graph({module: SOURCES[module] + lines})


GRAPH = import_graph(SOURCES)


def test_no_modules_import_each_other_in_a_circle():
    assert circle(GRAPH) == []


def test_packages_import_one_way():
    assert backward_imports(GRAPH) == []


@pytest.mark.parametrize(
    ("module", "lines"),
    [
        ("bayesbench.errors", "import bayesbench.migrations"),
        ("bayesbench.learners.base", "def f():\n    from .naive.nb import NB"),
        ("bayesbench.learners.naive.nb", "from bayesbench.learners import make_learner"),
        ("bayesbench.report.items.scatter", "from bayesbench.report import contents"),
    ],
)
def test_a_planted_circle_is_found(module, lines):
    assert module in circle(with_import(module, lines))


def test_a_planted_backward_import_is_found():
    graph = with_import("bayesbench.stats.ranks", "import bayesbench.report.style")
    assert "bayesbench.stats.ranks imports bayesbench.report.style" in backward_imports(graph)


def test_an_import_by_name_needs_its_table():
    with pytest.raises(AssertionError, match="Add its table"):
        with_import("bayesbench.errors", "importlib.import_module(name)")
