"""A user's small project, and ways to look into an artifact and to tamper with it."""

import gzip
import io
import json
import zipfile

from bayesbench.artifact.archive import INDEX, Index
from bayesbench.storage.folder import bytes_digest
from tests.studies import write

LEARNER = """
    import numpy as np
    from helper import distance

    class Nearest:
        def fit(self, X, y):
            self.classes_ = np.unique(y)
            self.means = np.array([X[y == each].mean(axis=0) for each in self.classes_])
            return self

        def predict(self, X):
            return self.classes_[distance(X[:, None], self.means).argmin(axis=1)]
    """
HELPER = "def distance(a, b):\n    return ((a - b) ** 2).sum(axis=-1)\n"
ROWS = "x,z,class\n" + "".join(
    f"{n % 7 + 2 * (n % 2)}.25,{n * 5 % 11}.5,{('sick', 'well')[n % 2]}\n" for n in range(40)
)
STUDY = """
    datasets: [sklearn-iris]
    learners: [mine.py:Nearest, NB]
    protocol: {folds: 3}
    report: []
    """


def project(folder, study=STUDY):
    write(folder / "mine.py", LEARNER)
    write(folder / "helper.py", HELPER)
    write(folder / "rows.csv", ROWS)
    return write(folder / "study.yaml", study)


def members(content, prefix=""):
    """Every file of a zip by its name, with those that wheels and gzip files hold."""
    found = {}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            found[prefix + name] = inner = archive.read(name)
            if name.endswith(".whl"):
                found |= members(inner, f"{name}/")
            elif name.endswith(".gz"):
                found[prefix + name.removesuffix(".gz")] = gzip.decompress(inner)
    return found


def holding(file, *texts):
    """The names of the files in an artifact whose bytes or name hold one of the texts."""
    found = members(file.read_bytes()) | {"the zip itself": file.read_bytes()}
    wanted = [str(text).encode() for text in texts]
    return [n for n, content in found.items() if any(t in content + n.encode() for t in wanted)]


def unpacked(file, folder):
    with zipfile.ZipFile(file) as archive:
        archive.extractall(folder)
    return folder


def edit(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), "utf-8")


def reseal(folder):
    """Make every digest of the index right again, so that only the rerun can see an edit."""
    index = Index(**json.loads((folder / INDEX).read_text("utf-8")))
    index.files = {name: bytes_digest((folder / name).read_bytes()) for name in index.files}
    (folder / INDEX).write_bytes(index.as_bytes())
