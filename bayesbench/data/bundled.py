"""The datasets inside scikit-learn, read from its files, since importing it takes seconds."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np

from bayesbench.data.raw_table import Column, RawTable

_CELL_SHAPES = [
    *("radius", "texture", "perimeter", "area", "smoothness", "compactness", "concavity"),
    *("concave points", "symmetry", "fractal dimension"),
]
_WINE = [
    *("alcohol", "malic_acid", "ash", "alcalinity_of_ash", "magnesium", "total_phenols"),
    *("flavanoids", "nonflavanoid_phenols", "proanthocyanins", "color_intensity", "hue"),
    *("od280/od315_of_diluted_wines", "proline"),
]
_NAMES = {
    "iris.csv": [f"{a} {b} (cm)" for a in ("sepal", "petal") for b in ("length", "width")],
    "wine_data.csv": _WINE,
    "breast_cancer.csv": [
        form.format(shape) for form in ("mean {}", "{} error", "worst {}") for shape in _CELL_SHAPES
    ],
    "digits.csv.gz": [f"pixel_{row}_{column}" for row in range(8) for column in range(8)],
}


def bundled_file(name: str) -> Path:
    spec = find_spec("sklearn")
    assert spec and spec.origin
    return Path(spec.origin).parent / "datasets" / "data" / name


def read_bundled(path: Path) -> RawTable:
    file = path.name
    if path.suffix == ".gz":
        values, classes = np.loadtxt(path, delimiter=","), [str(digit) for digit in range(10)]
    else:  # the first line holds the shape, then the class names
        values = np.loadtxt(path, delimiter=",", skiprows=1)
        classes = path.read_text(encoding="utf-8").splitlines()[0].split(",")[2:]
    columns = [Column(name, v) for name, v in zip(_NAMES[file], values.T[:-1], strict=True)]
    return RawTable(
        file, [*columns, Column("class", values[:, -1].astype(np.int16), tuple(classes))]
    )
