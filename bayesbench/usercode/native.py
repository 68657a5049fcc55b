"""Finds the calls in a user's source that read without Python's knowing, as compiled readers do."""

import ast
import re
from functools import cache

# These read by themselves, or start processes that may.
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
