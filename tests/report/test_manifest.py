import json
import shutil
from pathlib import Path

import pytest

from bayesbench.errors import BayesbenchError
from bayesbench.storage.manifest import read_manifest, write_manifest
from bayesbench.storage.results import open_results
from tests.studies import bayesbench

RELEASED = Path(__file__).parents[1] / "fixtures/release-0.1.0/study/results"


def edited(folder, change):
    stored = json.loads((RELEASED / "manifest.json").read_text("utf-8"))
    change(stored)
    (folder / "manifest.json").write_text(json.dumps(stored))
    return stored


def test_a_released_manifest_is_written_back_to_the_same_bytes(tmp_path):
    write_manifest(tmp_path, read_manifest(RELEASED))
    assert (tmp_path / "manifest.json").read_bytes() == (RELEASED / "manifest.json").read_bytes()


def test_optional_keys_may_lack_and_unknown_ones_are_kept(tmp_path):
    def change(stored):
        for key in ("cells", "narrowed", "variants", "inputs", "machine", "report_files"):
            del stored[key]
        del stored["datasets"][0]["stand_in"]
        stored["config"]["report"] = [{"kind": "table"}]
        stored["later"] = stored["learners"][0]["later"] = {"a": [1]}

    stored = edited(tmp_path, change)
    for name in ("summary.csv", "folds.csv.gz"):
        shutil.copy(RELEASED / name, tmp_path)
    assert open_results(tmp_path).manifest == stored
    assert bayesbench("report", tmp_path).exit_code == 0
    assert stored.items() <= open_results(tmp_path).manifest.items()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda stored: stored.pop("metrics"), "lacks 'metrics'"),
        (lambda stored: stored["datasets"][0].update(rows="many"), r"damaged \(datasets.0.rows"),
        (lambda stored: stored["config"].pop("protocol"), "no protocol"),
    ],
)
def test_a_damaged_manifest_is_refused_with_the_key(tmp_path, change, message):
    edited(tmp_path, change)
    with pytest.raises(BayesbenchError, match=message):
        open_results(tmp_path)
