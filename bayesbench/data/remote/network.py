"""The one door to the network: deadlines, bounded retries and progress bars."""

import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from rich.console import Console

from bayesbench.errors import BayesbenchError, Unavailable

ATTEMPTS = 3
_PAUSE = 0.5  # seconds before the second attempt, and twice that before the third
_SILENCE = 30.0  # seconds without a byte
_MAX_BYTES = 8 * 2**30


class Unreachable(Unavailable):
    """The service as a whole does not answer, so it is not asked again in this run."""


class Downloader:
    """The downloads of one command."""

    def __init__(self, console: Console, offline: bool = False) -> None:
        self.console, self.offline = console, offline
        self.failed: dict[str, str] = {}  # source: why
        self._down: dict[str, str] = {}  # service: why
        self._child: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._end_child()

    @property
    def deadline(self) -> float:
        """Seconds for one download, its retries included."""
        given = os.environ.get("BAYESBENCH_DOWNLOAD_TIMEOUT") or "600"
        try:
            if 0 < float(given) < math.inf:
                return float(given)
        except ValueError:
            pass
        raise BayesbenchError(f"BAYESBENCH_DOWNLOAD_TIMEOUT is '{given}'. Set it to seconds.")

    def get(self, url: str, path: Path, title: str) -> None:
        import requests
        import urllib3

        service = urlsplit(url).netloc
        ends = time.monotonic() + self.deadline
        with self._using(service, title) as advance:
            for attempt in range(1, ATTEMPTS + 1):
                try:
                    return _stream(url, path, ends, advance)
                except requests.HTTPError as error:
                    status = error.response.status_code if error.response is not None else 500
                    failure = Unavailable(f"{service} answered with status {status}")
                    if status < 500 and status != 429:
                        break
                except (requests.Timeout, urllib3.exceptions.TimeoutError):
                    failure = Unreachable(f"{service} did not answer in time")
                except requests.ConnectionError:
                    failure = Unreachable(f"{service} cannot be reached")
                except (requests.RequestException, urllib3.exceptions.HTTPError):
                    failure = Unavailable(f"the download from {service} was cut off")
                if attempt == ATTEMPTS or time.monotonic() + _PAUSE * attempt >= ends:
                    break
                time.sleep(_PAUSE * attempt)
            raise failure

    def call(self, service: str, title: str, function: Callable[..., Any], *arguments: Any) -> Any:
        """Run a client that has no time-out of its own in a child process, which can be killed."""
        from concurrent.futures import TimeoutError as TooLate

        from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

        with self._using(service, title):
            self._child = self._child or ProcessPoolExecutor(1)
            try:
                self._child.submit(function, None).result(
                    120
                )  # its import is not the server's time
                return self._child.submit(function, *arguments).result(self.deadline)
            except TooLate:
                self._end_child()
                raise Unreachable(f"{service} did not answer in {self.deadline:g} s") from None
            except BrokenProcessPool:
                self._end_child()
                raise Unavailable(f"the client of {service} died") from None

    @contextmanager
    def _using(self, service: str, title: str) -> Iterator[Callable[[int, int | None], None]]:
        from rich import progress

        if service in self._down:
            raise Unavailable(self._down[service])
        columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn(24)
        bar = progress.Progress(
            *columns,
            progress.DownloadColumn(),
            progress.TimeElapsedColumn(),
            console=self.console,
            transient=True,
            disable=not self.console.is_terminal,
        )
        task = bar.add_task(title, total=None)
        self.console.print(f"Downloading {title}.")
        try:
            if not bar.disable:
                bar.start()
            yield lambda done, total: bar.update(task, completed=done, total=total)
        except Unreachable as error:
            self._down[service] = str(error)
            raise
        finally:
            if not bar.disable:
                bar.stop()

    def _end_child(self) -> None:
        if self._child:
            self._child.shutdown(wait=True, kill_workers=True)
            self._child = None


def _stream(url: str, path: Path, ends: float, advance: Callable[[int, int | None], None]) -> None:
    import requests

    patience = max(min(_SILENCE, ends - time.monotonic()), 0.01)
    with requests.get(url, stream=True, timeout=patience) as reply, path.open("wb") as file:
        reply.raise_for_status()
        # read1 gives what has come, so that a server that trickles cannot outlast the deadline.
        while block := reply.raw.read1(1 << 16, decode_content=True):
            file.write(block)
            advance(reply.raw.tell(), _declared_size(reply.headers.get("Content-Length", "")))
            if time.monotonic() > ends or file.tell() > _MAX_BYTES:
                raise Unavailable(f"the download from {urlsplit(url).netloc} took too long")


def _declared_size(header: str) -> int | None:
    return int(header) if header.isdigit() else None
