import pytest

from bayesbench import load_dataset


@pytest.fixture
def load(tmp_path):
    def load(content, name="d.csv", **keys):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_dataset(tmp_path / name, **keys)

    return load
