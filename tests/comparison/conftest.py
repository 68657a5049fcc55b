import pytest

from bayesbench.comparison.reading import read_table
from bayesbench.comparison.roles import Overrides


@pytest.fixture
def read(tmp_path):
    def reading(text, **flags):
        (tmp_path / "t.txt").write_text(text, "utf-8")
        return read_table(tmp_path / "t.txt", Overrides(**flags))

    return reading
