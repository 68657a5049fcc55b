"""The real openml client and our own downloader, against a stand-in server on loopback."""

import gzip
import re
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from filelock import FileLock

from bayesbench import BayesbenchError, load_dataset
from bayesbench.data.assemble import assemble
from bayesbench.data.catalog import catalog
from bayesbench.data.listed import read_remote, remote_sources
from bayesbench.data.remote import network
from bayesbench.data.remote.downloads import fetch
from bayesbench.support.console import message_console
from tests.data.stand_in import API, StandIn
from tests.reference import DATA, needs_reference
from tests.studies import SMALL, bayesbench, command, run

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


@pytest.fixture(scope="module")
def client_process():
    """One for all tests, since importing the client takes longer than any of them."""
    with network._start_child() as child:
        yield SimpleNamespace(submit=child.submit, shutdown=lambda **_: None)


@pytest.fixture
def server(tmp_path, monkeypatch, client_process, request):
    with StandIn() as server:
        for variable, value in server.variables.items():
            monkeypatch.setenv(variable, value)
        for folder in ("XDG_CONFIG_HOME", "OPENML_CACHE_DIR", "BAYESBENCH_CACHE_DIR"):
            monkeypatch.setenv(folder, str(tmp_path / folder.lower()))
        if getattr(request, "param", None) != "own process":
            monkeypatch.setattr(network, "_start_child", lambda: client_process)
        monkeypatch.delenv("BAYESBENCH_DATA_DIR", raising=False)
        monkeypatch.setattr(network, "_PAUSE", 0.01)
        server.add_openml(7, "toy", ARFF, row_id_attribute="row")
        server.add_uci(7, "Toy", TABLE, VARIABLES)
        server.downloads = tmp_path / "bayesbench_cache_dir" / "downloads"
        yield server


def reference_text(name):
    return gzip.decompress((DATA / f"{name}.arff.gz").read_bytes()).decode()


def publish(server, name):
    """Put the reference file where the catalog expects it on GitHub."""
    source, _ = remote_sources(catalog()[name])[-1]
    path = f"/{source.repository}/{source.revision}/{source.files[0]}"
    server.replies[path] = reference_text(name).encode()
    return path


def asked_of_openml(server):
    return sum(times for path, times in server.asked.items() if path.startswith(API))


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
    ("keys", "missing", "message"),
    [
        ({"sizes": (2, 3, 4), "type_id": 3}, "", "learning-curve task, with 3 .*{openml: 7}"),
        ({"type_id": 2}, "", "not a classification task"),
        ({"type_id": 4}, "", "not a classification task"),
        ({}, "/splits/1", r"does not serve its splits \(status 404"),
        ({}, "/download/7", r"does not serve its ARFF file \(status 404"),
    ],
)
def test_a_task_that_cannot_be_run_is_refused_with_the_cause(server, keys, missing, message):
    server.add_task(1, 7, [{0, 1, 2, 3}, {4, 5, 6, 7}], 8, **keys)
    server.failures[missing] = 404
    with pytest.raises(BayesbenchError, match=message):
        load_dataset(openml_task=1)


def test_a_learning_curve_task_is_not_taken_from_an_older_cache(server):
    server.add_task(1, 7, [{0, 1, 2, 3}, {4, 5, 6, 7}], 8, sizes=(2,))
    load_dataset(openml_task=1)
    [folder] = (file.parent for file in server.downloads.glob("*/splits.npy"))
    folder.rename(server.downloads / "openml-task-1")
    server.add_task(1, 7, [{0, 1, 2, 3}, {4, 5, 6, 7}], 8, sizes=(2, 4), type_id=3)
    with pytest.raises(BayesbenchError, match="learning-curve task"):
        load_dataset(openml_task=1)


def test_a_missing_arff_file_leads_to_the_parquet_file(server):
    server.add_openml(7, "toy", ARFF, parquet_url=f"{server.url}/7.pq")
    del server.replies["/download/7"]
    with pytest.raises(BayesbenchError, match="does not serve its ARFF file") as refusal:
        load_dataset(openml=7)
    assert f"download {server.url}/7.pq and name it by `path`" in str(refusal.value)


