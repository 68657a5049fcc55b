"""The real openml client and our own downloader, against a stand-in server on loopback."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from bayesbench import BayesbenchError, load_dataset
from bayesbench._console import message_console
from bayesbench.data.catalog import catalog
from bayesbench.data.listed import read_remote, remote_sources
from bayesbench.data.remote import network
from bayesbench.data.remote.downloads import fetch
from bayesbench.data.single import load_single
from tests.data.stand_in import API, StandIn
from tests.studies import SMALL, command, run

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ARFF = (
    "@relation toy\n@attribute row numeric\n@attribute class {q,p}\n@attribute x {b,a,unused}\n"
    "@data\n" + "".join(f"{n},{'pq'[n % 2]},{'ab'[n % 2]}\n" for n in range(8))
)
TABLE = "key,grade,size,sick\n" + "".join(f"{n},{n % 3},{n}.5,{n % 2}\n" for n in range(8))
VARIABLES = [
    ("key", "ID", "Integer"),
    ("grade", "Feature", "Categorical"),
    ("size", "Feature", "Continuous"),
    ("sick", "Target", "Binary"),
]
CSV = "/static/public/7/data.csv"
FILES = {"openml": "/download/7", "uci": CSV}


@pytest.fixture
def server(tmp_path, monkeypatch):
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        for service in ("OPENML", "UCI", "GITHUB"):
            monkeypatch.setenv(f"BAYESBENCH_{service}_URL", server.url)
        for folder in ("XDG_CONFIG_HOME", "OPENML_CACHE_DIR", "BAYESBENCH_CACHE_DIR"):
            monkeypatch.setenv(folder, str(tmp_path / folder.lower()))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("BAYESBENCH_DATA_DIR", raising=False)
        monkeypatch.setattr(network, "_PAUSE", 0.01)
        server.add_openml(7, "toy", ARFF, row_id_attribute="row")
        server.add_uci(7, "Toy", TABLE, VARIABLES)
        server.downloads = tmp_path / "bayesbench_cache_dir" / "downloads"
        yield server
        server.closing.set()
        server.shutdown()


def test_openml_gives_declared_labels_without_ids_and_is_asked_once(server):
    data = load_dataset(openml=7)
    assert (data.name, data.classes, list(data.X)) == ("toy", ("q", "p"), ["x"])
    assert list(data.X.x.cat.categories) == ["b", "a", "unused"]
    asked = server.asked.total()
    assert load_dataset(openml=7, offline=True).fingerprint == data.fingerprint
    assert server.asked.total() == asked


def test_uci_gives_each_column_its_role(server):
    data = load_dataset(uci=7)
    assert (data.name, data.target, list(data.X)) == ("Toy", "sick", ["grade", "size"])
    assert (data.X.grade.dtype, data.X["size"][1]) == ("category", 1.5)


def test_a_suite_runs_its_tasks_on_their_own_splits(server, tmp_path):
    server.add_openml(8, "other", ARFF, ignore_attribute="row")
    # Each fold of the first task tests the class that it was not trained on.
    server.add_task(1, 7, [{0, 2, 4, 6}, {1, 3, 5, 7}], 8)
    server.add_task(2, 8, [{0, 1}, {2, 3}, {4, 5}, {6, 7}], 8)
    server.add_suite(99, [1, 2])
    results = run(SMALL | {"datasets": [{"openml_suite": 99}], "learners": ["NB"]}, tmp_path / "r")
    losses = results.folds.query("metric == 'zero_one_loss'").groupby("dataset").value.agg(list)
    assert losses.to_dict() == {"toy": [1, 1], "other": [0, 0, 0, 0]}


@pytest.mark.parametrize(
    ("service", "failure", "message", "attempts"),
    [
        ("openml", "unknown", "Unknown dataset", 0),
        ("openml", 503, "no usable answer", 3),
        ("openml", "silent", "did not answer in 4 s", 1),
        ("openml", "cut", "OpenML dataset 7", None),
        ("openml", "altered", "checksum is wrong", 3),
        ("uci", "unknown", "Dataset not found", 0),
        ("uci", 503, "status 503", 3),
        ("uci", 404, "status 404", 1),
        ("uci", "silent", "did not answer in time", 1),
        ("uci", "cut", "cut off", 3),
        ("uci", "altered", "line 9", 1),
    ],
)
def test_a_failed_download_is_explained_and_leaves_nothing(
    server, monkeypatch, service, failure, message, attempts
):
    path = FILES[service]
    if failure == "silent":
        monkeypatch.setenv("BAYESBENCH_DOWNLOAD_TIMEOUT", "4" if service == "openml" else "1")
    if failure == "altered":
        server.replies[path] = server.replies[path][:-4]
    server.failures[path] = failure
    with pytest.raises(BayesbenchError, match=message):
        load_dataset(**{service: 404 if failure == "unknown" else 7})
    assert attempts in (None, server.asked[path])
    assert [path for path in server.downloads.iterdir() if path.is_dir()] == []


def test_a_good_copy_outlives_its_server_and_a_damaged_one_is_replaced(server):
    before = load_dataset(uci=7).fingerprint
    server.failures[CSV] = 500
    assert load_dataset(uci=7).fingerprint == before
    (server.downloads / "uci-table-7" / "data.csv").write_text(TABLE[:-10])
    with pytest.raises(BayesbenchError, match="offline"):
        load_dataset(uci=7, offline=True)
    server.failures.clear()
    assert load_dataset(uci=7).fingerprint == before


@pytest.mark.parametrize("service", FILES)
def test_four_processes_download_once(server, service, tmp_path):
    config = tmp_path / "a.yaml"
    config.write_text(f"{{datasets: [{{{service}: 7}}], learners: [NB]}}")
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda _: command("datasets", "fetch", config), range(4)))
    assert [done.stdout.lower() for done in runs] == ["toy: ok, 8 rows\n"] * 4
    assert server.asked[FILES[service]] == 1


def test_a_catalog_name_tries_its_sources_in_order(server):
    """A wrong table at OpenML is passed over, and UCI's bare rows get the catalog's names."""
    server.add_openml(187, "wine", ARFF)
    rows = "".join(f"{n % 3 + 1}," + ",".join([str(n)] * 13) + "\n" for n in range(178))
    server.add_uci(109, "Wine", files={"wine.data": rows})
    data = load_dataset("wine")
    assert [data.target, *data.X] == list(catalog()["wine"].columns())
    assert data.y[:4].tolist() == ["1", "2", "3", "1"] and "differs" in data.notes[0]
    paths = list(server.asked)
    assert paths[0] == f"{API}/data/187" and paths[-1].endswith("wine.zip")


def test_the_public_file_is_the_last_source(server):
    listing = catalog()["volcanoes"]
    [(source, _)] = remote_sources(listing)
    with pytest.raises(BayesbenchError, match=r"status 404.*datasets fetch volcanoes"):
        load_dataset("volcanoes")
    lines, columns = [], listing.columns()
    for name, kind in columns.items():
        declared = "real" if kind == "numeric" else "{" + ",".join(kind) + "}"
        lines.append(f"@attribute {name} {declared}")
    lines.append("@data")
    for row in range(listing.rows):
        lines.append(",".join("1" if k == "numeric" else k[row % len(k)] for k in columns.values()))
    path = f"/{source.repository}/{source.revision}/{source.files[0]}"
    server.replies[path] = "\n".join(lines).encode()
    assert len(load_dataset("volcanoes")) == listing.rows


def test_a_dataset_that_cannot_be_had_costs_only_its_own_cells(server, tmp_path):
    results = run(SMALL | {"datasets": [{"uci": 404}, {"uci": 7}]}, tmp_path / "r")
    assert set(results.summary.dataset) == {"Toy"}
    assert [failure["dataset"] for failure in results.failures] == ["uci-404"]
    assert server.asked["/api/dataset?id=404"] == 1


@pytest.mark.network
@pytest.mark.parametrize("name", [name for name in catalog() if remote_sources(catalog()[name])])
def test_every_live_source_has_the_listed_shape(name, tmp_path, monkeypatch):
    monkeypatch.setenv("BAYESBENCH_CACHE_DIR", str(tmp_path))
    monkeypatch.delenv("BAYESBENCH_DATA_DIR", raising=False)
    listing = catalog()[name]
    with network.Downloader(message_console()) as live:
        for source, hints in remote_sources(listing):
            read_remote(source, listing, hints, fetch(source, live, lambda folder: None))
        assert len(load_single(name, {}, live, name)) == listing.rows
