"""Writes the two files that an artifact has for people: its README and each study's config."""

import platform
from collections.abc import Mapping
from textwrap import fill
from typing import Any

from bayesbench.artifact.archive import INDEX, MODULES, RESULTS, STUDIES, Index
from bayesbench.artifact.differences import TOLERANCE
from bayesbench.artifact.recorded import keys_of
from bayesbench.artifact.requirements import WHEELS
from bayesbench.config.vary import points_of
from bayesbench.errors import some
from bayesbench.storage.manifest import Manifest
from bayesbench.support.documents import to_yaml

CONFIG = "study.yaml"
_README = """\
# Artifact

This folder holds the scores of a comparison of classifiers, and what is needed to compute them
again. To check them, run these commands here with Python {python}. They run the artifact's code.

```sh
python3 -m venv .venv
. .venv/bin/activate
python -m pip install -r requirements.txt
bayesbench verify .{data}
```

`verify` exits 0 if every score agrees within {tolerance:g}, times aside. It exits 1 and names what
differs, or 2 if it lacks data. Add `--sample` to rerun about a tenth of the jobs. On Windows, the
second command is `.venv\\Scripts\\activate`.

bayesbench comes from `{wheels}/`.
The package of that name on the public index is another project's.

| Path | Holds |
|---|---|
| `{studies}/NAME/` | The config, as `{config}`, and the authors' code |
| `{results}/NAME/` | The scores, of which `bayesbench report {results}/NAME` makes the tables |
| `{index}` | A digest of each file |
"""


def readme(index: Index, manifests: Mapping[str, Manifest], notes: list[str]) -> str:
    """Return the README. `manifests` has those of the studies and their variants, by folder."""
    withheld = sorted((index.datasets | index.inputs).keys() - index.files.keys())
    text = _README.format(
        python=".".join(platform.python_version_tuple()[:2]),
        data=" --data DATA" * bool(withheld),
        tolerance=TOLERANCE,
        wheels=WHEELS,
        studies=STUDIES,
        results=RESULTS,
        config=CONFIG,
        index=INDEX,
    )
    if withheld:
        text += "\nThe authors' own data are not included. `DATA` is a folder with these files:\n\n"
        text += "".join(f"- `{path.split('/', 2)[2]}`\n" for path in withheld)
    text += "".join(f"\n{fill(note, 100)}\n" for note in notes)
    text += "\n## Studies\n\n"
    for name, facts in manifests.items():
        text += f"- `{name}`: {some(facts.learner_names, 12)}\n"
    text += "\n## Datasets\n\n| Dataset | Rows | Fingerprint |\n|---|---|---|\n"
    datasets = (dataset for facts in manifests.values() for dataset in facts.datasets)
    cells = ((d.name.replace("|", r"\|"), d.rows, d.fingerprint[:16]) for d in datasets)
    return text + "".join(
        f"| {n} | {rows:,} | {mark} |\n" for n, rows, mark in dict.fromkeys(cells)
    )


def config_text(facts: Manifest, variants: Mapping[str, Manifest], has_modules: bool) -> str:
    """Return one config for a study and its variants, which needs no other and reuses nothing."""
    keys = keys_of(facts)
    varied = {point.variant for point in points_of(keys.get("vary", {}))}
    shared = {key: value for key, value in keys.items() if key != "vary"}
    for name in (name for name in variants if name not in varied):
        changes = _overlay_for(shared, keys_of(variants[name]))
        changes = {key: value for key, value in changes.items() if value != shared.get(key)}
        keys.setdefault("variants", {})[name] = changes
    header = f"# The study as it ran. In this folder: {f'PYTHONPATH={MODULES} ' * has_modules}"
    header += f"bayesbench run {CONFIG}\n"
    if facts.is_partial:
        header += "# Only a part of it ran. The manifest lists that part's learners and datasets.\n"
    return header + to_yaml(keys)


def _overlay_for(base: Any, wanted: Any) -> Any:
    """Return what a variant must say to get `wanted`, since its mappings merge with the study's."""
    are_mappings = isinstance(base, dict) and isinstance(wanted, dict)
    if not are_mappings or base.get("kind") != wanted.get("kind"):
        return wanted
    return dict.fromkeys(base) | {k: _overlay_for(base.get(k), v) for k, v in wanted.items()}
