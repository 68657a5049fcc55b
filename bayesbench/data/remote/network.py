"""The one door to the network: deadlines, bounded retries and progress bars."""

import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from rich.console import Console

from bayesbench.errors import BayesbenchError, Unavailable

_ATTEMPTS = 3
_PAUSE = 0.5  # the second attempt follows at once, and the third after twice these seconds
_SILENCE = 30.0  # seconds without a byte
_MAX_BYTES = 8 * 2**30
_TOO_SLOW = "the download took too long; BAYESBENCH_DOWNLOAD_TIMEOUT sets the seconds allowed"


Advance = Callable[[int, int | None], None]


class Unreachable(Unavailable):
    """A fault that may well be the whole service's, and not one dataset's."""


class Unusable(Unavailable):
    """The dataset cannot be had, though neither its id nor the network is at fault."""


class Downloader:
    """The downloads of one command. It may be entered again, and remembers what failed."""

    def __init__(self, console: Console, offline: bool = False) -> None:
        self.console, self.offline = console, offline
        self.failed: dict[str, Unavailable] = {}  # a source's title: why
        self._down: dict[str, str] = {}  # service: why
        self._working: set[str] = set()  # the services that delivered since they last failed
        self._child: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._end_child()

    @property
    def deadline(self) -> float:
        """Return the seconds allowed for one download, its retries included."""
        given = os.environ.get("BAYESBENCH_DOWNLOAD_TIMEOUT") or "600"
        try:
            if 0 < float(given) < math.inf:
                return float(given)
        except ValueError:
            pass
        raise BayesbenchError(f"BAYESBENCH_DOWNLOAD_TIMEOUT is '{given}'. Set it to seconds.")

    @contextmanager
    def using(self, service: str) -> Iterator[None]:
        """Give up a service that fails. One that has been delivering gets one more chance."""
        if service in self._down:
            raise Unavailable(self._down[service])
        try:
            yield
        except Unreachable as error:
            if service not in self._working:
                self._down[service] = str(error)
                self.console.print(f"{service} is not asked again in this run: {error}.")
            self._working.discard(service)
            raise
        self._working.add(service)

    def get(self, url: str, path: Path, title: str) -> None:
        with self._progress(title) as advance:
            _get(url, path, advance, self.deadline)

    def call(self, title: str, client: Callable[..., None], *arguments: Any) -> None:
        """Run a client in a child process, which can be killed at the deadline.

        It is given the seconds of silence to bear, then the arguments; or None, to get ready.
        """
        from joblib.externals.loky import BrokenProcessPool

        with self._progress(title):
            self._child = self._child or _start_child()
            try:
                self._child.submit(client, None).result(120)  # imports are not the server's time
                answer = self._child.submit(client, min(_SILENCE, self.deadline), *arguments)
                answer.result(self.deadline + 1)  # time to report a silence itself
            except TimeoutError:
                self._end_child()
                raise Unavailable(_TOO_SLOW) from None
            except BrokenProcessPool:
                self._end_child()
                raise Unavailable("the process that downloads it died") from None

    @contextmanager
    def _progress(self, title: str) -> Iterator[Advance]:
        from rich import progress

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
        with nullcontext() if bar.disable else bar:
            yield lambda done, total: bar.update(task, completed=done, total=total)

    def _end_child(self) -> None:
        if self._child:
            self._child.shutdown(wait=True, kill_workers=True)
            self._child = None


@contextmanager
def explained(host: str) -> Iterator[None]:
    """Turn the errors of `requests` into ours, which say whether the service is down."""
    import requests
    import urllib3

    try:
        yield
    except requests.HTTPError as error:
        status = error.response.status_code if error.response is not None else 500
        kind = Unreachable if status >= 500 or status == 429 else Unavailable
        raise kind(f"{host} answered with status {status}") from None
    except (requests.Timeout, urllib3.exceptions.TimeoutError):
        raise Unreachable(f"{host} did not answer in time") from None
    except requests.ConnectionError:
        raise Unreachable(f"{host} cannot be reached") from None
    except (requests.RequestException, urllib3.exceptions.HTTPError):
        raise Unavailable(f"the download from {host} was cut off") from None


def _start_child() -> Any:
    from joblib.externals.loky import ProcessPoolExecutor

    return ProcessPoolExecutor(1)


def retrying_get(patience: float, **options: Any) -> Callable[..., Any]:
    """Return a `requests.get` that retries a failed connection, or a server that is in trouble.

    A server that is silent for `patience` seconds is not waited for twice.
    """
    import requests
    from urllib3 import Retry

    retry = Retry(
        _ATTEMPTS - 1,
        read=False,
        status_forcelist=[429, *range(500, 600)],
        backoff_factor=_PAUSE,
        raise_on_status=False,
        respect_retry_after_header=False,  # it may ask for longer than the deadline
    )
    session = requests.Session()
    for scheme in ("http://", "https://"):
        session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
    return partial(session.request, "GET", timeout=(patience / _ATTEMPTS, patience), **options)


def _get(url: str, path: Path, advance: Advance, deadline: float) -> None:
    ends = time.monotonic() + deadline
    with (
        explained(urlsplit(url).netloc),
        retrying_get(min(_SILENCE, deadline))(url, stream=True) as reply,
        path.open("wb") as file,
    ):
        reply.raise_for_status()
        size = reply.headers.get("Content-Length", "")
        # read1 gives what has come, so that a server that trickles cannot outlast the deadline.
        while block := reply.raw.read1(1 << 16, decode_content=True):
            file.write(block)
            advance(reply.raw.tell(), int(size) if size.isdigit() else None)
            if time.monotonic() > ends:
                raise Unavailable(_TOO_SLOW)
            if file.tell() > _MAX_BYTES:
                raise Unavailable(f"the file is larger than {_MAX_BYTES >> 30} GiB")
