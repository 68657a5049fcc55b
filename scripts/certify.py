"""Records that today's code scores as release 0.1.0 did, so that users' stored jobs stay valid.

After a fix that changes a learner's scores, delete its entry from released.json instead. The
checks below cover a few datasets only, and may not notice the fix.
"""

import json
import subprocess
import sys

from bayesbench._source import code_digest, own_sources
from bayesbench.planning.code import RELEASED

CHECKS = ["tests/test_released.py", "tests/replication/test_committed.py"]
CHOSEN = "predicts_as_it_did or scores_as_the_release or recomputed"


def current() -> dict[str, dict[str, str]]:
    return {
        target: entry | {"same_scores": code_digest(own_sources(target))}
        for target, entry in json.loads(RELEASED.read_text()).items()
    }


if __name__ == "__main__":
    entries = current()
    if subprocess.call([sys.executable, "-m", "pytest", "-q", *CHECKS, "-k", CHOSEN]):
        sys.exit("Some scores have changed, so nothing was recorded.")
    RELEASED.write_text(json.dumps(entries, indent=1) + "\n")
