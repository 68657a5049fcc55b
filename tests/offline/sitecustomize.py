"""Refuses and records any connection past loopback, in the tests and in all that they start."""

import ipaddress
import os
import socket
import sys
from pathlib import Path

LOG = "BAYESBENCH_TEST_CONNECTIONS"  # names the file of refusals; unset, nothing is refused


def is_loopback(host):
    name = host.decode() if isinstance(host, bytes) else host
    try:
        address = ipaddress.ip_address(name)
    except ValueError:
        return name in (None, "", "localhost")
    return address.is_loopback or address.is_unspecified


def refuse_outside(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = None if arguments[0] == socket.gethostname() else arguments[0]
    else:
        return
    if (log := os.environ.get(LOG)) and not is_loopback(host):
        # The product may survive a refusal, so the test is failed from this record.
        with Path(log).open("a") as file:
            print(host, file=file)
        raise ConnectionRefusedError(f"the tests may not reach {host}")


sys.addaudithook(refuse_outside)
