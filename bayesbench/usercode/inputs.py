"""Names and stamps what a user's code reads, and finds the reads that Python cannot see.

A stamp is a digest, and never a value.

| Name        | Stands for                                              |
|-------------|---------------------------------------------------------|
| `k.txt`     | A file, from the folder of the code                     |
| `./k.txt`   | A file, from the working folder                         |
| `~/k.txt`   | A file, from the home folder. Any other has a full path |
| `weights/`  | The names in a folder                                   |
| `$K`        | An environment variable                                 |
| `?it ...`   | Why some read cannot be seen. Its stamp is the run's    |
"""

import ast
import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

VARIABLE, UNSEEN = "$", "?"
CONTENT = "read "  # starts each stamp of this module, and none of a file that was run as code
_LEVELS = 3  # folders that are taken to move with the code: its own, and two above it
# Calls that read files out of Python's sight, or start processes that may.
UNSEEN_NAMES = re.compile(
    r"read_(parquet|feather|orc|hdf)|load_model|load_file|from_pretrained|imread|environb"
    r"|BaseSettings|Parallel|Pool|ProcessPoolExecutor"
)
# In these packages, every function that reads is compiled.
_PACKAGES = {
    *("pyarrow", "polars", "duckdb", "h5py", "tables", "netCDF4", "xarray", "lmdb", "cffi"),
    *("torch", "tensorflow", "onnxruntime", "safetensors", "xgboost", "lightgbm", "catboost"),
}
_READERS = re.compile(
    r"(read|scan|open|load)_\w+|read|load|dataset|connect|sql|query|execute|memory_map|dlopen"
    r"|\w*File|Dataset|ParquetDataset|InferenceSession|model_file"
)


def name_of(path: str, folder: Path, texts: Iterable[str]) -> str:
    """Return the name of a path, which is relative unless one of `texts` spells out its folder."""
    if not Path(path).is_absolute():
        return f"./{Path(path).as_posix()}"
    file, home = Path(os.path.normpath(path)), Path.home()
    above = [each for each in (folder, *folder.parents)[:_LEVELS] if each not in home.parents]
    shared = next((each for each in above if file.is_relative_to(each)), None)
    if shared and not any(f"{shared}{os.sep}" in f"{text}{os.sep}" for text in texts):
        name = Path(os.path.relpath(file, folder)).as_posix()
        is_mistakable = name.startswith((VARIABLE, UNSEEN, "~")) or name == "."
        return f"../{folder.name}/{name}" if is_mistakable else name
    if file.is_relative_to(home):
        return f"~/{file.relative_to(home).as_posix()}"
    return file.as_posix()


def path_of(name: str, folder: Path) -> Path:
    """Return the path of a recorded name: from `folder`, or the current one if it starts `./`."""
    if name.startswith("./"):
        return Path(name).absolute()
    return Path(os.path.normpath(folder / Path(name).expanduser()))


def stamp_of_variable(name: str, environment: Mapping[str, str]) -> str:
    return _stamp(ascii((name, environment.get(name))).encode())


def stamp_of_path(path: Path, is_listed: bool) -> str:
    """Return the stamp of a file's content, of the names in a folder, or of there being neither."""
    try:
        if path.is_dir():
            names = {each.name for each in path.iterdir()} - {"__pycache__"} if is_listed else ()
            return _stamp(ascii(("folder", sorted(names))).encode())
        if path.is_file():
            with path.open("rb") as file:
                return _stamp(hashlib.file_digest(file, "sha256").digest())
    except OSError:
        return f"{CONTENT}refused"
    return f"{CONTENT}nothing"


def _stamp(content: bytes) -> str:
    return CONTENT + hashlib.sha256(content).hexdigest()[:32]


@cache
def unseen_reader(source: bytes) -> str:
    """Return the name of such a call, or "" if the source has none."""
    names, packages = set(), set()
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Attribute(attr=name) | ast.keyword(arg=str(name)):
                names.add(name)
            case ast.Import(names=aliases):
                packages |= {alias.name.partition(".")[0] for alias in aliases}
            case ast.ImportFrom(module=module, names=aliases):
                packages.add((module or "").partition(".")[0])
                names |= {alias.name for alias in aliases}
    patterns = [UNSEEN_NAMES, _READERS] if packages & _PACKAGES else [UNSEEN_NAMES]
    return min((name for name in names if any(p.fullmatch(name) for p in patterns)), default="")
