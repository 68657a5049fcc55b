"""Files on GitHub that are laid out otherwise than their listings."""

import io
import zipfile

import pytest

from bayesbench import BayesbenchError
from bayesbench.data.catalog import Listing
from bayesbench.data.listed import read_remote, remote_sources
from bayesbench.data.remote.network import Downloader
from bayesbench.support.console import message_console
from tests.data.stand_in import StandIn

COLUMNS = {"x": "numeric", "y": "numeric", "class": ["p", "q"]}


@pytest.fixture
def read(tmp_path, monkeypatch):
    def read(content, **hints):
        hints |= {"github": "a/b", "revision": "c", "files": ["the file"], "header": 0}
        listing = Listing("toy", rows=2, attributes=2, classes=2, sources=[hints])
        [(source, _)] = remote_sources(listing)
        with StandIn() as server, Downloader(message_console()) as downloader:
            for variable, value in server.variables.items():
                monkeypatch.setenv(variable, value)
            server.replies["/a/b/c/the%20file"] = content
            source.download(tmp_path, downloader)
        return [c.values.tolist() for c in read_remote(source, listing, hints, tmp_path).columns]

    monkeypatch.setattr(Listing, "columns", lambda _: COLUMNS)
    return read


def zipped(**files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            archive.writestr(f"folder/{name}", text)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("content", "hints"),
    [
        (b"1.5,q,3\n2.5,p,4\n", {"class_at": 2}),
        (b"1.5,3,0,1\n2.5,4,1,0\n", {"class_flags": ["p", "q"]}),
        (b"1,1,outcome\n1.5,3,q\n2.5,4,p\n", {"title_lines": 1}),
        (zipped(part="0,0,p\n", full="1.5,3,q\n2.5,4,p\n"), {"member": "full"}),
    ],
    ids=["class_at", "class_flags", "title_lines", "member"],
)
def test_each_layout_gives_the_listed_columns(read, content, hints):
    assert read(content, **hints) == [[1.5, 2.5], [3, 4], [1, 0]]


def test_a_row_with_two_flags_is_refused(read):
    with pytest.raises(BayesbenchError, match="does not mark one of 2 classes"):
        read(b"1.5,3,1,1\n2.5,4,1,0\n", class_flags=["p", "q"])
