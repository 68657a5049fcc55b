"""Calls to the `openml` package. They run in a child process, since it has no deadline."""

import hashlib
import json
import logging
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from bayesbench.data.remote.network import Unreachable, Unusable, explained, retrying_get
from bayesbench.errors import Unavailable
from bayesbench.protocols.splits import TEST, TRAIN

_ERROR_REPLY = 412  # the status of a reply that explains itself
_OVERLOADED = 107  # the code in such a reply
_NOT_SERVED = (403, 404, 410, _ERROR_REPLY)


def ask_openml(
    patience: float | None,
    kind: str = "",
    key: int | str = 0,
    part: str = "",
    folder: Path = Path(),
    server: str = "",
) -> None:
    """Write a `dataset`, a `task` or a `suite` into the folder, or only its `name` or `rows`."""
    logging.disable()
    warnings.simplefilter("ignore")
    import openml
    import requests

    if patience is None:
        return
    if server:
        openml.config.server = server
    openml.config.set_retry_policy("human", 1)  # `retrying_get` tries again
    # The client offers no time-out. This process runs nothing else.
    get = retrying_get(patience, hooks={"response": _check_status})
    requests.Session.get = staticmethod(get)  # type: ignore[method-assign]
    # A cache of its own each time: the client writes in place, and deletes on any failure.
    with tempfile.TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as scratch:
        openml.config.set_root_cache_directory(scratch)
        try:
            with explained("OpenML"):
                read = {"dataset": _dataset, "task": _task, "suite": _suite}[kind]
                facts = _look_up(kind, key, part) if part else read(key, folder)
        except Unavailable:
            raise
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

    id = _classification_task(key).dataset_id if kind == "task" else int(key)
    dataset = openml.datasets.get_dataset(id, download_data=False)
    if part == "name":
        return {"name": dataset.name}
    return {"rows": int((dataset.qualities or {}).get("NumberOfInstances", 0))}


def _dataset(key: int | str, folder: Path) -> dict[str, Any]:
    import openml

    dataset = openml.datasets.get_dataset(int(key), download_data=False)
    description = _description(int(key))
    (folder / "data.arff").write_bytes(_arff(description))
    ids = [dataset.row_id_attribute, *(dataset.ignore_attribute or [])]
    target, status = dataset.default_target_attribute, description.get("status")
    return {"name": dataset.name, "target": target, "ids": ids, "status": status}


def _arff(description: dict[str, str]) -> bytes:
    """Return the file as it was uploaded. The client's own download takes nothing but UTF-8."""
    import openml
    import requests

    advice = ""
    if parquet := description.get("parquet_url"):
        advice = (
            ". Its Parquet file may lack the declared labels and their order, on which results "
            f"depend. To use that, download {parquet} and name it by `path`"
        )
    with _listed_file("ARFF file", advice), requests.Session() as session:
        reply = session.get(description["url"], params={"api_key": openml.config.apikey or None})
        reply.raise_for_status()
    digest = hashlib.md5(reply.content, usedforsecurity=False).hexdigest()
    if description.get("md5_checksum") not in (None, digest):
        raise Unavailable("the file was cut or altered: its checksum is wrong")
    return reply.content


@contextmanager
def _listed_file(name: str, advice: str = "") -> Iterator[None]:
    """Tell a file that is missing from a known entry apart from an id that is wrong."""
    import requests

    try:
        yield
    except requests.HTTPError as error:
        if error.response is None or (status := error.response.status_code) not in _NOT_SERVED:
            raise
        raise Unusable(
            f"OpenML lists it, but does not serve its {name} (status {status}){advice}"
        ) from None


def _description(id: int) -> dict[str, str]:
    """Return the client's copy of a dataset's description, of which its object shows only part."""
    import openml

    file = Path(openml.config.get_cache_directory(), "datasets", str(id), "description.xml")
    fields = ElementTree.fromstring(file.read_text("utf-8"))
    return {field.tag.rpartition("}")[2]: field.text.strip() for field in fields if field.text}


def _classification_task(key: int | str) -> Any:
    import openml

    with suppress(NotImplementedError):  # a type of task that the client does not know
        task = openml.tasks.get_task(int(key))
        if isinstance(task, openml.tasks.OpenMLClassificationTask):
            return task
    raise Unusable("it is not a classification task")


def _task(key: int | str, folder: Path) -> dict[str, Any]:
    task = _classification_task(key)
    with _listed_file("splits"):
        repeats, folds, samples = task.get_split_dimensions()
    if samples > 1:
        raise Unusable(
            f"it is a learning-curve task, with {samples} training sets for each fold. Name its "
            f"data as {{openml: {task.dataset_id}}}, under the protocol `learning_curve`"
        )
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
            raise Unusable("its splits use a row twice")
    np.save(folder / "splits.npy", splits)
    return _dataset(task.dataset_id, folder) | {"target": task.target_name}


def _suite(key: int | str, _folder: Path) -> dict[str, Any]:
    import openml

    suite = openml.study.get_suite(int(key) if str(key).isdigit() else key)
    return {"tasks": list(suite.tasks or [])}
