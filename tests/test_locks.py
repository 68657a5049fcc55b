"""Locks on a file system without `flock`, such as Lustre mounted without that option."""

import errno
import os
import subprocess
import sys

import pytest

from bayesbench import BayesbenchError
from bayesbench.storage.store import open_store

fcntl = pytest.importorskip("fcntl", reason="Windows does not lock by flock")
pytestmark = pytest.mark.filterwarnings("ignore:flock not supported")

KILLED = """
import errno, fcntl, os, pathlib, sys
from bayesbench.storage.store import open_store

def flock(*_):
    raise OSError(errno.ENOSYS, "Function not implemented")

fcntl.flock = flock
with open_store(pathlib.Path(sys.argv[1]), to_write=True):
    os._exit(9)
"""


@pytest.fixture(autouse=True)
def without_flock(monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))

    monkeypatch.setattr(fcntl, "flock", flock)


def assert_one_writer_at_a_time(folder):
    with open_store(folder, to_write=True):
        for _ in range(2):  # a refused run must not take the lock away
            with (
                pytest.raises(BayesbenchError, match="another run is using"),
                open_store(folder, to_write=True),
            ):
                pass


def test_a_second_run_on_a_folder_is_refused(tmp_path):
    assert_one_writer_at_a_time(tmp_path)


def test_a_killed_run_does_not_keep_its_folder(tmp_path):
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path]).returncode == 9
    assert_one_writer_at_a_time(tmp_path)
