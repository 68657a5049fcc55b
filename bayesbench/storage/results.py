"""A results folder: summary.csv, folds.csv.gz and manifest.json."""

import gzip
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from bayesbench.errors import BayesbenchError, check_known
from bayesbench.migrations import renamed_datasets
from bayesbench.storage.folder import FolderReader, FolderWriter
from bayesbench.storage.manifest import MANIFEST, Manifest, read_manifest
from bayesbench.storage.predictions import read_predictions
from bayesbench.support.spreadsheet import to_csv, unguard

if TYPE_CHECKING:
    import pandas as pd

SUMMARY, FOLDS, CHOICES = "summary.csv", "folds.csv.gz", "choices.csv"
SEEDS = "seeds.csv.gz"  # what `replicate` ran beyond a study's own repeats
_NAMES = {"dataset": str, "learner": str}
_COLUMNS: dict[str, dict[str, type]] = {
    SUMMARY: _NAMES | {"metric": str, "value": float, "sd": float},
    FOLDS: _NAMES | {"repeat": int, "fold": int, "metric": str, "value": float},
    SEEDS: _NAMES | {"seed": int, "repeat": int, "fold": int, "metric": str, "value": float},
    CHOICES: _NAMES | {"repeat": int, "fold": int, "parameter": str, "value": str},
}


@dataclass(eq=False)
class Results:
    """The results of a study: the DataFrames `summary` and `folds`, and where they are saved.

    `variants` holds the Results of each variant by name. `failures` is empty if all went well.
    """

    folder: Path
    facts: Manifest = field(repr=False)
    variants: dict[str, "Results"] = field(default_factory=dict)

    @cached_property
    def summary(self) -> "pd.DataFrame":
        return self.stored_table(SUMMARY)

    @cached_property
    def folds(self) -> "pd.DataFrame":
        return self.stored_table(FOLDS)

    def stored_table(self, name: str) -> "pd.DataFrame":
        """Read one of the folder's tables, if it is still the one that these results recorded."""
        with self._reader.opened(name) as file:
            table = read_table(self.folder / name, file)
        if altered := renamed_datasets(self.facts.datasets):
            table["dataset"] = table["dataset"].replace(altered)
        return table

    @cached_property
    def _reader(self) -> FolderReader:
        return FolderReader(self.folder, self.facts.data_files)

    @property
    def has_predictions(self) -> bool:
        return bool(self.facts.predictions)

    def predictions(
        self, dataset: str, *, learner: str | Sequence[str] = (), repeat: int | None = None
    ) -> "pd.DataFrame":
        """Return each test row's `learner,repeat,fold,row,truth,predicted` and `p:<class>`.

        `row` is the position in the loaded dataset, and a learning curve adds `size`. A learner
        without probabilities has NaN for them. `learner` (one or several) and `repeat` (from 0)
        choose what is read.
        """
        facts, learners = self.facts, [learner] if isinstance(learner, str) else list(learner)
        dataset = renamed_datasets(facts.datasets).get(dataset, dataset)
        if not self.has_predictions:
            raise BayesbenchError(
                f"{self.folder} holds no predictions. Add `predictions: true` to its config, and "
                "run it again."
            )
        check_known([dataset], facts.dataset_names, f"{self.folder} has no dataset")
        check_known(learners, facts.learner_names, f"{self.folder} has no learner")
        if repeat is not None and repeat not in range(repeats := facts.protocol.get("repeats", 1)):
            raise BayesbenchError(
                f"{self.folder} has no repeat {repeat!r}. Name one from 0 to {repeats - 1}."
            )
        with self._reader.opened(facts.predictions[dataset]) as file:
            return read_predictions(file, learners, repeat)

    @property
    def failures(self) -> list[dict[str, Any]]:
        return [failure.as_json() for failure in self.facts.failures]

    @property
    def manifest(self) -> dict[str, Any]:
        """Return what manifest.json holds, as plain data."""
        return self.facts.as_json()


def with_variants(*studies: Results) -> list[Results]:
    return [each for study in studies for each in (study, *study.variants.values())]


def is_paper_folder(folder: Path) -> bool:
    """Return whether `replicate` wrote this folder, which then holds a folder per study."""
    return (folder / "main" / MANIFEST).is_file() and not (folder / MANIFEST).exists()


def study_folder(folder: Path) -> Path:
    """Return the folder, or that of its main study if it is a paper's."""
    return folder / "main" if is_paper_folder(folder) else folder


def open_results(folder: Path) -> Results:
    """Open a folder, and refuse it if a file of scores is not the one that its manifest records.

    A copy may leave out all but the summary and the folds.
    """
    results = Results(folder, read_manifest(folder))
    for name in results.facts.data_files:
        if name in (SUMMARY, FOLDS) or (folder / name).is_file():
            results._reader.check(name)
    return results


def as_frame(file: str, rows: list[Any], with_size: bool) -> "pd.DataFrame":
    """Return a file's rows as a frame. Each ends in its size, which only a curve keeps."""
    import pandas as pd

    table = pd.DataFrame(rows, columns=[*_COLUMNS[file], "size"])
    return table if with_size else table.drop(columns="size")


def write_table(writer: FolderWriter, name: str, table: "pd.DataFrame") -> None:
    content = to_csv(table).encode()
    writer.write(name, gzip.compress(content, 6, mtime=0) if name.endswith(".gz") else content)


def read_table(path: Path, opened: BinaryIO | None = None) -> "pd.DataFrame":
    import pandas as pd

    columns = _COLUMNS[path.name]
    floats = [name for name, kind in columns.items() if kind is float]
    try:
        table = pd.read_csv(
            opened or path,
            compression="gzip" if path.suffix == ".gz" else None,
            dtype=columns | {"size": int} | dict.fromkeys(floats, object),
            keep_default_na=False,  # a dataset may be called NA
            na_values={name: [""] for name in floats},
        )
        # Python's own parser, since that of some pandas releases is off in the last digit.
        table = table.astype({name: float for name in floats if name in table})
        if lacking := [name for name in columns if name not in table]:
            raise ValueError(f"it has no column '{lacking[0]}'")
        for column in (name for name, kind in columns.items() if kind is str):
            if guarded := {n: unguard(n) for n in table[column].unique() if n.startswith("'")}:
                table[column] = table[column].replace(guarded)
    except (OSError, ValueError, EOFError, zlib.error) as error:
        raise BayesbenchError(
            f"{path} cannot be read: {error}. Restore it, or run again."
        ) from None
    return table
