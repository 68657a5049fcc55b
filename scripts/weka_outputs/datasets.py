"""The small datasets that Weka and our learners are compared on. The last column is the class."""

import numpy as np
import pandas as pd

import bayesbench

ROWS = 400


def generated() -> dict[str, pd.DataFrame]:
    random = np.random.default_rng(1)
    return {
        "chain": _chain(random),
        "chain-missing": _with_missing(_chain(random), random),
        "switch": _switch(random),
        "mixed-missing": _with_missing(_mixed(random), random),
    }


def bundled() -> dict[str, pd.DataFrame]:
    loaded = {name: bayesbench.load_dataset(name) for name in ("sklearn-iris", "sklearn-wine")}
    return {name: data.X.assign(y=data.y) for name, data in loaded.items()}


def as_arff(frame: pd.DataFrame) -> str:
    lines = ["@relation data"]
    for name, column in frame.items():
        is_nominal = isinstance(column.dtype, pd.CategoricalDtype)
        kind = "{" + ",".join(column.cat.categories) + "}" if is_nominal else "numeric"
        lines.append(f"@attribute '{name}' {kind}")
    rows = frame.to_csv(header=False, index=False, na_rep="?", lineterminator="\n")
    return "\n".join([*lines, "@data", rows])


def _nominal(codes: np.ndarray, n_values: int) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, list("abcdef"[:n_values]))


def _chain(random: np.random.Generator) -> pd.DataFrame:
    """Each attribute depends on the class and on the one before."""
    y, parent = random.choice(3, ROWS, p=[0.5, 0.3, 0.2]), np.zeros(ROWS, dtype=int)
    frame = pd.DataFrame()
    for position, n_values in enumerate([3, 2, 4, 3, 5, 2]):
        table = random.dirichlet(np.ones(n_values), (3, 5))
        parent = random.multinomial(1, table[y, parent]).argmax(axis=1)
        frame[f"x{position}"] = _nominal(parent, n_values)
    frame["x2"] = frame["x2"].cat.add_categories("unseen")
    # Each value of x0 implies one of x6, which gives AODEsr something to leave out.
    frame["x6"] = _nominal(np.minimum(frame["x0"].cat.codes, 1), 2)
    return frame.assign(y=_nominal(y, 3))


def _switch(random: np.random.Generator) -> pd.DataFrame:
    """x0 reverses what the others say of the class, so naive Bayes fails until x0 is fixed."""
    y, switch = random.integers(2, size=(2, ROWS))
    frame = pd.DataFrame({"x0": _nominal(switch, 2)})
    for position, noise in enumerate([0.1, 0.2, 0.25, 0.3], 1):
        frame[f"x{position}"] = _nominal(y ^ switch ^ (random.random(ROWS) < noise), 2)
    return frame.assign(y=_nominal(y, 2))


def _mixed(random: np.random.Generator) -> pd.DataFrame:
    """Three nominal attributes and four numeric ones, whose values repeat."""
    frame = _chain(random)[["x0", "x1", "x2", "y"]]
    centres = random.normal(size=(3, 4))[frame["y"].cat.codes]
    for position, values in enumerate(random.normal(centres).round(1).T + 0.0, 3):
        frame.insert(position, f"x{position}", values)
    return frame


def _with_missing(frame: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    missing = random.random(frame.shape) < 0.08
    missing[:, -1] = False
    return frame.mask(missing)
