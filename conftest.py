"""Settings for all tests, the doctests too."""

import os
from collections.abc import Iterator
from pathlib import Path

import hypothesis
import pytest

from tests.offline import sitecustomize as offline

ROOT = Path(__file__).parent
REFERENCE_DATA = ROOT.parent / "shared" / "data"

# Before anything of ours is imported: a test run leaves the user's own cache alone.
os.environ["BAYESBENCH_CACHE_DIR"] = str(ROOT / ".cache")
if REFERENCE_DATA.is_dir() and not os.environ.get("BAYESBENCH_DATA_DIR"):
    os.environ["BAYESBENCH_DATA_DIR"] = str(REFERENCE_DATA)

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--fail-on-skip", action="store_true", help="count a skip as a failure")


@pytest.fixture(scope="session", autouse=True)
def connection_log(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Path:
    """Session-wide, so that the guard also covers fixtures that outlive a test."""
    log = tmp_path_factory.mktemp("offline") / "refused.txt"
    if request.config.getoption("markexpr") in ("network", "install"):
        return log  # these are asked for by name, and need the services or a package index
    search_path = [str(Path(offline.__file__).parent), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, search_path))
    os.environ[offline.LOG] = str(log)
    os.environ["NO_PROXY"] = os.environ["no_proxy"] = "*"  # a proxy on loopback leads outside
    return log


@pytest.fixture(autouse=True)
def loopback_only(connection_log: Path) -> Iterator[None]:
    yield
    if connection_log.exists():
        hosts = set(connection_log.read_text().split())
        connection_log.unlink()
        pytest.fail(f"The test tried to reach {', '.join(sorted(hosts))}.")


def pytest_sessionfinish(session: pytest.Session) -> None:
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--fail-on-skip") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("Tests were skipped, and --fail-on-skip forbids that.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
