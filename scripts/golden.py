"""Records the golden scores of each revision that has none yet. No recorded score is replaced."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bayesbench
from bayesbench.learners.registry import SPECS
from bayesbench.metrics.table import TIMES
from bayesbench.planning import revisions
from bayesbench.storage.results import Results, with_variants

GOLDEN = Path(__file__).parents[1] / "tests" / "fixtures" / "golden.json"
_ROWS = str(GOLDEN.parent / "release-0.1.0" / "study" / "rows.csv")  # mixed, with missing values

Golden = dict[str, dict[str, float]]  # by revision, each score by where it stands


def study() -> dict[str, Any]:
    """Return a study of our own learners, with a variant for each way to split or preprocess.

    Another library's scores follow its version, and may differ between processors.
    """
    scores = ["zero_one_loss", "accuracy", "rmse", "cll", "auc", "auc_declared_pairs"]
    cuts = ("mdl", "equal_width", "equal_frequency")
    changes: dict[str, dict[str, Any]] = {
        "metrics": {"metrics": scores},
        "unstratified": {"protocol": {"repeats": 2, "folds": 3, "stratified": False}},
        "holdout": {"protocol": {"kind": "holdout"}},
        "curve": {"protocol": {"kind": "learning_curve", "sizes": [20, 40], "test_size": 50}},
        "bias": {"protocol": {"kind": "bias_variance", "repeats": 3}, "metrics": None},
        "category": {"preprocess": {"missing": "category", "discretize": "mdl"}},
    }
    changes |= {
        f"{cut}-{rows}": {
            "preprocess": {"missing": "impute", "discretize": {"method": cut, "fit_on": rows}}
        }
        for cut in cuts
        for rows in ("train", "all")
    }
    return {
        "datasets": [_ROWS, "sklearn-iris", {"generator": "led", "rows": 200}],
        "protocol": {"folds": 2},
        "learners": [name for name, spec in SPECS.items() if not spec.library],
        "report": [],
        "variants": {name: keys | {"learners": ["NB"]} for name, keys in changes.items()},
    }


def by_revision(results: Results) -> Golden:
    """Return the scores of `study`, each under the revisions that it may change with."""
    found: Golden = {}
    for variant, each in zip(["", *results.variants], with_variants(results), strict=True):
        for row in each.summary[~each.summary["metric"].isin(TIMES)].itertuples():
            owner = f"scoring {revisions.SCORING}, {row.learner}"
            owner += f" {revisions.revision_of(row.learner)}"
            place = [variant, row.dataset, row.metric, str(getattr(row, "size", ""))]
            found.setdefault(owner, {})[" ".join(filter(None, place))] = round(row.value, 12)
    return found


if __name__ == "__main__":
    recorded = json.loads(GOLDEN.read_text())
    with TemporaryDirectory() as folder:
        today = by_revision(bayesbench.run(study(), out=folder))
    kept = {owner: scores | recorded.get(owner, {}) for owner, scores in today.items()}
    GOLDEN.write_text(json.dumps(kept, indent=1) + "\n")
