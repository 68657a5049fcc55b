import gzip

import pandas as pd
import pytest

from bayesbench import BayesbenchError, load_dataset
from bayesbench.data.catalog import catalog
from bayesbench.data.listed import remote_sources
from tests.reference import DATA, needs_reference
from tests.studies import SMALL, command, run, write

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

BY_HAND = ("breast-tissue", "cardiotocography")


def shape(data):
    return len(data), len(data.table.schema.names), data.y.nunique()


@needs_reference
@pytest.mark.parametrize("name", catalog())
def test_every_name_loads_offline_as_listed(name, monkeypatch):
    monkeypatch.setenv("BAYESBENCH_DATA_DIR", str(DATA))
    listing = catalog()[name]
    whole = {"drop_absent_classes": False, "nominal": list(listing.outcomes)}
    data = load_dataset(name, offline=True, **whole)
    assert shape(data) == (listing.rows, listing.attributes, listing.classes)
    assert listing.recipe or data.fingerprint == listing.fingerprint


@needs_reference
def test_the_catalog_holds_every_reference_file():
    for row in pd.read_csv(DATA / "index.csv", keep_default_na=False).itertuples():
        listing = catalog()[row.slug]
        assert (listing.rows, listing.classes) == (row.rows, row.classes)
        assert (listing.target, ";".join(listing.ids)) == (row.target, row.id_columns)
    for row in pd.read_csv(DATA / "more.csv", keep_default_na=False).itertuples():
        listing = catalog()[row.slug]
        assert (listing.rows, listing.attributes) == (row.rows, row.attributes)
        assert (listing.target, "|".join(listing.ids)) == (row.target, row.ids)


def test_every_other_name_has_a_source_that_anyone_can_reach():
    for listing in (each.base() for each in catalog().values()):
        if listing.name not in BY_HAND:
            first = listing.recipe or listing.sources[0]
            assert first.keys() & {"generator", "bundled"} or remote_sources(listing), listing.name


@pytest.mark.parametrize("name", [*BY_HAND, "cardiotocography-10"])
def test_a_dataset_without_a_readable_source_says_so(name, monkeypatch):
    monkeypatch.delenv("BAYESBENCH_DATA_DIR", raising=False)
    with pytest.raises(BayesbenchError, match=r"cannot be downloaded.*\.xls.*BAYESBENCH_DATA_DIR"):
        load_dataset(name, offline=True)


def test_files_on_github_are_pinned():
    sources = [(name, s) for name, listing in catalog().items() for s in listing.sources]
    loose = {name for name, s in sources if "github" in s and len(s.get("revision", "")) != 40}
    assert loose == {"chess", "liver-disorders", "magic"}  # no commit of theirs is known


@needs_reference
def test_a_variant_takes_a_users_steps_too(monkeypatch):
    monkeypatch.setenv("BAYESBENCH_DATA_DIR", str(DATA))
    glass = load_dataset("glass-3")
    assert glass.y.value_counts().to_dict() == {"float": 87, "non-float": 76, "other": 51}
    assert load_dataset("heart-c-2").classes == ("<50", ">50_1")
    assert "animal" not in load_dataset("zoo").X and "animal" in load_dataset("zoo-with-id").X
    assert not load_dataset("solar-flare").X.columns.str.contains("flares_production").any()
    assert shape(load_dataset("glass-3", drop="RI", sample=100)) == (100, 8, 3)


def iris_like(folder, n_rows):
    names = [name for name in catalog()["iris"].columns() if name != "class"]
    header = "".join(f"@attribute {name} real\n" for name in names)
    rows = "".join(f"{n},2,3,4,{'abc'[n % 3]}\n" for n in range(n_rows))
    text = f"{header}@attribute class {{a,b,c}}\n@data\n{rows}"
    (folder / "iris.arff.gz").write_bytes(gzip.compress(text.encode()))


def test_other_content_is_a_warning_and_another_shape_an_error(tmp_path, monkeypatch):
    monkeypatch.setenv("BAYESBENCH_DATA_DIR", str(tmp_path))
    iris_like(tmp_path, 150)
    [facts] = run(SMALL | {"datasets": ["iris"]}, tmp_path / "out").manifest["datasets"]
    assert "differs from the catalog's" in facts["notes"][0]
    verified = command("datasets", "verify", "iris", "tic-tac-toe")
    assert verified.returncode == 1 and "tic-tac-toe: ok, 958 rows" in verified.stdout
    iris_like(tmp_path, 149)
    with pytest.raises(BayesbenchError, match=r"149 rows, 4 attributes .* but iris has 150"):
        load_dataset("iris")


def test_a_damaged_parsed_copy_is_read_again(tmp_path, monkeypatch):
    monkeypatch.setenv("BAYESBENCH_CACHE_DIR", str(tmp_path))
    before = load_dataset("sklearn-wine").fingerprint
    [numbers] = tmp_path.glob("parsed/*/*/numbers.npy")
    numbers.write_bytes(numbers.read_bytes()[:-8] + bytes(8))
    assert load_dataset("sklearn-wine").fingerprint == before


@pytest.mark.slow
def test_offline_names_all_that_is_missing_and_runs_the_rest(tmp_path, monkeypatch):
    monkeypatch.delenv("BAYESBENCH_DATA_DIR", raising=False)
    text = "{datasets: [vote, tic-tac-toe, {uci: 53}], learners: [NB], report: [{kind: table}]}"
    done = command("run", write(tmp_path / "a.yaml", text), "--offline", "-j", 1, cwd=tmp_path)
    assert done.returncode == 1
    assert "Missing: vote" in done.stderr and "Missing: uci-53" in done.stderr
    assert set(pd.read_csv(tmp_path / "results/a/summary.csv").dataset) == {"tic-tac-toe"}
    assert "Every learner on vote" in (tmp_path / "results/a/report.html").read_text()


def test_list_and_show(tmp_path, monkeypatch):
    monkeypatch.delenv("BAYESBENCH_DATA_DIR", raising=False)
    listed = [line.split() for line in command("datasets", "list").stdout.splitlines()]
    assert ["glass-3", "214", "9", "3", "to", "download", "glass"] in listed
    assert "OpenML dataset 1590; UCI archive 2" in command("datasets", "show", "adult").stdout
    file = write(tmp_path / "d.csv", "id;x;y\n1;1,5;p\n2;;q\n")
    shown = command("datasets", "show", file, "--target", "Y", "--set", "drop=[id]").stdout
    rows = [" ".join(line.split()) for line in shown.splitlines()]
    assert "x numeric (decimal comma) 1 1.5 to 1.5, mean 1.5" in rows
    assert "id left out: named by `drop`" in rows