@pytest.mark.parametrize("content_type", ["text/plain", "text/plain; charset=utf-8"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_openmls_file_is_read_in_its_own_encoding(server, encoding, content_type):
    server.content_type = content_type
    text = ARFF.replace("unused", "café")
    server.add_openml(7, "toy", text, encoding=encoding, row_id_attribute="row")
    data = load_dataset(openml=7)
    assert list(data.X.x.cat.categories) == ["b", "a", "café"]
    assert any("read as cp1252" in note for note in data.notes) == (encoding == "cp1252")


def test_a_file_in_no_known_encoding_is_refused_at_once(server):
    server.add_openml(7, "toy", ARFF.replace("unused", "ťuk"), encoding="cp1250")
    with pytest.raises(BayesbenchError, match=r"not UTF-8.*name it by `path`, with `encoding`"):
        load_dataset(openml=7)
    assert server.asked["/download/7"] == 1


@pytest.mark.parametrize(
    ("status", "said"),
    [("active", []), ("deactivated", ["deactivated"]), ("in_preparation", ["in preparation"])],
)
def test_a_version_that_is_not_active_is_noted(server, status, said):
    server.add_openml(7, "toy", ARFF, row_id_attribute="row", status=status)
    server.add_task(1, 7, [{0, 1, 2, 3}, {4, 5, 6, 7}], 8)
    for keys in ({"openml": 7}, {"openml": 7, "offline": True}, {"openml_task": 1}):
        assert re.findall(r"the data as ([\w ]+)", " ".join(load_dataset(**keys).notes)) == said


@pytest.mark.parametrize(
    ("service", "failure", "message", "attempts"),
    [
        ("openml", "unknown", "Unknown dataset", 0),
        ("openml", 503, "status 503", 3),
        ("openml", 404, "status 404", 1),
        ("openml", "silent", "did not answer in time", 1),
        ("openml", "cut", "OpenML dataset 7.*cut off", 1),
        ("openml", "altered", "checksum is wrong", 1),
        ("uci", "unknown", "Dataset not found", 0),
        ("uci", 503, "status 503", 3),
        ("uci", 404, "status 404", 1),
        ("uci", "silent", "did not answer in time", 1),
        ("uci", "slow", "took too long", 1),
        ("uci", "cut", "cut off", 1),
        ("uci", "altered", "line 9", 1),
    ],
)
def test_a_failed_download_is_explained_and_leaves_nothing(
    server, monkeypatch, service, failure, message, attempts
):
    path = FILES[service]
    if failure == "silent":
        monkeypatch.setattr(network, "_SILENCE", 1)
    if failure == "slow":
        monkeypatch.setenv("BAYESBENCH_DOWNLOAD_TIMEOUT", "0.8")
    if failure == "altered":
        server.replies[path] = server.replies[path][:-4]
    server.failures[path] = failure
    with pytest.raises(BayesbenchError, match=message):
        load_dataset(**{service: 404 if failure == "unknown" else 7})
    assert server.asked[path] == attempts
    kept = {path.name for path in server.downloads.iterdir() if path.is_dir()}
    assert kept <= {"openml-dataset-7-name", "uci-entry-7"}


@pytest.mark.parametrize("server", ["own process"], indirect=True)
@pytest.mark.slow
def test_a_slow_download_is_ended_and_costs_no_other(server, monkeypatch, tmp_path):
    monkeypatch.setenv("BAYESBENCH_DOWNLOAD_TIMEOUT", "2")
    server.add_openml(8, "other", ARFF)
    server.failures["/download/7"] = "slow"
    datasets = [{"openml": 7, "name": "slow"}, {"openml": 8, "name": "other"}]
    results = run(SMALL | {"datasets": datasets, "learners": ["NB"]}, tmp_path / "r")
    assert set(results.summary.dataset) == {"other"}
    assert "took too long" in results.failures[0]["reason"]


@pytest.mark.parametrize(("failing", "had"), [([1], {2, 3}), ([1, 2], set())])
def test_a_service_that_was_delivering_is_given_up_at_the_second_failure(
    server, tmp_path, failing, had
):
    for id in (1, 2, 3):
        server.add_uci(id, f"set{id}", TABLE, VARIABLES)
    server.failures = {f"/static/public/{id}/data.csv": 503 for id in failing}
    config = tmp_path / "a.yaml"
    config.write_text("{datasets: [{uci: 1}, {uci: 2}, {uci: 3}], learners: [NB]}")
    fetched = bayesbench("datasets", "fetch", config).stdout
    assert set(map(int, re.findall(r"set(\d): ok", fetched))) == had
    assert server.asked["/static/public/3/data.csv"] == (3 in had)


@needs_reference
@pytest.mark.parametrize(("failure", "attempts"), [(503, 3), ("silent", 1)])
@pytest.mark.slow
def test_a_paper_waits_for_openml_once(server, monkeypatch, tmp_path, failure, attempts):
    """Its studies ask for other datasets, so each would find out for itself."""
    monkeypatch.setattr(network, "_SILENCE", 1)
    server.failures[API] = failure
    publish(server, "iris")
    done = bayesbench("replicate", "kdf", "ande", "--max-rows", 180, "--dry-run", "--out", tmp_path)
    assert asked_of_openml(server) == attempts
    missing = set(re.findall(r"Missing: (\S+):", done.stderr))
    assert {"hepatitis", "wine", "zoo"} <= missing and "iris" not in missing
    assert load_dataset("iris", offline=True).fingerprint == catalog()["iris"].fingerprint
    server.failures.clear()
    assert load_dataset(openml=7).name == "toy"  # the next call starts afresh


@pytest.mark.parametrize("selection", [{"datasets": ["toy", "Toy"]}, {"max_rows": 8}])
def test_only_the_chosen_datasets_are_downloaded(server, tmp_path, selection):
    for id in (8, 9):
        server.add_openml(id, f"large{id}", ARFF + "8,p,a\n")
    server.add_uci(8, "Large", TABLE + "8,0,1.5,1\n", VARIABLES)
    server.add_task(1, 7, [{0, 1, 2, 3}, {4, 5, 6, 7}], 8)
    server.add_task(2, 8, [{0, 1, 2, 3}, {4, 5, 6, 7, 8}], 9)
    server.add_suite(99, [1, 2])
    datasets = [{"openml_suite": 99}, {"openml": 9}, {"uci": 7}, {"uci": 8}]
    study = SMALL | {"datasets": datasets, "learners": ["NB"]}
    assert set(run(study, tmp_path / "r", **selection).summary.dataset) == {"toy", "Toy"}
    files = {path for path in server.asked if not path.startswith("/api")}
    assert files == {"/download/7", "/splits/1", CSV}
    asked = server.asked.total()
    run(study, tmp_path / "r", **selection)
    assert server.asked.total() == asked


def test_a_good_copy_outlives_its_server_and_a_damaged_one_is_replaced(server):
    before = load_dataset(uci=7).fingerprint
    server.failures[CSV] = 500
    assert load_dataset(uci=7).fingerprint == before
    (server.downloads / "uci-table-7" / "data.csv").write_text(TABLE[:-10])
    with pytest.raises(BayesbenchError, match="offline"):
        load_dataset(uci=7, offline=True)
    server.failures.clear()
    assert load_dataset(uci=7).fingerprint == before


def test_a_lock_that_is_never_released_is_named(server, monkeypatch):
    load_dataset(uci=7)
    (server.downloads / "uci-table-7" / "data.csv").unlink()
    monkeypatch.setenv("BAYESBENCH_DOWNLOAD_TIMEOUT", "0.05")
    with (
        FileLock(server.downloads / "uci-table-7.lock"),
        pytest.raises(BayesbenchError, match=r"If none is, delete .*uci-table-7\.lock"),
    ):
        load_dataset(uci=7)


@pytest.mark.slow
def test_four_processes_download_once(server, tmp_path):
    config = tmp_path / "a.yaml"
    config.write_text("{datasets: [{uci: 7}, {openml: 7}], learners: [NB]}")
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda _: command("datasets", "fetch", config), range(4)))
    assert [done.stdout.lower() for done in runs] == ["toy: ok, 8 rows\n" * 2] * 4
    assert [server.asked[path] for path in FILES.values()] == [1, 1]


