"""Times of fit plus predict_proba, as ratios to the peers'."""

from collections.abc import Iterable
from functools import cache, partial
from statistics import geometric_mean

from sklearn.ensemble import RandomForestClassifier

import bayesbench
from scripts.benchmark.timing import Arrays, best_in_turns, best_seconds, in_three_bins, job
from scripts.benchmark.weka import Weka

DATASETS = ["kr-vs-kp", "splice", "letter", "waveform-5000"]
MID_SIZED = ["segment", "page-blocks", "spambase", "nursery"]
NETWORKS = ["TAN", "KDB"]
PEERS = {  # our learner: Weka's, and how many times faster ours is meant to be
    "NB": ("NaiveBayes", 10),
    "AODE": ("AODE", 8),
    "A2DE": ("AODE", 1),
    "TAN": ("TAN", 25),
    "KDB": ("TAN", 20),
    "C4.5": ("J48", 4),
    "RF100": ("RandomForest", 4),
    "BT": ("NBTree", 50),
    "LBR": ("LBR", 100),
}


@cache
def arrays(name: str) -> Arrays:
    return in_three_bins(bayesbench.load_dataset(name))


def ratios(weka: Weka, learners: Iterable[str], datasets: list[str]) -> list[list[str]]:
    rows = [["Ours", "Beside Weka's", *datasets, "Times faster", "Aim"]]
    for learner in learners:
        (peer, aim), results, factors = PEERS[learner], [], []
        for name in datasets:
            makers = [partial(bayesbench.make_learner, learner, nominal=True)]
            makers += [RandomForestClassifier] * (learner == "RF100")
            timers = [partial(best_seconds, job(make, *arrays(name))) for make in makers]
            ours, *theirs = best_in_turns(*timers, partial(weka, peer, name))
            factors.append(min(theirs) / ours)
            results.append(f"{1000 * ours:,.1f} ms ({factors[-1]:,.1f}×)")
        beside = f"{peer}, or scikit-learn's if faster" if learner == "RF100" else peer
        rows.append([learner, beside, *results, f"**{geometric_mean(factors):,.2f}**", str(aim)])
    return rows
