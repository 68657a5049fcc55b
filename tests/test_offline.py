"""The guard is shown events, so that these tests open no connection even if it is broken."""

import os
import subprocess
import sys

import pytest

from tests.offline.sitecustomize import LOG

EVENT = "import sys; sys.audit('socket.getaddrinfo', 'service.invalid', 443, 0, 0, 0)"


@pytest.mark.parametrize("event", ["socket.connect", "socket.sendto"])
def test_an_outside_address_is_refused_and_recorded(tmp_path, monkeypatch, event):
    monkeypatch.setenv(LOG, str(tmp_path / "log"))
    sys.audit(event, None, ("127.0.0.1", 80))
    with pytest.raises(ConnectionRefusedError):
        sys.audit(event, None, ("192.0.2.1", 80))
    assert (tmp_path / "log").read_text() == "192.0.2.1\n"


def test_a_process_that_a_test_starts_is_guarded_too(tmp_path):
    variables = os.environ | {LOG: str(tmp_path / "log")}
    done = subprocess.run([sys.executable, "-c", EVENT], env=variables, capture_output=True)
    assert done.returncode == 1 and (tmp_path / "log").read_text() == "service.invalid\n"