@needs_reference
def test_a_source_whose_fingerprint_matches_is_preferred(server):
    server.add_openml(61, "iris", reference_text("iris").replace("5.1,3.5,1.4", "5.2,3.5,1.4"))
    assert "differs" in load_dataset("iris").notes[0]  # while there is no better
    path = publish(server, "iris")
    for offline in (False, True, False):
        data = load_dataset("iris", offline=offline)
        assert (data.fingerprint, data.notes) == (catalog()["iris"].fingerprint, ())
    assert (server.asked["/download/61"], server.asked[path]) == (1, 2)


def as_on_openml(name):
    """The reference file, with the differences that OpenML's copy is known to have."""
    header, rows = re.split(r"(?im)^@data\s", reference_text(name))
    rows = [row for row in rows.splitlines() if row.strip() and row[0] != "%"]
    if name == "adult":
        rows = rows[32561:] + rows[:32561]
    if name == "syncon":
        header = re.sub("(?i)(?=@attribute)", "@attribute index real\n", header, count=1)
        rows = [f"{number},{row}" for number, row in enumerate(rows, 1)]
    text = header + "@data\n" + "\n".join(rows) + "\n"
    if name == "syncon":
        text = re.sub(r"(in|de)creasing", lambda word: f"{word[0].title()}_trend", text)
        text = re.sub(r"(up|down)ward", lambda word: f"{word[0].title()}_shift", text)
    if name == "connect-4":
        for codes in (["b", "o", "x"], ["draw", "loss", "win"]):
            for code, label in enumerate(codes):
                text = re.sub(rf"{label}\b(?=[,}}\n])", str(code), text)
    return text


