"""Calls to the `openml` package. They run in a child process, since it has no deadline."""

import json
import logging
import os
import shutil
import tempfile
import warnings
from functools import partialmethod
from pathlib import Path
from typing import Any

from bayesbench.data.remote.network import Transient, Unreachable, explained
from bayesbench.errors import Unavailable

_ERROR_REPLY = 412  # the status of a reply that explains itself
_OVERLOADED = 107  # the code in such a reply


def ask_openml(
    patience: float | None,
    kind: str = "",
    key: int | str = 0,
    part: str = "",
    folder: Path = Path(),
    server: str = "",
) -> None:
    """Write a `dataset`, a `task` or a `suite` into the folder, or only its `name` or `rows`."""
    os.environ["OPENML_SKIP_PARQUET"] = "true"  # only the ARFF has the declared order of labels
    logging.disable()
    warnings.simplefilter("ignore")
    import openml
    import requests

    if patience is None:
        return
    if server:
        openml.config.server = server
    openml.config.set_retry_policy("human", 1)  # the Downloader tries again
    # The client offers no time-out. This process runs nothing else.
    requests.Session.get = partialmethod(  # type: ignore[method-assign, assignment]
        requests.Session.request, "GET", timeout=patience, hooks={"response": _check_status}
    )
    # A cache of its own each time: the client writes in place, and deletes on any failure.
    with tempfile.TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as scratch:
        openml.config.set_root_cache_directory(scratch)
        try:
            with explained("OpenML"):
                read = {"dataset": _dataset, "task": _task, "suite": _suite}[kind]
                facts = _look_up(kind, key, part) if part else read(key, folder)
        except Unavailable:
            raise
        except openml.exceptions.OpenMLHashException:
            raise Transient("the file was cut or altered: its checksum is wrong") from None
        except openml.exceptions.OpenMLServerException as error:
            failure = Unreachable if error.code == _OVERLOADED else Unavailable
            raise failure(f"OpenML answered: {error.message}") from None
        except Exception as error:  # its text may hold a URL with the user's API key
            raise Unavailable(f"OpenML gave no usable answer ({type(error).__name__})") from None
    (folder / "facts.json").write_text(json.dumps(facts), encoding="utf-8")


def _check_status(reply: Any, **_: Any) -> None:
    if reply.status_code != _ERROR_REPLY:
        reply.raise_for_status()


def _look_up(kind: str, key: int | str, part: str) -> dict[str, Any]:
    import openml

    id = openml.tasks.get_task(int(key)).dataset_id if kind == "task" else int(key)
    dataset = openml.datasets.get_dataset(id, download_data=False)
    if part == "name":
        return {"name": dataset.name}
    return {"rows": int((dataset.qualities or {}).get("NumberOfInstances", 0))}


def _dataset(key: int | str, folder: Path) -> dict[str, Any]:
    import openml

    dataset = openml.datasets.get_dataset(int(key), download_data=True)
    shutil.copyfile(str(dataset.data_file), folder / "data.arff")
    ids = [dataset.row_id_attribute, *(dataset.ignore_attribute or [])]
    return {"name": dataset.name, "target": dataset.default_target_attribute, "ids": ids}


def _task(key: int | str, folder: Path) -> dict[str, Any]:
    import numpy as np
    import openml

    from bayesbench.protocols.splits import TEST, TRAIN

    task = openml.tasks.get_task(int(key), download_splits=True)
    if not isinstance(task, openml.tasks.OpenMLClassificationTask):
        raise Unavailable("it is not a classification task")
    repeats, folds, _ = task.get_split_dimensions()
    parts = {
        (repeat, fold): task.get_train_test_split_indices(fold, repeat)
        for repeat in range(repeats)
        for fold in range(folds)
    }
    last_row = max(rows.max() for pair in parts.values() for rows in pair)
    splits = np.zeros((repeats, folds, last_row + 1), dtype=np.int8)
    for split, (train, test) in parts.items():
        splits[split][train], splits[split][test] = TRAIN, TEST
        if np.count_nonzero(splits[split]) != len(train) + len(test):
            raise Unavailable("its splits use a row twice")
    np.save(folder / "splits.npy", splits)
    return _dataset(task.dataset_id, folder) | {"target": task.target_name}


def _suite(key: int | str, _folder: Path) -> dict[str, Any]:
    import openml

    suite = openml.study.get_suite(int(key) if str(key).isdigit() else key)
    return {"tasks": list(suite.tasks or [])}
