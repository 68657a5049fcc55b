import pytest

from bayesbench.support import source
from tests.studies import write


def test_a_library_that_is_installed_beside_the_package_is_not_walked(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "PACKAGE", tmp_path / "bayesbench")
    write(tmp_path / "bayesbench/first.py", "import library\nimport bayesbench.second\n")
    write(tmp_path / "bayesbench/second.py", "x = 1")
    write(tmp_path / "library.py", "x = 1")
    before = source.own_digest("bayesbench.first")
    write(tmp_path / "library.py", "x = 2")
    assert source.own_digest("bayesbench.first") == before
    write(tmp_path / "bayesbench/second.py", "x = 2")
    assert source.own_digest("bayesbench.first") != before


@pytest.mark.parametrize(
    ("edited", "is_same"),
    [
        ('def f(x):\n    """Adds."""\n\n    return (x + 1)  # one', True),
        ("def f(x): return x + 1.0", False),
        ("def f(x): return x + True", False),
        ("def f(x=None): return x + 1", False),
    ],
)
def test_only_a_change_of_code_changes_its_digest(tmp_path, edited, is_same):
    first, second = ({tmp_path: text.encode()} for text in ("def f(x): return x + 1", edited))
    assert (source.code_digest(first) == source.code_digest(second)) == is_same


@pytest.mark.parametrize(
    ("line", "reached", "spared"),
    [
        ("from bayesbench.learners import NominalLearner", "binning.py", "tan.py"),
        ("from bayesbench.learners import TAN", "tan.py", "c45.py"),
        ("from bayesbench import make_learner", "c45.py", "latex.py"),
        ("import bayesbench", "discretizer.py", "latex.py"),
    ],
)
def test_an_import_of_a_public_name_leads_to_its_code(tmp_path, line, reached, spared):
    sources, _ = source.follow_imports([write(tmp_path / "mine.py", line)])
    names = {file.name for file in sources}
    assert reached in names and spared not in names