@needs_reference
@pytest.mark.parametrize("name", ["adult", "connect-4", "syncon"])
def test_openmls_own_order_and_labels_are_undone(server, name):
    listing, text = catalog()[name], as_on_openml(name)
    server.add_openml(listing.sources[0]["openml"], name, text)
    assert load_dataset(name, drop_absent_classes=False).fingerprint == listing.fingerprint


def test_a_catalog_name_tries_its_sources_in_order(server):
    """A wrong table at OpenML is passed over, and UCI's bare rows get the catalog's names."""
    server.add_openml(187, "wine", ARFF)
    rows = "".join(f"{n % 3 + 1}," + ",".join([str(n)] * 13) + "\n" for n in range(178))
    server.add_uci(109, "Wine", files={"wine.data": rows})
    data = load_dataset("wine")
    assert [data.target, *data.X] == list(catalog()["wine"].columns())
    assert data.y[:4].tolist() == ["1", "2", "3", "1"] and "differs" in data.notes[0]
    paths = list(server.asked)
    assert paths[0] == f"{API}/data/187" and paths[-2].endswith("wine.zip")
    assert paths[-1].endswith("wine.arff")  # in the hope of the right fingerprint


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
    study = SMALL | {"datasets": [{"uci": 404}, {"uci": 7}], "learners": ["NB"]}
    results = run(study, tmp_path / "r")
    assert set(results.summary.dataset) == {"Toy"}
    assert [failure["dataset"] for failure in results.failures] == ["uci-404"]
    assert server.asked["/api/dataset?id=404"] == 1


@pytest.mark.network
@pytest.mark.parametrize("name", [name for name in catalog() if remote_sources(catalog()[name])])
def test_every_live_source_is_as_listed(name, tmp_path, monkeypatch):
    """Each has the shape, and at least one the fingerprint."""
    monkeypatch.setenv("BAYESBENCH_CACHE_DIR", str(tmp_path))
    listing, found = catalog()[name], {}
    with network.Downloader(message_console()) as live:
        for source, hints in remote_sources(listing):
            raw = read_remote(source, listing, hints, fetch(source, live, lambda folder: None))
            found[source.title] = assemble(raw, [listing.entry()], name, is_known=True).fingerprint
    assert listing.fingerprint in found.values(), found
